/* For each device, what its results do not vouch for, counted by reason. */
#include "report/digest.h"
#include "report/html/sections.h"
#include "report/html/text.h"
#include "review/plain.h"
#include "text/text.h"

#include <string.h>

enum { REASONS_SHOWN = 4 };

/* A verdict as the list's filter has it. */
static const struct {
    const char *verdict, *class, *heading;
} kinds[] = {
    {"error", "error", "Ended in an error"},
    {"not run", "absent", "Not run"},
    {"inconclusive", "inconclusive", "Inconclusive"},
    {"unread", "unread", "Unread"},
    {"racy", "racy", "Racy"},
    {"skip", "skip", "Skipped"},
    {"pass", "pass", "Passed, with a reservation"},
};

GPtrArray *lit_html_reasons(const LitResult *test)
{
    gboolean is_pass = test->verdict == LIT_PASS;
    const struct {
        gboolean applies;
        const char *text;
    } rules[] = {
        {test->verdict == LIT_RACY, "a data race allows any outcome"},
        {!is_pass && test->verdict != LIT_FAIL && test->verdict != LIT_RACY,
         test->reason && *test->reason ? lit_plain_reason(test) : "the result file gives no reason"},
        {is_pass && test->evidence == LIT_BY_OVERLAP, lit_pass_reason(test)},
        {is_pass && test->is_multiplexed, LIT_MULTIPLEXED_CLAUSE},
        {is_pass && !test->is_finished, "the test was cut off before its end"},
        {is_pass && !test->forbids, LIT_FORBIDS_NOTHING_CLAUSE},
    };
    GPtrArray *reasons = g_ptr_array_new();
    for (size_t r = 0; r < G_N_ELEMENTS(rules); r++)
        if (rules[r].applies)
            g_ptr_array_add(reasons, (char *)rules[r].text);
    return reasons;
}

static guint count_of(GHashTable *counts, const char *reason)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, reason));
}

static GHashTable *count_reasons(const LitPageDevice *device, const char *verdict)
{
    GHashTable *counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint f = 0; f < device->findings->len; f++) {
        const LitFinding *finding = device->findings->pdata[f];
        if (lit_result_is_unclaimed(finding->test) || strcmp(lit_html_verdict(finding), verdict) != 0)
            continue;
        g_autoptr(GPtrArray) reasons = lit_html_reasons(finding->test);
        for (guint r = 0; r < reasons->len; r++)
            g_hash_table_insert(counts, reasons->pdata[r], GUINT_TO_POINTER(count_of(counts, reasons->pdata[r]) + 1));
    }
    return counts;
}

static int commonest_first(gconstpointer a, gconstpointer b, gpointer counts)
{
    int lead = (int)count_of(counts, b) - (int)count_of(counts, a);
    return lead ? lead : strcmp(a, b);
}

static void write_reasons(GString *page, const LitPageDevice *device, const char *verdict, GHashTable *counts)
{
    g_autoptr(GList) reasons = g_list_sort_with_data(g_hash_table_get_keys(counts), commonest_first, counts);
    guint total = g_hash_table_size(counts);
    gboolean is_folded = total > REASONS_SHOWN + 1;
    guint written = 0;
    lit_html(page, "<ul>");
    for (const GList *reason = reasons; reason; reason = reason->next) {
        if (is_folded && written++ == REASONS_SHOWN)
            lit_html(page, "</ul><details><summary>%u other reasons</summary><ul>", total - REASONS_SHOWN);
        lit_html(page, "<li>");
        lit_html_results_link(
            page, "", (LitFilters){.device = device->config->title, .verdict = verdict, .reason = reason->data});
        lit_html(page, "<b>%s</b> <span>%s</span></a></li>\n", lit_grouped(count_of(counts, reason->data)).text,
                 (const char *)reason->data);
    }
    g_string_append(page, is_folded ? "</ul></details>" : "</ul>");
}

static void write_total(GString *page, const LitPageDevice *device, const char *verdict, GHashTable *counts)
{
    guint total = 0;
    g_autoptr(GList) each = g_hash_table_get_values(counts);
    for (const GList *count = each; count; count = count->next)
        total += GPOINTER_TO_UINT(count->data);
    lit_html(page, " ");
    lit_html_results_link(page, "", (LitFilters){.device = device->config->title, .verdict = verdict});
    lit_html(page, "%s</a>", lit_grouped(total).text);
}

static void write_device(GString *page, const LitPageDevice *device)
{
    const LitSummary *summary = &device->config->summary;
    lit_html(page, "<article class='card'><header><h3>%s</h3></header><div class='reasons'>", device->config->title);
    gsize empty = page->len;
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        g_autoptr(GHashTable) counts = count_reasons(device, kinds[k].verdict);
        if (!g_hash_table_size(counts))
            continue;
        lit_html(page, "<h4 class='verdict %s'>%s", kinds[k].class, kinds[k].heading);
        if (strcmp(kinds[k].verdict, "pass") != 0) /* a pass may have no reservation, or several */
            write_total(page, device, kinds[k].verdict, counts);
        lit_html(page, "</h4>");
        write_reasons(page, device, kinds[k].verdict, counts);
    }
    if (summary->unclaimed.tests) {
        lit_html(page, "<h4 class='verdict skip'>Not claimed by the device</h4><ul><li>");
        lit_html_results_link(page, "", (LitFilters){.device = device->config->title, .status = "unclaimed"});
        lit_html(page,
                 "<b>%s</b> <span>" LIT_UNCLAIMED_CLAUSE ", and so not held against it</span></a>"
                 "</li></ul>",
                 lit_grouped(summary->unclaimed.tests).text);
    }
    g_autofree char *triable = lit_triable_text(&summary->claimed);
    if (triable || page->len == empty)
        lit_html(page, "<p class='faint'>%s</p>", triable ? triable : "Nothing.");
    lit_html(page, "</div></article>\n");
}

void lit_html_untested(GString *page, const LitReview *review, const GArray *roster)
{
    lit_html(page,
             "<section id='untested'><header><h2>Not really tested</h2><p>A count leads to its tests.</p></header>\n"
             "<dl class='facts'>");
    if (lit_review_has_runs(review))
        lit_html(page,
                 "<dt>inconclusive</dt><dd id='inconclusive'>The test ran and nothing forbidden was "
                 "seen, but nothing shows that a fault had a chance to appear. It is no pass, and no fault of the "
                 "driver.</dd><dt>weakened copy</dt><dd>A copy of a test with a fault put in on purpose, run beside "
                 "it. If the copy goes wrong, the "
                 "test had a real chance to fail, and its pass has strong evidence. Not every test has one.</dd>");
    if (review->audits)
        lit_html(page,
                 "<dt>unread</dt><dd id='unread'>The compiled code holds something that litmus cannot model. It "
                 "is not kept, and no fault of the compiler.</dd><dt>kept</dt><dd id='kept'>The compiled code was "
                 "read and allows nothing new. The back end is not checked, so this is no pass of a device.</dd>");
    lit_html(page, "</dl><div class='cards'>\n");
    for (guint d = 0; d < roster->len; d++)
        write_device(page, &g_array_index(roster, LitPageDevice, d));
    lit_html(page, "</div></section>\n");
}
