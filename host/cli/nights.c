#include "cli/nights.h"

static LitMerged *read_night(char *const *paths)
{
    g_autoptr(GError) error = NULL;
    LitMerged *night = lit_merge((const char *const *)paths, &error);
    if (!night)
        complain("%s", error->message);
    for (guint w = 0; night && w < night->warnings->len; w++)
        complain("warning: %s", (char *)night->warnings->pdata[w]);
    return night;
}

static gboolean add_night(LitPast *past, char *const *paths)
{
    g_autoptr(LitMerged) night = read_night(paths);
    if (night)
        lit_past_add(past, night);
    return night != NULL;
}

gboolean nights_read(Nights *nights, char *const *history, char *const *baseline, char *const *tonight,
                     char *const *expectations, LitGateRules rules)
{
    g_autoptr(GError) error = NULL;
    if (expectations && !(nights->expectations = lit_expectations_read((const char *const *)expectations, &error))) {
        complain("%s", error->message);
        return FALSE;
    }
    nights->past = lit_past_new();
    for (char *const *path = history; path && *path; path++)
        if (!add_night(nights->past, (char *[]){*path, NULL}))
            return FALSE;
    if ((baseline && !add_night(nights->past, baseline)) || !(nights->tonight = read_night(tonight)))
        return FALSE;
    nights->review = lit_review_new(nights->tonight, nights->past, nights->expectations, rules);
    return TRUE;
}

void nights_clear(Nights *nights)
{
    g_clear_pointer(&nights->review, lit_review_free);
    g_clear_pointer(&nights->tonight, lit_merged_free);
    g_clear_pointer(&nights->past, lit_past_free);
    g_clear_pointer(&nights->expectations, lit_expectations_free);
}

ExitStatus status_of_review(const LitReview *review)
{
    static const ExitStatus statuses[] = {[LIT_GATE_FAILED] = EXIT_FORBIDDEN,
                                          [LIT_GATE_INCOMPLETE] = EXIT_TROUBLE,
                                          [LIT_GATE_NOTHING_SHOWN] = EXIT_NOTHING_SHOWN,
                                          [LIT_GATE_UNRESOLVED] = EXIT_CLEAN,
                                          [LIT_GATE_OK] = EXIT_CLEAN};
    return statuses[review->gate];
}
