/* The calls of a test, and the places where a new fence could order something that none nearby could. */
#include "advise/lattice.h"

typedef struct {
    GArray *sites;
    int thread, loops;
    gboolean with_new_fences;
    gboolean is_open; /* some access or barrier has come since the last fence, or place for one */
} Survey;

static void add_site(Survey *s, LitCodeChangeKind kind, const LitNode *node)
{
    LitSite site = {
        .change = {.kind = kind, .thread = s->thread, .node = node}, .loops = s->loops, .leader = s->sites->len};
    g_array_append_val(s->sites, site);
}

static void offer_place(Survey *s, LitCodeChangeKind kind, const LitNode *statement)
{
    if (s->is_open && s->with_new_fences)
        add_site(s, kind, statement);
    s->is_open = FALSE;
}

/* Whether there is a call in the nodes from `code` up to `end`. */
static gboolean has_call(const LitNode *code, const LitNode *end)
{
    for (const LitNode *node = code; node != end; node = node->next)
        if (node->kind == LIT_NODE_CALL || has_call(node->children[0], NULL) || has_call(node->children[1], NULL) ||
            has_call(node->children[2], NULL))
            return TRUE;
    return FALSE;
}

static void survey_expression(Survey *s, const LitNode *node)
{
    if (!node)
        return;
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        survey_expression(s, node->children[c]);
    if (node->kind == LIT_NODE_CALL) {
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
    if (has_call(loop->body, NULL) && (has_call(loop->condition, NULL) || has_call(loop->step, NULL)))
        offer_place(s, LIT_CHANGE_FENCE_AFTER, last);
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
            const LitNode *end = node->next;
            while (end && !end->spelling.statement.to)
                end = end->next;
            if (has_call(node, end) && !lit_node_does(node, LIT_FENCE))
                offer_place(s, LIT_CHANGE_FENCE_BEFORE, node);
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

static gboolean is_barrier(const LitSite *site)
{
    return !lit_site_is_new(site) && lit_node_does(site->change.node, LIT_BARRIER);
}

/* How many barriers of the same kind this site's thread has among the first `end` sites. */
static int count_barriers(const GArray *sites, const LitSite *site, guint end)
{
    int count = 0;
    for (guint i = 0; i < end; i++) {
        const LitSite *other = &g_array_index(sites, LitSite, i);
        count += is_barrier(other) && other->change.thread == site->change.thread &&
                 other->change.node->builtin->scope == site->change.node->builtin->scope;
    }
    return count;
}

/* Where threads have different numbers of barriers, some are in branches or loops, and any two alike may pair up. */
static gboolean must_match(const LitTest *test, const GArray *sites, guint first, guint second)
{
    const LitSite *a = &g_array_index(sites, LitSite, first);
    const LitSite *b = &g_array_index(sites, LitSite, second);
    if (!is_barrier(a) || a->change.node->builtin->scope != b->change.node->builtin->scope ||
        lit_threads_distance(test, a->change.thread, b->change.thread) > a->change.node->builtin->scope)
        return FALSE;
    if (count_barriers(sites, a, sites->len) != count_barriers(sites, b, sites->len))
        return lit_barriers_match(a->change.node, b->change.node);
    return count_barriers(sites, a, first) == count_barriers(sites, b, second);
}

static void tie_barriers(const LitTest *test, GArray *sites)
{
    LitSite *site = (LitSite *)sites->data;
    for (guint b = 0; b < sites->len; b++) {
        for (guint a = 0; a < b && is_barrier(&site[b]); a++) {
            if (site[a].leader == site[b].leader || !must_match(test, sites, a, b))
                continue;
            guint leader = MIN(site[a].leader, site[b].leader);
            guint follower = MAX(site[a].leader, site[b].leader);
            for (guint i = 0; i <= b; i++)
                site[i].leader = site[i].leader == follower ? leader : site[i].leader;
        }
    }
}

GArray *lit_sites_of(const LitTest *test, gboolean with_new_fences)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(LitSite));
    for (int t = 0; t < test->n_threads; t++)
        survey_code(&(Survey){.sites = sites, .thread = t, .with_new_fences = with_new_fences}, test->threads[t]->code);
    if (sites->len <= LIT_MAX_STEPS)
        tie_barriers(test, sites);
    return sites;
}
