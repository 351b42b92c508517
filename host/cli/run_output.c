#include "cli/run_output.h"

#include "record/lines.h"
#include "report/herd.h"
#include "report/histogram.h"
#include "report/overview.h"
#include "report/progress.h"

#include <errno.h>

enum { REPEATS_SHOWN = 3 }; /* of one and the same error; the overview counts the rest */

typedef struct {
    const Run *run;
    FILE *file;
    int write_error;
    gboolean is_single;
    LitProgress progress;
    LitSummary summary;
    LitOverview *overview;
} Output;

/* Takes the record. */
static void emit(Output *out, json_t *record)
{
    if (!out->write_error && !lit_record_write(out->file, record)) {
        out->write_error = errno;
        *out->run->stop = TRUE;
    }
    if (out->run->format == FORMAT_JSON) {
        lit_progress_clear(&out->progress);
        lit_record_write(stdout, record);
    }
    json_decref(record);
}

static void on_alarm(const LitResult *result, gpointer data)
{
    if (result->program)
        emit(data, json_incref(result->program));
    emit(data, lit_result_record(result, "progress"));
}

static void on_progress(double share, gpointer data)
{
    lit_progress_draw(&((Output *)data)->progress, share);
}

static void on_result(const LitSubject *subject, const LitResult *result, gpointer data)
{
    Output *out = data;
    emit(out, lit_result_record(result, "test"));
    lit_summary_add(&out->summary, result);
    out->summary.not_run--;
    guint repeats = lit_overview_add(out->overview, result);
    LitJudgement judgement = lit_judge(result);
    gboolean is_bad = judgement.verdict == LIT_FAIL || (judgement.verdict == LIT_ERROR && repeats < REPEATS_SHOWN);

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
        complain("'%s': %s", result->name, judgement.verdict == LIT_FAIL ? "a forbidden outcome" : judgement.reason);
    if (fflush(stdout) != 0 || ferror(stdout))
        *out->run->stop = TRUE;
    out->progress.done += lit_subject_can_run(subject) != 0;
    lit_progress_draw(&out->progress, 0);
}

static void on_incident(const GError *error, gpointer data)
{
    Output *out = data;
    out->summary.incidents++;
    emit(out, json_pack("{ss ss}", "type", "incident", "reason", error->message));
    lit_progress_clear(&out->progress);
    complain("a program of several tests failed, though its halves did not: %s", error->message);
}

static json_t *run_record(const Run *run, const char *id, const GPtrArray *subjects)
{
    const LitRunOptions *options = &run->options;
    json_t *device = device_record(options->device);
    json_object_del(device, "type");
    json_t *hashes = json_array();
    for (guint s = 0; s < subjects->len; s++)
        json_array_append_new(hashes, json_string(((const LitSubject *)subjects->pdata[s])->hash));
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    return json_pack("{ss si ss sI so ss ss ss ss ss si ss sI sf so* sb so}", "type", "run", "format",
                     LIT_RECORD_FORMAT, "id", id, "seed", (json_int_t)options->seed, "device", device, "started",
                     started, "version", LIT_VERSION, "model", options->rules.model->name, "cl_version",
                     lit_cl_version_names[options->rules.version], "layout", lit_layout_names[options->target.layout],
                     "units", options->target.units, "shard", "1/1", "iterations", (json_int_t)options->iterations,
                     "time_per_test", (double)options->time_per_test / G_USEC_PER_SEC, "confidence",
                     options->confidence > 0 ? json_real(options->confidence) : NULL, "try_unclaimed",
                     options->tries_unclaimed, "hashes", hashes);
}

static void print_heading(const LitRunOptions *options)
{
    const LitDeviceInfo *device = options->device;
    lit_paint(LIT_BOLD, "Device %d: %s", device->index, device->name);
    printf("\n%s, driver %s\nModel %s", device->platform, device->driver, options->rules.model->name);
    if (options->rules.model->follows_version)
        printf(" (OpenCL %s)", lit_cl_version_names[options->rules.version]);
    printf(", %s layout, %d compute unit%s, seed %" G_GUINT64_FORMAT "\n\n", lit_layout_names[options->target.layout],
           options->target.units, lit_plural((guint64)options->target.units), options->seed);
    fflush(stdout);
}

static void run_campaign(Output *out, const GPtrArray *subjects, LitWorker *worker)
{
    guint runnable = 0;
    for (guint s = 0; s < subjects->len; s++) {
        const LitSubject *subject = subjects->pdata[s];
        lit_overview_expect(out->overview, subject->entry->family);
        runnable += lit_subject_can_run(subject) != 0;
    }
    out->progress = lit_progress_start(runnable);
    lit_progress_draw(&out->progress, 0);
    LitListener listener = {on_alarm, on_progress, on_result, on_incident, .data = out};
    lit_campaign_run(subjects, worker, &out->run->options, &listener);
    lit_progress_clear(&out->progress);
    out->summary.seconds = (double)(g_get_monotonic_time() - out->run->start) / G_USEC_PER_SEC;
}

static ExitStatus status_of(const Output *out)
{
    const LitSummary *summary = &out->summary;
    if (summary->claimed.verdicts[LIT_FAIL])
        return EXIT_FORBIDDEN;
    if (summary->claimed.verdicts[LIT_ERROR] || summary->incidents || summary->not_run || out->write_error)
        return EXIT_TROUBLE;
    return lit_summary_shows_nothing(summary) ? EXIT_NOTHING_SHOWN : EXIT_CLEAN;
}

ExitStatus run_and_report(const Run *run, const GPtrArray *subjects, LitWorker *worker)
{
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *path = run->output ? g_strdup(run->output) : lit_result_file_default(id);
    g_autoptr(GError) error = NULL;
    g_autoptr(LitOverview) overview = lit_overview_new();
    Output out = {run, lit_result_file_create(path, &error), .is_single = subjects->len == 1,
                  .summary = {.not_run = subjects->len, .confidence = run->options.confidence}, .overview = overview};
    if (!out.file) {
        complain("%s", error->message);
        return error->code == G_FILE_ERROR_EXIST ? EXIT_USAGE : EXIT_TROUBLE;
    }
    complain("saving results to %s", path);
    if (run->format == FORMAT_TEXT)
        print_heading(&run->options);
    emit(&out, run_record(run, id, subjects));
    run_campaign(&out, subjects, worker);
    emit(&out, lit_summary_record(&out.summary));
    if (fclose(out.file) != 0 && !out.write_error)
        out.write_error = errno;

    if (run->format == FORMAT_TEXT && out.is_single)
        lit_overview_print_conclusion(&out.summary);
    else if (run->format == FORMAT_TEXT)
        lit_overview_print(overview, &out.summary);
    if (out.write_error)
        complain("cannot save results to '%s': %s", path, g_strerror(out.write_error));
    else if (out.summary.not_run)
        complain("interrupted; the finished tests are in %s", path);
    return status_of(&out);
}
