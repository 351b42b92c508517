#include "review/exposure.h"

#include <math.h>

double lit_chance_of_absence(guint64 k, guint64 old, guint64 new)
{
    return new == 0 ? 1 : pow((double)old / ((double)old + (double)new), (double)MAX(k, 1));
}

static guint64 less_repeats(guint64 instances, const LitSavedTest *test)
{
    return instances - MIN(lit_json_count(test->record, "repeated_instances"), instances);
}

guint64 lit_fresh_instances(const LitSavedTest *test)
{
    return less_repeats(test->instances, test);
}

guint64 lit_exposure_needed(const LitSavedTest *failure)
{
    double growth = pow(LIT_SIGNIFICANCE, -1 / (double)MAX(failure->failing_launches, 1));
    return (guint64)MAX(ceil((double)failure->instances * (growth - 1)), 1);
}

/* An upgrade may rename the device or its platform. If both differ, it may as well be another vendor's. */
static gboolean is_same_device(const LitSavedTest *a, const LitSavedTest *b)
{
    return a->is_on_cpu == b->is_on_cpu &&
           (g_strcmp0(a->device_name, b->device_name) == 0 || g_strcmp0(a->platform, b->platform) == 0);
}

/* On fewer units, threads that overlapped in the failure take turns. */
static gboolean is_as_exposed(const LitSavedTest *failure, const LitSavedTest *later)
{
    return is_same_device(failure, later) && g_strcmp0(failure->layout, later->layout) == 0 &&
           lit_json_count(later->record, "units") >= lit_json_count(failure->record, "units");
}

guint64 lit_clean_instances(const LitSavedTest *failure, const LitSavedTest *later)
{
    if (later->is_incomplete || lit_failure_recurs(failure, later) || !is_as_exposed(failure, later))
        return 0;
    /* Within one work-group a CPU never shows an overlap, and a failure there needed none. */
    gboolean needed_no_overlap = failure->is_on_cpu && lit_json_count(failure->record, "work_groups") == 1;
    if (later->verdict == LIT_INCONCLUSIVE && needed_no_overlap)
        return lit_fresh_instances(later);
    return less_repeats(lit_passing_instances(later), later);
}

gboolean lit_failure_recurs(const LitSavedTest *failure, const LitSavedTest *later)
{
    for (guint o = 0; o < failure->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(failure->outcomes, LitSavedOutcome, o);
        if (outcome->is_forbidden && lit_saved_outcome(later, outcome->state))
            return TRUE;
    }
    return FALSE;
}
