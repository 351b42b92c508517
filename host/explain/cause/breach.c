#include "explain/cause/breach.h"

typedef struct {
    LitExecution *x;
    const LitRulebook *book;
    LitAtlas *atlas;
    LitOrdering ordering;
    Routes hb[LIT_SPACES];
    Routes eco;
} Inquiry;

static GArray *shorter(GArray *a, GArray *b)
{
    gboolean keeps_a = a && (!b || a->len <= b->len);
    if (a && b)
        g_array_unref(keeps_a ? b : a);
    return keeps_a ? a : b;
}

static GArray *shortest_cycle(Routes r)
{
    return routes_shortest_loop(routes_transitive(r));
}

/* One location's history has a cycle only if a read-modify-write does not read the write just before it. */
static GArray *atomicity(const Inquiry *q)
{
    Routes overwritten = routes_of(q->atlas, LIT_STEP_OVERWRITTEN, q->x->mo);
    return shorter(routes_shortest_loop(routes_seq(routes_of(q->atlas, LIT_STEP_MISSES, q->x->rb), overwritten)),
                   routes_shortest_loop(routes_seq(routes_of(q->atlas, LIT_STEP_READS_FROM, q->x->rf), overwritten)));
}

static GArray *coherence(const Inquiry *q)
{
    GArray *cycle = NULL;
    for (int r = 0; r < q->ordering.n_regions; r++)
        cycle = shorter(cycle, routes_shortest_loop(routes_or(q->hb[r], routes_seq(q->hb[r], q->eco))));
    return cycle;
}

static GArray *interleaving(const Inquiry *q)
{
    return q->book->interleaves ? shortest_cycle(routes_or(routes_given(q->atlas, q->x->g->all), q->eco)) : NULL;
}

static GArray *thin_air(const Inquiry *q)
{
    if (!q->book->forbids_thin_air)
        return NULL;
    return shortest_cycle(
        routes_or(routes_given(q->atlas, q->x->g->all), routes_of(q->atlas, LIT_STEP_READS_FROM, q->x->rf)));
}

/* The rule itself says which pairs it orders. This spells each pair out, in the shapes that the rule knows. */
static GArray *seq_cst_cycle(const Inquiry *q, Rel edges)
{
    const LitExecution *x = q->x;
    const LitGraph *g = x->g;
    Routes hb = q->ordering.n_regions == 1 ? q->hb[0] : routes_or(q->hb[LIT_GLOBAL], q->hb[LIT_LOCAL]);
    gboolean is_partial = q->book->seq_cst == LIT_ORDER_PARTIAL;
    LitSet accesses = is_partial ? g->all : g->atomics;
    Routes older = routes_or(routes_of(q->atlas, LIT_STEP_OVERWRITTEN, rel_between(accesses, x->mo, accesses)),
                             routes_of(q->atlas, LIT_STEP_MISSES, rel_between(accesses, x->rb, accesses)));
    Routes from_fence = is_partial ? routes_within(hb, rel_product(g->arena, g->fences, g->all))
                                   : routes_of(q->atlas, LIT_STEP_PROGRAM, g->fb);
    Routes to_fence = is_partial ? routes_within(hb, rel_product(g->arena, g->all, g->fences))
                                 : routes_of(q->atlas, LIT_STEP_PROGRAM, g->bf);
    Routes shapes = routes_or(hb, routes_around(from_fence, older, to_fence));
    if (is_partial)
        shapes = routes_or(shapes, routes_seq(routes_seq(from_fence, q->eco), to_fence));
    else if (q->book->seq_cst == LIT_ORDER_SCOPED)
        shapes = routes_or(shapes, routes_around(from_fence, hb, to_fence));
    return shortest_cycle(routes_within(shapes, edges));
}

static GArray *seq_cst(const Inquiry *q)
{
    if (q->book->interleaves || !lit_seq_cst_applies(q->x, q->book))
        return NULL;
    return seq_cst_cycle(q, lit_seq_cst_edges(q->x, q->book->seq_cst, &q->ordering));
}

static GArray *seq_cst_reads(const Inquiry *q)
{
    if (q->book->interleaves || q->book->seq_cst != LIT_ORDER_TOTAL || lit_total_order_exists(q->x, q->x->hb))
        return NULL;
    return seq_cst_cycle(
        q, rel_or(lit_seq_cst_edges(q->x, LIT_ORDER_TOTAL, &q->ordering), lit_hiding_writes(q->x, q->x->hb)));
}

static GArray *visibility(const Inquiry *q)
{
    if (q->book->interleaves || q->book->forbids_thin_air)
        return NULL;
    for (int r = 0; r < q->ordering.n_regions; r++)
        SET_EACH (write, q->x->g->writes & q->ordering.region[r])
            SET_EACH (read, q->x->rf->to[write] & ~q->x->g->atomics & ~q->ordering.hb[r]->to[write])
                return routes_path(q->eco, write, read);
    return NULL;
}

/* A cycle reads best from the first event of a thread's stretch. */
static void start_after_communication(GArray *cycle)
{
    guint first = cycle->len;
    while (first > 1 && !lit_step_communicates(&g_array_index(cycle, LitStep, first - 1)))
        first--;
    if (lit_step_communicates(&g_array_index(cycle, LitStep, first - 1)))
        lit_cycle_rotate(cycle, first % cycle->len);
}

LitBreach lit_find_breach(LitSpecimen *specimen, const LitRulebook *book)
{
    static GArray *(*const finders[LIT_RULES])(const Inquiry *) = {
        [LIT_RULE_ATOMICITY] = atomicity,   [LIT_RULE_COHERENCE] = coherence, [LIT_RULE_INTERLEAVING] = interleaving,
        [LIT_RULE_THIN_AIR] = thin_air,     [LIT_RULE_SEQ_CST] = seq_cst,     [LIT_RULE_SEQ_CST_READS] = seq_cst_reads,
        [LIT_RULE_VISIBILITY] = visibility,
    };
    g_autoptr(LitAtlas) atlas = lit_atlas_new(&specimen->x);
    Inquiry q = {&specimen->x, book, atlas, .eco = routes_transitive(routes_communicating(atlas))};
    if (!book->interleaves)
        q.ordering = lit_ordering(q.x, book);
    for (int r = 0; r < q.ordering.n_regions; r++)
        q.hb[r] = routes_transitive(routes_or(routes_given(atlas, q.ordering.region[r]),
                                              routes_of(atlas, LIT_STEP_SYNCHRONISES, q.ordering.sw[r])));

    for (LitRule rule = LIT_RULE_NONE + 1; rule < LIT_RULES; rule++) {
        GArray *steps = finders[rule](&q);
        if (steps) {
            start_after_communication(steps);
            return (LitBreach){rule, steps};
        }
    }
    return (LitBreach){LIT_RULE_NONE};
}

LitCarriers lit_find_carriers(const LitSpecimen *specimen, const LitRulebook *book, const LitStep *step)
{
    const LitExecution *x = &specimen->x;
    const LitGraph *g = x->g;
    LitSet writes = set_has(g->fences, step->from) ? g->sb->to[step->from] : set_of(step->from);
    LitSet reads = set_has(g->fences, step->to) ? g->events[step->to].before : set_of(step->to);
    LitSet carrying = book->has_regions ? LIT_NOTHING : g->all;
    for (LitSpace space = 0; book->has_regions && space < LIT_SPACES; space++)
        if (set_has(g->region[space], step->from) &&
            set_has(g->region[space] & x->incl[space]->to[step->from], step->to))
            carrying |= g->region[space];

    const Rel reaches[] = {x->rf, rel_seq(lit_release_sequence(x, book), x->rf)};
    for (size_t i = 0; i < G_N_ELEMENTS(reaches); i++)
        SET_EACH (write, writes & g->writes & g->atomics & carrying)
            SET_EACH (read, reaches[i]->to[write] & reads & g->atomics)
                return (LitCarriers){write, read};
    g_assert_not_reached();
}

/* Why the lenient seq_cst rule lets pass what the strict one does not. */
static LitDisputedPoint seq_cst_point(LitSpecimen *specimen, const LitRulebook *lenient)
{
    const LitGraph *g = specimen->g;
    LitExecution x = specimen->x;
    x.version = LIT_CL_3_0;
    if (!lit_obeys(&x, lenient))
        return LIT_POINT_VERSION;

    LitOrdering ordering = lit_ordering(&x, lenient);
    x.incl[LIT_GLOBAL] = x.incl[LIT_LOCAL] = rel_product(g->arena, g->all, g->all);
    if (!lit_agreed_order_exists(&x, ordering.hb))
        return LIT_POINT_SCOPES;

    LitGraph one_region = *g;
    one_region.region[LIT_GLOBAL] = g->all;
    x.g = &one_region;
    ordering.hb[LIT_GLOBAL] = rel_transitive(rel_or(x.hb, g->sb));
    return lit_agreed_order_exists(&x, ordering.hb) ? LIT_POINT_MIXED_ORDERS : LIT_POINT_REGIONS;
}

/* Gives up the strict reading's side of each point in turn, for good if the execution is still rejected. */
unsigned lit_disputed_points(LitSpecimen *specimen)
{
    const LitRulebook *lenient = lit_lenient_book(specimen->model);
    LitRulebook book = *specimen->model->books[0];
    unsigned points = 0;
    for (int difference = 0; difference < 3; difference++) {
        LitRulebook yielding = book;
        if (difference == 0)
            yielding.seq_cst = lenient->seq_cst;
        else if (difference == 1)
            yielding.seq_cst_crosses = lenient->seq_cst_crosses;
        else
            yielding.sequence = lenient->sequence;
        if (!lit_obeys(&specimen->x, &yielding))
            book = yielding;
        else if (difference == 0)
            points |= 1U << seq_cst_point(specimen, &yielding);
        else
            points |= 1U << (difference == 1 ? LIT_POINT_CROSSING : LIT_POINT_SEQUENCE);
    }
    return points;
}
