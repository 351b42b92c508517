/* Why a test has no race: for some accesses that conflict, the chain that orders them. */
#include "explain/scene.h"

enum { MOST_SCENES = 3 };

typedef struct {
    int first, second; /* the one happens before the other */
} Pair;

static gboolean are_at_one_line(const LitGraph *g, int a, int b)
{
    const LitPlace *first = lit_place_at(g->test->source, g->events[a].node->pos);
    const LitPlace *second = lit_place_at(g->test->source, g->events[b].node->pos);
    return g_str_equal(first->name, second->name);
}

static gboolean is_new(const LitGraph *g, const GArray *pairs, Pair pair)
{
    for (guint p = 0; p < pairs->len; p++) {
        const Pair *known = &g_array_index(pairs, Pair, p);
        if (are_at_one_line(g, known->first, pair.first) && are_at_one_line(g, known->second, pair.second))
            return FALSE;
    }
    return TRUE;
}

/* Pairs of different lines, those of the threads that are furthest apart first. */
static GArray *choose_pairs(const LitExecution *x)
{
    const LitGraph *g = x->g;
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    Rel ordered = lit_rel_and(lit_rel_or(x->unsafe, lit_rel_inverse(x->unsafe)), x->hb);
    for (LitScope distance = LIT_ALL_DEVICES; distance > LIT_WORK_ITEM; distance--)
        for (int first = 0; first < g->n_events; first++)
            SET_EACH (second, lit_after(ordered, first)) {
                Pair pair = {first, second};
                if (pairs->len < MOST_SCENES &&
                    lit_threads_distance(g->test, g->events[first].thread, g->events[second].thread) == distance &&
                    is_new(g, pairs, pair))
                    g_array_append_val(pairs, pair);
            }
    return pairs;
}

static void explain_pair(LitSceneBuilder *s, const LitOrdering *o, Pair pair)
{
    int r = o->n_regions > 1 ? (int)lit_space_of(s->g, pair.first) : 0;
    Rel given = lit_rel_between(o->region[r], lit_rel_or(s->g->sb, o->bar[r]), o->region[r]);
    g_autoptr(LitChainArena) arena =
        lit_chain_arena_along(&s->snapshot->x, lit_rel_or(given, o->sw[r]), pair.first, pair.second);
    Chains order = lit_chains_transitive(lit_chains_or(lit_chains_given(arena, o->region[r], o->bar[r]),
                                                       lit_chains_of(arena, LIT_EDGE_SYNCHRONISES, o->sw[r])));
    g_autoptr(GArray) steps = lit_chains_steps(order, pair.first, pair.second);
    s->scene->title = lit_phrase(s, "Why there is no race on %s", lit_event_of(s, pair.first)->location);
    if (steps)
        lit_explain_steps(s, steps);
    lit_say(s, "So %s happens before %s.", lit_name_of(s, pair.first), lit_name_of(s, pair.second));
}

void lit_explain_ordered(LitStory *story, const LitState *state)
{
    const LitModel *model = story->analysis->rules.model;
    g_autoptr(LitSnapshot) witness = model->has_races ? lit_witness_of_state(story->analysis, state) : NULL;
    if (!witness)
        return;
    LitOrdering ordering = lit_ordering(&witness->x, lit_lenient_reading(model));
    g_autoptr(GArray) pairs = choose_pairs(&witness->x);
    for (guint p = 0; p < pairs->len; p++) {
        g_autoptr(LitSceneBuilder) s = lit_scene_builder_new(story, witness, lit_lenient_reading(model));
        explain_pair(s, &ordering, g_array_index(pairs, Pair, p));
    }
    lit_story_note(story, "%s",
                   pairs->len ? "These are examples from one execution. In each that was searched, such a chain joins "
                                "any two accesses that could race."
                              : "In an execution that was searched, threads meet only in atomics and in what nobody "
                                "writes, so nothing needs to be ordered.");
}
