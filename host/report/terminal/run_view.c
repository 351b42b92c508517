#include "report/terminal/run_view.h"

#include "report/digest.h"
#include "report/terminal/herd.h"
#include "report/terminal/histogram.h"
#include "report/terminal/overview/overview.h"
#include "report/terminal/progress.h"

enum { REPEATS_SHOWN = 3 }; /* of one and the same error; the overview counts the rest */

typedef struct {
    LitFormat format;
    gboolean is_detailed;
    const LitJournal *journal;
    LitProgress progress;
    LitOverview *overview;
} View;

static void on_note(gpointer data, const char *text)
{
    lit_progress_clear(&((View *)data)->progress);
    lit_complain("%s", text);
}

static void print_heading(const LitRunOptions *options, guint64 seed)
{
    const LitDeviceInfo *device = options->device;
    if (options->compiler) {
        g_autofree char *command = lit_harmless(options->compiler);
        lit_paint(LIT_BOLD, "Compiler: %s", command);
        printf("\nModel %s (OpenCL %s), seed %" G_GUINT64_FORMAT "\n\n", options->rules.model->name,
               lit_cl_version_names[options->rules.version], seed);
        fflush(stdout);
        return;
    }
    int compute_units = options->target.concurrent_groups;
    lit_paint(LIT_BOLD, "Device %s: %s", device->word, device->name);
    if (*device->far.via)
        printf(", on %s (%s)", device->far.host, device->far.architecture);
    if (device->is_simulated)
        lit_paint(LIT_YELLOW, "\nThis device is simulated, so what follows is no result about hardware.");
    printf("\n%s, driver %s\nModel %s", device->platform, device->driver, options->rules.model->name);
    if (options->rules.model->follows_version)
        printf(" (OpenCL %s)", lit_cl_version_names[options->rules.version]);
    if (options->compile != LIT_COMPILE_SOURCE)
        printf(", via %s", lit_compile_names[options->compile]);
    printf(", %s layout, %d compute unit%s, seed %" G_GUINT64_FORMAT "\n\n", lit_layout_names[options->target.layout],
           compute_units, lit_plural((guint64)compute_units), seed);
    fflush(stdout);
}

static void on_begin(gpointer data, const LitJournal *journal)
{
    View *view = data;
    view->journal = journal;
    view->overview = lit_overview_new(journal->header->is_audit, view->is_detailed);
    if (view->format == LIT_FORMAT_TEXT)
        print_heading(&journal->request->options,
                      journal->is_hunt ? journal->header->seed : journal->request->options.seed);
    guint runnable = 0;
    for (guint s = 0; s < journal->subjects->len; s++) {
        const LitSubject *subject = journal->subjects->pdata[s];
        lit_overview_expect(view->overview, subject->result->family);
        runnable += subject->can_run && !subject->result->is_finished;
    }
    view->progress = lit_progress_start(runnable, journal->header->replay ? 0 : journal->request->options.deadline);
}

static gboolean on_record(gpointer data, const json_t *record)
{
    View *view = data;
    if (view->format != LIT_FORMAT_JSON)
        return TRUE;
    lit_progress_clear(&view->progress);
    return lit_json_write(stdout, record);
}

static void on_progress(gpointer data, double share)
{
    lit_progress_draw(&((View *)data)->progress, share);
}

/* A hunt shows a reduced test in place of each that fails. */
static void show_hunted(View *view, const LitResult *result)
{
    view->progress.total++;
    if (!result->is_reduced || view->journal->is_recalling)
        return;
    lit_progress_clear(&view->progress);
    if (view->format != LIT_FORMAT_TEXT || result->known_bug) {
        lit_complain("%s '%s', saved as %s.litmus", result->known_bug ? "a known bug shows in" : "a new finding is",
                     result->name, result->finding);
        return;
    }
    lit_paint_line(LIT_RED, "New finding, saved as %s.litmus:", result->finding);
    lit_print_lines(stdout, 2, result->source);
    putchar('\n');
}

static gboolean on_result(gpointer data, const LitSubject *subject, const LitStanding *standing)
{
    View *view = data;
    const LitResult *result = subject->result;
    LitFormat format = view->format;
    const char *bug = result->known_bug;
    guint repeats = lit_overview_add(view->overview, result, standing);
    if (result->round) {
        show_hunted(view, result);
        return fflush(stdout) == 0 && !ferror(stdout);
    }
    gboolean is_excused = !lit_result_is_unclaimed(result) && !standing->is_new_failure && !standing->unknown_error;
    /* The overview tells of known bugs, so that what stands out here is news. */
    gboolean is_bad = !is_excused && (!bug || format != LIT_FORMAT_TEXT) &&
                      (result->verdict == LIT_FAIL || (result->verdict == LIT_ERROR && repeats < REPEATS_SHOWN));
    gboolean is_shown = is_bad || result->hangs || view->journal->subjects->len == 1;
    g_autofree char *ruled_out = format == LIT_FORMAT_TEXT ? NULL : lit_ruled_out_text(result);

    if (is_shown || ruled_out || format == LIT_FORMAT_HERD)
        lit_progress_clear(&view->progress);
    if (format == LIT_FORMAT_TEXT && is_shown)
        lit_histogram_print(result, subject->analysis);
    if (format == LIT_FORMAT_HERD && result->instances)
        lit_herd_print_histogram(subject->entry->test, result);
    if (format == LIT_FORMAT_HERD && !result->instances)
        lit_complain("'%s' is not in the log: %s", result->name, result->reason);
    else if (format != LIT_FORMAT_TEXT && is_bad)
        lit_complain("'%s': %s%s%s", result->name, result->verdict == LIT_FAIL ? "a forbidden outcome" : result->reason,
                     bug ? "; it is the known bug " : "", bug ? bug : "");
    if (format != LIT_FORMAT_TEXT && is_bad && result->caveat)
        lit_complain("'%s': beware: %s", result->name, result->caveat);
    if (ruled_out)
        lit_complain("'%s': %s", result->name, ruled_out);
    gboolean is_read = fflush(stdout) == 0 && !ferror(stdout);
    view->progress.done += subject->can_run && !view->journal->is_recalling;
    lit_progress_draw(&view->progress, 0);
    return is_read;
}

static void conclude_replay(const View *view)
{
    const LitJournal *journal = view->journal;
    const char *sought = journal->saved_error ? "error" : "failure";
    g_autofree char *counts = g_strdup_printf("%s instances in which it could have; it takes %s to call it gone",
                                              lit_grouped(journal->clean_instances).text,
                                              lit_grouped(journal->header->replay->instances_needed).text);
    if (view->format != LIT_FORMAT_TEXT) {
        if (journal->gate == LIT_GATE_NOTHING_SHOWN)
            lit_complain("inconclusive: the %s did not show, but there were only %s", sought, counts);
        return;
    }
    lit_overview_print_bugs(view->overview);
    if (journal->gate == LIT_GATE_FAILED)
        lit_paint(LIT_RED, "FAILED: the test %s again.", journal->saved_error ? "has the same error" : "fails");
    else if (journal->gate == LIT_GATE_OTHER_FAILURE)
        lit_paint(LIT_RED, "FAILED: the error is gone, but the test has a forbidden outcome.");
    else if (journal->gate == LIT_GATE_INCOMPLETE)
        lit_paint(LIT_RED, "INCOMPLETE: the replay did not run to its end.");
    else if (journal->gate == LIT_GATE_NOTHING_SHOWN)
        lit_paint(LIT_YELLOW, "INCONCLUSIVE: the %s did not show, but there were only %s.", sought, counts);
    else
        lit_paint(LIT_GREEN, "OK: the %s did not show in %s.", sought, counts);
    puts(lit_answer_ending(journal));
}

static void on_end(gpointer data)
{
    View *view = data;
    lit_progress_clear(&view->progress);
    const char *caveat = lit_run_caveat(view->journal->header);
    if (caveat && view->journal->counts.new_failures + view->journal->counts.unknown_errors)
        lit_complain("warning: %s", caveat);
    if (view->journal->header->replay)
        conclude_replay(view);
    else if (view->format == LIT_FORMAT_TEXT)
        lit_overview_print(view->overview, view->journal);
}

LitRunView lit_terminal_view(LitFormat format, gboolean is_detailed)
{
    return (LitRunView){.note = on_note,
                        .begin = on_begin,
                        .record = on_record,
                        .progress = on_progress,
                        .result = on_result,
                        .end = on_end,
                        .data = g_memdup2(&(View){.format = format, .is_detailed = is_detailed}, sizeof(View))};
}

void lit_terminal_view_clear(LitRunView *view)
{
    g_clear_pointer(&((View *)view->data)->overview, lit_overview_free);
    g_free(view->data);
}
