/* Prints the end of `litmus run` for a saved run, which may be of a device that is not here.
 * Usage: run_ending RESULTS [EXPECTATIONS...] */
#include "report/terminal/overview/overview.h"
#include "review/review.h"

int main(int argc, char **argv)
{
    g_assert(argc >= 2);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    LitReviewPaths paths = {.tonight = (char *[]){argv[1], NULL}, .expectations = argc > 2 ? argv + 2 : NULL};
    g_autoptr(LitReview) review = lit_review_read(&paths, (LitGateRules){0}, warnings, &error);
    g_assert_no_error(error);
    const LitConfiguration *config = g_array_index(review->configs, LitConfigurationReview, 0).config;
    LitOverview *overview = lit_overview_new(config->run->is_audit, FALSE);
    for (guint f = 0; f < review->findings->len; f++) {
        const LitFinding *finding = review->findings->pdata[f];
        lit_overview_add(overview, finding->test, &finding->standing);
    }
    LitRunRequest request = {.expectations = review->expectations};
    LitJournal journal = {.request = &request,
                          .subjects = config->rows, /* only their number is used */
                          .header = config->run,
                          .writer.path = argv[1],
                          .summary = config->summary,
                          .counts = review->counts,
                          .gate = review->gate};
    journal.summary.known_failures = review->counts.known_failures;
    journal.summary.known_errors = review->counts.known_errors;
    lit_overview_print(overview, &journal);
    lit_overview_free(overview);
    return 0;
}
