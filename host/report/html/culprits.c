/* What each device did, in a few lines of the first screen. */
#include "report/groups.h"
#include "report/html/sections.h"
#include "report/html/text.h"
#include "text/text.h"

enum { CAUSES_NAMED = 3 };

static guint count_failures(const LitFailureGroup *group, const LitConfiguration *config)
{
    guint count = 0;
    for (guint f = 0; f < group->findings->len; f++) {
        const LitFinding *finding = group->findings->pdata[f];
        count += finding->config == config && !lit_result_is_unclaimed(finding->test);
    }
    return count;
}

/* `count` of the device's failures are the group's. `from` stands before the name of a bug. */
static void write_cause(GString *page, const LitConfiguration *config, const LitFailureGroup *group, guint count,
                        const char *from)
{
    if (count < config->summary.claimed.verdicts[LIT_FAIL])
        lit_html(page, "%s %s ", lit_grouped(count).text,
                 group->bug     ? from
                 : group->cause ? "as"
                 : count == 1   ? "uses"
                                : "use");
    else if (group->feature)
        g_string_append(page, count == 1 ? "it uses " : "all use ");
    const char *name = lit_failure_group_name(group);
    lit_html_results_link(page, "",
                          (LitFilters){.device = config->title,
                                       .verdict = lit_words_of(config->run)->verdicts[LIT_FAIL],
                                       .feature = name});
    lit_html(page, "<code>%s</code></a>", name);
}

static void write_causes(GString *page, const LitConfiguration *config, const GArray *groups, const char *from)
{
    guint named = 0;
    guint left = config->summary.claimed.verdicts[LIT_FAIL];
    for (guint g = 0; g < groups->len && named < CAUSES_NAMED; g++) {
        const LitFailureGroup *group = &g_array_index(groups, LitFailureGroup, g);
        guint count = group->bug || group->cause || group->stands_out ? count_failures(group, config) : 0;
        if (!count)
            continue;
        g_string_append(page, named++ ? ", " : ": ");
        write_cause(page, config, group, count, from);
        left -= count;
    }
    if (!named)
        lit_html(page, ": no feature stands out");
    else if (left)
        lit_html(page, ", and %s other%s", lit_grouped(left).text, lit_plural(left));
}

static void write_part_of(GString *page, guint count, guint whole, const char *words)
{
    if (count && whole == 1)
        lit_html(page, ", %s", words);
    else if (count)
        lit_html(page, ", %s %s", count == whole ? "all" : lit_grouped(count).text, words);
}

static void write_share_of_bugs(GString *page, guint count, guint whole)
{
    write_part_of(page, count, whole, count == 1 ? "from a known bug" : "from known bugs");
}

static void write_failures(GString *page, const LitReview *review, const LitPageDevice *device, const GArray *groups)
{
    guint failures = device->config->summary.claimed.verdicts[LIT_FAIL];
    if (!failures)
        return;
    guint news = 0;
    guint of_bugs = 0;
    for (guint f = 0; f < device->findings->len; f++) {
        const LitFinding *finding = device->findings->pdata[f];
        if (finding->test->verdict != LIT_FAIL || lit_result_is_unclaimed(finding->test))
            continue;
        news += finding->standing.is_new_failure != 0;
        of_bugs += finding->test->known_bug != NULL;
    }
    lit_html(page, "<p>");
    const LitWords *words = lit_words_of(device->config->run);
    lit_html_results_link(page, "verdict fail",
                          (LitFilters){.device = device->config->title, .verdict = words->verdicts[LIT_FAIL]});
    lit_html(page, "%s %s</a>", lit_grouped(failures).text, words->failed);
    if (review->has_baseline || review->expectations)
        write_part_of(page, news ? news : failures, failures, news ? "new" : "as before");
    if (of_bugs == failures)
        write_share_of_bugs(page, of_bugs, failures);
    write_causes(page, device->config, groups, of_bugs == failures ? "from" : "from the known bug");
    lit_html(page, "</p>");
}

/* Returns whether the driver broke down so at all, even where it cannot be blamed, as in a racy test. */
static gboolean write_breakdown(GString *page, const LitPageDevice *device, const char *how)
{
    guint tests = 0;
    guint of_bugs = 0;
    gboolean is_excused = FALSE;
    for (guint f = 0; f < device->findings->len; f++) {
        const LitResult *test = ((const LitFinding *)device->findings->pdata[f])->test;
        tests += lit_html_broke_driver(test, how);
        of_bugs += lit_html_broke_driver(test, how) && test->known_bug;
        is_excused |= lit_html_says_driver(test->reason, how);
    }
    gboolean is_incident = FALSE;
    for (guint i = 0; i < device->config->incidents->len; i++)
        is_incident |= lit_html_says_driver(((const LitIncident *)device->config->incidents->pdata[i])->reason, how);
    if (tests) {
        lit_html(page, "<span>");
        lit_html_results_link(page, "verdict error", (LitFilters){.device = device->config->title, .status = how});
        lit_html(page, "the %s %s in %s test%s</a>", lit_words_of(device->config->run)->culprit, how,
                 lit_grouped(tests).text, lit_plural(tests));
        write_share_of_bugs(page, of_bugs, tests);
        lit_html(page, "</span> ");
    } else if (is_incident) {
        lit_html(page, "<span class='verdict error'>the driver %s, in no one test</span> ", how);
    }
    return tests || is_incident || is_excused;
}

static void write_rest(GString *page, const LitPageDevice *device)
{
    lit_html(page, "<p class='counts'>");
    gboolean has_crashed = write_breakdown(page, device, "crashed");
    write_breakdown(page, device, "hung");
    gboolean has_other_errors = FALSE;
    for (guint f = 0; f < device->findings->len; f++) {
        const LitResult *test = ((const LitFinding *)device->findings->pdata[f])->test;
        has_other_errors |= test->verdict == LIT_ERROR && !lit_result_is_unclaimed(test) &&
                            !lit_html_broke_driver(test, "crashed") && !lit_html_broke_driver(test, "hung");
    }
    const guint *verdicts = device->config->summary.claimed.verdicts;
    if (has_other_errors) {
        lit_html_results_link(page, "verdict error", (LitFilters){.device = device->config->title, .verdict = "error"});
        lit_html(page, "%s ended in an error</a> ", lit_grouped(verdicts[LIT_ERROR]).text);
    }
    if (!has_crashed)
        lit_html(page, "<span>no crash seen</span> ");
    const LitWords *words = lit_words_of(device->config->run);
    lit_html_results_link(page, "",
                          (LitFilters){.device = device->config->title, .verdict = words->verdicts[LIT_PASS]});
    lit_html(page, "%s %s</a> ", lit_grouped(verdicts[LIT_PASS]).text, words->passed);
    guint untested = device->absences->len + verdicts[LIT_ERROR] + verdicts[LIT_INCONCLUSIVE] + verdicts[LIT_RACY] +
                     verdicts[LIT_SKIP];
    if (untested) {
        lit_html_results_link(page, "", (LitFilters){.device = device->config->title, .status = "untested"});
        lit_html(page, "%s not really tested</a>", lit_grouped(untested).text);
    }
    lit_html(page, "</p>");
}

static void write_baseline(GString *page, const LitReview *review, const LitConfigurationReview *part)
{
    if (!part->baseline) {
        lit_html(page, "%s", review->has_baseline ? "The baseline lacks this device." : "No baseline.");
        return;
    }
    const LitTrendPoint *before = &g_array_index(part->trend, LitTrendPoint, part->trend->len - 2);
    gboolean is_same = lit_is_same_build(part->baseline, part->config);
    lit_html(page, "Baseline: %s, with %s%s%s%s.", before->night, is_same ? "the same " : "",
             lit_words_of(part->config->run)->culprit, is_same ? "" : " ", is_same ? "" : before->build);
}

void lit_html_culprits(GString *page, const LitReview *review, const GArray *roster, const GArray *groups)
{
    lit_html(page, "<ul class='card culprits'>");
    for (guint d = 0; d < roster->len; d++) {
        const LitPageDevice *device = &g_array_index(roster, LitPageDevice, d);
        g_autofree char *build = lit_configuration_build(device->config);
        lit_html(page, "<li><h2>%s</h2><p class='faint small'>%s %s. ", device->config->title,
                 lit_words_of(device->config->run)->heading, build);
        write_baseline(page, review, device->review);
        lit_html(page, "</p>");
        write_failures(page, review, device, groups);
        write_rest(page, device);
        lit_html(page, "</li>\n");
    }
    lit_html(page, "</ul>\n");
}
