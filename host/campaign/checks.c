#include "campaign/checks.h"

#include "campaign/signals.h"
#include "device/affinity.h"
#include "explain/caveats.h"
#include "syntax/hash.h"

enum { MAX_CHECKERS = 4 }; /* each may take the memory that the limits allow a test */

static GThreadPool *checkers(GFunc check, const LitRunOptions *options)
{
    return g_thread_pool_new(check, (gpointer)options, MIN(lit_affinity_own_cpus(), MAX_CHECKERS), FALSE, NULL);
}

typedef struct {
    LitEntry *entry;
    LitSubject *subject; /* NULL after an error or an interruption */
    GError *error;
} Check;

static GArray *list_checks(const LitRunRequest *request, const GPtrArray *entries)
{
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(Check));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint e = 0; e < entries->len; e++) {
        LitEntry *entry = entries->pdata[e];
        g_autofree char *hash = lit_test_hash(entry->test);
        if (!lit_shard_holds(request->shard, hash))
            continue;
        if (g_hash_table_add(seen, g_strconcat(hash, entry->test->name, NULL)))
            g_array_append_vals(checks, &(Check){.entry = entry}, 1);
        else
            lit_note(request, "'%s' repeats a test of the same name, which runs once", lit_entry_origin(entry));
    }
    return checks;
}

static void do_check(gpointer item, gpointer options)
{
    Check *check = item;
    if (!lit_stop)
        check->subject = lit_subject_check(check->entry, options, &check->error);
}

GPtrArray *lit_check_tests(const LitRunRequest *request, const GPtrArray *entries, GError **error)
{
    g_autoptr(GArray) checks = list_checks(request, entries);
    GThreadPool *pool = checkers(do_check, &request->options);
    for (guint c = 0; c < checks->len; c++)
        g_thread_pool_push(pool, &g_array_index(checks, Check, c), NULL);
    g_thread_pool_free(pool, FALSE, TRUE);

    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free);
    GError *refusal = NULL;
    for (guint c = 0; c < checks->len; c++) {
        Check *check = &g_array_index(checks, Check, c);
        g_auto(GStrv) warnings =
            check->subject && check->subject->analysis ? lit_explain_warnings(check->subject->analysis) : NULL;
        for (char **warning = warnings; warning && *warning; warning++)
            lit_note(request, "warning: %s", *warning);
        if (check->subject)
            g_ptr_array_add(subjects, check->subject);
        g_autoptr(GError) earlier = check->error ? refusal : NULL;
        if (earlier)
            g_prefix_error(&check->error, "%s\n", earlier->message);
        refusal = check->error ? check->error : refusal;
    }
    if (refusal)
        g_propagate_error(error, refusal);
    return refusal ? NULL : g_steal_pointer(&subjects);
}

static void seek_control(gpointer subject, gpointer options)
{
    if (!lit_stop)
        lit_subject_seek_control(subject, options);
}

void lit_seek_controls(LitSubject *const *subjects, guint count, const LitRunOptions *options)
{
    GThreadPool *pool = checkers(seek_control, options);
    for (guint s = 0; s < count; s++)
        if (subjects[s]->awaits_control && subjects[s]->can_run)
            g_thread_pool_push(pool, subjects[s], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}
