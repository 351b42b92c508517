/* From what a test's launches gave to its verdict. */
#include "record/result.h"

#include <math.h>

enum { FEW_INSTANCES = 256 };

/* A fault that is expected to show three times does so with a probability of 95%. The thinned control is late by a call
 * at each weakened instance, and planted faults that are not can show several times less often. */
enum { SHOWS_FOR_95_PERCENT = 3, MARGIN_FOR_OTHER_TIMING = 10 };

const char lit_incomplete_reason[] = "the test cannot fail, since its list of allowed outcomes is incomplete";

LitEvidence lit_result_evidence(const LitResult *result)
{
    if (result->instances == 0)
        return LIT_NO_EVIDENCE;
    if (result->sightings > 0)
        return LIT_BY_CONTROL;
    /* Those that gave up may be all in which the threads met. */
    if (result->is_determined && !result->gave_up)
        return LIT_BY_ONE_OUTCOME;
    if (result->threads == 1)
        return LIT_BY_ONE_THREAD;
    /* Threads of one work-group cannot wait for each other, so only their outcomes can show an overlap. */
    gboolean overlapped =
        result->spans_groups ? result->rendezvous >= LIT_RENDEZVOUS_FOR_OVERLAP : result->overlapping > 0;
    return overlapped ? LIT_BY_OVERLAP : LIT_NO_EVIDENCE;
}

guint64 lit_result_rarest_fault(const LitResult *result)
{
    if (result->evidence != LIT_BY_CONTROL)
        return 0;
    guint64 one_in = result->chances / SHOWS_FOR_95_PERCENT / MARGIN_FOR_OTHER_TIMING;
    guint64 unit = 1;
    while (one_in / unit >= 100)
        unit *= 10;
    return MAX(one_in / unit * unit, result->confidence >= 0.95);
}

/* Whether its work-groups follow one another in commands, and none that run together share a location. */
static gboolean is_only_of_commands(const LitResult *result)
{
    return result->work_groups > 1 && !result->needs_overlap && !result->spans_groups;
}

static const char *why_inconclusive(const LitResult *result)
{
    if (result->instances == 0)
        return result->threads > result->work_groups
                   ? "every instance gave up a wait; a work-item that spins may starve others of its work-group"
                   : "every instance gave up a wait";
    if (result->gave_up)
        return "some instances gave up a wait, and they may be just those in which the threads met";
    if (result->is_direct)
        return "no outcome shows that the threads overlapped, and a direct kernel does not start them together";
    if (is_only_of_commands(result))
        return result->compute_units == 1
                   ? "only one compute unit was available, so no command had a chance to overtake the one before it"
                   : "no control shows that a wrong order of the commands would have been noticed";
    if (result->compute_units == 1 && result->work_groups > 1)
        return "only one compute unit was available, so the threads never overlapped";
    if (!result->spans_groups && result->threads == result->work_groups)
        return "no two threads that share a location could run at the same time";
    if (result->spans_groups && result->instances < FEW_INSTANCES)
        return "too few instances ran to show that the work-groups overlapped";
    return result->spans_groups ? "the work-groups did not run at the same time; is the machine busy?"
                                : "no outcome shows that work-items of one work-group overlapped";
}

void lit_result_judge(LitResult *result)
{
    if (lit_result_is_audit(result)) {
        lit_audit_result_judge(result);
        return;
    }
    lit_result_total(result);
    LitEvidence evidence = lit_result_evidence(result);
    const struct {
        gboolean applies;
        LitVerdict verdict;
        const char *reason;
    } rules[] =
        {
            {result->forbidden > 0, LIT_FAIL, result->error},
            {result->error != NULL, LIT_ERROR, result->error},
            {result->excluded != NULL, LIT_SKIP, "the expectations say never to launch it"},
            {result->lack != NULL, LIT_SKIP, result->lack},
            {result->race != NULL, LIT_RACY, result->race},
            {result->hangs, LIT_INCONCLUSIVE, result->deadlock},
            {result->is_incomplete, LIT_INCONCLUSIVE, lit_incomplete_reason},
            {evidence != LIT_NO_EVIDENCE, LIT_PASS, NULL},
            {TRUE, LIT_INCONCLUSIVE, why_inconclusive(result)},
        },
      *rule = rules;
    while (!rule->applies)
        rule++;
    result->verdict = rule->verdict;
    lit_set_text(&result->reason, rule->reason);
    result->evidence = rule->verdict == LIT_PASS ? evidence : LIT_NO_EVIDENCE;
    result->passing_instances = rule->verdict == LIT_PASS ? result->instances : 0;
    result->confidence =
        result->control_fires_anywhere ? 0 : MIN(1 - exp2(-(double)result->sightings), LIT_MAX_CONFIDENCE);
    result->rarest_fault = lit_result_rarest_fault(result);
    result->is_multiplexed =
        result->launches > 0 && result->compute_units < result->work_groups && !is_only_of_commands(result);
    g_ptr_array_set_size(result->errors, 0);
    if (result->error)
        g_ptr_array_add(result->errors, g_strdup(result->error));
}
