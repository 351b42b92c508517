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
    GPtrArray *allocations;
};

typedef struct LitChains {
    LitChainArena *arena;
    const Chain *best[]; /* row by row */
} LitChains;

#define BEST(chains, from, to) ((chains)->best[(from) * (chains)->arena->size + (to)])

LitChainArena *lit_chain_arena_new(const LitExecution *x)
{
    LitChainArena arena = {.x = x, .size = x->g->n_events, .allocations = g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&arena, sizeof arena);
}

void lit_chain_arena_free(LitChainArena *arena)
{
    g_ptr_array_unref(arena->allocations);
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
    for (int from = 0; from < arena->size; from++)
        SET_EACH (to, steps->to[from])
            BEST(r, from, to) = own(
                arena, g_memdup2(&(Chain){.length = 1, .step = {.kind = kind, .from = from, .to = to}}, sizeof(Chain)));
    return r;
}

Chains lit_chains_given(LitChainArena *arena, LitSet among, Rel barriers)
{
    const LitGraph *g = arena->x->g;
    Rel bar = lit_rel_between(among, barriers, among);
    LitRelation *commands = lit_rel_empty(g->arena);
    SET_EACH (from, among)
        SET_EACH (to, bar->to[from])
            if (g->test->threads[g->events[from].thread]->stage != g->test->threads[g->events[to].thread]->stage)
                commands->to[from] |= set_of(to);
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
        SET_EACH (to, pairs->to[from])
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
    if (!BEST(r, from, to))
        return NULL;
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(LitStep));
    append_steps(steps, BEST(r, from, to));
    return steps;
}

GArray *lit_chains_shortest_loop(Chains r)
{
    int start = -1;
    for (int e = 0; e < r->arena->size; e++)
        if (BEST(r, e, e) && (start < 0 || BEST(r, e, e)->length < BEST(r, start, start)->length))
            start = e;
    return start < 0 ? NULL : lit_chains_steps(r, start, start);
}

void lit_cycle_rotate(GArray *cycle, guint first)
{
    for (guint i = 0; i < first; i++) {
        LitStep step = g_array_index(cycle, LitStep, 0);
        g_array_remove_index(cycle, 0);
        g_array_append_val(cycle, step);
    }
}
