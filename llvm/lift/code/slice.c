#include "code/passes.h"

typedef struct {
    gboolean for_audit, grew;
} Slice;

int lift_operands(const Statement *statement, Value *operands[MAX_OPERANDS])
{
    Value *all[MAX_OPERANDS] = {statement->left, statement->right, statement->index};
    int count = 0;
    for (int o = 0; o < MAX_OPERANDS; o++)
        if (all[o] && all[o]->kind == VALUE_REGISTER)
            operands[count++] = all[o];
    return count;
}

static void set(Slice *slice, gboolean *flag)
{
    slice->grew |= !*flag;
    *flag = TRUE;
}

static void need(Slice *slice, const Value *value)
{
    if (value && value->kind == VALUE_REGISTER)
        set(slice, &value->reg->is_live);
}

static gboolean is_live(const Value *value)
{
    return value && value->reg->is_live;
}

/* Whether some element that the access may reach is needed. If it `reads`, they all are from now on. */
static gboolean meets_needed(Slice *slice, const Statement *access, gboolean reads)
{
    Location *location = access->location;
    location->is_needed = location->is_needed ? location->is_needed : lift_new(gboolean, location->length);
    gint64 step = access->index ? ABS(access->stride) : location->length;
    gboolean meets = slice->for_audit;
    for (gint64 element = (access->offset % step + step) % step; element < location->length; element += step) {
        if (reads)
            set(slice, &location->is_needed[element]);
        meets |= location->is_needed[element];
    }
    return meets;
}

static gboolean mark_access(Slice *slice, const Statement *access)
{
    if (slice->for_audit && lift_is_plain_load(access) && !is_live(access->result))
        return FALSE;
    need(slice, access->index);
    need(slice, access->right);
    if (meets_needed(slice, access, is_live(access->result) || access->action == DO_COMPARE_EXCHANGE))
        need(slice, access->left);
    return TRUE;
}

static gboolean mark(Slice *slice, const Code *code)
{
    gboolean has_live = FALSE;
    lift_spend(code ? code->len / 8 : 0);
    for (guint s = code ? code->len : 0; s--;) {
        Statement *statement = code->pdata[s];
        gboolean holds_live = mark(slice, statement->body) | mark(slice, statement->otherwise);
        if (lift_is_access(statement)) {
            statement->is_live = mark_access(slice, statement);
        } else if (statement->action == DO_COMPUTE ? is_live(statement->result)
                                                   : statement->action != DO_IF || holds_live) {
            statement->is_live = TRUE;
            need(slice, statement->left);
            need(slice, statement->right);
        }
        has_live |= statement->is_live;
    }
    return has_live;
}

static void sweep(Slice *slice, Code *code)
{
    guint kept = 0;
    Statement *statement = NULL;
    LIFT_EACH (statement, code) {
        if (!statement->is_live)
            continue;
        code->pdata[kept++] = statement;
        if (statement->op == OP_UNKNOWN)
            lift_refuse(LIFT_UNREAD, statement->site, "%s depends on %s",
                        slice->for_audit ? "the outcome" : "an address, a branch or an assertion", statement->why);
        if (lift_is_access(statement) && statement->left && !meets_needed(slice, statement, FALSE))
            statement->left = lift_constant(statement->left->type, 0);
        Value *operands[MAX_OPERANDS];
        for (int o = lift_operands(statement, operands); o--;)
            operands[o]->reg->uses++;
        if (statement->body)
            sweep(slice, statement->body);
        if (statement->otherwise)
            sweep(slice, statement->otherwise);
    }
    g_ptr_array_set_size(code, (int)kept);
}

void lift_slice(const GPtrArray *threads, gboolean for_audit)
{
    Slice slice = {.for_audit = for_audit};
    Code *code = NULL;
    do {
        slice.grew = FALSE;
        LIFT_EACH (code, threads)
            mark(&slice, code);
    } while (slice.grew);
    LIFT_EACH (code, threads)
        sweep(&slice, code);
}
