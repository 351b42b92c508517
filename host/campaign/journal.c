#include "campaign/journal.h"

#include "campaign/signals.h"
#include "kernel/run_error.h"
#include "record/error.h"
#include "review/known_bugs.h"
#include "spirv/spirv.h"
#include "syntax/hash.h"
#include "text/text.h"

#include <string.h>

void lit_note(const LitRunRequest *request, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    if (request->view)
        request->view->note(request->view->data, text);
}

static char *selection_digest(const GPtrArray *entries)
{
    g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint e = 0; e < entries->len; e++)
        g_hash_table_add(hashes, lit_test_hash(((const LitEntry *)entries->pdata[e])->test));
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(hashes), (GCompareFunc)strcmp);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (const GList *hash = sorted; hash; hash = hash->next)
        g_string_append_printf(lines, "%s\n", (const char *)hash->data);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, lines->str, -1);
}

static LitRun *header_of(const LitRunRequest *request, const GPtrArray *subjects, const GPtrArray *selection)
{
    const LitRunOptions *options = &request->options;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    LitRun *run = lit_record_new(&lit_run_schema);
    run->format = LIT_RECORD_FORMAT;
    run->id = g_uuid_string_random();
    run->seed = options->seed;
    run->device = (options->compiler ? lit_compiler_record : lit_device_record)(options->device);
    run->is_audit = options->is_audit;
    run->compiler = g_strdup(options->compiler);
    run->started = g_date_time_format(now, "%FT%TZ");
    run->version = g_strdup(LIT_VERSION);
    run->model = g_strdup(options->rules.model->name);
    run->cl_version = g_strdup(lit_cl_version_names[options->rules.version]);
    run->layout = run->is_audit ? NULL : g_strdup(lit_layout_names[options->target.layout]);
    run->compute_units = options->target.concurrent_groups;
    run->shard = g_strdup_printf("%u/%u", request->shard.index, request->shard.count);
    run->iterations = options->iterations;
    if (options->time_per_test != LIT_UNLIMITED_TIME)
        run->time_per_test = (double)options->time_per_test / G_USEC_PER_SEC;
    if (options->deadline)
        run->budget = (double)(options->deadline - request->start) / G_USEC_PER_SEC;
    run->confidence = options->confidence;
    run->tries_unclaimed = options->tries_unclaimed;
    run->fixed_settings = g_strdup(request->fixed_settings);
    run->compile = g_strdup(lit_compile_names[options->compile]);
    run->il_tools = options->compile == LIT_COMPILE_IL ? lit_spirv_tool_names() : NULL;
    run->build_options = g_strdup(options->build_options ? options->build_options : "");
    run->selection = selection_digest(selection);
    for (guint l = 0; request->labels && l < request->labels->len; l++) {
        const LitLabel *label = request->labels->pdata[l];
        lit_labels_add(run->labels, label->key, label->value);
    }
    if (run->device->host && !lit_label(run->labels, "machine"))
        lit_labels_add(run->labels, "machine", run->device->host);
    for (guint s = 0; s < subjects->len; s++)
        g_ptr_array_add(run->hashes, g_strdup(((const LitSubject *)subjects->pdata[s])->result->hash));
    return run;
}

gboolean lit_journal_open(LitJournal *journal, const GPtrArray *selection, GError **error)
{
    const LitRunRequest *request = journal->request;
    journal->header = header_of(request, journal->subjects, selection);
    if (journal->is_hunt)
        lit_set_text(&journal->header->selection, "hunt");
    journal->programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    journal->summary = (LitSummary){.is_audit = request->options.is_audit,
                                    .not_run = journal->subjects->len,
                                    .confidence = request->options.confidence};
    return !request->view ||
           lit_writer_open(&journal->writer, request->output, journal->header->id, request->resumes, error);
}

void lit_journal_clear(LitJournal *journal)
{
    lit_writer_clear(&journal->writer);
    lit_record_unref(journal->header);
    g_clear_error(&journal->dead_link);
    g_clear_pointer(&journal->programs, g_hash_table_unref);
}

static void add_record(LitJournal *journal, json_t *record, gboolean is_urgent)
{
    const LitRunView *view = journal->request->view;
    lit_json_mark(record, journal->header->device->is_simulated);
    if (view && !journal->is_recalling)
        lit_writer_add(&journal->writer, record, is_urgent);
    if ((view && !view->record(view->data, record)) || journal->writer.error)
        lit_stop = TRUE;
    json_decref(record);
}

void lit_journal_add(LitJournal *journal, json_t *record)
{
    add_record(journal, record, FALSE);
}

void lit_journal_add_program(LitJournal *journal, const LitProgramRecord *program)
{
    if (program && program->hash && g_hash_table_add(journal->programs, g_strdup(program->hash)))
        lit_journal_add(journal, lit_record_json(program));
}

void lit_journal_begin(LitJournal *journal)
{
    const LitRunRequest *request = journal->request;
    for (guint s = 0; s < journal->subjects->len; s++) {
        LitSubject *subject = journal->subjects->pdata[s];
        subject->result->run = lit_record_ref(journal->header);
        const LitExpectation *never = lit_expectation_of(request->expectations, subject->result, LIT_EXPECT_NEVER, "");
        if (never && !subject->result->is_finished)
            lit_subject_exclude(subject, never->link);
    }
    if (request->view) {
        lit_note(request, "saving results to %s", journal->writer.path);
        request->view->begin(request->view->data, journal);
    }
    lit_journal_add(journal, lit_record_json(journal->header));
}

void lit_journal_begin_sample(LitJournal *part, LitJournal *whole, LitRunRequest *request, const GPtrArray *subjects,
                              gboolean counts)
{
    request->expectations = whole->request->expectations;
    *part = (LitJournal){.request = request,
                         .subjects = subjects,
                         .header = lit_record_ref(whole->header),
                         .summary.not_run = subjects->len,
                         .whole = whole,
                         .counts_for_whole = counts};
    lit_journal_begin(part);
}

void lit_journal_progress(const LitJournal *journal, double share)
{
    if (journal->whole)
        lit_journal_progress(journal->whole, share);
    if (journal->request->view)
        journal->request->view->progress(journal->request->view->data, share);
}

gboolean lit_journal_has_time(const LitJournal *journal)
{
    gint64 deadline = journal->request->options.deadline;
    return !lit_stop && !journal->is_device_lost && (!deadline || g_get_monotonic_time() < deadline);
}

void lit_journal_cannot_save(LitJournal *journal, const GError *error)
{
    if (!journal->writer.error)
        journal->writer.error = g_error_copy(error);
    lit_stop = TRUE;
}

static void add_result(LitJournal *journal, LitSubject *subject)
{
    LitResult *result = subject->result;
    lit_result_judge(result);
    lit_subject_qualify_failure(subject);
    /* The whole finishes a failure only when it knows the cause, and the machine may not last that long. */
    if (journal->counts_for_whole && (result->verdict == LIT_FAIL || result->error) && !subject->is_announced) {
        gboolean is_finished = result->is_finished;
        subject->is_announced = TRUE;
        result->is_finished = FALSE;
        add_result(journal->whole, subject);
        result->is_finished = is_finished;
    }
    if (!journal->request->view)
        return;
    lit_set_text(&result->known_bug, lit_known_bug_of(result));
    lit_journal_add_program(journal, subject->program);
    add_record(journal, lit_record_json(result), result->forbidden > 0);
}

void lit_journal_save(LitJournal *journal, LitSubject *subject)
{
    const LitResult *result = subject->result;
    add_result(journal, subject);
    /* Under a budget, the histogram may be hours away. */
    if (journal->request->options.deadline && result->forbidden && !result->known_bug && !subject->is_announced) {
        subject->is_announced = TRUE;
        lit_note(journal->request, "'%s': a forbidden outcome; it runs on, to learn the rate", result->name);
    }
}

void lit_journal_finish(LitJournal *journal, LitSubject *subject)
{
    subject->result->is_finished = TRUE;
    add_result(journal, subject);
    journal->summary.not_run--;
    lit_journal_count(journal, subject);
}

void lit_journal_adopt(LitJournal *journal, LitSubject *subject)
{
    LitResult *result = subject->result;
    result->run = result->run ? result->run : lit_record_ref(journal->header);
    /* They are most of a record, and a night has many. */
    if (!result->finding)
        g_clear_pointer(&result->settings, json_decref);
    journal->summary.not_run++;
    lit_journal_finish(journal, subject);
}

gboolean lit_journal_stops_at(const LitJournal *journal, const LitResult *result)
{
    return journal->request->fails_fast && result->forbidden &&
           lit_standing(result, NULL, NULL, journal->request->expectations).is_new_failure;
}

/* What an earlier part of the run found has stopped it once already. */
static void fail_fast(LitJournal *journal)
{
    journal->has_failed_fast |= journal->request->fails_fast && !journal->is_recalling;
}

void lit_journal_count(LitJournal *journal, const LitSubject *subject)
{
    const LitResult *result = subject->result;
    LitStanding standing = lit_standing(result, NULL, NULL, journal->request->expectations);
    lit_gate_count(&journal->counts, result, &standing);
    if (standing.is_new_failure || standing.unknown_error)
        fail_fast(journal);
    lit_summary_add(&journal->summary, result);
    journal->summary.known_failures = journal->counts.known_failures;
    journal->summary.known_errors +=
        result->verdict == LIT_ERROR && !lit_result_is_unclaimed(result) && !standing.unknown_error;
    const LitRunView *view = journal->request->view;
    if (view && !view->result(view->data, subject, &standing))
        lit_stop = TRUE;
}

void lit_journal_incident(LitJournal *journal, const GError *error, gboolean ends_run)
{
    if (journal->counts_for_whole)
        lit_journal_incident(journal->whole, error, ends_run);
    journal->summary.incidents++;
    fail_fast(journal);
    journal->is_device_lost |= ends_run;
    g_autofree char *text = lit_run_error_text(error);
    g_autoptr(LitIncident) incident = lit_record_new(&lit_incident_schema);
    incident->kind = g_strdup(ends_run ? "device-lost" : "program");
    incident->reason =
        g_strconcat(ends_run ? "the device was lost again and again, so the run stops: " : "", text, NULL);
    lit_journal_add(journal, lit_record_json(incident));
    lit_note(journal->request, "%s%s",
             ends_run ? "" : "a program of several tests failed, though its halves did not: ", incident->reason);
}

void lit_journal_link_lost(LitJournal *journal, const GError *error, LitSubject *subject)
{
    if (journal->whole)
        lit_journal_link_lost(journal->whole, error, subject);
    g_autoptr(LitIncident) incident = lit_record_new(&lit_incident_schema);
    incident->kind = g_strdup(LIT_LINK_LOST);
    incident->reason = lit_run_error_text(error);
    incident->what =
        subject ? g_strdup_printf("'%s' was cut off", subject->result->name) : g_strdup("the device was out of reach");
    if (subject) {
        subject->is_cut_off = TRUE;
        incident->test = g_strdup(subject->result->hash);
    }
    lit_journal_add(journal, lit_record_json(incident));
    lit_note(journal->request, "%s: %s", incident->what, incident->reason);
}

void lit_journal_link_dead(LitJournal *journal, const GError *error)
{
    lit_journal_link_lost(journal, error, NULL);
    for (LitJournal *ended = journal; ended; ended = ended->whole) {
        ended->is_device_lost = TRUE;
        if (!ended->dead_link)
            ended->dead_link = g_error_copy(error);
    }
}

static gboolean has_cut_off_test(const LitJournal *journal)
{
    for (guint s = 0; s < journal->subjects->len; s++) {
        const LitSubject *subject = journal->subjects->pdata[s];
        if (subject->is_cut_off && !subject->result->is_finished)
            return TRUE;
    }
    return FALSE;
}

/* Only the same error is the failure that was asked about, whatever else the test shows. */
static LitGate gate_of_error_replay(const LitJournal *journal)
{
    const LitResult *result = ((const LitSubject *)journal->subjects->pdata[0])->result;
    g_autofree char *saved = lit_error_signature(journal->saved_error);
    g_autofree char *seen = lit_error_signature(result);
    LitGateCounts counts = journal->counts;
    counts.new_failures = g_strcmp0(saved, seen) == 0;
    if (seen && !counts.new_failures)
        lit_note(journal->request, "this is another error than the saved one, which was: %s", saved);
    LitGate gate = lit_gate(&counts, (LitGateRules){0});
    return gate == LIT_GATE_OK && result->forbidden ? LIT_GATE_OTHER_FAILURE : gate;
}

void lit_journal_end(LitJournal *journal)
{
    const LitRunRequest *request = journal->request;
    const LitReplayRecord *replay = journal->header->replay;
    LitSummary *summary = &journal->summary;
    summary->seconds += (double)(g_get_monotonic_time() - request->start) / G_USEC_PER_SEC;
    add_record(journal, lit_summary_json(summary), TRUE);
    lit_writer_close(&journal->writer);

    const char *cause = journal->dead_link          ? "the link is down"
                        : journal->is_device_lost   ? "the device is lost"
                        : lit_stop                  ? "interrupted"
                        : journal->has_failed_fast  ? "--fail-fast stopped the run"
                        : has_cut_off_test(journal) ? "the link was lost"
                                                    : "the budget is spent";
    if (journal->writer.error)
        lit_note(request, "%s", journal->writer.error->message);
    else if (summary->not_run && request->view)
        lit_note(request, "%s; the finished tests are in %s%s", cause, journal->writer.path,
                 replay || (summary->is_audit && !journal->is_hunt) ? "" : ", and --resume goes on from there");

    journal->counts.gaps = summary->incidents + summary->not_run + (journal->writer.error != NULL);
    journal->counts.empty =
        replay ? journal->clean_instances < replay->instances_needed : lit_summary_shortfall(summary, FALSE) != NULL;
    /* A replay is asked about one failure, even if the device does not claim what its test needs. */
    journal->counts.new_failures += replay ? summary->unclaimed.verdicts[LIT_FAIL] : 0;
    journal->counts.unknown_errors += replay ? summary->unclaimed.verdicts[LIT_ERROR] : 0;
    journal->gate =
        journal->saved_error ? gate_of_error_replay(journal) : lit_gate(&journal->counts, (LitGateRules){0});
    if (request->view)
        request->view->end(request->view->data);
}
