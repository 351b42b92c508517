/* The steps of a cycle, a chain or an interleaving, one sentence each. */
#include "explain/teller.h"

static const LitEdgeKind edge_kinds[] = {
    [LIT_STEP_PROGRAM] = LIT_EDGE_PROGRAM,           [LIT_STEP_READS_FROM] = LIT_EDGE_READS_FROM,
    [LIT_STEP_OVERWRITTEN] = LIT_EDGE_OVERWRITTEN,   [LIT_STEP_MISSES] = LIT_EDGE_MISSES,
    [LIT_STEP_SYNCHRONISES] = LIT_EDGE_SYNCHRONISES, [LIT_STEP_BARRIER] = LIT_EDGE_BARRIER,
    [LIT_STEP_COMMAND] = LIT_EDGE_COMMAND,
};

static const char *kind_of_fence(const Teller *t, int fence)
{
    return is_barrier(t, fence) ? "barrier" : "fence";
}

static void tell_synchronisation(Teller *t, const LitStep *step)
{
    LitCarriers carriers = lit_find_carriers(t->specimen, t->book, step);
    const LitStoryEvent *read = event_of(t, carriers.read);
    const char *pair = phrase(t, "%s synchronises with %s", full_name_of(t, step->from), full_name_of(t, step->to));
    const char *writing = carriers.write == step->from
                              ? ""
                              : phrase(t, "after its %s P%d %s, and ", kind_of_fence(t, step->from),
                                       event_of(t, step->from)->thread, deed_of(t, carriers.write));
    const char *when = carriers.read == step->to ? "" : phrase(t, "before its %s ", kind_of_fence(t, step->to));
    if (read->source != carriers.write)
        say(t, "%s: %s%sP%d reads (line %d) the value of %s, which continues the release sequence.", pair, writing,
            when, read->thread, read->line, name_of(t, read->source));
    else if (*writing || *when)
        say(t, "%s: %s%sP%d reads that value (line %d).", pair, writing, when, read->thread, read->line);
    else
        say(t, "%s, which reads that value.", pair);
}

static void tell_miss(Teller *t, const LitStep *step)
{
    int source = t->specimen->source[step->from];
    const char *value = event_of(t, step->from)->read;
    const char *seen = event_of(t, source)->thread < 0 ? phrase(t, "the initial %s", value)
                                                       : phrase(t, "the older %s that P%d wrote (line %d)", value,
                                                                event_of(t, source)->thread, event_of(t, source)->line);
    say(t, "%s reads %s, so it misses %s.", name_of(t, step->from), seen, name_of(t, step->to));
}

static void tell_step(Teller *t, const LitStep *step)
{
    const LitStoryEvent *from = event_of(t, step->from);
    const LitStoryEvent *to = event_of(t, step->to);
    switch (step->kind) {
    case LIT_STEP_READS_FROM:
        say(t, "%s is read by %s.", name_of(t, step->from), name_of(t, step->to));
        break;
    case LIT_STEP_OVERWRITTEN:
        say(t, "%s is overwritten by %s.", name_of(t, step->from), name_of(t, step->to));
        break;
    case LIT_STEP_MISSES:
        tell_miss(t, step);
        break;
    case LIT_STEP_SYNCHRONISES:
        tell_synchronisation(t, step);
        break;
    case LIT_STEP_BARRIER:
        say(t, "P%d enters the barrier (line %d) before P%d can leave it (line %d).", from->thread, from->line,
            to->thread, to->line);
        break;
    default:
        say(t, "%s is in a command that ends before the one with %s begins.", name_of(t, step->from),
            name_of(t, step->to));
    }
}

void tell_steps(Teller *t, const GArray *steps)
{
    const LitStep *all = &g_array_index(steps, LitStep, 0);
    for (guint i = 0; i < steps->len; i++)
        draw(t, edge_kinds[all[i].kind], all[i].from, all[i].to, TRUE);
    for (guint i = 0; i < steps->len; i++) {
        if (all[i].kind != LIT_STEP_PROGRAM) {
            tell_step(t, &all[i]);
            continue;
        }
        const char *deeds = phrase(t, "%s, then %s", deed_of(t, all[i].from), deed_of(t, all[i].to));
        while (i + 1 < steps->len && all[i + 1].kind == LIT_STEP_PROGRAM)
            deeds = phrase(t, "%s, then %s", deeds, deed_of(t, all[++i].to));
        say(t, "P%d %s.", event_of(t, all[i].to)->thread, deeds);
    }
    t->scene->n_steps = t->scene->sentences->len;
}

void tell_cycle(Teller *t, const GArray *steps)
{
    tell_steps(t, steps);
    t->scene->cycle_length = steps->len;
}

/* The events of a thread that can run one after another, once those that are `done` have. */
static LitSet runnable(const LitGraph *g, Rel predecessors, int thread, LitSet done)
{
    LitSet run = LIT_NOTHING;
    for (int size = -1; size != set_size(run);) {
        size = set_size(run);
        SET_EACH (e, g->all & ~done)
            if (g->events[e].thread == thread && !set_any(predecessors->to[e] & ~done & ~run))
                run |= set_of(e);
    }
    return run;
}

/* A thread that can run to its end goes first; otherwise the one that gets furthest. */
static LitSet next_turn(const LitGraph *g, Rel predecessors, LitSet done)
{
    LitSet best = LIT_NOTHING;
    for (int thread = 0; thread < g->test->n_threads; thread++) {
        LitSet run = runnable(g, predecessors, thread, done);
        SET_EACH (e, run)
            if (!set_any(g->thd->to[e] & ~done & ~run))
                return run;
        best = set_size(run) > set_size(best) ? run : best;
    }
    return best;
}

static int take_first(LitSet *events, Rel predecessors)
{
    SET_EACH (e, *events) {
        if (!set_any(predecessors->to[e] & *events)) {
            *events &= ~set_of(e);
            return e;
        }
    }
    return -1;
}

void tell_interleaving(Teller *t)
{
    const LitGraph *g = t->g;
    Rel predecessors = rel_inverse(rel_or(rel_or(g->sb, g->bar), t->specimen->x.eco));
    for (LitSet done = g->initial, turn; set_any(turn = next_turn(g, predecessors, done));) {
        done |= turn;
        int first = take_first(&turn, predecessors);
        const char *deeds = deed_of(t, first);
        for (int e; (e = take_first(&turn, predecessors)) >= 0;)
            deeds = phrase(t, "%s, then %s", deeds, deed_of(t, e));
        say(t, "P%d %s.", g->events[first].thread, deeds);
    }
    t->scene->n_steps = t->scene->sentences->len;
}
