/* Where paths that know different values join, a register takes their place, and each path assigns it. */
#include "walk/state.h"

#include <string.h>

static Value *widen(Value *a, Value *b, gconstpointer owner);

static gboolean is_same(const Value *a, const Value *b)
{
    if (a == b || a->kind != b->kind)
        return a == b;
    if (a->kind == VALUE_CONSTANT)
        return a->bits == b->bits && a->type.bits == b->type.bits;
    if (a->kind == VALUE_POINTER)
        return a->object == b->object && a->offset == b->offset && a->index == b->index && a->scale == b->scale;
    return a->kind == VALUE_UNDEFINED || a->kind == VALUE_LOST;
}

static gboolean is_own(const Value *value, gconstpointer owner)
{
    return value && value->kind == VALUE_REGISTER && value->owner == owner;
}

static Value *own_register(Scalar type, gconstpointer owner)
{
    Value *value = lift_register(type);
    value->owner = owner;
    return value;
}

/* The pointers that a value may be. */
static int alternatives(Value *const *value, Value *const **items)
{
    *items = (*value)->kind == VALUE_CHOICE ? (*value)->items : value;
    return (*value)->kind == VALUE_CHOICE ? (*value)->count : (*value)->kind == VALUE_POINTER;
}

static int place_of(Value *const *items, int count, const Object *object)
{
    int place = 0;
    while (place < count && items[place]->object != object)
        place++;
    return place;
}

/* Both lead to one object. `a` may be NULL. */
static Value *widen_offset(Value *a, const Value *b, gconstpointer owner)
{
    const Value *base = a ? a : b;
    gint64 scale = lift_gcd(lift_gcd(base->scale, b->scale), b->offset - base->offset);
    if (a && (!scale || (is_own(a->index, owner) && scale == a->scale)))
        return a;
    Value *pointer = lift_pointer(base->object, base->offset);
    pointer->scale = scale;
    pointer->index = scale ? own_register(INTEGER(64), owner) : NULL;
    return pointer;
}

static Value *widen_pointer(Value *a, Value *b, gconstpointer owner)
{
    Value *const *ours = NULL;
    Value *const *theirs = NULL;
    int n_ours = alternatives(&a, &ours);
    int n_theirs = alternatives(&b, &theirs);
    Value **items = lift_new(Value *, n_ours + n_theirs);
    memcpy(items, ours, (gsize)n_ours * sizeof *items);
    int count = n_ours;
    for (int t = 0; t < n_theirs; t++) {
        int place = place_of(items, count, theirs[t]->object);
        items[place] = widen_offset(items[place], theirs[t], owner);
        count = MAX(count, place + 1);
    }
    if (count == 1)
        return items[0];
    if (count == n_ours && is_own(a->index, owner) && memcmp(items, ours, (gsize)count * sizeof *items) == 0)
        return a;
    return lift_value((Value){.kind = VALUE_CHOICE,
                              .type = INTEGER(64),
                              .count = count,
                              .items = items,
                              .index = own_register(INTEGER(32), owner)});
}

static Value *undefined(Scalar type)
{
    return lift_value((Value){.kind = VALUE_UNDEFINED, .type = type});
}

static gboolean is_blank(const Value *bytes, gint64 offset, int size)
{
    while (size && !bytes->bytes[offset + size - 1].value)
        size--;
    return !size;
}

/* What those bytes hold, as far as that takes no code to find. */
static Value *glance(const Value *bytes, gint64 offset, int size)
{
    if (lift_whole_size(bytes, offset) == size)
        return bytes->bytes[offset].value;
    return is_blank(bytes, offset, size) ? undefined(INTEGER(8 * size)) : lift_register(INTEGER(8 * size));
}

static Value *widen_bytes(Value *a, const Value *b, gconstpointer owner)
{
    Value *wide = a;
    lift_spend((gsize)a->count / 4);
    for (int offset = 0, size = 0; offset < a->count; offset += size) {
        size = lift_whole_size(a, offset);
        if (!size && is_blank(a, offset, lift_whole_size(b, offset)))
            size = lift_whole_size(b, offset);
        size = MAX(size, 1);
        if (memcmp(a->bytes + offset, b->bytes + offset, (gsize)size * sizeof(Byte)) == 0)
            continue;
        Value *before = glance(a, offset, size);
        Value *after = widen(before, glance(b, offset, size), owner);
        if (after == before)
            continue;
        wide = wide == a ? lift_copy_bytes(a) : wide;
        lift_write_bytes(wide, offset, size, after);
    }
    return wide;
}

static Value *widen_items(Value *a, const Value *b, gconstpointer owner)
{
    Value *wide = lift_aggregate(a->count);
    for (int i = 0; i < a->count; i++)
        wide->items[i] = widen(a->items[i], b->items[i], owner);
    return memcmp(wide->items, a->items, (gsize)a->count * sizeof *a->items) == 0 ? a : wide;
}

/* Gives `a` itself if that stands for both. */
static Value *widen(Value *a, Value *b, gconstpointer owner)
{
    if (!a || !b || a->count * (a->kind > VALUE_LOST) != b->count * (b->kind > VALUE_LOST))
        return NULL;
    if (is_same(a, b) || a->kind == VALUE_LOST)
        return a;
    if (a->kind > VALUE_LOST)
        return a->kind != b->kind ? NULL : a->kind == VALUE_BYTES ? widen_bytes(a, b, owner) : widen_items(a, b, owner);
    if (!lift_is_pointer(a) && !lift_is_pointer(b))
        return is_own(a, owner) ? a : own_register(a->kind == VALUE_UNDEFINED ? b->type : a->type, owner);
    gboolean mixes = MIN(a->kind, b->kind) == VALUE_CONSTANT || MIN(a->kind, b->kind) == VALUE_REGISTER;
    if (mixes || b->kind == VALUE_LOST)
        return lift_value((Value){.kind = VALUE_LOST, .type = INTEGER(64)});
    return b->kind == VALUE_UNDEFINED ? a : widen_pointer(a, b, owner);
}

gboolean lift_widen(State *head, const State *state, gconstpointer owner)
{
    gboolean has_changed = FALSE;
    lift_spend(head->count / 16);
    for (guint s = 0; s < head->count; s++) {
        Value *wide = widen(head->slots[s], state->slots[s], owner);
        has_changed |= wide != head->slots[s];
        head->slots[s] = wide;
    }
    return has_changed;
}

typedef struct {
    const Cursor *at;
    gconstpointer owner;
    GPtrArray *targets, *sources;
} Moves;

static void add_move(const Moves *moves, Value *to, Value *from)
{
    from = from->kind == VALUE_UNDEFINED ? lift_constant(to->type, JUNK) : lift_as_scalar(moves->at, from, to->type);
    if (is_own(from, moves->owner) && from != to) {
        Value *copy = lift_register(from->type);
        copy->reg->definition = lift_emit_copy(moves->at, copy, from);
        from = copy;
    }
    if (from != to) {
        g_ptr_array_add(moves->targets, to);
        g_ptr_array_add(moves->sources, from);
    }
}

static void assign_pointer(const Moves *moves, Value *to, Value *from)
{
    const Cursor *at = moves->at;
    Value *const *ours = NULL;
    Value *const *theirs = NULL;
    int n_ours = alternatives(&to, &ours);
    int n_theirs = alternatives(&from, &theirs);
    Value *selector = lift_constant(INTEGER(32), 0);
    for (int t = 0; t < n_theirs; t++) {
        int place = place_of(ours, n_ours, theirs[t]->object);
        Value *is_chosen =
            n_theirs > 1 ? lift_operate_with(at, OP_EQUAL, from->index, t) : lift_constant(INTEGER(1), 1);
        is_chosen = lift_convert(at, OP_UCONVERT, is_chosen, INTEGER(32));
        selector = lift_operate(at, OP_ADD, selector, lift_operate_with(at, OP_MULTIPLY, is_chosen, place));
        const Value *target = ours[place];
        if (!is_own(target->index, moves->owner))
            continue;
        Value *index = theirs[t]->index ? theirs[t]->index : lift_constant(INTEGER(64), 0);
        index = lift_operate_with(at, OP_MULTIPLY, index, theirs[t]->scale / target->scale);
        add_move(moves, target->index,
                 lift_operate_with(at, OP_ADD, index, (theirs[t]->offset - target->offset) / target->scale));
    }
    for (int o = 0; o < n_ours; o++)
        if (is_own(ours[o]->index, moves->owner) && place_of(theirs, n_theirs, ours[o]->object) == n_theirs)
            add_move(moves, ours[o]->index, lift_constant(INTEGER(64), 0));
    if (n_ours > 1 && is_own(to->index, moves->owner))
        add_move(moves, to->index, selector);
}

static void assign(const Moves *moves, Value *to, Value *from)
{
    if (!to || to == from)
        return;
    if (is_own(to, moves->owner))
        add_move(moves, to, from);
    if (to->kind == VALUE_POINTER || to->kind == VALUE_CHOICE)
        assign_pointer(moves, to, from);
    for (int i = 0; to->kind == VALUE_AGGREGATE && i < to->count; i++)
        assign(moves, to->items[i], from->items[i]);
    for (int offset = 0; to->kind == VALUE_BYTES && offset < to->count; offset++) {
        int size = lift_whole_size(to, offset);
        Value *part = to->bytes[offset].value;
        if (size && lift_is_pointer(part))
            assign(moves, part, glance(from, offset, size));
        else if (size && is_own(part, moves->owner))
            add_move(moves, part, lift_read_bytes(moves->at, from, offset, part->type));
    }
}

static void assign_all(const Cursor *at, Value *const *to, Value *const *from, guint count, gconstpointer owner)
{
    Moves moves = {at, owner, lift_list(), lift_list()};
    for (guint s = 0; s < count; s++)
        assign(&moves, to[s], from[s]);
    for (guint m = 0; m < moves.targets->len; m++)
        lift_emit_copy(at, moves.targets->pdata[m], moves.sources->pdata[m]);
}

void lift_assign(const Cursor *at, const State *head, const State *state, gconstpointer owner)
{
    guint start = at->code->len;
    assign_all(at, head->slots, state->slots, head->count, owner);
    for (guint s = start; s < at->code->len; s++) {
        Statement *statement = at->code->pdata[s];
        statement->is_loop_move = is_own(statement->result, owner);
    }
}

State *lift_join(const GPtrArray *paths, Site site)
{
    Path *path = paths->pdata[0];
    if (paths->len == 1)
        return path->state;
    State *joined = lift_fork(path->state);
    LIFT_EACH (path, paths)
        lift_widen(joined, path->state, joined);
    LIFT_EACH (path, paths)
        assign_all(&(Cursor){path->hole, site}, joined->slots, path->state->slots, joined->count, joined);
    return joined;
}

Value *lift_join_values(Value *const values[2], Code *const holes[2], Site site)
{
    gconstpointer owner = lift_allocate(0);
    Value *joined = widen(values[0], values[1], owner);
    for (int side = 0; side < 2; side++)
        assign_all(&(Cursor){holes[side], site}, &joined, &values[side], 1, owner);
    return joined;
}
