#include "model/prediction/broadcast.h"

enum { NONE = -1, MOST_PHASES = 63 };

/* A phase is what lies between two barriers. Those beyond the barriers that all paths share count as one. */
typedef struct {
    const LitTest *test;
    const LitNode *barriers[MOST_PHASES]; /* of the work-group */
    int n_barriers;
    guint64 written[LIT_MAX_CELLS]; /* a bit for each phase */
    GHashTable *numbers;            /* of each expression, by its parts */
} Survey;

static gboolean ends_phase(const LitEvent *event)
{
    return lit_node_does(event->node, LIT_BARRIER) && event->node->builtin->scope == LIT_WORK_GROUP &&
           event->order == LIT_RELEASE;
}

static void find_shared_barriers(Survey *s, const GPtrArray *paths)
{
    s->n_barriers = MOST_PHASES;
    int known = 0;
    for (guint p = 0; p < paths->len; p++) {
        const LitPath *path = paths->pdata[p];
        int passed = 0;
        for (guint e = 0; e < path->events->len && passed < s->n_barriers; e++) {
            const LitEvent *event = &g_array_index(path->events, LitEvent, e);
            if (!ends_phase(event))
                continue;
            if (passed == known)
                s->barriers[known++] = event->node;
            if (lit_barriers_match(s->barriers[passed], event->node))
                passed++;
            else
                s->n_barriers = passed;
        }
        /* A path that waits holds the others up, but one that ends does not. */
        if (path->ending == LIT_PATH_FINISHES)
            s->n_barriers = MIN(s->n_barriers, passed);
    }
    s->n_barriers = MIN(s->n_barriers, known);
}

static void find_writes(Survey *s, const LitPath *path)
{
    int phase = 0;
    for (guint e = 0; e < path->events->len; e++) {
        const LitEvent *event = &g_array_index(path->events, LitEvent, e);
        phase = MIN(phase + ends_phase(event), s->n_barriers);
        if (event->written != LIT_NO_TERM)
            s->written[event->cell] |= 1ULL << phase;
    }
}

static gboolean orders_local(const Survey *s, int barrier)
{
    return (s->barriers[barrier]->flags >> LIT_LOCAL & 1) != 0;
}

/* The first of the phases around this one that no barrier for local memory divides, if none of them writes the cell. */
static int settled_since(const Survey *s, int cell, int phase)
{
    int first = phase;
    int last = phase;
    while (first && !orders_local(s, first - 1))
        first--;
    while (last < s->n_barriers && !orders_local(s, last))
        last++;
    guint64 phases = G_MAXUINT64 >> (MOST_PHASES - last) >> first << first;
    return lit_cell_location(s->test, cell)->space == LIT_LOCAL && !(s->written[cell] & phases) ? first : NONE;
}

static int number_of(Survey *s, const LitTerm *term, gint64 a, gint64 b)
{
    const gint64 parts[] = {term->kind, term->type, lit_term_is_operator(term) ? term->op : 0, a, b};
    g_autoptr(GBytes) key = g_bytes_new(parts, sizeof parts);
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(s->numbers, key, NULL, &number)) {
        number = GUINT_TO_POINTER(g_hash_table_size(s->numbers));
        g_hash_table_insert(s->numbers, g_steal_pointer(&key), number);
    }
    return GPOINTER_TO_INT(number);
}

static GArray *beliefs_of(Survey *s, const LitPath *path)
{
    g_autofree int *since = g_new0(int, path->events->len + 1);
    for (int e = 0, phase = 0; e < (int)path->events->len; e++) {
        const LitEvent *event = &g_array_index(path->events, LitEvent, e);
        phase = MIN(phase + ends_phase(event), s->n_barriers);
        since[e] = event->cell < 0 ? NONE : settled_since(s, event->cell, phase);
    }
    g_autofree int *numbers = g_new0(int, path->terms->len + 1);
    for (guint t = 0; t < path->terms->len; t++) {
        const LitTerm *term = &g_array_index(path->terms, LitTerm, t);
        numbers[t] = NONE;
        if (term->kind == LIT_TERM_CONSTANT)
            numbers[t] = number_of(s, term, term->value, 0);
        else if (term->kind == LIT_TERM_READ && since[term->event] != NONE)
            numbers[t] =
                number_of(s, term, g_array_index(path->events, LitEvent, term->event).cell, since[term->event]);
        else if (term->kind == LIT_TERM_OPERATOR && numbers[term->left] != NONE && numbers[term->right] != NONE)
            numbers[t] = number_of(s, term, numbers[term->left], numbers[term->right]);
    }
    GArray *beliefs = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint g = 0; g < path->guards->len; g++) {
        const LitGuard *guard = &g_array_index(path->guards, LitGuard, g);
        if (numbers[guard->term] != NONE)
            g_array_append_vals(beliefs, &(int){2 * numbers[guard->term] + (guard->is_true != FALSE)}, 1);
    }
    return beliefs;
}

static GPtrArray *paths_of_group(const LitTest *test, const LitPaths *paths, int group)
{
    GPtrArray *all = g_ptr_array_new();
    for (int t = 0; t < test->n_threads; t++)
        if (test->threads[t]->work_group == group)
            g_ptr_array_extend(all, paths->of_thread[t], NULL, NULL);
    return all;
}

void lit_beliefs_find(LitBeliefs *beliefs, const LitTest *test, LitPaths *paths)
{
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autofree Survey *s = g_new0(Survey, 1);
    s->test = test;
    s->numbers = numbers;
    beliefs->of_path = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (int group = 0; group < test->n_work_groups; group++) {
        g_autoptr(GPtrArray) all = paths_of_group(test, paths, group);
        find_shared_barriers(s, all);
        for (guint p = 0; p < all->len && s->n_barriers; p++)
            find_writes(s, all->pdata[p]);
        for (guint p = 0; p < all->len && s->n_barriers; p++) {
            const LitPath *path = all->pdata[p];
            g_hash_table_insert(beliefs->of_path, all->pdata[p], beliefs_of(s, path));
            paths->work += 30 * (gint64)path->terms->len + 4 * (gint64)path->events->len;
        }
    }
    beliefs->holders = g_new0(int, 2 * (gsize)g_hash_table_size(numbers));
}

void lit_beliefs_clear(LitBeliefs *beliefs)
{
    g_clear_pointer(&beliefs->of_path, g_hash_table_unref);
    g_clear_pointer(&beliefs->holders, g_free);
}

gboolean lit_beliefs_add(LitBeliefs *beliefs, const LitPath *path, gint64 *work)
{
    const GArray *held = beliefs->of_path ? g_hash_table_lookup(beliefs->of_path, path) : NULL;
    gboolean agrees = TRUE;
    for (guint b = 0; held && b < held->len; b++, ++*work) {
        beliefs->holders[g_array_index(held, int, b)]++;
        agrees &= !beliefs->holders[g_array_index(held, int, b) ^ 1];
    }
    return agrees;
}

void lit_beliefs_remove(LitBeliefs *beliefs, const LitPath *path)
{
    const GArray *held = beliefs->of_path ? g_hash_table_lookup(beliefs->of_path, path) : NULL;
    for (guint b = 0; held && b < held->len; b++)
        beliefs->holders[g_array_index(held, int, b)]--;
}
