#include "hunt/hunt.h"

#include "campaign/resume.h"
#include "campaign/signals.h"
#include "hunt/admission.h"
#include "hunt/rounds.h"
#include "record/error.h"
#include "syntax/parse/parse.h"

#include <errno.h>
#include <string.h>

enum {
    ROUNDS_FOR_A_WORKER = 4, /* a driver keeps memory for each program that it has built */
    ENOUGH_FAILURES = 4,
};

/* A slow test would take the time of many others. */
static const double longest_test = 0.25;
static const gint64 last_look = 5 * G_TIME_SPAN_SECOND;

static size_t cost_of_reducing(gconstpointer subject)
{
    enum { SLOWNESS_OF_A_HANG = 10 };
    const LitResult *result = (*(LitSubject *const *)subject)->result;
    return strlen(result->source) * (lit_error_break(result).kind == LIT_BREAK_HANG ? SLOWNESS_OF_A_HANG : 1);
}

static int cheapest_first(gconstpointer a, gconstpointer b)
{
    return (cost_of_reducing(a) > cost_of_reducing(b)) - (cost_of_reducing(a) < cost_of_reducing(b));
}

/* Returns how long the tests took to run. */
static gint64 play_round(LitFindings *findings, LitAdmission *admission, GPtrArray *subjects)
{
    LitJournal *journal = findings->journal;
    journal->summary.left_out += lit_admit(admission, subjects);
    LitRunOptions options = journal->request->options;
    options.enough_failures = ENOUGH_FAILURES;
    options.most_seconds = options.is_effort_stated ? 0 : longest_test;
    gint64 start = g_get_monotonic_time();
    lit_tester_sample(findings->reducer->tester, journal, options, subjects, TRUE);
    gint64 time = g_get_monotonic_time() - start;

    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    for (guint s = 0; s < subjects->len; s++) {
        LitSubject *subject = subjects->pdata[s];
        if (lit_is_finding(subject->result))
            g_ptr_array_add(failures, subject);
        else if (subject->result->is_finished)
            lit_journal_adopt(journal, subject);
    }
    g_ptr_array_sort(failures, cheapest_first);
    for (guint f = 0; f < failures->len; f++)
        lit_findings_add(findings, failures->pdata[f]);
    lit_admission_learn(admission, subjects);
    return time;
}

/* Takes up the findings, and the failures that were still to be reduced. Returns the last round that was begun. */
static int recall(LitJournal *journal, LitFindings *findings, const LitResultFile *file)
{
    const LitSavedRun *run = file->runs->pdata[0];
    int last = 0;
    for (guint r = 0; r < run->results->len; r++) {
        const LitResult *saved = run->results->pdata[r];
        last = MAX(last, saved->round);
        lit_findings_recall(findings, saved);
    }
    for (guint r = 0; r < run->results->len; r++) {
        const LitResult *saved = run->results->pdata[r];
        LitTest *test = !saved->is_finished && saved->source ? lit_parse_text(saved->name, saved->source, NULL) : NULL;
        g_autoptr(LitEntry) entry = test ? lit_entry_new(NULL, saved->family, test) : NULL;
        g_autoptr(LitSubject) subject = entry ? lit_subject_new(entry, &journal->request->options, NULL) : NULL;
        if (!subject)
            continue;
        subject->result->run = lit_record_ref(journal->header);
        lit_subject_restore(subject, saved, file);
        if (lit_is_finding(subject->result))
            lit_findings_add(findings, subject);
        else
            lit_journal_adopt(journal, subject);
    }
    return last;
}

static char *results_path(const char *folder, LitShard shard, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) == 0)
        return shard.count > 1 ? g_strdup_printf("%s/hunt-%u-of-%u.jsonl", folder, shard.index, shard.count)
                               : g_build_filename(folder, "hunt.jsonl", NULL);
    g_autofree char *shown = g_filename_display_name(folder);
    g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_WRITE, "cannot create the folder '%s': %s", shown,
                g_strerror(errno));
    return NULL;
}

gboolean lit_hunt(LitTester *tester, LitRunRequest request, const char *folder, LitGate *gate, GError **error)
{
    G_GNUC_UNUSED g_auto(LitSignals) signals = lit_signals_catch();
    g_autofree char *path =
        lit_tester_prepare(tester, &request, error) ? results_path(folder, request.shard, error) : NULL;
    request.output = path;
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    g_auto(LitJournal) journal = {.request = &request, .subjects = nothing, .is_hunt = TRUE};
    g_autoptr(LitResultFile) saved = NULL;
    if (!path || !lit_journal_open(&journal, nothing, error) ||
        (request.resumes && !lit_resume(&journal, &saved, error)))
        return FALSE;
    if (!request.resumes)
        lit_journal_begin(&journal);
    request.options.seed = journal.header->seed;

    LitReducer reducer = {.tester = tester, .journal = &journal, .look_time = last_look};
    g_auto(LitFindings) findings = lit_findings_new(&reducer, folder);
    g_autoptr(LitAdmission) admission = lit_admission_new(&findings);
    g_autoptr(LitRounds) rounds = lit_rounds_new(&request.options);
    int last = saved ? recall(&journal, &findings, saved) : 0;
    g_clear_pointer(&saved, lit_result_file_free);
    int count = (int)request.shard.count;
    int round = last ? last + count : (int)request.shard.index;
    for (int played = 1; lit_journal_has_time(&journal); played++, round += count) {
        g_autoptr(GPtrArray) subjects = lit_rounds_make(rounds, round);
        lit_rounds_took(rounds, round, play_round(&findings, admission, subjects));
        if (played % ROUNDS_FOR_A_WORKER == 0)
            lit_tester_restart(tester);
    }
    /* It was meant to run more. */
    journal.summary.not_run = lit_stop || journal.is_device_lost;
    lit_journal_end(&journal);
    *gate = journal.gate;
    return TRUE;
}
