#include "record/summary.h"

static LitResult *result_of(int threads, int work_groups)
{
    LitResult *result = lit_result_new();
    result->threads = threads;
    result->work_groups = result->units = work_groups;
    result->spans_groups = work_groups > 1;
    result->instances = 1000;
    result->launches = 16;
    result->forbids = TRUE;
    return result;
}

static void assert_judged(const LitResult *result, LitVerdict verdict, LitEvidence evidence)
{
    g_assert_cmpstr(lit_verdict_names[lit_judge(result).verdict], ==, lit_verdict_names[verdict]);
    g_assert_cmpint(lit_judge(result).evidence, ==, evidence);
}

static void pre_emption_is_no_evidence(void)
{
    g_autoptr(LitResult) result = result_of(2, 2);
    result->meetings = 15;
    result->overlapping = 5;
    assert_judged(result, LIT_INCONCLUSIVE, LIT_NO_EVIDENCE);
    result->meetings = 16;
    assert_judged(result, LIT_PASS, LIT_BY_OVERLAP);
    result->control.sightings = 1;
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
    result->instances = 0;
    assert_judged(result, LIT_INCONCLUSIVE, LIT_NO_EVIDENCE);
}

static void nothing_takes_a_failure_back(void)
{
    g_autoptr(LitResult) result = result_of(2, 2);
    result->error = g_strdup("the driver crashed");
    assert_judged(result, LIT_ERROR, LIT_NO_EVIDENCE);
    g_ptr_array_add(result->outcomes, g_memdup2(&(LitOutcome){.is_forbidden = TRUE, .count = 1}, sizeof(LitOutcome)));
    assert_judged(result, LIT_FAIL, LIT_NO_EVIDENCE);
}

static void passes_that_forbid_nothing_show_nothing(void)
{
    g_autoptr(LitResult) idle = result_of(1, 1);
    g_autoptr(LitResult) strict = result_of(2, 2);
    idle->forbids = FALSE;
    LitSummary summary = {0};
    g_assert_true(lit_summary_shows_nothing(&summary));
    lit_summary_add(&summary, idle);
    g_assert_false(lit_summary_shows_nothing(&summary));
    lit_summary_add(&summary, strict);
    g_assert_true(lit_summary_shows_nothing(&summary));

    strict->meetings = 100;
    strict->unclaimed = g_strsplit("atomic-device", " ", -1);
    lit_summary_add(&summary, strict);
    g_assert_true(lit_summary_shows_nothing(&summary));
    g_clear_pointer(&strict->unclaimed, g_strfreev);
    lit_summary_add(&summary, strict);
    g_assert_false(lit_summary_shows_nothing(&summary));
}

static void passes_without_overlap_vouch_for_no_other(void)
{
    g_autoptr(LitResult) lone = result_of(1, 1);
    g_autoptr(LitResult) pair = result_of(2, 2);
    pair->needs_overlap = TRUE;
    LitSummary summary = {0};
    lit_summary_add(&summary, lone);
    g_assert_false(lit_summary_shows_nothing(&summary));
    lit_summary_add(&summary, pair);
    g_assert_true(lit_summary_shows_nothing(&summary));
    pair->meetings = 100;
    lit_summary_add(&summary, pair);
    g_assert_false(lit_summary_shows_nothing(&summary));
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
