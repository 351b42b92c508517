/* paint.h: what all pictures are made of, as SVG. */
#pragma once

#include "explain/difference.h"
#include "report/picture/layout.h"

extern const char lit_ink[], lit_faint_ink[], lit_paper[];

/* Within a group that the caller opens, from its origin. */
void lit_paint_diagram(GString *svg, const LitDiagram *diagram);

void lit_paint_arrow_sample(GString *svg, LitPoint from, LitPoint to, LitEdgeKind kind, gboolean is_key);
void lit_paint_difference_sample(GString *svg, LitRect frame);
const char *lit_edge_meaning(LitEdgeKind kind);

/* The caller owns these. */
char *lit_story_title(const LitStory *story);                /* "MP+fences: 1:r0=1 1:r1=0" */
char *lit_comparison_title(const LitDifference *difference); /* "MP+rlx and MP+fences" */

/* The story in words, for those who cannot see the picture: all of it, or the headline and one scene. */
void lit_story_describe(GString *text, const LitStory *story, const LitScene *only);

/* Puts `body` into the <svg> element. The caller owns the result. */
char *lit_svg_document(const char *title, const char *description, int width, int height, const GString *body);
