/* In LLVM a plain load that races gives an undefined value, which is harmless if it is discarded. In OpenCL it makes
 * the whole test racy. So a load that the compiler has made early is put back where it is wanted. */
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

static Code *only_user(const Code *code, guint place)
{
    const Statement *moved = code->pdata[place];
    int uses = moved->result->reg->uses;
    for (guint s = place + 1; s < code->len; s++) {
        const Statement *later = code->pdata[s];
        if (later->action == DO_IF && uses_in(later->body, moved->result) == uses)
            return later->body;
        if (later->action == DO_IF && uses_in(later->otherwise, moved->result) == uses)
            return later->otherwise;
        if (moved->action == DO_LOAD && stops(moved, later))
            break;
    }
    return NULL;
}

static gboolean is_plain_load(const Statement *statement)
{
    return statement->action == DO_LOAD && !statement->mode.is_atomic && !statement->mode.is_volatile;
}

void lift_sink_loads(Code *code)
{
    for (guint s = code->len; s--;) {
        Statement *statement = code->pdata[s];
        gboolean may_move = (statement->action == DO_COMPUTE || is_plain_load(statement)) &&
                            statement->result->reg->definition == statement && statement->result->reg->uses;
        Code *user = may_move ? only_user(code, s) : NULL;
        if (user)
            g_ptr_array_insert(user, 0, g_ptr_array_remove_index(code, s));
    }
    Statement *statement = NULL;
    LIFT_EACH (statement, code) {
        if (statement->body)
            lift_sink_loads(statement->body);
        if (statement->otherwise)
            lift_sink_loads(statement->otherwise);
    }
}
