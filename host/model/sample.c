#include "model/sample.h"

enum { MAX_WORK = LIT_MAX_WORK / 100 };

typedef struct {
    const GPtrArray *paths;
    int choice;
    GArray *found; /* a LitValue for each event that has run; that of a read is what it read */
    int barriers[LIT_SCOPES];
} Runner;

typedef struct {
    const LitTest *test;
    Runner runners[LIT_MAX_THREADS];
    LitValue memory[LIT_MAX_CELLS];
    gint64 work;
} Sample;

static const LitPath *path_of(const Runner *runner)
{
    return runner->paths->pdata[runner->choice];
}

/* Whether the thread's reads so far lead along its path to the end. If so, does the write of its latest event. */
static gboolean follow(Sample *s, const Runner *runner)
{
    const LitPath *path = path_of(runner);
    int done = (int)runner->found->len;
    if (path->ending != LIT_PATH_FINISHES || (int)path->events->len < done)
        return FALSE;
    s->work += 20 + 4 * (gint64)path->terms->len;
    g_autofree LitPrediction *values = g_new0(LitPrediction, path->terms->len);
    for (guint t = 0; t < path->terms->len; t++) {
        const LitTerm *term = &g_array_index(path->terms, LitTerm, t);
        if (term->kind == LIT_TERM_READ && term->event < done)
            values[t] =
                (LitPrediction){TRUE, lit_convert(g_array_index(runner->found, LitValue, term->event), term->type)};
    }
    if (!lit_path_admits(path, s->test, values))
        return FALSE;
    const LitEvent *latest = done ? &g_array_index(path->events, LitEvent, done - 1) : NULL;
    if (latest && latest->written != LIT_NO_TERM)
        s->memory[latest->cell] = values[latest->written].value;
    return TRUE;
}

static gboolean choose_path(Sample *s, Runner *runner)
{
    for (guint tried = 0; tried < runner->paths->len; tried++) {
        if (follow(s, runner))
            return TRUE;
        runner->choice = (runner->choice + 1) % (int)runner->paths->len;
    }
    return FALSE;
}

static gboolean has_ended(const Runner *runner)
{
    return runner->found->len == path_of(runner)->events->len;
}

static gboolean is_held_up(Sample *s, int thread, const LitEvent *next)
{
    gboolean leaves_barrier = lit_node_does(next->node, LIT_BARRIER) && next->order == LIT_ACQUIRE;
    LitScope group = leaves_barrier ? next->node->builtin->scope : LIT_SUB_GROUP;
    s->work += s->test->n_threads;
    for (int t = 0; t < s->test->n_threads; t++)
        if (!has_ended(&s->runners[t]) &&
            (s->test->threads[t]->stage < s->test->threads[thread]->stage ||
             (leaves_barrier && s->runners[t].barriers[group] < s->runners[thread].barriers[group] &&
              lit_threads_distance(s->test, thread, t) <= group)))
            return TRUE;
    return FALSE;
}

/* Returns whether the thread got any further. A read that leads to no end is put off, as in a wait. */
static gboolean step(Sample *s, int thread)
{
    Runner *runner = &s->runners[thread];
    if (has_ended(runner) || s->work > MAX_WORK)
        return FALSE;
    const LitEvent *next = &g_array_index(path_of(runner)->events, LitEvent, runner->found->len);
    if (is_held_up(s, thread, next))
        return FALSE;
    g_array_append_vals(runner->found, &s->memory[MAX(next->cell, 0)], 1);
    if (next->cell < 0) {
        if (lit_node_does(next->node, LIT_BARRIER) && next->order == LIT_RELEASE)
            runner->barriers[next->node->builtin->scope]++;
        return TRUE;
    }
    if (choose_path(s, runner))
        return TRUE;
    g_array_set_size(runner->found, runner->found->len - 1);
    return FALSE;
}

/* The threads take turns upwards or downwards, for one event each or for as long as they can. */
static void interleave(Sample *s, int sample)
{
    int n = s->test->n_threads;
    int turn = sample & 1 ? 1 : LIT_MAX_EVENTS;
    for (gboolean has_moved = TRUE; has_moved;) {
        has_moved = FALSE;
        for (int t = 0; t < n; t++)
            for (int taken = 0; taken < turn && step(s, sample & 2 ? n - 1 - t : t); taken++)
                has_moved = TRUE;
    }
}

gboolean lit_sample_paths(const LitTest *test, const LitPaths *paths, int sample, int choice[LIT_MAX_THREADS],
                          gint64 *work)
{
    g_autofree Sample *s = g_new0(Sample, 1);
    s->test = test;
    for (int cell = 0; cell < test->n_cells; cell++)
        s->memory[cell] = test->cells[cell].initial;
    gboolean finishes = TRUE;
    for (int t = 0; t < test->n_threads; t++) {
        s->runners[t] = (Runner){.paths = paths->of_thread[t], .found = g_array_new(FALSE, FALSE, sizeof(LitValue))};
        finishes &= choose_path(s, &s->runners[t]);
    }
    if (finishes)
        interleave(s, sample);
    for (int t = 0; t < test->n_threads; t++) {
        finishes = finishes && has_ended(&s->runners[t]);
        choice[t] = s->runners[t].choice;
        g_array_unref(s->runners[t].found);
    }
    *work += s->work;
    return finishes;
}
