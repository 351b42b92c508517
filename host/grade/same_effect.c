/* Holds rewritten threads against the original ones, alone and together, from several initial values. */
#include "grade/demand.h"
#include "grade/likeness.h"
#include "syntax/real.h"

enum { TOGETHER = -1 };

/* What the observed locations start at, after a trial with their own values. Between them these have each sign and
 * each low bit, so that no constant, mask or minimum passes for an addition. */
static const int starts[] = {0, 7, -58, 1021};

typedef struct {
    const LitTest *original;
    LitDemand names;  /* a condition that names all that the original observes */
    int thread;       /* the one that runs, or TOGETHER */
    const int *start; /* or NULL */
} Trial;

static LitSource *condition_on_observed(const LitTest *test)
{
    GString *text = g_string_new("true");
    for (int o = 0; o < test->n_observed; o++)
        g_string_append_printf(text, test->observed[o].thread < 0 ? " [%s]=0" : " %s=0", test->observed[o].name);
    return lit_condition_source(test->source, g_string_free(text, FALSE));
}

/* NULL if the test lacks one of the names. */
static LitTest *set_up(const Trial *trial, const LitTest *model)
{
    LitTest *test = lit_demand_ask(&trial->names, model, NULL);
    for (int t = 0; test && t < test->n_threads; t++)
        if (trial->thread != TOGETHER && t != trial->thread)
            test->threads[t]->code = NULL;
    for (int o = 0; test && trial->start && o < test->n_observed; o++) {
        const LitObserved *observed = &test->observed[o];
        int value = *trial->start + o;
        if (observed->thread < 0 && observed->type != LIT_FLAG)
            test->cells[observed->index].initial =
                lit_is_real(observed->type) ? lit_real_bits(value, observed->type) : lit_convert(value, observed->type);
    }
    return test;
}

static char *describe(const Trial *trial, const LitTest *test, const char *what)
{
    GString *text = g_string_new("it does not do what the original does: when ");
    if (trial->thread == TOGETHER)
        g_string_append(text, "the threads run");
    else
        g_string_append_printf(text, "P%d runs alone", trial->thread);
    const char *joint = " from ";
    for (int o = 0; o < test->n_observed; o++) {
        const LitObserved *observed = &test->observed[o];
        if (observed->thread >= 0)
            continue;
        g_string_append_printf(text, "%s%s=", joint, observed->name);
        lit_append_value(text, test->cells[observed->index].initial, observed->type);
        joint = " ";
    }
    g_string_append_printf(text, ", %s", what);
    return g_string_free(text, FALSE);
}

static char *stray_outcome(const LitAnalysis *wanted, const LitAnalysis *got)
{
    char *flaw = lit_flaw_text(got);
    for (guint s = 0; s < got->states->len && !flaw; s++) {
        const LitState *state = got->states->pdata[s];
        if (lit_classify(wanted, state->values) != LIT_SEQUENTIAL)
            flaw = g_strconcat("it can end with ", state->text, NULL);
    }
    return flaw || !lit_analysis_may_miss_executions(got) ? flaw : lit_doubt_text(got);
}

static gboolean run_trial(const Trial *trial, const LitTest *test, LitRules rules, char **difference, GError **error)
{
    g_autoptr(LitTest) before = set_up(trial, trial->original);
    g_autoptr(LitTest) after = set_up(trial, test);
    if (!after) {
        *difference = g_strdup("it lacks a register that the original's condition names");
        return TRUE;
    }
    g_autoptr(LitAnalysis) wanted = lit_analyse(before, (LitRules){.model = lit_model_find("sc")}, error);
    g_autoptr(LitAnalysis) got = wanted ? lit_analyse(after, rules, error) : NULL;
    g_autofree char *stray = got ? stray_outcome(wanted, got) : NULL;
    *difference = stray ? describe(trial, after, stray) : NULL;
    return got != NULL;
}

gboolean lit_find_effect_difference(const LitTest *original, const LitTest *test, LitRules rules, char **difference,
                                    GError **error)
{
    *difference = lit_frame_difference(original, test);
    g_autoptr(LitSource) names = condition_on_observed(original);
    Trial trial = {.original = original, .names.source = names};
    for (size_t s = 0; s <= G_N_ELEMENTS(starts); s++) {
        trial.start = s ? &starts[s - 1] : NULL;
        for (trial.thread = TOGETHER; trial.thread < test->n_threads && !*difference; trial.thread++)
            if (!run_trial(&trial, test, rules, difference, error))
                return FALSE;
    }
    return TRUE;
}
