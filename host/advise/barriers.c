/* Every thread of a work-group gets the same number of barriers, and threads that share their code get them at the
 * same places. Each way is checked as text, which also shows whether all threads reach the barriers alike. */
#include "advise/barriers.h"

#include "advise/fault.h"
#include "advise/shared_code.h"

enum {
    MOST_TRIED_IN_FULL = 3, /* barriers in each thread, for which every way is tried */
    MOST_WAYS = 3000,       /* to place that many */
    MOST_BARRIERS = 32,
};

/* Barriers, by their place in each code. */
typedef struct {
    int count;
    guint16 places[LIT_MAX_THREADS][MOST_BARRIERS];
    unsigned flags[MOST_BARRIERS];
} Way;

typedef struct {
    LitLattice lattice;
    const LitSteps *base;
    /* For each code of the threads that get barriers, its places in the order of the text. A place is a GArray with a
     * LitCodeChange for each thread that shares the code. */
    GPtrArray *codes;
    unsigned flags; /* all that can matter */
    GPtrArray *found;
    gint64 deadline;
    LitCut cut;
} Search;

/* A place in one thread. */
typedef struct {
    LitCodeChange change;
    const LitNode *previous; /* the last statement with a call before it in its block, or NULL */
} Spot;

static void list_spots(GArray *spots, LitCodeChange in_block, const LitNode *code)
{
    const LitNode *previous = NULL;
    for (const LitNode *statement = code; statement; statement = lit_next_statement(statement)) {
        const LitNode *end = lit_next_statement(statement);
        if (!lit_has_call(statement, end))
            continue;
        Spot spot = {.change = in_block, .previous = previous};
        spot.change.node = previous = statement;
        spot.change.kind = LIT_CHANGE_ADD_BEFORE;
        g_array_append_val(spots, spot);
        for (const LitNode *node = statement; node != end; node = node->next) {
            LitCodeChange inner = in_block;
            inner.loops += lit_node_is_loop(node);
            if (lit_node_has_block(node))
                list_spots(spots, inner, node->then);
            if (node->kind == LIT_NODE_IF)
                list_spots(spots, inner, node->otherwise);
        }
        spot.change.kind = LIT_CHANGE_ADD_AFTER;
        g_array_append_val(spots, spot);
    }
}

static const Spot *find_spot(const LitSharedCode *shared, const GArray *spots, const LitCodeChange *like)
{
    for (guint s = 0; s < spots->len; s++) {
        const Spot *spot = &g_array_index(spots, Spot, s);
        if (spot->change.kind == like->kind &&
            lit_counterpart(shared, spot->change.node) == lit_counterpart(shared, like->node))
            return spot;
    }
    return NULL;
}

/* The place, if all the threads have it and it is not just the other side of the one before it; otherwise NULL. */
static GArray *common_place(const LitSharedCode *shared, const GPtrArray *spots_by_thread, const Spot *first)
{
    g_autoptr(GArray) place = g_array_new(FALSE, FALSE, sizeof(LitCodeChange));
    gboolean is_repeated = first->change.kind == LIT_CHANGE_ADD_BEFORE && first->previous;
    for (guint t = 0; t < spots_by_thread->len; t++) {
        const Spot *spot = find_spot(shared, spots_by_thread->pdata[t], &first->change);
        if (!spot)
            return NULL;
        is_repeated &= lit_counterpart(shared, spot->previous) == lit_counterpart(shared, first->previous);
        g_array_append_val(place, spot->change);
    }
    return is_repeated ? NULL : g_steal_pointer(&place);
}

static GPtrArray *places_of(const LitTest *test, const LitSharedCode *shared, LitThreads sharers)
{
    g_autoptr(GPtrArray) spots_by_thread = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (; sharers; sharers &= sharers - 1) {
        int t = lit_first_thread(sharers);
        Spot spot = {.change = {.kind = LIT_CHANGE_ADD_BEFORE, .thread = t, .is_barrier = TRUE}};
        GArray *spots = g_array_new(FALSE, FALSE, sizeof(Spot));
        list_spots(spots, spot.change, test->threads[t]->code);
        if (!spots->len)
            g_array_append_val(spots, spot);
        g_ptr_array_add(spots_by_thread, spots);
    }
    GPtrArray *places = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    const GArray *first = spots_by_thread->pdata[0];
    for (guint s = 0; s < first->len && places->len < MOST_WAYS; s++) {
        GArray *place = common_place(shared, spots_by_thread, &g_array_index(first, Spot, s));
        if (place)
            g_ptr_array_add(places, place);
    }
    return places;
}

static GArray *changes_of(const Search *s, const Way *way)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(LitCodeChange));
    for (guint c = 0; c < s->codes->len; c++) {
        for (int b = 0; b < way->count; b++) {
            const GArray *place = ((const GPtrArray *)s->codes->pdata[c])->pdata[way->places[c][b]];
            for (guint t = 0; t < place->len; t++) {
                LitCodeChange change = g_array_index(place, LitCodeChange, t);
                change.to = (LitStrength){.order = LIT_ACQ_REL, .scope = LIT_WORK_GROUP, .flags = way->flags[b]};
                g_array_append_val(changes, change);
            }
        }
    }
    return changes;
}

static LitRightness try_way(Search *s, const Way *way, LitFault *fault)
{
    if (lit_processor_time() > s->deadline) {
        s->cut = LIT_CUT_BY_TIME;
        return LIT_UNCHECKED;
    }
    g_autoptr(GArray) changes = changes_of(s, way);
    s->lattice.barriers = changes;
    g_autoptr(LitTest) test = lit_lattice_test(&s->lattice, s->base, NULL);
    s->lattice.barriers = NULL;
    LitRightness rightness = lit_find_fault(test, s->lattice.rules, fault);
    s->cut = rightness == LIT_UNCHECKED ? LIT_CUT_BY_CHECKER : s->cut;
    return rightness;
}

/* Keeps a right way, with no more flags than it needs. A model without scopes cannot tell. */
static void keep(Search *s, Way way)
{
    gboolean has_choice = s->flags == (1U << LIT_SPACES) - 1 && s->lattice.rules.model->has_scopes;
    for (int b = 0; has_choice && b < way.count; b++) {
        for (int space = LIT_LOCAL; space >= LIT_GLOBAL && way.flags[b] == s->flags; space--) {
            way.flags[b] = 1U << space;
            way.flags[b] = try_way(s, &way, NULL) == LIT_RIGHT ? way.flags[b] : s->flags;
        }
    }
    g_ptr_array_add(s->found, changes_of(s, &way));
}

/* Tries each choice of places, from barrier `b` of code `c` on. Two barriers may stand side by side, for a thread that
 * has nothing to do between them. */
static void try_places(Search *s, Way *way, guint c, int b)
{
    if (c == s->codes->len) {
        if (try_way(s, way, NULL) == LIT_RIGHT)
            keep(s, *way);
    } else if (b == way->count) {
        try_places(s, way, c + 1, 0);
    } else {
        guint n_places = ((const GPtrArray *)s->codes->pdata[c])->len;
        for (guint p = b ? way->places[c][b - 1] + (s->codes->len == 1) : 0; p < n_places && s->cut != LIT_CUT_BY_TIME;
             p++) {
            way->places[c][b] = (guint16)p;
            try_places(s, way, c, b + 1);
        }
    }
}

static double count_ways(const Search *s, int count)
{
    double ways = 1;
    for (guint c = 0; c < s->codes->len; c++)
        for (int b = 0; b < count; b++)
            ways = ways * (((const GPtrArray *)s->codes->pdata[c])->len + b) / (b + 1);
    return ways;
}

/* For one code that needs many barriers: adds them from the top for as long as it is wrong, then drops the needless. */
static void try_greedily(Search *s, Way way)
{
    LitRightness rightness = LIT_WRONG;
    guint n_places = ((const GPtrArray *)s->codes->pdata[0])->len;
    way.count = 0;
    for (guint p = 0; p < n_places && way.count < MOST_BARRIERS && rightness != LIT_RIGHT; p++) {
        LitFault fault = {0};
        way.places[0][way.count++] = (guint16)p;
        rightness = try_way(s, &way, &fault);
        way.count -= rightness > LIT_RIGHT || fault.race == LIT_RACE_BARRIER || fault.hangs;
        g_free(fault.state);
    }
    for (int b = way.count; rightness == LIT_RIGHT && b-- > 0;) {
        Way fewer = way;
        fewer.count--;
        for (int later = b; later < fewer.count; later++)
            fewer.places[0][later] = way.places[0][later + 1];
        way = try_way(s, &fewer, NULL) == LIT_RIGHT ? fewer : way;
    }
    if (rightness == LIT_RIGHT)
        keep(s, way);
}

static void try_threads(Search *s, const LitSharedCode *shared, LitThreads threads)
{
    const LitTest *test = s->lattice.test;
    g_autoptr(GPtrArray) codes = s->codes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (LitThreads left = threads; left; left &= ~shared->sharers[lit_first_thread(left)])
        g_ptr_array_add(codes, places_of(test, shared, shared->sharers[lit_first_thread(left)]));
    s->flags = 0;
    for (int l = 0; l < test->n_locations; l++)
        s->flags |= test->locations[l].accessors & threads ? 1U << test->locations[l].space : 0;

    Way way = {.count = 1};
    for (int b = 0; b < MOST_BARRIERS; b++)
        way.flags[b] = s->flags;
    for (; way.count <= MOST_TRIED_IN_FULL && !s->found->len && count_ways(s, way.count) <= MOST_WAYS; way.count++)
        try_places(s, &way, 0, 0);
    if (!s->found->len && codes->len == 1)
        try_greedily(s, way);
    s->codes = NULL;
}

/* The threads that must get a barrier if this one does: its work-group, those that share their code, and so on. */
static LitThreads bound_to(const LitTest *test, const LitSharedCode *shared, int thread)
{
    LitThreads bound = LIT_THREAD(thread);
    for (LitThreads before = 0; before != bound;) {
        before = bound;
        for (int member = 0; member < test->n_threads; member++) {
            if (!(before & LIT_THREAD(member)))
                continue;
            bound |= shared->sharers[member];
            for (int t = 0; t < test->n_threads; t++)
                bound |= lit_threads_distance(test, member, t) <= LIT_WORK_GROUP ? LIT_THREAD(t) : 0;
        }
    }
    return bound;
}

static gboolean has_two_of_one_group(const LitTest *test, LitThreads threads)
{
    LitThreads groups = 0;
    for (int t = 0; t < test->n_threads; t++)
        groups |= threads & LIT_THREAD(t) ? LIT_THREAD(test->threads[t]->work_group) : 0;
    return __builtin_popcountll(groups) < __builtin_popcountll(threads);
}

/* A barrier is best outside loops, and after the statement whose work it completes. */
static int awkwardness(const GArray *changes)
{
    int sum = 0;
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        sum += 4 * change->loops + (change->kind == LIT_CHANGE_ADD_BEFORE) +
               (change->node && change->node->spelling.bare_after ? 2 : 0);
    }
    return sum;
}

static int by_awkwardness(gconstpointer a, gconstpointer b)
{
    return awkwardness(*(const GArray *const *)a) - awkwardness(*(const GArray *const *)b);
}

GPtrArray *lit_barriers_find(const LitLattice *lattice, const LitSteps *base, gint64 deadline, LitCut *cut)
{
    const LitTest *test = lattice->test;
    g_autoptr(LitSharedCode) shared = lit_shared_code_new(test);
    Search s = {.lattice = *lattice,
                .base = base,
                .found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                .deadline = deadline,
                .cut = *cut};
    LitThreads tried = 0;
    LitThreads last = 0;
    for (int t = 0; t < test->n_threads && !s.found->len; t++) {
        LitThreads bound = bound_to(test, shared, t);
        if (bound & tried || !has_two_of_one_group(test, bound))
            continue;
        try_threads(&s, shared, bound);
        tried |= last = bound;
    }
    if (!s.found->len && tried != last)
        try_threads(&s, shared, tried);
    g_ptr_array_sort(s.found, by_awkwardness);
    *cut = s.cut;
    return s.found;
}
