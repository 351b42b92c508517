#include "record/result.h"

#include <math.h>
#include <string.h>

const char *const lit_verdict_names[LIT_VERDICTS] = {"pass", "fail", "inconclusive", "racy", "skip", "error"};
const char *const lit_evidence_names[LIT_EVIDENCES] = {NULL, "control", "overlap", "single-thread"};
const char lit_incomplete_reason[] = "the test cannot fail, since its list of allowed outcomes is incomplete";

static void outcome_free(gpointer data)
{
    LitOutcome *outcome = data;
    g_free(outcome->state);
    json_decref(outcome->settings);
    g_free(outcome);
}

LitResult *lit_result_new(void)
{
    LitResult *result = g_new0(LitResult, 1);
    result->outcomes = g_ptr_array_new_with_free_func(outcome_free);
    return result;
}

void lit_result_free(LitResult *result)
{
    g_strfreev(result->unclaimed);
    g_free(result->race);
    g_free(result->lack);
    g_free(result->error);
    g_free(result->log);
    g_free(result->excluded);
    json_decref(result->program);
    g_ptr_array_unref(result->outcomes);
    json_decref(result->settings);
    json_decref(result->folds);
    g_free(result);
}

guint64 lit_result_forbidden(const LitResult *result)
{
    guint64 count = 0;
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        count += outcome->is_forbidden ? outcome->count : 0;
    }
    return count;
}

gboolean lit_result_is_folded(const LitResult *result)
{
    return result->launches > 0 && result->units < result->work_groups;
}

LitEvidence lit_result_evidence(const LitResult *result)
{
    if (result->instances == 0)
        return LIT_NO_EVIDENCE;
    if (result->control.sightings > 0)
        return LIT_BY_CONTROL;
    if (result->threads == 1)
        return LIT_BY_ONE_THREAD;
    /* Threads of one work-group cannot wait for each other, so only their outcomes can show an overlap. */
    gboolean overlapped = result->spans_groups ? result->meetings >= LIT_MEETINGS_FOR_OVERLAP : result->overlapping > 0;
    return overlapped ? LIT_BY_OVERLAP : LIT_NO_EVIDENCE;
}

static const char *why_inconclusive(const LitResult *result)
{
    if (result->instances == 0)
        return "every instance gave up a wait";
    if (result->units == 1 && result->work_groups > 1)
        return "only one compute unit was available, so the threads never overlapped";
    return result->spans_groups ? "the work-groups did not run at the same time; is the machine busy?"
                                : "no outcome shows that work-items of one work-group overlapped";
}

LitJudgement lit_judge(const LitResult *result)
{
    if (lit_result_forbidden(result) > 0)
        return (LitJudgement){LIT_FAIL, .reason = result->error};
    if (result->error)
        return (LitJudgement){LIT_ERROR, .reason = result->error};
    if (result->excluded)
        return (LitJudgement){LIT_SKIP, .reason = "the expectations say never to launch it"};
    if (result->lack)
        return (LitJudgement){LIT_SKIP, .reason = result->lack};
    if (result->race)
        return (LitJudgement){LIT_RACY, .reason = result->race};
    if (result->is_incomplete)
        return (LitJudgement){LIT_INCONCLUSIVE, .reason = lit_incomplete_reason};
    if (lit_result_evidence(result) != LIT_NO_EVIDENCE)
        return (LitJudgement){LIT_PASS, lit_result_evidence(result)};
    return (LitJudgement){LIT_INCONCLUSIVE, .reason = why_inconclusive(result)};
}

double lit_result_confidence(const LitResult *result)
{
    return result->control.fires_anywhere ? 0 : MIN(1 - exp2(-(double)result->control.sightings), LIT_MAX_CONFIDENCE);
}

json_t *lit_json_strings(char *const *strings)
{
    json_t *array = json_array();
    for (char *const *string = strings; string && *string; string++)
        json_array_append_new(array, json_string(*string));
    return array;
}

static json_t *outcomes_of(const LitResult *result)
{
    json_t *outcomes = json_array();
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        json_array_append_new(
            outcomes, json_pack("{ss sI ss sI so* sO*}", "state", outcome->state, "count", (json_int_t)outcome->count,
                                "class", outcome->class, "launches", (json_int_t)outcome->launches, "satisfies",
                                outcome->satisfies ? json_true() : NULL, "settings", outcome->settings));
    }
    return outcomes;
}

static json_t *control_of(const LitResult *result)
{
    if (!result->control.kind)
        return NULL;
    return json_pack("{ss sI sI sI}", "kind", result->control.kind, "instances", (json_int_t)result->control.instances,
                     "launches", (json_int_t)result->control.launches, "count", (json_int_t)result->control.count);
}

json_t *lit_result_record(const LitResult *result, const char *type)
{
    LitJudgement judgement = lit_judge(result);
    gboolean is_whole = judgement.verdict == LIT_FAIL || strcmp(type, "test") == 0;
    const struct {
        const char *key;
        json_t *value; /* NULL to leave the field out */
    } fields[] = {
        {"type", json_string(type)},
        {"name", json_string(result->name)},
        {"hash", json_string(result->hash)},
        {"family", json_string(result->family)},
        {"file", json_string(result->file)},
        {"verdict", json_string(lit_verdict_names[judgement.verdict])},
        {"evidence", json_string(lit_evidence_names[judgement.evidence])},
        {"reason", json_string(judgement.reason)},
        {"log", json_string(result->log)},
        {"excluded", judgement.verdict == LIT_SKIP ? json_string(result->excluded) : NULL},
        {"unclaimed", result->unclaimed ? lit_json_strings(result->unclaimed) : NULL},
        {"forbids", json_boolean(result->forbids)},
        {"needs_overlap", json_boolean(result->needs_overlap)},
        {"incomplete", result->is_incomplete ? json_true() : NULL},
        {"instances", json_integer((json_int_t)result->instances)},
        {"repeated_instances", result->repeated ? json_integer((json_int_t)result->repeated) : NULL},
        {"seconds", json_real(result->seconds)},
        {"outcomes", outcomes_of(result)},
        {"gave_up", json_integer((json_int_t)result->gave_up)},
        {"launches", json_integer((json_int_t)result->launches)},
        {"short_launches", json_integer((json_int_t)result->short_launches)},
        {"failing_launches", json_integer((json_int_t)result->failing_launches)},
        {"program", json_incref(json_object_get(result->program, "hash"))},
        {"overlapping", json_integer((json_int_t)result->overlapping)},
        {"meetings", json_integer(result->meetings)},
        {"sightings", json_integer((json_int_t)result->control.sightings)},
        {"confidence", result->control.kind ? json_real(lit_result_confidence(result)) : NULL},
        {"control", control_of(result)},
        {"threads", json_integer(result->threads)},
        {"work_groups", json_integer(result->work_groups)},
        {"units", json_integer(result->units)},
        {"folded", json_boolean(lit_result_is_folded(result))},
        {"folds", json_incref(result->folds)},
        {"settings", !is_whole          ? NULL
                     : result->settings ? json_incref(result->settings)
                                        : json_array()},
        {"description", is_whole ? json_string(result->description) : NULL},
        {"source", is_whole ? json_string(result->source) : NULL},
    };
    json_t *record = json_object();
    for (size_t f = 0; f < G_N_ELEMENTS(fields); f++)
        if (fields[f].value)
            json_object_set_new(record, fields[f].key, fields[f].value);
    return record;
}
