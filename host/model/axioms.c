#include "model/axioms.h"

void lit_derive_communication(LitExecution *x)
{
    x->rb = lit_rel_without_loops(lit_rel_seq(lit_rel_inverse(x->rf), x->mo));
    x->eco = lit_rel_transitive(lit_rel_or(x->rf, lit_rel_or(x->mo, x->rb)));
}

void lit_prepare_races(LitExecution *x, const LitModel *model)
{
    const LitGraph *g = x->g;
    Rel safe = lit_rel_product(g->atomics, g->atomics);
    if (model->has_scopes) {
        LitInclusion rule = !model->follows_version    ? LIT_INCLUSION_WRITTEN
                            : x->version == LIT_CL_3_1 ? LIT_INCLUSION_CONTAIN
                                                       : LIT_INCLUSION_EQUAL;
        safe = lit_rel_empty(g->arena);
        for (LitSpace space = 0; space < LIT_SPACES; space++) {
            x->incl[space] = lit_graph_inclusive(g, space, rule);
            safe = lit_rel_or(safe, lit_rel_between(g->region[space], x->incl[space], g->all));
        }
    }
    /* Program order between accesses to one location is in every model's happens-before. */
    safe = lit_rel_optional(lit_rel_or(safe, lit_rel_or(g->sb, lit_rel_inverse(g->sb))));
    LitSet in_threads = set_minus(g->all, g->initial);
    LitSet writers = model->has_races ? set_and(g->writes, in_threads) : set_none(g->arena);
    x->unsafe = lit_rel_minus(lit_rel_between(writers, g->loc, in_threads), safe);
}

/* An unbroken run of the same thread's writes and anyone's read-modify-writes. */
static Rel release_sequence_c11(const LitExecution *x)
{
    Rel carries = lit_rel_or(x->g->thd, lit_rel_product(x->g->all, x->g->updates));
    return lit_rel_optional(
        lit_rel_minus(lit_rel_and(x->mo, carries), lit_rel_seq(lit_rel_minus(x->mo, carries), x->mo)));
}

/* Read-modify-writes only, as in C++20. */
static Rel release_sequence_rmw(const LitExecution *x)
{
    return lit_rel_optional(lit_rel_transitive(lit_rel_between(x->g->all, x->rf, x->g->updates)));
}

static Rel release_sequence_rc11(const LitExecution *x)
{
    const LitGraph *g = x->g;
    Rel own_write =
        lit_rel_between(g->all, lit_rel_optional(lit_rel_and(g->sb, g->loc)), set_and(g->atomics, g->writes));
    return lit_rel_seq(own_write, release_sequence_rmw(x));
}

/* A release, or the atomic write after a release fence, is read by an acquire, or before an acquire fence. */
static Rel synchronises_with(const LitExecution *x, Rel release_sequence, LitSet region)
{
    const LitGraph *g = x->g;
    if (!set_meets(g->atomics, region) || !set_meets(g->releases, region) || !set_meets(g->acquires, region))
        return lit_rel_empty(g->arena);
    Rel release =
        lit_rel_between(set_and(g->releases, region), lit_rel_optional(g->fb), set_and3(g->atomics, g->writes, region));
    Rel acquire = lit_rel_between(g->atomics, lit_rel_optional(g->bf), set_and(g->acquires, region));
    return lit_rel_minus(lit_rel_seq(lit_rel_seq3(release, release_sequence, x->rf), acquire), g->thd);
}

/* Happens-before has no cycle, and never runs against the order of one location's history. */
static gboolean is_coherent(const LitExecution *x, Rel hb)
{
    return lit_rel_irreflexive(hb) && !lit_rel_opposes(x->eco, hb);
}

/* A plain read takes its value from a write that happens before it. */
static gboolean reads_visible_writes(const LitExecution *x, Rel hb, LitSet region)
{
    return !lit_rel_any(lit_rel_minus(lit_rel_between(x->g->all, x->rf, set_minus(region, x->g->atomics)), hb));
}

Rel lit_release_sequence(const LitExecution *x, const LitReading *reading)
{
    return reading->sequence == LIT_SEQUENCE_C11   ? release_sequence_c11(x)
           : reading->sequence == LIT_SEQUENCE_RMW ? release_sequence_rmw(x)
                                                   : release_sequence_rc11(x);
}

/* Synchronisation counts in both regions between fences that name both, and perhaps between seq_cst events. */
static LitOrdering synchronise(const LitExecution *x, const LitReading *reading)
{
    const LitGraph *g = x->g;
    Rel sequence = lit_release_sequence(x, reading);
    if (!reading->has_regions)
        return (LitOrdering){
            .n_regions = 1, .region = {g->all}, .bar = {g->bar}, .sw = {synchronises_with(x, sequence, g->all)}};

    LitOrdering o = {.n_regions = LIT_SPACES, .region = {g->region[LIT_GLOBAL], g->region[LIT_LOCAL]}};
    o.bar[LIT_GLOBAL] = reading->scopes_barriers ? g->bar_in_scope : g->bar;
    o.bar[LIT_LOCAL] = g->bar;
    for (LitSpace space = 0; space < LIT_SPACES; space++)
        o.sw[space] = lit_rel_and(synchronises_with(x, sequence, g->region[space]), x->incl[space]);
    LitSet in_both = set_and(g->region[LIT_GLOBAL], g->region[LIT_LOCAL]);
    LitSet crosses = reading->seq_cst_crosses ? g->seq_cst : set_none(g->arena);
    Rel either = lit_rel_or(o.sw[LIT_GLOBAL], o.sw[LIT_LOCAL]);
    o.cross_region = lit_rel_or(lit_rel_between(in_both, either, in_both), lit_rel_between(crosses, either, crosses));
    return o;
}

static void order_region(LitExecution *x, LitOrdering *o, int r)
{
    Rel given = lit_rel_or(x->g->sb, lit_rel_or(x->g->init, o->bar[r]));
    if (o->cross_region) {
        given = lit_rel_between(o->region[r], given, o->region[r]);
        o->sw[r] = lit_rel_or(o->sw[r], o->cross_region);
    }
    o->hb[r] = lit_rel_transitive(lit_rel_or(given, o->sw[r]));
}

static Rel in_any_region(const LitOrdering *o)
{
    return o->n_regions == 1 ? o->hb[0] : lit_rel_or(o->hb[LIT_GLOBAL], o->hb[LIT_LOCAL]);
}

LitOrdering lit_ordering(LitExecution *x, const LitReading *reading)
{
    LitOrdering o = synchronise(x, reading);
    for (int r = 0; r < o.n_regions; r++)
        order_region(x, &o, r);
    x->hb = in_any_region(&o);
    return o;
}

Rel lit_given_order(const LitGraph *g, const LitModel *model)
{
    const LitReading *weakest = model->readings[model->readings[1] != NULL];
    if (!lit_rel_any(g->bar))
        return lit_rel_and(g->sb, g->loc);
    if (!weakest->has_regions)
        return lit_rel_and(lit_rel_transitive(lit_rel_or(g->sb, g->bar)), g->loc);
    Rel given = lit_rel_empty(g->arena);
    for (LitSpace space = 0; space < LIT_SPACES; space++) {
        Rel bar = space == LIT_GLOBAL && weakest->scopes_barriers ? g->bar_in_scope : g->bar;
        given = lit_rel_or(
            given, lit_rel_transitive(lit_rel_between(g->region[space], lit_rel_or(g->sb, bar), g->region[space])));
    }
    return lit_rel_and(given, g->loc);
}

LitScope lit_seq_cst_scope_of_2_0(const LitTest *test)
{
    return test->memory == LIT_FINE_SVM ? LIT_ALL_DEVICES : LIT_DEVICE;
}

gboolean lit_seq_cst_applies(const LitExecution *x, const LitReading *reading)
{
    if (reading->seq_cst == LIT_ORDER_AGREED && x->version == LIT_CL_2_0)
        SET_EACH (e, x->g->seq_cst)
            if (lit_graph_written_scope(x->g, e) != lit_seq_cst_scope_of_2_0(x->g->test))
                return FALSE;
    return x->is_complete && set_any(x->g->seq_cst);
}

/* What follows a barrier cannot be the reason why a thread misses it. */
static gboolean misses_barrier_with_hindsight(const LitExecution *x)
{
    const LitGraph *g = x->g;
    return g->unmatched_barrier &&
           lit_rel_opposes(g->missed, lit_rel_transitive(lit_rel_or(lit_rel_or(g->sb, g->bar), x->rf)));
}

/* With `is_visible`, a plain read of a write that does not happen before it only clears that. The execution must then
 * not justify itself, which the rule for such reads otherwise rules out. */
static gboolean obeys(LitExecution *x, const LitReading *reading, gboolean *is_visible)
{
    if (reading->interleaves)
        return lit_is_interleaving(x);
    if (misses_barrier_with_hindsight(x))
        return FALSE;
    LitOrdering o = synchronise(x, reading);
    gboolean must_be_acyclic = reading->forbids_thin_air;
    for (int r = 0; r < o.n_regions; r++) {
        order_region(x, &o, r);
        if (!is_coherent(x, o.hb[r]))
            return FALSE;
        if (!(x->is_complete || x->has_all_atomics) || reading->forbids_thin_air ||
            reads_visible_writes(x, o.hb[r], o.region[r]))
            continue;
        if (is_visible)
            *is_visible = FALSE;
        else if (x->is_complete)
            return FALSE;
        must_be_acyclic = TRUE;
    }
    x->hb = in_any_region(&o);
    if (must_be_acyclic && !lit_rel_acyclic(lit_rel_or(lit_rel_or(x->g->sb, x->g->bar), x->rf)))
        return FALSE;
    return !lit_seq_cst_applies(x, reading) || lit_seq_cst_order_exists(x, reading->seq_cst, &o);
}

gboolean lit_obeys(LitExecution *x, const LitReading *reading)
{
    return obeys(x, reading, NULL);
}

/* By the happens-before that the last reading left in `x`. */
static LitRace find_race(const LitExecution *x)
{
    const LitGraph *g = x->g;
    if (g->stray_address)
        return (LitRace){.kind = LIT_RACE_INDEX, .node = g->stray_address};
    if (g->unmatched_barrier)
        return (LitRace){.kind = LIT_RACE_BARRIER, .node = g->unmatched_barrier};
    SET_EACH (a, g->writes) {
        SET_EACH (b, set_minus(lit_after(x->unsafe, a), lit_after(x->hb, a))) {
            gboolean are_atomic = g->events[a].is_atomic && g->events[b].is_atomic;
            if (!lit_relates(x->hb, b, a))
                return (LitRace){.kind = are_atomic ? LIT_RACE_SCOPES : LIT_RACE_PLAIN, .events = {a, b}};
        }
    }
    return (LitRace){.kind = LIT_NO_RACE};
}

/* A thread may read a store atomically and then plainly. Coherence forbids the old value, and the rule for plain reads
 * the new one, so no consistent execution would be left to have the race. */
gboolean lit_obeys_with_race(LitExecution *x, const LitReading *reading, LitRace *race)
{
    gboolean is_visible = TRUE;
    gboolean may_race = obeys(x, reading, reading->races_unseen ? &is_visible : NULL);
    *race = may_race ? find_race(x) : (LitRace){.kind = LIT_NO_RACE};
    return may_race && is_visible;
}

gboolean lit_is_interleaving(LitExecution *x)
{
    return lit_rel_acyclic(lit_rel_or(lit_rel_or(x->g->sb, x->g->bar), x->eco));
}

/* Whole blocks of events can be put in an order that all communication follows. */
static gboolean runs_in_blocks(LitExecution *x, Rel same_block)
{
    Rel between_blocks = lit_rel_minus(lit_rel_or(lit_rel_or(x->g->sb, x->g->bar), x->eco), same_block);
    return lit_rel_acyclic(lit_rel_seq(between_blocks, same_block)) && lit_is_interleaving(x);
}

gboolean lit_is_sequential(LitExecution *x)
{
    return runs_in_blocks(x, x->g->thd);
}

gboolean lit_is_sequential_in_phases(LitExecution *x)
{
    return runs_in_blocks(x, x->g->phase);
}

gboolean lit_is_store_buffered(LitExecution *x)
{
    const LitGraph *g = x->g;
    LitSet accesses = set_or(g->reads, g->writes);
    Rel kept = lit_rel_minus(lit_rel_between(accesses, g->sb, accesses),
                             lit_rel_product(set_minus(g->writes, g->reads), set_minus(g->reads, g->writes)));
    return lit_rel_acyclic(
        lit_rel_or(lit_rel_or(kept, g->bar), lit_rel_or(lit_rel_minus(x->rf, g->thd), lit_rel_or(x->mo, x->rb))));
}
