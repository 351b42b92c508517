/* The pictures that are read close up: pages, which have the sentences too, and figures. */
#include "report/picture/picture.h"

#include "report/picture/paint.h"
#include "report/terminal/compare.h"

enum { MARGIN = 24, GAP = 14, NARROWEST_PROSE = 640, WIDEST_PROSE = 880, SAMPLE_WIDTH = 56, MOST_CHANGES = 24 };

typedef struct {
    GString *svg;
    int prose_width;
    int y; /* of what comes next */
} Page;

static void write_prose(Page *page, const LitFont *font, const char *text, const char *colour)
{
    g_auto(LitBlock) block = lit_block_new(font, text, page->prose_width);
    lit_block_draw(page->svg, &block, MARGIN, page->y, colour);
    page->y += block.height + GAP / 2;
}

static void write_step(Page *page, guint number, const char *text)
{
    g_autofree char *digits = g_strdup_printf("%u.", number);
    g_auto(LitBlock) mark = lit_block_new(&lit_font_strong, digits, G_MAXINT);
    int indent = mark.width + GAP / 2;
    g_auto(LitBlock) block = lit_block_new(&lit_font_prose, text, page->prose_width - indent);
    lit_block_draw(page->svg, &mark, MARGIN, page->y, lit_ink);
    lit_block_draw(page->svg, &block, MARGIN + indent, page->y, lit_ink);
    page->y += block.height + GAP / 2;
}

static void place_diagram(GString *svg, const LitDiagram *diagram, int x, int y)
{
    g_string_append_printf(svg, "<g class=\"scene\" transform=\"translate(%d %d)\">\n", x, y);
    lit_paint_diagram(svg, diagram);
    g_string_append(svg, "</g>\n");
}

static void write_omission(Page *page, const LitScene *scene, const LitDiagram *diagram)
{
    g_autofree char *text = g_strdup_printf("Not shown: %u of its %u events.", diagram->n_left_out, scene->events->len);
    if (diagram->n_left_out)
        write_prose(page, &lit_font_small, text, lit_faint_ink);
}

static void draw_scene(Page *page, const LitScene *scene, const LitDiagram *diagram)
{
    page->y += GAP;
    write_prose(page, &lit_font_strong, scene->title, lit_ink);
    write_omission(page, scene, diagram);
    page->y += GAP / 2;
    place_diagram(page->svg, diagram, MARGIN, page->y);
    page->y += diagram->height;
    for (guint s = 0; s < scene->sentences->len; s++) {
        if (s < scene->n_steps)
            write_step(page, s + 1, scene->sentences->pdata[s]);
        else
            write_prose(page, &lit_font_prose, scene->sentences->pdata[s], lit_ink);
    }
}

static void write_definition(Page *page, int indent, const char *name, const char *meaning)
{
    g_autofree char *text = g_strdup_printf("%s: %s", name, meaning);
    g_auto(LitBlock) block = lit_block_new(&lit_font_small, text, page->prose_width - indent);
    lit_block_draw(page->svg, &block, MARGIN + indent, page->y, lit_faint_ink);
    page->y += block.height + 2;
}

static void draw_legend_row(Page *page, LitEdgeKind kind, gboolean is_key, const char *name, const char *meaning)
{
    int middle = page->y + lit_font_small.line_height / 2;
    lit_paint_arrow_sample(page->svg, (LitPoint){MARGIN, middle}, (LitPoint){MARGIN + SAMPLE_WIDTH - GAP, middle}, kind,
                           is_key);
    write_definition(page, SAMPLE_WIDTH, name, meaning);
}

static void draw_legend(Page *page, const LitStory *story)
{
    gboolean is_used[LIT_EDGE_KINDS] = {0};
    gboolean has_key = FALSE;
    for (guint s = 0; s < story->scenes->len; s++) {
        const GArray *edges = ((const LitScene *)story->scenes->pdata[s])->edges;
        for (guint e = 0; e < edges->len; e++) {
            is_used[g_array_index(edges, LitStoryEdge, e).kind] = TRUE;
            has_key |= g_array_index(edges, LitStoryEdge, e).is_key;
        }
    }
    page->y += GAP;
    g_string_append(page->svg, "<g class=\"legend\">\n");
    const LitTest *test = story->analysis->test;
    g_autofree char *columns = lit_in_authors_words(
        test, "Each column is one thread's code, from top to bottom. Boxes side by side need not happen at the "
              "same time. \"load x: 0\" gets 0 from x.");
    g_autofree char *key =
        g_strconcat(columns, test->source->author ? NULL : " In an outcome, 1:r0 is register r0 of thread P1.", NULL);
    write_prose(page, &lit_font_small, key, lit_faint_ink);
    for (LitEdgeKind kind = 0; kind < LIT_EDGE_KINDS; kind++) {
        g_autofree char *meaning = lit_in_authors_words(test, lit_edge_meaning(kind));
        if (is_used[kind])
            draw_legend_row(page, kind, FALSE, lit_edge_labels[kind], meaning);
    }
    if (has_key)
        draw_legend_row(page, LIT_EDGE_PROGRAM, TRUE, "thick arrows",
                        "the steps that decide the answer, and what they rest on");
    page->y += GAP / 2;
    for (guint t = 0; t < story->terms->len; t++) {
        const LitGlossaryEntry *term = story->terms->pdata[t];
        write_definition(page, 0, term->word, term->meaning);
    }
    g_string_append(page->svg, "</g>\n");
}

static LitView view_of(const LitStory *story, guint scene)
{
    return (LitView){.test = story->analysis->test, .scene = story->scenes->pdata[scene], .look = &lit_look_page};
}

/* Marks what differs from the first scene of `other`, which may be NULL. Returns the width, with the margins. */
static int draw_story(Page *page, const LitStory *story, const char *title, const LitStory *other, gboolean is_second)
{
    g_autoptr(GPtrArray) diagrams = g_ptr_array_new_with_free_func((GDestroyNotify)lit_diagram_free);
    LitView counterpart = other && other->scenes->len ? view_of(other, 0) : (LitView){0};
    int width = NARROWEST_PROSE;
    for (guint s = 0; s < story->scenes->len; s++) {
        LitView view = view_of(story, s);
        view.other = counterpart.scene && !s ? &counterpart : NULL;
        view.is_second = is_second;
        LitDiagram *diagram = lit_diagram_new(&view);
        g_ptr_array_add(diagrams, diagram);
        width = MAX(width, diagram->width);
    }

    g_autofree char *rules = lit_rules_text(story->analysis->rules);
    g_autofree char *model = g_strconcat("Model: ", rules, NULL);
    page->prose_width = MIN(width, WIDEST_PROSE);
    write_prose(page, &lit_font_title, title, lit_ink);
    write_prose(page, &lit_font_prose, story->headline, lit_ink);
    write_prose(page, &lit_font_small, model, lit_faint_ink);
    for (guint s = 0; s < story->scenes->len; s++)
        draw_scene(page, story->scenes->pdata[s], diagrams->pdata[s]);
    for (guint n = 0; n < story->notes->len; n++)
        write_prose(page, &lit_font_prose, story->notes->pdata[n], lit_ink);
    if (story->scenes->len)
        draw_legend(page, story);
    return width + 2 * MARGIN;
}

char *lit_picture_svg(const LitStory *story)
{
    g_autofree char *title = lit_story_title(story);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) description = g_string_new(NULL);
    Page page = {.svg = body, .y = MARGIN};
    int width = draw_story(&page, story, title, NULL, FALSE);
    lit_story_describe(description, story, NULL);
    return lit_svg_document(title, description->str, width, page.y + MARGIN, body);
}

static void write_changes(Page *page, const GArray *changes)
{
    write_prose(page, &lit_font_title, changes->len ? "Lines that differ" : "No line differs", lit_ink);
    for (guint c = 0; c < MIN(changes->len, MOST_CHANGES); c++) {
        const LitChangedLine *change = &g_array_index(changes, LitChangedLine, c);
        g_autofree char *name = g_strdup_printf("%s, %s", lit_compare_side_names[change->side], change->part);
        write_definition(page, 0, name, change->text);
    }
    g_autofree char *rest = g_strdup_printf("and %u more", changes->len - MOST_CHANGES);
    if (changes->len > MOST_CHANGES)
        write_prose(page, &lit_font_small, rest, lit_faint_ink);
    page->y += GAP;
    lit_paint_difference_sample(page->svg, (LitRect){MARGIN, page->y, SAMPLE_WIDTH - GAP, lit_font_small.line_height});
    write_definition(page, SAMPLE_WIDTH, "differs", "the first execution of the other test has no such box");
    page->y += 2 * GAP;
}

char *lit_comparison_svg(const LitDifference *difference)
{
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) description = g_string_new(NULL);
    Page top = {.svg = body, .prose_width = 2 * NARROWEST_PROSE, .y = MARGIN};
    write_changes(&top, difference->changes);
    g_auto(LitStoryPair) pair = lit_difference_stories(difference);
    int width = 0;
    int height = 0;
    for (int side = 0; side < 2; side++) {
        const LitStory *story = pair.sides[side];
        g_autofree char *name = lit_story_title(story);
        g_autofree char *title =
            g_strdup_printf("%s, %s: %s", lit_compare_side_names[side], name, lit_answer_names[story->answer]);
        Page page = top;
        g_string_append_printf(body, "<g class=\"side\" transform=\"translate(%d 0)\">\n", width);
        width += draw_story(&page, story, title, pair.sides[!side], side);
        g_string_append(body, "</g>\n");
        height = MAX(height, page.y + MARGIN);
        lit_story_describe(description, story, NULL);
    }
    g_autofree char *title = lit_comparison_title(difference);
    return lit_svg_document(title, description->str, width, height, body);
}

char *lit_figure_svg(const LitStory *story, guint scene)
{
    LitView view = view_of(story, scene);
    g_autoptr(LitDiagram) diagram = lit_diagram_new(&view);
    g_autoptr(GString) body = g_string_new(NULL);
    place_diagram(body, diagram, MARGIN, MARGIN);
    Page page = {.svg = body, .prose_width = diagram->width, .y = MARGIN + diagram->height};
    write_omission(&page, view.scene, diagram);
    g_autofree char *title = lit_story_title(story);
    g_autoptr(GString) description = g_string_new(NULL);
    lit_story_describe(description, story, view.scene);
    return lit_svg_document(title, description->str, diagram->width + 2 * MARGIN, page.y + GAP / 2, body);
}
