#include "suite/coverage.h"

#include "rewrite/control.h"
#include "syntax/uses.h"

#include <string.h>

LitCoverage *lit_coverage_new(void)
{
    LitCoverage *coverage = g_new0(LitCoverage, 1);
    coverage->covers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return coverage;
}

void lit_coverage_free(LitCoverage *coverage)
{
    g_hash_table_unref(coverage->covers);
    g_free(coverage);
}

/* CPU drivers run the work-items of a work-group one after another, and no CPU swaps two accesses to one location. */
static gboolean can_fail_on_x86(const LitControl *control)
{
    if (!control->test || strcmp(control->kind, "swapped") == 0)
        return FALSE;
    const GPtrArray *states = control->analysis->states;
    for (guint s = 0; s < states->len; s++) {
        const LitState *state = states->pdata[s];
        if (state->class == LIT_SEQUENTIAL && lit_control_is_target(control, state->values))
            return TRUE;
    }
    return control->shows_on_x86 && lit_test_spans_groups(control->test);
}

static void count(LitCover *cover, LitCover test)
{
    cover->tests += test.tests;
    cover->forbidding += test.forbidding;
    cover->on_x86 += test.on_x86;
}

gboolean lit_coverage_add(LitCoverage *coverage, const LitTest *test, GError **error)
{
    g_autoptr(LitAnalysis) analysis = lit_analyse(test, LIT_DEFAULT_RULES, error);
    if (!analysis)
        return FALSE;
    g_autoptr(LitControl) control = lit_control_find(analysis, G_MAXUINT32);
    LitCover of_test = {.tests = 1, .forbidding = control->forbids != 0, .on_x86 = can_fail_on_x86(control) != 0};
    count(&coverage->total, of_test);
    g_auto(GStrv) words = lit_test_uses(test);
    for (char **word = words; *word; word++) {
        if (!g_hash_table_contains(coverage->covers, *word))
            g_hash_table_insert(coverage->covers, g_strdup(*word), g_new0(LitCover, 1));
        count(g_hash_table_lookup(coverage->covers, *word), of_test);
    }
    return TRUE;
}

LitCover lit_coverage_of(const LitCoverage *coverage, const char *word)
{
    const LitCover *cover = g_hash_table_lookup(coverage->covers, word);
    return cover ? *cover : (LitCover){0};
}
