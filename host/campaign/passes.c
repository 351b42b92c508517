#include "campaign/passes.h"

#include "campaign/order/order.h"

static gboolean has_no_control(const LitSubject *subject)
{
    return !subject->result->control;
}

static gboolean awaits_control(const LitSubject *subject)
{
    return subject->awaits_control;
}

static gboolean is_cut_off(const LitSubject *subject)
{
    return subject->is_cut_off;
}

static GPtrArray *open_tests(const LitJournal *journal, gboolean (*property)(const LitSubject *), gboolean wanted)
{
    GPtrArray *open = g_ptr_array_new();
    for (guint s = 0; s < journal->subjects->len; s++) {
        LitSubject *subject = journal->subjects->pdata[s];
        if (!subject->result->is_finished && property(subject) == wanted)
            g_ptr_array_add(open, subject);
    }
    return open;
}

/* Returns FALSE if the run must end. */
static gboolean run_opening(LitQueue *queue, const LitJournal *journal)
{
    const LitRunOptions *options = &journal->request->options;
    g_autoptr(GPtrArray) subjects = open_tests(journal, has_no_control, TRUE);
    g_autoptr(GArray) batches = lit_opening(subjects, &options->target);
    gboolean goes_on = lit_queue_run(queue, batches);
    /* A pass must rest on launches that the control has shared. */
    for (guint s = 0; s < subjects->len; s++) {
        LitSubject *subject = subjects->pdata[s];
        if (subject->result->launches && !subject->result->is_finished && !subject->result->forbidden)
            lit_subject_start_over(subject, options);
    }
    return goes_on;
}

static void run_all(LitQueue *queue, const LitJournal *journal, LitSchedule *schedule)
{
    const LitRunOptions *options = &journal->request->options;
    guint builders = lit_queue_builders(queue);
    g_autoptr(GPtrArray) subjects = open_tests(journal, is_cut_off, FALSE);
    g_autoptr(GArray) batches = options->is_one_pass ? lit_batches(subjects, builders)
                                                     : lit_batches_by_news(subjects, &options->target, builders);
    /* These come last, in case they take the machine down again. */
    g_autoptr(GPtrArray) cut_off = open_tests(journal, is_cut_off, TRUE);
    g_autoptr(GArray) last = lit_batches(cut_off, builders);
    g_array_append_vals(batches, last->data, last->len);
    while (lit_queue_run(queue, batches) && journal->summary.not_run && lit_schedule_next_pass(schedule)) {
    }
}

void lit_run_passes(LitJournal *journal, LitRig rig)
{
    const LitRunOptions *options = &journal->request->options;
    for (guint s = 0; s < journal->subjects->len; s++) {
        LitSubject *subject = journal->subjects->pdata[s];
        if (!subject->result->is_finished && !subject->can_run)
            lit_journal_finish(journal, subject);
    }
    lit_journal_progress(journal, 0);
    LitSchedule schedule = lit_schedule_start(journal->subjects, options->is_one_pass ? 0 : options->deadline);
    g_autofree LitQueue *queue = lit_queue_new(journal, rig, &schedule);
    /* Under a deadline, the first pass is as short as an opening. And resumed tests have their controls already. */
    g_autoptr(GPtrArray) fresh = open_tests(journal, awaits_control, TRUE);
    gboolean has_opening = !options->deadline && !options->is_one_pass && fresh->len;
    if (!has_opening || run_opening(queue, journal))
        run_all(queue, journal, &schedule);

    gboolean has_had_time =
        !journal->is_device_lost && !journal->has_failed_fast && !lit_worker_is_interrupted(rig.worker);
    for (guint s = 0; s < journal->subjects->len; s++) {
        LitSubject *subject = journal->subjects->pdata[s];
        const LitResult *result = subject->result;
        gboolean has_had_share = has_had_time && result->launches && (schedule.deadline || !subject->is_cut_off);
        if (!result->is_finished && (result->forbidden || has_had_share))
            lit_journal_finish(journal, subject);
    }
}
