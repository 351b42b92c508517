/* Why a run's fences did not prevent its outcome, and what would have. The reasons come from the moves and from the
 * machine's rules. The cure is a piece of advice, so the checker has seen it rule the outcome out. */
#include "advise/advice.h"
#include "trace/words.h"

static const gint64 time_for_advice = 5 * G_TIME_SPAN_SECOND;

/* A move, and the earlier store of which it knew nothing. */
typedef struct {
    const LitTracedRun *run;
    int late, early;
    const LitMove *victim, *store;
} Delay;

static gboolean is_ordering(const LitMove *move, gboolean (*has_half)(LitOrder order))
{
    return move->kind == LIT_MOVE_PASS ||
           (move->kind != LIT_MOVE_CLIMB && has_half(move->call->order) &&
            move->kind != (has_half == lit_order_releases ? LIT_MOVE_LOAD : LIT_MOVE_STORE));
}

/* The thread's nearest fence, barrier or ordered access from move `from` on, in steps of `direction`. */
static int find_ordering(const LitTracedRun *run, int thread, int from, int direction, gboolean (*has_half)(LitOrder))
{
    for (int m = from; m >= 0 && m < lit_moves(run); m += direction)
        if (lit_move(run, m)->thread == thread && is_ordering(lit_move(run, m), has_half))
            return m;
    return LIT_NO_MOVE;
}

/* What is wrong with the call itself, wherever it stands; or NULL. */
static char *shortfall_of(const Delay *delay, const LitMove *move, gboolean (*has_half)(LitOrder order))
{
    const LitTest *test = delay->run->test;
    const LitNode *call = move->call;
    const LitLocation *location = lit_cell_location(test, delay->store->cell);
    unsigned flags = call->address ? 1U << test->locations[call->address->index].space : call->flags;
    LitScope distance = lit_threads_distance(test, delay->store->thread, delay->victim->thread);
    g_autofree char *name = lit_cell_name(test, delay->store->cell);
    if (!(flags >> location->space & 1))
        return g_strdup_printf("it does not cover %s memory, where %s lies", lit_spaces[location->space].name, name);
    if (lit_node_does(call, LIT_FENCE) && !has_half(call->order))
        return g_strdup_printf("its order is only %s", lit_orders[call->order].word);
    if (lit_move_fails(delay->run, move) && !has_half(call->failure_order))
        return g_strdup_printf("it fails, and its order is then only %s", lit_orders[call->failure_order].word);
    if (call->scope < distance)
        return g_strdup_printf("its scope is the %s, and P%d is in another", lit_scopes[call->scope].word,
                               move->thread == delay->store->thread ? delay->victim->thread : delay->store->thread);
    return NULL;
}

/* The store of another thread that this one has last loaded, up to that move; or NULL. */
static const LitMove *last_news(const LitTracedRun *run, int until)
{
    int thread = lit_move(run, until)->thread;
    for (int m = until; m >= 0; m--) {
        const LitMove *load = lit_move(run, m);
        for (int s = m - 1; s >= 0 && load->thread == thread && lit_move_loads(load); s--) {
            const LitMove *store = lit_move(run, s);
            if (lit_move_stores(store) && store->cell == load->cell && store->stored == load->loaded &&
                store->thread != thread)
                return store;
        }
    }
    return NULL;
}

static char *why_not_drained(const Delay *delay)
{
    const LitTracedRun *run = delay->run;
    int writer = delay->store->thread;
    g_autofree char *stored = lit_stored_words(run, delay->store);
    int found = find_ordering(run, writer, delay->early + 1, 1, lit_order_releases);
    found = found == LIT_NO_MOVE ? find_ordering(run, writer, delay->early, -1, lit_order_releases) : found;
    if (found == LIT_NO_MOVE) {
        found = find_ordering(run, delay->victim->thread, delay->late, -1, lit_order_acquires);
        g_autofree char *other = found == LIT_NO_MOVE ? NULL : lit_call_words(run, lit_move(run, found));
        return other ? g_strdup_printf("%s cannot drain the write buffer of P%d.", other, writer) : NULL;
    }
    g_autofree char *call = lit_call_words(run, lit_move(run, found));
    if (found == delay->early)
        return g_strdup_printf("%s drains earlier stores, but may itself wait in the write buffer.", call);
    if (found < delay->early)
        return g_strdup_printf("%s drains only the stores before it, and %s is not among those.", call, stored);
    g_autofree char *shortfall = shortfall_of(delay, lit_move(run, found), lit_order_releases);
    if (shortfall)
        return g_strdup_printf("%s does not bring %s to P%d: %s.", call, stored, delay->victim->thread, shortfall);
    const LitMove *news = last_news(run, delay->late);
    if (news && news->thread == writer && delay->store < news && news < lit_move(run, found)) {
        g_autofree char *flag = lit_stored_words(run, news);
        return g_strdup_printf(
            "%s comes too late in the code. It stands after the store of %s, so P%d can see that while %s still waits.",
            call, flag, delay->victim->thread, stored);
    }
    return g_strdup_printf("%s comes too late: by then P%d has %s.", call, delay->victim->thread,
                           delay->victim->kind == LIT_MOVE_STORE ? "made its store" : "loaded the old value");
}

/* The acquire covers the store, and runs between it and the load. */
static char *why_not_released(const Delay *delay, int acquire)
{
    const LitMove *move = lit_move(delay->run, acquire);
    const LitMove *news = last_news(delay->run, acquire);
    g_autofree char *stored = lit_stored_words(delay->run, delay->store);
    g_autofree char *flag = news ? lit_stored_words(delay->run, news) : NULL;
    const LitMove *later = news ? NULL : last_news(delay->run, delay->late);
    g_autofree char *awaited = later ? lit_stored_words(delay->run, later) : NULL;
    if (later)
        return g_strdup_printf("it comes too early, before P%d has loaded %s", move->thread, awaited);
    if (!news && move->call->order == LIT_SEQ_CST)
        return g_strdup_printf("it lacks a partner, a matching fence after the store of %s", stored);
    if (!news)
        return g_strdup_printf("it needs a release to pair with, and P%d has not yet loaded any other thread's store",
                               move->thread);
    if (!lit_node_is_atomic_access(news->call))
        return g_strdup_printf("the store of %s is not atomic, so no release can work through it", flag);
    return g_strdup_printf("it needs a release to pair with, and the store of %s did not release %s to P%d", flag,
                           stored, move->thread);
}

static char *why_not_invalidated(const Delay *delay)
{
    const LitTracedRun *run = delay->run;
    int reader = delay->victim->thread;
    int found = find_ordering(run, reader, delay->late - 1, -1, lit_order_acquires);
    found = found == LIT_NO_MOVE ? find_ordering(run, reader, delay->late, 1, lit_order_acquires) : found;
    if (found == LIT_NO_MOVE) {
        found = find_ordering(run, delay->store->thread, delay->early + 1, 1, lit_order_releases);
        g_autofree char *other = found == LIT_NO_MOVE ? NULL : lit_call_words(run, lit_move(run, found));
        return other ? g_strdup_printf("%s cannot invalidate a copy in the cache of P%d.", other, reader) : NULL;
    }
    const LitMove *move = lit_move(run, found);
    g_autofree char *call = lit_call_words(run, move);
    g_autofree char *stored = lit_stored_words(run, delay->store);
    g_autofree char *reason = shortfall_of(delay, move, lit_order_acquires);
    if (found >= delay->late)
        return g_strdup_printf("%s comes too late: it acts only for the loads after it.", call);
    /* A thread may be seen to pass a barrier after another has left it and stored. */
    gboolean is_shared_barrier =
        lit_node_does(move->call, LIT_BARRIER) &&
        lit_threads_distance(run->test, reader, delay->store->thread) <= move->call->builtin->scope;
    if (!reason && (found < delay->early || is_shared_barrier))
        return g_strdup_printf("%s comes too early: %s has not arrived by then.", call, stored);
    reason = reason ? reason : why_not_released(delay, found);
    return g_strdup_printf("%s does not invalidate the stale copy: %s.", call, reason);
}

/* With all moves in the same order, only a delay can have given way, since the outcome cannot recur. */
static char *effect_on(const Delay *delay)
{
    const LitTracedRun *run = delay->run;
    g_autofree char *stored = lit_stored_words(run, delay->store);
    g_autofree char *name = lit_cell_name(run->test, delay->store->cell);
    g_autofree char *victim = lit_call_words(run, delay->victim);
    if (lit_traced_run_delays(run) > 1)
        return g_strdup("That would have drained a write buffer, or invalidated a stale copy, in time for at least one "
                        "of these steps.");
    if (delay->victim->kind == LIT_MOVE_UPDATE)
        return g_strdup_printf("That would have brought %s to %s in time.", stored, victim);
    int reader = delay->victim->thread;
    if (delay->victim->is_stale && find_ordering(run, reader, delay->late - 1, -1, lit_order_acquires) != LIT_NO_MOVE)
        return g_strdup_printf(
            "Then an acquire in P%d would have invalidated the stale copy of %s, so that %s had to fetch %s.", reader,
            name, victim, stored);
    if (delay->victim->is_stale)
        return g_strdup_printf("That would have invalidated the stale copy of %s, so that %s had to fetch %s.", name,
                               victim, stored);
    return g_strdup_printf("That would have drained %s from the write buffer before %s%s.", stored, victim,
                           delay->victim->kind == LIT_MOVE_STORE ? "" : ", and invalidated any stale copy");
}

static int changed_accesses(const LitAdvice *advice)
{
    int count = 0;
    for (guint c = 0; c < advice->changes->len; c++) {
        const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, c);
        count += change->kind == LIT_CHANGE_CALL && change->node->address;
    }
    return count;
}

static gboolean adds_barrier(const LitAdvice *advice)
{
    for (guint c = 0; c < advice->changes->len; c++) {
        const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, c);
        if (lit_change_adds(change) && change->is_barrier)
            return TRUE;
    }
    return FALSE;
}

/* A barrier may forbid an outcome by keeping the threads from ever passing their message, so it is the last resort.
 * The work of fences is the easiest to follow. */
static gboolean is_plainer(const LitAdvice *advice, const LitAdvice *other)
{
    return adds_barrier(advice) != adds_barrier(other) ? adds_barrier(other)
                                                       : changed_accesses(advice) < changed_accesses(other);
}

/* By the cheapest advice of the plainest. `delay` may be NULL. */
static char *cure_of(const LitTracedRun *run, const LitAnalysis *analysis, const Delay *delay)
{
    if (!run->test->proposition || !lit_state_is_sought(run->test, run->state))
        return NULL;
    g_autoptr(LitAdviceList) list = lit_advise(analysis, 0, time_for_advice, NULL);
    const LitAdvice *best = NULL;
    for (guint a = 0; list && list->finding == LIT_ADVICE_STRENGTHEN && a < list->advice->len; a++)
        if (!best || is_plainer(list->advice->pdata[a], best))
            best = list->advice->pdata[a];
    if (!best)
        return NULL;
    g_autofree char *changes = lit_advice_summary(run->test, best);
    g_autofree char *effect = delay && !adds_barrier(best) ? effect_on(delay) : NULL;
    return g_strdup_printf("The cure: %s. %s", changes,
                           effect ? effect : "The threads could then not have run like this.");
}

/* A store whose thread had loaded the cell before another thread's store to it. */
static char *lost_update(const LitTracedRun *run)
{
    for (int m = 0; m < lit_moves(run); m++) {
        const LitMove *load = lit_move(run, m);
        const LitMove *lost = NULL;
        for (int n = m + 1; n < lit_moves(run) && load->kind == LIT_MOVE_LOAD; n++) {
            const LitMove *next = lit_move(run, n);
            if (next->kind == LIT_MOVE_PASS || next->kind == LIT_MOVE_CLIMB || next->cell != load->cell)
                continue;
            if (next->thread != load->thread) {
                lost = lit_move_stores(next) ? next : lost;
                continue;
            }
            if (!lost || next->kind != LIT_MOVE_STORE)
                break;
            g_autofree char *stored = lit_stored_words(run, lost);
            return g_strdup_printf("P%d's %s falls between P%d's load and its store, and is overwritten. A "
                                   "read-modify-write, such as atomic_fetch_add, does both in one step.",
                                   lost->thread, stored, load->thread);
        }
    }
    return NULL;
}

static const char *why_no_waiting(const LitTracedRun *run)
{
    for (int m = 0; m < lit_moves(run); m++) {
        const LitMove *move = lit_move(run, m);
        if (move->kind == LIT_MOVE_PASS && lit_node_does(move->call, LIT_FENCE))
            return "A fence does not make its thread wait for another.";
        if (move->kind == LIT_MOVE_PASS && run->test->n_work_groups > 1)
            return "A barrier waits only for the threads of its own work-group.";
    }
    return NULL;
}

static char *remark_on_turns(const LitTracedRun *run)
{
    g_autofree char *lost = lost_update(run);
    const char *reason = lost ? lost : why_no_waiting(run);
    return g_strconcat("No write buffer or cache hid anything here, so no fence can prevent this run. The threads "
                       "just ran in this order.",
                       reason ? " " : "", reason, NULL);
}

void lit_add_remarks(GPtrArray *remarks, const LitTracedRun *run, const LitAnalysis *analysis)
{
    /* The last one, since a loop that waits may miss its flag a few times first, and no harm done. */
    int late = lit_moves(run) - 1;
    while (late >= 0 && lit_move(run, late)->ignored == LIT_NO_MOVE)
        late--;
    Delay delay = {.run = run, .late = late};
    if (late >= 0) {
        delay.victim = lit_move(run, late);
        delay.early = delay.victim->ignored;
        delay.store = lit_move(run, delay.early);
    }
    char *reason = late < 0                 ? remark_on_turns(run)
                   : delay.victim->is_stale ? why_not_invalidated(&delay)
                                            : why_not_drained(&delay);
    char *cure = cure_of(run, analysis, late < 0 ? NULL : &delay);
    if (reason)
        g_ptr_array_add(remarks, reason);
    if (cure)
        g_ptr_array_add(remarks, cure);
}
