/* Two threads each update x. One update reads from the other, whatever the operands, so with release and acquire the
 * two order all that is around them. A compiler that takes an update for a load or a store loses that. */
#include "generate/compiler/compiler_tests.h"
#include "generate/compiler/snippet.h"
#include "generate/compiler/special_values.h"
#include "generate/shapes.h"
#include "syntax/real.h"

#include <string.h>

enum { SHAPE, UPDATES, STYLE, OPERAND, PLACEMENT, TYPE };

/* An update is a function and its operand. One alone has its result unused in P0 and used in P1. Of two that a dot
 * joins, each has a thread, and both results are unused. With the OPERAND `used`, a constant, both results are used. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): lists of words are joined */
#define EACH(f) f "-zero " f "-one " f "-minus-one " f "-least " f "-greatest"
#define EACH_REAL(f) f "-minus-zero " f "-inf " f "-minus-inf " f "-nan"
#define EVERY EACH("xchg") " " EACH("add") " " EACH("sub") " " EACH("or") " " EACH("xor") " " EACH("and") " " \
              EACH("min") " " EACH("max") " cas-same inc dec"
#define IDLE "add-zero sub-zero or-zero xor-zero and-minus-one min-greatest max-least cas-same"
#define IDLE_PAIRS "add-zero.sub-zero xor-zero.and-minus-one or-zero.cas-same min-greatest.max-least"
#define BUSY "xchg-zero or-minus-one and-zero min-least max-greatest add-one add-minus-one sub-one xor-minus-one"
#define BUSY_PAIRS "xchg-zero.add-one or-minus-one.and-zero min-least.max-greatest sub-one.xor-minus-one"
#define IDLE_REAL "add-zero add-minus-zero sub-zero min-inf max-minus-inf min-nan cas-same"
#define EVERY_REAL "add-zero sub-zero sub-minus-zero add-minus-zero add-one add-inf add-nan xchg-zero xchg-nan " \
                   "min-greatest max-least " EACH_REAL("min") " " EACH_REAL("max") " cas-same"
#define REALS "half float double"

static const char *const core_recipes[][LIT_MAX_LISTS + 1] = {
    {"SB",    "or-zero",                          "fences",         "constant", "apart", "-"},
    {"SB",    "add-zero.and-minus-one min-greatest.max-least xchg-zero.xchg-one or-minus-one.and-zero "
              "cas-same",                         "fences",         "constant", "apart", "-"},
    {"SB",    "or-zero cas-same add-zero.sub-zero xor-zero.and-minus-one min-greatest.max-least " BUSY_PAIRS,
                                                  "acq-rel",        "constant", "apart", "-"},
    {"SB",    "add-zero.or-zero xor-zero.cas-same xchg-zero.and-minus-one", "sc", "constant", "apart", "-"},
    {"SB",    IDLE_PAIRS,                         "default",        "used",     "apart", "ulong"},
    {"SB",    IDLE_PAIRS,                         "acq-rel",        "loaded",   "apart", "long"},
    {"SB",    "min-greatest.max-least add-zero.xchg-zero", "rel",   "constant", "apart", "uint"},
    {"SB",    "or-zero add-zero.cas-same xor-zero.and-minus-one min-greatest.max-least xchg-zero.and-zero",
                                                  "1x",             "constant", "apart", "-"},
    {"SB",    "add-zero.sub-zero",                "atom",           "constant", "apart", "long"},
    {"SB",    "add-zero.xchg-zero cas-same.min-greatest", "runtime", "constant", "apart", "-"},
    {"SB",    "add-zero sub-zero min-inf max-minus-inf", "sc",      "constant", "apart", "float"},
    {"SB",    "xchg-zero.xchg-one",               "default",        "constant", "apart", "long float"},
    {"SB",    "add-minus-zero",                   "acq-rel",        "loaded",   "apart", "half double"},
    {"MP LB", "or-zero",                          "acq-rel",        "constant", "apart", "-"},
    {"Lost",  "add-zero.sub-one sub-zero.add-one or-zero.xor-minus-one and-minus-one.add-minus-one min-greatest.or-one",
                                                  "rlx",            "constant", "apart", "-"},
    {"Lost",  "inc.dec add-one.sub-one",          "1x",             "constant", "apart", "-"},
    {"Lost",  "add-one.sub-one",                  "rlx",            "constant", "apart", "ulong float"},
    {"Lost",  "or-minus-one.and-zero min-least.max-greatest", "rlx 1x", "used", "apart", "-"},
    {NULL},
};

static const char *const full_recipes[][LIT_MAX_LISTS + 1] = {
    {"SB",    EVERY,             "fences acq-rel sc rel 1x",               "constant", "apart", "-"},
    {"SB",    IDLE " " BUSY,     "acq rel-fence noscope default runtime",  "constant", "apart", "-"},
    {"SB",    IDLE " " BUSY,     "fences acq-rel rel 1x",                  "loaded",   "apart", "-"},
    {"SB",    IDLE " " BUSY " inc dec", "fences acq-rel sc rel atom",      "constant", "apart", "uint long ulong"},
    {"SB",    IDLE,              "acq-rel",                                "constant", "apart", "intptr_t uintptr_t size_t ptrdiff_t"},
    {"SB",    EVERY_REAL,        "acq-rel",                                "constant loaded", "apart", REALS},
    {"SB",    IDLE_REAL,         "fences sc default rel",                  "constant", "apart", REALS},
    {"SB",    IDLE " " BUSY,     "fences acq-rel",                         "constant", "generic wg local", "-"},
    {"MP LB", IDLE " " BUSY,     "fences acq-rel",                         "constant", "apart wg local", "-"},
    {"MP",    IDLE_REAL,         "acq-rel",                                "constant", "apart local", "float"},
    {"Lost",  EVERY,             "rlx 1x",                                 "constant", "apart local", "-"},
    {"Lost",  EVERY,             "rlx 1x",                                 "used",     "apart", "-"},
    {"Lost",  IDLE " " BUSY,     "rlx atom",                               "constant loaded", "apart", "ulong"},
    {"Lost",  EVERY_REAL,        "rlx",                                    "constant", "apart", REALS},
    {NULL},
};

#define FENCED(order) "first relaxed | fence release | update " order " | fence acquire | second relaxed"
#define ALONE(order) "first relaxed | update " order " | second relaxed"

typedef struct {
    const char *word, *phrase, *steps;
    LitForm form;
    LitAccessKind kind;
} Style;

static const Style styles[] = {
    {"rlx",       "relaxed",                                        .steps = NULL},
    {"fences",    "relaxed between a release and an acquire fence", .steps = FENCED("relaxed")},
    {"acq-rel",   "acq_rel",                                        .steps = ALONE("acq_rel")},
    {"sc",        "seq_cst",                                        .steps = ALONE("seq_cst")},
    {"noscope",   "acq_rel and naming no scope",                    .steps = ALONE("acq_rel"), .form = LIT_WITH_ORDER},
    {"default",   "of the default order and scope",                 .steps = ALONE("seq_cst"), .form = LIT_IMPLICIT},
    {"runtime",   "acq_rel as known only at run time",              .steps = ALONE("acq_rel runtime-oOs")},
    {"rel",       "release and followed by an acquire load",        .steps = ALONE("release | reread acquire")},
    {"rel-fence", "release and followed by an acquire fence",       .steps = ALONE("release | fence acquire")},
    {"acq",       "acquire after a release fence",                  .steps = "first relaxed | fence release | update acquire | second relaxed"},
    {"1x",        "of OpenCL 1.x",                                  .steps = FENCED("relaxed"), .kind = LIT_AS_LEGACY},
    {"atom",      "of OpenCL 1.x",                                  .steps = FENCED("relaxed"), .kind = LIT_AS_ATOM},
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */

/* `update` comes with all but the function and its operand. Returns FALSE if the type has no such update. */
static gboolean read_update(LitUpdate *update, const char *word, LitAccessKind kind)
{
    g_auto(GStrv) parts = g_strsplit(word, "-", 2);
    update->builtin = lit_function_for(parts[0], kind, update->type);
    update->operand = parts[1] ? update->initial : 1;
    return update->builtin &&
           (!parts[1] || strcmp(parts[1], "same") == 0 || lit_special_find(update->type, parts[1], &update->operand));
}

static LitValue small_number(LitType type, int number)
{
    return lit_is_real(type) ? lit_real_bits(number, type) : number;
}

static void append_update(GString *out, const LitUpdate *update)
{
    g_string_append(out, update->builtin->name);
    if (strchr(update->builtin->arguments, LIT_ARG_VALUE))
        lit_append_number(g_string_append(out, update->is_loaded ? " of a loaded " : " of "), update->operand,
                          update->type);
}

static char *describe(const char *question, const LitUpdate updates[2], const char *style, const char *placement)
{
    static const char *const uses[] = {"no result used", "one result used", "both results used"};
    GString *out = g_string_new(question);
    append_update(g_string_append(out, ", with "), &updates[0]);
    if (updates[1].builtin != updates[0].builtin || updates[1].operand != updates[0].operand)
        append_update(g_string_append(out, " and "), &updates[1]);
    g_string_append_printf(out, " on %s values, %s, %s, %s?", lit_types[updates[0].type].name,
                           uses[updates[0].is_used + updates[1].is_used], style, placement);
    return g_string_free(out, FALSE);
}

static void write_test(const char *const *words, gconstpointer sink)
{
    const Style *style = LIT_ROW(styles, words[STYLE]);
    LitVariant variant = {.placement = lit_placement_find(words[PLACEMENT]), .type = lit_type_find(words[TYPE])};
    LitType type = variant.type == LIT_VOID ? LIT_INT : variant.type;
    gboolean seeks_loss = strcmp(words[SHAPE], "Lost") == 0;
    gboolean are_used = strcmp(words[OPERAND], "used") == 0;
    g_auto(GStrv) sides = g_strsplit(words[UPDATES], ".", 2);
    LitUpdate updates[2];
    for (int t = 0; t < 2; t++) {
        updates[t] = (LitUpdate){.form = style->form,
                                 .type = type,
                                 .initial = small_number(type, 6),
                                 .is_loaded = strcmp(words[OPERAND], "loaded") == 0,
                                 .is_used = are_used || (t && !sides[1] && !seeks_loss)};
        if (!read_update(&updates[t], t && sides[1] ? sides[1] : sides[0], style->kind))
            return;
    }
    /* Alone, an update contends with an exchange. */
    if (seeks_loss && !sides[1]) {
        updates[1].builtin = lit_function_for("xchg", style->kind, type);
        updates[1].operand = small_number(type, 24);
    }
    const LitSnippet snippets[2] = {{style->steps, &updates[0]}, {style->steps, &updates[1]}};
    g_autoptr(LitTestBuilder) builder =
        seeks_loss ? lit_build_lost_update(updates, variant.placement)
                   : lit_build_from_snippets(words[SHAPE], snippets, variant.placement, LIT_INT);
    if (!builder)
        return;
    g_autofree char *suffix = lit_variant_suffix(&variant);
    gboolean is_usual = strcmp(words[OPERAND], "constant") == 0;
    g_autofree char *name = g_strconcat(words[SHAPE], "+", words[UPDATES], "+", words[STYLE], is_usual ? "" : "+",
                                        is_usual ? "" : words[OPERAND], suffix, NULL);
    const char *question = seeks_loss ? "Can an update be lost" : lit_test_shape_find(words[SHAPE])->question;
    g_autofree char *description = describe(question, updates, style->phrase, variant.placement->phrase);
    lit_builder_emit(builder, sink, "operands", name, description);
}

void lit_generate_operands(LitSuite suite, const LitTestSink *sink)
{
    const char *const(*recipes)[LIT_MAX_LISTS + 1] = suite == LIT_CORE_SUITE ? core_recipes : full_recipes;
    for (; **recipes; recipes++)
        lit_each_combination(*recipes, write_test, sink);
}
