/* What each box says, and its cell of the grid. The initial values stand above the threads' headings. */
#include "report/picture/layout.h"

#include "report/terminal/story.h"

enum { MAX_TEXT_WIDTH = 224 };

static void add_box(LitDiagram *diagram, LitBoxKind kind, int column, const char *title, const char *detail)
{
    LitBox box = {.kind = kind, .column = column};
    box.title = lit_block_new(&lit_font_strong, title, MAX_TEXT_WIDTH);
    box.detail = lit_block_new(&lit_font_small, detail, MAX_TEXT_WIDTH);
    box.title.is_centred = box.detail.is_centred = TRUE;
    g_array_append_val(diagram->boxes, box);
}

static int column_of(const LitScene *scene, int thread)
{
    return thread < 0 ? -1 : __builtin_popcountll(scene->threads & (LIT_THREAD(thread) - 1));
}

/* Notes the box of each event, or -1. */
static void add_boxes(LitDiagram *diagram, const LitTest *test, const LitScene *scene, int *box_of)
{
    for (guint e = 0; e < scene->events->len; e++) {
        const LitStoryEvent *event = &g_array_index(scene->events, LitStoryEvent, e);
        box_of[e] = event->is_left_out ? -1 : (int)diagram->boxes->len;
        diagram->n_left_out += event->is_left_out != FALSE;
        if (event->is_left_out)
            continue;
        g_autofree char *detail = g_strdup_printf("%s\n%s", event->manner, event->line ? event->where : "");
        add_box(diagram, event->thread < 0 ? LIT_BOX_INITIAL : LIT_BOX_EVENT, column_of(scene, event->thread),
                event->action, event->line ? detail : event->manner);
    }
    const LitAuthor *author = test->source->author;
    for (LitThreads left = scene->threads; left; left &= left - 1) {
        int t = lit_first_thread(left);
        g_autofree char *name =
            author ? g_strdup(lit_work_item_name(author, t).text) : g_strdup_printf("Thread P%d", t);
        g_autofree char *place = lit_thread_place(test, t, "\n");
        add_box(diagram, LIT_BOX_HEADING, column_of(scene, t), name, place);
    }
}

static void add_arrows(LitDiagram *diagram, const LitScene *scene, const int *box_of)
{
    LitBox *boxes = (LitBox *)diagram->boxes->data;
    for (guint e = 0; e < scene->edges->len; e++) {
        LitArrow arrow = {.edge = g_array_index(scene->edges, LitStoryEdge, e)};
        LitStoryEdge *edge = &arrow.edge;
        edge->from = box_of[edge->from];
        edge->to = box_of[edge->to];
        if (edge->from < 0 || edge->to < 0)
            continue;
        const LitFont *font = edge->is_key ? &lit_font_small_bold : &lit_font_small;
        arrow.label = lit_block_new(font, lit_edge_labels[edge->kind], G_MAXINT);
        g_array_append_val(diagram->arrows, arrow);
        boxes[edge->from].is_key |= edge->is_key;
        boxes[edge->to].is_key |= edge->is_key;
        /* An initial value stands above the first thread that it is linked to, which keeps that arrow short. */
        if (boxes[edge->from].column < 0)
            boxes[edge->from].column = boxes[edge->to].column;
    }
}

static int emptiest(const int *heights, int n_columns)
{
    int best = 0;
    for (int c = 1; c < n_columns; c++)
        best = heights[c] < heights[best] ? c : best;
    return best;
}

/* Stacks the boxes of one kind from `first_row` down, and returns the row after them. */
static int stack(LitDiagram *diagram, LitBoxKind kind, int n_columns, int first_row)
{
    int heights[LIT_MAX_THREADS] = {0};
    int end = first_row;
    for (int has_column = TRUE; has_column >= FALSE; has_column--) {
        for (guint b = 0; b < diagram->boxes->len; b++) {
            LitBox *box = &g_array_index(diagram->boxes, LitBox, b);
            if (box->kind != kind || (box->column >= 0) != has_column)
                continue;
            box->column = has_column ? box->column : emptiest(heights, n_columns);
            box->row = first_row + heights[box->column]++;
            end = MAX(end, box->row + 1);
        }
    }
    return end;
}

static void box_clear(gpointer data)
{
    LitBox *box = data;
    lit_block_clear(&box->title);
    lit_block_clear(&box->detail);
}

static void arrow_clear(gpointer data)
{
    lit_block_clear(&((LitArrow *)data)->label);
}

LitDiagram *lit_diagram_new(const LitTest *test, const LitScene *scene)
{
    LitDiagram *diagram = g_new(LitDiagram, 1);
    *diagram = (LitDiagram){.boxes = g_array_new(FALSE, FALSE, sizeof(LitBox)),
                            .arrows = g_array_new(FALSE, FALSE, sizeof(LitArrow))};
    g_array_set_clear_func(diagram->boxes, box_clear);
    g_array_set_clear_func(diagram->arrows, arrow_clear);
    g_autofree int *box_of = g_new0(int, scene->events->len + 1);
    add_boxes(diagram, test, scene, box_of);
    add_arrows(diagram, scene, box_of);
    int n_columns = __builtin_popcountll(scene->threads);
    int n_rows = 0;
    for (LitBoxKind kind = LIT_BOX_INITIAL; kind <= LIT_BOX_EVENT; kind++)
        n_rows = stack(diagram, kind, n_columns, n_rows);
    lit_diagram_route(diagram, n_columns, n_rows);
    return diagram;
}

void lit_diagram_free(LitDiagram *diagram)
{
    g_array_unref(diagram->boxes);
    g_array_unref(diagram->arrows);
    g_free(diagram);
}
