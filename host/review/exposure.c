#include "review/exposure.h"

#include <math.h>

double lit_chance_of_absence(guint64 k, guint64 old, guint64 new)
{
    return new == 0 ? 1 : pow((double)old / ((double)old + (double)new), (double)MAX(k, 1));
}

static guint64 less_repeats(guint64 instances, const LitResult *test)
{
    return instances - MIN(test->repeated, instances);
}

guint64 lit_fresh_instances(const LitResult *test)
{
    return less_repeats(test->instances, test);
}

guint64 lit_exposure_needed(const LitResult *failure)
{
    double growth = pow(LIT_SIGNIFICANCE, -1 / (double)MAX(failure->failing_launches, 1));
    return (guint64)MAX(ceil((double)failure->instances * (growth - 1)), 1);
}

guint64 lit_launches_needed(const LitResult *error)
{
    return (guint64)ceil((double)MIN(error->launches, G_MAXUINT32) * (1 / LIT_SIGNIFICANCE - 1));
}

gboolean lit_is_same_device(const LitResult *a, const LitResult *b)
{
    const LitDeviceRecord *then = a->run->device;
    const LitDeviceRecord *now = b->run->device;
    return lit_run_is_on_cpu(a->run) == lit_run_is_on_cpu(b->run) && then->is_simulated == now->is_simulated &&
           (lit_is_same_name(then->name, now->name) || lit_is_same_name(then->platform, now->platform));
}

/* On fewer compute units, threads that overlapped in the failure run one after another. */
static gboolean is_as_exposed(const LitResult *failure, const LitResult *later)
{
    return lit_is_same_device(failure, later) && g_strcmp0(lit_result_layout(failure), lit_result_layout(later)) == 0 &&
           later->compute_units >= failure->compute_units;
}

guint64 lit_clean_instances(const LitResult *failure, const LitResult *later)
{
    if (later->is_incomplete || lit_failure_recurs(failure, later) || !is_as_exposed(failure, later))
        return 0;
    /* Within one work-group a CPU never shows an overlap, and a failure there needed none. */
    gboolean needed_no_overlap = lit_run_is_on_cpu(failure->run) && failure->work_groups == 1;
    if (later->verdict == LIT_INCONCLUSIVE && needed_no_overlap)
        return lit_fresh_instances(later);
    return less_repeats(later->passing_instances, later);
}

gboolean lit_failure_recurs(const LitResult *failure, const LitResult *later)
{
    for (guint o = 0; o < failure->outcomes->len; o++) {
        const LitOutcome *outcome = failure->outcomes->pdata[o];
        if (outcome->is_forbidden && lit_result_outcome(later, outcome->state))
            return TRUE;
    }
    return FALSE;
}
