#include "report/audited.h"

#include "report/bugs_met.h"
#include "review/plain.h"

#include <string.h>

static const char *reason_of(const LitResult *test)
{
    return test->reason ? test->reason : "no reason is recorded";
}

char *lit_audit_gist(const LitResult *test)
{
    if (test->verdict == LIT_KEPT)
        return g_strdup(LIT_KEPT_CLAUSE);
    const char *reason = reason_of(test);
    if (test->cause)
        return g_strconcat(test->cause, ": ", reason, NULL);
    gboolean adds_instruction = test->instruction && !strstr(reason, test->instruction);
    return g_strconcat(reason, adds_instruction ? ": " : NULL, test->instruction, NULL);
}

static int commonest_first(gconstpointer a, gconstpointer b, gpointer names)
{
    int lead = (int)((const GPtrArray *)g_hash_table_lookup(names, b))->len -
               (int)((const GPtrArray *)g_hash_table_lookup(names, a))->len;
    return lead ? lead : strcmp(a, b);
}

GPtrArray *lit_review_unread(const LitReview *review)
{
    g_autoptr(GHashTable) names =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint f = 0; f < review->findings->len; f++) {
        const LitResult *test = ((const LitFinding *)review->findings->pdata[f])->test;
        if (!lit_result_is_audit(test) || test->verdict != LIT_UNREAD)
            continue;
        if (!g_hash_table_contains(names, reason_of(test)))
            g_hash_table_insert(names, (char *)reason_of(test), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(names, reason_of(test)), test->name);
    }
    g_autoptr(GList) reasons = g_list_sort_with_data(g_hash_table_get_keys(names), commonest_first, names);
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    for (const GList *reason = reasons; reason; reason = reason->next) {
        g_autofree char *tests = lit_tests_text(g_hash_table_lookup(names, reason->data));
        g_ptr_array_add(sentences, g_strconcat(reason->data, ", in ", tests, NULL));
    }
    return sentences;
}
