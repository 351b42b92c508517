/* sizer.h: how much of the tests' code a program may hold, learnt from the time that earlier ones took to build.
 * Sizes are in bytes, and times in microseconds. The limit is a power of two, so that the noise of the clock seldom
 * changes a program's text, by which drivers key their caches. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 timeout;
    gsize limit;       /* a single test may be larger */
    gsize ceiling;     /* of the limit, since a time-out */
    gint64 clean_time; /* spent on builds since the ceiling was set */
} LitSizer;

LitSizer lit_sizer_start(gint64 timeout, gboolean is_cpu);

void lit_sizer_built(LitSizer *sizer, gsize size, gint64 time);

/* For a time-out that none of the program's tests has alone. */
void lit_sizer_timed_out(LitSizer *sizer, gsize size);
