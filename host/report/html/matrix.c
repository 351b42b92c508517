#include "report/html/sections.h"
#include "report/html/text.h"
#include "text/text.h"

static const struct {
    LitVerdict verdict;
    const char *class, *word;
} cell_counts[] = {
    {LIT_FAIL, "verdict fail", "failed"},
    {LIT_ERROR, "verdict error", "error"},
    {LIT_PASS, "", "passed"},
    {LIT_INCONCLUSIVE, "faint small", "inconclusive"},
    {LIT_RACY, "faint small", "racy"},
    {LIT_SKIP, "faint small", "skipped"},
};

/* A device cannot be blamed or praised for a feature that it does not claim. */
static void count_test(LitTotals *totals, const LitResult *test)
{
    if (!lit_result_is_unclaimed(test))
        lit_totals_add(totals, test);
}

/* `family` is NULL for all of them. */
static void write_cell(GString *page, const LitConfiguration *config, const char *family, const LitTotals *totals)
{
    if (!totals->tests) {
        lit_html(page, "<td class='faint'>no results</td>");
        return;
    }
    const guint *verdicts = totals->verdicts;
    g_autofree char *of_device = lit_html_parameter("device", config->title);
    g_autofree char *of_family = family ? lit_html_parameter("family", family) : g_strdup("");
    lit_html(page, "<td class='%s'><a href='#%s%s%s'><span>", verdicts[LIT_FAIL] ? "failing" : "", of_device,
             family ? "&" : "", of_family);
    for (size_t c = 0; c < G_N_ELEMENTS(cell_counts); c++) {
        guint count = verdicts[cell_counts[c].verdict];
        if (count)
            lit_html(page, "<span class='%s'>%s %s%s</span> ", cell_counts[c].class, lit_grouped(count).text,
                     cell_counts[c].word, cell_counts[c].verdict == LIT_ERROR ? lit_plural(count) : "");
    }
    lit_html(page, "</span>");
    lit_html_bar(page, totals);
    lit_html(page, "</a></td>");
}

static void write_cells(GString *page, const LitReview *review, const char *family, const LitTotals *cells)
{
    for (guint s = 0; s < review->configs->len; s++)
        write_cell(page, g_array_index(review->configs, LitConfigurationReview, s).config, family, &cells[s]);
    lit_html(page, "</tr>\n");
}

void lit_html_matrix(GString *page, const LitReview *review)
{
    guint columns = review->configs->len;
    g_autoptr(GTree) families = g_tree_new_full(lit_compare_keys, NULL, NULL, g_free);
    g_autofree LitTotals *sums = g_new0(LitTotals, columns);
    lit_html(page, "<section id='families'><header><h2>Families</h2><p>A cell leads to its results.</p></header>\n"
                   "<div class='card scrolls'><table class='matrix'><thead><tr><th scope='col'>Family</th>");
    for (guint s = 0; s < columns; s++) {
        const LitConfigurationReview *column = &g_array_index(review->configs, LitConfigurationReview, s);
        lit_html(page, "<th scope='col'>%s<small>%s %s</small></th>", column->config->title,
                 column->config->device->platform, column->config->device->driver);
        for (guint f = 0; f < column->findings->len; f++) {
            const LitResult *test = g_array_index(column->findings, LitFinding, f).test;
            LitTotals *cells = g_tree_lookup(families, test->family);
            if (!cells) {
                cells = g_new0(LitTotals, columns);
                g_tree_insert(families, test->family, cells);
            }
            count_test(&cells[s], test);
            count_test(&sums[s], test);
        }
    }
    lit_html(page, "</tr></thead><tbody>\n");
    for (GTreeNode *node = g_tree_node_first(families); node; node = g_tree_node_next(node)) {
        const char *family = g_tree_node_key(node);
        g_autofree char *filter = lit_html_parameter("family", family);
        lit_html(page, "<tr><th scope='row'><a href='#%s'>%s</a></th>", filter, family);
        write_cells(page, review, family, g_tree_node_value(node));
    }
    lit_html(page, "</tbody><tfoot><tr><th scope='row'>All</th>");
    write_cells(page, review, NULL, sums);
    lit_html(page, "</tfoot></table></div></section>\n");
}

static void write_fact(GString *page, const char *name, const char *value)
{
    if (value && *value)
        lit_html(page, "<dt>%s</dt><dd>%s</dd>", name, value);
}

static void write_device(GString *page, const LitReview *review, const LitConfigurationReview *column)
{
    const LitConfiguration *config = column->config;
    lit_html(page, "<article class='card'><header><h3>%s</h3></header><dl class='facts'>", config->title);
    write_fact(page, "Device", config->device->name);
    write_fact(page, "Simulated", config->device->is_simulated ? "yes: this is no result about hardware" : NULL);
    write_fact(page, "Platform", config->device->platform);
    write_fact(page, "Driver", config->device->driver);
    write_fact(page, "Model", config->run->model);
    write_fact(page, "OpenCL", config->run->cl_version);
    write_fact(page, "Compiled via", config->run->compile);
    write_fact(page, "SPIR-V from", config->run->il_tools);
    write_fact(page, "Build options", config->run->build_options);
    write_fact(page, "Started", config->run->started);
    write_fact(page, "Instances", lit_grouped(config->summary.claimed.instances).text);
    for (guint l = 0; l < config->run->labels->len; l++) {
        const LitLabel *label = config->run->labels->pdata[l];
        write_fact(page, label->key, label->value);
    }
    g_autofree char *build = column->baseline ? lit_configuration_build(column->baseline) : NULL;
    if (column->baseline)
        lit_html(page, "<dt>Baseline</dt><dd>%s, driver %s<br>%s</dd>", column->baseline->title, build,
                 column->baseline->run->started);
    else if (review->has_baseline)
        write_fact(page, "Baseline", "none matches");
    lit_html(page, "</dl></article>\n");
}

void lit_html_devices(GString *page, const LitReview *review)
{
    lit_html(page, "<section id='devices'><header><h2>Devices</h2></header><div class='cards'>\n");
    for (guint s = 0; s < review->configs->len; s++)
        write_device(page, review, &g_array_index(review->configs, LitConfigurationReview, s));
    lit_html(page, "</div></section>\n");
}
