#include "explain/cause/violation.h"

typedef struct {
    LitExecution *x;
    const LitReading *reading;
    LitChainArena *arena;
    LitOrdering ordering;
    Chains hb[LIT_SPACES];
    Chains eco;
} Relations;

static GArray *shorter(GArray *a, GArray *b)
{
    gboolean keeps_a = a && (!b || a->len <= b->len);
    if (a && b)
        g_array_unref(keeps_a ? b : a);
    return keeps_a ? a : b;
}

static GArray *shortest_cycle(Chains r)
{
    return lit_chains_shortest_loop(lit_chains_transitive(r));
}

/* One location's history has a cycle only if a read-modify-write does not read the write just before it. */
static GArray *atomicity(const Relations *q)
{
    Chains overwritten = lit_chains_of(q->arena, LIT_EDGE_OVERWRITTEN, q->x->mo);
    return shorter(
        lit_chains_shortest_loop(lit_chains_seq(lit_chains_of(q->arena, LIT_EDGE_MISSES, q->x->rb), overwritten)),
        lit_chains_shortest_loop(lit_chains_seq(lit_chains_of(q->arena, LIT_EDGE_READS_FROM, q->x->rf), overwritten)));
}

static GArray *coherence(const Relations *q)
{
    GArray *cycle = NULL;
    for (int r = 0; r < q->ordering.n_regions; r++)
        cycle = shorter(cycle, lit_chains_shortest_loop(lit_chains_or(q->hb[r], lit_chains_seq(q->hb[r], q->eco))));
    return cycle;
}

static GArray *interleaving(const Relations *q)
{
    return q->reading->interleaves
               ? shortest_cycle(lit_chains_or(lit_chains_given(q->arena, q->x->g->all, q->x->g->bar), q->eco))
               : NULL;
}

static GArray *thin_air(const Relations *q)
{
    if (!q->reading->forbids_thin_air)
        return NULL;
    return shortest_cycle(lit_chains_or(lit_chains_given(q->arena, q->x->g->all, q->x->g->bar),
                                        lit_chains_of(q->arena, LIT_EDGE_READS_FROM, q->x->rf)));
}

/* The rule itself says which pairs it orders. This spells each pair out, in the shapes that the rule knows. */
static GArray *seq_cst_cycle(const Relations *q, Rel edges)
{
    const LitExecution *x = q->x;
    const LitGraph *g = x->g;
    Chains hb = q->ordering.n_regions == 1 ? q->hb[0] : lit_chains_or(q->hb[LIT_GLOBAL], q->hb[LIT_LOCAL]);
    gboolean is_partial = q->reading->seq_cst == LIT_ORDER_PARTIAL;
    LitSet accesses = is_partial ? g->all : g->atomics;
    Chains older =
        lit_chains_or(lit_chains_of(q->arena, LIT_EDGE_OVERWRITTEN, lit_rel_between(accesses, x->mo, accesses)),
                      lit_chains_of(q->arena, LIT_EDGE_MISSES, lit_rel_between(accesses, x->rb, accesses)));
    Chains from_fence = is_partial ? lit_chains_within(hb, lit_rel_product(g->fences, g->all))
                                   : lit_chains_of(q->arena, LIT_EDGE_PROGRAM, g->fb);
    Chains to_fence = is_partial ? lit_chains_within(hb, lit_rel_product(g->all, g->fences))
                                 : lit_chains_of(q->arena, LIT_EDGE_PROGRAM, g->bf);
    Chains shapes = lit_chains_or(hb, lit_chains_around(from_fence, older, to_fence));
    if (is_partial)
        shapes = lit_chains_or(shapes, lit_chains_seq(lit_chains_seq(from_fence, q->eco), to_fence));
    else if (q->reading->seq_cst == LIT_ORDER_SCOPED)
        shapes = lit_chains_or(shapes, lit_chains_around(from_fence, hb, to_fence));
    return shortest_cycle(lit_chains_within(shapes, edges));
}

static GArray *seq_cst(const Relations *q)
{
    if (q->reading->interleaves || !lit_seq_cst_applies(q->x, q->reading))
        return NULL;
    return seq_cst_cycle(q, lit_seq_cst_edges(q->x, q->reading->seq_cst, &q->ordering));
}

static GArray *seq_cst_reads(const Relations *q)
{
    if (q->reading->interleaves || q->reading->seq_cst != LIT_ORDER_TOTAL ||
        lit_seq_cst_order_exists(q->x, LIT_ORDER_TOTAL, &q->ordering))
        return NULL;
    return seq_cst_cycle(
        q, lit_rel_or(lit_seq_cst_edges(q->x, LIT_ORDER_TOTAL, &q->ordering), lit_hiding_writes(q->x, q->x->hb)));
}

static GArray *visibility(const Relations *q)
{
    if (q->reading->interleaves || q->reading->forbids_thin_air)
        return NULL;
    for (int r = 0; r < q->ordering.n_regions; r++)
        SET_EACH (write, set_and(q->x->g->writes, q->ordering.region[r]))
            SET_EACH (read, set_minus(set_minus(lit_after(q->x->rf, write), q->x->g->atomics),
                                      lit_after(q->ordering.hb[r], write)))
                return lit_chains_steps(q->eco, write, read);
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

LitViolation lit_find_violation(LitSnapshot *snapshot, const LitReading *reading)
{
    static GArray *(*const finders[LIT_RULES])(const Relations *) = {
        [LIT_RULE_ATOMICITY] = atomicity,   [LIT_RULE_COHERENCE] = coherence, [LIT_RULE_INTERLEAVING] = interleaving,
        [LIT_RULE_THIN_AIR] = thin_air,     [LIT_RULE_SEQ_CST] = seq_cst,     [LIT_RULE_SEQ_CST_READS] = seq_cst_reads,
        [LIT_RULE_VISIBILITY] = visibility,
    };
    g_autoptr(LitChainArena) arena = lit_chain_arena_new(&snapshot->x);
    Relations q = {.x = &snapshot->x,
                   .reading = reading,
                   .arena = arena,
                   .eco = lit_chains_transitive(lit_chains_communicating(arena))};
    if (!reading->interleaves)
        q.ordering = lit_ordering(q.x, reading);
    for (int r = 0; r < q.ordering.n_regions; r++)
        q.hb[r] = lit_chains_transitive(lit_chains_or(lit_chains_given(arena, q.ordering.region[r], q.ordering.bar[r]),
                                                      lit_chains_of(arena, LIT_EDGE_SYNCHRONISES, q.ordering.sw[r])));

    for (LitRule rule = LIT_RULE_NONE + 1; rule < LIT_RULES; rule++) {
        GArray *steps = finders[rule](&q);
        if (steps) {
            start_after_communication(steps);
            return (LitViolation){.rule = rule, .steps = steps};
        }
    }
    return (LitViolation){.rule = LIT_RULE_NONE};
}

LitCarriers lit_find_carriers(const LitSnapshot *snapshot, const LitReading *reading, const LitStep *step)
{
    const LitExecution *x = &snapshot->x;
    const LitGraph *g = x->g;
    LitSet writes = set_has(g->fences, step->from) ? lit_after(g->sb, step->from) : set_of(g->arena, step->from);
    LitSet reads = set_has(g->fences, step->to) ? lit_before(g->sb, step->to) : set_of(g->arena, step->to);
    LitSet carrying = reading->has_regions ? set_none(g->arena) : set_copy(g->all);
    for (LitSpace space = 0; reading->has_regions && space < LIT_SPACES; space++)
        if (set_has(g->region[space], step->from) &&
            set_has(set_and(g->region[space], lit_after(x->incl[space], step->from)), step->to))
            set_add_all(carrying, g->region[space]);

    const Rel reaches[] = {x->rf, lit_rel_seq(lit_release_sequence(x, reading), x->rf)};
    for (size_t i = 0; i < G_N_ELEMENTS(reaches); i++)
        SET_EACH (write, set_and(set_and3(writes, g->writes, g->atomics), carrying))
            SET_EACH (read, set_and3(lit_after(reaches[i], write), reads, g->atomics))
                return (LitCarriers){.write = write, .read = read};
    g_assert_not_reached();
}

/* Why the lenient seq_cst rule lets pass what the strict one does not. */
static LitDisputedPoint seq_cst_point(LitSnapshot *snapshot, const LitReading *lenient)
{
    const LitGraph *g = snapshot->g;
    LitExecution x = snapshot->x;
    x.version = LIT_CL_3_0;
    if (!lit_obeys(&x, lenient))
        return LIT_POINT_VERSION;

    LitOrdering ordering = lit_ordering(&x, lenient);
    x.incl[LIT_GLOBAL] = x.incl[LIT_LOCAL] = lit_rel_product(g->all, g->all);
    if (!lit_seq_cst_order_exists(&x, LIT_ORDER_AGREED, &ordering))
        return LIT_POINT_SCOPES;

    LitGraph one_region = *g;
    one_region.region[LIT_GLOBAL] = g->all;
    x.g = &one_region;
    ordering.hb[LIT_GLOBAL] = lit_rel_transitive(lit_rel_or(x.hb, g->sb));
    return lit_seq_cst_order_exists(&x, LIT_ORDER_AGREED, &ordering) ? LIT_POINT_MIXED_ORDERS : LIT_POINT_REGIONS;
}

/* Gives up the strict reading's side of one point after another, for good if the execution is still rejected. */
unsigned lit_disputed_points(LitSnapshot *snapshot)
{
    const LitReading *lenient = lit_lenient_reading(snapshot->model);
    LitReading reading = *snapshot->model->readings[0];
    unsigned points = 0;
    for (int difference = 0; difference < 4; difference++) {
        LitReading yielding = reading;
        if (difference == 0)
            yielding.seq_cst = lenient->seq_cst;
        else if (difference == 1)
            yielding.seq_cst_crosses = lenient->seq_cst_crosses;
        else if (difference == 2)
            yielding.sequence = lenient->sequence;
        else
            yielding.scopes_barriers = lenient->scopes_barriers;
        if (!lit_obeys(&snapshot->x, &yielding))
            reading = yielding;
        else if (difference == 0)
            points |= 1U << seq_cst_point(snapshot, &yielding);
        else
            points |= 1U << (difference == 1   ? LIT_POINT_CROSS_REGION
                             : difference == 2 ? LIT_POINT_SEQUENCE
                                               : LIT_POINT_BARRIER_SCOPE);
    }
    return points;
}
