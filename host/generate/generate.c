#include "generate/generate.h"

#include "generate/compiler/compiler_tests.h"
#include "generate/cycle.h"
#include "generate/recipes.h"
#include "generate/shapes.h"
#include "model/analysis.h"

typedef struct {
    LitTestSink sink;
    gpointer data;
    GHashTable *keys;
    gboolean is_on_probation;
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
    output->sink(&(LitGeneratedTest){shape->family, name, text, output->is_on_probation}, output->data);
}

/* Gives the threads from `thread` on each of the styles in turn. */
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

static void cross_styles(const Output *output, const LitTestShape *shape, LitVariant *variant, const LitRecipe *recipe)
{
    g_auto(GStrv) styles = g_strsplit(recipe->styles, " ", -1);
    for (char **style = styles; *style; style++) {
        g_auto(GStrv) of_threads = g_strsplit(*style, ".", -1);
        for (variant->n_styles = 0; of_threads[variant->n_styles]; variant->n_styles++)
            variant->styles[variant->n_styles] = lit_style_find(of_threads[variant->n_styles]);
        emit(output, shape, variant);
    }
    variant->n_styles = lit_test_shape_threads(shape);
    if (recipe->mixes)
        mix_styles(output, shape, variant, styles, 0);
}

static void cross(const Output *output, const LitTestShape *shape, const LitRecipe *recipe)
{
    g_auto(GStrv) placements = g_strsplit(recipe->placements, " ", -1);
    g_auto(GStrv) types = g_strsplit(recipe->types, " ", -1);
    for (char **placement = placements; *placement; placement++)
        for (char **type = types; *type; type++)
            cross_styles(output, shape,
                         &(LitVariant){.placement = lit_placement_find(*placement), .type = lit_type_find(*type)},
                         recipe);
}

static void follow(const Output *output, const LitRecipe *recipes)
{
    for (const LitRecipe *recipe = recipes; recipe->styles; recipe++) {
        g_auto(GStrv) shapes = g_strsplit(recipe->shapes, " ", -1);
        for (char **shape = shapes; *shape; shape++)
            cross(output, lit_test_shape_find(*shape), recipe);
    }
}

static void add_compiler_tests(LitSuite suite, const Output *output)
{
    const LitOutlet outlet = {output->sink, output->data, output->is_on_probation};
    lit_generate_operands(suite, &outlet);
    lit_generate_neighbours(suite, &outlet);
    lit_generate_values(suite, &outlet);
}

void lit_generate_suite(LitSuite suite, LitTestSink sink, gpointer data)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Output output = {sink, data, keys};
    follow(&output, lit_core_recipes);
    add_compiler_tests(LIT_CORE_SUITE, &output);
    if (suite != LIT_FULL_SUITE)
        return;
    follow(&output, lit_textbook_recipes);
    output.is_on_probation = TRUE;
    follow(&output, lit_full_recipes);
    add_compiler_tests(LIT_FULL_SUITE, &output);
}

gboolean lit_generate_cycle(const char *cycle, const char *name, LitTestSink sink, gpointer data, GError **error)
{
    if (!lit_cycle_check(cycle, error))
        return FALSE;
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *question = g_strconcat("Can an execution have the cycle ", cycle, NULL);
    for (const LitRecipe *recipe = lit_cycle_recipes; recipe->styles; recipe++)
        cross(&(Output){sink, data, keys, TRUE}, &(LitTestShape){name, name, question, cycle}, recipe);
    return TRUE;
}

gboolean lit_test_proves_something(const LitTest *test)
{
    g_autoptr(LitAnalysis) analysis = lit_analyse(test, LIT_DEFAULT_RULES, NULL);
    return analysis && lit_answer(analysis) == LIT_ANSWER_NEVER;
}
