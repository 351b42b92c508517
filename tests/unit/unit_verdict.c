#include "record/summary.h"

static void add_outcome(LitResult *result, const char *class, guint64 count)
{
    LitOutcome *outcome = lit_record_new(&lit_outcome_schema);
    outcome->class = g_strdup(class);
    outcome->count = count;
    g_ptr_array_add(result->outcomes, outcome);
}

static gboolean shows_nothing_with(LitSummary *summary, LitResult *result)
{
    lit_result_judge(result);
    lit_summary_add(summary, result);
    return lit_summary_shortfall(summary, FALSE) != NULL;
}

static LitResult *result_of(int threads, int work_groups)
{
    LitResult *result = lit_result_new();
    result->threads = threads;
    result->work_groups = result->compute_units = work_groups;
    result->spans_groups = work_groups > 1;
    add_outcome(result, "sequential", 1000);
    result->launches = 16;
    result->forbids = TRUE;
    return result;
}

static void assert_judged(LitResult *result, LitVerdict verdict, LitEvidence evidence)
{
    lit_result_judge(result);
    g_assert_cmpstr(lit_verdict_names[result->verdict], ==, lit_verdict_names[verdict]);
    g_assert_cmpint(result->evidence, ==, evidence);
}

static void pre_emption_is_no_evidence(void)
{
    g_autoptr(LitResult) result = result_of(2, 2);
    result->rendezvous = 15;
    result->overlapping = 5;
    assert_judged(result, LIT_INCONCLUSIVE, LIT_NO_EVIDENCE);
    result->rendezvous = 16;
    assert_judged(result, LIT_PASS, LIT_BY_OVERLAP);
    result->sightings = 1;
    assert_judged(result, LIT_PASS, LIT_BY_CONTROL);
}

static void one_work_group_needs_an_overlapping_outcome(void)
{
    g_autoptr(LitResult) result = result_of(2, 1);
    assert_judged(result, LIT_INCONCLUSIVE, LIT_NO_EVIDENCE);
    result->overlapping = 1;
    assert_judged(result, LIT_PASS, LIT_BY_OVERLAP);
}

static void no_instance_is_no_pass(void)
{
    g_autoptr(LitResult) result = result_of(1, 1);
    assert_judged(result, LIT_PASS, LIT_BY_ONE_THREAD);
    g_ptr_array_set_size(result->outcomes, 0);
    assert_judged(result, LIT_INCONCLUSIVE, LIT_NO_EVIDENCE);
}

static void nothing_takes_a_failure_back(void)
{
    g_autoptr(LitResult) result = result_of(2, 2);
    result->error = g_strdup("the driver crashed");
    assert_judged(result, LIT_ERROR, LIT_NO_EVIDENCE);
    add_outcome(result, "forbidden", 1);
    assert_judged(result, LIT_FAIL, LIT_NO_EVIDENCE);
}

static void passes_that_forbid_nothing_show_nothing(void)
{
    g_autoptr(LitResult) idle = result_of(1, 1);
    g_autoptr(LitResult) strict = result_of(2, 2);
    idle->forbids = FALSE;
    LitSummary summary = {0};
    g_assert_nonnull(lit_summary_shortfall(&summary, FALSE));
    g_assert_false(shows_nothing_with(&summary, idle));
    g_assert_true(shows_nothing_with(&summary, strict));

    strict->rendezvous = 100;
    lit_add_feature_keys(strict->unclaimed, LIT_FEATURE(ATOMIC_DEVICE));
    g_assert_true(shows_nothing_with(&summary, strict));
    g_ptr_array_set_size(strict->unclaimed, 0);
    g_assert_false(shows_nothing_with(&summary, strict));
}

static void passes_without_overlap_vouch_for_no_other(void)
{
    g_autoptr(LitResult) lone = result_of(1, 1);
    g_autoptr(LitResult) pair = result_of(2, 2);
    pair->needs_overlap = TRUE;
    LitSummary summary = {0};
    g_assert_false(shows_nothing_with(&summary, lone));
    g_assert_true(shows_nothing_with(&summary, pair));
    pair->rendezvous = 100;
    g_assert_false(shows_nothing_with(&summary, pair));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/verdict/pre-emption", pre_emption_is_no_evidence);
    g_test_add_func("/verdict/one-work-group", one_work_group_needs_an_overlapping_outcome);
    g_test_add_func("/verdict/no-instance", no_instance_is_no_pass);
    g_test_add_func("/verdict/failure", nothing_takes_a_failure_back);
    g_test_add_func("/verdict/summary", passes_that_forbid_nothing_show_nothing);
    g_test_add_func("/verdict/overlap", passes_without_overlap_vouch_for_no_other);
    return g_test_run();
}
