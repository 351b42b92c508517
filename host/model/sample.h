/* sample.h: the paths that the threads take in a few plain interleavings. Where there are too many choices of paths to
 * try them all, a race is most often among these. */
#pragma once

#include "model/path.h"

enum { LIT_SAMPLES = 4 };

/* Sets the number of each thread's path. Returns FALSE if the threads do not all finish in this interleaving. */
gboolean lit_sample_paths(const LitTest *test, const LitPaths *paths, int sample, int choice[LIT_MAX_THREADS],
                          gint64 *work);
