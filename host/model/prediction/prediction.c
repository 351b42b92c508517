#include "model/prediction/prediction.h"

#include "model/usage.h"

typedef struct {
    LitPath *trunk;
    GArray *predictions; /* one for each event that has run */
    gboolean is_stale;   /* the trunk was found without the latest of those */
    int barriers[LIT_SCOPES];
    const LitEvent *waiting; /* the update for which it waits its turn, or NULL */
} Runner;

typedef struct {
    const LitTest *test;
    const LitAssumptions *assumptions;
    guint64 excluded, uncertain; /* locations */
    LitTickets *tickets;
    Runner runners[LIT_MAX_THREADS];
    LitPrediction *memory; /* of each cell */
    gint64 work;
} Rehearsal;

/* An atomic load may read a write that is made only because of what it reads, and that no predicted path would have. */
static gboolean is_predictable(const Rehearsal *r, const LitNode *node)
{
    if (!lit_node_does(node, LIT_LOAD))
        return FALSE;
    return !((r->excluded | (lit_node_is_atomic_access(node) ? r->uncertain : 0)) >> node->address->index & 1);
}

static gboolean has_predictable_load(const Rehearsal *r)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(r->test);
    for (guint n = 0; n < nodes->len; n++)
        if (is_predictable(r, nodes->pdata[n]))
            return TRUE;
    return FALSE;
}

static void find_trunk(Rehearsal *r, int thread)
{
    Runner *runner = &r->runners[thread];
    g_clear_pointer(&runner->trunk, lit_path_free);
    runner->trunk = lit_trunk_of(r->test, thread, r->assumptions, &r->work);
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

/* The operator of an update by a constant, if several with it give the same result in any order; otherwise NULL. */
static const LitTerm *update_by_constant(const GArray *terms, const LitEvent *event)
{
    const LitTerm *term = &g_array_index(terms, LitTerm, event->written);
    gboolean is_one = term->kind == LIT_TERM_OPERATOR && term->left == event->read && lit_commuting_kind(term) >= 0 &&
                      g_array_index(terms, LitTerm, term->right).kind == LIT_TERM_CONSTANT;
    return is_one ? term : NULL;
}

static LitPrediction after_write(const GArray *terms, const LitEvent *write, LitPrediction before)
{
    const LitTerm *written = &g_array_index(terms, LitTerm, write->written);
    if (!update_by_constant(terms, write))
        return (LitPrediction){.is_made = written->kind == LIT_TERM_CONSTANT, .value = written->value};
    LitValue operand = g_array_index(terms, LitTerm, written->right).value;
    before.value = lit_apply(written->op, written->type, lit_convert(before.value, written->type), operand);
    return before;
}

static gboolean takes_ticket(const Rehearsal *r, const GArray *terms, const LitEvent *write)
{
    return r->tickets && r->tickets->n_turns < LIT_MAX_TICKETS && r->memory[write->cell].is_made &&
           (r->tickets->locations & ~r->excluded) >> r->test->cells[write->cell].location & 1 &&
           update_by_constant(terms, write);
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

    runner->waiting = written && takes_ticket(r, runner->trunk->terms, event) ? event : NULL;
    if (runner->waiting)
        return FALSE;

    LitPrediction prediction = {0};
    if (lit_node_does(event->node, LIT_BARRIER) && event->order == LIT_RELEASE) {
        runner->barriers[event->node->builtin->scope]++;
    } else if (lit_node_does(event->node, LIT_BARRIER)) {
        if (!others_have_arrived(r, thread, event->node->builtin->scope))
            return FALSE;
    } else if (written) {
        r->memory[event->cell] = after_write(runner->trunk->terms, event, r->memory[event->cell]);
    } else if (is_predictable(r, event->node)) {
        prediction.is_made = r->memory[event->cell].is_made;
        prediction.value = lit_convert(r->memory[event->cell].value, event->node->address->type);
    }
    runner->is_stale |= prediction.is_made;
    g_array_append_vals(runner->predictions, &(LitPredictedEvent){.read = prediction}, 1);
    return TRUE;
}

/* A counter in local memory goes first, since its rivals are all there, while those for a global one may wait at it. */
static int next_counter(const Rehearsal *r)
{
    int cell = -1;
    for (int t = r->test->n_threads; t--;) {
        const LitEvent *waiting = r->runners[t].waiting;
        if (waiting && (cell < 0 || lit_cell_location(r->test, waiting->cell)->space == LIT_LOCAL ||
                        lit_cell_location(r->test, cell)->space != LIT_LOCAL))
            cell = waiting->cell;
    }
    return cell;
}

/* Once no thread can go on without one. Returns whether any waits for one. */
static gboolean give_ticket(Rehearsal *r)
{
    int cell = next_counter(r);
    if (cell < 0)
        return FALSE;
    LitTurn turn = {.number = r->tickets->n_turns};
    for (int t = 0; t < r->test->n_threads; t++)
        turn.rivals |= r->runners[t].waiting && r->runners[t].waiting->cell == cell ? LIT_THREAD(t) : 0;
    Runner *runner = &r->runners[lit_tickets_serve(r->tickets, turn.rivals)];
    LitPredictedEvent ticket = {{TRUE, lit_convert(r->memory[cell].value, runner->waiting->node->address->type)}, turn};
    r->memory[cell] = after_write(runner->trunk->terms, runner->waiting, r->memory[cell]);
    g_array_append_val(runner->predictions, ticket);
    runner->is_stale = TRUE;
    runner->waiting = NULL;
    r->work += 20 * (gint64)r->test->n_threads;
    return TRUE;
}

static void rehearse(Rehearsal *r)
{
    const LitTest *test = r->test;
    g_autofree LitPrediction *memory = r->memory = g_new0(LitPrediction, test->n_cells);
    for (int cell = 0; cell < test->n_cells; cell++)
        memory[cell] = (LitPrediction){.is_made = TRUE, .value = test->cells[cell].initial};
    for (int stage = 0; stage < MAX(1, test->n_stages); stage++) {
        for (gboolean has_moved = TRUE; has_moved;) {
            has_moved = FALSE;
            for (int t = 0; t < test->n_threads; t++)
                while (test->threads[t]->stage == stage && step(r, t))
                    has_moved = TRUE;
            has_moved = has_moved || give_ticket(r);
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

guint lit_predict(LitAssumptions *assumptions, const LitTest *test, guint64 excluded, LitTickets *tickets, gint64 *work)
{
    lit_predictions_clear(assumptions);
    g_autofree Rehearsal *r = g_new0(Rehearsal, 1);
    r->test = test;
    r->assumptions = assumptions;
    r->excluded = excluded;
    r->tickets = tickets;
    if (tickets)
        lit_tickets_rewind(tickets);
    r->uncertain = lit_uncertainly_written(test);
    /* Only barriers and commands leave another thread's write the one source of an atomic load. */
    r->uncertain |= test->n_stages > 1 || lit_test_has_barriers(test) ? 0 : G_MAXUINT64;
    if (!tickets && !has_predictable_load(r))
        return 0;

    guint reach[LIT_MAX_THREADS] = {0};
    gboolean has_choices = FALSE;
    for (int t = 0; t < test->n_threads; t++) {
        r->runners[t].predictions = assumptions->predictions[t] = g_array_new(FALSE, FALSE, sizeof(LitPredictedEvent));
        find_trunk(r, t);
        reach[t] = reach_of(r->runners[t].trunk);
        has_choices |= r->runners[t].trunk->ending == LIT_PATH_IS_CUT;
    }
    if (has_choices)
        rehearse(r);

    guint gain = 0;
    for (int t = 0; t < test->n_threads; t++) {
        gain += MAX(reach_of(r->runners[t].trunk), reach[t]) - reach[t];
        lit_path_free(r->runners[t].trunk);
    }
    /* A case must keep to its own order. */
    if (!gain && !tickets)
        lit_predictions_clear(assumptions);
    *work += r->work;
    return gain;
}

/* In this case. The order of two tickets holds in it because other cases have the other order. */
static gboolean precedes(const LitGraph *g, Rel given, int a, int b)
{
    const LitTurn *first = &g->events[a].turn;
    const LitTurn *second = &g->events[b].turn;
    return lit_relates(given, a, b) ||
           (second->rivals && first->rivals & LIT_THREAD(g->events[b].thread) && first->number < second->number);
}

/* The value that `given` leaves the read no choice about: that of one last write, after any updates that commute. */
static LitPrediction only_value(const LitGraph *g, Rel given, int read)
{
    int initial = g->initial_write[g->events[read].cell];
    LitSet writes = set_and(lit_after(g->loc, read), g->writes);
    set_remove(writes, initial);
    set_remove(writes, read);
    set_remove_all(writes, lit_after(given, read));
    g->arena->work += 2 * (gint64)g->arena->words + 6 * (gint64)set_size(writes);
    SET_EACH (write, set_copy(writes))
        if (precedes(g, given, read, write))
            set_remove(writes, write);
    int last = initial;
    SET_EACH (write, writes)
        if (!update_by_constant(g->terms, &g->events[write]) && (last == initial || lit_relates(given, last, write)))
            last = write;

    LitPrediction value = after_write(g->terms, &g->events[last], (LitPrediction){0});
    int kind = -1;
    SET_EACH (write, writes) {
        value.is_made &= precedes(g, given, write, read);
        if (write == last || lit_relates(given, write, last))
            continue;
        const LitTerm *update = update_by_constant(g->terms, &g->events[write]);
        if (!update || (last != initial && !lit_relates(given, last, write)) ||
            (kind >= 0 && kind != lit_commuting_kind(update)))
            return (LitPrediction){0};
        kind = lit_commuting_kind(update);
        value = after_write(g->terms, &g->events[write], value);
    }
    return value;
}

guint64 lit_mispredicted(const LitGraph *g, Rel given)
{
    guint64 locations = 0;
    SET_EACH (read, g->reads) {
        const LitTerm *term = &g_array_index(g->terms, LitTerm, g->events[read].read);
        if (!term->is_predicted)
            continue;
        LitPrediction only = only_value(g, given, read);
        if (!only.is_made || lit_convert(only.value, term->type) != term->value)
            locations |= 1ULL << g->test->cells[g->events[read].cell].location;
    }
    return locations;
}
