#include "record/summary.h"

/* What counts of a result, whether it is fresh or saved. */
typedef struct {
    LitJudgement judgement;
    guint64 instances;
    gboolean forbids, is_folded, is_excluded, is_unclaimed, needs_overlap;
} Counted;

static Counted counted(const LitResult *result)
{
    return (Counted){
        lit_judge(result),        result->instances,         result->forbids != 0, lit_result_is_folded(result),
        result->excluded != NULL, result->unclaimed != NULL, result->needs_overlap};
}

static void add_to_totals(LitTotals *totals, Counted test)
{
    totals->tests++;
    totals->verdicts[test.judgement.verdict]++;
    totals->instances += test.instances;
    totals->excluded += test.judgement.verdict == LIT_SKIP && test.is_excluded;
    if (test.judgement.verdict != LIT_PASS)
        return;
    totals->evidence[test.judgement.evidence]++;
    totals->folded += test.is_folded;
    totals->forbid_nothing += !test.forbids;
}

static void add_to_summary(LitSummary *summary, Counted test)
{
    add_to_totals(test.is_unclaimed ? &summary->unclaimed : &summary->claimed, test);
    /* Without the trial it would have been a skip, and the run must end as it would have then. */
    LitVerdict verdict = test.is_unclaimed ? LIT_SKIP : test.judgement.verdict;
    summary->by_kind[LIT_ANY_TEST][verdict]++;
    summary->by_kind[LIT_FORBIDDING_TEST][verdict] += test.forbids;
    summary->by_kind[LIT_OVERLAP_TEST][verdict] += test.needs_overlap;
}

void lit_totals_add(LitTotals *totals, const LitResult *result)
{
    add_to_totals(totals, counted(result));
}

void lit_summary_add_saved(LitSummary *summary, const LitSavedTest *test)
{
    add_to_summary(summary, (Counted){{test->verdict, test->evidence},
                                      test->instances,
                                      test->forbids,
                                      test->is_folded,
                                      test->excluded != NULL,
                                      test->is_unclaimed,
                                      test->needs_overlap});
}

void lit_summary_add(LitSummary *summary, const LitResult *result)
{
    add_to_summary(summary, counted(result));
    summary->confident += !result->unclaimed && lit_judge(result).evidence == LIT_BY_CONTROL &&
                          lit_result_confidence(result) >= summary->confidence;
}

static gboolean lacks_pass(const guint *verdicts, gboolean spares_failures)
{
    guint untested = verdicts[LIT_INCONCLUSIVE] + verdicts[LIT_SKIP] + verdicts[LIT_ERROR];
    return !verdicts[LIT_PASS] && (untested || (verdicts[LIT_FAIL] && !spares_failures));
}

const char *lit_summary_shortfall(const LitSummary *summary, gboolean spares_failures)
{
    const guint *any = summary->by_kind[LIT_ANY_TEST];
    if (any[LIT_PASS] + any[LIT_FAIL] == 0 || lacks_pass(any, spares_failures))
        return "test";
    if (lacks_pass(summary->by_kind[LIT_FORBIDDING_TEST], spares_failures))
        return "test that forbids an outcome";
    /* Where every such test failed, none went untested. */
    return lacks_pass(summary->by_kind[LIT_OVERLAP_TEST], TRUE) ? "test that needs its threads to overlap" : NULL;
}

gboolean lit_summary_shows_nothing(const LitSummary *summary)
{
    return lit_summary_shortfall(summary, FALSE) != NULL;
}

guint lit_summary_new_failures(const LitSummary *summary)
{
    return summary->claimed.verdicts[LIT_FAIL] - summary->known_failures;
}

gboolean lit_summary_has_new_errors(const LitSummary *summary)
{
    return summary->claimed.verdicts[LIT_ERROR] > summary->known_errors || summary->cut_short || summary->incidents;
}

static json_t *nonzero_counts(const char *const *names, const guint *counts, int length)
{
    json_t *object = json_object();
    for (int i = 0; i < length; i++)
        if (counts[i])
            json_object_set_new(object, names[i], json_integer(counts[i]));
    return object;
}

static json_t *totals_of(const LitTotals *totals)
{
    return json_pack("{so so si si sI}", "verdicts", nonzero_counts(lit_verdict_names, totals->verdicts, LIT_VERDICTS),
                     "evidence", nonzero_counts(lit_evidence_names, totals->evidence, LIT_EVIDENCES), "folded",
                     totals->folded, "forbid_nothing", totals->forbid_nothing, "instances",
                     (json_int_t)totals->instances);
}

json_t *lit_summary_record(const LitSummary *summary)
{
    json_t *record = json_pack("{ss}", "type", "summary");
    g_autoptr(json_t) claimed = totals_of(&summary->claimed);
    g_autoptr(json_t) rest =
        json_pack("{si si sf so*}", "incidents", summary->incidents, "not_run", summary->not_run, "seconds",
                  summary->seconds, "unclaimed", summary->unclaimed.tests ? totals_of(&summary->unclaimed) : NULL);
    g_autoptr(json_t) expected =
        nonzero_counts((const char *[]){"excluded", "known_failures", "known_errors"},
                       (guint[]){summary->claimed.excluded, summary->known_failures, summary->known_errors}, 3);
    json_object_update(record, claimed);
    json_object_update(record, rest);
    json_object_update(record, expected);
    if (summary->confidence > 0)
        json_object_set_new(record, "confident", json_integer(summary->confident));
    return record;
}
