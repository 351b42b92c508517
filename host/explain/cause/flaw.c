#include "explain/cause/flaw_view.h"

void lit_diagnosis_clear(LitDiagnosis *diagnosis)
{
    g_clear_pointer(&diagnosis->steps, g_array_unref);
    g_clear_pointer(&diagnosis->flaws, g_array_unref);
}

LitSpace lit_space_of(const LitGraph *g, int access)
{
    return set_has(g->region[LIT_LOCAL], access) ? LIT_LOCAL : LIT_GLOBAL;
}

static LitSet releases_for(const LitGraph *g, int first, int write)
{
    LitSet since = set_has(g->thd->to[first], write) ? set_of(first) | g->sb->to[first] : g->all;
    return g->releases & (set_of(write) | (g->fences & since & g->events[write].before));
}

static LitSet acquires_for(const LitGraph *g, int read, int second)
{
    LitSet until = set_has(g->thd->to[read], second) ? set_of(second) | g->events[second].before : g->all;
    return g->acquires & (set_of(read) | (g->fences & g->sb->to[read] & until));
}

LitFlaw lit_link_flaw(const LitExecution *x, int first, int write, int read, int second)
{
    const LitGraph *g = x->g;
    LitSet releases = releases_for(g, first, write);
    LitSet acquires = acquires_for(g, read, second);
    LitFlaw flaw = {LIT_GAP_SCOPE, first, second, write, read, any_of(releases), any_of(acquires)};
    if (flaw.release < 0 || flaw.acquire < 0) {
        flaw.gap = flaw.release >= 0 ? LIT_GAP_NO_ACQUIRE : flaw.acquire >= 0 ? LIT_GAP_NO_RELEASE : LIT_GAP_NO_ORDER;
        return flaw;
    }
    /* Only a model with scopes and regions lets a release meet an acquire and order nothing. */
    SET_EACH (release, releases)
        SET_EACH (acquire, acquires & x->incl[lit_space_of(g, write)]->to[release])
            return (LitFlaw){LIT_GAP_REGION, first, second, write, read, release, acquire};
    return flaw;
}

static View view_of(LitExecution *x, const LitRulebook *book)
{
    return (View){x, book, lit_ordering(x, book), rel_seq(lit_release_sequence(x, book), x->rf)};
}

LitFlaw lit_link_at(const View *v, const GArray *steps, guint length, guint *i)
{
    const LitGraph *g = v->x->g;
    LitFlaw link = {.first = STEP(steps, *i ? *i - 1 : 0)->from, .write = STEP(steps, *i)->from};
    while (*i + 1 < length && STEP(steps, *i + 1)->kind == LIT_STEP_READS_FROM)
        ++*i;
    link.read = STEP(steps, *i)->to;
    link.second = STEP(steps, MIN(*i + 1, length - 1))->to;
    SET_EACH (head, g->releases & g->sb->to[link.first] & g->events[link.write].before)
        if (set_has(v->carries->to[head], link.read) && !set_any(releases_for(g, link.first, link.write)))
            link.write = head;
    SET_EACH (later, g->acquires & g->sb->to[link.read] & g->events[link.second].before)
        if (set_has(v->carries->to[link.write], later) && !set_any(acquires_for(g, link.read, link.second)))
            link.read = later;
    return link;
}

gboolean lit_link_holds(const View *v, LitSpace space, const LitFlaw *link)
{
    const LitGraph *g = v->x->g;
    const LitOrdering *o = &v->ordering;
    int r = region_for(v, space);
    SET_EACH (release, releases_for(g, link->first, link->write) & o->region[r])
        if (set_any(o->sw[r]->to[release] & acquires_for(g, link->read, link->second) & o->region[r]))
            return TRUE;
    return set_has(o->hb[r]->to[link->first], link->second) || set_has(g->thd->to[link->write], link->read);
}

/* The first `length` steps, which only order or read, fail to make one end happen before the other in `space`. */
static GArray *chain_flaws(const View *v, const GArray *steps, guint length, LitSpace space)
{
    GArray *flaws = g_array_new(FALSE, FALSE, sizeof(LitFlaw));
    for (guint i = 0; i < length; i++) {
        const LitStep *step = STEP(steps, i);
        if (step->kind == LIT_STEP_BARRIER && !set_has(v->ordering.region[region_for(v, space)], step->from))
            add_flaw(flaws, (LitFlaw){LIT_GAP_BARRIER, step->from, step->to, -1, -1, step->from, step->to});
        if (step->kind != LIT_STEP_READS_FROM)
            continue;
        LitFlaw link = lit_link_at(v, steps, length, &i);
        if (!lit_link_holds(v, space, &link))
            add_flaw(flaws, lit_link_flaw(v->x, link.first, link.write, link.read, link.second));
    }
    if (!flaws->len)
        add_flaw(flaws, (LitFlaw){LIT_GAP_UNJOINED, STEP(steps, 0)->from, STEP(steps, length - 1)->to, -1, -1, -1, -1});
    return flaws;
}

/* What would happen before what, if every atomic read synchronised with its source. */
static Routes possible_order(LitAtlas *atlas, const LitExecution *x)
{
    const LitGraph *g = x->g;
    return routes_transitive(
        routes_or(routes_given(atlas, g->all),
                  routes_of(atlas, LIT_STEP_READS_FROM, rel_between(g->atomics, x->rf, g->atomics))));
}

LitDiagnosis lit_diagnose_pair(LitExecution *x, const LitRulebook *book, int a, int b)
{
    g_autoptr(LitAtlas) atlas = lit_atlas_new(x);
    View view = view_of(x, book);
    Routes possible = possible_order(atlas, x);
    LitDiagnosis d = {routes_path(possible, a, b), .space = lit_space_of(x->g, a)};
    d.steps = d.steps ? d.steps : routes_path(possible, b, a);
    d.flaws = d.steps ? chain_flaws(&view, d.steps, d.steps->len, d.space) : g_array_new(FALSE, FALSE, sizeof(LitFlaw));
    return d;
}

/* Turns a cycle to the next place where communication ends and a thread's stretch begins. */
static void turn_to_next_stretch(GArray *cycle)
{
    for (guint i = 0; i < cycle->len; i++) {
        lit_cycle_rotate(cycle, 1);
        if (!lit_step_communicates(STEP(cycle, 0)) && lit_step_communicates(STEP(cycle, cycle->len - 1)))
            return;
    }
}

/* The length of the cycle without its last run of communication; 0 if releases and acquires cannot order the rest. */
static guint chain_length(const LitGraph *g, const GArray *cycle)
{
    guint length = cycle->len;
    while (length && lit_step_communicates(STEP(cycle, length - 1)))
        length--;
    for (guint i = 0; i < length; i++) {
        const LitStep *step = STEP(cycle, i);
        if (lit_step_communicates(step) &&
            (step->kind != LIT_STEP_READS_FROM || !set_has(g->atomics, step->from) || !set_has(g->atomics, step->to)))
            return 0;
    }
    return length;
}

/* Coherence would forbid the cycle if all but one of its runs of communication synchronised. Where any run could be
 * that one, it is the one that leaves the least to mend. */
static LitDiagnosis diagnose_chain(const View *v, GArray *cycle)
{
    LitDiagnosis best = {0};
    int least = G_MAXINT;
    for (guint turn = 0; turn < cycle->len; turn++) {
        turn_to_next_stretch(cycle);
        guint length = chain_length(v->x->g, cycle);
        if (!length)
            continue;
        LitDiagnosis d = {g_array_copy(cycle), .space = lit_space_of(v->x->g, STEP(cycle, 0)->from)};
        d.flaws = chain_flaws(v, cycle, length, d.space);
        int cost = STEP(cycle, 0)->from;
        for (guint f = 0; f < d.flaws->len; f++)
            cost += (g_array_index(d.flaws, LitFlaw, f).gap == LIT_GAP_NO_ORDER ? 3 : 2) * LIT_MAX_EVENTS;
        lit_diagnosis_clear(cost < least ? &best : &d);
        if (cost < least) {
            best = d;
            least = cost;
        }
    }
    return best;
}

LitDiagnosis lit_diagnose_weakness(LitExecution *x, const LitRulebook *book)
{
    g_autoptr(LitAtlas) atlas = lit_atlas_new(x);
    GArray *deadlock = routes_shortest_loop(routes_transitive(routes_given(atlas, x->g->all)));
    if (deadlock)
        return (LitDiagnosis){deadlock, g_array_new(FALSE, FALSE, sizeof(LitFlaw))};

    View view = view_of(x, book);
    Routes eco = routes_transitive(routes_communicating(atlas));
    g_autoptr(GArray) chain = routes_shortest_loop(routes_seq(possible_order(atlas, x), eco));
    LitDiagnosis d = chain ? diagnose_chain(&view, chain) : (LitDiagnosis){0};
    if (d.steps)
        return d;

    d.steps = routes_shortest_loop(routes_transitive(routes_or(routes_given(atlas, x->g->all), eco)));
    g_assert(d.steps);
    turn_to_next_stretch(d.steps);
    d.flaws = lit_seq_cst_flaws(&view, d.steps);
    d.needs_seq_cst = TRUE;
    return d;
}
