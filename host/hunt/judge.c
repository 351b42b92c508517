#include "hunt/judge.h"

#include "campaign/batch.h"
#include "hunt/causes.h"
#include "hunt/traits.h"
#include "record/error.h"
#include "review/known_bugs.h"
#include "rewrite/shrink/shrink.h"
#include "syntax/hash.h"

enum {
    ENOUGH_FAILURES = 4, /* launches, to tell how rare the failure is */
    LEAST_FAILURES = 2,  /* for a step to count, so that the failure does not fade step by step */
    /* Of the failures that a step would show if it kept the rate. It misses the least with a chance of 9%, and once the
     * judge is patient, of less than one in 10,000. */
    HASTY_FAILURES = 4,
    PATIENT_FAILURES = 12,
    LEAST_RARITY = 30000, /* the tuner needs some launches to find its settings */
    MOST_FADING = 16,
    CERTAIN_INSTANCES = 1000,
    RARE = 200000, /* from here on the tuner needs a control to learn from */
    TESTS_IN_BATCH = 48,
    TESTS_FOR_A_KERNEL = 4,
    TESTS_FOR_A_PROGRAM = 10, /* take as long to build as an empty one does */
};

static const gint64 least_patience = 100 * G_TIME_SPAN_MILLISECOND;

/* Each step that keeps a hang costs this much. The last run has the whole timeout. */
static const gint64 hang_in_build = 5 * G_TIME_SPAN_SECOND, hang_in_launch = 2 * G_TIME_SPAN_SECOND;

gboolean lit_is_finding(const LitResult *result)
{
    return result->verdict == LIT_FAIL ||
           (result->verdict == LIT_ERROR && lit_error_break(result).kind != LIT_BREAK_NONE);
}

static GPtrArray *bugs_like(const LitJudge *judge, const LitTest *test)
{
    g_autofree char *traits = lit_all_traits(test, TRUE);
    return lit_known_bugs_like(judge->reducer->journal->header, traits, LIT_EXPECT_FAIL);
}

static void take_rate(LitJudge *judge, const LitResult *failure)
{
    judge->rarity = CLAMP(failure->instances / MAX(failure->failing_launches, 1), LEAST_RARITY, judge->most_rarity);
    judge->wait =
        MAX(judge->wait, (gint64)(failure->seconds * G_USEC_PER_SEC / (double)MAX(failure->failing_launches, 1)));
    judge->is_certain = judge->signature ? !failure->instances : failure->forbidden == failure->instances;
}

static const char *commonest_failure(const LitResult *result)
{
    const LitOutcome *commonest = NULL;
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        if (outcome->is_forbidden && (!commonest || outcome->count > commonest->count))
            commonest = outcome;
    }
    return commonest ? commonest->state : NULL;
}

LitTest *lit_judge_question(const LitJudge *judge, const LitTest *test, const LitResult *result)
{
    return lit_test_asking(test, "reduced", judge->signature ? result->outcome : commonest_failure(result));
}

LitJudge lit_judge_new(const LitReducer *reducer, const LitSubject *subject)
{
    const LitResult *failure = subject->result;
    LitJudge judge = {.reducer = reducer,
                      .signature = lit_failure_signature(failure),
                      .is_broken = failure->cause != NULL,
                      .is_known = failure->cause && lit_known_bug_of(failure),
                      .is_hang = lit_error_break(failure).kind == LIT_BREAK_HANG,
                      .omits_controls = !failure->control && (!failure->forbidden || failure->is_direct),
                      .most_rarity = G_MAXUINT64,
                      .rejected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    judge.like_bugs = bugs_like(&judge, subject->entry->test);
    take_rate(&judge, failure);
    judge.most_rarity = judge.rarity * MOST_FADING;
    return judge;
}

void lit_judge_clear(LitJudge *judge)
{
    g_free(judge->signature);
    g_ptr_array_unref(judge->like_bugs);
    g_hash_table_unref(judge->rejected);
}

gboolean lit_judge_has_time(const LitJudge *judge)
{
    return lit_journal_has_time(judge->reducer->journal);
}

gboolean lit_judge_grow_patient(LitJudge *judge)
{
    if (judge->is_patient || judge->is_certain)
        return FALSE;
    judge->is_patient = TRUE;
    g_hash_table_remove_all(judge->rejected);
    return TRUE;
}

static LitRunOptions options_of(const LitJudge *judge)
{
    LitRunOptions options = judge->reducer->journal->request->options;
    guint64 failures = judge->is_patient ? PATIENT_FAILURES : HASTY_FAILURES;
    options.iterations = judge->is_certain ? CERTAIN_INSTANCES : judge->rarity * failures;
    /* Given a time and a control, the tuner goes for hits and not for speed, as it did when the test first failed. */
    options.time_per_test = judge->is_patient ? MAX(judge->wait * PATIENT_FAILURES, least_patience) : 0;
    options.is_effort_stated = TRUE;
    options.enough_failures = ENOUGH_FAILURES;
    options.omits_controls = judge->omits_controls || (!judge->signature && !judge->is_patient && judge->rarity < RARE);
    options.build_limit = judge->is_hang ? hang_in_build : 0;
    /* A step may make a miscompiled loop endless. */
    options.launch_limit = judge->is_hang ? hang_in_launch : hang_in_build;
    return options;
}

static gboolean resembles_another_bug(const LitJudge *judge, const LitTest *test)
{
    g_autoptr(GPtrArray) bugs = bugs_like(judge, test);
    for (guint b = 0; b < bugs->len; b++)
        if (!g_ptr_array_find(judge->like_bugs, bugs->pdata[b], NULL))
            return TRUE;
    return FALSE;
}

LitSubject *lit_judge_admit(const LitJudge *judge, LitTest *test, gboolean is_same_code)
{
    if (!test)
        return NULL;
    g_autoptr(LitEntry) entry = lit_entry_new(NULL, "reduced", test);
    g_autofree char *hash = lit_test_hash(test);
    if (g_hash_table_contains(judge->rejected, hash) ||
        (!is_same_code && !judge->signature && resembles_another_bug(judge, test)))
        return NULL;
    LitRunOptions options = options_of(judge);
    g_autoptr(LitSubject) subject = lit_subject_new(entry, &options, NULL);
    gboolean is_fit = subject && subject->can_run && !subject->result->race && !subject->result->hangs &&
                      (judge->signature || !test->proposition || lit_answer(subject->analysis) == LIT_ANSWER_NEVER);
    return is_fit ? g_steal_pointer(&subject) : NULL;
}

double lit_batch_load(const GPtrArray *subjects)
{
    if (subjects->len && lit_result_is_audit(((const LitSubject *)subjects->pdata[0])->result))
        return (double)subjects->len / TESTS_IN_BATCH;
    guint load = 0;
    for (guint s = 0; s < subjects->len; s++) {
        guint first = 0;
        while (first < s && !lit_can_share_program(subjects->pdata[first], subjects->pdata[s]))
            first++;
        load += first == s && s > 0 ? TESTS_FOR_A_PROGRAM : 0;
        load += ((const LitSubject *)subjects->pdata[s])->geometry.is_direct ? TESTS_FOR_A_KERNEL : 1;
    }
    return (double)load / TESTS_IN_BATCH;
}

/* Of several causes, some may go; but a new bug must not shrink to an old one. */
static gboolean keeps_cause(const LitJudge *judge, const LitResult *result)
{
    if (!result->cause || (!judge->is_known && lit_known_bug_of(result)))
        return FALSE;
    g_auto(GStrv) allowed = g_strsplit(judge->signature, LIT_CAUSE_SEPARATOR, -1);
    g_auto(GStrv) causes = lit_result_symptoms(result);
    for (char **cause = causes; *cause; cause++)
        if (!g_strv_contains((const char *const *)allowed, *cause))
            return FALSE;
    return TRUE;
}

gboolean lit_judge_convicts(const LitJudge *judge, const LitSubject *subject)
{
    const LitResult *result = subject->result;
    if (judge->is_broken)
        return keeps_cause(judge, result);
    if (!judge->signature)
        return result->failing_launches >= LEAST_FAILURES ||
               (result->forbidden && result->forbidden == result->instances);
    g_autofree char *signature = lit_error_signature(result);
    return g_strcmp0(signature, judge->signature) == 0;
}

void lit_judge_run(LitJudge *judge, GPtrArray *subjects)
{
    lit_tester_sample(judge->reducer->tester, judge->reducer->journal, options_of(judge), subjects, FALSE);
    for (guint s = 0; s < subjects->len; s++) {
        const LitSubject *subject = subjects->pdata[s];
        if (subject->result->is_finished && !lit_judge_convicts(judge, subject))
            g_hash_table_add(judge->rejected, g_strdup(subject->result->hash));
    }
}

void lit_judge_follow(LitJudge *judge, const LitSubject *subject)
{
    take_rate(judge, subject->result);
    g_hash_table_add(judge->rejected, g_strdup(subject->result->hash));
}

LitSubject *lit_reducer_look(const LitReducer *reducer, LitEntry *entry, gboolean omits_control, GError **error)
{
    LitRunOptions options = reducer->journal->request->options;
    options.omits_controls = omits_control;
    options.iterations = 0;
    options.is_effort_stated = TRUE;
    options.time_per_test = reducer->look_time;
    options.enough_failures = 2ULL * ENOUGH_FAILURES;
    LitSubject *subject = lit_subject_new(entry, &options, error);
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_add(subjects, subject);
    if (subject)
        lit_tester_sample(reducer->tester, reducer->journal, options, subjects, FALSE);
    return subject;
}
