#include "report/bugs_met.h"
#include "report/digest.h"
#include "report/html/sections.h"
#include "report/html/text.h"
#include "text/text.h"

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

static void write_shares(GString *page, const LitReview *review)
{
    const LitTotals *totals = &review->summary.claimed;
    lit_html(page, "<div class='shares'><h2>%s result%s on %u device%s</h2>", lit_grouped(totals->tests).text,
             lit_plural(totals->tests), review->configs->len, lit_plural(review->configs->len));
    lit_html_bar(page, totals);
    lit_html(page, "<ul>");
    for (int s = 0; s < LIT_SHARES; s++) {
        const LitShare *share = &lit_shares[s];
        guint count = lit_share_count(totals, s);
        if (count || s == 0)
            lit_html(page, "<li><a href='#%s'><i class='swatch %s'></i><span>%s</span><b>%s</b></a></li>",
                     share->filter, share->class, share->label, lit_grouped(count).text);
    }
    if (review->summary.unclaimed.tests)
        lit_html(page,
                 "<li><a href='#status=unclaimed'><i class='swatch'></i><span>more tried unclaimed features</span>"
                 "<b>%s</b></a></li>",
                 lit_grouped(review->summary.unclaimed.tests).text);
    if (review->summary.not_run)
        lit_html(page, "<li><p><i class='swatch'></i><span>more did not finish</span><b>%s</b></p></li>",
                 lit_grouped(review->summary.not_run).text);
    lit_html(page, "</ul></div>\n");
}

void lit_html_answer(GString *page, const LitReview *review)
{
    g_autofree char *headline = lit_review_headline(review);
    g_auto(GStrv) sentences = lit_review_sentences(review);
    lit_html(page,
             "<section id='answer'><div class='words'><h1><span class='gate %s'>%s</span> %s</h1>\n"
             "<ul class='sentences'>",
             gate_classes[review->gate], lit_gate_word(review->gate), headline);
    for (char **sentence = sentences; *sentence; sentence++)
        lit_html(page, "<li>%s</li>", *sentence);
    lit_html(page, "</ul>\n");
    write_sentences(page, "gaps", "Gaps", review->gaps);
    g_autoptr(GPtrArray) bugs = lit_review_bugs(review);
    write_sentences(page, "bugs", lit_bugs_heading, bugs);
    g_autoptr(GPtrArray) disputes = lit_review_disputes(review);
    write_sentences(page, "disputes", lit_disputes_heading, disputes);
    write_sentences(page, "notes", "Notes", review->notes);
    lit_html(page, "<p class='faint small'>%s</p></div>\n", lit_report_disclaimer);
    write_shares(page, review);
    lit_html(page, "</section>\n");
}
