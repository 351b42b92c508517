/* layout.h: where the boxes, arrows and labels of one scene go. Nothing can overlap, whatever the scene.
 *
 * Boxes stand in a grid, with gutters between the columns and channels between the rows. An arrow leaves the side of a
 * box at a port, runs up or down a gutter on a rail, and passes other columns along a channel in a track. Each port,
 * rail and track belongs to one arrow. A label sits at its arrow's port, in a strip of the gutter that has no rails.
 * The initial values belong to no thread, so they are one box, which lies above all columns and gutters. */
#pragma once

#include "explain/story.h"
#include "report/picture/text.h"

typedef struct {
    int x, y;
} LitPoint;

typedef struct {
    int x, y, width, height;
} LitRect;

/* Lengths are in pixels. */
typedef struct {
    const LitFont *title, *detail, *label, *key_label;
    int title_width, detail_width; /* at most */
    int padding;                   /* within a box */
    int label_margin;              /* on each side of a label: room for an arrowhead and a piece of the line */
    int least_channel;             /* between two rows */
    int step_channel;              /* holds an arrow straight down to the next box */
    gboolean is_terse;             /* it says only what the back of a room can take in */
} LitLook;

extern const LitLook lit_look_page, lit_look_slide;

typedef enum {
    LIT_SHOW_ALL,  /* that the scene does not leave out */
    LIT_SHOW_TOLD, /* the events that its sentences or key edges mention */
    LIT_SHOW_KEY,  /* the ends of its key edges, if it has any */
} LitShowing;

typedef struct LitView {
    const LitTest *test;
    const LitScene *scene;
    const LitLook *look;
    LitShowing showing;
    const struct LitView *other; /* NULL, or that of another test: what differs from it is marked, and always shown */
    gboolean is_second;          /* of those two */
} LitView;

typedef enum { LIT_BOX_INITIAL, LIT_BOX_HEADING, LIT_BOX_EVENT } LitBoxKind;

typedef struct {
    LitBoxKind kind;
    gboolean is_key, differs;
    LitBlock title, detail;
    int column, row;
    LitRect frame;
} LitBox;

typedef struct {
    LitStoryEdge edge;  /* its ends are among the boxes */
    LitPoint points[6]; /* from `from` to `to`, each level with the last or straight above or below it */
    int n_points;
    LitBlock label;
    LitPoint label_corner;
} LitArrow;

typedef struct {
    GArray *boxes;  /* LitBox: the events that are shown, in their order; each column's heading; the initial values */
    GArray *arrows; /* LitArrow */
    char *initial_values; /* NULL if none is shown */
    int width, height;
    guint n_left_out; /* events */
} LitDiagram;

LitDiagram *lit_diagram_new(const LitView *view);
void lit_diagram_free(LitDiagram *diagram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitDiagram, lit_diagram_free)

/* routes.c: gives the boxes their frames and the arrows their points, once each box has a cell. It breaks the initial
 * values into lines, since only it knows their width. */
void lit_diagram_route(LitDiagram *diagram, const LitLook *look, int n_columns, int n_rows);
