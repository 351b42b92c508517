/* In LLVM a plain load that races gives an undefined value, which is harmless if it is discarded. In OpenCL it makes
 * the whole test racy. So a load that the compiler has made early is made only where it is wanted. */
#include "code/passes.h"

static int uses_in(const Code *code, const Value *value)
{
    int uses = 0;
    const Statement *statement = NULL;
    lift_spend(code->len / 8);
    LIFT_EACH (statement, code) {
        Value *operands[MAX_OPERANDS];
        for (int o = lift_operands(statement, operands); o--;)
            uses += operands[o] == value;
        uses += statement->body ? uses_in(statement->body, value) : 0;
        uses += statement->otherwise ? uses_in(statement->otherwise, value) : 0;
    }
    return uses;
}

static gboolean stops(const Statement *load, const Statement *later)
{
    if (later->action == DO_COMPUTE)
        return FALSE;
    if (lift_is_access(later))
        return later->mode.order != RELAXED || later->location == load->location;
    if (later->action != DO_IF)
        return TRUE;
    const Statement *inner = NULL;
    const Code *arms[] = {later->body, later->otherwise};
    for (size_t a = 0; a < G_N_ELEMENTS(arms); a++)
        LIFT_EACH (inner, arms[a])
            if (stops(load, inner))
                return TRUE;
    return FALSE;
}

/* The place of the later branch that has all uses of a statement's result in one arm, or 0. */
static guint only_user(const Code *code, guint place)
{
    const Value *result = ((const Statement *)code->pdata[place])->result;
    for (guint s = place + 1; s < code->len; s++) {
        const Statement *later = code->pdata[s];
        if (later->action == DO_IF &&
            MAX(uses_in(later->body, result), uses_in(later->otherwise, result)) == result->reg->uses)
            return s;
    }
    return 0;
}

static gboolean is_held(const Code *code, guint place, guint user)
{
    const Statement *moved = code->pdata[place];
    for (guint s = place + 1; s < user && moved->action == DO_LOAD; s++)
        if (stops(moved, code->pdata[s]))
            return TRUE;
    return FALSE;
}

static gboolean assigns(const Statement *statement, const Value *value)
{
    gboolean does = statement->result == value || statement->succeeds == value;
    const Code *arms[] = {statement->body, statement->otherwise};
    for (size_t a = 0; a < G_N_ELEMENTS(arms); a++)
        for (guint s = 0; arms[a] && s < arms[a]->len; s++)
            does |= assigns(arms[a]->pdata[s], value);
    return does;
}

/* Whether the operands of the statement at `user` can be computed before `place`. `steps` gets what does that. */
static gboolean is_known_before(const Code *code, guint place, guint user, Code *steps)
{
    Value *operands[MAX_OPERANDS];
    lift_spend(user - place);
    for (int o = lift_operands(code->pdata[user], operands); o--;)
        for (guint s = place; s < user; s++) {
            Statement *step = code->pdata[s];
            if (!assigns(step, operands[o]) || g_ptr_array_find(steps, step, NULL))
                continue;
            if (step->action != DO_COMPUTE || operands[o]->reg->definition != step ||
                !is_known_before(code, place, s, steps))
                return FALSE;
            g_ptr_array_add(steps, step);
        }
    return TRUE;
}

/* A load that cannot go to its branch gets one of its own, on the same condition. */
static void guard(Code *code, guint place, guint user)
{
    Code *steps = lift_list();
    if (!is_known_before(code, place, user, steps))
        return;
    const Statement *branch = code->pdata[user];
    Statement *load = g_ptr_array_remove_index(code, place);
    Statement *own = lift_emit_if(&(Cursor){steps, branch->site}, branch->left);
    own->is_live = TRUE;
    own->left->reg->uses++;
    g_ptr_array_add(uses_in(branch->body, load->result) ? own->body : own->otherwise, load);
    Statement *step = NULL;
    LIFT_EACH (step, steps) {
        g_ptr_array_remove(code, step);
        g_ptr_array_insert(code, (int)(place + step_at), step);
    }
}

static const Statement *first_action(const Code *code, guint place)
{
    for (guint s = place; s < code->len; s++) {
        const Statement *statement = code->pdata[s];
        if (statement->action != DO_COMPUTE)
            return statement->action == DO_LOOP ? first_action(statement->body, 0) : statement;
    }
    return NULL;
}

static gboolean compares_at(const Statement *statement, const Statement *load)
{
    return statement && statement->action == DO_COMPARE_EXCHANGE && statement->location == load->location &&
           statement->index == load->index && statement->offset == load->offset;
}

/* LLVM expands a read-modify-write into a plain load and a loop of compare-exchanges. What that load gives is only a
 * first guess, and a wrong one costs a round, as a stale value of a relaxed load would. */
static void relax_first_guess(const Code *code, guint place)
{
    Statement *load = code->pdata[place];
    const Statement *first = first_action(code, place + 1);
    if (!compares_at(first, load))
        return;
    Code *retry = lift_list();
    gboolean retries = FALSE;
    for (guint s = place + 1; s < code->len && !retries; s++) {
        g_ptr_array_add(retry, code->pdata[s]);
        const GPtrArray *all = lift_statements(retry);
        const Statement *inner = NULL;
        LIFT_EACH (inner, all)
            retries |= inner->action == DO_LOOP && compares_at(first_action(inner->body, 0), load);
    }
    if (retries && uses_in(retry, load->result) == load->result->reg->uses)
        load->mode = (Mode){.is_atomic = TRUE, .scope = first->mode.scope};
}

void lift_tame_loads(Code *code)
{
    for (guint s = code->len; s--;) {
        Statement *statement = code->pdata[s];
        if (statement->action == DO_LOAD && !statement->mode.is_atomic)
            relax_first_guess(code, s);
        gboolean may_move = (statement->action == DO_COMPUTE || lift_is_plain_load(statement)) &&
                            statement->result->reg->definition == statement && statement->result->reg->uses;
        guint user = may_move ? only_user(code, s) : 0;
        if (user && is_held(code, s, user)) {
            guard(code, s, user);
        } else if (user) {
            const Statement *branch = code->pdata[user];
            Code *arm = uses_in(branch->body, statement->result) ? branch->body : branch->otherwise;
            g_ptr_array_insert(arm, 0, g_ptr_array_remove_index(code, s));
        }
    }
    Statement *statement = NULL;
    LIFT_EACH (statement, code) {
        if (statement->body)
            lift_tame_loads(statement->body);
        if (statement->otherwise)
            lift_tame_loads(statement->otherwise);
    }
}
