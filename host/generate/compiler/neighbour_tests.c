/* Each snippet orders the shape's two accesses, unless a compiler merges, moves or drops a part of it. */
#include "generate/compiler/compiler_tests.h"
#include "generate/compiler/snippet.h"
#include "generate/shapes.h"

#include <string.h>

enum { SHAPE, SNIPPETS, PLACEMENT, TYPE };

typedef struct {
    const char *word, *phrase, *steps;
} Snippet;

/* clang-format off */
#define AROUND(steps) "first relaxed | " steps " | second relaxed"
#define BESIDE_FENCE(word, phrase, step) \
    {word "-then-fence", phrase " before the fence", AROUND(step " | fence needed")}, \
    {"fence-then-" word, phrase " after the fence",  AROUND("fence needed | " step)}
#define ARMS(then, otherwise) "if (*one) { | " then " | } else { | " otherwise " | }"
#define ELSE_ARMS(otherwise, then) "if (!*one) { | " then " | } else { | " otherwise " | }"
/* The constant bound is for the checker, and the loaded one keeps the compiler from knowing the rounds. */
#define LOOP(body) "int rounds = *two; | for (int i = 0; i < 3 && i < rounds; i++) { | " body " | }"

static const Snippet snippets[] = {
    {"fence",  "one fence",       AROUND("fence needed")},

    BESIDE_FENCE("acq",          "an acquire fence",                         "fence acquire"),
    BESIDE_FENCE("rel",          "a release fence",                          "fence release"),
    BESIDE_FENCE("acq-rel",      "an acq_rel fence",                         "fence acq_rel"),
    BESIDE_FENCE("rlx",          "a relaxed fence",                          "fence relaxed"),
    BESIDE_FENCE("narrow",       "a fence of work-group scope",              "fence needed narrow"),
    BESIDE_FENCE("weak-narrow",  "an acq_rel fence of work-group scope",     "fence acq_rel narrow"),
    BESIDE_FENCE("weak-wide",    "an acquire fence of all-devices scope",    "fence acquire wide"),
    BESIDE_FENCE("other",        "a fence for the other memory",             "fence needed other-flags"),
    BESIDE_FENCE("weak-other",   "an acq_rel fence for the other memory",    "fence acq_rel other-flags"),
    BESIDE_FENCE("weak-both",    "a release fence for both memories",        "fence release both-flags"),
    BESIDE_FENCE("mem-fence",    "a mem_fence",                              "mem_fence acq_rel"),
    BESIDE_FENCE("barrier",      "a barrier",                                "barrier acq_rel"),
    BESIDE_FENCE("rel-store",    "a release store to another location",      "store release"),
    BESIDE_FENCE("acq-load",     "an acquire load of another location",      "load acquire"),
    BESIDE_FENCE("sc-load",      "a seq_cst load of another location",       "load seq_cst"),
    BESIDE_FENCE("rlx-xchg",     "a relaxed exchange of another location",   "exchange relaxed"),
    {"two-fences",      "the same fence twice",                     AROUND("fence needed | fence needed")},
    {"acq-then-rel",    "an acquire and then a release fence",      AROUND("fence acquire | fence release")},
    {"rel-then-acq",    "a release and then an acquire fence",      AROUND("fence release | fence acquire")},
    {"two-barriers",    "a barrier after one for the other memory", AROUND("barrier acq_rel other-flags | barrier acq_rel")},
    {"barrier-then-other", "a barrier before one for the other memory", AROUND("barrier acq_rel | barrier acq_rel other-flags")},

    {"ordered-first",   "a fence after a release or acquire access",  "first one-way | fence needed | second relaxed"},
    {"ordered-second",  "a fence before a release or acquire access", "first relaxed | fence needed | second one-way"},
    {"sc-first",        "a fence after a seq_cst access",             "first seq_cst | fence needed | second relaxed"},
    {"sc-second",       "a fence before a seq_cst access",            "first relaxed | fence needed | second seq_cst"},
    {"weak-acq-rel",    "ordered atomics around an acq_rel fence",    "first needed | fence acq_rel | second needed"},
    {"weak-rel-before", "ordered atomics after a release fence",      "fence release | first needed | second needed"},
    {"failing-cas",     "compare-exchanges that must fail as the loads", "first needed cas | second needed cas"},
    {"rmw-both",        "read-modify-writes as the accesses",         "first needed rmw | second needed rmw"},
    {"rmw-first",       "a read-modify-write as the first access",    "first needed rmw | second needed"},
    {"test-and-set",    "an acq_rel test-and-set whose result is unused", AROUND("flag_test_and_set acq_rel")},
    {"default-test-and-set", "a default test-and-set whose result is unused", AROUND("flag_test_and_set seq_cst default")},

    {"repeated",        "the first access twice",                        "first needed spare | first needed | second needed"},
    {"repeated-weaker", "the first access again, relaxed",               "first needed | first relaxed | second needed"},
    {"repeated-later",  "the first access, relaxed and then ordered",    "first relaxed | first needed | second needed"},
    {"overwritten",     "the first access again, relaxed, with another value", "first needed | first relaxed spare | second needed"},
    {"second-twice",    "the second access twice",                       "first needed | second needed spare | second needed"},
    {"second-early",    "the second access also before the fence",       "second relaxed spare | " AROUND("fence needed")},
    {"sc-second-early", "the second access also before the first",       "second needed spare | first needed | second needed"},
    {"across-sc-first", "the second access also before a seq_cst first", "second relaxed spare | first seq_cst | second needed"},
    {"across-rmw-first", "the second access also before a read-modify-write", "second relaxed spare | first needed rmw | second needed"},
    {"across-sc-second", "the first access also after a seq_cst second", "first needed | second seq_cst | first relaxed spare"},
    {"across-rmw-second", "the first access also after a read-modify-write", "first needed | second needed rmw | first relaxed spare"},
    {"first-late",      "the first access also after the fence",         AROUND("fence needed") " | first relaxed spare"},
    {"sc-first-late",   "the first access also after the second",        "first needed | second needed | first needed spare"},

    {"then-first",   "the first access in both arms, ordered in the one taken",  ARMS("first needed", "first relaxed") " | second needed"},
    {"else-first",   "the first access in both arms, ordered in the else arm",   ELSE_ARMS("first needed", "first relaxed") " | second needed"},
    {"arms-first",   "the same first access in both arms",                       ARMS("first needed", "first needed") " | second needed"},
    {"then-second",  "the second access in both arms, ordered in the one taken", "first needed | " ARMS("second needed", "second relaxed")},
    {"else-second",  "the second access in both arms, ordered in the else arm",  "first needed | " ELSE_ARMS("second needed", "second relaxed")},
    {"arms-second",  "the same second access in both arms, after a fence in one", "first relaxed | " ARMS("fence needed | second relaxed", "second relaxed")},
    {"arms-sink",    "the same first access in both arms, before a fence in one", ARMS("first relaxed | fence needed", "first relaxed") " | second relaxed"},
    {"then-fence",   "a fence in both arms, stronger in the one taken",          AROUND(ARMS("fence needed", "fence acquire narrow"))},
    {"else-fence",   "a fence in both arms, stronger in the else arm",           AROUND(ELSE_ARMS("fence needed", "fence acquire narrow"))},

    {"loop",         "both accesses and the fence in a loop",    LOOP(AROUND("fence needed"))},
    {"loop-orders",  "both ordered accesses in a loop",          LOOP("first needed | second needed")},
    {"loop-first",   "the first access in a loop",               LOOP("first needed") " | second needed"},
    {"loop-second",  "the fence and the second access in a loop", "first relaxed | " LOOP("fence needed | second relaxed")},
    {"loop-fence",   "the fence alone in a loop",                AROUND(LOOP("fence needed"))},

    {"runtime-order",       "orders known only at run time",            "first needed runtime-o | second needed runtime-o"},
    {"runtime-scope",       "scopes known only at run time",            "first needed runtime-s | second needed runtime-s"},
    {"runtime-all",         "orders and scopes known only at run time", "first needed runtime-os | second needed runtime-os"},
    {"runtime-cas",         "failing compare-exchanges whose orders are known only at run time", "first needed cas runtime-oO | second needed cas runtime-oO"},
    {"runtime-fence-order", "a fence whose order is known only at run time",  AROUND("fence needed runtime-o")},
    {"runtime-fence-scope", "a fence whose scope is known only at run time",  AROUND("fence needed runtime-s")},
    {"runtime-fence-flags", "a fence whose flags are known only at run time", AROUND("fence needed runtime-f")},
    {"runtime-fence-all",   "a fence that is known only at run time",         AROUND("fence needed both-flags runtime-fos")},
    {"runtime-barrier",     "a barrier whose flags are known only at run time",   AROUND("barrier acq_rel runtime-f")},
    {"runtime-wg-barrier",  "a barrier whose flags and scope are known only at run time", AROUND("work_group_barrier acq_rel runtime-fs")},
};

/* On an x86 CPU, store buffering shows if either thread is compiled wrongly, so each has a snippet of its own. */
#define BOTH_SIDES(word) word "-then-fence.fence-then-" word " "

static const char *const core_recipes[][LIT_MAX_LISTS + 1] = {
    {"SB", BOTH_SIDES("acq") BOTH_SIDES("rel") BOTH_SIDES("acq-rel") BOTH_SIDES("narrow") BOTH_SIDES("weak-narrow")
           BOTH_SIDES("other") BOTH_SIDES("weak-other") BOTH_SIDES("mem-fence")
           "two-fences.sc-second ordered-first.ordered-second rel-store-then-fence.fence-then-acq-load "
           "acq-load-then-fence.fence-then-rel-store weak-acq-rel.weak-rel-before repeated.repeated-later "
           "repeated-weaker.overwritten second-early.first-late sc-second-early.sc-first-late then-first.else-first "
           "arms-first.arms-second arms-sink.loop-fence then-fence.else-fence loop.loop-orders loop-first.loop-second "
           "test-and-set.default-test-and-set "
           "runtime-order.runtime-scope runtime-fence-order.runtime-fence-scope runtime-fence-flags.runtime-fence-all",
           "apart", "-"},
    {"SB", "runtime-all", "apart", "long"},
    {"SB", "runtime-barrier", "local", "-"},
    {"MP", "first-late.second-early sc-first-late.sc-second-early across-sc-second.across-rmw-first "
           "across-rmw-second.across-sc-first fence.loop-second rel-then-acq.failing-cas runtime-all", "apart", "-"},
    {"LB", "acq-then-rel", "apart", "-"},
    {NULL},
};
/* clang-format on */

static void write_test(const char *const *words, gconstpointer sink)
{
    g_auto(GStrv) sides = g_strsplit(words[SNIPPETS], ".", 2);
    const Snippet *first = LIT_ROW(snippets, sides[0]);
    const Snippet *second = sides[1] ? LIT_ROW(snippets, sides[1]) : first;
    LitVariant variant = {.placement = lit_placement_find(words[PLACEMENT]), .type = lit_type_find(words[TYPE])};
    g_autoptr(LitTestBuilder) builder =
        lit_build_from_snippets(words[SHAPE], (LitSnippet[]){{.steps = first->steps}, {.steps = second->steps}},
                                variant.placement, MAX(variant.type, LIT_INT));
    g_autofree char *suffix = lit_variant_suffix(&variant);
    g_autofree char *name = g_strconcat(words[SHAPE], "+", words[SNIPPETS], suffix, NULL);
    g_autoptr(GString) description = g_string_new(lit_test_shape_find(words[SHAPE])->question);
    g_string_append_printf(description, ", with %s", first->phrase);
    if (sides[1])
        g_string_append_printf(description, " in P0 and %s in P1", second->phrase);
    if (variant.type != LIT_VOID)
        g_string_append_printf(description, ", on %s values", words[TYPE]);
    g_string_append_printf(description, ", %s?", variant.placement->phrase);
    lit_builder_emit(builder, sink, strstr(name, "runtime") ? "run-time" : "neighbours", name, description->str);
}

/* Each sequence of barriers needs a program of its own, so those get few placements. */
static void write_full_tests(const Snippet *snippet, const LitTestSink *sink)
{
    gboolean has_barrier = strstr(snippet->steps, "barrier") != NULL;
    gboolean has_fence = has_barrier || strstr(snippet->steps, "fence") != NULL;
    const char *placements = has_barrier ? "apart local" : "apart generic wg local";
    lit_each_combination((const char *[LIT_MAX_LISTS + 1]){"SB LB", snippet->word, placements, "-"}, write_test, sink);
    if (!has_fence)
        lit_each_combination((const char *[LIT_MAX_LISTS + 1]){"SB MP", snippet->word, "apart", "long float"},
                             write_test, sink);
    /* A snippet may suit only the writer or only the reader. */
    g_autofree char *sides = g_strdup_printf("%s.fence fence.%s", snippet->word, snippet->word);
    lit_each_combination((const char *[LIT_MAX_LISTS + 1]){"MP", has_barrier ? snippet->word : sides, placements, "-"},
                         write_test, sink);
}

void lit_generate_neighbours(LitSuite suite, const LitTestSink *sink)
{
    for (size_t r = 0; suite == LIT_CORE_SUITE && *core_recipes[r]; r++)
        lit_each_combination(core_recipes[r], write_test, sink);
    for (size_t p = 1; suite == LIT_FULL_SUITE && p < G_N_ELEMENTS(snippets); p++)
        write_full_tests(&snippets[p], sink);
}
