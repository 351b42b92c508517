#include "learn/site/parts.h"

#include "report/html/text.h"
#include "syntax/listing.h"

/* What the lessons are about stands out. The last two let a narrow screen break a line well. */
static const struct {
    const char *class, *pattern;
} kinds[] = {
    {"comment", "//.*"},
    {"fence", "\\b\\w*(?:_fence|barrier)(?=\\()"},
    {"order", "\\bmemory_order_(?!relaxed)\\w+"},
    {"hanging", "(?<=^ {6}) {6,}"},
    {"breaks", "\\((?=\\w{12})"},
};

/* It has a group for each kind. */
static GRegex *new_highlighter(void)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
        g_string_append_printf(pattern, "%s(%s)", k ? "|" : "", kinds[k].pattern);
    return g_regex_new(pattern->str, 0, 0, NULL);
}

static void write_line(GString *html, const GRegex *highlighter, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    int written = 0;
    for (g_regex_match(highlighter, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0;
        int from = written;
        g_match_info_fetch_pos(match, 0, &start, &written);
        g_autofree char *before = g_strndup(line + from, start - from);
        g_autofree char *word = g_match_info_fetch(match, 0);
        lit_html(html, "%s<span class='%s'>%s</span>", before, kinds[g_match_info_get_match_count(match) - 2].class,
                 word);
    }
    lit_html(html, "%s", line + written);
}

void lit_site_listing(GString *html, const LitTest *test)
{
    const LitListing *listing = test->source->listing;
    g_autofree char *initial = lit_initial_text(test);
    g_autoptr(GRegex) highlighter = new_highlighter();
    lit_html(html, "<p class='initial'>%s</p>\n<pre class='listing' tabindex='0'><code>", initial);
    int thread = 1;
    for (guint l = 0; l < listing->lines->len; l++) {
        gboolean starts_thread = thread < test->n_threads && (int)l + 1 == listing->first_lines[thread];
        thread += starts_thread;
        lit_html(html, "<span class='line%s'>", starts_thread ? " thread" : "");
        write_line(html, highlighter, listing->lines->pdata[l]);
        lit_html(html, "\n</span>");
    }
    lit_html(html, "</code></pre>\n");
}
