#include "report/terminal/audit/view.h"

#include "record/error.h"
#include "report/terminal/audit/summary.h"
#include "report/terminal/progress.h"
#include "report/terminal/terminal.h"

#include <string.h>

typedef struct {
    LitFormat format;
    const LitJournal *journal;
    LitProgress progress;
    GPtrArray *groups;
} View;

static void on_note(gpointer data, const char *text)
{
    lit_progress_clear(&((View *)data)->progress);
    lit_complain("%s", text);
}

static void print_heading(const LitRunOptions *options)
{
    const LitDeviceInfo *device = options->device;
    g_autofree char *subject = options->compiler
                                   ? g_strconcat("Compiler: ", options->compiler, NULL)
                                   : g_strdup_printf("The compiler of device %s: %s\n%s, driver %s", device->word,
                                                     device->name, device->platform, device->driver);
    g_autofree char *harmless = lit_harmless(subject);
    lit_paint_line(LIT_BOLD, "%s", harmless);
    printf("Model %s (OpenCL %s)\n\n", options->rules.model->name, lit_cl_version_names[options->rules.version]);
    fflush(stdout);
}

static void on_begin(gpointer data, const LitJournal *journal)
{
    View *view = data;
    view->journal = journal;
    if (view->format == LIT_FORMAT_TEXT)
        print_heading(&journal->request->options);
    view->progress = lit_progress_start(journal->subjects->len, 0);
    lit_progress_draw(&view->progress, 0);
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

static char *key_of(const LitSubject *subject)
{
    const LitResult *result = subject->result;
    const LitJudgement *judgement = subject->judgement;
    if (result->verdict == LIT_ERROR)
        return lit_error_signature(result);
    if (result->verdict == LIT_RACY)
        return g_strdup(judgement && judgement->lifted
                            ? "the atomics of OpenCL 1.x have work-group scope here, which is all that is promised"
                            : "a data race allows any outcome");
    return g_strdup(result->verdict == LIT_BROKEN ? result->cause : result->reason);
}

static void group_free(gpointer data)
{
    LitAuditGroup *group = data;
    g_free(group->key);
    g_ptr_array_unref(group->subjects);
    g_free(group);
}

static LitAuditGroup *group_of(View *view, const LitSubject *subject, const LitStanding *standing)
{
    LitVerdict verdict = subject->result->verdict;
    g_autofree char *key = key_of(subject);
    gboolean is_excused =
        (verdict == LIT_BROKEN && !standing->is_new_failure) || (verdict == LIT_ERROR && !standing->unknown_error);
    for (guint g = 0; g < view->groups->len; g++) {
        LitAuditGroup *group = view->groups->pdata[g];
        if (group->verdict == verdict && group->is_excused == is_excused && g_strcmp0(group->key, key) == 0)
            return group;
    }
    LitAuditGroup *group = g_new(LitAuditGroup, 1);
    *group = (LitAuditGroup){verdict, g_steal_pointer(&key), is_excused, g_ptr_array_new()};
    g_ptr_array_add(view->groups, group);
    return group;
}

static gboolean on_result(gpointer data, const LitSubject *subject, const LitStanding *standing)
{
    View *view = data;
    const LitResult *result = subject->result;
    LitAuditGroup *group = group_of(view, subject, standing);
    g_ptr_array_add(group->subjects, (gpointer)subject);
    gboolean is_bad = !group->is_excused && (result->verdict == LIT_BROKEN || result->verdict == LIT_ERROR);
    if (view->format != LIT_FORMAT_TEXT && is_bad && group->subjects->len == 1) {
        lit_progress_clear(&view->progress);
        lit_complain("'%s': %s", result->name, result->verdict == LIT_BROKEN ? result->cause : result->reason);
    }
    view->progress.done++;
    lit_progress_draw(&view->progress, 0);
    return fflush(stdout) == 0 && !ferror(stdout);
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(LitAuditGroup *const *)b)->subjects->len - (int)(*(LitAuditGroup *const *)a)->subjects->len;
}

static void on_end(gpointer data)
{
    View *view = data;
    lit_progress_clear(&view->progress);
    g_ptr_array_sort(view->groups, largest_first);
    if (view->format == LIT_FORMAT_TEXT)
        lit_audit_summary_print(view->groups, view->journal);
}

LitRunView lit_audit_view(LitFormat format)
{
    View view = {.format = format, .groups = g_ptr_array_new_with_free_func(group_free)};
    return (LitRunView){.note = on_note,
                        .begin = on_begin,
                        .record = on_record,
                        .progress = on_progress,
                        .result = on_result,
                        .end = on_end,
                        .data = g_memdup2(&view, sizeof view)};
}

void lit_audit_view_clear(LitRunView *view)
{
    g_ptr_array_unref(((View *)view->data)->groups);
    g_free(view->data);
}
