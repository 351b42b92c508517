#include "campaign/campaign.h"

#include "campaign/batch.h"

/* Drivers compile on one core. More workers than this would take too much memory. */
enum { BATCH_TESTS = 64, SMALL_BATCH_TESTS = 2, MAX_WORKERS = 2 };

typedef struct {
    LitWorker *worker; /* of the batch in hand */
    const LitRunOptions *options;
    const LitListener *listener;
    LitTuner *tuner;
    guint blamed;     /* tests that did not build */
    gint64 load_time; /* of all programs so far */
    gboolean is_interrupted;
    /* A device that cuts launches short steps through every part of a program, whichever one is asked for. */
    gboolean wants_small_programs;
} Campaign;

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

static void run_batch(Campaign *c, LitBatch batch);

/* Halves the batch until one test is left to blame, unless the harness alone fails too. */
static void bisect(Campaign *c, const LitLoad *failed)
{
    LitBatch batch = failed->batch;
    g_auto(LitLoad) harness = {{batch.subjects}, c->worker, c->options};
    if (batch.length > 1 && !batch.is_half)
        lit_load(&harness, 1);
    if (batch.length == 1 || harness.error) {
        for (guint s = 0; s < batch.length && !notice_interruption(c, harness.error); s++, c->blamed++)
            report_unrun(c, batch.subjects[s], failed->error);
        return;
    }
    guint blamed_before = c->blamed;
    gint64 load_time_before = c->load_time;
    guint half = batch.length / 2;
    run_batch(c, (LitBatch){batch.subjects, half, TRUE});
    run_batch(c, (LitBatch){batch.subjects + half, batch.length - half, TRUE});
    gboolean was_only_slow =
        failed->error->code == LIT_RUN_ERROR_TIMEOUT && c->load_time - load_time_before > failed->time_taken / 2;
    if (c->blamed == blamed_before && !was_only_slow && !c->is_interrupted && !batch.subjects[0]->unclaimed) {
        c->blamed++;
        c->listener->incident(failed->error, c->listener->data);
    }
}

/* Returns whether the worker still has the program. */
static gboolean run_test(Campaign *c, const LitCasting *casting)
{
    g_autoptr(LitResult) result = lit_subject_result(casting->subject, c->options);
    g_autoptr(GError) error = NULL;
    gboolean ok = lit_trial_run(casting, c->worker, c->tuner, c->options, c->listener, result, &error);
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
static guint run_program(Campaign *c, const LitLoad *load)
{
    c->worker = load->worker;
    c->load_time += load->time_taken;
    if (load->error) {
        if (!notice_interruption(c, load->error))
            bisect(c, load);
        return load->batch.length;
    }
    guint done = 0;
    for (gboolean ok = TRUE; ok && done < load->batch.length && load->batch.length <= program_limit(c); done++)
        ok = run_test(c, &load->castings[done]);
    return done;
}

static void run_batch(Campaign *c, LitBatch batch)
{
    for (guint done = 0; done < batch.length && !c->is_interrupted;) {
        g_auto(LitLoad) load = {
            {batch.subjects + done, MIN(batch.length - done, program_limit(c)), batch.is_half}, c->worker, c->options};
        lit_load(&load, 1);
        done += run_program(c, &load);
    }
}

/* All are built before any runs, since a test needs the cores to itself. */
static void run_batches(Campaign *c, const LitBatch *batches, LitWorker *const *workers, int count)
{
    LitLoad loads[MAX_WORKERS] = {0};
    for (int w = 0; w < count; w++)
        loads[w] = (LitLoad){batches[w], workers[w], c->options};
    gboolean is_ahead = !c->wants_small_programs;
    if (is_ahead)
        lit_load(loads, count);
    for (int w = 0; w < count; w++) {
        guint done = is_ahead && !c->is_interrupted ? run_program(c, &loads[w]) : 0;
        run_batch(c, (LitBatch){batches[w].subjects + done, batches[w].length - done});
        lit_load_clear(&loads[w]);
    }
}

void lit_campaign_run(const GPtrArray *subjects, LitWorker *worker, const LitRunOptions *options,
                      const LitListener *listener)
{
    g_autoptr(LitTuner) tuner = lit_tuner_new(&options->target, &options->fixed);
    Campaign c = {worker, options, listener, tuner};
    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    for (guint s = 0; s < subjects->len; s++) {
        if (lit_subject_can_run(subjects->pdata[s]))
            g_ptr_array_add(runnable, subjects->pdata[s]);
        else
            report_unrun(&c, subjects->pdata[s], NULL);
    }
    g_autoptr(GArray) batches = lit_batches(runnable, BATCH_TESTS);
    g_autoptr(LitWorker) second = lit_worker_new_like(worker);
    /* A device of its own may admit only one process at a time. */
    guint n_workers = options->device->is_cpu && options->device->host_cores > 1 ? MAX_WORKERS : 1;
    for (guint b = 0; b < batches->len && !c.is_interrupted; b += n_workers)
        run_batches(&c, &g_array_index(batches, LitBatch, b), (LitWorker *[]){worker, second},
                    (int)MIN(n_workers, batches->len - b));
}
