#include "report/picture/paint.h"

enum { CORNER = 6, HEAD = 10, DOG_EAR = 12 };

const char lit_ink[] = "#1b1f24", lit_faint_ink[] = "#4d5560", lit_paper[] = "#ffffff";

typedef struct {
    const char *colour;
    const char *dashes; /* with the label, they tell the kinds apart without colour */
    const char *meaning;
} EdgeStyle;

static const EdgeStyle edge_styles[LIT_EDGE_KINDS] = {
    [LIT_EDGE_PROGRAM] = {lit_ink, "none", "the thread's code has them in this order"},
    [LIT_EDGE_READS_FROM] = {"#0b5cad", "none", "the read at the arrow's head takes its value from this write"},
    [LIT_EDGE_OVERWRITTEN] = {"#6e4a12", "10 3 2 3", "the write at the arrow's head replaces this value"},
    [LIT_EDGE_MISSES] = {"#a84a00", "8 4", "this read gets an older value than the write at the arrow's head"},
    [LIT_EDGE_SYNCHRONISES] = {"#13702f", "none", "a release reaches an acquire, and so orders the two threads"},
    [LIT_EDGE_SEQUENCE] = {"#13702f", "10 3", "the write at the arrow's head passes on what this one releases"},
    [LIT_EDGE_BARRIER] = {"#6b35b0", "none", "no thread of the group leaves a barrier until all have entered it"},
    [LIT_EDGE_COMMAND] = {"#6b35b0", "14 4", "the later command starts only after the earlier has ended"},
    [LIT_EDGE_RACE] = {"#b3141f", "3 3", "the two accesses conflict and nothing orders them, so anything can happen"},
    [LIT_EDGE_MISSING] = {"#b3141f", "2 5", "the two would have to synchronise, and they do not"},
};

const char *lit_edge_meaning(LitEdgeKind kind)
{
    return edge_styles[kind].meaning;
}

typedef struct {
    const char *class, *fill, *text, *more;
} BoxStyle;

static const BoxStyle box_styles[] = {
    [LIT_BOX_INITIAL] = {"initial", lit_paper, lit_ink, "rx=\"8\" stroke-dasharray=\"4 3\""},
    [LIT_BOX_HEADING] = {"heading", "#333b45", lit_paper, "rx=\"0\""},
    [LIT_BOX_EVENT] = {"event", "#f3f5f8", lit_ink, "rx=\"5\""},
};

/* A box that differs is yellow, and has a dark corner for those who cannot see that. */
static void draw_frame(GString *svg, const LitBox *box)
{
    const LitRect *frame = &box->frame;
    g_string_append_printf(
        svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" %s fill=\"%s\" stroke=\"%s\" stroke-width=\"%d\"/>\n",
        frame->x, frame->y, frame->width, frame->height, box->differs ? "rx=\"0\"" : box_styles[box->kind].more,
        box->differs ? "#ffe27a" : box_styles[box->kind].fill, box->is_key ? lit_ink : "#79828d", box->is_key ? 2 : 1);
    if (box->differs)
        g_string_append_printf(svg, "<polygon points=\"%d,%d %d,%d %d,%d\" fill=\"%s\"/>\n", frame->x, frame->y,
                               frame->x + DOG_EAR, frame->y, frame->x, frame->y + DOG_EAR, lit_ink);
}

static void draw_box(GString *svg, const LitBox *box)
{
    const LitRect *frame = &box->frame;
    const char *colour = box->differs ? lit_ink : box_styles[box->kind].text;
    g_string_append_printf(svg, "<g class=\"box %s%s%s\">\n", box_styles[box->kind].class, box->is_key ? " told" : "",
                           box->differs ? " differs" : "");
    draw_frame(svg, box);
    int centre = frame->x + frame->width / 2;
    int y = frame->y + (frame->height - box->title.height - box->detail.height) / 2;
    lit_block_draw(svg, &box->title, centre, y, colour);
    lit_block_draw(svg, &box->detail, centre, y + box->title.height, colour);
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
    g_string_append_printf(svg, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"8\"/>\n", path->str,
                           lit_paper);
    g_string_append_printf(svg,
                           "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%d\" stroke-dasharray=\"%s\"/>\n",
                           path->str, style->colour, is_key ? 3 : 1, style->dashes);
    draw_head(svg, last[0], last[-1], kind == LIT_EDGE_MISSING ? lit_paper : style->colour, style->colour);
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
    if (arrow->label.width)
        g_string_append_printf(svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                               corner.x - CLEARANCE, corner.y, arrow->label.width + 2 * CLEARANCE, arrow->label.height,
                               lit_paper);
    lit_block_draw(svg, &arrow->label, corner.x, corner.y, edge_styles[edge->kind].colour);
    g_string_append(svg, "</g>\n");
}

void lit_paint_diagram(GString *svg, const LitDiagram *diagram)
{
    for (int is_key = FALSE; is_key <= TRUE; is_key++)
        for (guint a = 0; a < diagram->arrows->len; a++)
            if ((g_array_index(diagram->arrows, LitArrow, a).edge.is_key != FALSE) == is_key)
                draw_arrow(svg, &g_array_index(diagram->arrows, LitArrow, a));
    for (guint b = 0; b < diagram->boxes->len; b++)
        draw_box(svg, &g_array_index(diagram->boxes, LitBox, b));
}

void lit_paint_arrow_sample(GString *svg, LitPoint from, LitPoint to, LitEdgeKind kind, gboolean is_key)
{
    draw_line(svg, (LitPoint[]){from, to}, 2, kind, is_key);
}

void lit_paint_difference_sample(GString *svg, LitRect frame)
{
    draw_frame(svg, &(LitBox){.kind = LIT_BOX_EVENT, .differs = TRUE, .frame = frame});
}

char *lit_story_title(const LitStory *story)
{
    g_autofree char *outcome = lit_abridged(story->outcome);
    return g_strconcat(story->analysis->test->name, *outcome ? ": " : "", outcome, NULL);
}

char *lit_comparison_title(const LitDifference *difference)
{
    return g_strdup_printf("%s and %s", difference->sides[0]->test->name, difference->sides[1]->test->name);
}

static void append_sentences(GString *text, const GPtrArray *sentences)
{
    for (guint s = 0; s < sentences->len; s++)
        g_string_append_printf(text, "\n%s", (const char *)sentences->pdata[s]);
}

void lit_story_describe(GString *text, const LitStory *story, const LitScene *only)
{
    g_string_append_printf(text, "%s%s", text->len ? "\n" : "", story->headline);
    for (guint s = 0; s < story->scenes->len; s++) {
        const LitScene *scene = story->scenes->pdata[s];
        if (only && scene != only)
            continue;
        g_string_append_printf(text, "\n%s", scene->title);
        append_sentences(text, scene->sentences);
    }
    if (!only)
        append_sentences(text, story->notes);
}

char *lit_svg_document(const char *title, const char *description, int width, int height, const GString *body)
{
    GString *svg = g_string_new(NULL);
    g_string_printf(svg,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" "
                    "viewBox=\"0 0 %d %d\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n<title>",
                    width, height, width, height);
    lit_svg_append_escaped(svg, title);
    g_string_append(svg, "</title>\n<desc>");
    lit_svg_append_escaped(svg, description);
    g_string_append_printf(svg, "</desc>\n<rect width=\"%d\" height=\"%d\" fill=\"%s\"/>\n%s</svg>\n", width, height,
                           lit_paper, body->str);
    return g_string_free(svg, FALSE);
}
