#include "explain/cause/missing_link.h"

#define STEP(steps, i) (&g_array_index(steps, LitStep, i))

/* An execution as one reading sees it. */
typedef struct {
    const LitExecution *x;
    const LitReading *reading;
    LitOrdering ordering;
    Rel carries; /* from a write to the reads of its release sequence */
} View;

/* A link that no write and read could carry. */
static LitMissingLink uncarried(LitGap gap, int first, int second, int release, int acquire)
{
    LitMissingLink link = {.gap = gap, .first = first, .second = second, .release = release, .acquire = acquire};
    link.write = link.read = -1;
    return link;
}

static void add_link(GArray *links, LitMissingLink link)
{
    g_array_append_val(links, link);
}

static int any_of(LitSet set)
{
    return set_next(set, 0);
}

static int region_for(const View *v, LitSpace space)
{
    return v->ordering.n_regions == 1 ? 0 : (int)space;
}

void lit_diagnosis_clear(LitDiagnosis *diagnosis)
{
    g_clear_pointer(&diagnosis->steps, g_array_unref);
    g_clear_pointer(&diagnosis->links, g_array_unref);
}

LitSpace lit_space_of(const LitGraph *g, int access)
{
    return set_has(g->region[LIT_LOCAL], access) ? LIT_LOCAL : LIT_GLOBAL;
}

static LitSet releases_for(const LitGraph *g, int first, int write)
{
    LitSet since =
        lit_relates(g->thd, first, write) ? set_or(set_of(g->arena, first), lit_after(g->sb, first)) : g->all;
    return set_and(g->releases, set_or(set_of(g->arena, write), set_and3(g->fences, since, lit_before(g->sb, write))));
}

static LitSet acquires_for(const LitGraph *g, int read, int second)
{
    LitSet until =
        lit_relates(g->thd, read, second) ? set_or(set_of(g->arena, second), lit_before(g->sb, second)) : g->all;
    return set_and(g->acquires, set_or(set_of(g->arena, read), set_and3(g->fences, lit_after(g->sb, read), until)));
}

/* Of the releases or acquires on one side of a link, those that were meant for it: not a barrier whose scope leaves
 * out the thread on the other side. */
static LitSet meant_for(const LitGraph *g, LitSet events, int other_side)
{
    LitSet meant = set_none(g->arena);
    SET_EACH (e, events)
        if (!lit_node_does(g->events[e].node, LIT_BARRIER) ||
            lit_graph_written_scope(g, e) >=
                lit_threads_distance(g->test, g->events[e].thread, g->events[other_side].thread))
            set_add(meant, e);
    return meant;
}

static int widest_of(const LitGraph *g, LitSet events)
{
    int widest = -1;
    SET_EACH (e, events)
        widest = widest < 0 || lit_graph_written_scope(g, e) > lit_graph_written_scope(g, widest) ? e : widest;
    return widest;
}

LitMissingLink lit_missing_link(const LitExecution *x, int first, int write, int read, int second)
{
    const LitGraph *g = x->g;
    LitSet releases = meant_for(g, releases_for(g, first, write), read);
    LitSet acquires = meant_for(g, acquires_for(g, read, second), write);
    LitMissingLink link = {.gap = LIT_GAP_SCOPE, .first = first, .second = second, .write = write, .read = read};
    link.release = widest_of(g, releases);
    link.acquire = widest_of(g, acquires);
    if (link.release < 0 || link.acquire < 0) {
        link.gap = link.release >= 0 ? LIT_GAP_NO_ACQUIRE : link.acquire >= 0 ? LIT_GAP_NO_RELEASE : LIT_GAP_NO_ORDER;
        return link;
    }
    /* Only a model with scopes and regions lets a release meet an acquire and order nothing. */
    SET_EACH (release, releases) {
        SET_EACH (acquire, set_and(acquires, lit_after(x->incl[lit_space_of(g, write)], release))) {
            link.gap = LIT_GAP_REGION;
            link.release = release;
            link.acquire = acquire;
            return link;
        }
    }
    return link;
}

static View view_of(LitExecution *x, const LitReading *reading)
{
    return (View){.x = x,
                  .reading = reading,
                  .ordering = lit_ordering(x, reading),
                  .carries = lit_rel_seq(lit_release_sequence(x, reading), x->rf)};
}

/* The link made by the run of reads-from at step `*i`, which moves to the last of them. Another access to the same
 * location takes the place of one at either end, if it has the order that this one lacks and would do as well. */
static LitMissingLink link_at(const View *v, const GArray *steps, guint length, guint *i)
{
    const LitGraph *g = v->x->g;
    LitMissingLink link = {.first = STEP(steps, *i ? *i - 1 : 0)->from, .write = STEP(steps, *i)->from};
    while (*i + 1 < length && STEP(steps, *i + 1)->kind == LIT_EDGE_READS_FROM)
        ++*i;
    link.read = STEP(steps, *i)->to;
    link.second = STEP(steps, MIN(*i + 1, length - 1))->to;
    SET_EACH (head, set_and3(g->releases, lit_after(g->sb, link.first), lit_before(g->sb, link.write)))
        if (lit_relates(v->carries, head, link.read) && !set_any(releases_for(g, link.first, link.write)))
            link.write = head;
    SET_EACH (later, set_and3(g->acquires, lit_after(g->sb, link.read), lit_before(g->sb, link.second)))
        if (lit_relates(v->carries, link.write, later) && !set_any(acquires_for(g, link.read, link.second)))
            link.read = later;
    return link;
}

static gboolean link_holds(const View *v, LitSpace space, const LitMissingLink *link)
{
    const LitGraph *g = v->x->g;
    const LitOrdering *o = &v->ordering;
    int r = region_for(v, space);
    SET_EACH (release, set_and(releases_for(g, link->first, link->write), o->region[r]))
        if (set_any(set_and3(lit_after(o->sw[r], release), acquires_for(g, link->read, link->second), o->region[r])))
            return TRUE;
    return lit_relates(o->hb[r], link->first, link->second) || lit_relates(g->thd, link->write, link->read);
}

/* The first `length` steps, which only order or read, fail to make one end happen before the other in `space`. */
static GArray *chain_missing_links(const View *v, const GArray *steps, guint length, LitSpace space)
{
    GArray *links = g_array_new(FALSE, FALSE, sizeof(LitMissingLink));
    for (guint i = 0; i < length; i++) {
        const LitStep *step = STEP(steps, i);
        if (step->kind == LIT_EDGE_BARRIER && !set_has(v->ordering.region[region_for(v, space)], step->from))
            add_link(links, uncarried(LIT_GAP_BARRIER, step->from, step->to, step->from, step->to));
        if (step->kind == LIT_EDGE_BARRIER && !lit_relates(v->ordering.bar[region_for(v, space)], step->from, step->to))
            add_link(links, uncarried(LIT_GAP_BARRIER_SCOPE, step->from, step->to, step->from, step->to));
        if (step->kind != LIT_EDGE_READS_FROM)
            continue;
        LitMissingLink link = link_at(v, steps, length, &i);
        if (!link_holds(v, space, &link))
            add_link(links, lit_missing_link(v->x, link.first, link.write, link.read, link.second));
    }
    if (!links->len)
        add_link(links, uncarried(LIT_GAP_UNJOINED, STEP(steps, 0)->from, STEP(steps, length - 1)->to, -1, -1));
    return links;
}

/* What would happen before what, if every atomic read synchronised with its source. */
static Chains possible_order(LitChainArena *arena, const LitExecution *x)
{
    const LitGraph *g = x->g;
    return lit_chains_transitive(
        lit_chains_or(lit_chains_given(arena, g->all, g->bar),
                      lit_chains_of(arena, LIT_EDGE_READS_FROM, lit_rel_between(g->atomics, x->rf, g->atomics))));
}

LitDiagnosis lit_diagnose_pair(LitExecution *x, const LitReading *reading, int a, int b)
{
    g_autoptr(LitChainArena) arena = lit_chain_arena_between(x, a, b);
    View view = view_of(x, reading);
    Chains possible = possible_order(arena, x);
    LitDiagnosis d = {.steps = lit_chains_steps(possible, a, b), .space = lit_space_of(x->g, a)};
    d.steps = d.steps ? d.steps : lit_chains_steps(possible, b, a);
    d.links = d.steps ? chain_missing_links(&view, d.steps, d.steps->len, d.space)
                      : g_array_new(FALSE, FALSE, sizeof(LitMissingLink));
    return d;
}

/* Rotates a cycle to the next place where communication ends and a thread's stretch begins. */
static void rotate_to_next_stretch(GArray *cycle)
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
            (step->kind != LIT_EDGE_READS_FROM || !set_has(g->atomics, step->from) || !set_has(g->atomics, step->to)))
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
    for (guint rotation = 0; rotation < cycle->len; rotation++) {
        rotate_to_next_stretch(cycle);
        guint length = chain_length(v->x->g, cycle);
        if (!length)
            continue;
        LitDiagnosis d = {.steps = g_array_copy(cycle), .space = lit_space_of(v->x->g, STEP(cycle, 0)->from)};
        d.links = chain_missing_links(v, cycle, length, d.space);
        int cost = STEP(cycle, 0)->from;
        for (guint f = 0; f < d.links->len; f++)
            cost += (g_array_index(d.links, LitMissingLink, f).gap == LIT_GAP_NO_ORDER ? 3 : 2) * LIT_MAX_EVENTS;
        lit_diagnosis_clear(cost < least ? &best : &d);
        if (cost < least) {
            best = d;
            least = cost;
        }
    }
    return best;
}

/* A part of a cycle that program order, barriers and working links already put in order. */
typedef struct {
    LitMissingLink link; /* LIT_GAP_NO_LINK if seq_cst covers it; `release` and `acquire` then stand for its two ends */
    guint next;          /* the step after it */
} Stretch;

static LitMissingLink stretch_link(const View *v, int first, int second)
{
    const LitGraph *g = v->x->g;
    Rel order = lit_rel_transitive(lit_rel_or(v->x->hb, lit_rel_or(g->sb, g->bar)));
    LitSet between = set_and3(lit_after(order, first), lit_before(order, second), g->fences);
    LitSet covering = set_and(v->ordering.region[region_for(v, lit_space_of(g, first))],
                              v->ordering.region[region_for(v, lit_space_of(g, second))]);
    LitSet fences = set_and(between, g->seq_cst);
    LitMissingLink link = uncarried(LIT_GAP_NO_LINK, first, second, first, second);
    gboolean are_seq_cst = set_has(g->seq_cst, first) && set_has(g->seq_cst, second);
    if (are_seq_cst && set_has(covering, first) && set_has(covering, second))
        return link;
    link.release = link.acquire = any_of(set_meets(fences, covering) ? set_and(fences, covering)
                                         : set_any(fences)           ? fences
                                                                     : between);
    SET_EACH (last, set_and3(fences, covering, lit_before(g->sb, second)))
        link.acquire = last;
    if (!set_meets(fences, covering))
        link.gap = are_seq_cst || set_any(fences) ? LIT_GAP_SEQ_CST_REGION : LIT_GAP_NO_SEQ_CST;

    /* Only RC11 lets a fence stand for another thread's access. */
    for (int end = 0; end < 2 && link.gap == LIT_GAP_NO_LINK && v->reading->seq_cst != LIT_ORDER_PARTIAL; end++) {
        int access = end ? second : first;
        if (set_any(set_or(set_and(set_of(g->arena, access), g->seq_cst), set_and(fences, lit_after(g->thd, access)))))
            continue;
        link = uncarried(LIT_GAP_SEQ_CST_END, first, second, -1, -1);
        link.read = access;
    }
    return link;
}

static GArray *find_stretches(const View *v, const GArray *cycle)
{
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (guint i = 0; i < cycle->len; i++) {
        if (lit_step_communicates(STEP(cycle, i)))
            continue;
        int first = STEP(cycle, i)->from;
        for (guint next = i + 1; next < cycle->len; i = next++) {
            if (!lit_step_communicates(STEP(cycle, next)))
                continue;
            if (STEP(cycle, next)->kind != LIT_EDGE_READS_FROM)
                break;
            LitMissingLink link = link_at(v, cycle, cycle->len, &next);
            if (next + 1 == cycle->len || lit_step_communicates(STEP(cycle, next + 1)) ||
                !link_holds(v, lit_space_of(v->x->g, first), &link))
                break;
        }
        Stretch stretch = {.link = stretch_link(v, first, STEP(cycle, i)->to), .next = i + 1};
        g_array_append_val(stretches, stretch);
    }
    return stretches;
}

static void add_stretch_link(GArray *links, const View *v, LitMissingLink link)
{
    if (link.gap == LIT_GAP_NO_LINK && v->reading->has_regions &&
        !lit_relates(v->x->incl[lit_space_of(v->x->g, link.first)], link.release, link.acquire))
        link.gap = LIT_GAP_SEQ_CST_SCOPE;
    if (link.gap != LIT_GAP_NO_LINK)
        add_link(links, link);
}

/* What keeps seq_cst from ordering one stretch before the next. */
static void add_joint_links(GArray *links, const View *v, const GArray *cycle, const Stretch *one,
                            const LitMissingLink *next)
{
    const LitGraph *g = v->x->g;
    gboolean are_covered = one->link.gap == LIT_GAP_NO_LINK && next->gap == LIT_GAP_NO_LINK;
    int from = one->link.acquire;
    if (are_covered && v->reading->has_regions &&
        !lit_relates(v->x->incl[lit_space_of(g, next->first)], from, next->release))
        add_link(links, uncarried(LIT_GAP_SEQ_CST_SCOPE, one->link.second, next->first, from, next->release));

    const LitStep *step = STEP(cycle, one->next);
    gboolean may_be_fences = (one->link.gap != LIT_GAP_NO_LINK || set_has(g->fences, from)) &&
                             (next->gap != LIT_GAP_NO_LINK || set_has(g->fences, next->release));
    if (step->kind != LIT_EDGE_READS_FROM && step->to != next->first && !set_has(g->seq_cst, step->to) &&
        !(v->reading->seq_cst == LIT_ORDER_PARTIAL && may_be_fences))
        add_link(links, uncarried(LIT_GAP_SEQ_CST_DETOUR, step->to, next->first, -1, -1));
}

/* Starts at the earliest event that follows a store that is missed or overwritten, so that no link is cut in two. */
static void rotate_to_break(GArray *cycle)
{
    guint best = 0;
    int earliest = G_MAXINT;
    gboolean follows_break = FALSE;
    for (guint i = 0; i < 2 * cycle->len; i++) {
        const LitStep *step = STEP(cycle, i % cycle->len);
        if (follows_break && !lit_step_communicates(step) && step->from < earliest) {
            best = i % cycle->len;
            earliest = step->from;
        }
        follows_break = lit_step_communicates(step) && (follows_break || step->kind != LIT_EDGE_READS_FROM);
    }
    lit_cycle_rotate(cycle, best);
}

/* Why seq_cst does not forbid a cycle that releases and acquires cannot. It may rotate the cycle. */
static GArray *seq_cst_missing_links(const View *v, GArray *cycle)
{
    rotate_to_break(cycle);
    GArray *links = g_array_new(FALSE, FALSE, sizeof(LitMissingLink));
    g_autoptr(GArray) stretches = find_stretches(v, cycle);
    const Stretch *all = &g_array_index(stretches, Stretch, 0);
    for (guint i = 0; i < stretches->len; i++)
        add_stretch_link(links, v, all[i].link);
    for (guint i = 0; i < stretches->len; i++)
        add_joint_links(links, v, cycle, &all[i], &all[(i + 1) % stretches->len].link);
    if (!links->len)
        add_link(links, uncarried(LIT_GAP_SEQ_CST_RULE, -1, -1, -1, -1));
    return links;
}

LitDiagnosis lit_diagnose_weakness(LitExecution *x, const LitReading *reading)
{
    g_autoptr(LitChainArena) arena = lit_chain_arena_new(x);
    GArray *deadlock = lit_chains_shortest_loop(lit_chains_transitive(lit_chains_given(arena, x->g->all, x->g->bar)));
    if (deadlock)
        return (LitDiagnosis){.steps = deadlock, .links = g_array_new(FALSE, FALSE, sizeof(LitMissingLink))};

    View view = view_of(x, reading);
    Chains eco = lit_chains_transitive(lit_chains_communicating(arena));
    g_autoptr(GArray) chain = lit_chains_shortest_loop(lit_chains_seq(possible_order(arena, x), eco));
    LitDiagnosis d = chain ? diagnose_chain(&view, chain) : (LitDiagnosis){0};
    if (d.steps)
        return d;

    d.steps = lit_chains_shortest_loop(
        lit_chains_transitive(lit_chains_or(lit_chains_given(arena, x->g->all, x->g->bar), eco)));
    g_assert(d.steps);
    rotate_to_next_stretch(d.steps);
    d.links = seq_cst_missing_links(&view, d.steps);
    d.needs_seq_cst = TRUE;
    return d;
}
