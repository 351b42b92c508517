/* picture.h: a story as SVG, with a column for each thread. */
#pragma once

#include "explain/story.h"

/* One self-contained <svg> element, which is also a whole file. The caller owns it. */
char *lit_picture_svg(const LitStory *story);
