#include "report/bugs_met.h"
#include "report/digest.h"
#include "report/html/sections.h"
#include "report/html/text.h"
#include "review/known_bugs.h"
#include "review/plain.h"
#include "text/text.h"

#include <string.h>

static const char *const gate_classes[] = {
    [LIT_GATE_FAILED] = "fail",
    [LIT_GATE_INCOMPLETE] = "error",
    [LIT_GATE_NOTHING_SHOWN] = "inconclusive",
    [LIT_GATE_LOST_EVIDENCE] = "inconclusive",
    [LIT_GATE_UNRESOLVED] = "inconclusive",
    [LIT_GATE_LOSS_TOLERATED] = "inconclusive",
    [LIT_GATE_OK] = "pass",
};

static void write_sentences(GString *page, const char *class, const char *heading, const GPtrArray *sentences)
{
    enum { MOST_SHOWN = 6 };
    if (!sentences->len)
        return;
    lit_html(page, "<div class='%s'><h2>%s</h2><ul>", class, heading);
    for (guint s = 0; s < sentences->len; s++) {
        if (s == MOST_SHOWN)
            lit_html(page, "</ul><details><summary>%u more</summary><ul>", sentences->len - s);
        lit_html(page, "<li>%s</li>", (const char *)sentences->pdata[s]);
    }
    g_string_append(page, sentences->len > MOST_SHOWN ? "</ul></details></div>\n" : "</ul></div>\n");
}

static void write_share(GString *page, const char *class, LitFilters filters, const char *label, guint count)
{
    if (!count && strcmp(class, "fail") != 0 && strcmp(class, "broken") != 0)
        return;
    lit_html(page, "<li>");
    lit_html_results_link(page, "", filters);
    lit_html(page, "<i class='swatch %s'></i><span>%s</span><b>%s</b></a></li>", class, label, lit_grouped(count).text);
}

static void write_shares(GString *page, const LitSummary *summary, const GArray *roster)
{
    static const struct {
        LitVerdict verdict;
        const char *labels[2]; /* of a run, and of an audit */
    } shares[] = {
        {LIT_FAIL, {"failed", "broken"}},
        {LIT_ERROR, {"ended in an error", "ended in an error"}},
        {LIT_PASS, {"passed", "kept: nothing new before the back end"}},
        {LIT_INCONCLUSIVE, {"inconclusive: ran, but proved nothing", "unread: compiled, but not modelled"}},
        {LIT_RACY, {"racy: any outcome is allowed", "racy: any outcome is allowed"}},
        {LIT_SKIP, {"skipped", "skipped"}},
    };
    const LitTotals *totals = &summary->claimed;
    guint absent = 0;
    for (guint d = 0; d < roster->len; d++) {
        const LitPageDevice *device = &g_array_index(roster, LitPageDevice, d);
        absent += device->config->run->is_audit == summary->is_audit ? device->absences->len : 0;
    }
    lit_html(page, "<h2>%s %sresult%s</h2>", lit_grouped(totals->tests).text, summary->is_audit ? "audit " : "",
             lit_plural(totals->tests));
    lit_html_bar(page, totals, absent);
    lit_html(page, "<ul>");
    for (size_t s = 0; s < G_N_ELEMENTS(shares); s++) {
        const char *name = lit_words(summary->is_audit)->verdicts[shares[s].verdict];
        write_share(page, name, (LitFilters){.verdict = name}, shares[s].labels[summary->is_audit],
                    totals->verdicts[shares[s].verdict]);
    }
    write_share(page, "", (LitFilters){.status = "unclaimed"}, "more " LIT_UNCLAIMED_CLAUSE, summary->unclaimed.tests);
    write_share(page, "", (LitFilters){.verdict = "not run"}, "not run", absent);
    lit_html(page, "</ul>");
}

void lit_html_answer(GString *page, const LitReview *review, const GArray *roster, const GArray *groups)
{
    g_autofree char *headline = lit_review_headline(review);
    g_auto(GStrv) sentences = lit_review_sentences(review, LIT_IN_BRIEF);
    lit_html(page, "<section id='answer'><div class='words'><h1><span class='gate %s'>%s</span> %s</h1>\n",
             gate_classes[review->gate], lit_gate_word(review->gate), headline);
    lit_html_culprits(page, review, roster, groups);
    write_sentences(page, "gaps", lit_gaps_heading, review->gaps);
    lit_html(page, "<ul class='sentences'>");
    for (char **sentence = sentences; *sentence; sentence++)
        lit_html(page, "<li>%s</li>", *sentence);
    lit_html(page, "</ul>\n");
    g_autoptr(GPtrArray) bugs = lit_review_bugs(review, LIT_BUGS_FOLDER);
    write_sentences(page, "bugs", lit_bugs_heading(review), bugs);
    g_autoptr(GPtrArray) disputes = lit_review_disputes(review);
    write_sentences(page, "disputes", lit_disputes_heading, disputes);
    write_sentences(page, "notes", "Notes", review->notes);
    lit_html(page, "<p class='faint small'>%s</p></div>\n", lit_report_disclaimer(review));
    lit_html(page, "<div class='shares'>");
    if (lit_review_has_runs(review))
        write_shares(page, &review->summary, roster);
    if (review->audits)
        write_shares(page, &review->audit_summary, roster);
    lit_html(page, "</div>\n</section>\n");
}
