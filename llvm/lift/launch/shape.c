#include "launch/launch.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* The operands of debug information, for which the C API has no names. */
enum { OF_VARIABLE_NAME = 1, OF_TYPE = 3, OF_MEMBERS = 4, OF_FUNCTION_TYPE = 4, OF_COUNT = 0 };
enum { MAX_FIELDS = 4096 };

static LLVMValueRef operand(LLVMValueRef node, unsigned place)
{
    return node && place < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, place) : NULL;
}

static gboolean is_kind(LLVMValueRef node, LLVMMetadataKind kind)
{
    return node && LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == kind;
}

static gint64 size_of(LLVMValueRef type)
{
    return type ? (gint64)LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / 8 : 0;
}

static const char *name_of(LLVMValueRef type)
{
    size_t length = 0;
    const char *name = LLVMDITypeGetName(LLVMValueAsMetadata(type), &length);
    return lift_text("%.*s", (int)length, length ? name : "");
}

/* A typedef or a qualifier has no size of its own. */
static LLVMValueRef resolved(LLVMValueRef type)
{
    while (is_kind(type, LLVMDIDerivedTypeMetadataKind) && !size_of(type))
        type = operand(type, OF_TYPE);
    return type;
}

/* Of an array or a vector: the length of a dimension. 0 if it has no such. */
static gint64 length_of(LLVMValueRef type, unsigned dimension)
{
    LLVMValueRef range =
        is_kind(type, LLVMDICompositeTypeMetadataKind) ? operand(operand(type, OF_MEMBERS), dimension) : NULL;
    LLVMValueRef count = is_kind(range, LLVMDISubrangeMetadataKind) ? operand(range, OF_COUNT) : NULL;
    return count && LLVMIsAConstantInt(count) ? MAX(LLVMConstIntGetSExtValue(count), 0) : 0;
}

static gint64 stride_of(LLVMValueRef array, unsigned dimension)
{
    gint64 inner = length_of(array, dimension + 1);
    return inner ? inner * stride_of(array, dimension + 1) : size_of(resolved(operand(array, OF_TYPE)));
}

static gboolean is_vector(LLVMValueRef type)
{
    return (LLVMDITypeGetFlags(LLVMValueAsMetadata(type)) & LLVMDIFlagVector) != 0;
}

static void add_fields(GPtrArray *fields, LLVMValueRef type, Field at);

static void add_elements(GPtrArray *fields, LLVMValueRef array, unsigned dimension, Field at)
{
    gint64 length = length_of(array, dimension);
    if (!length)
        add_fields(fields, operand(array, OF_TYPE), at);
    for (gint64 e = 0; e < length; e++) {
        const char *name = !is_vector(array) ? lift_text("%s[%d]", at.name, (int)e)
                           : length <= 4     ? lift_text("%s.%c", at.name, "xyzw"[e])
                                             : lift_text("%s.s%x", at.name, (unsigned)e);
        add_elements(fields, array, dimension + 1,
                     (Field){.name = name, .offset = at.offset + e * stride_of(array, dimension)});
    }
}

static gint64 offset_of(LLVMValueRef member)
{
    return (gint64)LLVMDITypeGetOffsetInBits(LLVMValueAsMetadata(member)) / 8;
}

static void add_members(GPtrArray *fields, LLVMValueRef members, Field at)
{
    for (unsigned m = 0, next = 0; operand(members, m); m = next) {
        LLVMValueRef member = operand(members, m);
        /* Those of a union start together. */
        for (next = m + 1; operand(members, next) && offset_of(operand(members, next)) == offset_of(member); next++)
            member = size_of(operand(members, next)) > size_of(member) ? operand(members, next) : member;
        const char *name = name_of(member);
        add_fields(fields, operand(member, OF_TYPE),
                   (Field){.name = lift_text("%s%s%s", at.name, *name ? "." : "", name),
                           .offset = at.offset + offset_of(member)});
    }
}

static void add_fields(GPtrArray *fields, LLVMValueRef type, Field at)
{
    type = resolved(type);
    LLVMValueRef members = is_kind(type, LLVMDICompositeTypeMetadataKind) ? operand(type, OF_MEMBERS) : NULL;
    if (length_of(type, 0)) {
        add_elements(fields, type, 0, at);
    } else if (is_kind(operand(members, 0), LLVMDIDerivedTypeMetadataKind)) {
        add_members(fields, members, at);
    } else if (size_of(type) && size_of(type) <= 8) {
        if (fields->len == MAX_FIELDS)
            lift_refuse(LIFT_UNREAD, (Site){0}, "a type has more than the limit of %d scalars", MAX_FIELDS);
        const char *name = name_of(type);
        at.type =
            (Scalar){.bits = 8 * (int)size_of(type),
                     .is_real = strcmp(name, "float") == 0 || strcmp(name, "double") == 0,
                     .is_unsigned = strstr(name, "unsigned") || strcmp(name, "bool") == 0 || strcmp(name, "half") == 0};
        at.is_half = strcmp(name, "half") == 0;
        Field *field = lift_new(Field, 1);
        *field = at;
        g_ptr_array_add(fields, field);
    }
}

/* What has no known fields, as void has not, counts in bytes. */
static Shape checked(Shape shape)
{
    return shape.fields->len && shape.size ? shape : lift_scalar_shape((Scalar){.bits = 8, .is_unsigned = TRUE});
}

static Shape shape_of(LLVMValueRef type)
{
    Shape shape = {.size = size_of(resolved(type)), .fields = lift_list()};
    add_fields(shape.fields, type, (Field){.name = ""});
    return checked(shape);
}

Shape lift_argument_shape(LLVMValueRef kernel, unsigned place, gboolean is_pointer)
{
    LLVMMetadataRef function = LLVMGetSubprogram(kernel);
    if (!function)
        lift_refuse(LIFT_UNREAD, (Site){0}, "the kernel has no debug information");
    LLVMValueRef node = LLVMMetadataAsValue(LLVMGetTypeContext(LLVMTypeOf(kernel)), function);
    LLVMValueRef type = resolved(operand(operand(operand(node, OF_FUNCTION_TYPE), OF_TYPE), place + 1));
    return shape_of(is_pointer ? operand(type, OF_TYPE) : type);
}

static LLVMValueRef description_of(LLVMValueRef variable)
{
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(variable, &count);
    LLVMMetadataRef found = NULL;
    for (unsigned e = 0; e < count; e++)
        if (LLVMGetMetadataKind(LLVMValueMetadataEntriesGetMetadata(entries, e)) ==
            LLVMDIGlobalVariableExpressionMetadataKind)
            found = LLVMDIGlobalVariableExpressionGetVariable(LLVMValueMetadataEntriesGetMetadata(entries, e));
    LLVMDisposeValueMetadataEntries(entries);
    return found ? LLVMMetadataAsValue(LLVMGetTypeContext(LLVMTypeOf(variable)), found) : NULL;
}

Object *lift_variable_object(LLVMValueRef variable, Space space, gint64 size)
{
    LLVMValueRef description = description_of(variable);
    LLVMValueRef name = operand(description, OF_VARIABLE_NAME);
    if (!name)
        return lift_object(lift_name_of(variable), SPACE_TABLE, size, INTEGER(8));
    Object *object = lift_object(LLVMGetMDString(name, &(unsigned){0}), space, size, INTEGER(8));
    LLVMValueRef type = resolved(operand(description, OF_TYPE));
    object->is_array = length_of(type, 0) && !is_vector(type);
    if (object->is_array) {
        Shape element = {.size = stride_of(type, 0), .fields = lift_list()};
        add_elements(element.fields, type, 1, (Field){.name = ""});
        object->shape = checked(element);
    } else {
        object->shape = shape_of(type);
    }
    return object;
}

const char *lift_cell_name(const Object *object, gint64 offset)
{
    const Field *field = lift_field_at(object, offset);
    const char *index = object->is_array ? lift_text("[%" G_GINT64_FORMAT "]", offset / object->shape.size) : "";
    return lift_own(g_utf8_make_valid(lift_text("%s%s%s", object->name, index, field ? field->name : ""), -1));
}
