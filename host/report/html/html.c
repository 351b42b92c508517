#include "report/documents.h"

#include "report/digest.h"
#include "report/groups.h"
#include "report/html/sections.h"
#include "report/html/text.h"

#include <string.h>

/* The files beside this one, written by cmake/embed.cmake. */
extern const char lit_text_palette_css[], lit_text_page_css[], lit_text_page_parts_css[],
    lit_text_page_results_html_in[];
extern const char lit_text_page_data_js[], lit_text_page_parts_js[], lit_text_page_detail_js[];
extern const char lit_text_page_changes_js[], lit_text_page_search_js[], lit_text_page_address_js[], lit_text_page_js[];

static char *digest_of(const char *text)
{
    guint8 digest[32];
    gsize length = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

static const char *latest_night(const LitReview *review)
{
    const char *latest = "";
    for (guint s = 0; s < review->configs->len; s++) {
        const GArray *trend = g_array_index(review->configs, LitConfigurationReview, s).trend;
        const char *night = g_array_index(trend, LitTrendPoint, trend->len - 1).night;
        latest = strcmp(night, latest) > 0 ? night : latest;
    }
    return latest;
}

/* The policy lets nothing run or load but the page's own script, style sheet and pictures. */
static void write_head(GString *page, const LitReview *review, const char *style, const char *script)
{
    g_autofree char *style_digest = digest_of(style);
    g_autofree char *script_digest = digest_of(script);
    lit_html(page,
             "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
             "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; script-src 'sha256-%s'; "
             "style-src 'sha256-%s'; img-src data:; base-uri 'none'; form-action 'none'; "
             "require-trusted-types-for 'script'\">\n"
             "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
             "<link rel='icon' href='data:,'><title>%s%s · litmus report %s</title>\n",
             script_digest, style_digest, lit_gate_word(review->gate), lit_review_nature(review), latest_night(review));
    g_string_append_printf(page, "<style>%s</style></head>\n", style);
}

/* Links to the section only if it wrote anything. */
static void add_section(GString *links, GString *body, GString *section, const char *id, const char *name)
{
    if (section->len)
        lit_html(links, "<a href='#%s'>%s</a>", id, name);
    g_string_append(body, section->str);
    g_string_truncate(section, 0);
}

/* The two builds are the ends of a bisection. page_changes.js adds the changes themselves. */
static void write_changes(GString *page, const LitReview *review)
{
    if (!review->has_baseline && !review->changes->len)
        return;
    lit_html(page, "<section id='changes'><header><h2>Changes</h2><p>%s</p></header><dl class='facts'>",
             !review->changes->len  ? "None against the baseline."
             : review->has_baseline ? "Against the baseline."
                                    : "Against the expectations.");
    for (guint s = 0; s < review->configs->len; s++) {
        const LitConfigurationReview *column = &g_array_index(review->configs, LitConfigurationReview, s);
        g_autofree char *before = column->baseline ? lit_configuration_build(column->baseline) : NULL;
        g_autofree char *now = lit_configuration_build(column->config);
        if (before && !lit_is_same_build(column->baseline, column->config) && strcmp(before, now) != 0)
            lit_html(page, "<dt>%s</dt><dd>The %s was <code>%s</code> and is now <code>%s</code></dd>",
                     column->config->title, lit_words_of(column->config->run)->culprit, before, now);
    }
    lit_html(page, "</dl><noscript><p>The list of changes needs JavaScript.</p></noscript></section>\n");
}

static void write_body(GString *page, const LitReview *review, const GArray *roster, const GArray *groups)
{
    g_autoptr(GString) links = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) section = g_string_new(NULL);
    lit_html_answer(body, review, roster, groups);
    lit_html_failures(section, review, groups);
    add_section(links, body, section, "failures", lit_review_has_runs(review) ? "Failures" : "Broken");
    lit_html_errors(section, review);
    add_section(links, body, section, "errors", "Errors");
    write_changes(section, review);
    add_section(links, body, section, "changes", "Changes");
    lit_html_untested(section, review, roster);
    add_section(links, body, section, "untested", "Untested");
    lit_html_matrix(section, review, roster);
    add_section(links, body, section, "families", "Families");
    lit_html_trend(section, review);
    add_section(links, body, section, "trend", "Trend");
    g_string_append(section, lit_text_page_results_html_in);
    add_section(links, body, section, "results", "Results");
    lit_html_devices(section, review);
    add_section(links, body, section, "devices", lit_review_has_runs(review) ? "Devices" : "Compilers");

    lit_html(page, "<body><header id='top'><div><a href='#answer'><b>litmus</b> report%s</a><span>%s</span>",
             lit_review_nature(review), latest_night(review));
    g_string_append_printf(page, "<nav aria-label='Sections'>%s</nav></div></header>\n<main>\n%s", links->str,
                           body->str);
    lit_html(page, "<p class='faint small'>Made by litmus %s.</p></main>\n", LIT_VERSION);
}

char *lit_html_report(const LitReview *review)
{
    g_autofree char *style = g_strconcat(lit_text_palette_css, lit_text_page_css, lit_text_page_parts_css, NULL);
    g_autofree char *script =
        g_strconcat(lit_text_page_data_js, lit_text_page_parts_js, lit_text_page_detail_js, lit_text_page_changes_js,
                    lit_text_page_search_js, lit_text_page_address_js, lit_text_page_js, NULL);
    g_autoptr(GArray) groups = lit_failure_groups(review);
    g_autoptr(GArray) roster = lit_html_roster(review);
    g_autofree char *data = lit_html_data(review, roster, groups);
    GString *page = g_string_new(NULL);
    write_head(page, review, style, script);
    write_body(page, review, roster, groups);
    g_string_append_printf(page,
                           "<script type='application/json' id='data'>%s</script>\n"
                           "<script type='module'>%s</script></body></html>\n",
                           data, script);
    return g_string_free(page, FALSE);
}
