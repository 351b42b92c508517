/* The calls of a test, and the places where a new fence could order something that none nearby could. */
#include "advise/lattice.h"
#include "advise/shared_code.h"

typedef struct {
    GArray *sites;
    const LitAnalysis *reaching; /* unless it is NULL, the calls that this never makes are left out */
    int thread, loops;
    gboolean with_new_fences;
    gboolean is_open; /* some access or barrier has come since the last fence, or place for one */
} Survey;

static void add_site(Survey *s, LitCodeChangeKind kind, const LitNode *node)
{
    LitSite site = {.change = {.kind = kind, .thread = s->thread, .node = node, .loops = s->loops},
                    .leader = s->sites->len};
    g_array_append_val(s->sites, site);
}

static void offer_place(Survey *s, LitCodeChangeKind kind, const LitNode *statement)
{
    if (s->is_open && s->with_new_fences)
        add_site(s, kind, statement);
    s->is_open = FALSE;
}

static void survey_expression(Survey *s, const LitNode *node)
{
    if (!node)
        return;
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        survey_expression(s, node->children[c]);
    if (node->kind == LIT_NODE_CALL) {
        if (!s->reaching || lit_analysis_reaches(s->reaching, node))
            add_site(s, LIT_CHANGE_CALL, node);
        s->is_open = !lit_node_does(node, LIT_FENCE);
    }
}

static const LitNode *survey_code(Survey *s, const LitNode *code);

static void survey_branches(Survey *s, const LitNode *node)
{
    survey_expression(s, node->condition);
    gboolean was_open = s->is_open;
    survey_code(s, node->then);
    gboolean ends_open = s->is_open;
    s->is_open = was_open;
    survey_code(s, node->otherwise);
    s->is_open |= ends_open;
}

static void survey_loop(Survey *s, const LitNode *loop)
{
    s->loops++;
    if (loop->kind == LIT_NODE_WHILE)
        survey_expression(s, loop->condition);
    s->is_open = TRUE; /* by the round before */
    const LitNode *last = survey_code(s, loop->body);
    if (lit_has_call(loop->body, NULL) && (lit_has_call(loop->condition, NULL) || lit_has_call(loop->step, NULL)))
        offer_place(s, LIT_CHANGE_ADD_AFTER, last);
    survey_expression(s, loop->step);
    if (loop->kind == LIT_NODE_DO)
        survey_expression(s, loop->condition);
    s->is_open = TRUE;
    s->loops--;
}

/* Returns the first node of the last statement. No fence goes next to another, which can be made stronger. */
static const LitNode *survey_code(Survey *s, const LitNode *code)
{
    const LitNode *statement = NULL;
    for (const LitNode *node = code; node; node = node->next) {
        if (node->spelling.statement.to) {
            statement = node;
            if (lit_has_call(node, lit_next_statement(node)) && !lit_node_does(node, LIT_FENCE))
                offer_place(s, LIT_CHANGE_ADD_BEFORE, node);
        }
        if (node->kind == LIT_NODE_IF)
            survey_branches(s, node);
        else if (lit_node_is_loop(node))
            survey_loop(s, node);
        else
            survey_expression(s, node);
    }
    return statement;
}

/* A site's leader is an earlier site or itself, and until the last step of tie_sites perhaps has a leader too. */
static guint leader_of(const LitSite *sites, guint site)
{
    while (sites[site].leader != site)
        site = sites[site].leader;
    return site;
}

static void tie(LitSite *sites, guint a, guint b)
{
    guint first = leader_of(sites, a);
    guint second = leader_of(sites, b);
    sites[MAX(first, second)].leader = MIN(first, second);
}

typedef struct {
    guint site;
    int rank; /* among its thread's barriers of the same kind */
} Barrier;

/* Where threads have different numbers of barriers, some are in branches or loops, and any two alike may pair up. */
static void tie_barriers(const LitTest *test, LitSite *sites, guint n_sites)
{
    int counts[LIT_MAX_THREADS][LIT_SCOPES] = {0};
    g_autofree Barrier *barriers = g_new(Barrier, n_sites);
    guint n_barriers = 0;
    for (guint s = 0; s < n_sites; s++)
        if (lit_site_is_barrier(&sites[s]))
            barriers[n_barriers++] =
                (Barrier){s, counts[sites[s].change.thread][sites[s].change.node->builtin->scope]++};
    for (guint j = 0; j < n_barriers; j++) {
        const LitCodeChange *b = &sites[barriers[j].site].change;
        LitScope group = b->node->builtin->scope;
        for (guint i = 0; i < j; i++) {
            const LitCodeChange *a = &sites[barriers[i].site].change;
            if (a->node->builtin->scope != group || lit_threads_distance(test, a->thread, b->thread) > group)
                continue;
            if (counts[a->thread][group] == counts[b->thread][group] ? barriers[i].rank == barriers[j].rank
                                                                     : lit_barriers_match(a->node, b->node))
                tie(sites, barriers[i].site, barriers[j].site);
        }
    }
}

/* A kernel has one text for all its work-items, and each alone would multiply the choices. */
static void tie_crowds(const LitTest *test, LitSite *sites, guint n_sites)
{
    g_autoptr(LitSharedCode) shared = lit_shared_code_new(test);
    for (LitCodeChangeKind kind = LIT_CHANGE_CALL; kind <= LIT_CHANGE_ADD_AFTER; kind++) {
        g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
        for (guint s = 0; s < n_sites; s++) {
            const LitCodeChange *change = &sites[s].change;
            if (change->kind != kind || __builtin_popcountll(shared->sharers[change->thread]) < LIT_CROWD)
                continue;
            gpointer counterpart = (gpointer)lit_counterpart(shared, change->node);
            const LitSite *first = g_hash_table_lookup(firsts, counterpart);
            if (first)
                tie(sites, (guint)(first - sites), s);
            else
                g_hash_table_insert(firsts, counterpart, &sites[s]);
        }
    }
}

static void tie_sites(const LitTest *test, LitSite *sites, guint n_sites)
{
    tie_barriers(test, sites, n_sites);
    tie_crowds(test, sites, n_sites);
    for (guint s = 0; s < n_sites; s++)
        sites[s].leader = leader_of(sites, s);
}

static GArray *survey_test(const LitTest *test, Survey survey)
{
    survey.sites = g_array_new(FALSE, FALSE, sizeof(LitSite));
    for (int t = 0; t < test->n_threads; t++) {
        survey.thread = t;
        survey.is_open = FALSE;
        survey_code(&survey, test->threads[t]->code);
    }
    return survey.sites;
}

GArray *lit_sites_of(const LitAnalysis *analysis, gboolean goes_up)
{
    GArray *sites =
        survey_test(analysis->test, (Survey){.with_new_fences = goes_up, .reaching = goes_up ? NULL : analysis});
    if (sites->len <= LIT_MAX_SITES)
        tie_sites(analysis->test, (LitSite *)sites->data, sites->len);
    return sites;
}

static void drop_change(GArray *changes, const LitCodeChange *of_site)
{
    for (guint c = changes->len; c-- > 0;) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->node == of_site->node && change->kind == of_site->kind && !change->is_barrier)
            g_array_remove_index(changes, c);
    }
}

/* Only a site that follows a leader, or leads one, can be changed without need. */
static gboolean changes_tied_sites(const LitLattice *lattice, const LitSteps *choice)
{
    for (guint s = 0; s < lattice->sites->len; s++) {
        const LitSite *leader = LIT_SITE(lattice, LIT_SITE(lattice, s)->leader);
        for (guint step = leader->first_step; leader != LIT_SITE(lattice, s) && step < leader->end_step; step++)
            if (steps_have(choice, step))
                return TRUE;
    }
    return FALSE;
}

/* The search of a racy test does not tell which code runs, so this asks the mended test. Its calls are the sites that
 * exist in the choice, in their order, and the new barriers. */
void lit_drop_idle_changes(const LitLattice *lattice, const LitSteps *choice, GArray *changes)
{
    g_autoptr(LitTest) mended = changes_tied_sites(lattice, choice) ? lit_lattice_test(lattice, choice, NULL) : NULL;
    g_autoptr(LitAnalysis) analysis = mended ? lit_analyse(mended, lattice->rules, NULL) : NULL;
    if (!analysis || lit_analysis_may_miss_executions(analysis))
        return;
    g_autoptr(GArray) calls = survey_test(mended, (Survey){0});
    const LitSite *call = (const LitSite *)calls->data;
    for (guint s = 0; s < lattice->sites->len; s++) {
        const LitSite *site = LIT_SITE(lattice, s);
        if (lit_site_is_new(site) ? !lit_lattice_grade(lattice, s, choice)
                                  : lattice->barriers && lit_site_is_barrier(site))
            continue;
        while (lattice->barriers && lit_site_is_barrier(call))
            call++;
        if (!lit_analysis_reaches(analysis, call++->change.node))
            drop_change(changes, &site->change);
    }
}
