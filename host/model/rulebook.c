/* Puts the axioms together as a rulebook says. */
#include "model/axioms.h"

static Rel given_order(const LitGraph *g)
{
    return rel_or(g->sb, rel_or(g->init, g->bar));
}

Rel lit_release_sequence(const LitExecution *x, const LitRulebook *book)
{
    return book->sequence == LIT_SEQUENCE_C11   ? lit_release_sequence_c11(x)
           : book->sequence == LIT_SEQUENCE_RMW ? lit_release_sequence_rmw(x)
                                                : lit_release_sequence_rc11(x);
}

/* Synchronisation counts in both regions between fences that name both, and perhaps between seq_cst events. */
static LitOrdering synchronise(const LitExecution *x, const LitRulebook *book)
{
    const LitGraph *g = x->g;
    Rel sequence = lit_release_sequence(x, book);
    if (!book->has_regions)
        return (LitOrdering){1, {g->all}, {lit_synchronises(x, sequence, g->all)}};

    LitOrdering o = {LIT_SPACES, {g->region[LIT_GLOBAL], g->region[LIT_LOCAL]}};
    for (LitSpace space = 0; space < LIT_SPACES; space++)
        o.sw[space] = rel_and(lit_synchronises(x, sequence, g->region[space]), x->incl[space]);
    LitSet in_both = g->region[LIT_GLOBAL] & g->region[LIT_LOCAL];
    LitSet crosses = book->seq_cst_crosses ? g->seq_cst : LIT_NOTHING;
    Rel either = rel_or(o.sw[LIT_GLOBAL], o.sw[LIT_LOCAL]);
    o.crossing = rel_or(rel_between(in_both, either, in_both), rel_between(crosses, either, crosses));
    return o;
}

static void order_region(LitExecution *x, LitOrdering *o, int r)
{
    Rel given = given_order(x->g);
    if (o->crossing) {
        given = rel_between(o->region[r], given, o->region[r]);
        o->sw[r] = rel_or(o->sw[r], o->crossing);
    }
    o->hb[r] = rel_transitive(rel_or(given, o->sw[r]));
}

static Rel in_any_region(const LitOrdering *o)
{
    return o->n_regions == 1 ? o->hb[0] : rel_or(o->hb[LIT_GLOBAL], o->hb[LIT_LOCAL]);
}

LitOrdering lit_ordering(LitExecution *x, const LitRulebook *book)
{
    LitOrdering o = synchronise(x, book);
    for (int r = 0; r < o.n_regions; r++)
        order_region(x, &o, r);
    x->hb = in_any_region(&o);
    return o;
}

static gboolean seq_cst_scopes_differ(const LitGraph *g)
{
    unsigned scopes = 0;
    SET_EACH (e, g->seq_cst)
        scopes |= 1U << lit_graph_written_scope(g, e);
    return (scopes & (scopes - 1)) != 0;
}

gboolean lit_seq_cst_applies(const LitExecution *x, const LitRulebook *book)
{
    return x->is_complete && set_any(x->g->seq_cst) &&
           !(book->seq_cst == LIT_ORDER_AGREED && x->version == LIT_CL_2_0 && seq_cst_scopes_differ(x->g));
}

static gboolean seq_cst_order_exists(LitExecution *x, LitSeqCstRule rule, const LitOrdering *o)
{
    switch (rule) {
    case LIT_ORDER_TOTAL:
        return lit_total_order_exists(x, x->hb);
    case LIT_ORDER_SCOPED:
        return lit_scoped_order_exists(x, x->hb);
    case LIT_ORDER_AGREED:
        return lit_agreed_order_exists(x, o->hb);
    default:
        return lit_partial_order_exists(x, x->hb);
    }
}

gboolean lit_obeys(LitExecution *x, const LitRulebook *book)
{
    if (book->interleaves)
        return lit_is_interleaving(x);
    LitOrdering o = synchronise(x, book);
    for (int r = 0; r < o.n_regions; r++) {
        order_region(x, &o, r);
        if (!lit_coherent(x, o.hb[r]) ||
            (x->is_complete && !book->forbids_thin_air && !lit_visible(x, o.hb[r], o.region[r])))
            return FALSE;
    }
    x->hb = in_any_region(&o);
    if (book->forbids_thin_air && !rel_acyclic(rel_or(rel_or(x->g->sb, x->g->bar), x->rf)))
        return FALSE;
    return !lit_seq_cst_applies(x, book) || seq_cst_order_exists(x, book->seq_cst, &o);
}

unsigned lit_accepting_readings(const LitModel *model, LitExecution *x)
{
    unsigned accepting = 0;
    for (int r = 0; r < LIT_MAX_READINGS && model->books[r]; r++)
        accepting |= (unsigned)(lit_obeys(x, model->books[r]) != FALSE) << r;
    return accepting;
}
