#include "report/terminal/progress.h"

#include "report/terminal/terminal.h"

enum { BAR_WIDTH = 30, REDRAW_MICROSECONDS = 100000 };

LitProgress lit_progress_start(guint total, gint64 end)
{
    return (LitProgress){.total = total,
                         .start = g_get_monotonic_time(),
                         .is_shown = (total > 0 || end) && lit_is_terminal(stderr),
                         .end = end};
}

static void append_time_left(GString *line, double elapsed, double share)
{
    /* The first build would swamp an earlier estimate. */
    if (elapsed < 1 || share < 0.02)
        return;
    int seconds = (int)MIN(elapsed * (1 - share) / share + 1, G_MAXINT);
    if (seconds < 100)
        g_string_append_printf(line, ", %d s left", seconds);
    else
        g_string_append_printf(line, ", %d min left", (seconds + 30) / 60);
}

void lit_progress_draw(LitProgress *progress, double share)
{
    gint64 now = g_get_monotonic_time();
    if (!progress->is_shown || (progress->drawn_at && now - progress->drawn_at < REDRAW_MICROSECONDS))
        return;
    progress->drawn_at = now;
    double whole = progress->end ? MIN((double)(now - progress->start) / (double)(progress->end - progress->start), 1)
                                 : (progress->done + share) / progress->total;
    g_autoptr(GString) line = g_string_new("[");
    for (int cell = 0; cell < BAR_WIDTH; cell++)
        g_string_append_c(line, cell < (int)(whole * BAR_WIDTH) ? '#' : '.');
    g_string_append(line, "] ");
    if (!progress->end)
        g_string_append_printf(line, "%u of ", progress->done);
    g_string_append_printf(line, "%u test%s", progress->total, lit_plural(progress->total));
    append_time_left(line, (double)(now - progress->start) / G_USEC_PER_SEC, whole);

    /* A line that wraps could not be drawn over. */
    if (lit_terminal_width(stderr) > 0)
        g_string_truncate(line, (gsize)lit_terminal_width(stderr) - 1);
    fprintf(stderr, "\r%s\033[K", line->str);
}

void lit_progress_clear(LitProgress *progress)
{
    if (progress->drawn_at)
        fputs("\r\033[K", stderr);
    progress->drawn_at = 0;
}
