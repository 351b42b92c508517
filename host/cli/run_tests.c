#include "cli/run_tests.h"

#include "campaign/campaign.h"
#include "campaign/restore.h"
#include "cli/run_record.h"
#include "cli/run_resume.h"
#include "syntax/hash.h"

enum { MAX_CHECKERS = 4 }; /* each may take the memory that the limits allow a test */

typedef struct {
    const LitEntry *entry;
    LitSubject *subject; /* NULL after an error or an interruption */
    GError *error;
} Check;

static GArray *list_checks(const Run *run, const GPtrArray *entries)
{
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(Check));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        g_autofree char *hash = lit_test_hash(entry->test);
        if (!lit_shard_holds(run->shard, hash))
            continue;
        if (g_hash_table_add(seen, g_strconcat(hash, entry->test->name, NULL)))
            g_array_append_vals(checks, &(Check){entry}, 1);
        else
            complain("'%s' repeats a test of the same name, which runs once", lit_entry_origin(entry));
    }
    return checks;
}

static void do_check(gpointer item, gpointer data)
{
    Check *check = item;
    const Run *run = data;
    if (!*run->stop)
        check->subject = lit_subject_new(check->entry, &run->options, &check->error);
}

static GPtrArray *prepare(const Run *run, const GPtrArray *entries)
{
    g_autoptr(GArray) checks = list_checks(run, entries);
    int checkers = MIN(run->options.device->host_cores, MAX_CHECKERS);
    GThreadPool *pool = g_thread_pool_new(do_check, (gpointer)run, checkers, FALSE, NULL);
    for (guint c = 0; c < checks->len; c++)
        g_thread_pool_push(pool, &g_array_index(checks, Check, c), NULL);
    g_thread_pool_free(pool, FALSE, TRUE);

    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free);
    gboolean ok = TRUE;
    for (guint c = 0; c < checks->len; c++) {
        const Check *check = &g_array_index(checks, Check, c);
        g_autoptr(GError) error = check->error;
        if (check->subject) {
            warn_of_test(check->subject->analysis);
            g_ptr_array_add(subjects, check->subject);
        } else if (error) {
            complain_of_test(error);
            ok = FALSE;
        }
    }
    return ok ? g_steal_pointer(&subjects) : NULL;
}

static LitResult *first_result(const Output *out, LitSubject *subject)
{
    const LitExpectation *never =
        lit_expects_never(out->run->expectations, out->header, subject->entry->test->name, subject->hash);
    subject->excluded = never ? never->link : NULL;
    return lit_subject_result(subject, &out->run->options);
}

static void run_campaign(Output *out, const GPtrArray *subjects, const Past *past, LitWorker *worker)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)lit_result_free);
    guint runnable = 0;
    for (guint s = 0; s < subjects->len; s++) {
        LitSubject *subject = subjects->pdata[s];
        g_autoptr(LitResult) result = first_result(out, subject);
        const LitSavedTest *saved = past_test(past, subject);
        if (saved)
            lit_result_restore(result, past->file, saved);
        if (saved && saved->is_finished) {
            out->listener.result(subject, result, out);
            continue;
        }
        g_ptr_array_add(open, subject);
        g_ptr_array_add(results, g_steal_pointer(&result));
        runnable += lit_subject_can_run(subject) != 0;
    }
    past_end_recall(past, out);
    out->progress = lit_progress_start(runnable);
    out->progress.end = out->run->options.deadline;
    lit_progress_draw(&out->progress, 0);
    lit_campaign_run(open, results, worker, &out->run->options, &out->listener);
}

ExitStatus run_tests(const Run *run, const GPtrArray *entries, LitWorker *worker)
{
    g_autoptr(GPtrArray) subjects = prepare(run, entries);
    if (!subjects)
        return EXIT_USAGE;
    if (*run->stop) {
        complain("interrupted");
        return EXIT_TROUBLE;
    }
    g_auto(Output) out = {0};
    g_auto(Past) past = {0};
    ExitStatus refusal = output_open(&out, run, run_record(run, subjects));
    if (refusal == EXIT_CLEAN && run->resumes)
        refusal = past_recall(&past, &out, subjects);
    if (refusal != EXIT_CLEAN)
        return refusal;
    if (!subjects->len)
        complain("shard %u/%u holds none of the selected tests", run->shard.index, run->shard.count);
    output_begin(&out, subjects);
    run_campaign(&out, subjects, &past, worker);
    output_end(&out);

    if (run->format == FORMAT_TEXT && out.is_single)
        lit_overview_print_conclusion(out.overview, &out.summary);
    else if (run->format == FORMAT_TEXT)
        lit_overview_print(out.overview, &out.summary);
    return output_status(&out);
}
