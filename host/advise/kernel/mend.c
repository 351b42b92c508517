/* Tries kinds of change from the mildest on, and takes the minimal choices of the first kind that is enough. If none
 * is, the race that is left says what else to allow. A plain access is made atomic only then, since that hides a
 * missing barrier as well as it mends a true race. */
#include "advise/kernel/mend.h"

typedef enum {
    FLAGS = 1 << 0,  /* of the barriers that are there */
    ORDERS = 1 << 1, /* with scopes and fences */
    BARRIERS = 1 << 2,
    SIGNALS = 1 << 3, /* plain accesses by which work-items wait for each other become atomic */
} Means;

typedef struct {
    LitMending *mending;
    LitProbeRequest request;
    const GArray *calls;
    gboolean ignores_assertions;
    gboolean splits, has_tried_splits;
    gint64 deadline;
} Search;

void lit_mending_free(LitMending *mending)
{
    g_ptr_array_unref(mending->advice);
    g_clear_pointer(&mending->probe, lit_probe_free);
    g_clear_pointer(&mending->places, g_array_unref);
    g_clear_error(&mending->error);
    g_ptr_array_unref(mending->updates);
    g_ptr_array_unref(mending->racy);
    g_free(mending);
}

static gboolean is_late(const Search *s)
{
    if (lit_processor_time() > s->deadline)
        s->mending->cut = LIT_CUT_BY_TIME;
    return s->mending->cut == LIT_CUT_BY_TIME;
}

static gboolean allows(const LitMending *m, unsigned means, const LitLatticeStep *step)
{
    const LitSite *site = LIT_SITE(m->probe->lattice, step->site);
    const LitProbeSite *probed = lit_probe_site_of(m->probe, site->change.node);
    if (site->change.is_barrier)
        return (means & BARRIERS) != 0;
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
static void add_passable(const Search *s, LitSteps *choice, const guint *sites, guint count)
{
    const LitKernelProbe *probe = s->mending->probe;
    LitSteps more = *choice;
    for (guint i = 0; i < count; i++)
        more = with_site(probe->lattice, more, sites[i]);
    if (!count || is_late(s))
        return;
    if (!is_stuck(lit_probe_judge(probe, &more))) {
        *choice = more;
    } else if (count > 1) {
        add_passable(s, choice, sites, count / 2);
        add_passable(s, choice, sites + count / 2, count - count / 2);
    }
}

/* The steps of new barriers that cannot go with the rest. Without them, a stronger choice is no worse. */
static LitSteps impassable_barriers(const Search *s)
{
    const LitLattice *lattice = s->mending->probe->lattice;
    g_autofree guint *sites = g_new(guint, lattice->sites->len);
    guint count = 0;
    for (guint site = 0; site < lattice->sites->len; site++)
        if (LIT_SITE(lattice, site)->change.is_barrier)
            sites[count++] = site;
    LitSteps choice = steps_for(s->mending, FLAGS | ORDERS | SIGNALS);
    add_passable(s, &choice, sites, count);
    return steps_minus(steps_for(s->mending, BARRIERS), &choice);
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

/* Takes out the barriers that only some work-items reach. New ones then do their work. Where values from memory decide
 * who reaches one, the fault may be a race on those values, so that is tried last. */
static gboolean remove_barriers(LitMending *m, gboolean by_values)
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

static gboolean make_probe(Search *s)
{
    LitMending *m = s->mending;
    g_clear_pointer(&m->probe, lit_probe_free);
    g_clear_pointer(&m->places, g_array_unref);
    s->request.updates = m->updates;
    if (s->request.goes_up)
        s->request.places = m->places = lit_kernel_places(s->request.tree, s->calls, s->splits, m->updates);
    m->probe = lit_probe_new(&s->request, &m->error);
    if (!m->probe)
        return FALSE;
    m->probe->ignores_assertions = s->ignores_assertions;
    remove_barriers(m, FALSE);
    return !m->error;
}

static void collect(const Search *s, const LitSteps *steps)
{
    LitMending *m = s->mending;
    LitLattice lattice = *m->probe->lattice;
    lattice.all = *steps;
    g_autoptr(GArray) choices = lit_minimal_choices(&lattice, s->deadline, FALSE, &m->cut);
    lit_advice_collect(&(LitAdviceList){.advice = m->advice, .weakens = !s->request.goes_up}, &lattice, choices, 0);
}

/* Where the launch is too big to check with every barrier, tries `count` of them at a time, from site `end` back. */
static void try_few_barriers(const Search *s, const LitSteps *steps, guint end, int count)
{
    LitMending *m = s->mending;
    const LitLattice *lattice = m->probe->lattice;
    LitRightness rightness = count ? LIT_WRONG : lit_probe_judge(m->probe, steps).rightness;
    if (rightness == LIT_RIGHT)
        collect(s, steps);
    if (rightness == LIT_UNCHECKED)
        m->cut = LIT_CUT_BY_CHECKER;
    for (guint site = count ? end : 0; site-- > 0 && !m->advice->len && !is_late(s) && !m->cut;) {
        LitSteps more = with_site(lattice, *steps, site);
        if (LIT_SITE(lattice, site)->change.is_barrier)
            try_few_barriers(s, &more, site, count - 1);
    }
}

static void try_means(const Search *s)
{
    static const unsigned tiers[] = {FLAGS, FLAGS | ORDERS, FLAGS | BARRIERS, FLAGS | ORDERS | SIGNALS,
                                     FLAGS | ORDERS | SIGNALS | BARRIERS};
    LitMending *m = s->mending;
    enum { MOST_FEW = 2 };
    LitSteps impassable = {0};
    for (size_t t = 0; t < G_N_ELEMENTS(tiers) && !m->advice->len && !is_late(s) && !m->cut; t++) {
        if (tiers[t] == (FLAGS | BARRIERS))
            impassable = impassable_barriers(s);
        LitSteps steps = steps_minus(steps_for(m, tiers[t]), &impassable);
        m->extreme = lit_probe_judge(m->probe, &steps);
        if (m->extreme.rightness == LIT_RIGHT)
            collect(s, &steps);
        steps = steps_for(m, tiers[t] & ~BARRIERS);
        for (int count = 1; count <= MOST_FEW && tiers[t] & BARRIERS && m->extreme.rightness == LIT_UNCHECKED; count++)
            try_few_barriers(s, &steps, m->probe->lattice->sites->len, count);
    }
    if (m->extreme.rightness == LIT_UNCHECKED && !m->cut)
        m->cut = LIT_CUT_BY_CHECKER;
}

static const LitSyntax *update_of(const LitProbeSite *site)
{
    const LitSyntax *code = site ? site->edit.code : NULL;
    return code && site->edit.kind == LIT_EDIT_STRENGTH && lit_code_is_access(code) ? lit_update_around(code) : NULL;
}

static gboolean is_plain(const LitProbeSite *site)
{
    return !site || !lit_node_is_atomic_access(site->edit.change.node);
}

/* Unless `with_any`, only one that races with another update, or with an atomic. */
static gboolean allow_update(const Search *s, gboolean with_any)
{
    LitMending *m = s->mending;
    const LitProbeSite *const *racers = m->extreme.racers;
    guint before = m->updates->len;
    for (int r = 0; r < 2; r++) {
        const LitSyntax *update = update_of(racers[r]);
        if (update && (with_any || update_of(racers[!r]) || !is_plain(racers[!r])) &&
            lit_operation_text(s->request.tree, update, LIT_EDIT_UPDATE).file &&
            !g_ptr_array_find(m->updates, update, NULL))
            g_ptr_array_add(m->updates, (gpointer)update);
    }
    return m->updates->len > before;
}

static gboolean allow_atomics(const Search *s)
{
    LitMending *m = s->mending;
    guint before = m->racy->len;
    for (int r = 0; r < 2; r++) {
        const LitProbeSite *site = m->extreme.racers[r];
        if (site && site->edit.code && is_plain(site) && !g_ptr_array_find(m->racy, site->edit.code, NULL) &&
            lit_operation_text(s->request.tree, site->edit.code, LIT_EDIT_STRENGTH).file)
            g_ptr_array_add(m->racy, (gpointer)site->edit.code);
    }
    return m->racy->len > before;
}

static gboolean has_removed_barriers(const LitKernelProbe *probe)
{
    for (guint i = 0; i < probe->sites->len; i++)
        if (((const LitProbeSite *)probe->sites->pdata[i])->is_removed)
            return TRUE;
    return FALSE;
}

static gboolean allow_splits(Search *s)
{
    gboolean splits = FALSE;
    g_autoptr(GArray) places = lit_kernel_places(s->request.tree, s->calls, TRUE, s->mending->updates);
    for (guint p = 0; p < places->len && !s->has_tried_splits; p++) {
        const LitKernelEdit *edit = &g_array_index(places, LitKernelPlace, p).edit;
        splits |= edit->branch || edit->kind == LIT_EDIT_AMID;
    }
    s->has_tried_splits = TRUE;
    s->splits |= splits;
    return splits;
}

/* Returns whether there is more to try. */
static gboolean allow_more(Search *s)
{
    LitMending *m = s->mending;
    LitProbeVerdict left = m->extreme;
    gboolean is_data_race = left.race == LIT_RACE_PLAIN || left.race == LIT_RACE_SCOPES;
    if (left.race == LIT_RACE_BARRIER)
        return remove_barriers(m, TRUE);
    if (left.rightness != LIT_WRONG || left.race == LIT_RACE_INDEX)
        return FALSE;
    if ((is_data_race && allow_update(s, FALSE)) || allow_splits(s))
        return make_probe(s);
    /* The store of an assignment that was cut in two cannot be told. */
    if (s->splits && is_data_race &&
        !(left.racers[0] && left.racers[0]->edit.code && left.racers[1] && left.racers[1]->edit.code)) {
        s->splits = FALSE;
        return make_probe(s);
    }
    /* Atomics cannot stand in for a barrier that the author meant. */
    if (!is_data_race || has_removed_barriers(m->probe))
        return FALSE;
    return allow_update(s, TRUE) ? make_probe(s) : allow_atomics(s);
}

/* Without an assertion, only a race shows that a barrier is needed, and atomics have none. */
static void keep_barriers_of_atomics(LitMending *m)
{
    LitLattice *lattice = m->probe->lattice;
    unsigned kept = 0;
    for (guint c = 0; c < m->probe->calls->len && !lattice->test->proposition; c++) {
        const LitNode *node = g_array_index(m->probe->calls, LitLiftedCall, c).node;
        if (lit_node_is_atomic_access(node))
            kept |= LIT_GRADE_GLOBAL << lattice->test->locations[node->address->index].space;
    }
    for (guint i = 0; i < lattice->sites->len; i++) {
        LitSite *site = LIT_SITE(lattice, i);
        unsigned written = lit_grade_as_written(site->change.node);
        if (lit_site_is_barrier(site) && written & kept) {
            site->floor |= written & (kept | LIT_GRADE_ORDER | LIT_GRADE_SCOPE);
            m->keeps_barriers = TRUE;
        }
    }
}

static void weaken(const Search *s)
{
    LitMending *m = s->mending;
    keep_barriers_of_atomics(m);
    m->extreme = lit_probe_judge(m->probe, &(LitSteps){0});
    collect(s, &m->probe->lattice->all);
}

LitMending *lit_mend(LitProbeRequest request, const GArray *calls, gboolean ignores_assertions, gint64 deadline)
{
    LitMending *m = g_new(LitMending, 1);
    *m = (LitMending){.advice = g_ptr_array_new_with_free_func((GDestroyNotify)lit_advice_free),
                      .updates = g_ptr_array_new(),
                      .racy = g_ptr_array_new()};
    Search s = {.mending = m,
                .request = request,
                .calls = calls,
                .ignores_assertions = ignores_assertions,
                .deadline = deadline};
    if (is_late(&s) || !make_probe(&s))
        return m;
    if (!request.goes_up) {
        weaken(&s);
        return m;
    }
    do
        try_means(&s);
    while (!m->advice->len && !m->cut && allow_more(&s));
    return m;
}
