#include "model/models.h"

#include "model/axioms.h"

const char *const lit_cl_version_names[LIT_CL_VERSIONS] = {"2.0", "3.0", "3.1"};

static Rel given_order(const LitGraph *g)
{
    return rel_or(g->sb, rel_or(g->init, g->bar));
}

static gboolean needs_seq_cst_rule(const LitExecution *x)
{
    return x->is_complete && set_any(x->g->seq_cst);
}

static gboolean c11(LitExecution *x)
{
    x->hb = rel_transitive(rel_or(given_order(x->g), lit_synchronises(x, lit_release_sequence_c11(x), x->g->all)));
    return lit_coherent(x, x->hb) && (!x->is_complete || lit_visible(x, x->hb, x->g->all)) &&
           (!needs_seq_cst_rule(x) || lit_total_order_exists(x, x->hb));
}

static gboolean rc11(LitExecution *x)
{
    x->hb = rel_transitive(rel_or(given_order(x->g), lit_synchronises(x, lit_release_sequence_rc11(x), x->g->all)));
    return lit_coherent(x, x->hb) && rel_acyclic(rel_or(rel_or(x->g->sb, x->g->bar), x->rf)) &&
           (!needs_seq_cst_rule(x) || lit_partial_order_exists(x, x->hb));
}

/* Global and local memory each have their own happens-before. Synchronisation counts in both between fences
 * that name both, and between two events of `also_crossing`. */
static gboolean regions_are_consistent(LitExecution *x, Rel release_sequence, LitSet also_crossing, Rel hb[LIT_SPACES])
{
    const LitGraph *g = x->g;
    Rel sw[LIT_SPACES];
    for (LitSpace space = 0; space < LIT_SPACES; space++)
        sw[space] = rel_and(lit_synchronises(x, release_sequence, g->region[space]), x->incl[space]);
    LitSet in_both = g->region[LIT_GLOBAL] & g->region[LIT_LOCAL];
    Rel either = rel_or(sw[LIT_GLOBAL], sw[LIT_LOCAL]);
    Rel crossing = rel_or(rel_between(in_both, either, in_both), rel_between(also_crossing, either, also_crossing));

    for (LitSpace space = 0; space < LIT_SPACES; space++) {
        LitSet region = g->region[space];
        hb[space] = rel_transitive(rel_or(rel_between(region, given_order(g), region), rel_or(sw[space], crossing)));
        if (!lit_coherent(x, hb[space]) || (x->is_complete && !lit_visible(x, hb[space], region)))
            return FALSE;
    }
    x->hb = rel_or(hb[LIT_GLOBAL], hb[LIT_LOCAL]);
    return TRUE;
}

static gboolean opencl_scoped_sc(LitExecution *x)
{
    Rel hb[LIT_SPACES];
    return regions_are_consistent(x, lit_release_sequence_c11(x), x->g->seq_cst, hb) &&
           (!needs_seq_cst_rule(x) || lit_scoped_order_exists(x, x->hb));
}

static gboolean opencl_strict(LitExecution *x)
{
    Rel hb[LIT_SPACES];
    return regions_are_consistent(x, lit_release_sequence_c11(x), x->g->seq_cst, hb) &&
           (!needs_seq_cst_rule(x) || lit_total_order_exists(x, x->hb));
}

static gboolean seq_cst_scopes_differ(const LitGraph *g)
{
    unsigned scopes = 0;
    SET_EACH (e, g->seq_cst)
        scopes |= 1U << lit_graph_written_scope(g, e);
    return (scopes & (scopes - 1)) != 0;
}

static gboolean opencl_lenient(LitExecution *x)
{
    Rel hb[LIT_SPACES];
    return regions_are_consistent(x, lit_release_sequence_rmw(x), LIT_NOTHING, hb) &&
           (!needs_seq_cst_rule(x) || (x->version == LIT_CL_2_0 && seq_cst_scopes_differ(x->g)) ||
            lit_agreed_order_exists(x, hb));
}

const LitModel lit_models[] = {
    {"opencl", {opencl_strict, opencl_lenient}, .has_races = TRUE, .has_scopes = TRUE, .follows_version = TRUE},
    {"opencl-scoped-sc", {opencl_scoped_sc}, .has_races = TRUE, .has_scopes = TRUE},
    {"c11", {c11}, .has_races = TRUE},
    {"rc11", {rc11}, .has_races = TRUE},
    {"sc", {lit_is_interleaving}},
    {NULL},
};
