/* Where no choice for a probe is enough, the fault that is left says what else to allow. A plain access is made atomic
 * last, since that hides a missing barrier as well as it mends a true race. */
#include "advise/kernel/mend.h"

typedef struct {
    LitMending *mending;
    LitProbeRequest request;
    const GArray *calls;
    gboolean ignores_assertions;
    gboolean splits, has_tried_splits;
    const LitSyntax *racing_update; /* to be made atomic, unless some barrier orders it */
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
    lit_mending_remove_barriers(m, FALSE);
    return !m->error;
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

/* An update that races, and that an atomic could do. Unless `with_any`, it must race with another, or an atomic. */
static const LitSyntax *racing_update(const Search *s, gboolean with_any)
{
    const LitMending *m = s->mending;
    const LitProbeSite *const *racers = m->extreme.racers;
    for (int r = 0; r < 2; r++) {
        const LitSyntax *update = update_of(racers[r]);
        if (update && (with_any || update_of(racers[!r]) || !is_plain(racers[!r])) &&
            lit_operation_text(s->request.tree, update, LIT_EDIT_UPDATE).file &&
            !g_ptr_array_find(m->updates, update, NULL))
            return update;
    }
    return NULL;
}

/* Starts again from the mildest changes. */
static gboolean allow_update(Search *s, const LitSyntax *update)
{
    g_ptr_array_add(s->mending->updates, (gpointer)update);
    s->racing_update = NULL;
    s->splits = s->has_tried_splits = s->mending->allows_doubt = FALSE;
    return make_probe(s);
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
        return lit_mending_remove_barriers(m, TRUE);
    if (left.rightness != LIT_WRONG)
        return FALSE;
    if (left.race == LIT_RACE_INDEX)
        return lit_mending_allow_doubt(m);
    if (is_data_race && !s->racing_update)
        s->racing_update = racing_update(s, FALSE);
    if (allow_splits(s))
        return make_probe(s);
    if (lit_mending_allow_doubt(m))
        return TRUE;
    if (s->racing_update)
        return allow_update(s, s->racing_update);
    /* The store of an assignment that was cut in two cannot be told. */
    if (s->splits && is_data_race &&
        !(left.racers[0] && left.racers[0]->edit.code && left.racers[1] && left.racers[1]->edit.code)) {
        s->splits = FALSE;
        return make_probe(s);
    }
    /* Atomics cannot stand in for a barrier that the author meant. */
    if (!is_data_race || has_removed_barriers(m->probe))
        return FALSE;
    return racing_update(s, TRUE) ? allow_update(s, racing_update(s, TRUE)) : allow_atomics(s);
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

static void weaken(LitMending *m)
{
    keep_barriers_of_atomics(m);
    m->extreme = lit_probe_judge(m->probe, &(LitSteps){0});
    lit_mending_collect(m, &m->probe->lattice->all);
}

LitMending *lit_mend(LitProbeRequest request, const GArray *calls, gboolean ignores_assertions, gint64 deadline)
{
    LitMending *m = g_new(LitMending, 1);
    *m = (LitMending){.advice = g_ptr_array_new_with_free_func((GDestroyNotify)lit_advice_free),
                      .updates = g_ptr_array_new(),
                      .racy = g_ptr_array_new(),
                      .deadline = deadline};
    Search s = {.mending = m, .request = request, .calls = calls, .ignores_assertions = ignores_assertions};
    if (lit_mending_is_late(m) || !make_probe(&s))
        return m;
    if (!request.goes_up) {
        weaken(m);
        return m;
    }
    do
        lit_mending_try(m);
    while (!m->advice->len && !m->cut && allow_more(&s));
    return m;
}
