#include "code/code.h"

Value *lift_value(Value value)
{
    Value *copy = lift_new(Value, 1);
    *copy = value;
    return copy;
}

Value *lift_constant(Scalar type, guint64 bits)
{
    guint64 mask = type.bits < 64 ? ((guint64)1 << type.bits) - 1 : G_MAXUINT64;
    return lift_value((Value){.kind = VALUE_CONSTANT, .type = type, .bits = bits & mask});
}

Value *lift_register(Scalar type)
{
    return lift_value((Value){.kind = VALUE_REGISTER, .type = type, .reg = lift_new(Register, 1)});
}

Value *lift_aggregate(int count)
{
    return lift_value((Value){.kind = VALUE_AGGREGATE, .count = count, .items = lift_new(Value *, count)});
}

Value *lift_pointer(Object *object, gint64 offset)
{
    return lift_value((Value){.kind = VALUE_POINTER, .type = INTEGER(64), .object = object, .offset = offset});
}

gint64 lift_signed(const Value *constant)
{
    guint64 sign = (guint64)1 << (MIN(constant->type.bits, 64) - 1);
    return (gint64)((constant->bits ^ sign) - sign);
}

gboolean lift_is_constant(const Value *value, guint64 bits)
{
    return value->kind == VALUE_CONSTANT && value->bits == bits;
}

gboolean lift_is_pointer(const Value *value)
{
    return value->kind >= VALUE_POINTER && value->kind <= VALUE_LOST;
}

Statement *lift_emit(const Cursor *at, Statement statement)
{
    enum { STEPS_PER_EVENT = 100 }; /* for printing it, and for the checker to read it */
    lift_spend(lift_is_access(&statement) || statement.action == DO_BARRIER ? STEPS_PER_EVENT : 0);
    Statement *copy = lift_new(Statement, 1);
    *copy = statement;
    copy->site = at->site;
    g_ptr_array_add(at->code, copy);
    return copy;
}

Statement *lift_emit_copy(const Cursor *at, Value *to, Value *from)
{
    return lift_emit(at, (Statement){.action = DO_COMPUTE, .op = OP_COPY, .result = to, .left = from});
}

Statement *lift_emit_if(const Cursor *at, Value *condition)
{
    return lift_emit(at,
                     (Statement){.action = DO_IF, .left = condition, .body = lift_list(), .otherwise = lift_list()});
}

gboolean lift_is_plain_load(const Statement *statement)
{
    return statement->action == DO_LOAD && !statement->mode.is_atomic && !statement->mode.is_volatile;
}

gboolean lift_is_access(const Statement *statement)
{
    return statement->action >= DO_LOAD && statement->action <= DO_COMPARE_EXCHANGE;
}

static void gather(GPtrArray *all, const Code *code)
{
    for (guint s = 0; code && s < code->len; s++) {
        Statement *statement = code->pdata[s];
        g_ptr_array_add(all, statement);
        gather(all, statement->body);
        gather(all, statement->otherwise);
    }
}

GPtrArray *lift_statements(const Code *code)
{
    GPtrArray *all = lift_list();
    gather(all, code);
    lift_spend(all->len / 8);
    return all;
}
