#include "model/graph.h"

LitGraph *lit_graph_new(const LitTest *test)
{
    LitGraph *graph = g_new0(LitGraph, 1);
    graph->test = test;
    graph->arena = lit_arena_new();
    graph->terms = g_array_new(FALSE, FALSE, sizeof(LitTerm));
    graph->guards = g_array_new(FALSE, FALSE, sizeof(LitGuard));
    return graph;
}

void lit_graph_free(LitGraph *graph)
{
    lit_arena_free(graph->arena);
    g_array_unref(graph->terms);
    g_array_unref(graph->guards);
    g_free(graph);
}

static void add_initial_writes(LitGraph *g)
{
    for (int cell = 0; cell < g->test->n_cells; cell++)
        g->initial_write[cell] = -1;
    for (int t = 0; t < g->test->n_threads; t++) {
        for (guint e = 0; e < g->paths[t]->events->len; e++) {
            int cell = g_array_index(g->paths[t]->events, LitEvent, e).cell;
            if (cell < 0 || g->initial_write[cell] >= 0)
                continue;
            g->initial_write[cell] = g->n_events;
            g->events[g->n_events++] =
                (LitEvent){.thread = -1, .cell = cell, .read = LIT_NO_TERM, .written = (int)g->terms->len};
            LitTerm value = {.kind = LIT_TERM_CONSTANT, .value = g->test->cells[cell].initial};
            g_array_append_val(g->terms, value);
        }
    }
}

static void add_path(LitGraph *g, int thread)
{
    const LitPath *path = g->paths[thread];
    int first_event = g->n_events;
    int first_term = g->first_term[thread] = (int)g->terms->len;
    for (guint i = 0; i < path->terms->len; i++) {
        LitTerm term = g_array_index(path->terms, LitTerm, i);
        term.left += first_term;
        term.right += first_term;
        term.event += first_event;
        g_array_append_val(g->terms, term);
    }
    for (guint i = 0; i < path->guards->len; i++) {
        LitGuard guard = g_array_index(path->guards, LitGuard, i);
        guard.term += first_term;
        g_array_append_val(g->guards, guard);
    }
    for (guint i = 0; i < path->events->len; i++) {
        const LitEvent *original = &g_array_index(path->events, LitEvent, i);
        LitEvent *event = &g->events[g->n_events++];
        *event = *original;
        event->before = LIT_NOTHING;
        SET_EACH (earlier, original->before)
            event->before |= set_of(first_event + earlier);
        event->read += event->read == LIT_NO_TERM ? 0 : first_term;
        event->written += event->written == LIT_NO_TERM ? 0 : first_term;
    }
    g->is_unfinished |= path->ending != LIT_PATH_FINISHES;
    if (path->stray_address)
        g->stray_address = path->stray_address;
}

static void place_in(LitSet *set, int event, gboolean belongs)
{
    *set = belongs ? *set | set_of(event) : *set;
}

static void sort_into_sets(LitGraph *g)
{
    g->all = g->initial = g->reads = g->writes = g->fences = g->atomics = LIT_NOTHING;
    g->seq_cst = g->releases = g->acquires = g->region[LIT_GLOBAL] = g->region[LIT_LOCAL] = LIT_NOTHING;
    for (int e = 0; e < g->n_events; e++) {
        const LitEvent *event = &g->events[e];
        gboolean is_fence = event->cell < 0;
        unsigned regions = is_fence ? event->node->flags : 1U << lit_cell_location(g->test, event->cell)->space;
        g->all |= set_of(e);
        place_in(&g->initial, e, event->thread < 0);
        place_in(&g->reads, e, event->read != LIT_NO_TERM);
        place_in(&g->writes, e, event->written != LIT_NO_TERM);
        place_in(&g->fences, e, is_fence);
        place_in(&g->atomics, e, event->is_atomic);
        place_in(&g->seq_cst, e, event->order == LIT_SEQ_CST);
        place_in(&g->releases, e, lit_order_releases(event->order));
        place_in(&g->acquires, e, lit_order_acquires(event->order));
        for (LitSpace space = 0; space < LIT_SPACES; space++)
            place_in(&g->region[space], e, (regions >> space & 1) != 0);
    }
    g->updates = g->reads & g->writes;
    g->releases &= g->writes | g->fences;
    g->acquires &= g->reads | g->fences;
}

/* Links the k-th entry of one thread to the k-th exit of the other. An exit is the event after its entry. */
static void link_barriers(LitGraph *g, LitSet mine, LitSet theirs, LitRelation *bar)
{
    SET_EACH (entry, mine) {
        int partner = set_take(&theirs);
        if (partner >= 0)
            bar->to[entry] |= set_of(partner + 1);
        else
            g->past_lone_barrier |= g->sb->to[entry];
        if (partner < 0 || !lit_barriers_match(g->events[entry].node, g->events[partner].node))
            g->unmatched_barrier = g->events[entry].node;
    }
}

/* All that one command does happens before the commands that follow it. */
static void link_stages(const LitGraph *g, LitRelation *bar)
{
    LitThread *const *threads = g->test->threads;
    SET_EACH (a, g->all & ~g->initial)
        SET_EACH (b, g->all & ~g->initial)
            place_in(&bar->to[a], b, threads[g->events[a].thread]->stage < threads[g->events[b].thread]->stage);
}

static Rel barrier_relation(LitGraph *g)
{
    LitRelation *bar = lit_rel_empty(g->arena);
    for (LitScope group = LIT_SUB_GROUP; group <= LIT_WORK_GROUP; group++) {
        LitSet entries[LIT_MAX_THREADS] = {0};
        SET_EACH (e, g->fences & g->releases)
            if (lit_node_does(g->events[e].node, LIT_BARRIER) && g->events[e].node->builtin->scope == group)
                entries[g->events[e].thread] |= set_of(e);
        for (int a = 0; a < g->test->n_threads; a++)
            for (int b = 0; b < g->test->n_threads && set_any(entries[a]); b++)
                if (a != b && lit_threads_distance(g->test, a, b) <= group)
                    link_barriers(g, entries[a], entries[b], bar);
    }
    if (g->test->n_stages > 1)
        link_stages(g, bar);
    return bar;
}

static Rel barriers_in_scope(const LitGraph *g)
{
    LitRelation *too_far = lit_rel_empty(g->arena);
    SET_EACH (entry, g->fences) {
        int thread = g->events[entry].thread;
        SET_EACH (exit, g->bar->to[entry]) {
            int other = g->events[exit].thread;
            place_in(&too_far->to[entry], exit,
                     g->test->threads[thread]->stage == g->test->threads[other]->stage &&
                         lit_graph_written_scope(g, entry) < lit_threads_distance(g->test, thread, other));
        }
    }
    return lit_rel_minus(g->bar, too_far);
}

static Rel same_phase_relation(const LitGraph *g)
{
    LitRelation *apart = lit_rel_empty(g->arena);
    SET_EACH (exit, g->fences & g->acquires) {
        LitSet from_exit = set_of(exit) | g->sb->to[exit];
        SET_EACH (e, lit_node_does(g->events[exit].node, LIT_BARRIER) ? g->thd->to[exit] : LIT_NOTHING)
            apart->to[e] |= set_has(from_exit, e) ? ~from_exit : from_exit;
    }
    return lit_rel_minus(g->thd, apart);
}

static void relate(LitGraph *g)
{
    LitRelation *sb = lit_rel_empty(g->arena);
    LitRelation *thd = lit_rel_empty(g->arena);
    LitRelation *loc = lit_rel_empty(g->arena);
    for (int a = 0; a < g->n_events; a++) {
        const LitEvent *event = &g->events[a];
        for (int b = 0; b < g->n_events; b++) {
            place_in(&sb->to[a], b, set_has(g->events[b].before, a));
            place_in(&thd->to[a], b, event->thread >= 0 && event->thread == g->events[b].thread);
            place_in(&loc->to[a], b, event->cell >= 0 && event->cell == g->events[b].cell);
        }
    }
    g->sb = sb;
    g->thd = thd;
    g->loc = loc;
    g->init = lit_rel_product(g->arena, g->initial, g->all & ~g->initial);
    g->past_lone_barrier = LIT_NOTHING;
    g->bar = barrier_relation(g);
    g->bar_in_scope = barriers_in_scope(g);
    g->phase = same_phase_relation(g);
    g->fb = lit_rel_between(g->fences, sb, g->all);
    g->bf = lit_rel_between(g->all, sb, g->fences);
}

gboolean lit_graph_build(LitGraph *graph)
{
    graph->n_events = 0;
    graph->is_unfinished = FALSE;
    graph->stray_address = graph->unmatched_barrier = NULL;
    g_array_set_size(graph->terms, 0);
    g_array_set_size(graph->guards, 0);
    add_initial_writes(graph);
    for (int t = 0; t < graph->test->n_threads; t++) {
        if (graph->n_events + graph->paths[t]->events->len > LIT_MAX_EVENTS)
            return FALSE;
        add_path(graph, t);
    }
    graph->arena->used = 0;
    graph->arena->events = graph->n_events;
    sort_into_sets(graph);
    relate(graph);
    return TRUE;
}

gint64 lit_graph_work(const LitGraph *graph)
{
    return 100 + 4 * graph->n_events * graph->n_events + 4 * graph->terms->len;
}

LitScope lit_graph_written_scope(const LitGraph *graph, int event)
{
    const LitEvent *e = &graph->events[event];
    return lit_call_scope(graph->test->threads[e->thread], e->node);
}

/* Local memory reaches no further than a work-group, and an ordinary buffer no further than a device. */
static LitScope effective_scope(const LitGraph *graph, int event, LitSpace region)
{
    gboolean is_svm = graph->test->memory == LIT_FINE_SVM;
    LitScope reach = region == LIT_LOCAL ? LIT_WORK_GROUP : is_svm ? LIT_ALL_DEVICES : LIT_DEVICE;
    return MIN(lit_graph_written_scope(graph, event), reach);
}

Rel lit_graph_inclusive(const LitGraph *graph, LitSpace region, LitInclusion rule)
{
    LitSet scoped = graph->atomics | graph->fences;
    LitScope scopes[LIT_MAX_EVENTS];
    SET_EACH (e, scoped)
        scopes[e] =
            rule == LIT_INCLUSION_WRITTEN ? lit_graph_written_scope(graph, e) : effective_scope(graph, e, region);

    LitRelation *incl = lit_rel_empty(graph->arena);
    SET_EACH (a, scoped) {
        SET_EACH (b, scoped) {
            LitScope distance = lit_threads_distance(graph->test, graph->events[a].thread, graph->events[b].thread);
            place_in(&incl->to[a], b,
                     distance <= MIN(scopes[a], scopes[b]) &&
                         (rule == LIT_INCLUSION_CONTAIN || scopes[a] == scopes[b]));
        }
    }
    return incl;
}
