/* One thread makes many calls, each on a location of its own. Results go to an array, since a kernel that keeps
 * them in registers takes five times as long to compile. */
#include "generate/compiler/compiler_tests.h"
#include "generate/compiler/value_cases.h"

#include <string.h>

/* A call adds up to five cells and as many accesses, and multiplies the executions that the checker lists. */
enum { MOST_CELLS = LIT_MAX_RUN_CELLS - 5, MOST_EVENTS = 118, MOST_EXECUTIONS = 128 };

enum { DEPTH, FUNCTION, STYLE, MEMORY, TYPE };

/* clang-format off */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): lists of words are joined */
#define UPDATES "xchg add sub or xor and min max inc dec"
#define ALL UPDATES " load store init cas weak-cas"
#define INTEGERS "int uint long ulong"
#define REALS "half float double"
#define MEMORIES "global local generic local-generic"

static const char *const core_recipes[][LIT_MAX_LISTS + 1] = {
    {"Values", UPDATES " cas",             "rlx",         "mixed",         INTEGERS " " REALS},
    {"Values", "load store",               "rlx",         "mixed",         "int ulong " REALS},
    {"Values", "weak-cas",                 "rlx",         "mixed",         "int float"},
    {"Values", "init",                     "rlx",         "mixed",         "long float"},
    {"Values", UPDATES " cas",             "1x",          "mixed",         "int uint float"},
    {"Values", UPDATES " cas",             "atom",        "mixed",         "long"},
    {"Values", "min max",                  "atom",        "mixed",         "ulong"},
    {"Values", UPDATES " cas",             "default",     "mixed",         "int"},
    {"Values", UPDATES " cas",             "rlx",         "mixed-generic", "long"},
    {"Values", "add min max cas",          "rlx",         "mixed-generic", "float"},
    {NULL},
};

static const char *const full_recipes[][LIT_MAX_LISTS + 1] = {
    {"Values",            ALL,               "rlx",                      MEMORIES,              INTEGERS " " REALS},
    {"Values",            ALL,               "rlx",                      "mixed mixed-generic", "intptr_t uintptr_t size_t ptrdiff_t"},
    {"Values",            ALL,               "1x atom",                  "global local",        INTEGERS " float"},
    {"Values",            UPDATES " load store cas", "rlx-noscope sc default runtime", "mixed", "uint long float"},
    {"ValuePairs",        UPDATES " cas",    "rlx",                      "global local",        INTEGERS " " REALS},
    {"ValuePairs",        "add sub min max cas", "rlx",                  "mixed-generic",       INTEGERS " " REALS},
    {"ValuePairs",        "add sub min max cas", "1x atom",              "mixed",               INTEGERS},
    {NULL},
};

static const struct {
    const char *word, *phrase;
    gboolean has_global, has_local, is_generic;
} memories[] = {
    {"global",        "global memory",                                    TRUE,  FALSE, FALSE},
    {"local",         "local memory",                                     FALSE, TRUE,  FALSE},
    {"mixed",         "global and local memory",                          TRUE,  TRUE,  FALSE},
    {"generic",       "global memory through generic pointers",           TRUE,  FALSE, TRUE},
    {"local-generic", "local memory through generic pointers",            FALSE, TRUE,  TRUE},
    {"mixed-generic", "global and local memory through generic pointers", TRUE,  TRUE,  TRUE},
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */

typedef struct {
    LitCall call;
    LitType type;
    size_t memory;
    LitTestBuilder *builder;
    LitBuilderLocation *targets[LIT_SPACES], *operands, *olds, *successes;
    int cells, accesses, executions;
    gboolean has_expected;
} Writer;

static void start_test(Writer *w)
{
    w->builder = lit_builder_new(LIT_THREADS_APART);
    w->cells = w->accesses = w->has_expected = 0;
    w->executions = 1;
    LitBuilderLocation target = {.type = w->type, .kind = lit_pointer_for(w->call.builtin), .is_array = TRUE};
    target.is_generic = memories[w->memory].is_generic;
    for (target.space = 0; target.space < LIT_SPACES; target.space++) {
        target.name = target.space == LIT_LOCAL ? "y" : "x";
        w->targets[target.space] = lit_builder_declare(w->builder, &target);
    }
    LitBuilderLocation plain = {.name = "k", .type = w->type, .kind = LIT_PLAIN_POINTER, .is_array = TRUE};
    w->operands = lit_builder_declare(w->builder, &plain);
    plain.name = "r";
    w->olds = lit_builder_declare(w->builder, &plain);
    plain.name = "s";
    plain.type = LIT_INT;
    w->successes = lit_builder_declare(w->builder, &plain);
    lit_builder_thread(w->builder);
}

/* Returns the new element, as in "x[3]". */
static char *add_cell(Writer *w, LitBuilderLocation *array, LitValue initial)
{
    w->cells++;
    w->accesses++;
    array->initials[array->length] = initial;
    return g_strdup_printf("%s[%d]", array->name, array->length++);
}

static char *operand_text(Writer *w, const LitValueCase *one, LitValue value)
{
    if (!one->is_loaded)
        return lit_constant_text(value, w->type);
    for (int k = 0; k < w->operands->length; k++) {
        if (w->operands->initials[k] == value) {
            w->accesses++;
            return g_strdup_printf("%s[%d]", w->operands->name, k);
        }
    }
    return add_cell(w, w->operands, value);
}

static void require_any(Writer *w, const char *cell, LitType type, const LitValue *values, int count)
{
    GString *out = w->builder->ending;
    g_string_append(out, count > 1 ? " /\\ (" : " /\\ ");
    for (int v = 0; v < count; v++) {
        g_string_append_printf(out, "%s%s=", v ? " \\/ " : "", cell);
        lit_append_number(out, values[v], type);
    }
    g_string_append(out, count > 1 ? ")" : "");
}

static void write_compare_exchange(Writer *w, const LitValueCase *one, LitCall call, gboolean may_fail)
{
    lit_builder_line(w->builder, "%s%se = %s;", w->has_expected ? "" : lit_types[w->type].name,
                     w->has_expected ? "" : " ", call.expected);
    w->has_expected = TRUE;
    call.expected = "e";
    g_autofree char *text = lit_call_text(&call);
    if (!one->is_used) {
        lit_builder_line(w->builder, "%s;", text);
        return;
    }
    g_autofree char *success = add_cell(w, w->successes, 0);
    g_autofree char *old = add_cell(w, w->olds, 0);
    lit_builder_line(w->builder, "%s = %s;", success, text);
    lit_builder_line(w->builder, "%s = e;", old);
    require_any(w, success, LIT_INT, (LitValue[]){one->initial == one->expected, FALSE}, 1 + may_fail);
    require_any(w, old, w->type, &one->initial, 1);
}

static void write_case(Writer *w, const LitValueCase *one)
{
    const LitBuiltin *builtin = w->call.builtin;
    gboolean is_local = memories[w->memory].has_local && (one->is_local || !memories[w->memory].has_global);
    g_autofree char *cell = add_cell(w, w->targets[is_local ? LIT_LOCAL : LIT_GLOBAL], one->initial);
    g_autofree char *address = g_strconcat("&", cell, NULL);
    g_autofree char *expected = lit_builtin_compares(builtin) ? operand_text(w, one, one->expected) : NULL;
    g_autofree char *operand = strchr(builtin->arguments, LIT_ARG_VALUE) ? operand_text(w, one, one->operand) : NULL;
    LitCall call = w->call;
    call.address = address;
    call.expected = expected;
    call.operand = operand;

    gboolean may_fail = builtin->traits & LIT_IS_WEAK && one->initial == one->expected;
    LitRealResult finals = one->finals;
    if (may_fail && one->operand != one->initial)
        finals.values[finals.count++] = one->initial;
    require_any(w, cell, w->type, finals.values, finals.count);
    w->executions *= builtin->traits & LIT_IS_WEAK ? 3 : lit_builtin_compares(builtin) ? 2 : finals.count;
    if (builtin->action == LIT_COMPARE_EXCHANGE) {
        write_compare_exchange(w, one, call, may_fail);
    } else {
        g_autofree char *old = one->is_used ? add_cell(w, w->olds, 0) : NULL;
        g_autofree char *text = lit_call_text(&call);
        lit_builder_line(w->builder, "%s%s%s;", old ? old : "", old ? " = " : "", text);
        if (old)
            require_any(w, old, w->type, &one->initial, 1);
    }
    g_string_append(w->builder->ending, "\n    ");
}

static gboolean has_room(const Writer *w)
{
    return w->cells <= MOST_CELLS && w->cells + w->accesses <= MOST_EVENTS && w->executions <= MOST_EXECUTIONS;
}

static void finish_test(Writer *w, const char *const *words, int part, const LitTestSink *sink)
{
    g_autoptr(LitTestBuilder) builder = g_steal_pointer(&w->builder);
    g_string_prepend(g_string_erase(builder->ending, 0, strlen(" /\\ ")), "forall (");
    g_string_append_c(g_string_truncate(builder->ending, builder->ending->len - strlen("\n    ")), ')');
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "%s+%s+%s+%s+%s", words[DEPTH], words[FUNCTION], words[STYLE], words[MEMORY], words[TYPE]);
    if (part > 1)
        g_string_append_printf(name, "+%d", part);
    const LitBuiltin *builtin = w->call.builtin;
    g_autofree char *description =
        g_strdup_printf("Can %s%s give a wrong result at a special %s value, in %s?", builtin->name,
                        builtin->traits & LIT_HAS_EXPLICIT && w->call.form != LIT_IMPLICIT ? "_explicit" : "",
                        words[TYPE], memories[w->memory].phrase);
    lit_builder_emit(builder, sink, LIT_VALUES_FAMILY, name->str, description);
}

static void write_tests(const char *const *words, gconstpointer sink)
{
    gboolean is_runtime = strcmp(words[STYLE], "runtime") == 0;
    const LitStyle *style = lit_style_find(is_runtime ? "sc" : words[STYLE]);
    LitType type = lit_type_find(words[TYPE]);
    /* The narrowest scope is the one that every device has. */
    Writer w = {.call = {.builtin = lit_function_for(words[FUNCTION], style->kind, type),
                         .form = style->form,
                         .order = style->store,
                         .scope = LIT_WORK_GROUP,
                         .runtime = is_runtime ? "oOs" : NULL},
                .type = type};
    if (!w.call.builtin)
        return;
    while (strcmp(memories[w.memory].word, words[MEMORY]) != 0)
        w.memory++;
    g_autoptr(GArray) cases =
        lit_value_cases(w.call.builtin, type, strcmp(words[DEPTH], "Values") == 0 ? LIT_EACH_OPERAND : LIT_EACH_PAIR);
    for (guint next = 0, part = 1; next < cases->len; part++) {
        start_test(&w);
        while (next < cases->len && has_room(&w))
            write_case(&w, &g_array_index(cases, LitValueCase, next++));
        finish_test(&w, words, (int)part, sink);
    }
}

void lit_generate_values(LitSuite suite, const LitTestSink *sink)
{
    /* The checker has nothing to decide here, and would only slow every listing down. */
    const LitTestSink unchecked = {.put = sink->put, .data = sink->data};
    const char *const(*recipes)[LIT_MAX_LISTS + 1] = suite == LIT_CORE_SUITE ? core_recipes : full_recipes;
    for (; **recipes; recipes++)
        lit_each_combination(*recipes, write_tests, &unchecked);
}
