/* The picture has no ids and no style sheet, so that several can stand in one page. */
#include "report/picture/picture.h"

#include "report/picture/layout.h"

enum { MARGIN = 24, GAP = 14, NARROWEST_PROSE = 640, WIDEST_PROSE = 880, CORNER = 6, HEAD = 10, SAMPLE_WIDTH = 56 };

static const char paper[] = "#ffffff", ink[] = "#1b1f24", faint_ink[] = "#4d5560";

typedef struct {
    const char *colour;
    const char *dashes; /* with the label, they tell the kinds apart without colour */
    const char *meaning;
} EdgeStyle;

static const EdgeStyle edge_styles[LIT_EDGE_KINDS] = {
    [LIT_EDGE_PROGRAM] = {ink, "none", "the thread's code has them in this order"},
    [LIT_EDGE_READS_FROM] = {"#0b5cad", "none", "the read at the arrow's head takes its value from this write"},
    [LIT_EDGE_OVERWRITTEN] = {"#6e4a12", "10 3 2 3", "the write at the arrow's head replaces this value"},
    [LIT_EDGE_MISSES] = {"#a84a00", "8 4", "this read gets an older value than the write at the arrow's head"},
    [LIT_EDGE_SYNCHRONISES] = {"#13702f", "none", "a release reaches an acquire, and so orders the two threads"},
    [LIT_EDGE_BARRIER] = {"#6b35b0", "none", "no thread of the group leaves a barrier until all have entered it"},
    [LIT_EDGE_COMMAND] = {"#6b35b0", "14 4", "the later command starts only after the earlier has ended"},
    [LIT_EDGE_RACE] = {"#b3141f", "3 3", "the two accesses conflict and nothing orders them, so anything can happen"},
    [LIT_EDGE_MISSING] = {"#b3141f", "2 5", "the two would have to synchronise, and they do not"},
};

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
    lit_block_draw(page->svg, &mark, MARGIN, page->y, ink);
    lit_block_draw(page->svg, &block, MARGIN + indent, page->y, ink);
    page->y += block.height + GAP / 2;
}

static void draw_box(GString *svg, const LitBox *box)
{
    static const struct {
        const char *class, *fill, *text, *more;
    } styles[] = {
        [LIT_BOX_INITIAL] = {"initial", paper, ink, "rx=\"14\" stroke-dasharray=\"4 3\""},
        [LIT_BOX_HEADING] = {"heading", "#333b45", paper, "rx=\"0\""},
        [LIT_BOX_EVENT] = {"event", "#f3f5f8", ink, "rx=\"5\""},
    };
    const LitRect *frame = &box->frame;
    g_string_append_printf(svg,
                           "<g class=\"box %s\">\n<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" %s fill=\"%s\" "
                           "stroke=\"%s\" stroke-width=\"%d\"/>\n",
                           styles[box->kind].class, frame->x, frame->y, frame->width, frame->height,
                           styles[box->kind].more, styles[box->kind].fill, box->is_key ? ink : "#79828d",
                           box->is_key ? 2 : 1);
    int centre = frame->x + frame->width / 2;
    int y = frame->y + (frame->height - box->title.height - box->detail.height) / 2;
    lit_block_draw(svg, &box->title, centre, y, styles[box->kind].text);
    lit_block_draw(svg, &box->detail, centre, y + box->title.height, styles[box->kind].text);
    g_string_append(svg, "</g>\n");
}

/* `to` is level with `from`, or straight above or below it. */
static LitPoint towards(LitPoint from, LitPoint to, int distance)
{
    return (LitPoint){from.x + CLAMP(to.x - from.x, -distance, distance),
                      from.y + CLAMP(to.y - from.y, -distance, distance)};
}

static void draw_head(GString *svg, LitPoint tip, LitPoint behind, const char *fill, const char *colour)
{
    LitPoint base = towards(tip, behind, HEAD);
    LitPoint half = {(base.y - tip.y) / 2, (base.x - tip.x) / 2};
    g_string_append_printf(svg, "<polygon points=\"%d,%d %d,%d %d,%d\" fill=\"%s\" stroke=\"%s\"/>\n", tip.x, tip.y,
                           base.x + half.x, base.y + half.y, base.x - half.x, base.y - half.y, fill, colour);
}

/* Bends are round, and a rim of paper cuts the lines underneath, so that a crossing never looks like a join. */
static void draw_line(GString *svg, const LitPoint *points, int n_points, LitEdgeKind kind, gboolean is_key)
{
    const EdgeStyle *style = &edge_styles[kind];
    const LitPoint *last = points + n_points - 1;
    gboolean has_two_heads = kind == LIT_EDGE_RACE;
    LitPoint start = towards(points[0], points[1], has_two_heads ? HEAD : 1);
    LitPoint end = towards(last[0], last[-1], HEAD);
    g_autoptr(GString) path = g_string_new(NULL);
    g_string_printf(path, "M%d,%d", start.x, start.y);
    for (const LitPoint *bend = points + 1; bend < last; bend++) {
        LitPoint before = towards(bend[0], bend[-1], CORNER);
        LitPoint after = towards(bend[0], bend[1], CORNER);
        g_string_append_printf(path, " L%d,%d Q%d,%d %d,%d", before.x, before.y, bend->x, bend->y, after.x, after.y);
    }
    g_string_append_printf(path, " L%d,%d", end.x, end.y);
    g_string_append_printf(svg, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"8\"/>\n", path->str, paper);
    g_string_append_printf(svg,
                           "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%d\" stroke-dasharray=\"%s\"/>\n",
                           path->str, style->colour, is_key ? 3 : 1, style->dashes);
    draw_head(svg, last[0], last[-1], kind == LIT_EDGE_MISSING ? paper : style->colour, style->colour);
    if (has_two_heads)
        draw_head(svg, points[0], points[1], style->colour, style->colour);
}

static void draw_arrow(GString *svg, const LitArrow *arrow)
{
    enum { CLEARANCE = 4 };
    const LitStoryEdge *edge = &arrow->edge;
    LitPoint corner = arrow->label_corner;
    g_string_append_printf(svg, "<g class=\"edge%s\">\n", edge->is_key ? " key" : "");
    draw_line(svg, arrow->points, arrow->n_points, edge->kind, edge->is_key);
    g_string_append_printf(svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                           corner.x - CLEARANCE, corner.y, arrow->label.width + 2 * CLEARANCE, arrow->label.height,
                           paper);
    lit_block_draw(svg, &arrow->label, corner.x, corner.y, edge_styles[edge->kind].colour);
    g_string_append(svg, "</g>\n");
}

static void draw_scene(Page *page, const LitScene *scene, const LitDiagram *diagram)
{
    page->y += GAP;
    write_prose(page, &lit_font_strong, scene->title, ink);
    if (diagram->n_left_out) {
        g_autofree char *text =
            g_strdup_printf("Not shown: %u of its %u events.", diagram->n_left_out, scene->events->len);
        write_prose(page, &lit_font_small, text, faint_ink);
    }
    page->y += GAP / 2;
    g_string_append_printf(page->svg, "<g class=\"scene\" transform=\"translate(%d %d)\">\n", MARGIN, page->y);
    for (int is_key = FALSE; is_key <= TRUE; is_key++)
        for (guint a = 0; a < diagram->arrows->len; a++)
            if ((g_array_index(diagram->arrows, LitArrow, a).edge.is_key != FALSE) == is_key)
                draw_arrow(page->svg, &g_array_index(diagram->arrows, LitArrow, a));
    for (guint b = 0; b < diagram->boxes->len; b++)
        draw_box(page->svg, &g_array_index(diagram->boxes, LitBox, b));
    g_string_append(page->svg, "</g>\n");
    page->y += diagram->height;
    for (guint s = 0; s < scene->sentences->len; s++) {
        if (s < scene->n_steps)
            write_step(page, s + 1, scene->sentences->pdata[s]);
        else
            write_prose(page, &lit_font_prose, scene->sentences->pdata[s], ink);
    }
}

static void write_definition(Page *page, int indent, const char *name, const char *meaning)
{
    g_autofree char *text = g_strdup_printf("%s: %s", name, meaning);
    g_auto(LitBlock) block = lit_block_new(&lit_font_small, text, page->prose_width - indent);
    lit_block_draw(page->svg, &block, MARGIN + indent, page->y, faint_ink);
    page->y += block.height + 2;
}

static void draw_legend_row(Page *page, LitEdgeKind kind, gboolean is_key, const char *name, const char *meaning)
{
    int middle = page->y + lit_font_small.line_height / 2;
    draw_line(page->svg, (LitPoint[]){{MARGIN, middle}, {MARGIN + SAMPLE_WIDTH - GAP, middle}}, 2, kind, is_key);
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
    write_prose(page, &lit_font_small, key, faint_ink);
    for (LitEdgeKind kind = 0; kind < LIT_EDGE_KINDS; kind++) {
        g_autofree char *meaning = lit_in_authors_words(test, edge_styles[kind].meaning);
        if (is_used[kind])
            draw_legend_row(page, kind, FALSE, lit_edge_labels[kind], meaning);
    }
    if (has_key)
        draw_legend_row(page, LIT_EDGE_PROGRAM, TRUE, "thick arrows", "the steps that decide the answer");
    page->y += GAP / 2;
    for (guint t = 0; t < story->terms->len; t++) {
        const LitGlossaryEntry *term = story->terms->pdata[t];
        write_definition(page, 0, term->word, term->meaning);
    }
    g_string_append(page->svg, "</g>\n");
}

static void append_sentences(GString *text, const GPtrArray *sentences)
{
    for (guint s = 0; s < sentences->len; s++)
        g_string_append_printf(text, "\n%s", (const char *)sentences->pdata[s]);
}

/* The whole story in words, for those who cannot see the picture. */
static char *describe(const LitStory *story)
{
    GString *text = g_string_new(story->headline);
    for (guint s = 0; s < story->scenes->len; s++) {
        const LitScene *scene = story->scenes->pdata[s];
        g_string_append_printf(text, "\n%s", scene->title);
        append_sentences(text, scene->sentences);
    }
    append_sentences(text, story->notes);
    return g_string_free(text, FALSE);
}

static char *frame_page(const LitStory *story, const char *title, const Page *page, int width)
{
    int height = page->y + MARGIN;
    g_autofree char *description = describe(story);
    GString *svg = g_string_new(NULL);
    g_string_printf(svg,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" "
                    "viewBox=\"0 0 %d %d\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n<title>",
                    width, height, width, height);
    lit_svg_append_escaped(svg, title);
    g_string_append(svg, "</title>\n<desc>");
    lit_svg_append_escaped(svg, description);
    g_string_append_printf(svg, "</desc>\n<rect width=\"%d\" height=\"%d\" fill=\"%s\"/>\n%s</svg>\n", width, height,
                           paper, page->svg->str);
    return g_string_free(svg, FALSE);
}

char *lit_picture_svg(const LitStory *story)
{
    const LitTest *test = story->analysis->test;
    g_autoptr(GPtrArray) diagrams = g_ptr_array_new_with_free_func((GDestroyNotify)lit_diagram_free);
    int width = NARROWEST_PROSE;
    for (guint s = 0; s < story->scenes->len; s++) {
        LitDiagram *diagram = lit_diagram_new(test, story->scenes->pdata[s]);
        g_ptr_array_add(diagrams, diagram);
        width = MAX(width, diagram->width);
    }

    g_autofree char *rules = lit_rules_text(story->analysis->rules);
    g_autofree char *model = g_strconcat("Model: ", rules, NULL);
    g_autofree char *outcome = lit_abridged(story->outcome);
    g_autofree char *title = g_strconcat(test->name, *outcome ? ": " : "", outcome, NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    Page page = {.svg = body, .prose_width = MIN(width, WIDEST_PROSE), .y = MARGIN};
    write_prose(&page, &lit_font_title, title, ink);
    write_prose(&page, &lit_font_prose, story->headline, ink);
    write_prose(&page, &lit_font_small, model, faint_ink);
    for (guint s = 0; s < story->scenes->len; s++)
        draw_scene(&page, story->scenes->pdata[s], diagrams->pdata[s]);
    for (guint n = 0; n < story->notes->len; n++)
        write_prose(&page, &lit_font_prose, story->notes->pdata[n], ink);
    if (story->scenes->len)
        draw_legend(&page, story);
    return frame_page(story, title, &page, width + 2 * MARGIN);
}
