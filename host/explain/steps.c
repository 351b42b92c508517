/* The steps of a cycle, a chain or an interleaving, one sentence each. */
#include "explain/scene.h"

static const char *kind_of_fence(const LitSceneBuilder *s, int fence)
{
    return lit_is_barrier(s, fence) ? "barrier" : "fence";
}

static void explain_synchronisation(LitSceneBuilder *s, const LitStep *step)
{
    LitCarriers carriers = lit_find_carriers(s->snapshot, s->reading, step);
    const LitStoryEvent *read = lit_event_of(s, carriers.read);
    const char *pair =
        lit_phrase(s, "%s synchronises with %s", lit_full_name_of(s, step->from), lit_full_name_of(s, step->to));
    const char *writing =
        carriers.write == step->from
            ? ""
            : lit_phrase(s, "after its %s %s %s, and ", kind_of_fence(s, step->from),
                         lit_who(s, lit_event_of(s, step->from)->thread), lit_action_of(s, carriers.write));
    const char *when = carriers.read == step->to ? "" : lit_phrase(s, "before its %s ", kind_of_fence(s, step->to));
    if (read->source != carriers.write)
        lit_say(s, "%s: %s%s%s reads (%s) the value of %s, which continues the release sequence.", pair, writing, when,
                lit_who(s, read->thread), read->where, lit_name_of(s, read->source));
    else if (*writing || *when)
        lit_say(s, "%s: %s%s%s reads that value (%s).", pair, writing, when, lit_who(s, read->thread), read->where);
    else
        lit_say(s, "%s, which reads that value.", pair);
}

static void explain_miss(LitSceneBuilder *s, const LitStep *step)
{
    int source = s->snapshot->source[step->from];
    const char *value = lit_event_of(s, step->from)->has_values ? lit_event_of(s, step->from)->read : "value";
    const char *seen = lit_event_of(s, source)->thread < 0
                           ? lit_phrase(s, "the initial %s", value)
                           : lit_phrase(s, "the older %s that %s wrote (%s)", value,
                                        lit_who(s, lit_event_of(s, source)->thread), lit_event_of(s, source)->where);
    lit_say(s, "%s reads %s, so it misses %s.", lit_name_of(s, step->from), seen, lit_name_of(s, step->to));
}

static void explain_step(LitSceneBuilder *s, const LitStep *step)
{
    const LitStoryEvent *from = lit_event_of(s, step->from);
    const LitStoryEvent *to = lit_event_of(s, step->to);
    switch (step->kind) {
    case LIT_EDGE_READS_FROM:
        lit_say(s, "%s %s, and so sees what %s wrote (%s).", lit_who(s, to->thread), lit_action_of(s, step->to),
                lit_who(s, from->thread), from->where);
        break;
    case LIT_EDGE_OVERWRITTEN:
        lit_say(s, "%s is overwritten by %s.", lit_name_of(s, step->from), lit_name_of(s, step->to));
        break;
    case LIT_EDGE_MISSES:
        explain_miss(s, step);
        break;
    case LIT_EDGE_SYNCHRONISES:
        explain_synchronisation(s, step);
        break;
    case LIT_EDGE_BARRIER:
        lit_say(s, "%s enters the barrier (%s) before %s can leave it (%s).", lit_who(s, from->thread), from->where,
                lit_who(s, to->thread), to->where);
        break;
    default:
        lit_say(s, "%s is in a command that ends before the one with %s begins.", lit_name_of(s, step->from),
                lit_name_of(s, step->to));
    }
}

void lit_explain_steps(LitSceneBuilder *s, const GArray *steps)
{
    const LitStep *all = &g_array_index(steps, LitStep, 0);
    for (guint i = 0; i < steps->len; i++)
        lit_draw(s, all[i].kind, all[i].from, all[i].to, TRUE);
    for (guint i = 0; i < steps->len; i++) {
        if (all[i].kind != LIT_EDGE_PROGRAM) {
            explain_step(s, &all[i]);
            continue;
        }
        const char *actions = lit_phrase(s, "%s, then %s", lit_action_of(s, all[i].from), lit_action_of(s, all[i].to));
        while (i + 1 < steps->len && all[i + 1].kind == LIT_EDGE_PROGRAM)
            actions = lit_phrase(s, "%s, then %s", actions, lit_action_of(s, all[++i].to));
        lit_say(s, "%s %s.", lit_who(s, lit_event_of(s, all[i].to)->thread), actions);
    }
    s->scene->n_steps = s->scene->sentences->len;
}

void lit_explain_cycle(LitSceneBuilder *s, const GArray *steps)
{
    lit_explain_steps(s, steps);
    s->scene->cycle_length = steps->len;
}

/* The events of a thread that can run one after another, once those that are `done` have. */
static LitSet runnable(const LitGraph *g, Rel predecessors, int thread, LitSet done)
{
    LitSet reached = set_copy(done);
    for (gboolean has_grown = TRUE; has_grown;) {
        has_grown = FALSE;
        for (int e = g->first_event[thread]; e < g->first_event[thread + 1]; e++) {
            if (!set_has(reached, e) && set_within(lit_after(predecessors, e), reached)) {
                set_add(reached, e);
                has_grown = TRUE;
            }
        }
    }
    set_remove_all(reached, done);
    return reached;
}

/* A thread that can run to its end goes first; otherwise the one that gets furthest. */
static LitSet next_run(const LitGraph *g, Rel predecessors, LitSet done)
{
    LitSet best = set_none(g->arena);
    for (int thread = 0; thread < g->test->n_threads; thread++) {
        LitSet run = runnable(g, predecessors, thread, done);
        if (set_any(run) && set_within(g->of_thread[thread], set_or(done, run)))
            return run;
        best = set_size(run) > set_size(best) ? run : best;
    }
    return best;
}

static int take_first(LitSet events, Rel predecessors)
{
    SET_EACH (e, events) {
        if (!set_meets(lit_after(predecessors, e), events)) {
            set_remove(events, e);
            return e;
        }
    }
    return -1;
}

const char *lit_actions_of(LitSceneBuilder *s, const int *events, int count)
{
    enum { MOST_ACTIONS = 12, AT_EACH_END = 3 };
    const char *actions = lit_action_of(s, events[0]);
    for (int i = 1; i < count; i++) {
        if (count > MOST_ACTIONS && i == AT_EACH_END) {
            actions = lit_phrase(s, "%s, then does %d more things", actions, count - 2 * AT_EACH_END);
            i = count - AT_EACH_END;
        }
        actions = lit_phrase(s, "%s, then %s", actions, lit_action_of(s, events[i]));
    }
    return actions;
}

/* What one thread does before another goes on. */
typedef struct {
    int thread;
    int first, count; /* in the order of all events */
    gboolean is_told;
} Turn;

/* Of many turns, the first and the last, and those around the first places where a thread is interrupted between two
 * accesses, since there an outcome is decided. */
static void choose_turns(const LitSceneBuilder *s, Turn *turns, int n_turns, const int *order)
{
    enum { MOST_TURNS = 16, AT_EACH_END = 2, MOST_INTERRUPTIONS = 2 };
    for (int t = 0, interruptions = 0; t < n_turns; t++) {
        turns[t].is_told |= n_turns <= MOST_TURNS || t < AT_EACH_END || t >= n_turns - AT_EACH_END;
        int resumed = t + 1;
        while (resumed < n_turns && turns[resumed].thread != turns[t].thread)
            resumed++;
        if (resumed < n_turns && !lit_is_barrier(s, order[turns[resumed].first]) &&
            !lit_is_barrier(s, order[turns[t].first + turns[t].count - 1]) && interruptions++ < MOST_INTERRUPTIONS)
            turns[t].is_told = turns[t + 1].is_told = turns[resumed].is_told = TRUE;
    }
}

void lit_explain_interleaving(LitSceneBuilder *s)
{
    const LitGraph *g = s->g;
    Rel predecessors = lit_rel_inverse(lit_rel_or(lit_rel_or(g->sb, g->bar), s->snapshot->x.eco));
    g_autofree int *order = g_new0(int, (gsize)g->n_events + 1);
    g_autofree Turn *turns = g_new0(Turn, (gsize)g->n_events + 1);
    int n_turns = 0;
    int n_ordered = 0;
    for (LitSet done = set_copy(g->initial), run; set_any(run = next_run(g, predecessors, done));) {
        set_add_all(done, run);
        Turn *turn = &turns[n_turns++];
        turn->first = n_ordered;
        for (int e; (e = take_first(run, predecessors)) >= 0; turn->count++)
            order[n_ordered++] = e;
        turn->thread = g->events[order[turn->first]].thread;
    }
    choose_turns(s, turns, n_turns, order);
    for (int t = 0; t < n_turns; t++) {
        if (turns[t].is_told || turns[t + 1].is_told) {
            lit_say(s, "%s %s.", lit_who(s, turns[t].thread),
                    lit_actions_of(s, order + turns[t].first, turns[t].count));
            continue;
        }
        LitThreads threads = LIT_THREAD(turns[t].thread);
        int first = t;
        while (!turns[t + 1].is_told)
            threads |= LIT_THREAD(turns[++t].thread);
        g_autofree char *names = lit_threads_text(g->test, threads);
        lit_say(s, "%s take %d turns, which are left out here.", names, t - first + 1);
    }
    s->scene->n_steps = s->scene->sentences->len;
}
