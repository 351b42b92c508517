#include "walk/state.h"

#include <string.h>

enum { SLOTS_PER_STEP = 64 };

void lift_resize(State *state, guint count)
{
    if (count > state->capacity) {
        Value **slots = lift_new(Value *, count);
        if (state->count)
            memcpy(slots, state->slots, state->count * sizeof *slots);
        state->slots = slots;
        state->capacity = count;
    }
    if (count > state->count)
        memset(state->slots + state->count, 0, (count - state->count) * sizeof *state->slots);
    state->count = count;
    lift_spend(count / SLOTS_PER_STEP);
}

void lift_copy_state(State *to, State *from)
{
    lift_resize(to, from->count);
    memcpy(to->slots, from->slots, from->count * sizeof *from->slots);
    to->owner = lift_allocate(0);
    from->owner = lift_allocate(0);
}

State *lift_fork(State *state)
{
    State *copy = lift_new(State, 1);
    lift_copy_state(copy, state);
    return copy;
}

static gboolean has_counted(const Value *a, const Value *b)
{
    if (a == b || !a || !b || a->kind != b->kind || a->count != b->count)
        return FALSE;
    if (a->kind == VALUE_CONSTANT)
        return a->bits != b->bits;
    if (a->kind == VALUE_POINTER)
        return !a->index && !b->index && a->offset != b->offset;
    for (int i = 0; i < a->count; i++)
        if (a->kind == VALUE_BYTES ? has_counted(a->bytes[i].value, b->bytes[i].value)
                                   : has_counted(a->items[i], b->items[i]))
            return TRUE;
    return FALSE;
}

gboolean lift_has_counted(const State *before, const State *after)
{
    for (guint s = FIXED_SLOTS; s < before->count; s++)
        if (has_counted(before->slots[s], after->slots[s]))
            return TRUE;
    return FALSE;
}
