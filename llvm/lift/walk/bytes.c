/* Private memory keeps whole values, so that a pointer or a register comes back as it was stored. */
#include "walk/state.h"

#include <string.h>

enum { MAX_BYTES = 1 << 20 };

Value *lift_blank_bytes(gint64 size)
{
    if (size > MAX_BYTES)
        lift_refuse(LIFT_UNREAD, (Site){0}, "a private variable has more than the limit of %d bytes", MAX_BYTES);
    return lift_value((Value){.kind = VALUE_BYTES, .count = (int)size, .bytes = lift_new(Byte, size)});
}

Value *lift_copy_bytes(const Value *bytes)
{
    Value *copy = lift_blank_bytes(bytes->count);
    memcpy(copy->bytes, bytes->bytes, (gsize)bytes->count * sizeof(Byte));
    return copy;
}

Value *lift_bytes_to_change(State *state, const Object *object)
{
    Value **slot = &state->slots[object->slot];
    if ((*slot)->owner != state->owner) {
        *slot = lift_copy_bytes(*slot);
        (*slot)->owner = state->owner;
    }
    return *slot;
}

void lift_write_bytes(Value *bytes, gint64 offset, int size, Value *value)
{
    for (int b = 0; b < size; b++)
        bytes->bytes[offset + b] = value->kind == VALUE_UNDEFINED ? (Byte){0} : (Byte){value, b};
}

int lift_whole_size(const Value *bytes, gint64 offset)
{
    const Byte *first = &bytes->bytes[offset];
    int size = 0;
    while (first->value && offset + size < bytes->count && first[size].value == first->value && first[size].at == size)
        size++;
    return size && (lift_is_pointer(first->value) ? size >= 4 : size * 8 == first->value->type.bits) ? size : 0;
}

Value *lift_read_bytes(const Cursor *at, const Value *bytes, gint64 offset, Scalar type)
{
    const Byte *first = &bytes->bytes[offset];
    int size = type.bits / 8;
    if (lift_whole_size(bytes, offset) == size)
        return lift_is_pointer(first->value) ? first->value : lift_as_scalar(at, first->value, type);

    Value *whole = lift_constant(INTEGER(type.bits), 0);
    gboolean is_set = FALSE;
    for (int b = 0, run = 0; b < size; b += run) {
        Value *source = first[b].value;
        for (run = 1; b + run < size && first[b + run].value == source && first[b + run].at == first[b].at + run;)
            run++;
        run = 1 << g_bit_nth_msf((gulong)run, -1);
        is_set |= source != NULL;
        Scalar part = INTEGER(8 * run);
        whole = lift_insert(at, whole, 8 * b,
                            source ? lift_extract(at, source, 8 * (int)first[b].at, part) : lift_constant(part, JUNK));
    }
    return is_set ? lift_as_scalar(at, whole, type) : lift_value((Value){.kind = VALUE_UNDEFINED, .type = type});
}
