/* Which boxes and arrows a view has, and each box's cell of the grid. */
#include "report/picture/layout.h"

#include "report/picture/captions.h"
#include "report/terminal/story.h"

const LitLook lit_look_page = {.title = &lit_font_strong,
                               .detail = &lit_font_small,
                               .label = &lit_font_small,
                               .key_label = &lit_font_small_bold,
                               .title_width = 224,
                               .detail_width = 224,
                               .padding = 8,
                               .label_margin = 24,
                               .least_channel = 16,
                               .step_channel = 36};

const LitLook lit_look_slide = {.title = &lit_font_large_bold,
                                .detail = &lit_font_medium,
                                .label = &lit_font_medium,
                                .key_label = &lit_font_medium_bold,
                                .title_width = 288,
                                .detail_width = 300,
                                .padding = 5,
                                .label_margin = 18,
                                .least_channel = 10,
                                .step_channel = 22,
                                .is_terse = TRUE};

typedef struct {
    const LitView *view;
    const LitScene *scene;
    LitDiagram *diagram;
    gboolean has_key_edge;
    gboolean *differs, *is_shown; /* of each event */
    int *box_of;                  /* each event that is shown */
    LitThreads threads;
} Plan;

/* The value in its box says enough of a read of an initial value, or of the thread's own. Those arrows widen a picture,
 * so they are spared where there are many columns, and on a slide unless the reads are all the story. */
static gboolean is_drawn(const Plan *plan, const LitStoryEdge *edge)
{
    enum { MANY_COLUMNS = 5 };
    gboolean is_crowded =
        __builtin_popcountll(plan->threads) >= MANY_COLUMNS || (plan->view->look->is_terse && plan->has_key_edge);
    int writer = LIT_EVENT(plan->scene, edge->from)->thread;
    gboolean joins_threads = writer >= 0 && writer != LIT_EVENT(plan->scene, edge->to)->thread;
    return plan->is_shown[edge->from] && plan->is_shown[edge->to] && (edge->is_key || joins_threads || !is_crowded);
}

static gboolean is_accessed(const Plan *plan, const char *location)
{
    for (guint e = 0; e < plan->scene->events->len; e++) {
        const LitStoryEvent *event = LIT_EVENT(plan->scene, e);
        if (event->thread >= 0 && plan->is_shown[e] && g_strcmp0(event->location, location) == 0)
            return TRUE;
    }
    return FALSE;
}

static void choose_events(Plan *plan)
{
    const LitScene *scene = plan->scene;
    for (guint i = 0; i < scene->edges->len; i++) {
        const LitStoryEdge *edge = &g_array_index(scene->edges, LitStoryEdge, i);
        plan->has_key_edge |= edge->is_key;
        plan->is_shown[edge->from] |= edge->is_key;
        plan->is_shown[edge->to] |= edge->is_key;
    }
    LitShowing showing = MIN(plan->view->showing, plan->has_key_edge ? LIT_SHOW_KEY : LIT_SHOW_TOLD);
    plan->threads = showing == LIT_SHOW_ALL ? scene->threads : 0;
    for (guint e = 0; e < scene->events->len; e++) {
        const LitStoryEvent *event = LIT_EVENT(scene, e);
        plan->is_shown[e] |= showing == LIT_SHOW_ALL || plan->differs[e] || event->repeats ||
                             (showing == LIT_SHOW_TOLD && event->is_told);
        plan->is_shown[e] &= !event->is_left_out;
        plan->threads |= plan->is_shown[e] && event->thread >= 0 ? LIT_THREAD(event->thread) : 0;
    }
    for (guint e = 0; e < scene->events->len; e++) {
        const LitStoryEvent *event = LIT_EVENT(scene, e);
        if (event->thread < 0 && !event->is_left_out && showing != LIT_SHOW_ALL)
            plan->is_shown[e] |= is_accessed(plan, event->location);
        plan->diagram->n_left_out += !plan->is_shown[e];
    }
    plan->threads = plan->threads ? plan->threads : scene->threads;
}

static void add_box(Plan *plan, LitBox box, int thread, const char *title, const char *detail)
{
    box.column = thread < 0 ? 0 : __builtin_popcountll(plan->threads & (LIT_THREAD(thread) - 1));
    box.title = lit_block_new(plan->view->look->title, title, plan->view->look->title_width);
    box.detail = lit_block_new(plan->view->look->detail, detail, plan->view->look->detail_width);
    box.title.is_centred = box.detail.is_centred = TRUE;
    g_array_append_val(plan->diagram->boxes, box);
}

/* Returns the number of rows. A slide has one box for both halves of a barrier. */
static int add_boxes(Plan *plan)
{
    const LitView *view = plan->view;
    GArray *boxes = plan->diagram->boxes;
    plan->diagram->initial_values = lit_initial_caption(view, plan->is_shown);
    int heading_row = plan->diagram->initial_values != NULL;
    int heights[LIT_MAX_THREADS] = {0};
    int tallest = 0;
    for (guint e = 0; e < plan->scene->events->len; e++) {
        const LitStoryEvent *event = LIT_EVENT(plan->scene, e);
        if (!plan->is_shown[e] || event->thread < 0)
            continue;
        if (!(view->look->is_terse && lit_is_barrier_exit(event) && plan->is_shown[e - 1])) {
            g_autofree char *detail = lit_event_detail(view, event);
            LitBox box = {.kind = LIT_BOX_EVENT,
                          .is_key = event->is_told,
                          .differs = plan->differs[e],
                          .row = heading_row + ++heights[event->thread]};
            add_box(plan, box, event->thread, lit_event_title(view, event), detail);
            tallest = MAX(tallest, heights[event->thread]);
        }
        plan->box_of[e] = (int)boxes->len - 1;
    }
    for (LitThreads left = plan->threads; left; left &= left - 1) {
        int t = lit_first_thread(left);
        g_autofree char *name = lit_thread_title(view, t);
        g_autofree char *place = lit_thread_place(view->test, t, "\n");
        LitBox box = {.kind = LIT_BOX_HEADING, .differs = lit_thread_differs(view, t), .row = heading_row};
        add_box(plan, box, t, name, place);
    }
    LitBox initial = {.kind = LIT_BOX_INITIAL};
    for (guint e = 0; e < plan->scene->events->len; e++) {
        if (plan->is_shown[e] && LIT_EVENT(plan->scene, e)->thread < 0) {
            plan->box_of[e] = (int)boxes->len;
            initial.differs |= plan->differs[e];
        }
    }
    if (heading_row)
        add_box(plan, initial, -1, "", "");
    return heading_row + 1 + tallest;
}

static void add_arrow(Plan *plan, LitStoryEdge edge)
{
    GArray *arrows = plan->diagram->arrows;
    edge.from = plan->box_of[edge.from];
    edge.to = plan->box_of[edge.to];
    edge.is_key |= !plan->has_key_edge && plan->view->look->is_terse;
    LitBox *boxes = (LitBox *)plan->diagram->boxes->data;
    boxes[edge.from].is_key |= edge.is_key;
    boxes[edge.to].is_key |= edge.is_key;
    gboolean is_new = edge.from != edge.to;
    for (guint a = 0; a < arrows->len; a++) {
        const LitStoryEdge *drawn = &g_array_index(arrows, LitArrow, a).edge;
        is_new &= drawn->kind != edge.kind || drawn->from != edge.from || drawn->to != edge.to;
    }
    if (!is_new)
        return;
    const LitLook *look = plan->view->look;
    LitArrow arrow = {.edge = edge,
                      .label = lit_block_new(edge.is_key ? look->key_label : look->label,
                                             lit_edge_caption(plan->view, edge.kind), G_MAXINT)};
    g_array_append_val(arrows, arrow);
}

/* Program order runs through the boxes between its ends and not round them, but for operands, which have no order. */
static void add_steps(Plan *plan, LitStoryEdge edge)
{
    for (int e = edge.from + 1; e < edge.to; e++) {
        const LitStoryEvent *event = LIT_EVENT(plan->scene, e);
        gboolean is_between = plan->is_shown[e];
        for (int u = 0; u < event->n_unordered; u++)
            is_between &= event->unordered[u] != edge.from && event->unordered[u] != edge.to;
        if (is_between) {
            add_arrow(plan, (LitStoryEdge){edge.kind, edge.from, e, edge.is_key});
            edge.from = e;
        }
    }
    add_arrow(plan, edge);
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

LitDiagram *lit_diagram_new(const LitView *view)
{
    const LitScene *scene = view->scene;
    LitDiagram *diagram = g_new(LitDiagram, 1);
    *diagram = (LitDiagram){.boxes = g_array_new(FALSE, FALSE, sizeof(LitBox)),
                            .arrows = g_array_new(FALSE, FALSE, sizeof(LitArrow))};
    g_array_set_clear_func(diagram->boxes, box_clear);
    g_array_set_clear_func(diagram->arrows, arrow_clear);
    g_autofree gboolean *differs = lit_differing_events(view);
    g_autofree gboolean *is_shown = g_new0(gboolean, scene->events->len + 1);
    g_autofree int *box_of = g_new0(int, scene->events->len + 1);
    Plan plan = {
        .view = view, .scene = scene, .diagram = diagram, .differs = differs, .is_shown = is_shown, .box_of = box_of};
    choose_events(&plan);
    int n_rows = add_boxes(&plan);
    for (guint i = 0; i < scene->edges->len; i++) {
        const LitStoryEdge *edge = &g_array_index(scene->edges, LitStoryEdge, i);
        if (is_drawn(&plan, edge))
            (edge->kind == LIT_EDGE_PROGRAM ? add_steps : add_arrow)(&plan, *edge);
    }
    lit_diagram_route(diagram, view->look, __builtin_popcountll(plan.threads), n_rows);
    return diagram;
}

void lit_diagram_free(LitDiagram *diagram)
{
    g_array_unref(diagram->boxes);
    g_array_unref(diagram->arrows);
    g_free(diagram->initial_values);
    g_free(diagram);
}
