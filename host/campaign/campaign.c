#include "campaign/campaign.h"

#include <string.h>

enum { BATCH_TESTS = 192, SMALL_BATCH_TESTS = 2 };

typedef struct {
    LitWorker *worker;
    const LitRunOptions *options;
    const LitListener *listener;
    guint blamed;     /* tests that did not build */
    gint64 load_time; /* of all programs so far */
    gboolean is_interrupted;
    /* A device that cuts launches short steps through every part of a program, whichever one is asked for. */
    gboolean wants_small_programs;
} Campaign;

/* Tests that share a program. */
typedef struct {
    LitSubject *const *subjects;
    guint length;
    gboolean is_half; /* of a batch that failed, though the harness alone did not */
} Batch;

static gboolean notice_interruption(Campaign *c, const GError *error)
{
    c->is_interrupted |= g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED);
    return c->is_interrupted;
}

static void report_unrun(Campaign *c, const LitSubject *subject, const GError *error)
{
    g_autoptr(LitResult) result = lit_subject_result(subject, c->options);
    if (error)
        lit_subject_blame(subject, result, error);
    c->listener->result(subject, result, c->listener->data);
}

static gboolean build(Campaign *c, const LitProgram *program, gboolean is_unclaimed, GError **error)
{
    const LitDeviceInfo *device = c->options->device;
    g_autofree char *source = lit_program_source(program);
    g_autoptr(GError) cause = NULL;
    if (lit_worker_build(c->worker, device, source, device->language, &cause))
        return TRUE;
    /* A 3.0 compiler hides what its device does not claim, but may show it as OpenCL C 2.0. */
    g_autoptr(GError) second_cause = NULL;
    if (is_unclaimed && cause->code == LIT_RUN_ERROR_BUILD &&
        lit_worker_build(c->worker, device, source, 2, &second_cause))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

/* Builds the first `length` tests of the batch, perhaps none, and says where each is in the program. */
static gboolean load(Campaign *c, Batch batch, guint length, LitCasting *castings, GError **error)
{
    LitShape shape = batch.subjects[0]->shape;
    g_autoptr(LitProgram) program = lit_program_new(shape, &c->options->target);
    for (guint s = 0; s < length; s++) {
        const LitSubject *subject = batch.subjects[s];
        castings[s] = (LitCasting){subject, lit_program_add(program, subject->entry->test)};
        if (subject->twin)
            castings[s].twin = lit_program_add(program, subject->twin);
    }
    if (!build(c, program, batch.subjects[0]->unclaimed != 0, error))
        return FALSE;
    LitLaunch idle;
    lit_launch_plan_idle(&idle, shape);
    g_autofree LitCounts *counts = lit_worker_launch(c->worker, &idle, NULL, error);
    return counts != NULL;
}

static void run_batch(Campaign *c, Batch batch);

/* Halves the batch until one test is left to blame, unless the harness alone fails too. */
static void bisect(Campaign *c, Batch batch, const GError *error, gint64 time_taken)
{
    g_autoptr(GError) of_harness = NULL;
    if (batch.length == 1 || (!batch.is_half && !load(c, batch, 0, NULL, &of_harness))) {
        for (guint s = 0; s < batch.length && !notice_interruption(c, of_harness); s++, c->blamed++)
            report_unrun(c, batch.subjects[s], error);
        return;
    }
    guint blamed_before = c->blamed;
    gint64 load_time_before = c->load_time;
    guint half = batch.length / 2;
    run_batch(c, (Batch){batch.subjects, half, TRUE});
    run_batch(c, (Batch){batch.subjects + half, batch.length - half, TRUE});
    gboolean was_only_slow = error->code == LIT_RUN_ERROR_TIMEOUT && c->load_time - load_time_before > time_taken / 2;
    if (c->blamed == blamed_before && !was_only_slow && !c->is_interrupted && !batch.subjects[0]->unclaimed) {
        c->blamed++;
        c->listener->incident(error, c->listener->data);
    }
}

/* Returns whether the worker still has the program. */
static gboolean run_test(Campaign *c, const LitCasting *casting)
{
    g_autoptr(LitResult) result = lit_subject_result(casting->subject, c->options);
    g_autoptr(GError) error = NULL;
    gboolean ok = lit_trial_run(casting, c->worker, c->options, c->listener, result, &error);
    /* An interruption takes no failure back, but leaves any other verdict open. */
    if (notice_interruption(c, error) && !lit_result_forbidden(result))
        return FALSE;
    c->wants_small_programs |= ok && result->short_launches > 0;
    if (!ok)
        lit_subject_blame(casting->subject, result, error);
    c->listener->result(casting->subject, result, c->listener->data);
    return ok;
}

static guint program_limit(const Campaign *c)
{
    return c->wants_small_programs ? SMALL_BATCH_TESTS : BATCH_TESTS;
}

/* Returns how many tests it dealt with. The others need a new program. */
static guint run_program(Campaign *c, Batch batch)
{
    g_autofree LitCasting *castings = g_new0(LitCasting, batch.length);
    g_autoptr(GError) error = NULL;
    gint64 start = g_get_monotonic_time();
    gboolean is_loaded = load(c, batch, batch.length, castings, &error);
    gint64 time_taken = g_get_monotonic_time() - start;
    c->load_time += time_taken;
    if (!is_loaded) {
        if (!notice_interruption(c, error))
            bisect(c, batch, error, time_taken);
        return batch.length;
    }
    guint done = 0;
    for (gboolean ok = TRUE; ok && done < batch.length && batch.length <= program_limit(c); done++)
        ok = run_test(c, &castings[done]);
    return done;
}

static void run_batch(Campaign *c, Batch batch)
{
    for (guint done = 0; done < batch.length && !c->is_interrupted;)
        done +=
            run_program(c, (Batch){batch.subjects + done, MIN(batch.length - done, program_limit(c)), batch.is_half});
}

static gboolean can_share_program(const LitSubject *a, const LitSubject *b)
{
    return memcmp(&a->shape, &b->shape, sizeof a->shape) == 0 && a->unclaimed == b->unclaimed;
}

void lit_campaign_run(const GPtrArray *subjects, LitWorker *worker, const LitRunOptions *options,
                      const LitListener *listener)
{
    Campaign c = {worker, options, listener};
    GQueue waiting = G_QUEUE_INIT;
    for (guint s = 0; s < subjects->len; s++) {
        if (lit_subject_can_run(subjects->pdata[s]))
            g_queue_push_tail(&waiting, subjects->pdata[s]);
        else
            report_unrun(&c, subjects->pdata[s], NULL);
    }
    while (waiting.length > 0) {
        LitSubject *members[BATCH_TESTS] = {g_queue_pop_head(&waiting)};
        guint length = 1;
        for (GList *link = waiting.head, *next; link && length < BATCH_TESTS; link = next) {
            next = link->next;
            if (can_share_program(members[0], link->data)) {
                members[length++] = link->data;
                g_queue_delete_link(&waiting, link);
            }
        }
        run_batch(&c, (Batch){members, length});
    }
}
