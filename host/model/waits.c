#include "model/waits.h"

LitSet lit_waiting_rounds(const LitGraph *g)
{
    LitSet rounds = set_none(g->arena);
    for (int t = 0; t < g->test->n_threads; t++)
        if (g->paths[t]->ending == LIT_PATH_WAITS)
            set_add_all(rounds,
                        set_range(g->arena, g->first_event[t] + g->paths[t]->last_round, g->first_event[t + 1]));
    return set_minus(rounds, g->fences);
}

void lit_order_waits_last(const LitGraph *g, LitRelation *order)
{
    LitSet rounds = lit_waiting_rounds(g);
    SET_EACH (wait, rounds)
        SET_EACH (other, set_minus(lit_after(g->loc, wait), g->initial))
            if (other < wait || !set_has(rounds, other))
                lit_relate(order, other, wait);
}

void lit_find_writers(const LitTest *test, const LitPaths *paths, LitThreads writers[LIT_MAX_CELLS])
{
    for (int cell = 0; cell < test->n_cells; cell++)
        writers[cell] = 0;
    for (int t = 0; t < test->n_threads; t++) {
        for (guint p = 0; p < paths->of_thread[t]->len; p++) {
            const GArray *events = ((const LitPath *)paths->of_thread[t]->pdata[p])->events;
            for (guint e = 0; e < events->len; e++)
                if (g_array_index(events, LitEvent, e).written != LIT_NO_TERM)
                    writers[g_array_index(events, LitEvent, e).cell] |= LIT_THREAD(t);
        }
    }
}

/* Whether this value of one read contradicts a guard of the path, whatever its other reads give. */
static gboolean leaves_path(const LitGraph *g, const LitPath *path, const LitEvent *read, LitValue value)
{
    g_autofree LitPrediction *values = g_new0(LitPrediction, path->terms->len);
    g->arena->work += 20 + 2 * (gint64)path->terms->len;
    values[read->read] =
        (LitPrediction){TRUE, lit_convert(value, g_array_index(path->terms, LitTerm, read->read).type)};
    return !lit_path_admits(path, g->test, values);
}

static gboolean last_value_ends_wait(const LitGraph *g, const LitPath *waiting, const LitEvent *read,
                                     LitThreads writers)
{
    gboolean is_written = FALSE;
    for (; writers; writers &= writers - 1) {
        const LitPath *path = g->paths[lit_first_thread(writers)];
        g->arena->work += path->events->len;
        for (int e = path->ending == LIT_PATH_WAITS ? path->last_round : (int)path->events->len; e-- > 0;) {
            const LitEvent *event = &g_array_index(path->events, LitEvent, e);
            if (event->cell != read->cell || event->written == LIT_NO_TERM)
                continue;
            const LitTerm *written = &g_array_index(path->terms, LitTerm, event->written);
            if (written->kind != LIT_TERM_CONSTANT || !leaves_path(g, waiting, read, written->value))
                return FALSE;
            is_written = TRUE;
            if (!path->operands->len) /* or an earlier write might be unordered with this one */
                break;
        }
    }
    return is_written || leaves_path(g, waiting, read, g->test->cells[read->cell].initial);
}

gboolean lit_wait_must_end(const LitGraph *g, int thread, LitThreads chosen, const LitThreads *writers)
{
    const LitPath *path = g->paths[thread];
    for (guint e = (guint)path->last_round; e < path->events->len; e++) {
        const LitEvent *read = &g_array_index(path->events, LitEvent, e);
        if (read->cell >= 0 && !(writers[read->cell] & ~chosen) &&
            last_value_ends_wait(g, path, read, writers[read->cell]))
            return TRUE;
    }
    return FALSE;
}
