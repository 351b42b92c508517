#include "model/axioms.h"

void lit_derive_communication(LitExecution *x)
{
    x->rb = rel_without_loops(rel_seq(rel_inverse(x->rf), x->mo));
    x->eco = rel_transitive(rel_or(x->rf, rel_or(x->mo, x->rb)));
}

void lit_prepare_races(LitExecution *x, const LitModel *model)
{
    const LitGraph *g = x->g;
    Rel safe = rel_product(g->arena, g->atomics, g->atomics);
    if (model->has_scopes) {
        LitInclusion rule = !model->follows_version    ? LIT_INCLUSION_WRITTEN
                            : x->version == LIT_CL_3_1 ? LIT_INCLUSION_CONTAIN
                                                       : LIT_INCLUSION_EQUAL;
        safe = rel_empty(g->arena);
        for (LitSpace space = 0; space < LIT_SPACES; space++) {
            x->incl[space] = lit_graph_inclusive(g, space, rule);
            safe = rel_or(safe, rel_between(g->region[space], x->incl[space], g->all));
        }
    }
    /* Program order between accesses to one location is in every model's happens-before. */
    safe = rel_optional(rel_or(safe, rel_or(g->sb, rel_inverse(g->sb))));
    LitSet writers = model->has_races ? g->writes & ~g->initial : LIT_NOTHING;
    x->unsafe = rel_minus(rel_between(writers, g->loc, ~g->initial), safe);
}

/* An unbroken run of the same thread's writes and anyone's read-modify-writes. */
Rel lit_release_sequence_c11(const LitExecution *x)
{
    Rel carries = rel_or(x->g->thd, rel_product(x->g->arena, x->g->all, x->g->updates));
    return rel_optional(rel_minus(rel_and(x->mo, carries), rel_seq(rel_minus(x->mo, carries), x->mo)));
}

/* Read-modify-writes only, as in C++20. */
Rel lit_release_sequence_rmw(const LitExecution *x)
{
    return rel_optional(rel_transitive(rel_between(x->g->all, x->rf, x->g->updates)));
}

Rel lit_release_sequence_rc11(const LitExecution *x)
{
    const LitGraph *g = x->g;
    Rel own_write = rel_between(g->all, rel_optional(rel_and(g->sb, g->loc)), g->atomics & g->writes);
    return rel_seq(own_write, lit_release_sequence_rmw(x));
}

/* A release, or the atomic write after a release fence, is read by an acquire, or before an acquire fence. */
Rel lit_synchronises(const LitExecution *x, Rel release_sequence, LitSet region)
{
    const LitGraph *g = x->g;
    Rel release = rel_between(g->releases & region, rel_optional(g->fb), g->atomics & g->writes & region);
    Rel acquire = rel_between(g->atomics, rel_optional(g->bf), g->acquires & region);
    return rel_minus(rel_seq(rel_seq3(release, release_sequence, x->rf), acquire), g->thd);
}

/* Happens-before has no cycle, and never runs against the order of one location's history. */
gboolean lit_coherent(const LitExecution *x, Rel hb)
{
    return rel_irreflexive(hb) && rel_irreflexive(rel_seq(x->eco, hb));
}

/* A plain read takes its value from a write that happens before it. */
gboolean lit_visible(const LitExecution *x, Rel hb, LitSet region)
{
    SET_EACH (write, x->g->writes & region)
        if (set_any(x->rf->to[write] & ~x->g->atomics & ~hb->to[write]))
            return FALSE;
    return TRUE;
}

gboolean lit_is_interleaving(LitExecution *x)
{
    return rel_acyclic(rel_or(rel_or(x->g->sb, x->g->bar), x->eco));
}

/* Whole blocks of events can be put in an order that all communication follows. */
static gboolean runs_in_blocks(LitExecution *x, Rel same_block)
{
    Rel between_blocks = rel_minus(rel_or(rel_or(x->g->sb, x->g->bar), x->eco), same_block);
    return rel_acyclic(rel_seq(between_blocks, same_block)) && lit_is_interleaving(x);
}

gboolean lit_is_sequential(LitExecution *x)
{
    return runs_in_blocks(x, x->g->thd);
}

gboolean lit_is_in_turns(LitExecution *x)
{
    return runs_in_blocks(x, x->g->turn);
}

gboolean lit_is_store_buffered(LitExecution *x)
{
    const LitGraph *g = x->g;
    Rel kept = rel_minus(rel_between(g->reads | g->writes, g->sb, g->reads | g->writes),
                         rel_product(g->arena, g->writes & ~g->reads, g->reads & ~g->writes));
    return rel_acyclic(rel_or(rel_or(kept, g->bar), rel_or(rel_minus(x->rf, g->thd), rel_or(x->mo, x->rb))));
}

LitRace lit_find_race(const LitExecution *x)
{
    const LitGraph *g = x->g;
    if (g->stray_address)
        return (LitRace){.kind = LIT_RACE_INDEX, .node = g->stray_address};
    if (g->unmatched_barrier)
        return (LitRace){.kind = LIT_RACE_BARRIER, .node = g->unmatched_barrier};
    SET_EACH (a, g->writes) {
        SET_EACH (b, x->unsafe->to[a] & ~x->hb->to[a]) {
            gboolean are_atomic = g->events[a].is_atomic && g->events[b].is_atomic;
            if (!set_has(x->hb->to[b], a))
                return (LitRace){.kind = are_atomic ? LIT_RACE_SCOPES : LIT_RACE_PLAIN, .events = {a, b}};
        }
    }
    return (LitRace){.kind = LIT_NO_RACE};
}
