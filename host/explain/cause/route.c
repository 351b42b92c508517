#include "explain/cause/route.h"

/* One step, or two routes end to end. */
typedef struct Route Route;
struct Route {
    int length;
    LitStep step;
    const Route *first, *second;
};

struct LitAtlas {
    const LitExecution *x;
    int size;
    GPtrArray *allocations;
};

typedef struct LitRoutes {
    LitAtlas *atlas;
    const Route *best[]; /* row by row */
} LitRoutes;

#define BEST(routes, from, to) ((routes)->best[(from) * (routes)->atlas->size + (to)])

LitAtlas *lit_atlas_new(const LitExecution *x)
{
    LitAtlas atlas = {x, x->g->n_events, g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&atlas, sizeof atlas);
}

void lit_atlas_free(LitAtlas *atlas)
{
    g_ptr_array_unref(atlas->allocations);
    g_free(atlas);
}

static gpointer own(LitAtlas *atlas, gpointer memory)
{
    g_ptr_array_add(atlas->allocations, memory);
    return memory;
}

static LitRoutes *no_routes(LitAtlas *atlas)
{
    LitRoutes *r = own(atlas, g_malloc0(sizeof *r + sizeof *r->best * (size_t)atlas->size * (size_t)atlas->size));
    r->atlas = atlas;
    return r;
}

Routes routes_of(LitAtlas *atlas, LitStepKind kind, Rel steps)
{
    LitRoutes *r = no_routes(atlas);
    for (int from = 0; from < atlas->size; from++)
        SET_EACH (to, steps->to[from])
            BEST(r, from, to) = own(atlas, g_memdup2(&(Route){1, {kind, from, to}}, sizeof(Route)));
    return r;
}

Routes routes_given(LitAtlas *atlas, LitSet among)
{
    const LitGraph *g = atlas->x->g;
    Rel bar = rel_between(among, g->bar, among);
    LitRelation *commands = rel_empty(g->arena);
    SET_EACH (from, among)
        SET_EACH (to, bar->to[from])
            if (g->test->threads[g->events[from].thread]->stage != g->test->threads[g->events[to].thread]->stage)
                commands->to[from] |= set_of(to);
    return routes_or(routes_of(atlas, LIT_STEP_PROGRAM, rel_between(among, g->sb, among)),
                     routes_or(routes_of(atlas, LIT_STEP_COMMAND, commands), routes_of(atlas, LIT_STEP_BARRIER, bar)));
}

Routes routes_communicating(LitAtlas *atlas)
{
    const LitExecution *x = atlas->x;
    return routes_or(
        routes_of(atlas, LIT_STEP_READS_FROM, x->rf),
        routes_or(routes_of(atlas, LIT_STEP_MISSES, x->rb), routes_of(atlas, LIT_STEP_OVERWRITTEN, x->mo)));
}

Routes routes_or(Routes a, Routes b)
{
    LitRoutes *r = no_routes(a->atlas);
    for (int i = 0; i < a->atlas->size * a->atlas->size; i++)
        r->best[i] = a->best[i] && (!b->best[i] || a->best[i]->length <= b->best[i]->length) ? a->best[i] : b->best[i];
    return r;
}

/* Improves `r` by the routes of `a` and then `b` that meet at `middle`. */
static void join_at(LitRoutes *r, Routes a, Routes b, int middle)
{
    for (int from = 0; from < r->atlas->size; from++) {
        const Route *first = BEST(a, from, middle);
        for (int to = 0; first && to < r->atlas->size; to++) {
            const Route *second = BEST(b, middle, to);
            if (!second || (BEST(r, from, to) && BEST(r, from, to)->length <= first->length + second->length))
                continue;
            Route joined = {first->length + second->length, .first = first, .second = second};
            BEST(r, from, to) = own(r->atlas, g_memdup2(&joined, sizeof joined));
        }
    }
}

Routes routes_seq(Routes a, Routes b)
{
    LitRoutes *r = no_routes(a->atlas);
    for (int middle = 0; middle < a->atlas->size; middle++)
        join_at(r, a, b, middle);
    return r;
}

Routes routes_around(Routes before, Routes r, Routes after)
{
    Routes opening = routes_or(r, routes_seq(before, r));
    return routes_or(opening, routes_seq(opening, after));
}

Routes routes_transitive(Routes r)
{
    LitRoutes *closure = (LitRoutes *)routes_or(r, r);
    for (int middle = 0; middle < r->atlas->size; middle++)
        join_at(closure, closure, closure, middle);
    return closure;
}

Routes routes_within(Routes r, Rel pairs)
{
    LitRoutes *kept = no_routes(r->atlas);
    for (int from = 0; from < r->atlas->size; from++)
        SET_EACH (to, pairs->to[from])
            BEST(kept, from, to) = BEST(r, from, to);
    return kept;
}

static void append_steps(GArray *steps, const Route *route)
{
    if (route->first) {
        append_steps(steps, route->first);
        append_steps(steps, route->second);
    } else {
        g_array_append_val(steps, route->step);
    }
}

GArray *routes_path(Routes r, int from, int to)
{
    if (!BEST(r, from, to))
        return NULL;
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(LitStep));
    append_steps(steps, BEST(r, from, to));
    return steps;
}

GArray *routes_shortest_loop(Routes r)
{
    int start = -1;
    for (int e = 0; e < r->atlas->size; e++)
        if (BEST(r, e, e) && (start < 0 || BEST(r, e, e)->length < BEST(r, start, start)->length))
            start = e;
    return start < 0 ? NULL : routes_path(r, start, start);
}

void lit_cycle_rotate(GArray *cycle, guint first)
{
    for (guint i = 0; i < first; i++) {
        LitStep step = g_array_index(cycle, LitStep, 0);
        g_array_remove_index(cycle, 0);
        g_array_append_val(cycle, step);
    }
}
