#include "record/exposure.h"

#include <math.h>

double lit_chance_of_absence(guint64 k, guint64 old, guint64 new)
{
    return new == 0 ? 1 : pow((double)old / ((double)old + (double)new), (double)MAX(k, 1));
}

guint64 lit_exposure_needed(const LitSavedTest *failure)
{
    double growth = pow(LIT_SIGNIFICANCE, -1 / (double)MAX(failure->failing_launches, 1));
    return (guint64)MAX(ceil((double)failure->instances * (growth - 1)), 1);
}

guint64 lit_clean_instances(const LitSavedTest *failure, const LitSavedTest *later)
{
    for (guint o = 0; o < failure->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(failure->outcomes, LitSavedOutcome, o);
        if (outcome->is_forbidden && lit_saved_outcome(later, outcome->state))
            return 0;
    }
    /* Within one work-group a CPU never shows an overlap, and a failure there needed none. */
    gboolean needed_no_overlap = lit_json_count(failure->record, "work_groups") == 1;
    gboolean had_chance = later->verdict == LIT_PASS || (later->verdict == LIT_INCONCLUSIVE && needed_no_overlap);
    return had_chance ? later->instances : 0;
}
