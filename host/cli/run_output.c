#include "cli/run_output.h"

#include "cli/bug_folder.h"
#include "record/lines.h"
#include "report/terminal/herd.h"
#include "report/terminal/histogram.h"
#include "review/known_bugs.h"

#include <errno.h>
#include <unistd.h>

enum { REPEATS_SHOWN = 3 }; /* of one and the same error; the overview counts the rest */

static void notice_write_error(Output *out)
{
    out->write_error = out->write_error ? out->write_error : errno;
    *out->run->stop = TRUE;
}

/* A driver can take the machine down with it. */
static void sync_file(Output *out)
{
    if (!out->is_recalling && fdatasync(fileno(out->file)) != 0 && errno != EINVAL)
        notice_write_error(out);
    out->synced_at = g_get_monotonic_time();
}

void output_emit(Output *out, json_t *record)
{
    /* After a write that failed, another could leave a cut line in the middle of the file. */
    if (!out->is_recalling && !out->write_error && !lit_record_write(out->file, record))
        notice_write_error(out);
    if (g_get_monotonic_time() - out->synced_at > G_TIME_SPAN_SECOND)
        sync_file(out);
    if (out->run->format == FORMAT_JSON) {
        lit_progress_clear(&out->progress);
        if (!lit_record_write(stdout, record))
            *out->run->stop = TRUE;
    }
    json_decref(record);
}

static LitSavedTest *as_saved(const Output *out, const LitResult *result)
{
    g_autoptr(json_t) record = lit_result_record(result, "test");
    return lit_saved_test_new(record, out->header, NULL);
}

static const char *known_bug_of(const Output *out, const LitResult *result)
{
    g_autoptr(LitSavedTest) saved = result->error || lit_result_forbidden(result) ? as_saved(out, result) : NULL;
    return saved ? lit_known_bug_of(saved) : NULL;
}

static void emit_result(Output *out, const LitResult *result, const char *type)
{
    if (result->program && g_hash_table_add(out->programs, g_strdup(lit_json_text(result->program, "hash"))))
        output_emit(out, json_incref(result->program));
    json_t *record = lit_result_record(result, type);
    const char *bug = known_bug_of(out, result);
    if (bug)
        json_object_set_new(record, "known_bug", json_string(bug));
    output_emit(out, record);
    if (lit_result_forbidden(result))
        sync_file(out);
}

static void on_save(const LitResult *result, gpointer data)
{
    Output *out = data;
    emit_result(out, result, "progress");
    /* Under a budget, the histogram may be hours away. */
    if (out->run->options.deadline && lit_result_forbidden(result) && !known_bug_of(out, result) &&
        g_hash_table_add(out->alarms, (gpointer)result)) {
        lit_progress_clear(&out->progress);
        complain("'%s': a forbidden outcome; it runs on, to learn the rate", result->name);
    }
}

static void on_progress(double share, gpointer data)
{
    lit_progress_draw(&((Output *)data)->progress, share);
}

static gboolean expects_error(const LitResult *result, gpointer data)
{
    const Output *out = data;
    g_autoptr(LitSavedTest) saved = result->error ? as_saved(out, result) : NULL;
    return saved && lit_expects_error(out->run->expectations, saved, result->error);
}

/* Returns whether the expectations list all that went wrong. */
static gboolean count_if_known(Output *out, const LitResult *result)
{
    if (result->unclaimed)
        return FALSE;
    gboolean is_error_known = expects_error(result, out);
    if (!lit_result_forbidden(result)) {
        out->summary.known_errors += is_error_known != 0;
        return is_error_known;
    }
    g_autoptr(LitSavedTest) saved = as_saved(out, result);
    if (!saved || !lit_expects_failure(out->run->expectations, saved))
        return FALSE;
    out->summary.known_failures++;
    out->summary.cut_short += result->error && !is_error_known;
    return !result->error || is_error_known;
}

static void on_result(const LitSubject *subject, const LitResult *result, gpointer data)
{
    Output *out = data;
    emit_result(out, result, "test");
    lit_summary_add(&out->summary, result);
    out->summary.not_run--;
    guint repeats = lit_overview_add(out->overview, result);
    g_autoptr(LitSavedTest) saved = as_saved(out, result);
    if (saved)
        lit_overview_add_saved(out->overview, saved);
    LitJudgement judgement = lit_judge(result);
    gboolean is_excused = count_if_known(out, result);
    const char *bug = known_bug_of(out, result);
    if (bug)
        lit_overview_add_bug(out->overview, bug, result, is_excused);
    /* The overview tells of known bugs, so that what stands out here is news. */
    gboolean is_bad = !is_excused && (!bug || out->run->format != FORMAT_TEXT) &&
                      (judgement.verdict == LIT_FAIL || (judgement.verdict == LIT_ERROR && repeats < REPEATS_SHOWN));

    Format format = out->run->format;
    if (is_bad || out->is_single || format == FORMAT_HERD)
        lit_progress_clear(&out->progress);
    if (format == FORMAT_TEXT && (is_bad || out->is_single))
        lit_histogram_print(result, subject->analysis);
    if (format == FORMAT_HERD && result->instances)
        lit_herd_print_histogram(subject->entry->test, result);
    if (format == FORMAT_HERD && !result->instances)
        complain("'%s' is not in the log: %s", result->name, judgement.reason);
    else if (format != FORMAT_TEXT && is_bad)
        complain("'%s': %s%s%s", result->name, judgement.verdict == LIT_FAIL ? "a forbidden outcome" : judgement.reason,
                 bug ? "; it is the known bug " : "", bug ? bug : "");
    if (fflush(stdout) != 0 || ferror(stdout))
        *out->run->stop = TRUE;
    out->progress.done += lit_subject_can_run(subject) != 0;
    lit_progress_draw(&out->progress, 0);
}

static void on_incident(const GError *error, gboolean ends_run, gpointer data)
{
    Output *out = data;
    out->summary.incidents++;
    out->is_device_lost |= ends_run;
    g_autofree char *text = lit_run_error_text(error);
    g_autofree char *reason =
        g_strconcat(ends_run ? "the device was lost again and again, so the run stops: " : "", text, NULL);
    output_emit(out, json_pack("{ss ss ss}", "type", "incident", "kind", ends_run ? "device-lost" : "program", "reason",
                               reason));
    lit_progress_clear(&out->progress);
    complain("%s%s", ends_run ? "" : "a program of several tests failed, though its halves did not: ", reason);
}

ExitStatus output_open(Output *out, const Run *run, json_t *header)
{
    g_autofree char *bug_folder = find_bug_folder();
    *out = (Output){run,
                    header,
                    run->output ? g_strdup(run->output) : lit_result_file_default(lit_json_text(header, "id")),
                    .programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .alarms = g_hash_table_new(NULL, NULL),
                    .summary = {.confidence = run->options.confidence},
                    .overview = lit_overview_new(bug_folder),
                    .listener = {on_save, on_progress, on_result, on_incident, expects_error, out}};
    g_autoptr(GError) error = NULL;
    out->file = lit_result_file_open(out->path, run->resumes, &error);
    if (out->file)
        return EXIT_CLEAN;
    complain("%s", error->message);
    return error->code == G_FILE_ERROR_EXIST ? EXIT_USAGE : EXIT_TROUBLE;
}

void output_clear(Output *out)
{
    if (!out->run)
        return;
    if (out->file)
        fclose(out->file);
    json_decref(out->header);
    g_free(out->path);
    g_hash_table_unref(out->programs);
    g_hash_table_unref(out->alarms);
    lit_overview_free(out->overview);
}

static void print_heading(const LitRunOptions *options)
{
    const LitDeviceInfo *device = options->device;
    lit_paint(LIT_BOLD, "Device %d: %s", device->index, device->name);
    printf("\n%s, driver %s\nModel %s", device->platform, device->driver, options->rules.model->name);
    if (options->rules.model->follows_version)
        printf(" (OpenCL %s)", lit_cl_version_names[options->rules.version]);
    printf(", %s layout, %d compute unit%s, seed %" G_GUINT64_FORMAT "\n\n", lit_layout_names[options->target.layout],
           options->target.concurrent_groups, lit_plural((guint64)options->target.concurrent_groups), options->seed);
    fflush(stdout);
}

void output_begin(Output *out, const GPtrArray *subjects)
{
    complain("saving results to %s", out->path);
    if (out->run->format == FORMAT_TEXT)
        print_heading(&out->run->options);
    output_emit(out, json_incref(out->header));
    for (guint s = 0; s < subjects->len; s++)
        lit_overview_expect(out->overview, ((const LitSubject *)subjects->pdata[s])->entry->family);
    out->is_single = subjects->len == 1;
    out->summary.not_run = subjects->len;
}

void output_end(Output *out)
{
    lit_progress_clear(&out->progress);
    out->summary.seconds += (double)(g_get_monotonic_time() - out->run->start) / G_USEC_PER_SEC;
    output_emit(out, lit_summary_record(&out->summary));
    sync_file(out);
    if (fclose(g_steal_pointer(&out->file)) != 0)
        notice_write_error(out);

    const char *cause = out->is_device_lost ? "the device is lost"
                        : *out->run->stop   ? "interrupted"
                                            : "the budget is spent";
    if (out->write_error)
        complain("cannot save results to '%s': %s", out->path, g_strerror(out->write_error));
    else if (out->summary.not_run)
        complain("%s; the finished tests are in %s%s", cause, out->path,
                 json_object_get(out->header, "replay") ? "" : ", and --resume goes on from there");
}

ExitStatus output_status(const Output *out)
{
    const LitSummary *summary = &out->summary;
    if (lit_summary_new_failures(summary))
        return EXIT_FORBIDDEN;
    if (lit_summary_has_new_errors(summary) || summary->not_run || out->write_error)
        return EXIT_TROUBLE;
    return lit_summary_shows_nothing(summary) ? EXIT_NOTHING_SHOWN : EXIT_CLEAN;
}
