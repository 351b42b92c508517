/* For each device, the failures of each night stand above a line, and how much it tested hangs below. */
#include "report/html/sections.h"
#include "report/html/text.h"
#include "text/text.h"

enum { MOST_NIGHTS = 21, FEWEST_COLUMNS = 5, WIDTH = 420, AXIS = 64, ABOVE = 46, BELOW = 30, MARKS = 14 };
enum { DATE_CHARACTERS = 10, DATE_WIDTH = 68, DATE_PITCH = 84 };

typedef struct {
    GString *page;
    const LitWords *words;
    guint most_failures, most_tests; /* of any night and device, so that the charts can be compared */
} Chart;

static const LitTrendPoint *point_at(const GArray *trend, guint index)
{
    return &g_array_index(trend, LitTrendPoint, index);
}

static guint first_drawn(const GArray *trend)
{
    return trend->len - MIN(trend->len, MOST_NIGHTS);
}

static void draw_night(const Chart *chart, const LitTrendPoint *point, gboolean has_new_build, guint middle,
                       guint width)
{
    GString *page = chart->page;
    const LitTotals *totals = &point->totals;
    guint failures = totals->verdicts[LIT_FAIL];
    guint height = (failures * ABOVE + chart->most_failures - 1) / chart->most_failures;
    guint left = middle - width / 2;
    lit_html(page, "<g><title>%s: %u %s, %u of %u %s, %s %s</title>", point->night, failures, chart->words->failed,
             totals->verdicts[LIT_PASS], totals->tests, chart->words->passed, chart->words->culprit, point->build);
    lit_html(page, "<rect class='fail' x='%u' y='%u' width='%u' height='%u'/>", left, AXIS - height, width, height);
    lit_html(page, "<text class='%s' x='%u' y='%u'>%u</text>", failures ? "count" : "", middle, AXIS - height - 4,
             failures);
    guint sum = 0;
    for (int share = 1; share < LIT_SHARES; share++) {
        guint top = sum * BELOW / chart->most_tests;
        sum += lit_share_count(totals, share);
        lit_html(page, "<rect class='%s' x='%u' y='%u' width='%u' height='%u'/>", lit_share_classes[share], left,
                 AXIS + 3 + top, width, sum * BELOW / chart->most_tests - top);
    }
    lit_html(page, "<text x='%u' y='%u'>%s%s</text></g>\n", middle, AXIS + BELOW + MARKS, has_new_build ? "◆" : "",
             point->is_complete ? "" : "◌");
}

static void draw_date(GString *page, const char *night, guint middle, guint y)
{
    g_autofree char *date = g_utf8_substring(night, 0, MIN(g_utf8_strlen(night, -1), DATE_CHARACTERS));
    lit_html(page, "<text x='%u' y='%u'>%s</text>", CLAMP(middle, DATE_WIDTH / 2, WIDTH - DATE_WIDTH / 2), y, date);
}

static void draw_chart(const Chart *chart, const GArray *trend)
{
    guint first = first_drawn(trend);
    guint pitch = WIDTH / MAX(trend->len - first, FEWEST_COLUMNS);
    guint bottom = AXIS + BELOW + 2 * MARKS;
    lit_html(chart->page,
             "<svg class='chart' viewBox='0 0 %d %u' role='img' aria-label='The table below, as a chart'>"
             "<path d='M0 %d.5H%d'/>",
             WIDTH, bottom + 4, AXIS + 1, WIDTH);
    for (guint n = first; n < trend->len; n++) {
        const LitTrendPoint *point = point_at(trend, n);
        guint age = trend->len - 1 - n;
        guint middle = WIDTH - age * pitch - pitch / 2; /* tonight is in the same place in every chart */
        draw_night(chart, point, n > 0 && g_strcmp0(point->build, point[-1].build) != 0, middle, pitch * 2 / 3);
        if (age % ((DATE_PITCH + pitch - 1) / pitch) == 0)
            draw_date(chart->page, point->night, middle, bottom);
    }
    lit_html(chart->page, "</svg>\n");
}

static void write_table(GString *page, const GArray *trend, gboolean is_audit)
{
    lit_html(page,
             "<details><summary>%u night%s in numbers</summary><div class='scrolls'><table class='nights'><thead><tr>"
             "<th>Night</th><th>%s</th><th>%s</th><th>Errors</th><th>%s</th><th>%s</th>"
             "<th>Results</th></tr></thead><tbody>",
             trend->len, lit_plural(trend->len), lit_words(is_audit)->heading, is_audit ? "Broken" : "Failed",
             is_audit ? "Kept" : "Passed", is_audit ? "Unread" : "With strong evidence");
    for (guint n = trend->len; n-- > 0;) {
        const LitTrendPoint *point = point_at(trend, n);
        const LitTotals *totals = &point->totals;
        lit_html(page, "<tr><td>%s%s</td><td>%s</td><td>%u</td><td>%u</td><td>%u</td><td>%u</td><td>%u</td></tr>\n",
                 point->night, point->is_complete ? "" : " (incomplete)", point->build, totals->verdicts[LIT_FAIL],
                 totals->verdicts[LIT_ERROR], totals->verdicts[LIT_PASS],
                 is_audit ? totals->verdicts[LIT_UNREAD] : totals->evidence[LIT_BY_CONTROL], totals->tests);
    }
    lit_html(page, "</tbody></table></div></details>");
}

void lit_html_trend(GString *page, const LitReview *review)
{
    Chart chart = {.page = page, .most_failures = 1, .most_tests = 1};
    guint most_nights = 0;
    for (guint s = 0; s < review->configs->len; s++) {
        const GArray *trend = g_array_index(review->configs, LitConfigurationReview, s).trend;
        most_nights = MAX(most_nights, trend->len);
        for (guint n = first_drawn(trend); n < trend->len; n++) {
            chart.most_failures = MAX(chart.most_failures, point_at(trend, n)->totals.verdicts[LIT_FAIL]);
            chart.most_tests = MAX(chart.most_tests, point_at(trend, n)->totals.tests);
        }
    }
    if (most_nights < 2)
        return;
    lit_html(page,
             "<section id='trend'><header><h2>Trend</h2><p>Each night's failures stand above the line, and its "
             "other results below. ◆ another build of the %s, ◌ incomplete.</p></header><div class='cards'>\n",
             lit_review_words(review)->culprit);
    for (guint s = 0; s < review->configs->len; s++) {
        const LitConfigurationReview *column = &g_array_index(review->configs, LitConfigurationReview, s);
        lit_html(page, "<article class='card'><header><h3>%s</h3></header>", column->config->title);
        chart.words = lit_words_of(column->config->run);
        draw_chart(&chart, column->trend);
        write_table(page, column->trend, column->config->run->is_audit);
        lit_html(page, "</article>\n");
    }
    lit_html(page, "</div></section>\n");
}
