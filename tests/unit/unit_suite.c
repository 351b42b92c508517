#include "rewrite/control.h"
#include "suite/builtin.h"
#include "syntax/needs.h"

#include <string.h>

static GPtrArray *full;

static LitAnalysis *analyse(const LitTest *test, const char *model_name)
{
    GError *error = NULL;
    LitAnalysis *analysis =
        lit_analyse(test, (LitRules){.model = lit_model_find(model_name), .version = LIT_CL_3_0}, &error);
    g_assert_no_error(error);
    return analysis;
}

static const LitTest *test_at(guint index)
{
    return ((const LitEntry *)full->pdata[index])->test;
}

static void names_are_unique_and_sentences_present(void)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_assert_cmpuint(full->len, >=, 3000);
    for (guint e = 0; e < full->len; e++) {
        g_test_message("%s", test_at(e)->name);
        g_assert_true(g_hash_table_add(names, (char *)test_at(e)->name));
        g_assert_true(g_str_has_suffix(test_at(e)->description, "?"));
        g_assert_cmpuint(test_at(e)->warnings->len, ==, 0);
    }
}

/* A cycle's condition is wrong if an interleaving satisfies it, or if not even relaxed atomics can. */
static void each_condition_is_a_real_cycle(void)
{
    for (guint e = 0; e < full->len; e++) {
        g_test_message("%s", test_at(e)->name);
        /* The broken ones are racy; test_suites.py checks these. */
        const char *family = ((const LitEntry *)full->pdata[e])->family;
        if (strcmp(family, "idioms") == 0)
            continue;
        g_autoptr(LitAnalysis) interleaved = analyse(test_at(e), "sc");
        g_autoptr(LitAnalysis) opencl = analyse(test_at(e), "opencl");
        g_autoptr(LitControl) control = lit_control_find(opencl, G_MAXUINT32);
        /* A direct kernel has no condition, but one right outcome. */
        if (test_at(e)->is_direct)
            g_assert_cmpuint(opencl->states->len, ==, 1);
        else
            g_assert_cmpint(lit_answer(interleaved), ==, LIT_ANSWER_NEVER);
        g_assert_false(lit_analysis_is_racy(opencl) || lit_analysis_is_incomplete(opencl));
        if (lit_answer(opencl) == LIT_ANSWER_NEVER) {
            g_assert_true(control->forbids);
            g_assert_true(control->test || strcmp(family, "values") == 0);
        }
    }
}

static void each_weakness_has_its_twin(void)
{
    static const char *const expected[][2] = {
        {"SB+sc", "relaxed"},        {"MP+fences", "relaxed"},
        {"MP+plain", "relaxed"},     {"SpinLock", "relaxed"},
        {"Add+rlx", "split"},        {"CAS+sc", "split"},
        {"TAS+rlx", "split"},        {"Min+1x", "split"},
        {"CoRR+rlx", "swapped"},     {"SB+rlx", NULL},
        {"SB+rel-acq", NULL},        {"Relay+event+buffer", "reversed"},
        {"Bytes+uchar", "widened"},  {"Bytes+local", "widened"},
        {"Barrier+loop", "relaxed"}, {"FloatAdd+cmpxchg", "split"},
        {"Xchg+1x+float", "split"},  {"MP+1x-mem-fence+wg", "demoted"},
        {"Histogram+1x", "relaxed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        guint e = 0;
        while (strcmp(test_at(e)->name, expected[i][0]) != 0)
            e++;
        g_autoptr(LitAnalysis) analysis = analyse(test_at(e), "opencl");
        g_autoptr(LitControl) control = lit_control_find(analysis, lit_test_needs(test_at(e)));
        g_assert_cmpstr(control->kind, ==, expected[i][1]);
        g_assert_cmpint(control->forbids, ==, expected[i][1] != NULL);
    }
}

/* A device with no optional order or scope can compile a control for each test that it runs. */
static void the_minimum_loses_no_control(void)
{
    const LitFeatures of_data =
        LIT_FEATURE(ATOMIC_64) | LIT_FEATURE(DOUBLE) | LIT_FEATURE(ADDRESS_64) | LIT_FEATURE(SVM_COARSE);
    guint controls = 0;
    for (guint e = 0; e < full->len; e++) {
        const LitTest *test = test_at(e);
        if (lit_test_needs(test) & ~of_data || test->n_threads == 1 || test->is_direct)
            continue;
        g_test_message("%s", test->name);
        g_autoptr(LitAnalysis) analysis = analyse(test, "opencl");
        g_autoptr(LitControl) control = lit_control_find(analysis, of_data);
        g_assert_true(control->test || lit_answer(analysis) != LIT_ANSWER_NEVER);
        g_assert_true(!control->test || !(lit_test_needs(control->test) & ~of_data));
        controls += control->test != NULL;
    }
    g_assert_cmpuint(controls, >=, 1000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autoptr(GPtrArray) suite = full = lit_built_in_tests(LIT_FULL_SUITE, "*");
    g_assert_nonnull(suite);
    g_test_add_func("/suite/names", names_are_unique_and_sentences_present);
    g_test_add_func("/suite/conditions", each_condition_is_a_real_cycle);
    g_test_add_func("/suite/twins", each_weakness_has_its_twin);
    g_test_add_func("/suite/minimum", the_minimum_loses_no_control);
    return g_test_run();
}
