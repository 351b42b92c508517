/* Each arrow claims its ports, rails and track. The grid is then sized to hold all claims, and they become pixels. */
#include "report/picture/layout.h"

enum {
    PORT_HEIGHT = 20,
    RAIL_WIDTH = 14,
    TRACK_HEIGHT = 12,
    LEAST_GUTTER = 28,
    OVERHANG = 12,    /* of the initial values, beyond the outer columns */
    STEP_INDENT = 28, /* from the left of its column, if it has a label */
    STEP_LABEL_GAP = 12,
};

/* Gutter g lies left of column g. Its strip for labels is on its left, but for gutter 0, which has no box there. */
typedef struct {
    int strip_width, n_rails;
    int x, width;
} Gutter;

/* With the channel below it. */
typedef struct {
    int n_ports[LIT_MAX_THREADS + 1]; /* in each gutter */
    int n_tracks;
    gboolean has_step; /* or it needs as much room below it */
    int y, height;
} Row;

typedef struct {
    const LitBox *box;
    int gutter, port, rail;
} End;

typedef enum {
    STEP,     /* straight down to the thread's next box */
    LEVEL,    /* straight across one gutter */
    ONE_RAIL, /* both ends open on the same gutter */
    TWO_RAILS,
    DROP, /* between the first end and the initial values, above the gutter */
} Shape;

typedef struct {
    LitArrow *arrow;
    Shape shape;
    End ends[2]; /* from left to right; the label is at the first */
    gboolean is_reversed;
    int channel, track;
} Route;

typedef struct {
    const LitLook *look;
    int n_columns, n_rows;
    Gutter gutters[LIT_MAX_THREADS + 1];
    int column_widths[LIT_MAX_THREADS];
    Row *rows;
} Grid;

static Route plan_route(const Grid *grid, const LitBox *boxes, LitArrow *arrow, guint8 *has_step)
{
    const LitStoryEdge *edge = &arrow->edge;
    gboolean is_reversed =
        boxes[edge->from].kind == LIT_BOX_INITIAL ||
        (boxes[edge->to].kind != LIT_BOX_INITIAL && boxes[edge->from].column > boxes[edge->to].column);
    const LitBox *left = &boxes[is_reversed ? edge->to : edge->from];
    const LitBox *right = &boxes[is_reversed ? edge->from : edge->to];
    Route route = {.arrow = arrow,
                   .shape = ONE_RAIL,
                   .ends = {{.box = left, .gutter = left->column + 1}, {.box = right, .gutter = right->column}},
                   .is_reversed = is_reversed};
    route.channel = MIN(left->row, right->row);
    if (left->column == right->column || right->kind == LIT_BOX_INITIAL) {
        /* The first column has its outer gutter to itself. */
        route.ends[0].gutter = route.ends[1].gutter = left->column == 0 && grid->n_columns > 1 ? 0 : left->column + 1;
        if (right->kind == LIT_BOX_INITIAL) {
            route.shape = DROP;
        } else if (edge->kind == LIT_EDGE_PROGRAM && right->row == left->row + 1 && !has_step[edge->from]) {
            route.shape = STEP;
            has_step[edge->from] = TRUE;
        }
    } else if (right->column > left->column + 1) {
        route.shape = TWO_RAILS;
    } else if (left->row == right->row) {
        route.shape = LEVEL;
    }
    return route;
}

static int rows_spanned(const Route *route)
{
    return ABS(route->ends[0].box->row - route->ends[1].box->row);
}

static int by_span(gconstpointer a, gconstpointer b)
{
    return rows_spanned(a) - rows_spanned(b);
}

/* -1 if the arrow bends upwards from that end, 1 if downwards, and 0 if it does not bend. */
static int bend_at(const Route *route, int end)
{
    int row = route->ends[end].box->row;
    return route->shape == LEVEL ? 0 : row > route->channel ? -1 : 1;
}

/* Arrows that bend upwards get the upper ports, so that fewer cross. */
static void claim_ports(Grid *grid, GArray *routes)
{
    for (int bend = -1; bend <= 1; bend++) {
        for (guint r = 0; r < routes->len; r++) {
            Route *route = &g_array_index(routes, Route, bend < 0 ? r : routes->len - 1 - r);
            for (int e = 0; e < (route->shape == STEP ? 0 : route->shape == DROP ? 1 : 2); e++) {
                End *end = &route->ends[e];
                if (bend_at(route, e) == bend)
                    end->port = e && !bend ? route->ends[0].port : grid->rows[end->box->row].n_ports[end->gutter]++;
            }
        }
    }
}

static void claim_rails(Grid *grid, Route *route)
{
    End *ends = route->ends;
    int label_width = route->arrow->label.width;
    if (route->shape == STEP) {
        int *width = &grid->column_widths[ends[0].box->column];
        *width = MAX(*width, STEP_INDENT + STEP_LABEL_GAP + label_width);
        grid->rows[route->channel].has_step = TRUE;
        return;
    }
    Gutter *gutter = &grid->gutters[ends[0].gutter];
    gutter->strip_width = MAX(gutter->strip_width, label_width + 2 * grid->look->label_margin);
    if (route->shape != LEVEL)
        ends[0].rail = ends[1].rail = gutter->n_rails++;
    if (route->shape == TWO_RAILS) {
        ends[1].rail = grid->gutters[ends[1].gutter].n_rails++;
        route->track = grid->rows[route->channel].n_tracks++;
    }
}

static int place_columns(Grid *grid)
{
    int x = 0;
    for (int g = 0; g <= grid->n_columns; g++) {
        Gutter *gutter = &grid->gutters[g];
        gboolean is_inner = g > 0 && g < grid->n_columns;
        /* An inner gutter also has room for arrowheads on its right. */
        int rails_width = gutter->n_rails ? (gutter->n_rails + is_inner) * RAIL_WIDTH : 0;
        gutter->strip_width = MAX(gutter->strip_width, is_inner ? LEAST_GUTTER : OVERHANG);
        gutter->x = x;
        gutter->width = gutter->strip_width + rails_width;
        x += gutter->width + (g < grid->n_columns ? grid->column_widths[g] : 0);
    }
    return x;
}

static int top_of_tracks(const Grid *grid, const Row *row)
{
    return row->y + row->height + (row->has_step ? grid->look->step_channel : grid->look->least_channel);
}

static int place_rows(Grid *grid)
{
    int y = 0;
    for (Row *row = grid->rows; row < grid->rows + grid->n_rows; row++) {
        for (int g = 0; g <= grid->n_columns; g++)
            row->height = MAX(row->height, row->n_ports[g] * PORT_HEIGHT);
        row->y = y;
        y = top_of_tracks(grid, row) + (row->n_tracks ? row->n_tracks + 1 : 0) * TRACK_HEIGHT;
    }
    return y;
}

static int rail_x(const Grid *grid, const End *end)
{
    const Gutter *gutter = &grid->gutters[end->gutter];
    int distance = gutter->strip_width + end->rail * RAIL_WIDTH;
    return gutter->x + (end->gutter == 0 ? gutter->width - distance : distance);
}

static LitPoint port_point(const Grid *grid, const End *end)
{
    const LitRect *frame = &end->box->frame;
    int ports_height = grid->rows[end->box->row].n_ports[end->gutter] * PORT_HEIGHT;
    return (LitPoint){frame->x + (end->gutter > end->box->column ? frame->width : 0),
                      frame->y + (frame->height - ports_height + PORT_HEIGHT) / 2 + end->port * PORT_HEIGHT};
}

static void add_point(LitArrow *arrow, int x, int y)
{
    arrow->points[arrow->n_points++] = (LitPoint){x, y};
}

static void trace_step(const Grid *grid, const Route *route)
{
    LitArrow *arrow = route->arrow;
    const LitRect *upper = &route->ends[0].box->frame;
    int x = upper->x + (arrow->label.width ? STEP_INDENT : upper->width / 2);
    int y = upper->y + upper->height;
    add_point(arrow, x, y);
    add_point(arrow, x, route->ends[1].box->frame.y);
    arrow->label_corner = (LitPoint){x + STEP_LABEL_GAP, y + (grid->look->step_channel - arrow->label.height) / 2};
}

static void trace(const Grid *grid, const Route *route)
{
    LitArrow *arrow = route->arrow;
    const End *ends = route->ends;
    LitPoint first = port_point(grid, &ends[0]);
    LitPoint last = route->shape == DROP ? (LitPoint){rail_x(grid, &ends[0]), ends[1].box->frame.height}
                                         : port_point(grid, &ends[1]);
    add_point(arrow, first.x, first.y);
    if (route->shape != LEVEL)
        add_point(arrow, rail_x(grid, &ends[0]), first.y);
    if (route->shape == TWO_RAILS) {
        int y = top_of_tracks(grid, &grid->rows[route->channel]) + route->track * TRACK_HEIGHT;
        add_point(arrow, rail_x(grid, &ends[0]), y);
        add_point(arrow, rail_x(grid, &ends[1]), y);
    }
    if (route->shape == ONE_RAIL || route->shape == TWO_RAILS)
        add_point(arrow, rail_x(grid, &ends[1]), last.y);
    add_point(arrow, last.x, last.y);
    for (int a = 0, b = arrow->n_points - 1; route->is_reversed && a < b; a++, b--) {
        LitPoint point = arrow->points[a];
        arrow->points[a] = arrow->points[b];
        arrow->points[b] = point;
    }

    int strip_width = grid->gutters[ends[0].gutter].strip_width;
    int strip_x = ends[0].gutter == 0 ? first.x - strip_width : first.x;
    arrow->label_corner =
        (LitPoint){strip_x + (strip_width - arrow->label.width) / 2, first.y - arrow->label.height / 2};
}

static void place_boxes(Grid *grid, LitDiagram *diagram)
{
    int padding = grid->look->padding;
    LitBox *boxes = (LitBox *)diagram->boxes->data;
    LitBox *end = boxes + diagram->boxes->len;
    for (const LitBox *box = boxes; box < end; box++) {
        int *width = &grid->column_widths[box->column];
        *width = MAX(*width, MAX(box->title.width, box->detail.width) + 3 * padding);
    }
    diagram->width = place_columns(grid);
    for (LitBox *box = boxes; box < end; box++) {
        Row *row = &grid->rows[box->row];
        if (box->kind == LIT_BOX_INITIAL) {
            lit_block_clear(&box->detail);
            box->detail = lit_block_new(grid->look->key_label, diagram->initial_values, diagram->width - 3 * padding);
            box->detail.is_centred = row->has_step = TRUE;
        }
        row->height = MAX(row->height, box->title.height + box->detail.height + 2 * padding);
    }
    diagram->height = place_rows(grid);
    for (LitBox *box = boxes; box < end; box++) {
        const Gutter *gutter = &grid->gutters[box->column];
        const Row *row = &grid->rows[box->row];
        gboolean spans_all = box->kind == LIT_BOX_INITIAL;
        box->frame = (LitRect){.x = spans_all ? 0 : gutter->x + gutter->width,
                               .y = row->y,
                               .width = spans_all ? diagram->width : grid->column_widths[box->column],
                               .height = row->height};
    }
}

void lit_diagram_route(LitDiagram *diagram, const LitLook *look, int n_columns, int n_rows)
{
    g_autofree Row *rows = g_new0(Row, n_rows);
    Grid grid = {.look = look, .n_columns = n_columns, .n_rows = n_rows, .rows = rows};
    g_autofree guint8 *has_step = g_new0(guint8, diagram->boxes->len);
    g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof(Route));
    for (guint a = 0; a < diagram->arrows->len; a++) {
        LitArrow *arrow = &g_array_index(diagram->arrows, LitArrow, a);
        Route route = plan_route(&grid, (const LitBox *)diagram->boxes->data, arrow, has_step);
        g_array_append_val(routes, route);
    }
    /* Short arrows take the inner rails, and longer ones go round them. */
    g_array_sort(routes, by_span);
    claim_ports(&grid, routes);
    for (guint r = 0; r < routes->len; r++)
        claim_rails(&grid, &g_array_index(routes, Route, r));
    place_boxes(&grid, diagram);
    for (guint r = 0; r < routes->len; r++) {
        const Route *route = &g_array_index(routes, Route, r);
        if (route->shape == STEP)
            trace_step(&grid, route);
        else
            trace(&grid, route);
    }
}
