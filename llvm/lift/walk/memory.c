/* Accesses. Those of private memory change the state, and those of shared memory become statements. */
#include "walk/walk.h"

enum { MAX_CANDIDATES = 1024 };

Value *lift_new_private(Walk *w, guint slot, gint64 size)
{
    Object *object = lift_new(Object, 1);
    *object = (Object){.name = "a private variable", .space = SPACE_PRIVATE, .size = size, .slot = slot};
    w->state->slots[slot] = lift_blank_bytes(size);
    w->state->slots[slot]->owner = w->state->owner;
    return lift_pointer(object, 0);
}

static Value *results_of(const Statement *access)
{
    if (!access->succeeds)
        return access->result;
    Value *both = lift_aggregate(2);
    both->items[0] = access->result;
    both->items[1] = access->succeeds;
    return both;
}

static Value *emit_access(const Cursor *at, Value *pointer, Statement access)
{
    access.pointer = pointer;
    access.left = access.left ? lift_as_scalar(at, access.left, access.type) : NULL;
    access.right = access.right ? lift_as_scalar(at, access.right, access.type) : NULL;
    access.result = access.action == DO_STORE ? NULL : lift_register(access.type);
    access.succeeds = access.action == DO_COMPARE_EXCHANGE ? lift_register(INTEGER(1)) : NULL;
    return results_of(lift_emit(at, access));
}

/* The checker reports it, if an execution gets there. */
static void go_astray(const Cursor *at, Object *stray)
{
    Scalar type = ((Field *)stray->shape.fields->pdata[0])->type;
    emit_access(at, lift_pointer(stray, stray->size),
                (Statement){.action = DO_LOAD, .type = type, .mode.is_volatile = TRUE, .is_stray = TRUE});
}

void lift_check_index(Walk *w, Value *index, gint64 length)
{
    if (!w->program->overrun)
        return;
    Value *is_outside = lift_operate(&w->at, OP_UAT_MOST, lift_constant(INTEGER(64), (guint64)length),
                                     lift_convert(&w->at, OP_CONVERT, index, INTEGER(64)));
    if (!lift_is_constant(is_outside, 0))
        go_astray(is_outside->kind == VALUE_CONSTANT ? &w->at
                                                     : &(Cursor){lift_emit_if(&w->at, is_outside)->body, w->at.site},
                  w->program->overrun);
}

static Value *miss(const Walk *w, const Cursor *at, const Statement *access)
{
    if (!w->program->stray)
        REFUSE(w, "an access may miss its variable");
    go_astray(at, w->program->stray);
    Statement stand_in = {.result = lift_constant(access->type, 0)};
    stand_in.succeeds = access->action == DO_COMPARE_EXCHANGE ? lift_constant(INTEGER(1), 1) : NULL;
    return access->action == DO_STORE ? NULL : results_of(&stand_in);
}

static gboolean is_inside(const Object *object, gint64 offset, gint64 size)
{
    return offset >= 0 && offset <= object->size - size;
}

static Value *read_own(Walk *w, const Object *object, gint64 offset, Scalar type)
{
    return object->space == SPACE_PRIVATE ? lift_read_bytes(&w->at, w->state->slots[object->slot], offset, type)
                                          : lift_initial_value(object, offset, type);
}

static void write_own(Walk *w, const Object *object, gint64 offset, Scalar type, Value *value)
{
    lift_write_bytes(lift_bytes_to_change(w->state, object), offset, type.bits / 8, value);
}

/* Each element that the index may name is masked in or out, so the checker has no paths to tell apart. */
static Value *access_by_index(Walk *w, const Value *pointer, const Statement *access)
{
    const Cursor *at = &w->at;
    Scalar bits = INTEGER(access->type.bits);
    gint64 first = (pointer->offset % pointer->scale + pointer->scale) % pointer->scale;
    if (pointer->object->size / pointer->scale > MAX_CANDIDATES)
        REFUSE(w, "a value from shared memory selects among more than %d private elements", MAX_CANDIDATES);
    Value *index = lift_operate_with(at, OP_ADD, pointer->index, (pointer->offset - first) / pointer->scale);
    Value *found = lift_constant(bits, 0);
    gint64 count = 0;
    for (gint64 offset = first; is_inside(pointer->object, offset, bits.bits / 8); offset += pointer->scale) {
        Value *mask = lift_convert(at, OP_CONVERT, lift_operate_with(at, OP_EQUAL, index, count++), bits);
        Value *old = read_own(w, pointer->object, offset, bits);
        old = old->kind == VALUE_UNDEFINED ? lift_constant(bits, JUNK) : lift_as_scalar(at, old, bits);
        if (access->action == DO_LOAD) {
            found = lift_operate(at, OP_OR, found, lift_operate(at, OP_AND, old, mask));
        } else {
            Value *change = lift_operate(at, OP_AND, lift_operate(at, OP_XOR, old, access->left), mask);
            write_own(w, pointer->object, offset, bits, lift_operate(at, OP_XOR, old, change));
        }
    }
    Statement *check =
        lift_emit_if(at, lift_operate(at, OP_UAT_MOST, lift_constant(INTEGER(64), (guint64)count), index));
    miss(w, &(Cursor){check->body, at->site}, access);
    return access->action == DO_LOAD ? lift_as_scalar(at, found, access->type) : NULL;
}

static Value *access_own(Walk *w, const Value *pointer, const Statement *access)
{
    const Object *object = pointer->object;
    if (access->action > DO_STORE)
        REFUSE(w, "a read-modify-write is made on %s", object->name);
    if (object->space == SPACE_TABLE && access->action == DO_STORE)
        REFUSE(w, "the constant '%s' is written", object->name);
    if (pointer->index)
        return access_by_index(w, pointer, access);
    if (!is_inside(object, pointer->offset, access->type.bits / 8))
        return miss(w, &w->at, access);
    if (access->action == DO_LOAD)
        return read_own(w, object, pointer->offset, access->type);
    write_own(w, object, pointer->offset, access->type, access->left);
    return NULL;
}

static gboolean is_gone(const Walk *w, const Object *object)
{
    const Value *bytes = object->slot < w->state->count ? w->state->slots[object->slot] : NULL;
    return object->space == SPACE_PRIVATE && (!bytes || bytes->kind != VALUE_BYTES || bytes->count != object->size);
}

static Value *access_object(Walk *w, Value *pointer, gconstpointer data)
{
    Statement access = *(const Statement *)data;
    if (pointer->kind != VALUE_POINTER)
        REFUSE(w, "it is not known which variable or buffer a pointer leads to");
    Object *object = pointer->object;
    if (!object || is_gone(w, object))
        return miss(w, &w->at, &access);
    if (object->space == SPACE_FOREIGN)
        REFUSE(w, "the code accesses %s", object->name);
    if (!lift_is_shared(object))
        return access_own(w, pointer, &access);

    access.is_stray = !pointer->index && !is_inside(object, pointer->offset, access.type.bits / 8);
    if (object->is_fixed && access.action != DO_LOAD) {
        object->is_fixed = FALSE;
        w->program->has_written_fixed = TRUE;
    }
    /* A read of what nobody writes cannot race. A wait must stay one, for the checker to call it a hang. */
    if (object->is_fixed && !access.mode.is_atomic && !access.mode.is_volatile && !pointer->index && !access.is_stray)
        return lift_initial_value(object, pointer->offset, access.type);
    return emit_access(&w->at, pointer, access);
}

Value *lift_access(Walk *w, Value *pointer, Statement access)
{
    Scalar type = access.type;
    access.type.bits = (type.bits + 7) / 8 * 8;
    if (access.left && access.type.bits != type.bits)
        access.left = lift_convert(&w->at, OP_UCONVERT, access.left, access.type);
    Value *result = lift_for_each_pointer(w, pointer, access_object, &access);
    return result && access.type.bits != type.bits ? lift_convert(&w->at, OP_UCONVERT, result, type) : result;
}

static Value *moved(Walk *w, Value *pointer, gint64 bytes)
{
    return lift_move_pointer(w, pointer, lift_constant(INTEGER(64), (guint64)bytes), 1);
}

static void check_parts(const Walk *w, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && lift_scalar_of(w, type).bits % 8)
        REFUSE(w, "memory holds a vector of bits");
}

Value *lift_load(Walk *w, Value *pointer, LLVMTypeRef type, Mode mode)
{
    if (lift_count_items(type) < 0) {
        Value *value =
            lift_access(w, pointer, (Statement){.action = DO_LOAD, .type = lift_scalar_of(w, type), .mode = mode});
        return LLVMGetTypeKind(type) == LLVMPointerTypeKind && lift_is_constant(value, 0) ? lift_pointer(NULL, 0)
                                                                                          : value;
    }
    check_parts(w, type);
    Value *whole = lift_aggregate(lift_count_items(type));
    for (int i = 0; i < whole->count; i++)
        whole->items[i] = lift_load(w, moved(w, pointer, lift_item_offset(w, type, i)), lift_item_type(type, i), mode);
    return whole;
}

void lift_store(Walk *w, Value *pointer, LLVMTypeRef type, Value *value, Mode mode)
{
    if (lift_count_items(type) < 0) {
        lift_access(w, pointer,
                    (Statement){.action = DO_STORE, .type = lift_scalar_of(w, type), .left = value, .mode = mode});
        return;
    }
    check_parts(w, type);
    for (int i = 0; i < value->count; i++)
        lift_store(w, moved(w, pointer, lift_item_offset(w, type, i)), lift_item_type(type, i), value->items[i], mode);
}

/* How many bytes to copy at once, going by what lies there. 0 for padding, and `most` if it has no say. */
static int unit_at(const Walk *w, const Value *pointer, gint64 done, int most)
{
    pointer = pointer->kind == VALUE_CHOICE ? pointer->items[0] : pointer;
    const Object *object = pointer->kind == VALUE_POINTER ? pointer->object : NULL;
    gint64 offset = pointer->offset + done;
    if (!object || !is_inside(object, offset, 1) || is_gone(w, object))
        return 1;
    if (object->space == SPACE_PRIVATE) {
        int whole = lift_whole_size(w->state->slots[object->slot], offset);
        return whole && whole <= most ? whole : most;
    }
    const Field *field = lift_is_shared(object) ? lift_field_at(object, offset) : NULL;
    if (!field)
        return lift_is_shared(object) ? 0 : most;
    return offset % object->shape.size == field->offset && field->type.bits / 8 <= most ? field->type.bits / 8 : 1;
}

static int widest_unit(gint64 done, gint64 size)
{
    int unit = 8;
    while (done % unit || unit > size - done)
        unit /= 2;
    return unit;
}

static gboolean leads_to_shared(const Value *pointer)
{
    pointer = pointer->kind == VALUE_CHOICE ? pointer->items[0] : pointer;
    return pointer->kind == VALUE_POINTER && pointer->object && lift_is_shared(pointer->object);
}

/* All is read before anything is written, as memmove needs. */
void lift_copy_memory(Walk *w, Value *to, Value *from, gint64 size)
{
    Value *parts = lift_blank_bytes(size);
    for (gint64 done = 0, unit = 0; done < size; done += MAX(unit, 1)) {
        unit = unit_at(w, leads_to_shared(to) ? to : from, done, widest_unit(done, size));
        if (leads_to_shared(to) && leads_to_shared(from) && !unit != !unit_at(w, from, done, 1))
            unit = 1;
        if (unit)
            parts->bytes[done] = (Byte){
                lift_access(w, moved(w, from, done), (Statement){.action = DO_LOAD, .type = INTEGER(8 * (int)unit)}),
                unit};
    }
    for (gint64 done = 0; done < size; done++) {
        const Byte *part = &parts->bytes[done];
        if (part->value)
            lift_access(w, moved(w, to, done),
                        (Statement){.action = DO_STORE, .type = INTEGER(8 * (int)part->at), .left = part->value});
    }
}

void lift_fill_memory(Walk *w, Value *to, Value *byte, gint64 size)
{
    for (gint64 done = 0, unit = 0; done < size; done += MAX(unit, 1)) {
        lift_spend(1);
        unit = unit_at(w, to, done, MIN(widest_unit(done, size), leads_to_shared(to) ? 8 : 4));
        if (!unit)
            continue;
        Scalar type = INTEGER(8 * (int)unit);
        Value *pattern = lift_operate_with(&w->at, OP_MULTIPLY, lift_convert(&w->at, OP_UCONVERT, byte, type),
                                           (gint64)(G_MAXUINT64 / G_MAXUINT8));
        lift_access(w, moved(w, to, done), (Statement){.action = DO_STORE, .type = type, .left = pattern});
    }
}
