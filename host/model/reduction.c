#include "model/reduction.h"

#include <string.h>

static gboolean calls_are_alike(const LitNode *a, const LitNode *b)
{
    if (!a || !b)
        return a == b;
    return a->builtin == b->builtin && a->scope == b->scope && a->flags == b->flags &&
           g_strcmp0(a->label, b->label) == 0;
}

static gboolean events_are_alike(const LitEvent *a, const LitEvent *b)
{
    return a->cell == b->cell && a->read == b->read && a->written == b->written && a->is_atomic == b->is_atomic &&
           a->order == b->order && a->is_spurious_failure == b->is_spurious_failure &&
           calls_are_alike(a->node, b->node);
}

static gboolean terms_are_alike(const LitTerm *a, const LitTerm *b, gboolean ignores_data)
{
    return a->kind == b->kind && a->type == b->type && a->op == b->op && a->left == b->left && a->right == b->right &&
           a->event == b->event && a->is_predicted == b->is_predicted &&
           (a->value == b->value || (ignores_data && !a->steers && !b->steers)) &&
           (a->kind != LIT_TERM_REAL_OPERATOR ||
            (a->node->kind == b->node->kind && a->node->children[0]->type == b->node->children[0]->type));
}

static gboolean have_same_bytes(GArray *a, GArray *b)
{
    return a->len == b->len && (!a->len || memcmp(a->data, b->data, (gsize)a->len * g_array_get_element_size(a)) == 0);
}

static gboolean paths_are_alike(const LitPath *a, const LitPath *b, gboolean ignores_data)
{
    gboolean are_alike = a->ending == b->ending && a->last_round == b->last_round &&
                         !a->stray_address == !b->stray_address && calls_are_alike(a->next_barrier, b->next_barrier) &&
                         a->events->len == b->events->len && a->terms->len == b->terms->len &&
                         have_same_bytes(a->guards, b->guards) && have_same_bytes(a->operands, b->operands);
    for (guint e = 0; are_alike && e < a->events->len; e++)
        are_alike = events_are_alike(&g_array_index(a->events, LitEvent, e), &g_array_index(b->events, LitEvent, e));
    for (guint t = 0; are_alike && t < a->terms->len; t++)
        are_alike =
            terms_are_alike(&g_array_index(a->terms, LitTerm, t), &g_array_index(b->terms, LitTerm, t), ignores_data);
    return are_alike;
}

static guint64 observed_registers(const LitTest *test, int thread)
{
    guint64 registers = 0;
    for (int o = 0; o < test->n_observed; o++)
        registers |= test->observed[o].thread == thread ? 1ULL << test->observed[o].index : 0;
    return registers;
}

gboolean lit_are_observed_alike(const LitTest *test, int a, int b, gboolean are_uniform)
{
    guint64 registers = observed_registers(test, a);
    return registers == observed_registers(test, b) && (are_uniform || !registers);
}

gboolean lit_state_is_uniform(const LitTest *test, const LitValue *state)
{
    const LitValue *first = NULL;
    for (int o = 0; o < test->n_observed; o++) {
        first = first || test->observed[o].thread < 0 ? first : &state[o];
        if (test->observed[o].thread >= 0 && state[o] != *first)
            return FALSE;
    }
    return TRUE;
}

static gboolean end_alike(const LitPath *a, const LitPath *b, guint64 registers)
{
    for (; registers; registers &= registers - 1)
        if (a->registers[__builtin_ctzll(registers)] != b->registers[__builtin_ctzll(registers)])
            return FALSE;
    return TRUE;
}

static gboolean has_barrier(const GPtrArray *paths)
{
    for (guint p = 0; p < paths->len; p++) {
        const LitPath *path = paths->pdata[p];
        if (path->next_barrier || path->barriers[LIT_WORK_GROUP] || path->barriers[LIT_SUB_GROUP])
            return TRUE;
    }
    return FALSE;
}

static gboolean does_nothing(const GPtrArray *paths)
{
    return paths->len == 1 && !((const LitPath *)paths->pdata[0])->events->len;
}

static gboolean can_change_places(const LitTest *test, const LitPaths *paths, int a, int b, gboolean ignores_data)
{
    const GPtrArray *mine = paths->of_thread[a];
    const GPtrArray *theirs = paths->of_thread[b];
    gboolean can = test->threads[a]->stage == test->threads[b]->stage &&
                   test->threads[a]->on_host == test->threads[b]->on_host && mine->len == theirs->len;
    guint64 reported = ignores_data ? 0 : observed_registers(test, a);
    for (guint p = 0; can && p < mine->len; p++)
        can = paths_are_alike(mine->pdata[p], theirs->pdata[p], ignores_data) &&
              end_alike(mine->pdata[p], theirs->pdata[p], reported);
    gboolean has_barriers = can && has_barrier(mine);
    for (int t = 0; can && t < test->n_threads; t++)
        can = t == a || t == b || (!has_barriers && does_nothing(paths->of_thread[t])) ||
              lit_threads_distance(test, a, t) == lit_threads_distance(test, b, t);
    return can;
}

void lit_find_equal_threads(const LitTest *test, const LitPaths *paths, gboolean ignores_data, gboolean are_uniform,
                            LitThreads equals[LIT_MAX_THREADS])
{
    LitThreads taken = 0;
    for (int o = 0; o < test->n_observed && !ignores_data && !are_uniform; o++)
        taken |= test->observed[o].thread >= 0 ? LIT_THREAD(test->observed[o].thread) : 0;
    for (int t = 0; t < test->n_threads; t++)
        equals[t] = LIT_THREAD(t);
    for (int first = 0; first < test->n_threads; first++) {
        if (taken & LIT_THREAD(first))
            continue;
        for (int t = first + 1; t < test->n_threads; t++)
            if (!(taken & LIT_THREAD(t)) && can_change_places(test, paths, first, t, ignores_data) &&
                (ignores_data || lit_are_observed_alike(test, first, t, are_uniform)))
                equals[first] |= LIT_THREAD(t);
        taken |= equals[first];
        for (int t = first + 1; t < test->n_threads; t++)
            equals[t] = equals[first] & LIT_THREAD(t) ? equals[first] : equals[t];
    }
}

/* Its first write to the location that it accesses first, or else that access; -1 if it has none. */
static int leading_access(const LitGraph *g, int thread)
{
    int access = set_next(set_minus(g->of_thread[thread], g->fences), 0);
    int write = access < 0 ? -1 : set_next(set_and3(g->of_thread[thread], lit_after(g->loc, access), g->writes), 0);
    return write < 0 ? access : write;
}

void lit_order_equal_threads(const LitGraph *g, const LitThreads *equals, const int *choice, LitRelation *order)
{
    for (int a = 0; a < g->test->n_threads; a++) {
        int access = equals[a] == LIT_THREAD(a) ? -1 : leading_access(g, a);
        for (int b = a + 1; b < g->test->n_threads && access >= 0; b++)
            if (equals[a] & LIT_THREAD(b) && choice[a] == choice[b])
                lit_relate(order, access, access - g->first_event[a] + g->first_event[b]);
    }
}

static int blind_kind(const LitGraph *g, int event)
{
    const LitEvent *update = &g->events[event];
    return update->is_blind ? lit_commuting_kind(&g_array_index(g->terms, LitTerm, update->written)) : -1;
}

/* Numbers the events as they come if each thread runs alone up to its next barrier, one group after another. */
static guint64 *places_in_interleaving(const LitGraph *g)
{
    guint64 *places = g_new0(guint64, g->n_events);
    for (int t = 0; t < g->test->n_threads; t++) {
        const LitThread *thread = g->test->threads[t];
        int passed[LIT_SCOPES] = {0};
        SET_EACH (e, g->of_thread[t]) {
            if (lit_node_does(g->events[e].node, LIT_BARRIER))
                passed[g->events[e].node->builtin->scope]++;
            places[e] = (guint64)thread->stage * LIT_MAX_THREADS + (guint64)thread->work_group;
            places[e] = places[e] * 2 * LIT_MAX_EVENTS + (guint64)passed[LIT_WORK_GROUP];
            places[e] = places[e] * LIT_MAX_THREADS + (guint64)thread->sub_group;
            places[e] = places[e] * 2 * LIT_MAX_EVENTS + (guint64)passed[LIT_SUB_GROUP];
            places[e] = places[e] * LIT_MAX_EVENTS + (guint64)e;
        }
    }
    return places;
}

gboolean lit_order_commuting_updates(const LitGraph *g, Rel open, LitRelation *order)
{
    LitSet updates = lit_rel_field(open);
    SET_EACH (a, updates) {
        int kind = blind_kind(g, a);
        if (kind < 0)
            return FALSE;
        SET_EACH (b, lit_after(open, a))
            if (blind_kind(g, b) != kind)
                return FALSE;
        g->arena->work += 4 * (gint64)set_size(lit_after(open, a));
    }
    if (!set_any(updates))
        return FALSE;

    g_autofree guint64 *places = places_in_interleaving(g);
    SET_EACH (a, updates)
        SET_EACH (b, lit_after(open, a))
            if (places[a] < places[b])
                lit_relate(order, a, b);
    return TRUE;
}

gboolean lit_update_shadows(const LitGraph *g, int read, int update)
{
    const LitEvent *first = &g->events[read];
    const LitEvent *second = &g->events[update];
    return update == read + 1 && lit_relates(g->sb, read, update) && set_has(g->updates, update) && first->is_atomic &&
           first->node->scope == second->node->scope && (!set_has(g->acquires, read) || set_has(g->acquires, update)) &&
           (!set_has(g->seq_cst, read) || set_has(g->seq_cst, update));
}
