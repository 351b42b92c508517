/* picture.h: stories as SVG, with a column for each thread. Each result is one self-contained <svg> element, which is
 * also a whole file, and which the caller owns. It has a white ground of its own and its story as a text alternative.
 * It has no ids, style sheet or script, so several can stand in one page, and a slide program loses nothing of it. */
#pragma once

#include "explain/difference.h"

/* Every scene, with its sentences. */
char *lit_picture_svg(const LitStory *story);

/* The lines that differ, and below them the two tests' pictures side by side. */
char *lit_comparison_svg(const LitDifference *difference);

/* The graph of one scene and nothing else, for a page that sets the sentences itself. Scenes count from 0. */
char *lit_figure_svg(const LitStory *story, guint scene);

/* slide.c: 16:9, in large type and with no sentences. `scene` is 0 for a story that has none. */
char *lit_slide_svg(const LitStory *story, guint scene);
char *lit_comparison_slide_svg(const LitDifference *difference);
