#include "generate/compiler/sketch.h"

#include "syntax/print.h"
#include "syntax/real.h"

#include <string.h>

LitSketch *lit_sketch_new(LitSeating seating)
{
    LitSketch *sketch = g_new0(LitSketch, 1);
    sketch->seating = seating;
    sketch->ending = g_string_new(NULL);
    return sketch;
}

void lit_sketch_free(LitSketch *sketch)
{
    for (int t = 0; t < sketch->n_threads; t++)
        g_string_free(sketch->code[t], TRUE);
    g_string_free(sketch->ending, TRUE);
    g_free(sketch);
}

LitSketchLocation *lit_sketch_declare(LitSketch *sketch, const LitSketchLocation *location)
{
    int l = 0;
    while (l < sketch->n_locations && strcmp(sketch->locations[l].name, location->name) != 0)
        l++;
    g_assert(l < (int)G_N_ELEMENTS(sketch->locations));
    if (l == sketch->n_locations)
        sketch->locations[sketch->n_locations++] = *location;
    return &sketch->locations[l];
}

void lit_sketch_thread(LitSketch *sketch)
{
    g_assert(sketch->n_threads < (int)G_N_ELEMENTS(sketch->code));
    sketch->code[sketch->n_threads++] = g_string_new(NULL);
}

void lit_sketch_line(LitSketch *sketch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sketch->depth -= *line == '}';
    g_string_append_printf(sketch->code[sketch->n_threads - 1], "%*s%s\n", 2 + 2 * sketch->depth, "", line);
    sketch->depth += g_str_has_suffix(line, "{");
}

/* Returns FALSE if it has none. */
static gboolean append_limit_name(GString *out, LitValue value, LitType type)
{
    static const struct {
        LitType type;
        LitValue value;
        const char *name;
    } limits[] = {
        {LIT_INT, G_MININT32, "INT_MIN"},
        {LIT_INT, G_MAXINT32, "INT_MAX"},
        {LIT_UINT, G_MAXUINT32, "UINT_MAX"},
        {LIT_LONG, G_MININT64, "LONG_MIN"},
        {LIT_LONG, G_MAXINT64, "LONG_MAX"},
        {LIT_ULONG, -1, "ULONG_MAX"},
        {LIT_FLOAT, 0x7f7fffff, "FLT_MAX"},
        {LIT_FLOAT, 0xff7fffff, "-FLT_MAX"},
        {LIT_DOUBLE, 0x7fefffffffffffff, "DBL_MAX"},
        {LIT_DOUBLE, -0x10000000000001, "-DBL_MAX"},
    };
    LitType like = !lit_types[type].is_address_sized ? type : lit_types[type].is_signed ? LIT_LONG : LIT_ULONG;
    for (size_t l = 0; l < G_N_ELEMENTS(limits); l++)
        if (limits[l].type == like && limits[l].value == value)
            return g_string_append(out, limits[l].name) != NULL;
    return FALSE;
}

void lit_append_number(GString *out, LitValue value, LitType type)
{
    if (!append_limit_name(out, value, type))
        lit_print_number(out, value, type);
}

char *lit_constant_text(LitValue value, LitType type)
{
    GString *out = g_string_new(NULL);
    if (!append_limit_name(out, value, type))
        lit_print_constant(out, value, type);
    return g_string_free(out, FALSE);
}

static const char *pointee_of(const LitSketchLocation *location)
{
    const LitTypeInfo *type = &lit_types[location->type];
    return location->kind == LIT_ATOMIC_POINTER ? type->atomic_name : type->name;
}

static void append_initials(GString *out, const LitSketchLocation *location)
{
    g_string_append_printf(out, "  %s%s %s", location->space == LIT_LOCAL ? "local " : "", pointee_of(location),
                           location->name);
    g_string_append_printf(out, location->is_array ? "[%d] = {" : " = ", location->length);
    for (int element = 0; element < location->length; element++)
        lit_append_number(g_string_append(out, element ? ", " : ""), location->initials[element], location->type);
    g_string_append(out, location->is_array ? "};\n" : ";\n");
}

static void append_thread(GString *out, const LitSketch *sketch, int t)
{
    g_string_append_printf(out, "\nP%d@%swg %d, dev 0 (", t, sketch->seating == LIT_SEATED_IN_SUB_GROUP ? "sg 0, " : "",
                           sketch->seating == LIT_SEATED_APART ? t : 0);
    const char *comma = "";
    for (const LitSketchLocation *l = sketch->locations; l < sketch->locations + sketch->n_locations; l++) {
        if (l->length == 0)
            continue;
        g_string_append_printf(out, "%s%s%s %s *%s", comma, l->kind == LIT_LEGACY_POINTER ? "volatile " : "",
                               l->is_generic ? "generic" : lit_spaces[l->space].name, pointee_of(l), l->name);
        comma = ", ";
    }
    g_string_append_printf(out, ") {\n%s}\n", sketch->code[t]->str);
}

void lit_sketch_emit(const LitSketch *sketch, const LitOutlet *outlet, const char *family, const char *name,
                     const char *description)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "OpenCL %s\n\"%s\"\n\n{\n", name, description);
    for (int l = 0; l < sketch->n_locations; l++)
        if (sketch->locations[l].length)
            append_initials(text, &sketch->locations[l]);
    g_string_append(text, "}\n");
    for (int t = 0; t < sketch->n_threads; t++)
        append_thread(text, sketch, t);
    g_string_append_printf(text, "\n%s\n", sketch->ending->str);
    outlet->sink(&(LitGeneratedTest){family, name, text->str, outlet->is_on_probation}, outlet->data);
}

char *lit_call_text(const LitCall *call)
{
    const LitBuiltin *builtin = call->builtin;
    gboolean is_explicit = builtin->traits & LIT_HAS_EXPLICIT && call->form != LIT_IMPLICIT;
    gboolean has_scope = builtin->traits & (LIT_HAS_EXPLICIT | LIT_MAY_TAKE_SCOPE) && call->form == LIT_WITH_SCOPE;
    LitNode modes = {.order = call->order, .scope = call->scope, .flags = call->flags};
    modes.failure_order = call->order == LIT_SEQ_CST        ? LIT_SEQ_CST
                          : lit_order_acquires(call->order) ? LIT_ACQUIRE
                                                            : LIT_RELAXED;
    g_strlcpy(modes.runtime, call->runtime ? call->runtime : "", sizeof modes.runtime);
    const char *orders = builtin->action == LIT_COMPARE_EXCHANGE ? "oO" : "o";
    g_stpcpy(g_stpcpy(g_stpcpy(modes.arguments, builtin->arguments), is_explicit ? orders : ""), has_scope ? "s" : "");

    GString *out = g_string_append(g_string_new(builtin->name), is_explicit ? "_explicit(" : "(");
    for (const char *letter = modes.arguments; *letter; letter++) {
        LitArgument argument = (LitArgument)*letter;
        g_string_append(out, letter == modes.arguments ? "" : ", ");
        if (lit_argument_is_mode(argument))
            lit_print_mode(out, &modes, argument);
        else if (argument == LIT_ARG_EXPECTED || argument == LIT_ARG_COMPARAND)
            g_string_append_printf(out, "%s%s", argument == LIT_ARG_EXPECTED ? "&" : "", call->expected);
        else
            g_string_append(out, argument == LIT_ARG_ADDRESS ? call->address : call->operand);
    }
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

const LitBuiltin *lit_function_for(const char *word, LitAccessKind kind, LitType type)
{
    static const struct {
        const char *word, *c11, *legacy;
    } irregular[] = {
        {"load", "load"},
        {"store", "store"},
        {"init", "init"},
        {"xchg", "exchange", "xchg"},
        {"cas", "compare_exchange_strong", "cmpxchg"},
        {"weak-cas", "compare_exchange_weak"},
    };
    gboolean is_legacy = kind == LIT_AS_LEGACY || kind == LIT_AS_ATOM;
    const char *start = kind == LIT_AS_ATOM ? "atom_" : is_legacy ? "atomic_" : "atomic_fetch_";
    const char *ending = word;
    for (size_t i = 0; i < G_N_ELEMENTS(irregular); i++) {
        if (strcmp(irregular[i].word, word) == 0) {
            start = is_legacy ? start : "atomic_";
            ending = is_legacy ? irregular[i].legacy : irregular[i].c11;
        }
    }
    g_autofree char *name = g_strconcat(start, ending, NULL);
    const LitBuiltin *builtin = lit_builtin_find(name);
    /* No feature of cl_ext_float_atomics promises atomic_init, and compilers lack it. */
    gboolean is_promised = type != LIT_HALF || strcmp(word, "init") != 0;
    return builtin && is_promised && lit_builtin_takes(builtin, type) ? builtin : NULL;
}

LitPointerKind lit_pointer_for(const LitBuiltin *builtin)
{
    return builtin->traits & LIT_IS_LEGACY ? LIT_LEGACY_POINTER : LIT_ATOMIC_POINTER;
}
