#include "report/html/sections.h"
#include "report/html/text.h"
#include "text/text.h"

/* The cells of a row account for the same tests. */
typedef struct {
    LitTotals claimed;
    guint unclaimed; /* for which a device can be neither blamed nor praised */
    guint absent;
} Cell;

static void count_test(Cell *cell, const LitFinding *finding)
{
    if (lit_html_is_absent(finding))
        cell->absent++;
    else if (lit_result_is_unclaimed(finding->test))
        cell->unclaimed++;
    else
        lit_totals_add(&cell->claimed, finding->test);
}

static void write_count(GString *page, const char *class, guint count, const char *word, const char *ending)
{
    if (count)
        lit_html(page, "<span class='%s'>%s %s%s</span> ", class, lit_grouped(count).text, word, ending);
}

/* `family` is NULL for all of them. A narrow page has no columns, and names the device in each cell. */
static void write_cell(GString *page, const LitConfiguration *config, const char *family, const Cell *cell)
{
    const LitWords *words = lit_words_of(config->run);
    const struct {
        LitVerdict verdict;
        const char *class, *word;
    } cell_counts[] = {
        {LIT_FAIL, "verdict fail", words->failed},
        {LIT_ERROR, "verdict error", "error"},
        {LIT_PASS, "", words->passed},
        {LIT_INCONCLUSIVE, "faint small", words->inconclusive},
        {LIT_RACY, "faint small", "racy"},
        {LIT_SKIP, "faint small", "skipped"},
    };
    const guint *verdicts = cell->claimed.verdicts;
    lit_html(page, "<td class='%s' data-device='%s'>", verdicts[LIT_FAIL] ? "failing" : "", config->title);
    lit_html_results_link(page, "", (LitFilters){.device = config->title, .family = family});
    lit_html(page, "<span>");
    for (size_t c = 0; c < G_N_ELEMENTS(cell_counts); c++) {
        guint count = verdicts[cell_counts[c].verdict];
        write_count(page, cell_counts[c].class, count, cell_counts[c].word,
                    cell_counts[c].verdict == LIT_ERROR ? lit_plural(count) : "");
    }
    write_count(page, "faint small", cell->unclaimed, "unclaimed", "");
    write_count(page, "verdict absent", cell->absent, "not run", "");
    if (!cell->claimed.tests && !cell->unclaimed && !cell->absent)
        lit_html(page, "<span class='verdict absent'>not run</span>");
    lit_html(page, "</span>");
    lit_html_bar(page, &cell->claimed, cell->unclaimed + cell->absent);
    lit_html(page, "</a></td>");
}

static void write_cells(GString *page, const GArray *roster, const char *family, const Cell *cells)
{
    for (guint d = 0; d < roster->len; d++)
        write_cell(page, g_array_index(roster, LitPageDevice, d).config, family, &cells[d]);
    lit_html(page, "</tr>\n");
}

void lit_html_matrix(GString *page, const LitReview *review, const GArray *roster)
{
    g_autoptr(GTree) families = g_tree_new_full(lit_compare_keys, NULL, NULL, g_free);
    g_autofree Cell *sums = g_new0(Cell, roster->len);
    lit_html(page,
             "<section id='families'><header><h2>Families</h2><p>A cell leads to its results.%s</p></header>\n"
             "<div class='card scrolls'><table class='matrix'><thead><tr><th scope='col'>Family</th>",
             lit_review_has_runs(review)
                 ? " Faint green is for passes with weak evidence: nothing shows that a fault would be noticed."
                 : "");
    for (guint d = 0; d < roster->len; d++) {
        const LitPageDevice *device = &g_array_index(roster, LitPageDevice, d);
        lit_html(page, "<th scope='col'>%s<small>%s %s</small></th>", device->config->title,
                 lit_words_of(device->config->run)->culprit, lit_configuration_version(device->config));
        for (guint f = 0; f < device->findings->len; f++) {
            const LitFinding *finding = device->findings->pdata[f];
            Cell *cells = g_tree_lookup(families, finding->test->family);
            if (!cells) {
                cells = g_new0(Cell, roster->len);
                g_tree_insert(families, finding->test->family, cells);
            }
            count_test(&cells[d], finding);
            count_test(&sums[d], finding);
        }
    }
    lit_html(page, "</tr></thead><tbody>\n");
    for (GTreeNode *node = g_tree_node_first(families); node; node = g_tree_node_next(node)) {
        const char *family = g_tree_node_key(node);
        lit_html(page, "<tr><th scope='row'>");
        lit_html_results_link(page, "", (LitFilters){.family = family});
        lit_html(page, "%s</a></th>", family);
        write_cells(page, roster, family, g_tree_node_value(node));
    }
    lit_html(page, "</tbody><tfoot><tr><th scope='row'>All</th>");
    write_cells(page, roster, NULL, sums);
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
    const char *command = config->run->compiler;
    write_fact(page, "Audit", config->run->is_audit ? LIT_AUDIT_CLAUSE : NULL);
    write_fact(page, "Command", command);
    write_fact(page, command ? "Target" : "Device", config->device->name);
    write_fact(page, "Simulated", config->device->is_simulated ? "yes: this is no result about hardware" : NULL);
    write_fact(page, command ? "Compiler" : "Platform", config->device->platform);
    write_fact(page, command ? "Version" : "Driver", config->device->driver);
    write_fact(page, "Model", config->run->model);
    write_fact(page, "OpenCL", config->run->cl_version);
    write_fact(page, "Compiled via", config->run->is_audit ? NULL : config->run->compile);
    write_fact(page, "SPIR-V from", config->run->il_tools);
    write_fact(page, "Build options", config->run->build_options);
    write_fact(page, "Started", config->run->started);
    write_fact(page, "Instances", config->run->is_audit ? NULL : lit_grouped(config->summary.claimed.instances).text);
    for (guint l = 0; l < config->run->labels->len; l++) {
        const LitLabel *label = config->run->labels->pdata[l];
        write_fact(page, label->key, label->value);
    }
    g_autofree char *build = column->baseline ? lit_configuration_build(column->baseline) : NULL;
    if (column->baseline)
        lit_html(page, "<dt>Baseline</dt><dd>%s, %s %s<br>%s</dd>", column->baseline->title,
                 lit_words_of(config->run)->culprit, build, column->baseline->run->started);
    else if (review->has_baseline)
        write_fact(page, "Baseline", "none matches");
    lit_html(page, "</dl></article>\n");
}

void lit_html_devices(GString *page, const LitReview *review)
{
    lit_html(page, "<section id='devices'><header><h2>%s</h2></header><div class='cards'>\n",
             lit_review_has_runs(review) ? "Devices" : "Compilers");
    for (guint s = 0; s < review->configs->len; s++)
        write_device(page, review, &g_array_index(review->configs, LitConfigurationReview, s));
    lit_html(page, "</div></section>\n");
}
