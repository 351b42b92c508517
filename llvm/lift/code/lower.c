#include "code/object.h"

static gint64 floor_of(gint64 offset, gint64 period)
{
    return offset / period - (offset % period < 0);
}

/* The same access, of the element that has this byte of the object. Sets the byte's place in that element. */
static Statement part_at(const Cursor *at, const Statement *access, gint64 offset, int *within)
{
    const Value *pointer = access->pointer;
    const Object *object = pointer->object;
    Statement part = *access;
    part.offset = floor_of(offset, object->period);
    Location *location = NULL;
    LIFT_EACH (location, object->locations) {
        *within = (int)(offset - part.offset * object->period - location->offset);
        if (*within >= 0 && *within < location->type.bits / 8)
            break;
    }
    g_assert(location);
    part.location = location;
    if (object->kept) {
        gint64 element = 0;
        while (object->kept[element] != part.offset)
            element++;
        part.offset = element;
    }
    if (pointer->index && pointer->scale % object->period)
        lift_refuse(LIFT_UNREAD, at->site, "an index selects a part of an element of '%s'", object->name);
    if (pointer->index) {
        part.stride = pointer->scale / object->period;
        part.index = lift_operate_with(at, OP_MULTIPLY, pointer->index, part.stride);
    } else if (access->is_stray) {
        /* The language refuses a constant that is out of range. */
        part.index = lift_register(INTEGER(64));
        part.stride = 1;
        gboolean seems_inside = part.offset >= 0 && part.offset < location->length;
        lift_emit_copy(at, part.index,
                       lift_constant(INTEGER(64), (guint64)(seems_inside ? location->length : part.offset)));
        part.offset = 0;
    }
    return part;
}

static void emit_defining(const Cursor *at, Statement statement)
{
    Statement *emitted = lift_emit(at, statement);
    if (statement.result)
        statement.result->reg->definition = emitted;
    if (statement.succeeds)
        statement.succeeds->reg->definition = emitted;
}

static void lower(const Cursor *at, const Statement *access)
{
    Value *loaded = lift_constant(INTEGER(access->type.bits), 0);
    for (int done = 0, bits = 0; done < access->type.bits; done += bits) {
        int within = 0;
        Statement part = part_at(at, access, access->pointer->offset + done / 8, &within);
        part.type = part.location->type;
        if (!done && !within && part.type.bits == access->type.bits) {
            part.type.is_real = access->type.is_real;
            if (part.result)
                part.result->type = part.type;
            emit_defining(at, part);
            return;
        }
        bits = MIN(part.type.bits - 8 * within, access->type.bits - done);
        if (access->mode.is_atomic || (access->action == DO_STORE && bits < part.type.bits))
            lift_refuse(LIFT_UNREAD, at->site, "%s of %d bits meets an element of '%s' that has %d",
                        access->mode.is_atomic ? "an atomic access" : "a store", access->type.bits,
                        access->pointer->object->name, part.type.bits);
        if (access->action == DO_STORE) {
            part.left = lift_extract(at, access->left, done, part.type);
            lift_emit(at, part);
        } else {
            part.result = lift_register(part.type);
            emit_defining(at, part);
            loaded = lift_insert(at, loaded, done, lift_extract(at, part.result, 8 * within, INTEGER(bits)));
        }
    }
    if (access->action == DO_LOAD)
        access->result->reg->definition = lift_emit_copy(at, access->result, lift_as_scalar(at, loaded, access->type));
}

void lift_lower(Code *code)
{
    Code *before = lift_list();
    g_ptr_array_extend(before, code, NULL, NULL);
    g_ptr_array_set_size(code, 0);
    Statement *statement = NULL;
    LIFT_EACH (statement, before) {
        if (lift_is_access(statement))
            lower(&(Cursor){code, statement->site}, statement);
        else
            g_ptr_array_add(code, statement);
        if (statement->body)
            lift_lower(statement->body);
        if (statement->otherwise)
            lift_lower(statement->otherwise);
    }
}
