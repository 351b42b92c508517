#include "model/prediction.h"

typedef struct {
    LitPath *trunk;
    GArray *predictions; /* one for each event that has run */
    gboolean is_stale;   /* the trunk was found without the latest of those */
    int barriers[LIT_SCOPES];
} Runner;

typedef struct {
    const LitTest *test;
    guint64 locations;
    Runner runners[LIT_MAX_THREADS];
    LitPrediction memory[LIT_MAX_CELLS];
    gint64 work;
} Rehearsal;

static gboolean is_plain_load(const LitNode *node)
{
    return lit_node_does(node, LIT_LOAD) && !lit_node_is_atomic_access(node);
}

static guint64 plainly_read(const LitTest *test)
{
    guint64 locations = 0;
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        locations |= is_plain_load(nodes->pdata[n]) ? lit_node_plain_locations(nodes->pdata[n]) : 0;
    return locations;
}

static void find_trunk(Rehearsal *r, int thread)
{
    Runner *runner = &r->runners[thread];
    g_clear_pointer(&runner->trunk, lit_path_free);
    runner->trunk = lit_trunk_of(r->test, thread, runner->predictions, &r->work);
    runner->is_stale = FALSE;
}

static gboolean has_ended(const Runner *runner)
{
    return runner->predictions->len >= runner->trunk->events->len && !runner->is_stale;
}

static gboolean others_have_arrived(const Rehearsal *r, int thread, LitScope group)
{
    for (int t = 0; t < r->test->n_threads; t++)
        if (r->runners[t].barriers[group] < r->runners[thread].barriers[group] && !has_ended(&r->runners[t]) &&
            lit_threads_distance(r->test, thread, t) <= group)
            return FALSE;
    return TRUE;
}

/* Returns whether the thread got any further. */
static gboolean step(Rehearsal *r, int thread)
{
    Runner *runner = &r->runners[thread];
    const GArray *events = runner->trunk->events;
    guint next = runner->predictions->len;
    const LitEvent *event = next < events->len ? &g_array_index(events, LitEvent, next) : NULL;
    const LitTerm *written =
        event && event->written != LIT_NO_TERM ? &g_array_index(runner->trunk->terms, LitTerm, event->written) : NULL;
    if (runner->is_stale && (!event || (written && written->kind != LIT_TERM_CONSTANT))) {
        find_trunk(r, thread);
        return TRUE;
    }
    if (!event)
        return FALSE;

    LitPrediction prediction = {0};
    if (lit_node_does(event->node, LIT_BARRIER) && event->order == LIT_RELEASE) {
        runner->barriers[event->node->builtin->scope]++;
    } else if (lit_node_does(event->node, LIT_BARRIER)) {
        if (!others_have_arrived(r, thread, event->node->builtin->scope))
            return FALSE;
    } else if (written) {
        r->memory[event->cell] =
            (LitPrediction){.is_made = written->kind == LIT_TERM_CONSTANT, .value = written->value};
    } else if (is_plain_load(event->node) && r->locations & lit_node_plain_locations(event->node)) {
        prediction.is_made = r->memory[event->cell].is_made;
        prediction.value = lit_convert(r->memory[event->cell].value, event->node->address->type);
    }
    runner->is_stale |= prediction.is_made;
    g_array_append_val(runner->predictions, prediction);
    return TRUE;
}

static void rehearse(Rehearsal *r)
{
    const LitTest *test = r->test;
    for (int cell = 0; cell < test->n_cells; cell++)
        r->memory[cell] = (LitPrediction){.is_made = TRUE, .value = test->cells[cell].initial};
    for (int stage = 0; stage < MAX(1, test->n_stages); stage++) {
        for (gboolean has_moved = TRUE; has_moved;) {
            has_moved = FALSE;
            for (int t = 0; t < test->n_threads; t++)
                while (test->threads[t]->stage == stage && step(r, t))
                    has_moved = TRUE;
        }
    }
}

/* Grows as the trunk does. */
static guint reach_of(const LitPath *trunk)
{
    return trunk->events->len + (trunk->ending != LIT_PATH_IS_CUT);
}

void lit_predictions_clear(LitAssumptions *assumptions)
{
    for (int t = 0; t < LIT_MAX_THREADS; t++)
        g_clear_pointer(&assumptions->predictions[t], g_array_unref);
}

void lit_predict(LitAssumptions *assumptions, const LitTest *test, guint64 excluded, gint64 *work)
{
    lit_predictions_clear(assumptions);
    guint64 locations = plainly_read(test) & ~excluded;
    if (!locations)
        return;

    g_autofree Rehearsal *r = g_new0(Rehearsal, 1);
    r->test = test;
    r->locations = locations;
    guint reach[LIT_MAX_THREADS] = {0};
    gboolean has_choices = FALSE;
    for (int t = 0; t < test->n_threads; t++) {
        r->runners[t].predictions = assumptions->predictions[t] = g_array_new(FALSE, FALSE, sizeof(LitPrediction));
        find_trunk(r, t);
        reach[t] = reach_of(r->runners[t].trunk);
        has_choices |= r->runners[t].trunk->ending == LIT_PATH_IS_CUT;
    }
    if (has_choices)
        rehearse(r);

    gboolean spares_choices = FALSE;
    for (int t = 0; t < test->n_threads; t++) {
        spares_choices |= reach_of(r->runners[t].trunk) > reach[t];
        lit_path_free(r->runners[t].trunk);
    }
    if (!spares_choices)
        lit_predictions_clear(assumptions);
    *work += r->work;
}

/* The write that `given` makes the source of the read; -1 if it leaves a choice. */
static int only_source(const LitGraph *g, Rel given, int read)
{
    int initial = g->initial_write[g->events[read].cell];
    LitSet writes = set_and(lit_after(g->loc, read), g->writes);
    set_remove(writes, initial);
    set_remove_all(writes, lit_after(given, read));
    int last = initial;
    SET_EACH (write, writes)
        last = last == initial || lit_relates(given, last, write) ? write : last;
    SET_EACH (write, writes)
        if (!lit_relates(given, write, write == last ? read : last))
            return -1;
    g->arena->work += 2 * (gint64)(g->arena->words + set_size(writes));
    return last;
}

guint64 lit_mispredicted(const LitGraph *g, Rel given)
{
    guint64 locations = 0;
    SET_EACH (read, g->reads) {
        const LitTerm *term = &g_array_index(g->terms, LitTerm, g->events[read].read);
        if (!term->is_predicted)
            continue;
        int source = only_source(g, given, read);
        const LitTerm *written = source < 0 ? NULL : &g_array_index(g->terms, LitTerm, g->events[source].written);
        if (!written || written->kind != LIT_TERM_CONSTANT || lit_convert(written->value, term->type) != term->value)
            locations |= 1ULL << g->test->cells[g->events[read].cell].location;
    }
    return locations;
}
