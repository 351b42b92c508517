#include "campaign/campaign.h"

#include "campaign/load.h"
#include "campaign/roster.h"

/* Drivers compile on one core. More workers than this would take too much memory. */
enum { SMALL_BATCH_TESTS = 2, MAX_WORKERS = 2 };

/* In a row. A device that cannot even run the harness is gone; one that comes back may just have met bad tests. */
enum { MAX_SILENCES = 3, MAX_LOSSES = 8 };

typedef struct {
    LitWorker *worker; /* of the batch in hand */
    const LitRunOptions *options;
    const LitListener *listener;
    LitTuner *tuner;
    LitRoster *roster;
    guint blamed;     /* tests that did not build */
    gint64 load_time; /* of all programs so far */
    guint silences, losses;
    gboolean is_cut; /* by an interruption, the deadline or the loss of the device */
    gboolean is_lost;
    /* A device that cuts launches short steps through every part of a program, whichever one is asked for. */
    gboolean wants_small_programs;
} Campaign;

static gboolean notice_interruption(Campaign *c, const GError *error)
{
    gboolean is_interrupted = g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED);
    c->is_cut |= is_interrupted;
    return is_interrupted;
}

static gboolean must_end(Campaign *c)
{
    c->is_cut |= c->options->deadline && g_get_monotonic_time() >= c->options->deadline;
    return c->is_cut;
}

static void count_loss(Campaign *c, const LitResult *result, const GError *error)
{
    c->losses += !c->listener->expects_error(result, c->listener->data);
    if ((c->losses < MAX_LOSSES && c->silences < MAX_SILENCES) || !lit_roster_open(c->roster))
        return;
    c->is_cut = c->is_lost = TRUE;
    c->listener->incident(error, TRUE, c->listener->data);
}

static void blame(Campaign *c, const LitSubject *subject, const GError *error, gboolean is_loss)
{
    LitResult *result = lit_roster_result(c->roster, subject);
    c->blamed++;
    if (!result)
        return;
    lit_subject_blame(subject, result, error);
    lit_roster_finish(c->roster, subject);
    if (is_loss)
        count_loss(c, result, error);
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
        for (guint s = 0; s < batch.length && !notice_interruption(c, harness.error); s++)
            blame(c, batch.subjects[s], failed->error, batch.length == 1 && failed->is_built);
        return;
    }
    guint blamed_before = c->blamed;
    gint64 load_time_before = c->load_time;
    guint half = batch.length / 2;
    run_batch(c, (LitBatch){batch.subjects, half, TRUE});
    run_batch(c, (LitBatch){batch.subjects + half, batch.length - half, TRUE});
    gboolean was_only_slow =
        failed->error->code == LIT_RUN_ERROR_TIMEOUT && c->load_time - load_time_before > failed->time_taken / 2;
    gboolean may_fail = failed->error->code == LIT_RUN_ERROR_LACK ||
                        (batch.subjects[0]->unclaimed && failed->error->code != LIT_RUN_ERROR_DRIVER);
    if (c->blamed == blamed_before && !was_only_slow && !c->is_cut && !may_fail) {
        c->blamed++;
        c->listener->incident(failed->error, FALSE, c->listener->data);
    }
}

/* Returns how many tests it dealt with. While the device is silent, only the next one pays for it. */
static guint handle_failed_load(Campaign *c, const LitLoad *failed)
{
    g_auto(LitLoad) probe = {{0}, c->worker, c->options};
    if (failed->error->code != LIT_RUN_ERROR_BUILD && lit_roster_open(c->roster) > 1)
        lit_load(&probe, 1);
    if (notice_interruption(c, failed->error) || notice_interruption(c, probe.error))
        return 0;
    c->silences = probe.error ? c->silences + 1 : 0;
    if (!probe.error) {
        bisect(c, failed);
        return failed->batch.length;
    }
    guint next = lit_roster_first_due(c->roster, failed->batch);
    blame(c, failed->batch.subjects[next], failed->error, TRUE);
    return next + 1;
}

/* Returns whether the worker still has the program. */
static gboolean take_turn(Campaign *c, const LitCasting *casting)
{
    LitResult *result = lit_roster_result(c->roster, casting->subject);
    guint64 launches = result->launches;
    g_autoptr(GError) error = NULL;
    LitTrial *trial = lit_trial_start(casting, c->worker, c->tuner, c->options, c->listener, result);
    gboolean is_done = FALSE;
    while (!error && !(is_done = lit_trial_is_done(trial)) &&
           lit_roster_wants_more(c->roster, result->launches, lit_trial_seconds(trial))) {
        lit_trial_round(trial, &error);
        c->listener->progress(lit_trial_share_done(trial), c->listener->data);
    }
    lit_trial_end(trial);

    if (error && !notice_interruption(c, error))
        blame(c, casting->subject, error, TRUE);
    else if (is_done)
        lit_roster_finish(c->roster, casting->subject);
    else if (result->launches > launches)
        c->listener->save(result, c->listener->data);
    if (error)
        return FALSE;
    c->silences = c->losses = 0;
    c->wants_small_programs |= result->short_launches > 0;
    return TRUE;
}

static guint program_limit(const Campaign *c)
{
    return c->wants_small_programs ? SMALL_BATCH_TESTS : G_MAXUINT;
}

/* Returns how many tests it dealt with. The others need a new program. */
static guint run_program(Campaign *c, const LitLoad *load)
{
    c->worker = load->worker;
    c->load_time += load->time_taken;
    if (load->error)
        return handle_failed_load(c, load);
    guint done = 0;
    for (gboolean ok = TRUE; ok && done < load->batch.length && load->batch.length <= program_limit(c); done++)
        if (!must_end(c) && lit_roster_is_due(c->roster, load->batch.subjects[done]))
            ok = take_turn(c, &load->castings[done]);
    return done;
}

static gboolean has_turns(const Campaign *c, LitBatch batch)
{
    return lit_roster_first_due(c->roster, batch) < batch.length;
}

static void run_batch(Campaign *c, LitBatch batch)
{
    for (guint done = 0; done < batch.length && !must_end(c);) {
        g_auto(LitLoad) load = {
            {batch.subjects + done, MIN(batch.length - done, program_limit(c)), batch.is_half}, c->worker, c->options};
        gboolean is_wanted = has_turns(c, load.batch);
        if (is_wanted)
            lit_load(&load, 1);
        done += is_wanted ? run_program(c, &load) : load.batch.length;
    }
}

/* All are built before any runs, since a test needs the cores to itself. A batch meets the same worker in each pass,
 * which has kept its program. */
static void run_batches(Campaign *c, const LitBatch *batches, LitWorker *const *workers, int n_batches)
{
    LitLoad loads[MAX_WORKERS] = {0};
    GPtrArray *members[MAX_WORKERS] = {0};
    int count = 0;
    for (int b = 0; b < n_batches; b++) {
        members[b] = lit_roster_without_errors(c->roster, batches[b]);
        LitBatch batch = {(LitSubject *const *)members[b]->pdata, members[b]->len};
        if (has_turns(c, batch))
            loads[count++] = (LitLoad){batch, workers[b], c->options};
    }
    gboolean is_ahead = count > 0 && !c->wants_small_programs;
    if (is_ahead)
        lit_load(loads, count);
    for (LitLoad *load = loads; load < loads + count; load++) {
        guint done = is_ahead && !must_end(c) ? run_program(c, load) : 0;
        run_batch(c, (LitBatch){load->batch.subjects + done, load->batch.length - done});
        lit_load_clear(load);
    }
    for (int b = 0; b < n_batches; b++)
        g_ptr_array_unref(members[b]);
}

void lit_campaign_run(const GPtrArray *subjects, const GPtrArray *results, LitWorker *worker,
                      const LitRunOptions *options, const LitListener *listener)
{
    g_autoptr(LitTuner) tuner = lit_tuner_new(&options->target, &options->fixed);
    g_autoptr(LitRoster) roster = lit_roster_new(subjects, results, options->deadline, listener);
    Campaign c = {worker, options, listener, tuner, roster};
    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    for (guint s = 0; s < subjects->len; s++) {
        if (lit_subject_can_run(subjects->pdata[s]))
            g_ptr_array_add(runnable, subjects->pdata[s]);
        else
            lit_roster_finish(roster, subjects->pdata[s]);
    }
    g_autoptr(GArray) batches = lit_batches(runnable);
    g_autoptr(LitWorker) second = lit_worker_new_like(worker);
    /* A device of its own may admit only one process at a time. */
    guint n_workers = options->device->is_cpu && options->device->host_cores > 1 ? MAX_WORKERS : 1;
    do {
        for (guint b = 0; b < batches->len && !must_end(&c); b += n_workers)
            run_batches(&c, &g_array_index(batches, LitBatch, b), (LitWorker *[]){worker, second},
                        (int)MIN(n_workers, batches->len - b));
    } while (!must_end(&c) && lit_roster_next_pass(roster));
    lit_roster_close(roster, !c.is_lost && !lit_worker_is_interrupted(worker));
}
