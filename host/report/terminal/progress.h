/* progress.h: a bar with the time left, on standard error. It draws nothing unless that is a terminal. */
#pragma once

#include <glib.h>

typedef struct {
    guint done, total;
    gint64 start, drawn_at; /* drawn_at is 0 while the line is clear */
    gboolean is_shown;
    gint64 end; /* if not 0, the bar shows the time until then, and no count */
} LitProgress;

LitProgress lit_progress_start(guint total, gint64 end);

/* `share` is how far the current test has come. */
void lit_progress_draw(LitProgress *progress, double share);

/* Call before printing anything else. */
void lit_progress_clear(LitProgress *progress);
