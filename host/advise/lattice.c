/* Each site gets a floor and a ceiling, and a step for each grade between them that could matter. */
#include "advise/lattice.h"

#include "model/axioms.h"

typedef struct {
    unsigned floor, ceiling;
    unsigned scopes; /* a bit for each LitScope that is worth a step */
} Range;

static const LitNode *call_of(const LitSite *site)
{
    return lit_site_is_new(site) ? NULL : site->change.node;
}

static gboolean is_barrier(const LitSite *site)
{
    return site->change.is_barrier || lit_site_is_barrier(site);
}

static gboolean is_on_host(const LitLattice *lattice, const LitSite *site)
{
    return lattice->test->threads[site->change.thread]->on_host;
}

static gboolean has_scopes(const LitLattice *lattice, const LitSite *site)
{
    return lattice->rules.model->has_scopes && !is_on_host(lattice, site);
}

static LitScope narrowest_scope(const LitTest *test)
{
    return lit_test_shares_sub_group(test) ? LIT_SUB_GROUP : LIT_WORK_GROUP;
}

/* The widest scope that means anything at this site. */
static LitScope reach(const LitLattice *lattice, const LitSite *site)
{
    const LitNode *call = call_of(site);
    if (call && call->address && lattice->test->locations[call->address->index].space == LIT_LOCAL)
        return LIT_WORK_GROUP;
    return lattice->test->memory == LIT_FINE_SVM ? LIT_ALL_DEVICES : LIT_DEVICE;
}

/* A bit for each scope that just holds the site's thread and one of `threads`. */
static unsigned distances(const LitLattice *lattice, const LitSite *site, LitThreads threads)
{
    unsigned scopes = 0;
    for (int t = 0; t < lattice->test->n_threads; t++)
        if (threads >> t & 1 && t != site->change.thread)
            scopes |= 1U << MIN(lit_threads_distance(lattice->test, site->change.thread, t), reach(lattice, site));
    return scopes ? scopes : 1U << LIT_WORK_GROUP;
}

static unsigned scopes_in_use(const LitLattice *lattice)
{
    unsigned scopes = 0;
    for (guint s = 0; s < lattice->sites->len; s++) {
        const LitSite *site = LIT_SITE(lattice, s);
        const LitNode *call = call_of(site);
        scopes |= distances(lattice, site, LIT_ALL_THREADS);
        scopes |= is_on_host(lattice, site) ? 1U << LIT_ALL_DEVICES : 0;
        scopes |= call && !(call->builtin->traits & LIT_IS_PLAIN) ? 1U << call->scope : 0;
    }
    return scopes;
}

/* A scope is useful if it reaches another thread, or, before 3.1, if it equals another operation's, or in 2.0,
 * if it is the one that seq_cst needs. */
static unsigned useful_scopes(const LitLattice *lattice, const LitSite *site)
{
    gboolean is_capped = lattice->rules.model->follows_version && lattice->rules.version != LIT_CL_2_0;
    unsigned scopes = distances(lattice, site, LIT_ALL_THREADS);
    if (lattice->rules.model->follows_version && lattice->rules.version == LIT_CL_2_0)
        scopes |= 1U << lit_seq_cst_scope_of_2_0(lattice->test);
    unsigned theirs = is_capped && lattice->rules.version == LIT_CL_3_1 ? 0 : lattice->scopes_in_use;
    for (LitScope scope = LIT_SUB_GROUP; scope < LIT_SCOPES; scope++)
        scopes |= theirs >> scope & 1 ? 1U << (is_capped ? MIN(scope, reach(lattice, site)) : scope) : 0;
    return scopes;
}

/* The scope at which something new starts: the narrowest that reaches one of `threads`, or under a model without
 * scopes, which will never widen it, all of them. */
static unsigned first_scope(const LitLattice *lattice, const LitSite *site, LitThreads threads)
{
    unsigned scopes = distances(lattice, site, threads);
    if (is_on_host(lattice, site) || (!has_scopes(lattice, site) && !lattice->test->is_opencl))
        return lit_grade_of_scope(is_on_host(lattice, site) ? LIT_ALL_DEVICES : LIT_DEVICE);
    return lit_grade_of_scope(has_scopes(lattice, site) ? g_bit_nth_lsf(scopes, -1) : g_bit_nth_msf(scopes, -1));
}

static unsigned useful_flags(const LitLattice *lattice, const LitSite *site)
{
    unsigned flags = 0;
    for (int l = 0; l < lattice->test->n_locations; l++)
        flags |= lattice->test->locations[l].accessors ? LIT_GRADE_GLOBAL << lattice->test->locations[l].space : 0;
    return is_on_host(lattice, site) ? LIT_GRADE_GLOBAL : flags;
}

static unsigned strongest_orders(const LitNode *call)
{
    switch (call ? call->builtin->action : LIT_FENCE) {
    case LIT_LOAD:
        return LIT_GRADE_ORDER & ~LIT_GRADE_RELEASE;
    case LIT_STORE:
        return LIT_GRADE_ORDER & ~LIT_GRADE_ACQUIRE;
    case LIT_COMPARE_EXCHANGE:
        return LIT_GRADE_ORDER | LIT_GRADE_FAILURE;
    case LIT_BARRIER:
        return 0;
    default:
        return LIT_GRADE_ORDER;
    }
}

static unsigned supported_grade(const LitLattice *lattice, const LitSite *site, LitFeatures lacking)
{
    const LitNode *call = site->change.node;
    unsigned grade = lit_grade_as_written(call);
    if (is_on_host(lattice, site) || call->builtin->traits & LIT_IS_LEGACY)
        return grade;
    const LitModeInfo *order = &lit_orders[call->order];
    const LitModeInfo *scope = &lit_scopes[call->scope];
    if (lacking & (call->address ? order->atomic_needs : order->fence_needs))
        grade &= ~(LIT_GRADE_ORDER | LIT_GRADE_FAILURE);
    /* A model without scopes would not notice that a narrower one is wrong. */
    if (lacking & (call->address ? scope->atomic_needs : scope->fence_needs) && has_scopes(lattice, site))
        grade = (grade & ~LIT_GRADE_SCOPE) | LIT_GRADE_WORK_GROUP;
    return grade;
}

static Range range_up(const LitLattice *lattice, const LitSite *site, LitFeatures lacking)
{
    const LitNode *call = call_of(site);
    unsigned flags = call && call->address ? 0 : useful_flags(lattice, site);
    Range range = {0};
    if (!call) {
        range.floor = is_barrier(site) ? LIT_GRADE_WORK_GROUP : first_scope(lattice, site, LIT_ALL_THREADS);
        range.floor |= flags != LIT_GRADE_FLAGS || !lattice->rules.model->has_scopes ? flags : 0;
    } else if (call->address && call->builtin->traits & LIT_IS_PLAIN) {
        range.floor = first_scope(lattice, site, lattice->test->locations[call->address->index].accessors);
    } else {
        range.floor = supported_grade(lattice, site, lacking);
    }
    if (site->change.is_barrier)
        return (Range){.floor = range.floor, .ceiling = LIT_GRADE_ACQUIRE | LIT_GRADE_RELEASE | flags};
    /* The compare-and-swap of 1.x gives the old value, which no function with an order does. Nor are there narrow
     * atomics. */
    if (call && (lit_node_does(call, LIT_COMPARE_SWAP) || (call->address && lit_is_narrow(call->address->type))))
        return range;
    range.ceiling = strongest_orders(call) | (call && call->address ? LIT_GRADE_ATOMIC : 0) | LIT_GRADE_SCOPE;
    range.ceiling |= lattice->rules.model->has_scopes ? flags : 0;
    range.scopes = has_scopes(lattice, site) ? useful_scopes(lattice, site) : 0;
    return range;
}

static Range range_down(const LitLattice *lattice, const LitSite *site)
{
    const LitNode *call = site->change.node;
    Range range = {.ceiling = lit_grade_as_written(call)};
    unsigned kept = LIT_GRADE_ATOMIC;
    if (lit_node_does(call, LIT_BARRIER))
        kept |= lit_grade_of_scope(call->builtin->scope) | (lit_call_is_removable(call) ? 0 : LIT_GRADE_ORDER);
    kept |= has_scopes(lattice, site) ? lit_grade_of_scope(narrowest_scope(lattice->test)) : LIT_GRADE_SCOPE;
    kept |= lattice->rules.model->has_scopes ? 0 : LIT_GRADE_FLAGS;
    range.floor = call->builtin->traits & LIT_IS_LEGACY ? range.ceiling : range.ceiling & kept;
    range.scopes = useful_scopes(lattice, site) | 1U << call->scope;
    return range;
}

static void add_step(LitLattice *lattice, guint site, Range range, unsigned own, unsigned implied)
{
    if ((own & range.ceiling) != own || !(own & ~range.floor))
        return;
    LitLatticeStep step = {.site = site,
                           .grade = (own | implied | LIT_GRADE_ATOMIC) & range.ceiling,
                           .is_scope = (own & LIT_GRADE_SCOPE) != 0};
    g_array_append_val(lattice->steps, step);
}

static void add_steps(LitLattice *lattice, guint index, Range range)
{
    LitSite *site = LIT_SITE(lattice, index);
    site->floor = range.floor;
    site->first_step = lattice->steps->len;
    add_step(lattice, index, range, LIT_GRADE_ATOMIC, 0);
    if (is_barrier(site)) {
        add_step(lattice, index, range, LIT_GRADE_ACQUIRE | LIT_GRADE_RELEASE, 0);
    } else {
        add_step(lattice, index, range, LIT_GRADE_ACQUIRE, 0);
        add_step(lattice, index, range, LIT_GRADE_RELEASE, 0);
    }
    add_step(lattice, index, range, LIT_GRADE_SEQ_CST, LIT_GRADE_ORDER);
    /* A failure may be no stronger than a success. */
    add_step(lattice, index, range, LIT_GRADE_FAILURE_ACQUIRE,
             range.ceiling & LIT_GRADE_ACQUIRE ? LIT_GRADE_ACQUIRE : LIT_GRADE_RELEASE);
    add_step(lattice, index, range, LIT_GRADE_FAILURE_SEQ_CST, LIT_GRADE_FAILURE | LIT_GRADE_ORDER);
    unsigned of_barrier = is_barrier(site) ? LIT_GRADE_ORDER : 0;
    add_step(lattice, index, range, LIT_GRADE_GLOBAL, of_barrier);
    add_step(lattice, index, range, LIT_GRADE_LOCAL, of_barrier);
    for (LitScope scope = LIT_WORK_GROUP; scope < LIT_SCOPES; scope++)
        if (range.scopes >> scope & 1)
            add_step(lattice, index, range, lit_grade_of_scope(scope), of_barrier);
    site->end_step = lattice->steps->len;
}

static void relate_steps(LitLattice *lattice)
{
    for (guint a = 0; a < lattice->steps->len; a++) {
        const LitSite *site = LIT_SITE(lattice, LIT_STEP(lattice, a)->site);
        steps_add(&lattice->all, a);
        for (guint b = site->first_step; b < site->end_step; b++) {
            if (LIT_STEP(lattice, b)->grade & ~(LIT_STEP(lattice, a)->grade | site->floor))
                continue;
            steps_add(&LIT_STEP(lattice, a)->implied, b);
            steps_add(&LIT_STEP(lattice, b)->implying, a);
        }
    }
}

LitLattice *lit_lattice_new(const LitAnalysis *analysis, gboolean goes_up, LitFeatures lacking, GError **error)
{
    return lit_lattice_of(analysis->test, analysis->rules, lit_sites_of(analysis, goes_up), goes_up, lacking, error);
}

LitLattice *lit_lattice_of(const LitTest *test, LitRules rules, GArray *sites, gboolean goes_up, LitFeatures lacking,
                           GError **error)
{
    g_autoptr(LitLattice) lattice = g_new(LitLattice, 1);
    *lattice = (LitLattice){
        .test = test, .rules = rules, .sites = sites, .steps = g_array_new(FALSE, FALSE, sizeof(LitLatticeStep))};
    lattice->scopes_in_use = scopes_in_use(lattice);
    for (guint leader = 0; leader < lattice->sites->len && lattice->sites->len <= LIT_MAX_SITES; leader++) {
        Range range = {0};
        for (guint s = leader; s < lattice->sites->len; s++) {
            if (LIT_SITE(lattice, s)->leader != leader)
                continue;
            Range own =
                goes_up ? range_up(lattice, LIT_SITE(lattice, s), lacking) : range_down(lattice, LIT_SITE(lattice, s));
            range = (Range){.floor = range.floor | own.floor,
                            .ceiling = range.ceiling | own.ceiling,
                            .scopes = range.scopes | own.scopes};
        }
        add_steps(lattice, leader, range);
    }
    if (lattice->sites->len > LIT_MAX_SITES || lattice->steps->len > LIT_MAX_STEPS) {
        g_autofree char *cause =
            g_strdup_printf("the test is too big for advice: it has more than the limit of %d %s",
                            lattice->steps->len ? LIT_MAX_STEPS : LIT_MAX_SITES,
                            lattice->steps->len ? "possible changes" : "calls and places for a fence");
        g_autofree char *message = lit_source_locate(test->source, test->threads[0]->pos, cause);
        g_set_error_literal(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG, message);
        return NULL;
    }
    relate_steps(lattice);
    return g_steal_pointer(&lattice);
}

void lit_lattice_free(LitLattice *lattice)
{
    g_array_unref(lattice->sites);
    g_array_unref(lattice->steps);
    g_free(lattice);
}
