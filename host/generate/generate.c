#include "generate/generate.h"

#include "generate/compiler/compiler_tests.h"
#include "generate/cycle.h"
#include "generate/series.h"
#include "generate/shapes.h"
#include "model/analysis.h"

/* Every shape, crossed with every style, placement and type. Each list is words separated by spaces. In a style,
 * dots join the styles of the threads. */
typedef struct {
    const char *shapes, *styles, *placements, *types;
} Recipe;

/* Adds every way to give each thread one of the styles. */
#define MIX(styles) "*" styles

#define PAIRS "MP SB LB 2+2W R S"
#define TRIPLES "3.SB 3.LB WRC RWC ISA2"
#define MORE_TRIPLES "3.2W WWC WRW+WR WRW+2W WRR+2W W+RWC Z6.0 Z6.1 Z6.2 Z6.3 Z6.4 Z6.5"
#define COHERENCE "CoRR CoRW CoWR CoLB MP-CO"
#define ARITHMETIC "Add Sub Or Xor And Min Max"
#define UPDATES ARITHMETIC " Xchg CAS WeakCAS"
#define LEGACY_UPDATES ARITHMETIC " Inc Dec Xchg CAS"
#define STAGED "Relay Relay3 Upload Download RoundTrip Echo"

#define ORDERINGS "rel-acq sc fences sc-fences"
#define ALL_ORDERS "rlx acq rel rel-acq sc"
#define BARRIERS "barrier wg-barrier wg-barrier-scope"

#define INTEGERS "int uint long ulong"
#define REALS "half float double"
#define ADDRESSES "intptr_t uintptr_t size_t ptrdiff_t"
#define ALL_TYPES INTEGERS " " REALS " " ADDRESSES

/* clang-format off */
static const Recipe core_recipes[] = {
    {"MP",                     ORDERINGS " default fence-acq rel-fence rmw", "apart", "-"},
    {"LB S",                   "rel-acq fences sc",                       "apart",    "-"},
    {"SB R 2+2W",              "sc sc-fences",                            "apart",    "-"},
    {"SB",                     "default",                                 "apart",    "-"},
    {"SB-own",                 "rlx sc",                                  "apart",    "-"},
    {"WRC ISA2 RelSeq",        "rel-acq fences",                          "apart",    "-"},
    {"3.SB RWC IRIW",          "sc sc-fences",                            "apart",    "-"},
    {"ISA2",                   "rel-acq",                                 "pair-narrow", "-"},
    {COHERENCE,                "rlx",                                     "apart",    "-"},
    {"CoRR CoWR",              "1x",                                      "apart",    "-"},
    {"MP",                     "flag-rmw rel-acq-noscope",                "apart",    "-"},
    {"Xor TAS",                "rlx",                                     "apart",    "-"},
    {"MP LB WRC",              "rel-acq fences",                          "wg local", "-"},
    {"SB",                     "sc sc-fences",                            "wg local", "-"},
    {"S 2+2W",                 "sc",                                      "wg",       "-"},
    {COHERENCE,                "rlx",                                     "wg local", "-"},

    /* An x86 CPU shows a weak store only in store buffering, where a fault in either thread is enough. */
    {"SB",                     "default.sc-noscope sc",                   "apart",    INTEGERS " " REALS},
    {"SB",                     "default.sc",                              "apart",    ADDRESSES},
    {"SB",                     "sc.sc-fences add-fences xchg-fences",     "apart",    "-"},
    {"SB",                     "sc-fences",                               "both-flags", "-"},
    {"SB",                     "sc sc-fences",                            "generic all-devices", "-"},
    {"MP-CO",                  "rlx",                                     "apart",    INTEGERS " " REALS},

    /* It shows any update that is not atomic. Each thread has another form, and each type other orders. */
    {UPDATES,                  "default.rlx-noscope.rel",                 "apart",    "int"},
    {UPDATES,                  "default.rel-acq-noscope.acq",             "apart",    "uint"},
    {UPDATES,                  "default.sc-noscope.rlx",                  "apart",    "long"},
    {UPDATES,                  "default.rlx-noscope.sc",                  "apart",    "ulong"},
    {"Add Sub Min Max Xchg CAS WeakCAS", "default.acq-noscope.rlx",       "apart",    REALS},
    {"Add CAS",                "default.rlx",                             "apart",    ADDRESSES},
    {"TAS",                    "default.rlx-noscope.acq",                 "apart",    "-"},
    {"CAS WeakCAS",            "sc-fail-rlx.rel-acq-fail-rlx",            "apart",    "-"},
    {LEGACY_UPDATES,           "1x.atom",                                 "apart",    "int"},
    {"Add Xor Min Xchg CAS",   "atom",                                    "apart",    "ulong"},
    {"Min Max",                "1x.atom",                                 "apart",    "uint"},
    {"Max",                    "atom",                                    "apart",    "long"},
    {"Xchg",                   "1x",                                      "apart",    "float"},
    {"Add CAS",                "rlx",                                     "generic all-devices", "-"},

    /* All that the minimum of OpenCL 3.0 can say. */
    {UPDATES,                  "rlx",                                     "local",    "uint"},
    {LEGACY_UPDATES,           "1x.atom",                                 "local",    "int"},
    {"Add Xchg CAS TAS",       "rlx",                                     "wg",       "-"},
    {"TAS",                    "rlx",                                     "local",    "-"},
    {"MP",                     "mem-fence rw-fences 1x-fences",           "wg local", "-"},
    {"MP",                     "fences",                                  "mixed",    "-"},
    {"SB",                     "barrier",                                 "wg",       "-"},
    {"SB",                     "wg-barrier",                              "local",    "-"},
    {"SB",                     "wg-barrier-scope",                        "mixed",    "-"},
    {"Relay",                  "queue event finish",                      "buffer",   "-"},
    {"RoundTrip",              "event",                                   "buffer svm", "-"},

    /* Across work-groups it has only the atomics of OpenCL 1.x. There mem_fence forbids nothing, though old code counts on it. */
    {"CoRW CoLB MP-CO",        "1x",                                      "apart",    "-"},
    {"CoRR",                   "1x-or 1x-cas",                            "apart",    "-"},
    {"MP-CO",                  "atom",                                    "apart",    "long"},
    {"Sub Or And Inc Dec",     "atom",                                    "apart",    "long"},
    {"MP SB LB 2+2W WRC IRIW", "1x-mem-fence",                            "apart",    "-"},
    {"MP SB WRC",              "1x-mem-fence",                            "wg",       "-"},
    {"MP ISA2",                "1x-rw-fences",                            "local",    "-"},

    {"Add Min",                "rlx",                                     "local",    "long"},
    {"MP-CO CAS",              "rlx",                                     "local",    "long"},
    {"CAS",                    "rlx",                                     "sg",       "-"},
    {"SB",                     "sc sc-fences",                            "sg",       "-"},
    {"MP",                     "rel-acq fences",                          "sg sg-local local-generic host host-first", "-"},
    {"Add",                    "rlx",                                     "sg sg-local local-generic host", "-"},
    {"SB",                     "sg-barrier",                              "sg",       "-"},
    {"SB",                     "sg-barrier-scope",                        "sg-local", "-"},
    {"SB",                     "rlx sc sc-fences",                        "host",     "-"},
    {0},
};

/* In the full suite, whether they forbid anything or not. */
static const Recipe textbook_recipes[] = {
    {PAIRS " SB-own",          "default rmw",                             "apart",    "-"},
    {PAIRS " SB-own IRIW " TRIPLES, "rlx " ORDERINGS " fence-acq rel-fence", "apart", "-"},
    {PAIRS " RWC IRIW",        ORDERINGS,                                 "wg",       "-"},
    {PAIRS " WRC ISA2",        "rel-acq sc fences",                       "local",    "-"},
    {COHERENCE " TAS " UPDATES, "rlx rel-acq sc 1x",                      "apart",    "-"},
    {COHERENCE " TAS " UPDATES, "rlx",                                    "wg local", "-"},
    {COHERENCE " " UPDATES,    "1x",                                      "local",    "-"},
    {PAIRS " IRIW " TRIPLES,   "1x 1x-mem-fence",                         "apart",    "-"},
    {"MP SB",                  "1x-or 1x-cas 1x-rw-fences",               "apart",    "-"},
    {0},
};

/* Only those tests that are race-free and forbid their condition. */
static const Recipe full_recipes[] = {
    {PAIRS,                    ORDERINGS " default sc-noscope rel-acq-noscope fence-acq rel-fence mem-fence rw-fences 1x-fences "
                               "add-fences xchg-fences rmw sc-rmw flag-rmw",
                               "apart both-flags generic all-devices wg wg-device local local-generic mixed sg sg-local", "-"},
    {PAIRS,                    ORDERINGS " fence-acq rel-fence rmw sc-rmw", "host host-first", "-"},
    {PAIRS,                    MIX(ORDERINGS " sc-rmw"),                  "apart wg local sg host", "-"},
    {"MP SB LB",               ORDERINGS " default",                      "apart local", ALL_TYPES},
    {"MP SB",                  "sc",                                      "generic host", ALL_TYPES},
    {TRIPLES " " MORE_TRIPLES " IRIW IRRWIW IRWIW RelSeq RelSeq2", ORDERINGS, "apart wg local sg pair pair-narrow host", "-"},
    {TRIPLES " " MORE_TRIPLES " RelSeq", MIX("rel-acq sc sc-fences"),     "apart",    "-"},
    {COHERENCE,                "rlx rel-acq sc default 1x atom",          "apart wg local generic sg", "-"},
    {COHERENCE,                "rlx sc",                                  "host host-first", "-"},
    {"CoRR MP-CO",             "rlx rel-acq",                             "apart wg local", ALL_TYPES},
    {UPDATES " TAS",           ALL_ORDERS " default rlx-noscope",         "apart local", "-"},
    {UPDATES,                  ALL_ORDERS,                                "apart",    ALL_TYPES},
    {UPDATES,                  "rlx",                                     "wg local generic host", INTEGERS " " REALS},
    {UPDATES " TAS",           "rlx sc",                                  "all-devices local-generic sg sg-local host", "-"},
    {"CAS WeakCAS",            "acq-fail-rlx rel-acq-fail-rlx sc-fail-acq sc-fail-rlx", "apart local", "int long"},
    {LEGACY_UPDATES,           "1x atom",                                 "apart local", INTEGERS},
    {PAIRS,                    BARRIERS,                                  "wg local mixed wg-device", "-"},
    {"MP SB",                  "barrier",                                 "wg local", ALL_TYPES},
    {PAIRS,                    "sg-barrier sg-barrier-scope",             "sg sg-local", "-"},
    {STAGED,                   "queue event finish",                      "buffer svm", "- long"},
    {"Relay Download",         "flush-finish",                            "buffer svm", "-"},
    {COHERENCE,                "1x-or 1x-cas",                            "apart wg local", "-"},
    {COHERENCE,                "atom",                                    "apart wg local", "long"},
    {LEGACY_UPDATES,           "1x atom",                                 "wg",       INTEGERS},
    {PAIRS " SB-own " TRIPLES " " MORE_TRIPLES " IRIW IRRWIW IRWIW RelSeq RelSeq2", "1x-mem-fence 1x-rw-fences", "wg local mixed", "-"},
    {PAIRS,                    "atom-mem-fence",                          "wg local", "long"},
    {TRIPLES " " MORE_TRIPLES " RelSeq RelSeq2", "mem-fence rw-fences",   "wg local mixed", "-"},
    {0},
};

/* The same, for a user's cycle. */
static const Recipe cycle_recipes[] = {
    {NULL, "rlx " ORDERINGS " default fence-acq rel-fence rmw sc-rmw", "apart all-devices generic wg local mixed sg host", "-"},
    {NULL, "rlx " ORDERINGS, "apart local", ALL_TYPES},
    {NULL, MIX(ORDERINGS),   "apart",       "-"},
    {0},
};
/* clang-format on */

typedef struct {
    LitTestSink sink;
    GHashTable *keys;
} Output;

static void emit(const Output *output, const LitTestShape *shape, const LitVariant *variant)
{
    LitDraft draft = lit_test_shape_draft(shape, variant);
    gboolean lacks_its_fences = variant->n_styles == 1 && variant->styles[0]->fence != LIT_RELAXED && !draft.fenced;
    if (draft.is_impossible || lacks_its_fences || !g_hash_table_add(output->keys, lit_draft_key(&draft)))
        return;
    /* A thread of one access has no room for the fences that its style promises. */
    LitVariant as_written = *variant;
    for (int t = 0; t < variant->n_styles && variant->n_styles > 1; t++)
        if (variant->styles[t]->fence >= LIT_ACQ_REL && !(draft.fenced >> t & 1))
            as_written.styles[t] = lit_style_find("rlx");
    g_autofree char *suffix = lit_variant_suffix(&as_written);
    g_autofree char *phrase = lit_variant_phrase(&as_written);
    g_autofree char *name = g_strconcat(shape->name, suffix, NULL);
    g_autofree char *sentence =
        g_strconcat(shape->question, draft.question == LIT_ASKS_ANY ? ", even in part" : "", phrase, "?", NULL);
    g_autofree char *text = lit_draft_text(&draft, name, sentence);
    output->sink.put(&output->sink, shape->family, name, text);
}

/* Gives the threads from `thread` on every one of the styles. */
static void mix_styles(const Output *output, const LitTestShape *shape, LitVariant *variant, char **styles, int thread)
{
    if (thread == variant->n_styles) {
        emit(output, shape, variant);
        return;
    }
    for (char **style = styles; *style; style++) {
        variant->styles[thread] = lit_style_find(*style);
        mix_styles(output, shape, variant, styles, thread + 1);
    }
}

static void cross_styles(const Output *output, const LitTestShape *shape, LitVariant *variant, const Recipe *recipe)
{
    gboolean mixes = *recipe->styles == '*';
    g_auto(GStrv) styles = g_strsplit(recipe->styles + mixes, " ", -1);
    for (char **style = styles; *style; style++) {
        g_auto(GStrv) of_threads = g_strsplit(*style, ".", -1);
        for (variant->n_styles = 0; of_threads[variant->n_styles]; variant->n_styles++)
            variant->styles[variant->n_styles] = lit_style_find(of_threads[variant->n_styles]);
        emit(output, shape, variant);
    }
    variant->n_styles = lit_test_shape_threads(shape);
    if (mixes)
        mix_styles(output, shape, variant, styles, 0);
}

static void cross(const Output *output, const LitTestShape *shape, const Recipe *recipe)
{
    g_auto(GStrv) placements = g_strsplit(recipe->placements, " ", -1);
    g_auto(GStrv) types = g_strsplit(recipe->types, " ", -1);
    for (char **placement = placements; *placement; placement++)
        for (char **type = types; *type; type++)
            cross_styles(output, shape,
                         &(LitVariant){.placement = lit_placement_find(*placement), .type = lit_type_find(*type)},
                         recipe);
}

static void follow(const Output *output, const Recipe *recipes)
{
    for (const Recipe *recipe = recipes; recipe->styles; recipe++) {
        g_auto(GStrv) shapes = g_strsplit(recipe->shapes, " ", -1);
        for (char **shape = shapes; *shape; shape++)
            cross(output, lit_test_shape_find(*shape), recipe);
    }
}

static void add_compiler_tests(LitSuite suite, const LitTestSink *sink)
{
    lit_generate_operands(suite, sink);
    lit_generate_neighbours(suite, sink);
    lit_generate_values(suite, sink);
    lit_generate_direct(suite, sink);
}

void lit_generate_suite(LitSuite suite, LitTestSink sink)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Output output = {.sink = sink, .keys = keys};
    follow(&output, core_recipes);
    lit_generate_series(&output.sink);
    add_compiler_tests(LIT_CORE_SUITE, &output.sink);
    if (suite != LIT_FULL_SUITE)
        return;
    follow(&output, textbook_recipes);
    output.sink.needs_check = TRUE;
    follow(&output, full_recipes);
    add_compiler_tests(LIT_FULL_SUITE, &output.sink);
}

gboolean lit_generate_cycle(const char *cycle, const char *name, LitTestSink sink, GError **error)
{
    if (!lit_cycle_check(cycle, error))
        return FALSE;
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *question = g_strconcat("Can an execution have the cycle ", cycle, NULL);
    sink.needs_check = TRUE;
    for (const Recipe *recipe = cycle_recipes; recipe->styles; recipe++)
        cross(&(Output){.sink = sink, .keys = keys},
              &(LitTestShape){.name = name, .family = name, .question = question, .cycle = cycle}, recipe);
    return TRUE;
}

gboolean lit_test_proves_something(const LitTest *test)
{
    g_autoptr(LitAnalysis) analysis = lit_analyse(test, LIT_DEFAULT_RULES, NULL);
    return analysis && lit_answer(analysis) == LIT_ANSWER_NEVER;
}
