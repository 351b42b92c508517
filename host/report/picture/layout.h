/* layout.h: where the boxes, arrows and labels of one scene go. Nothing can overlap, whatever the scene.
 *
 * Boxes stand in a grid, with gutters between the columns and channels between the rows. An arrow leaves the side of a
 * box at a port, runs up or down a gutter on a rail, and passes other columns along a channel in a track. Each port,
 * rail and track belongs to one arrow. A label sits at its arrow's port, in a strip of the gutter that has no rails. */
#pragma once

#include "explain/story.h"
#include "report/picture/text.h"

typedef struct {
    int x, y;
} LitPoint;

typedef struct {
    int x, y, width, height;
} LitRect;

typedef enum { LIT_BOX_INITIAL, LIT_BOX_HEADING, LIT_BOX_EVENT } LitBoxKind;

typedef struct {
    LitBoxKind kind;
    gboolean is_key;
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
    GArray *boxes;  /* LitBox: one for each event that is shown, in their order, and then each column's heading */
    GArray *arrows; /* LitArrow: one for each edge between them, in their order */
    int width, height;
    guint n_left_out; /* events */
} LitDiagram;

LitDiagram *lit_diagram_new(const LitTest *test, const LitScene *scene);
void lit_diagram_free(LitDiagram *diagram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitDiagram, lit_diagram_free)

/* routes.c: gives the boxes their frames and the arrows their points, once each box has a cell. */
void lit_diagram_route(LitDiagram *diagram, int n_columns, int n_rows);
