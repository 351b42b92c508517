/* Loops are followed further only while some execution goes further. Most waits and retries soon run out. */
#include "model/search.h"

#include "model/enumerator.h"

static gboolean search_at_depths(LitAnalysis *analysis, LitEnumerator *enumerator, GHashTable *depths, GError **error)
{
    const LitTest *test = analysis->test;
    LitPaths paths[LIT_MAX_THREADS] = {0};
    gboolean has_paths = TRUE;
    for (int t = 0; has_paths && t < test->n_threads; t++) {
        has_paths = lit_paths_find(&paths[t], test, t, depths, error);
        if (!analysis->cut_loop)
            analysis->cut_loop = paths[t].cut_loop;
    }
    gboolean fits = has_paths && lit_enumerate(enumerator, paths);
    for (int t = 0; t < test->n_threads; t++)
        lit_paths_clear(&paths[t]);

    LitPos pos = test->threads[0]->pos;
    if (has_paths && !fits)
        lit_fail_too_big(test, pos, "events", LIT_MAX_EVENTS, error);
    else if (fits && g_hash_table_size(analysis->index) > LIT_MAX_STATES)
        lit_fail_too_big(test, pos, "final states", LIT_MAX_STATES, error);
    else if (fits && lit_enumerator_is_exhausted(enumerator))
        lit_fail_too_big(test, pos, "steps of search; use fewer accesses to each location", LIT_MAX_WORK, error);
    return fits && !lit_enumerator_is_exhausted(enumerator);
}

/* Raises the depth of each longer loop, and returns the greatest. `*first` is the first of them in the test. */
static int deepen(GHashTable *depths, GHashTable *longer_loops, const LitNode **first)
{
    int deepest = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, longer_loops);
    *first = NULL;
    for (LitNode *loop; g_hash_table_iter_next(&iterator, (gpointer *)&loop, NULL);) {
        int depth = GPOINTER_TO_INT(g_hash_table_lookup(depths, loop));
        depth = depth < 4 ? depth + 1 : 2 * depth;
        g_hash_table_insert(depths, loop, GINT_TO_POINTER(depth));
        deepest = MAX(deepest, depth);
        *first = *first && (*first)->pos < loop->pos ? *first : loop;
    }
    g_hash_table_remove_all(longer_loops);
    return deepest;
}

gboolean lit_search(LitAnalysis *analysis, LitWatcher *watcher, GError **error)
{
    g_autoptr(GHashTable) longer_loops = g_hash_table_new(NULL, NULL);
    g_autoptr(LitEnumerator) enumerator = lit_enumerator_new(analysis, watcher, longer_loops);
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    const LitNode *loop = NULL;
    for (int depth = 0; depth <= LIT_MAX_ROUNDS;) {
        gboolean is_required = depth <= LIT_MAX_WRITING_ROUNDS;
        if (!search_at_depths(analysis, enumerator, depths, is_required ? error : NULL)) {
            if (is_required)
                return FALSE;
            break;
        }
        int deepest = deepen(depths, longer_loops, &loop);
        if (!loop)
            break;
        depth = MAX(depth, deepest);
    }
    if (!analysis->cut_loop)
        analysis->cut_loop = loop;
    return TRUE;
}
