#include "model/flaw.h"

#define STEP(steps, i) (&g_array_index(steps, LitStep, i))

void lit_diagnosis_clear(LitDiagnosis *diagnosis)
{
    g_clear_pointer(&diagnosis->steps, g_array_unref);
    g_clear_pointer(&diagnosis->flaws, g_array_unref);
}

LitSpace lit_space_of(const LitGraph *g, int access)
{
    return set_has(g->region[LIT_LOCAL], access) ? LIT_LOCAL : LIT_GLOBAL;
}

static int any_of(LitSet set)
{
    return set_take(&set);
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

static gboolean link_holds(const LitGraph *g, const LitOrdering *o, int r, const LitFlaw *link)
{
    SET_EACH (release, releases_for(g, link->first, link->write) & o->region[r])
        if (set_any(o->sw[r]->to[release] & acquires_for(g, link->read, link->second) & o->region[r]))
            return TRUE;
    return set_has(o->hb[r]->to[link->first], link->second) || set_has(g->thd->to[link->write], link->read);
}

/* The first `length` steps, which only order or read, fail to make one end happen before the other in `space`. */
static GArray *chain_flaws(const LitExecution *x, const LitOrdering *o, const GArray *steps, guint length,
                           LitSpace space)
{
    GArray *flaws = g_array_new(FALSE, FALSE, sizeof(LitFlaw));
    int r = o->n_regions == 1 ? 0 : (int)space;
    for (guint i = 0; i < length; i++) {
        const LitStep *step = STEP(steps, i);
        LitFlaw flaw = {LIT_GAP_BARRIER, STEP(steps, i ? i - 1 : i)->from, -1, -1, -1, step->from, step->to};
        while (step->kind == LIT_STEP_READS_FROM && i + 1 < length && STEP(steps, i + 1)->kind == step->kind)
            i++;
        flaw.second = STEP(steps, MIN(i + 1, length - 1))->to;
        if (step->kind == LIT_STEP_READS_FROM) {
            flaw.write = step->from;
            flaw.read = STEP(steps, i)->to;
            if (link_holds(x->g, o, r, &flaw))
                continue;
            flaw = lit_link_flaw(x, flaw.first, flaw.write, flaw.read, flaw.second);
        } else if (step->kind != LIT_STEP_BARRIER || set_has(o->region[r], step->from)) {
            continue;
        }
        g_array_append_val(flaws, flaw);
    }
    if (!flaws->len) {
        LitFlaw flaw = {LIT_GAP_UNJOINED, STEP(steps, 0)->from, STEP(steps, length - 1)->to, -1, -1, -1, -1};
        g_array_append_val(flaws, flaw);
    }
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
    LitOrdering ordering = lit_ordering(x, book);
    Routes possible = possible_order(atlas, x);
    LitDiagnosis d = {routes_path(possible, a, b), .space = lit_space_of(x->g, a)};
    d.steps = d.steps ? d.steps : routes_path(possible, b, a);
    d.flaws = d.steps ? chain_flaws(x, &ordering, d.steps, d.steps->len, d.space)
                      : g_array_new(FALSE, FALSE, sizeof(LitFlaw));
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
static LitDiagnosis diagnose_chain(const LitExecution *x, const LitOrdering *o, GArray *cycle)
{
    LitDiagnosis best = {0};
    int least = G_MAXINT;
    for (guint turn = 0; turn < cycle->len; turn++) {
        turn_to_next_stretch(cycle);
        guint length = chain_length(x->g, cycle);
        if (!length)
            continue;
        LitDiagnosis d = {g_array_copy(cycle), .space = lit_space_of(x->g, STEP(cycle, 0)->from)};
        d.flaws = chain_flaws(x, o, cycle, length, d.space);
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

/* Whether seq_cst keeps `first` before `second`. If so, the gap is LIT_GAP_NO_LINK, and `release` and `acquire` are
 * the seq_cst events that face the stretches before and after. */
static LitFlaw stretch_flaw(const LitGraph *g, const LitRulebook *book, int first, int second)
{
    Rel order = rel_transitive(rel_or(g->sb, g->bar));
    LitSet between = order->to[first] & rel_inverse(order)->to[second] & g->fences;
    LitSet fences = between & g->seq_cst;
    LitSet covering =
        book->has_regions ? g->region[lit_space_of(g, first)] & g->region[lit_space_of(g, second)] : g->all;
    LitFlaw flaw = {LIT_GAP_NO_LINK, first, second, -1, -1, first, second};
    gboolean are_seq_cst = set_has(g->seq_cst, first) && set_has(g->seq_cst, second);
    if (set_any(fences & covering)) {
        flaw.release = flaw.acquire = any_of(fences & covering);
    } else if (!are_seq_cst || !set_has(covering, first)) {
        flaw.gap = are_seq_cst || set_any(fences) ? LIT_GAP_SEQ_CST_REGION : LIT_GAP_NO_SEQ_CST;
        flaw.release = flaw.acquire = any_of(set_any(fences) ? fences : between);
    }
    return flaw;
}

static GArray *seq_cst_flaws(const LitExecution *x, const LitRulebook *book, const GArray *cycle)
{
    const LitGraph *g = x->g;
    GArray *flaws = g_array_new(FALSE, FALSE, sizeof(LitFlaw));
    g_autoptr(GArray) sound = g_array_new(FALSE, FALSE, sizeof(LitFlaw));
    for (guint i = 0; i < cycle->len; i++) {
        if (lit_step_communicates(STEP(cycle, i)))
            continue;
        int first = STEP(cycle, i)->from;
        while (i + 1 < cycle->len && !lit_step_communicates(STEP(cycle, i + 1)))
            i++;
        LitFlaw flaw = stretch_flaw(g, book, first, STEP(cycle, i)->to);
        g_array_append_val(flaw.gap == LIT_GAP_NO_LINK ? sound : flaws, flaw);
    }
    for (guint i = 0; book->has_regions && !flaws->len && i < sound->len; i++) {
        const LitFlaw *one = &g_array_index(sound, LitFlaw, i);
        const LitFlaw *next = &g_array_index(sound, LitFlaw, (i + 1) % sound->len);
        LitFlaw flaw = {LIT_GAP_SEQ_CST_SCOPE, one->second, next->first, -1, -1, one->acquire, next->release};
        if (!set_has(x->incl[lit_space_of(g, one->second)]->to[flaw.release], flaw.acquire))
            g_array_append_val(flaws, flaw);
    }
    if (!flaws->len)
        g_array_append_vals(flaws, &(LitFlaw){LIT_GAP_SEQ_CST_RULE, -1, -1, -1, -1, -1, -1}, 1);
    return flaws;
}

LitDiagnosis lit_diagnose_weakness(LitExecution *x, const LitRulebook *book)
{
    g_autoptr(LitAtlas) atlas = lit_atlas_new(x);
    LitOrdering ordering = lit_ordering(x, book);
    Routes eco = routes_transitive(routes_communicating(atlas));
    g_autoptr(GArray) chain = routes_shortest_loop(routes_seq(possible_order(atlas, x), eco));
    LitDiagnosis d = chain ? diagnose_chain(x, &ordering, chain) : (LitDiagnosis){0};
    if (d.steps)
        return d;

    d.steps = routes_shortest_loop(routes_transitive(routes_or(routes_given(atlas, x->g->all), eco)));
    g_assert(d.steps);
    turn_to_next_stretch(d.steps);
    GArray *turned = g_array_copy(d.steps);
    for (guint turn = 0; turn < turned->len; turn++) {
        turn_to_next_stretch(turned);
        if (STEP(turned, 0)->from < STEP(d.steps, 0)->from)
            g_array_append_vals(g_array_set_size(d.steps, 0), turned->data, turned->len);
    }
    g_array_unref(turned);
    d.flaws = seq_cst_flaws(x, book, d.steps);
    d.needs_seq_cst = TRUE;
    return d;
}
