#include "code/object.h"

#include <string.h>

static const struct {
    const char *name;
    Scalar type;
} types[] = {
    {"char", {8, FALSE, FALSE}},      {"uchar", {8, FALSE, TRUE}},       {"short", {16, FALSE, FALSE}},
    {"ushort", {16, FALSE, TRUE}},    {"int", {32, FALSE, FALSE}},       {"uint", {32, FALSE, TRUE}},
    {"long", {64, FALSE, FALSE}},     {"ulong", {64, FALSE, TRUE}},      {"half", {16, TRUE, FALSE}},
    {"float", {32, TRUE, FALSE}},     {"double", {64, TRUE, FALSE}},     {"bool", {8, FALSE, TRUE}},
    {"intptr_t", {64, FALSE, FALSE}}, {"ptrdiff_t", {64, FALSE, FALSE}}, {"uintptr_t", {64, FALSE, TRUE}},
    {"size_t", {64, FALSE, TRUE}},
};

Scalar lift_named_type(const char *name)
{
    for (size_t t = 0; t < G_N_ELEMENTS(types); t++)
        if (strcmp(types[t].name, name) == 0)
            return types[t].type;
    return (Scalar){0};
}

const char *lift_type_name(Scalar type)
{
    for (size_t t = 0; t < G_N_ELEMENTS(types); t++)
        if (types[t].type.bits == type.bits && types[t].type.is_real == type.is_real &&
            (type.is_real || types[t].type.is_unsigned == type.is_unsigned))
            return types[t].name;
    return "int";
}

Shape lift_scalar_shape(Scalar type)
{
    Shape shape = {.size = type.bits / 8, .fields = lift_list()};
    Field *field = lift_new(Field, 1);
    *field = (Field){.name = "", .type = type};
    g_ptr_array_add(shape.fields, field);
    return shape;
}

Object *lift_object(const char *name, Space space, gint64 size, Scalar type)
{
    Object *object = lift_new(Object, 1);
    *object = (Object){.name = name, .space = space, .size = size, .shape = lift_scalar_shape(type)};
    return object;
}

gboolean lift_is_shared(const Object *object)
{
    return object->space == SPACE_GLOBAL || object->space == SPACE_LOCAL;
}

const Field *lift_field_at(const Object *object, gint64 offset)
{
    gint64 within = offset % object->shape.size;
    const Field *field = NULL;
    LIFT_EACH (field, object->shape.fields)
        if (within >= field->offset && within < field->offset + field->type.bits / 8)
            return field;
    return NULL;
}

Value *lift_initial_value(const Object *object, gint64 offset, Scalar type)
{
    guint64 bits = 0;
    for (int b = 0; object->initial && b < (type.bits + 7) / 8 && offset + b < object->size; b++)
        bits |= (guint64)object->initial[offset + b] << 8 * b;
    return lift_constant(type, bits);
}

void lift_set_initial(Object *object, gint64 offset, const Value *constant)
{
    object->initial = object->initial ? object->initial : lift_new(guint8, object->size);
    for (int b = 0; b < (constant->type.bits + 7) / 8 && offset + b < object->size; b++)
        object->initial[offset + b] = (guint8)(constant->bits >> 8 * b);
}
