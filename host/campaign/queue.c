#include "campaign/queue.h"

#include "campaign/checks.h"
#include "campaign/recovery.h"
#include "campaign/signals.h"
#include "campaign/trial.h"

/* Drivers compile on one core. More workers than this would take too much memory. */
enum { SMALL_BATCH_TESTS = 2, MAX_WORKERS = 2 };

/* A batch to load, a program to run, or, once the load has an error, a failure to recover from. */
typedef struct {
    LitLoad load;
    LitFailure failure;
    guint suspect;       /* the test that pays if the device is lost */
    guint blamed_before; /* blamed_like(), when the batch was halved */
} Work;

struct LitQueue {
    GQueue work; /* the first is next */
    LitJournal *journal;
    const LitRunOptions *options;
    LitTuner *tuner;
    LitSizer *sizer;
    LitWorker *workers[MAX_WORKERS];
    guint n_workers;
    const LitSchedule *schedule;
    guint blamed;                            /* tests and incidents */
    guint timed_out;                         /* those of them that had a time-out */
    guint failed_probes, losses, lost_links; /* in a row */
    gboolean is_cut; /* by an interruption, the deadline, the loss of the device or --fail-fast */
    /* A device that cuts launches short steps through every part of a program, whichever one is asked for. */
    guint most_tests;
};

static void work_free(gpointer work)
{
    lit_load_clear(&((Work *)work)->load);
    g_free(work);
}

static gboolean must_end(LitQueue *q)
{
    q->is_cut |= q->options->deadline && g_get_monotonic_time() >= q->options->deadline;
    q->is_cut |= q->journal->has_failed_fast;
    return q->is_cut;
}

/* Puts the work's tests from `first` to before `end` at the head of the queue, as a new batch. */
static void push_part(LitQueue *q, const Work *whole, guint first, guint end, gboolean is_half)
{
    if (first == end)
        return;
    LitBatch batch = whole->load.batch;
    batch.subjects += first;
    batch.length = end - first;
    Work part = {.load = lit_load_of(batch, whole->load.worker, q->options), .failure.is_half = is_half};
    g_queue_push_head(&q->work, g_memdup2(&part, sizeof part));
}

static void push_rest(LitQueue *q, const Work *work, guint first)
{
    push_part(q, work, first, work->load.batch.length, work->failure.is_half);
}

/* Returns whether the expectations do not list the error. */
static gboolean blame(LitQueue *q, LitSubject *subject, const LitLoad *load)
{
    q->blamed++;
    q->timed_out += load->error->code == LIT_RUN_ERROR_TIMEOUT;
    if (subject->result->is_finished)
        return FALSE;
    lit_subject_blame(subject, load->program, load->error);
    lit_journal_finish(q->journal, subject);
    const LitResult *result = subject->result;
    return !result->error ||
           !lit_expectation_of(q->journal->request->expectations, result, LIT_EXPECT_ERROR, result->error);
}

static void blame_suspect(LitQueue *q, const Work *work)
{
    q->losses += blame(q, work->load.batch.subjects[work->suspect], &work->load);
    push_rest(q, work, work->suspect + 1);
    if ((q->losses >= LIT_MAX_LOSSES || q->failed_probes >= LIT_MAX_FAILED_PROBES) && q->journal->summary.not_run) {
        q->is_cut = TRUE;
        lit_journal_incident(q->journal, work->load.error, TRUE);
    }
}

/* This opens the next link too, so that the wait is not taken for a slow build. */
static void reconnect(LitQueue *q, LitWorker *worker, const GError *loss, LitSubject *cut_off)
{
    g_autoptr(GError) error = loss->code == LIT_RUN_ERROR_NO_LINK ? g_error_copy(loss) : NULL;
    if (!error) {
        lit_journal_link_lost(q->journal, loss, cut_off);
        if (++q->lost_links >= LIT_MAX_LOSSES)
            lit_run_error_set(&error, LIT_RUN_ERROR_NO_LINK, "the link was lost again and again", NULL);
        else
            lit_worker_start(worker, &error);
    }
    q->is_cut |= error != NULL;
    if (error && lit_is_link_error(error->code))
        lit_journal_link_dead(q->journal, error);
}

/* The test may be what takes the machine down, so the run goes on without it. But where nothing is saved, nothing could
 * make up for it later. */
static void go_on_after_link(LitQueue *q, const Work *work)
{
    gboolean skips = q->journal->request->view || q->journal->counts_for_whole;
    q->blamed += skips;
    reconnect(q, work->load.worker, work->load.error, skips ? work->load.batch.subjects[work->suspect] : NULL);
    push_rest(q, work, work->suspect + skips);
}

static LitProbe probe(LitQueue *q, const Work *work, LitGeometry geometry, gboolean is_unclaimed)
{
    g_auto(LitLoad) harness = {
        .geometry = geometry, .is_unclaimed = is_unclaimed, .worker = work->load.worker, .options = q->options};
    lit_load((LitLoad *[]){&harness}, 1);
    q->is_cut |= g_error_matches(harness.error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED);
    if (harness.error && lit_is_link_error(harness.error->code)) {
        reconnect(q, harness.worker, harness.error, NULL);
        return LIT_PROBE_UNTRIED;
    }
    /* A tool's failure says nothing of the driver's, nor the reverse. */
    if (harness.error && (harness.error->code == LIT_RUN_ERROR_TOOL) != (work->load.error->code == LIT_RUN_ERROR_TOOL))
        return LIT_PROBE_WORKED;
    return harness.error ? LIT_PROBE_FAILED : LIT_PROBE_WORKED;
}

/* The failures so far that could explain the work's. */
static guint blamed_like(const LitQueue *q, const Work *work)
{
    return work->load.error->code == LIT_RUN_ERROR_TIMEOUT ? q->timed_out : q->blamed;
}

static void build_smaller(LitQueue *q, LitBatch batch)
{
    gsize ceiling = q->sizer->ceiling;
    lit_sizer_timed_out(q->sizer, lit_batch_size(batch, &q->options->target));
    if (q->sizer->ceiling < ceiling)
        lit_note((q->journal->whole ? q->journal->whole : q->journal)->request,
                 "a program of %u tests outlasted the timeout, though its halves did not; later ones are smaller",
                 batch.length);
}

/* Takes one step. Returns whether the work is back on the queue. */
static gboolean recover(LitQueue *q, Work *work)
{
    LitFailure *failure = &work->failure;
    LitBatch batch = work->load.batch;
    failure->cause = work->load.error->code;
    failure->is_last_test = q->journal->summary.not_run == 1;
    failure->is_explained = blamed_like(q, work) > work->blamed_before;
    LitRecoveryStep step = lit_recovery_step(failure);
    if (failure->place != LIT_IN_TEST && !failure->are_halves_done && step != LIT_PROBE_DEVICE)
        q->failed_probes = failure->device == LIT_PROBE_FAILED ? q->failed_probes + 1 : 0;
    gboolean comes_back = step == LIT_PROBE_DEVICE || step == LIT_PROBE_HARNESS || step == LIT_HALVE;
    if (comes_back)
        g_queue_push_head(&q->work, work);

    switch (step) {
    case LIT_STOP:
        q->is_cut = TRUE;
        break;
    case LIT_RECONNECT:
        go_on_after_link(q, work);
        break;
    case LIT_PROBE_DEVICE:
        failure->device = probe(q, work, (LitGeometry){.slots = 1, .lanes = 1}, FALSE);
        break;
    case LIT_PROBE_HARNESS:
        failure->harness = probe(q, work, work->load.geometry, work->load.is_unclaimed);
        break;
    case LIT_BLAME_FIRST:
        blame_suspect(q, work);
        break;
    case LIT_BLAME_ALL:
        for (guint s = 0; s < batch.length; s++)
            blame(q, batch.subjects[s], &work->load);
        break;
    case LIT_HALVE:
        failure->are_halves_done = TRUE; /* by the time that the work is at the head again */
        work->blamed_before = blamed_like(q, work);
        push_part(q, work, batch.length / 2, batch.length, TRUE);
        push_part(q, work, 0, batch.length / 2, TRUE);
        break;
    case LIT_BUILD_SMALLER:
        build_smaller(q, batch);
        break;
    case LIT_REPORT_INCIDENT:
        q->blamed++;
        lit_journal_incident(q->journal, work->load.error, FALSE);
        break;
    case LIT_MOVE_ON:
        break;
    }
    return comes_back;
}

static gboolean run_time_slice(LitQueue *q, const Work *work, guint index, GError **error)
{
    const LitLoad *load = &work->load;
    LitSubject *subject = load->batch.subjects[index];
    const LitResult *result = subject->result;
    guint64 launches = result->launches;
    LitTrial *trial = lit_trial_start(&load->tests[index], load->worker, q->tuner, q->journal);
    gboolean is_done = FALSE;
    while (!*error && !(is_done = lit_journal_stops_at(q->journal, result) || lit_trial_is_done(trial)) &&
           (load->batch.is_opening
                ? lit_glance_wants_more(result)
                : lit_schedule_wants_more(q->schedule, result->launches, lit_trial_seconds(trial)))) {
        lit_trial_round(trial, error);
        lit_journal_progress(q->journal, lit_trial_share_done(trial));
    }
    is_done = lit_trial_settle(trial, error) && !*error && (is_done || lit_journal_stops_at(q->journal, result));
    lit_trial_end(trial);

    /* Only a failure needs no control. */
    if (is_done && load->batch.is_opening && !result->forbidden) {
        lit_subject_seek_control(subject, q->options);
        is_done = !result->control;
    }
    /* A resumed run would build its pass on the opening's launches, which no control has shared. */
    gboolean has_news = result->launches > launches && (!load->batch.is_opening || result->forbidden);
    if (is_done)
        lit_journal_finish(q->journal, subject);
    else if (has_news && (!*error || lit_is_unanswered((*error)->code)))
        lit_journal_save(q->journal, subject);
    if (*error)
        return FALSE;
    q->failed_probes = q->losses = q->lost_links = 0;
    q->most_tests = result->short_launches ? SMALL_BATCH_TESTS : q->most_tests;
    return TRUE;
}

/* For when none of the batch has had its turn, so that all the others come after it. */
static void put_culprit_first(Work *work, LitSubject *culprit)
{
    LitSubject **subjects = work->load.batch.subjects;
    guint place = 0;
    while (subjects[place] != culprit)
        place++;
    subjects[place] = subjects[0];
    subjects[0] = culprit;
    work->suspect = 0;
    work->failure.place = LIT_IN_TEST;
}

/* Returns whether the work is back on the queue. */
static gboolean run_program(LitQueue *q, Work *work)
{
    LitBatch batch = work->load.batch;
    guint s = 0;
    for (; s < batch.length && batch.length <= q->most_tests && !must_end(q); s++) {
        if (lit_schedule_is_due(q->schedule, batch.subjects[s]) && !run_time_slice(q, work, s, &work->load.error)) {
            work->failure.place = LIT_IN_TEST;
            work->suspect = s;
            return recover(q, work);
        }
    }
    /* Programs of a few tests each would make a slow opening. */
    if (!batch.is_opening)
        push_rest(q, work, s);
    return FALSE;
}

/* Its length if no test is due. */
static guint first_due(const LitQueue *q, LitBatch batch)
{
    guint s = 0;
    while (s < batch.length && !lit_schedule_is_due(q->schedule, batch.subjects[s]))
        s++;
    return s;
}

/* Loads that many from the head of the queue, at the same time. */
static void load_next(LitQueue *q, guint count)
{
    LitLoad *loads[MAX_WORKERS] = {0};
    for (guint w = 0; w < count; w++)
        loads[w] = &((Work *)g_queue_peek_nth(&q->work, w))->load;
    lit_load(loads, count);
    for (guint w = 0; w < count; w++) {
        Work *work = g_queue_peek_nth(&q->work, w);
        work->failure.place = work->load.is_built ? LIT_IN_FIRST_LAUNCH : LIT_IN_BUILD;
        work->failure.tests = work->load.batch.length;
        work->failure.is_unclaimed = work->load.is_unclaimed;
        work->suspect = first_due(q, work->load.batch);
        if (!work->load.error)
            lit_sizer_built(q->sizer, lit_batch_size(work->load.batch, &q->options->target), work->load.build_time);
        if (work->load.culprit)
            put_culprit_first(work, work->load.culprit);
    }
}

static guint tests_that_fit(const LitQueue *q, LitBatch batch)
{
    batch.length = MIN(batch.length, q->most_tests);
    return lit_batch_fitting(batch, &q->options->target, q->sizer->limit);
}

static void work_off(LitQueue *q)
{
    while (q->work.length && !must_end(q)) {
        Work *work = g_queue_pop_head(&q->work);
        LitBatch batch = work->load.batch;
        guint fitting = 0;
        gboolean comes_back = FALSE;
        if (work->load.error) {
            comes_back = recover(q, work);
        } else if (work->load.is_built) {
            comes_back = run_program(q, work);
        } else if ((fitting = tests_that_fit(q, batch)) < batch.length) {
            push_rest(q, work, fitting);
            push_part(q, work, 0, fitting, work->failure.is_half);
        } else if ((comes_back = first_due(q, batch) < batch.length)) {
            g_queue_push_head(&q->work, work);
            load_next(q, 1);
        }
        if (!comes_back)
            work_free(work);
    }
    g_queue_clear_full(&q->work, work_free);
}

/* All are built before any runs, since a test needs the cores to itself. A batch has the same worker in each pass,
 * which has kept its program. */
static void run_batches(LitQueue *q, LitBatch *batches, guint count)
{
    for (guint b = 0; b < count; b++) {
        lit_batch_drop_errors(&batches[b]);
        if (first_due(q, batches[b]) == batches[b].length)
            continue;
        Work work = {.load = lit_load_of(batches[b], q->workers[b], q->options)};
        g_queue_push_tail(&q->work, g_memdup2(&work, sizeof work));
    }
    if (q->work.length && q->most_tests == G_MAXUINT)
        load_next(q, q->work.length);
    work_off(q);
}

/* Finds the controls of that many batches, and cuts them to size. Returns FALSE if the run ends meanwhile. */
static gboolean make_ready(LitQueue *q, GArray *batches, guint first, guint count)
{
    for (guint b = first; b < MIN(first + count, batches->len); b++) {
        LitBatch batch = g_array_index(batches, LitBatch, b);
        lit_seek_controls(batch.subjects, batch.is_opening ? 0 : batch.length, q->options);
        lit_batches_fit(batches, b, &q->options->target, q->sizer->limit);
    }
    q->is_cut |= lit_stop != 0;
    return !must_end(q);
}

gboolean lit_queue_run(LitQueue *q, GArray *batches)
{
    for (guint b = 0; b < batches->len && !must_end(q) && make_ready(q, batches, b, q->n_workers); b += q->n_workers)
        run_batches(q, &g_array_index(batches, LitBatch, b), MIN(q->n_workers, batches->len - b));
    return !must_end(q);
}

LitQueue *lit_queue_new(LitJournal *journal, LitRig rig, const LitSchedule *schedule)
{
    const LitRunOptions *options = &journal->request->options;
    /* A device of its own may admit only one process at a time. And of two links, each would cost a test. */
    gboolean takes_two =
        options->device->is_cpu && options->device->host_cores > 1 && !lit_worker_is_remote(rig.worker);
    LitQueue q = {.journal = journal,
                  .options = options,
                  .tuner = rig.tuner,
                  .sizer = rig.sizer,
                  .schedule = schedule,
                  .workers = {rig.worker, rig.second},
                  .n_workers = takes_two ? MAX_WORKERS : 1,
                  .most_tests = G_MAXUINT};
    return g_memdup2(&q, sizeof q);
}

guint lit_queue_builders(const LitQueue *q)
{
    return q->n_workers;
}
