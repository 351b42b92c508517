#include "generate/compiler/builder.h"

#include "syntax/print.h"
#include "syntax/real.h"
#include "text/text.h"

#include <string.h>

LitTestBuilder *lit_builder_new(LitGrouping grouping)
{
    LitTestBuilder *builder = g_new0(LitTestBuilder, 1);
    builder->grouping = grouping;
    builder->ending = g_string_new(NULL);
    return builder;
}

void lit_builder_free(LitTestBuilder *builder)
{
    for (int t = 0; t < builder->n_threads; t++)
        g_string_free(builder->code[t], TRUE);
    g_string_free(builder->ending, TRUE);
    g_free(builder);
}

LitBuilderLocation *lit_builder_declare(LitTestBuilder *builder, const LitBuilderLocation *location)
{
    int l = 0;
    while (l < builder->n_locations && strcmp(builder->locations[l].name, location->name) != 0)
        l++;
    g_assert(l < (int)G_N_ELEMENTS(builder->locations));
    if (l == builder->n_locations)
        builder->locations[builder->n_locations++] = *location;
    return &builder->locations[l];
}

void lit_builder_thread(LitTestBuilder *builder)
{
    g_assert(builder->n_threads < (int)G_N_ELEMENTS(builder->code));
    builder->code[builder->n_threads++] = g_string_new(NULL);
}

void lit_builder_line(LitTestBuilder *builder, const char *format, ...)
{
    LIT_FORMAT_INTO(line, format);
    builder->depth -= *line == '}';
    g_string_append_printf(builder->code[builder->n_threads - 1], "%*s%s\n", 2 + 2 * builder->depth, "", line);
    builder->depth += g_str_has_suffix(line, "{");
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

static const char *pointee_of(const LitBuilderLocation *location)
{
    const LitTypeInfo *type = &lit_types[location->type];
    return location->kind == LIT_ATOMIC_POINTER ? type->atomic_name : type->name;
}

static void append_initials(GString *out, const LitBuilderLocation *location)
{
    g_string_append_printf(out, "  %s%s %s", location->space == LIT_LOCAL ? "local " : "", pointee_of(location),
                           location->name);
    g_string_append_printf(out, location->is_array ? "[%d] = {" : " = ", location->length);
    for (int element = 0; element < location->length; element++)
        lit_append_number(g_string_append(out, element ? ", " : ""), location->initials[element], location->type);
    g_string_append(out, location->is_array ? "};\n" : ";\n");
}

static void append_thread(GString *out, const LitTestBuilder *builder, int t)
{
    g_string_append_printf(out, "\nP%d@%swg %d, dev 0 (", t,
                           builder->grouping == LIT_THREADS_IN_SUB_GROUP ? "sg 0, " : "",
                           builder->grouping == LIT_THREADS_APART ? t : 0);
    const char *comma = "";
    for (const LitBuilderLocation *l = builder->locations; l < builder->locations + builder->n_locations; l++) {
        if (l->length == 0)
            continue;
        g_string_append_printf(out, "%s%s%s %s *%s", comma, l->kind == LIT_LEGACY_POINTER ? "volatile " : "",
                               l->is_generic ? "generic" : lit_spaces[l->space].name, pointee_of(l), l->name);
        comma = ", ";
    }
    g_string_append_printf(out, ") {\n%s}\n", builder->code[t]->str);
}

void lit_builder_emit(const LitTestBuilder *builder, const LitTestSink *sink, const char *family, const char *name,
                      const char *description)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "OpenCL %s\n\"%s\"\n\n{\n", name, description);
    for (int l = 0; l < builder->n_locations; l++)
        if (builder->locations[l].length)
            append_initials(text, &builder->locations[l]);
    g_string_append(text, "}\n");
    for (int t = 0; t < builder->n_threads; t++)
        append_thread(text, builder, t);
    g_string_append_printf(text, "\n%s\n", builder->ending->str);
    sink->put(sink, family, name, text->str);
}

LitPointerKind lit_pointer_for(const LitBuiltin *builtin)
{
    return builtin->traits & LIT_IS_LEGACY ? LIT_LEGACY_POINTER : LIT_ATOMIC_POINTER;
}

static void choose(const char *const *lists, const char **words, int depth, LitWordsVisitor visit, gconstpointer data)
{
    if (!lists[depth]) {
        visit(words, data);
        return;
    }
    g_auto(GStrv) list = g_strsplit(lists[depth], " ", -1);
    for (char **word = list; *word; word++) {
        words[depth] = *word;
        choose(lists, words, depth + 1, visit, data);
    }
}

void lit_each_combination(const char *const lists[LIT_MAX_LISTS + 1], LitWordsVisitor visit, gconstpointer data)
{
    choose(lists, (const char *[LIT_MAX_LISTS]){0}, 0, visit, data);
}
