#include "explain/cause/chains.h"

/* One step, or two chains end to end. */
typedef struct Chain Chain;
struct Chain {
    int length;
    LitStep step;
    const Chain *first, *second;
};

struct LitChainArena {
    const LitExecution *x;
    int size;
    int *events; /* those that the chains keep to, which number the rows and columns */
    GPtrArray *allocations;
};

typedef struct LitChains {
    LitChainArena *arena;
    const Chain *best[]; /* row by row */
} LitChains;

#define BEST(chains, from, to) ((chains)->best[(from) * (chains)->arena->size + (to)])

static LitChainArena *arena_among(const LitExecution *x, LitSet events)
{
    LitChainArena arena = {
        .x = x, .events = g_new(int, set_size(events)), .allocations = g_ptr_array_new_with_free_func(g_free)};
    SET_EACH (e, events)
        arena.events[arena.size++] = e;
    return g_memdup2(&arena, sizeof arena);
}

/* The events on a shortest way of one step or more, by breadth-first search. Empty if there is none. */
static LitSet shortest_way(Rel steps, int from, int to)
{
    LitArena *arena = steps->arena;
    g_autofree int *queue = g_new(int, arena->events + 1);
    g_autofree int *previous = g_new0(int, arena->events);
    LitSet way = set_none(arena);
    LitSet seen = set_none(arena);
    gsize mark = arena->used;
    queue[0] = from;
    for (int head = 0, tail = 1; head < tail && !set_has(seen, to); head++, arena->used = mark) {
        SET_EACH (next, set_minus(lit_after(steps, queue[head]), seen)) {
            set_add(seen, next);
            previous[next] = queue[head];
            queue[tail++] = next;
        }
    }
    for (int e = to; set_has(seen, to) && !set_has(way, from); e = previous[e])
        set_add(way, previous[e]);
    if (set_has(seen, to))
        set_add(way, to);
    return way;
}

LitChainArena *lit_chain_arena_new(const LitExecution *x)
{
    const LitGraph *g = x->g;
    if (g->n_events <= LIT_MAX_CHAINED_EVENTS)
        return arena_among(x, g->all);
    Rel steps = lit_rel_or(lit_rel_or(g->sb, g->bar), lit_rel_or(x->rf, lit_rel_or(x->mo, x->rb)));
    Rel closure = lit_rel_transitive(steps);
    LitSet best = set_none(g->arena);
    for (int e = 0; e < g->n_events; e++) {
        LitSet cycle = lit_relates(closure, e, e) ? shortest_way(steps, e, e) : best;
        best = !set_any(best) || set_size(cycle) < set_size(best) ? cycle : best;
    }
    return arena_among(x, best);
}

LitChainArena *lit_chain_arena_between(const LitExecution *x, int a, int b)
{
    const LitGraph *g = x->g;
    if (g->n_events <= LIT_MAX_CHAINED_EVENTS)
        return arena_among(x, g->all);
    Rel steps = lit_rel_or(lit_rel_or(g->sb, g->bar), lit_rel_between(g->atomics, x->rf, g->atomics));
    return arena_among(x, set_or(shortest_way(steps, a, b), shortest_way(steps, b, a)));
}

LitChainArena *lit_chain_arena_along(const LitExecution *x, Rel steps, int from, int to)
{
    return arena_among(x, shortest_way(steps, from, to));
}

void lit_chain_arena_free(LitChainArena *arena)
{
    g_ptr_array_unref(arena->allocations);
    g_free(arena->events);
    g_free(arena);
}

static gpointer own(LitChainArena *arena, gpointer memory)
{
    g_ptr_array_add(arena->allocations, memory);
    return memory;
}

static LitChains *no_chains(LitChainArena *arena)
{
    LitChains *r = own(arena, g_malloc0(sizeof *r + sizeof *r->best * (size_t)arena->size * (size_t)arena->size));
    r->arena = arena;
    return r;
}

Chains lit_chains_of(LitChainArena *arena, LitEdgeKind kind, Rel steps)
{
    LitChains *r = no_chains(arena);
    for (int from = 0; from < arena->size; from++) {
        for (int to = 0; to < arena->size; to++) {
            Chain one = {.length = 1, .step = {.kind = kind, .from = arena->events[from], .to = arena->events[to]}};
            if (lit_relates(steps, one.step.from, one.step.to))
                BEST(r, from, to) = own(arena, g_memdup2(&one, sizeof one));
        }
    }
    return r;
}

Chains lit_chains_given(LitChainArena *arena, LitSet among, Rel barriers)
{
    const LitGraph *g = arena->x->g;
    Rel bar = lit_rel_between(among, barriers, among);
    LitRelation *commands = lit_rel_empty(g->arena);
    SET_EACH (from, among)
        SET_EACH (to, lit_after(bar, from))
            if (g->test->threads[g->events[from].thread]->stage != g->test->threads[g->events[to].thread]->stage)
                lit_relate(commands, from, to);
    return lit_chains_or(
        lit_chains_of(arena, LIT_EDGE_PROGRAM, lit_rel_between(among, g->sb, among)),
        lit_chains_or(lit_chains_of(arena, LIT_EDGE_COMMAND, commands), lit_chains_of(arena, LIT_EDGE_BARRIER, bar)));
}

Chains lit_chains_communicating(LitChainArena *arena)
{
    const LitExecution *x = arena->x;
    return lit_chains_or(
        lit_chains_of(arena, LIT_EDGE_READS_FROM, x->rf),
        lit_chains_or(lit_chains_of(arena, LIT_EDGE_MISSES, x->rb), lit_chains_of(arena, LIT_EDGE_OVERWRITTEN, x->mo)));
}

Chains lit_chains_or(Chains a, Chains b)
{
    LitChains *r = no_chains(a->arena);
    for (int i = 0; i < a->arena->size * a->arena->size; i++)
        r->best[i] = a->best[i] && (!b->best[i] || a->best[i]->length <= b->best[i]->length) ? a->best[i] : b->best[i];
    return r;
}

/* Improves `r` by the chains of `a` and then `b` that meet at `middle`. */
static void join_at(LitChains *r, Chains a, Chains b, int middle)
{
    for (int from = 0; from < r->arena->size; from++) {
        const Chain *first = BEST(a, from, middle);
        for (int to = 0; first && to < r->arena->size; to++) {
            const Chain *second = BEST(b, middle, to);
            if (!second || (BEST(r, from, to) && BEST(r, from, to)->length <= first->length + second->length))
                continue;
            Chain joined = {.length = first->length + second->length, .first = first, .second = second};
            BEST(r, from, to) = own(r->arena, g_memdup2(&joined, sizeof joined));
        }
    }
}

Chains lit_chains_seq(Chains a, Chains b)
{
    LitChains *r = no_chains(a->arena);
    for (int middle = 0; middle < a->arena->size; middle++)
        join_at(r, a, b, middle);
    return r;
}

Chains lit_chains_around(Chains before, Chains r, Chains after)
{
    Chains opening = lit_chains_or(r, lit_chains_seq(before, r));
    return lit_chains_or(opening, lit_chains_seq(opening, after));
}

Chains lit_chains_transitive(Chains r)
{
    LitChains *closure = (LitChains *)lit_chains_or(r, r);
    for (int middle = 0; middle < r->arena->size; middle++)
        join_at(closure, closure, closure, middle);
    return closure;
}

Chains lit_chains_within(Chains r, Rel pairs)
{
    LitChains *kept = no_chains(r->arena);
    for (int from = 0; from < r->arena->size; from++)
        for (int to = 0; to < r->arena->size; to++)
            if (lit_relates(pairs, r->arena->events[from], r->arena->events[to]))
                BEST(kept, from, to) = BEST(r, from, to);
    return kept;
}

static void append_steps(GArray *steps, const Chain *chain)
{
    if (chain->first) {
        append_steps(steps, chain->first);
        append_steps(steps, chain->second);
    } else {
        g_array_append_val(steps, chain->step);
    }
}

GArray *lit_chains_steps(Chains r, int from, int to)
{
    int row = -1;
    int column = -1;
    for (int i = 0; i < r->arena->size; i++) {
        row = r->arena->events[i] == from ? i : row;
        column = r->arena->events[i] == to ? i : column;
    }
    if (row < 0 || column < 0 || !BEST(r, row, column))
        return NULL;
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(LitStep));
    append_steps(steps, BEST(r, row, column));
    return steps;
}

GArray *lit_chains_shortest_loop(Chains r)
{
    int start = -1;
    for (int e = 0; e < r->arena->size; e++)
        if (BEST(r, e, e) && (start < 0 || BEST(r, e, e)->length < BEST(r, start, start)->length))
            start = e;
    return start < 0 ? NULL : lit_chains_steps(r, r->arena->events[start], r->arena->events[start]);
}

void lit_cycle_rotate(GArray *cycle, guint first)
{
    for (guint i = 0; i < first; i++) {
        LitStep step = g_array_index(cycle, LitStep, 0);
        g_array_remove_index(cycle, 0);
        g_array_append_val(cycle, step);
    }
}
