#include "launch/launch.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* clang's address spaces for SPIR. */

#define REJECT(...) lift_refuse(LIFT_BAD_REQUEST, (Site){0}, __VA_ARGS__)

/* `name[length]={values}`, where either part may be left out. */
typedef struct {
    const char *text, *name, *length, *values;
} Given;

static const char *described(LLVMValueRef kernel, const char *kind, unsigned place)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
    unsigned wanted = LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind));
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef word = NULL;
    for (unsigned e = 0; e < count; e++)
        if (LLVMValueMetadataEntriesGetKind(entries, e) == wanted)
            word = LLVMGetOperand(LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, e)), place);
    LLVMDisposeValueMetadataEntries(entries);
    return word ? LLVMGetMDString(word, &(unsigned){0}) : "";
}

static gboolean is_opaque(LLVMValueRef kernel, unsigned place)
{
    const char *type = described(kernel, "kernel_arg_base_type", place);
    return strcmp(described(kernel, "kernel_arg_access_qual", place), "none") != 0 || strcmp(type, "sampler_t") == 0 ||
           strcmp(type, "queue_t") == 0;
}

static Given parse(const char *text)
{
    Given given = {.text = text};
    char *name = lift_text("%s", text);
    char *equals = strchr(name, '=');
    if (equals) {
        *equals = '\0';
        given.values = equals + 1;
    }
    char *bracket = strchr(g_strstrip(name), '[');
    if (bracket && g_str_has_suffix(name, "]")) {
        *strrchr(name, ']') = '\0';
        *bracket = '\0';
        given.length = g_strstrip(bracket + 1);
    }
    given.name = g_strstrip(name);
    if (!given.values && !given.length)
        REJECT("--arg '%s' gives no value; write 'n=8', 'part[4]' or 'in={1,2,3}'", text);
    return given;
}

static Value *half_of(double number, Scalar type)
{
    enum { FRACTION_BITS = 10, LEAST_EXPONENT = -14, INFINITE = 0x7c00, SIGN = 0x8000 };
    int exponent = number == 0 ? LEAST_EXPONENT : CLAMP(ilogb(number), LEAST_EXPONENT, -LEAST_EXPONENT + 2);
    double bits = ldexp(exponent - LEAST_EXPONENT, FRACTION_BITS) + rint(ldexp(fabs(number), FRACTION_BITS - exponent));
    return lift_constant(type,
                         (guint64)(isnan(number) ? SIGN - 1 : fmin(bits, INFINITE)) | (signbit(number) ? SIGN : 0));
}

static Value *parse_number(const Given *given, const char *word, const Field *field)
{
    Scalar type = field->type;
    word = strcmp(word, "true") == 0 ? "1" : strcmp(word, "false") == 0 ? "0" : word;
    char *end = NULL;
    errno = 0;
    if (type.is_real || field->is_half) {
        double number = g_ascii_strtod(word, &end);
        if (end == word || end[strspn(end, "fFhH")])
            REJECT("--arg '%s': '%s' is not a number", given->text, word);
        return field->is_half ? half_of(number, type) : lift_real_constant(type, number);
    }
    gboolean is_negative = *word == '-';
    guint64 size = g_ascii_strtoull(word + is_negative, &end, 0);
    if (!g_ascii_isdigit(word[is_negative || *word == '+']) || end[strspn(end, "uUlL")])
        REJECT("--arg '%s': '%s' is not an integer", given->text, word);
    if (errno == ERANGE || size > (is_negative ? (guint64)1 << (type.bits - 1) : G_MAXUINT64 >> (64 - type.bits)))
        REJECT("--arg '%s': %s does not fit in %d bits", given->text, word, type.bits);
    return lift_constant(type, is_negative ? -size : size);
}

/* Inner braces only help the eye: the values fill the scalars in order. */
static GPtrArray *split_values(const char *values)
{
    GPtrArray *words = lift_list();
    static const char separators[] = "{}, \t\r\n";
    for (const char *at = values ? values : ""; *(at += strspn(at, separators)); at += strcspn(at, separators))
        g_ptr_array_add(words, lift_text("%.*s", (int)strcspn(at, separators), at));
    return words;
}

static void fill(Argument *argument, const Given *given)
{
    Object *object = argument->object;
    GPtrArray *words = split_values(given->values);
    guint per_element = object->shape.fields->len;
    guint64 length = (words->len + per_element - 1) / per_element;
    if (!argument->is_pointer && given->length)
        REJECT("--arg '%s': '%s' is not a pointer; write --arg %s=VALUE", given->text, given->name, given->name);
    if (argument->is_pointer && !given->length && !strchr(given->values, '{'))
        REJECT("--arg '%s': '%s' is a pointer; write --arg '%s[LENGTH]' or --arg '%s={VALUES}'", given->text,
               given->name, given->name, given->name);
    if (given->length && !g_ascii_string_to_unsigned(given->length, 10, 1, G_MAXINT32, &length, NULL))
        REJECT("--arg '%s': the length must be a positive number", given->text);
    if (!length)
        REJECT("--arg '%s' gives no value", given->text);
    length = argument->is_pointer ? length : 1;
    if (words->len > length * per_element)
        REJECT("--arg '%s' has %u values, but there is room for %" G_GUINT64_FORMAT, given->text, words->len,
               length * per_element);
    object->size = (gint64)length * object->shape.size;
    for (guint v = 0; v < words->len; v++) {
        const Field *field = object->shape.fields->pdata[v % per_element];
        lift_set_initial(object, v / per_element * object->shape.size + field->offset,
                         parse_number(given, words->pdata[v], field));
    }
}

static Argument describe(LLVMValueRef kernel, unsigned place)
{
    if (is_opaque(kernel, place))
        return (Argument){0};
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, place));
    unsigned space = LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : SPIR_PRIVATE;
    gboolean is_pointer = space != SPIR_PRIVATE;
    Object *object = lift_new(Object, 1);
    *object = (Object){.name = described(kernel, "kernel_arg_name", place),
                       .space = space == SPIR_LOCAL ? SPACE_LOCAL
                                : is_pointer        ? SPACE_GLOBAL
                                                    : SPACE_TABLE,
                       .shape = lift_argument_shape(kernel, place, is_pointer),
                       .is_array = is_pointer};
    object->is_fixed = object->space == SPACE_GLOBAL;
    return (Argument){object, is_pointer};
}

static void check_complete(LLVMValueRef kernel, const Argument *arguments)
{
    const char *flags = "";
    for (unsigned a = 0; a < LLVMCountParams(kernel); a++) {
        const Object *object = arguments[a].object;
        if (object && !object->size)
            flags = lift_text(arguments[a].is_pointer         ? "%s --arg '%s[LENGTH]'"
                              : object->shape.fields->len > 1 ? "%s --arg '%s={VALUES}'"
                                                              : "%s --arg %s=VALUE",
                              flags, object->name);
    }
    if (*flags)
        REJECT("the kernel '%s' needs arguments; add%s", lift_name_of(kernel), flags);
}

Argument *lift_read_arguments(LLVMValueRef kernel, const char *const *texts)
{
    unsigned count = LLVMCountParams(kernel);
    Argument *arguments = lift_new(Argument, count);
    const char *names = "";
    for (unsigned a = 0; a < count; a++) {
        arguments[a] = describe(kernel, a);
        names = lift_text("%s%s%s", names, a ? ", " : "", described(kernel, "kernel_arg_name", a));
    }
    for (const char *const *text = texts; *text; text++) {
        Given given = parse(*text);
        unsigned a = 0;
        while (a < count && strcmp(described(kernel, "kernel_arg_name", a), given.name) != 0)
            a++;
        if (a == count)
            REJECT("--arg '%s': the kernel '%s' has no argument '%s'; it has %s", *text, lift_name_of(kernel),
                   given.name, count ? names : "none");
        if (arguments[a].object && arguments[a].object->size)
            REJECT("--arg gives '%s' twice; a shell splits %s={1,2} unless it is quoted", given.name, given.name);
        if (arguments[a].object)
            fill(&arguments[a], &given);
    }
    check_complete(kernel, arguments);
    return arguments;
}
