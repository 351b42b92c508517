#include "learn/site/parts.h"

#include "learn/sentences.h"
#include "report/html/text.h"
#include "text/text.h"

/* The device is not the reader's. */
static const char *const names[LIT_SIDES] = {"the real device", "the simulated GPU", "the other device"};
static const char *const headings[LIT_SIDES] = {"Real device", "Simulated GPU", "Other device"};

void lit_site_devices(GString *html, const LitLab *lab)
{
    const LitDeviceInfo *real = lit_lab_device(lab, LIT_OWN_DEVICE);
    const LitDeviceInfo *simulated = lit_lab_device(lab, LIT_SIMULATED_GPU);
    g_autofree char *own = lit_lab_label(lab, LIT_OWN_DEVICE);
    g_autofree char *other = lit_lab_label(lab, LIT_OTHER_DEVICE);
    g_autoptr(GString) list = g_string_new(NULL);
    if (real)
        lit_html(list, "<dt>%s</dt><dd>%s, driver %s. The experiments ran on it when this page was made.</dd>\n",
                 headings[LIT_OWN_DEVICE], own, real->driver);
    if (simulated)
        lit_html(list,
                 "<dt>%s</dt><dd>A program that reorders memory as a GPU may (<code>--device %s</code>). Its "
                 "counts say nothing about any hardware.</dd>\n",
                 headings[LIT_SIMULATED_GPU], simulated->word);
    if (other)
        lit_html(list, "<dt>%s</dt><dd>%s. Its counts come from a run that was recorded earlier.</dd>\n",
                 headings[LIT_OTHER_DEVICE], other);
    if (list->len)
        g_string_append_printf(html, "<dl class='devices'>\n%s</dl>\n", list->str);
    else
        lit_html(html, "<p class='devices'>No device ran these experiments. The answers are the memory model's.</p>\n");
}

static void write_heading(GString *html, const LitLessonTable *table)
{
    lit_html(html, "<thead><tr><th scope='col'>Outcome</th><th scope='col'>Model</th>");
    for (LitSide side = 0; side < LIT_SIDES; side++) {
        if (!lit_table_has_counts(table, side))
            continue;
        const LitDeviceRecord *device = table->columns[side].test->run->device;
        g_autofree char *label = lit_device_label(device->name, "", device->is_simulated);
        lit_html(html, "<th scope='col' class='count'>%s <small>%s</small></th>", headings[side],
                 side == LIT_SIMULATED_GPU ? "not hardware" : label);
    }
    lit_html(html, "</tr></thead>\n");
}

static void write_row(GString *html, const LitLessonTable *table, const LitLessonRow *row)
{
    const char *word = lit_row_word(table, row);
    lit_html(html, "<tr class='%s%s'><th scope='row'><code>%s</code>%s</th><td class='word'>%s</td>", word,
             row->is_sought ? " sought" : "", row->state, row->is_sought ? "\u00a0*" : "", word);
    for (LitSide side = 0; side < LIT_SIDES; side++) {
        if (!lit_table_has_counts(table, side))
            continue;
        lit_html(html, "<td class='count%s'>%s<svg aria-hidden='true'><rect width='%d%%' height='100%%'/></svg></td>",
                 row->counts[side] ? " seen" : "", lit_grouped(row->counts[side]).text,
                 (int)(100 * lit_row_bar(table, row, side)));
    }
    lit_html(html, "</tr>\n");
}

static void write_table(GString *html, const LitLessonTable *table)
{
    lit_html(html, "<div class='scrolls'><table>\n");
    write_heading(html, table);
    for (guint r = 0; r < table->rows->len; r++)
        write_row(html, table, &g_array_index(table->rows, LitLessonRow, r));
    gboolean has_bars = FALSE;
    for (LitSide side = 0; side < LIT_SIDES; side++)
        has_bars |= lit_table_has_counts(table, side);
    lit_html(html, "</table></div>\n<p class='small'>* is what the question asks about.%s",
             has_bars ? " The bars have a log scale." : "");
    g_autoptr(GPtrArray) notes = lit_table_notes(table, names);
    for (guint n = 0; n < notes->len; n++)
        lit_html(html, " %s", (const char *)notes->pdata[n]);
    lit_html(html, "</p>\n");
}

void lit_site_counts(LitSitePage *page, const LitExperiment *experiment, const char *operand)
{
    const LitLessonTable *table = experiment->table;
    write_table(page->html, table);
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
    for (LitSide side = 0; side < LIT_SIDES; side++)
        if (table->columns[side].test)
            g_ptr_array_add(sentences, lit_observation(table, side, names[side], operand));
    if (experiment->absence)
        g_ptr_array_add(sentences, g_strdup("The other device has no counts for this experiment."));
    char *caution = lit_caution(table, experiment->step->unseen);
    if (caution)
        g_ptr_array_add(sentences, caution);
    lit_site_paragraphs(page->html, sentences, 0);
}
