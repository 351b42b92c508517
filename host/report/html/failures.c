#include "report/digest.h"
#include "report/groups.h"
#include "report/html/sections.h"
#include "report/html/text.h"
#include "review/known_bugs.h"
#include "text/text.h"

enum { ROWS_SHOWN = 5, STATES_SHOWN = 2 };

typedef void (*CellWriter)(GString *page, const LitFinding *finding);

static void write_forbidden(GString *page, const LitFinding *finding)
{
    const GPtrArray *outcomes = finding->test->outcomes;
    guint states = 0;
    for (guint o = 0; o < outcomes->len; o++) {
        const LitOutcome *outcome = outcomes->pdata[o];
        if (outcome->is_forbidden && states++ < STATES_SHOWN)
            lit_html(page, "<code class='state'>%s</code> ", outcome->state);
    }
    if (states > STATES_SHOWN)
        lit_html(page, "<span class='faint'>and %u more,</span> ", states - STATES_SHOWN);
    g_autofree char *gist = lit_test_gist(finding->test);
    lit_html(page, "<span class='faint'>%s</span>", gist);
}

static void write_reason(GString *page, const LitFinding *finding)
{
    g_autofree char *reason = lit_with_bug(finding->standing.unknown_error ? finding->standing.unknown_error
                                                                           : finding->test->errors->pdata[0],
                                           finding->test);
    lit_html(page, "%s", reason);
}

static void write_rows(GString *page, const LitReview *review, const GPtrArray *findings, CellWriter write_cell)
{
    lit_html(page, "<ul class='findings'>");
    for (guint f = 0; f < findings->len; f++) {
        const LitFinding *finding = findings->pdata[f];
        if (f == ROWS_SHOWN)
            lit_html(page, "</ul><details><summary>%s more</summary><ul class='findings'>",
                     lit_grouped(findings->len - f).text);
        g_autofree char *test = lit_html_parameter("test", finding->test->hash);
        g_autofree char *config = lit_html_parameter("on", finding->config->title);
        const char *standing = lit_html_standing(review, finding);
        lit_html(page, "<li><div><a class='name' href='#%s&amp;%s'>%s</a>", test, config, finding->test->name);
        if (standing)
            lit_html(page, " <span class='tag %s'>%s</span>", standing, standing);
        lit_html(page, "</div><div class='faint'>%s</div><div>", finding->config->title);
        write_cell(page, finding);
        if (finding->standing.link) {
            lit_html(page, " ");
            lit_html_link(page, finding->standing.link);
        }
        lit_html(page, "</div></li>\n");
    }
    g_string_append(page, findings->len > ROWS_SHOWN ? "</ul></details>" : "</ul>");
}

static void write_group(GString *page, const LitReview *review, const LitFailureGroup *group)
{
    guint failures = group->findings->len;
    const char *title = group->bug ? lit_known_bug_title(group->bug) : NULL;
    if (group->bug)
        lit_html(page, "<article class='card group'><header><h3><code>%s</code></h3><p>%s %s, from a known bug%s%s",
                 group->bug, lit_grouped(failures).text, lit_failure_group_words(group)->failed, title ? ": " : "",
                 title ? title : "");
    else if (group->cause)
        lit_html(page, "<article class='card group'><header><h3><code>%s</code></h3><p>%s broken", group->cause,
                 lit_grouped(failures).text);
    else if (group->feature)
        lit_html(page,
                 "<article class='card group'><header><h3><code>%s</code></h3><p>%s failed, of %s result%s with this "
                 "feature",
                 group->feature, lit_grouped(failures).text, lit_grouped(group->tried).text, lit_plural(group->tried));
    else
        lit_html(page, "<article class='card group'><header><h3>No shared feature</h3><p>%s failure%s",
                 lit_grouped(failures).text, lit_plural(failures));
    lit_html(page, "</p></header>\n");
    write_rows(page, review, group->findings, write_forbidden);
    g_autofree char *command = lit_rerun_command(group->findings->pdata[0]);
    lit_html(page,
             "<footer><span>Rerun the first</span><div class='command'><code>%s</code></div></footer></article>\n",
             command);
}

void lit_html_failures(GString *page, const LitReview *review, const GArray *groups)
{
    if (!groups->len)
        return;
    lit_html(page,
             "<section id='failures'><header><h2>%s</h2><p>By known bug, or else by %s. New ones come first, "
             "and then the smallest test.</p></header>\n",
             lit_review_has_runs(review) ? "Failures" : "Broken tests",
             !review->audits               ? "the feature that they share"
             : lit_review_has_runs(review) ? "their cause or the feature that they share"
                                           : "their cause");
    for (guint g = 0; g < groups->len; g++)
        write_group(page, review, &g_array_index(groups, LitFailureGroup, g));
    lit_html(page, "</section>\n");
}

void lit_html_errors(GString *page, const LitReview *review)
{
    g_autoptr(GPtrArray) errors = g_ptr_array_new();
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    for (guint f = 0; f < review->findings->len; f++) {
        LitFinding *finding = review->findings->pdata[f];
        if (finding->standing.unknown_error || finding->test->errors->len)
            g_ptr_array_add(finding->standing.unknown_error ? errors : listed, finding);
    }
    g_ptr_array_extend(errors, listed, NULL, NULL);
    if (!errors->len)
        return;
    lit_html(
        page,
        "<section id='errors'><header><h2>Errors</h2><p>The %s these tests to the "
        "end. An error keeps the report from passing until the expectations list it.</p></header>\n<div class='card'>",
        lit_review_has_runs(review) ? "driver did not build or run" : "compiler did not compile");
    write_rows(page, review, errors, write_reason);
    lit_html(page, "</div></section>\n");
}
