/* The search on one probe. */
#include "advise/kernel/mend.h"

typedef enum {
    FLAGS = 1 << 0,  /* of the barriers that are there */
    ORDERS = 1 << 1, /* with scopes and fences */
    BARRIERS = 1 << 2,
    SIGNALS = 1 << 3, /* plain accesses by which work-items wait for each other become atomic */
} Means;

gboolean lit_mending_is_late(LitMending *m)
{
    if (lit_processor_time() > m->deadline)
        m->cut = LIT_CUT_BY_TIME;
    return m->cut == LIT_CUT_BY_TIME;
}

static gboolean is_usable_barrier(const LitMending *m, const LitSite *site)
{
    return site->change.is_barrier && (m->allows_doubt || !lit_probe_site_of(m->probe, site->change.node)->edit.doubt);
}

static gboolean allows(const LitMending *m, unsigned means, const LitLatticeStep *step)
{
    const LitSite *site = LIT_SITE(m->probe->lattice, step->site);
    const LitProbeSite *probed = lit_probe_site_of(m->probe, site->change.node);
    if (site->change.is_barrier)
        return means & BARRIERS && is_usable_barrier(m, site);
    if (lit_change_makes_atomic(&site->change))
        return (means & SIGNALS && probed->is_signal) || g_ptr_array_find(m->racy, probed->edit.code, NULL);
    return (means & (lit_site_is_barrier(site) && !step->is_scope ? FLAGS : ORDERS)) != 0;
}

static LitSteps steps_for(const LitMending *m, unsigned means)
{
    LitSteps steps = {0};
    for (guint step = 0; step < m->probe->lattice->steps->len; step++)
        if (allows(m, means, LIT_STEP(m->probe->lattice, step)))
            steps_add(&steps, step);
    return steps;
}

static gboolean is_stuck(LitProbeVerdict verdict)
{
    return verdict.race == LIT_RACE_BARRIER || verdict.hangs || verdict.rightness == LIT_ENDLESS;
}

static LitSteps with_site(const LitLattice *lattice, LitSteps steps, guint site)
{
    for (guint step = LIT_SITE(lattice, site)->first_step; step < LIT_SITE(lattice, site)->end_step; step++)
        steps_add(&steps, step);
    return steps;
}

/* Adds as many of the new barriers as all work-items get past, by halves. */
static void add_passable(LitMending *m, LitSteps *choice, const guint *sites, guint count)
{
    const LitKernelProbe *probe = m->probe;
    LitSteps more = *choice;
    for (guint i = 0; i < count; i++)
        more = with_site(probe->lattice, more, sites[i]);
    if (!count || lit_mending_is_late(m))
        return;
    if (!is_stuck(lit_probe_judge(probe, &more))) {
        *choice = more;
    } else if (count > 1) {
        add_passable(m, choice, sites, count / 2);
        add_passable(m, choice, sites + count / 2, count - count / 2);
    }
}

/* The steps of new barriers that cannot go with the rest. Without them, a stronger choice is no worse. */
static LitSteps impassable_barriers(LitMending *m)
{
    const LitLattice *lattice = m->probe->lattice;
    g_autofree guint *sites = g_new(guint, lattice->sites->len);
    guint count = 0;
    for (guint site = 0; site < lattice->sites->len; site++)
        if (is_usable_barrier(m, LIT_SITE(lattice, site)))
            sites[count++] = site;
    LitSteps choice = steps_for(m, FLAGS | ORDERS | SIGNALS);
    add_passable(m, &choice, sites, count);
    return steps_minus(steps_for(m, BARRIERS), &choice);
}

static gboolean can_remove(const LitKernelProbe *probe, const LitProbeSite *site)
{
    return !lit_edit_adds(&site->edit) && lit_node_does(site->edit.change.node, LIT_BARRIER) && site->edit.code &&
           lit_operation_text(probe->request.tree, site->edit.code, LIT_EDIT_REMOVE).file;
}

static gboolean barriers_differ(const LitMending *m)
{
    LitSteps choice = steps_for(m, FLAGS | ORDERS | SIGNALS);
    return lit_probe_judge(m->probe, &choice).race == LIT_RACE_BARRIER;
}

gboolean lit_mending_remove_barriers(LitMending *m, gboolean by_values)
{
    gboolean has_removed = FALSE;
    for (guint i = 0; i < m->probe->sites->len; i++) {
        LitProbeSite *site = m->probe->sites->pdata[i];
        if (site->is_removed || !can_remove(m->probe, site))
            continue;
        if (lit_first_call(site)->is_nested ? !by_values : !lit_site_diverges(m->probe, site))
            continue;
        has_removed = site->is_removed = TRUE;
        if (!lit_probe_relate(m->probe, &m->error) || (by_values && !barriers_differ(m)))
            break;
    }
    return has_removed && !m->error;
}

void lit_mending_collect(LitMending *m, const LitSteps *steps)
{
    LitLattice lattice = *m->probe->lattice;
    lattice.all = *steps;
    g_autoptr(GArray) choices = lit_minimal_choices(&lattice, m->deadline, FALSE, &m->cut);
    lit_advice_collect(&(LitAdviceList){.advice = m->advice, .weakens = !m->probe->request.goes_up}, &lattice, choices,
                       0);
}

/* Where the launch is too big to check with every barrier, tries `count` of them at a time, from site `end` back. */
static void try_few_barriers(LitMending *m, const LitSteps *steps, guint end, int count)
{
    const LitLattice *lattice = m->probe->lattice;
    LitRightness rightness = count ? LIT_WRONG : lit_probe_judge(m->probe, steps).rightness;
    if (rightness == LIT_RIGHT)
        lit_mending_collect(m, steps);
    if (rightness == LIT_UNCHECKED)
        m->cut = LIT_CUT_BY_CHECKER;
    for (guint site = count ? end : 0; site-- > 0 && !m->advice->len && !lit_mending_is_late(m) && !m->cut;) {
        LitSteps more = with_site(lattice, *steps, site);
        if (is_usable_barrier(m, LIT_SITE(lattice, site)))
            try_few_barriers(m, &more, site, count - 1);
    }
}

void lit_mending_try(LitMending *m)
{
    static const unsigned tiers[] = {FLAGS, FLAGS | ORDERS, FLAGS | BARRIERS, FLAGS | ORDERS | SIGNALS,
                                     FLAGS | ORDERS | SIGNALS | BARRIERS};
    enum { MOST_FEW = 2 };
    LitSteps impassable = {0};
    for (size_t t = 0; t < G_N_ELEMENTS(tiers) && !m->advice->len && !lit_mending_is_late(m) && !m->cut; t++) {
        if (tiers[t] == (FLAGS | BARRIERS))
            impassable = impassable_barriers(m);
        LitSteps steps = steps_minus(steps_for(m, tiers[t]), &impassable);
        m->extreme = lit_probe_judge(m->probe, &steps);
        if (m->extreme.rightness == LIT_RIGHT)
            lit_mending_collect(m, &steps);
        steps = steps_for(m, tiers[t] & ~BARRIERS);
        for (int count = 1; count <= MOST_FEW && tiers[t] & BARRIERS && m->extreme.rightness == LIT_UNCHECKED; count++)
            try_few_barriers(m, &steps, m->probe->lattice->sites->len, count);
    }
    if (m->extreme.rightness == LIT_UNCHECKED && !m->cut)
        m->cut = LIT_CUT_BY_CHECKER;
}

gboolean lit_mending_allow_doubt(LitMending *m)
{
    gboolean has_more = FALSE;
    for (guint i = 0; i < m->probe->lattice->sites->len; i++)
        has_more |=
            LIT_SITE(m->probe->lattice, i)->change.is_barrier && !is_usable_barrier(m, LIT_SITE(m->probe->lattice, i));
    m->allows_doubt |= has_more;
    return has_more;
}
