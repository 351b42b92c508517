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
    g_free(graph->events);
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
    int first_event = g->first_event[thread] = g->n_events;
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
        event->read += event->read == LIT_NO_TERM ? 0 : first_term;
        event->written += event->written == LIT_NO_TERM ? 0 : first_term;
    }
    g->is_unfinished |= path->ending != LIT_PATH_FINISHES;
    if (path->stray_address)
        g->stray_address = path->stray_address;
}

static void place_in(LitSet set, int event, gboolean belongs)
{
    if (belongs)
        set_add(set, event);
}

static void sort_into_sets(LitGraph *g)
{
    LitSet *sets[] = {&g->initial,          &g->reads,    &g->writes,
                      &g->fences,           &g->atomics,  &g->seq_cst,
                      &g->releases,         &g->acquires, &g->region[LIT_GLOBAL],
                      &g->region[LIT_LOCAL]};
    for (size_t s = 0; s < G_N_ELEMENTS(sets); s++)
        *sets[s] = set_none(g->arena);
    g->all = set_range(g->arena, 0, g->n_events);
    for (int t = 0; t < g->test->n_threads; t++)
        g->of_thread[t] = set_range(g->arena, g->first_event[t], g->first_event[t + 1]);
    for (int e = 0; e < g->n_events; e++) {
        const LitEvent *event = &g->events[e];
        gboolean is_fence = event->cell < 0;
        gboolean crosses = event->is_atomic && event->thread >= 0 && event->node->flags == (1U << LIT_SPACES) - 1;
        unsigned regions =
            is_fence || crosses ? event->node->flags : 1U << lit_cell_location(g->test, event->cell)->space;
        place_in(g->initial, e, event->thread < 0);
        place_in(g->reads, e, event->read != LIT_NO_TERM);
        place_in(g->writes, e, event->written != LIT_NO_TERM);
        place_in(g->fences, e, is_fence);
        place_in(g->atomics, e, event->is_atomic);
        place_in(g->seq_cst, e, event->order == LIT_SEQ_CST);
        place_in(g->releases, e, lit_order_releases(event->order));
        place_in(g->acquires, e, lit_order_acquires(event->order));
        for (LitSpace space = 0; space < LIT_SPACES; space++)
            place_in(g->region[space], e, (regions >> space & 1) != 0);
    }
    g->updates = set_and(g->reads, g->writes);
    g->releases = set_and(g->releases, set_or(g->writes, g->fences));
    g->acquires = set_and(g->acquires, set_or(g->reads, g->fences));
}

typedef struct {
    LitRelation *bar, *in_scope, *missed;
} Barriers;

/* Links the k-th entry of one thread to the k-th exit of the other, for as long as both come to barriers of one kind.
 * An exit is the event after its entry. */
static void link_barriers(LitGraph *g, LitSet entries, int a, int b, const Barriers *links)
{
    LitSet theirs = set_and(entries, g->of_thread[b]);
    int partner = set_next(theirs, 0);
    SET_EACH (entry, set_and(entries, g->of_thread[a])) {
        const LitNode *barrier = g->events[entry].node;
        g->arena->work += 8 + g->arena->words / 16;
        if (partner < 0 || !lit_barriers_match(barrier, g->events[partner].node))
            g->unmatched_barrier = barrier;
        if (partner < 0 || barrier->builtin->scope != g->events[partner].node->builtin->scope) {
            for (int e = g->first_event[b]; e < (partner < 0 ? g->first_event[b + 1] : partner); e++)
                lit_relate(links->missed, e, entry + 1);
            g->unmatched_barrier = barrier;
            return;
        }
        lit_relate(links->bar, entry, partner + 1);
        if (lit_graph_written_scope(g, entry) >= lit_threads_distance(g->test, a, b))
            lit_relate(links->in_scope, entry, partner + 1);
        partner = set_next(theirs, partner + 1);
    }
}

/* All that one command does happens before the commands that follow it. */
static Rel stage_relation(const LitGraph *g)
{
    LitRelation *stages = lit_rel_empty(g->arena);
    for (int a = 0; a < g->test->n_threads; a++) {
        LitSet later = set_none(g->arena);
        for (int b = 0; b < g->test->n_threads; b++)
            if (g->test->threads[a]->stage < g->test->threads[b]->stage)
                set_add_all(later, g->of_thread[b]);
        SET_EACH (e, g->of_thread[a])
            set_add_all(lit_after(stages, e), later);
    }
    return stages;
}

static void relate_by_barriers(LitGraph *g)
{
    LitRelation *bar = g->test->n_stages > 1 ? lit_rel_copy(g->arena, stage_relation(g)) : lit_rel_empty(g->arena);
    Barriers links = {.bar = bar, .in_scope = lit_rel_copy(g->arena, bar), .missed = lit_rel_empty(g->arena)};
    LitSet entries[LIT_WORK_GROUP + 1]; /* of the barriers that join two threads this far apart */
    for (LitScope distance = LIT_SUB_GROUP; distance <= LIT_WORK_GROUP; distance++) {
        entries[distance] = set_none(g->arena);
        SET_EACH (e, set_and(g->fences, g->releases))
            place_in(entries[distance], e,
                     lit_node_does(g->events[e].node, LIT_BARRIER) && g->events[e].node->builtin->scope >= distance);
    }
    for (int a = 0; a < g->test->n_threads; a++) {
        for (int b = 0; b < g->test->n_threads && set_meets(entries[LIT_SUB_GROUP], g->of_thread[a]); b++) {
            LitScope distance = lit_threads_distance(g->test, a, b);
            if (a != b && distance <= LIT_WORK_GROUP)
                link_barriers(g, entries[distance], a, b, &links);
        }
    }
    g->bar = bar;
    g->bar_in_scope = links.in_scope;
    g->missed = links.missed;
}

static void relate_within_thread(const LitGraph *g, int thread, LitRelation *sb, LitRelation *thd, LitRelation *phase)
{
    int first = g->first_event[thread];
    int end = g->first_event[thread + 1];
    LitSet later = set_copy(g->of_thread[thread]);
    for (int e = first, phase_start = first; e < end; e++) {
        set_remove(later, e);
        set_add_all(lit_after(sb, e), later);
        set_add_all(lit_after(thd, e), g->of_thread[thread]);
        if (e + 1 < end && !(lit_node_does(g->events[e].node, LIT_BARRIER) && set_has(g->releases, e)))
            continue;
        LitSet together = set_range(g->arena, phase_start, e + 1);
        for (; phase_start <= e; phase_start++)
            set_add_all(lit_after(phase, phase_start), together);
    }
    const GArray *all_operands = g->paths[thread]->operands;
    for (guint i = 0; i < all_operands->len; i++) {
        const LitOperands *operands = &g_array_index(all_operands, LitOperands, i);
        LitSet second = set_range(g->arena, first + operands->middle, first + operands->end);
        for (int e = first + operands->first; e < first + operands->middle; e++)
            set_remove_all(lit_after(sb, e), second);
    }
}

static Rel same_location_relation(const LitGraph *g)
{
    LitRelation *loc = lit_rel_empty(g->arena);
    LitSet accesses = set_minus(g->all, g->fences);
    SET_EACH (e, accesses)
        lit_relate(loc, g->initial_write[g->events[e].cell], e);
    SET_EACH (e, accesses)
        set_add_all(lit_after(loc, e), lit_after(loc, g->initial_write[g->events[e].cell]));
    return loc;
}

static void relate(LitGraph *g)
{
    LitRelation *sb = lit_rel_empty(g->arena);
    LitRelation *thd = lit_rel_empty(g->arena);
    LitRelation *phase = lit_rel_empty(g->arena);
    for (int t = 0; t < g->test->n_threads; t++)
        relate_within_thread(g, t, sb, thd, phase);
    g->sb = sb;
    g->thd = thd;
    g->phase = phase;
    g->loc = same_location_relation(g);
    g->init = lit_rel_product(g->initial, set_minus(g->all, g->initial));
    relate_by_barriers(g);
    g->fb = lit_rel_between(g->fences, sb, g->all);
    g->bf = lit_rel_between(g->all, sb, g->fences);
}

gboolean lit_graph_build(LitGraph *graph)
{
    const LitTest *test = graph->test;
    guint in_threads = 0;
    for (int t = 0; t < test->n_threads; t++)
        in_threads += graph->paths[t]->events->len;
    if (in_threads > LIT_MAX_EVENTS)
        return FALSE;
    graph->events = g_renew(LitEvent, graph->events, 2 * (gsize)in_threads + 1);
    graph->n_events = 0;
    graph->is_unfinished = FALSE;
    graph->stray_address = graph->unmatched_barrier = NULL;
    g_array_set_size(graph->terms, 0);
    g_array_set_size(graph->guards, 0);
    add_initial_writes(graph);
    for (int t = 0; t < test->n_threads; t++)
        add_path(graph, t);
    graph->first_event[test->n_threads] = graph->n_events;
    if (graph->n_events > LIT_MAX_EVENTS)
        return FALSE;

    lit_arena_reset(graph->arena, graph->n_events);
    graph->arena->work += 200 + test->n_cells / 4 + (40 + graph->arena->words) * graph->n_events +
                          4 * test->n_threads * test->n_threads + 12 * (gint64)graph->terms->len;
    sort_into_sets(graph);
    relate(graph);
    return TRUE;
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
    LitArena *arena = graph->arena;
    LitSet of_scope[LIT_SCOPES];
    for (LitScope scope = 0; scope < LIT_SCOPES; scope++)
        of_scope[scope] = set_none(arena);
    SET_EACH (e, set_or(graph->atomics, graph->fences))
        set_add(of_scope[rule == LIT_INCLUSION_WRITTEN ? lit_graph_written_scope(graph, e)
                                                       : effective_scope(graph, e, region)],
                e);

    LitRelation *incl = lit_rel_empty(arena);
    for (int t = 0; t < graph->test->n_threads; t++) {
        for (LitScope scope = 0; scope < LIT_SCOPES; scope++) {
            if (!set_meets(of_scope[scope], graph->of_thread[t]))
                continue;
            gsize mark = arena->used;
            LitSet partners = set_none(arena);
            for (int other = 0; other < graph->test->n_threads; other++) {
                LitScope distance = lit_threads_distance(graph->test, t, other);
                for (LitScope theirs = distance; theirs < LIT_SCOPES && distance <= scope; theirs++)
                    if (theirs == scope || rule == LIT_INCLUSION_CONTAIN)
                        set_add_all(partners, set_and(of_scope[theirs], graph->of_thread[other]));
            }
            SET_EACH (e, set_and(of_scope[scope], graph->of_thread[t]))
                set_add_all(lit_after(incl, e), partners);
            arena->work += (gint64)graph->test->n_threads * (4 + arena->words);
            arena->used = mark;
        }
    }
    return incl;
}
