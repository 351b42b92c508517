/* The four rules by which the models order seq_cst events. */
#include "model/axioms.h"

static Rel atomic_part(const LitGraph *g, Rel r, LitSet region)
{
    return lit_rel_between(set_and(g->atomics, region), r, g->atomics);
}

static Rel with_optional_fences(const LitGraph *g, Rel r)
{
    return lit_rel_seq3(lit_rel_optional(g->fb), r, lit_rel_optional(g->bf));
}

static Rel among_seq_cst(const LitGraph *g, Rel r)
{
    return lit_rel_between(g->seq_cst, r, g->seq_cst);
}

/* The search for the total order S. Whether an event may come next depends only on the set before it. */
typedef struct {
    LitExecution *x;
    Rel predecessors;
    Rel hiding; /* from a read to each write that may not be the last one of its location before it */
    GHashTable *dead_ends;
} Placement;

enum { MAX_DEAD_ENDS = 1 << 16, WORK_PER_DEAD_END = 1 << 10 };

static gboolean is_ready(const Placement *p, int event, LitSet placed)
{
    if (!set_within(lit_after(p->predecessors, event), placed))
        return FALSE;
    SET_EACH (write, lit_after(p->hiding, event))
        if (set_has(placed, write) && !set_meets(lit_after(p->x->mo, write), placed))
            return FALSE;
    return TRUE;
}

/* Placing an event early can only harm if it is a write that would hold up a read. Adds to `placed` all others that
 * it can, and returns those writes that could come next. */
static LitSet place_harmless(const Placement *p, LitSet placed)
{
    LitArena *arena = placed.arena;
    LitSet choices = set_none(arena);
    gsize mark = arena->used;
    for (gboolean progressed = TRUE; progressed && arena->work <= arena->budget; arena->used = mark) {
        progressed = FALSE;
        set_remove_all(choices, choices);
        LitSet left = set_minus(p->x->g->seq_cst, placed);
        LitSet harmful = set_none(arena);
        SET_EACH (read, left)
            set_add_all(harmful, lit_after(p->hiding, read));
        SET_EACH (event, left) {
            arena->work += 2 + arena->words / 2 + set_size(lit_after(p->hiding, event));
            if (!is_ready(p, event, placed))
                continue;
            progressed |= !set_has(harmful, event);
            set_add(set_has(harmful, event) ? choices : placed, event);
        }
    }
    return choices;
}

/* It changes `placed`. */
static gboolean can_place_rest(Placement *p, LitSet placed)
{
    LitArena *arena = placed.arena;
    LitSet choices = place_harmless(p, placed);
    if (set_within(p->x->g->seq_cst, placed) || arena->work > arena->budget)
        return TRUE;

    arena->work += WORK_PER_DEAD_END;
    if (g_hash_table_size(p->dead_ends) == MAX_DEAD_ENDS) {
        arena->work += LIT_MAX_WORK; /* past any budget, so this answer is never used */
        return TRUE;
    }
    if (!g_hash_table_add(p->dead_ends, g_bytes_new(placed.bits, (gsize)arena->words * sizeof *placed.bits)))
        return FALSE;
    gsize mark = arena->used;
    SET_EACH (write, choices) {
        arena->used = mark;
        if (can_place_rest(p, set_or(placed, set_of(arena, write))))
            return TRUE;
    }
    return FALSE;
}

static Rel total_edges(const LitExecution *x, Rel hb, Rel source)
{
    const LitGraph *g = x->g;
    Rel arb = atomic_part(g, x->rb, g->all);
    Rel reads_seq_cst = lit_rel_and(arb, lit_rel_seq(source, lit_rel_between(g->seq_cst, x->mo, g->all)));
    Rel fenced_reads = lit_rel_or(lit_rel_seq3(g->fb, arb, lit_rel_optional(g->bf)), lit_rel_seq(arb, g->bf));
    Rel writes = with_optional_fences(g, atomic_part(g, x->mo, g->all));
    return lit_rel_without_loops(
        among_seq_cst(g, lit_rel_or(lit_rel_or(hb, writes), lit_rel_or(reads_seq_cst, fenced_reads))));
}

static Rel hiding_writes(const LitGraph *g, Rel hb, Rel source)
{
    return lit_rel_without_loops(
        lit_rel_between(g->seq_cst, lit_rel_and(lit_rel_seq(source, hb), g->loc), set_and(g->seq_cst, g->writes)));
}

Rel lit_hiding_writes(const LitExecution *x, Rel hb)
{
    return hiding_writes(x->g, hb, lit_rel_inverse(x->rf));
}

/* C11 and the OpenCL text: one order S of all seq_cst events. */
static gboolean total_order_exists(LitExecution *x, Rel hb)
{
    Rel source = lit_rel_inverse(x->rf);
    Rel order = total_edges(x, hb, source);
    if (!lit_rel_acyclic(order))
        return FALSE;

    Rel hiding = hiding_writes(x->g, hb, source);
    if (!lit_rel_any(hiding))
        return TRUE;

    g_autoptr(GHashTable) dead_ends =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Placement placement = {.x = x, .predecessors = lit_rel_inverse(order), .hiding = hiding, .dead_ends = dead_ends};
    return can_place_rest(&placement, set_none(x->g->arena));
}

/* Batty, Donaldson and Wickerson (POPL 2016): only inclusive events are ordered. */
static Rel scoped_edges(const LitExecution *x, Rel hb)
{
    const LitGraph *g = x->g;
    Rel edges = with_optional_fences(g, lit_rel_or(hb, atomic_part(g, lit_rel_or(x->mo, x->rb), g->all)));
    return among_seq_cst(g, lit_rel_and(edges, x->incl[LIT_GLOBAL]));
}

/* The part of happens-before that RC11 demands of S between two accesses. */
static Rel ordering_part(const LitGraph *g, Rel hb)
{
    Rel apart = lit_rel_minus(g->sb, g->loc);
    return lit_rel_or(lit_rel_or(g->sb, lit_rel_and(hb, g->loc)), lit_rel_seq3(apart, hb, apart));
}

/* The read's source is seq_cst, or happens before the write and before every seq_cst write after that. */
static Rel firm_part(const LitExecution *x, Rel arb, Rel hb)
{
    const LitGraph *g = x->g;
    LitRelation *firm = lit_rel_empty(g->arena);
    Rel later_seq_cst = lit_rel_optional(lit_rel_between(g->all, x->mo, g->seq_cst));
    SET_EACH (source, g->writes) {
        SET_EACH (read, lit_after(x->rf, source)) {
            SET_EACH (write, lit_after(arb, read)) {
                g->arena->work++;
                if (set_has(g->seq_cst, source) || set_within(lit_after(later_seq_cst, write), lit_after(hb, source)))
                    lit_relate(firm, read, write);
            }
        }
    }
    return firm;
}

static Rel agreed_edges(const LitExecution *x, Rel hb, LitSet region)
{
    const LitGraph *g = x->g;
    Rel amo = atomic_part(g, x->mo, region);
    Rel arb = atomic_part(g, x->rb, region);
    Rel at_fence = lit_rel_or(lit_rel_between(g->fences, hb, g->all), lit_rel_between(g->all, hb, g->fences));
    Rel happens = lit_rel_or(lit_rel_and(hb, ordering_part(g, hb)), at_fence);
    Rel one_fence = lit_rel_or(lit_rel_seq(g->fb, arb), lit_rel_seq(arb, g->bf));
    Rel two_fences = lit_rel_seq3(g->fb, lit_rel_or(amo, arb), g->bf);
    return lit_rel_or(lit_rel_or(happens, lit_rel_or(amo, firm_part(x, arb, hb))), lit_rel_or(one_fence, two_fences));
}

/* Only the edges that both the OpenCL text and RC11 demand, between inclusive events of one region. */
static Rel agreed_order(const LitExecution *x, const Rel hb[LIT_SPACES])
{
    const LitGraph *g = x->g;
    Rel order = lit_rel_empty(g->arena);
    for (LitSpace space = 0; space < LIT_SPACES; space++) {
        LitSet members = set_and(g->seq_cst, g->region[space]);
        if (!set_any(members))
            continue;
        Rel edges = lit_rel_and(agreed_edges(x, hb[space], g->region[space]), x->incl[space]);
        order = lit_rel_or(order, lit_rel_between(members, edges, members));
    }
    return lit_rel_without_loops(order);
}

/* RC11 (Lahav and others, PLDI 2017): psc is acyclic. */
static Rel partial_edges(const LitExecution *x, Rel hb)
{
    const LitGraph *g = x->g;
    LitSet fences = set_and(g->fences, g->seq_cst);
    Rel members = lit_rel_identity(g->seq_cst);
    Rel from_fence = lit_rel_between(fences, hb, g->all);
    Rel to_fence = lit_rel_between(g->all, hb, fences);
    Rel scb = lit_rel_or(ordering_part(g, hb), lit_rel_or(x->mo, x->rb));
    Rel base = lit_rel_seq3(lit_rel_or(members, from_fence), scb, lit_rel_or(members, to_fence));
    Rel between_fences = lit_rel_or(lit_rel_between(fences, hb, fences), lit_rel_seq3(from_fence, x->eco, to_fence));
    return lit_rel_or(base, between_fences);
}

Rel lit_seq_cst_edges(const LitExecution *x, LitSeqCstRule rule, const LitOrdering *ordering)
{
    const LitGraph *g = x->g;
    switch (rule) {
    case LIT_ORDER_TOTAL: /* a read must precede a write that, like all after it, would hide its source */
        return lit_rel_or(total_edges(x, x->hb, lit_rel_inverse(x->rf)),
                          among_seq_cst(g, firm_part(x, atomic_part(g, x->rb, g->all), x->hb)));
    case LIT_ORDER_SCOPED:
        return scoped_edges(x, x->hb);
    case LIT_ORDER_AGREED:
        return agreed_order(x, ordering->hb);
    default:
        return partial_edges(x, x->hb);
    }
}

gboolean lit_seq_cst_order_exists(LitExecution *x, LitSeqCstRule rule, const LitOrdering *ordering)
{
    return rule == LIT_ORDER_TOTAL ? total_order_exists(x, x->hb)
                                   : lit_rel_acyclic(lit_seq_cst_edges(x, rule, ordering));
}
