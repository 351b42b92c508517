#include "trace/run.h"

static const LitMove blank = {.thread = -1, .store = LIT_NO_MOVE, .ignored = LIT_NO_MOVE};

typedef struct {
    const LitTraceSource *source;
    LitTracedRun *run;
    LitThreads started;
    int ended;    /* threads */
    LitMove load; /* what is known of the next one */
} Reader;

static int thread_of(const Reader *reader, const SimEvent *event)
{
    for (int t = 0; t < reader->run->test->n_threads; t++)
        if (reader->source->items[t] == event->item && reader->started & LIT_THREAD(t))
            return t;
    return -1;
}

static int store_of(const LitTracedRun *run, guint64 write)
{
    int m = lit_moves(run) - 1;
    while (m >= 0 && !(lit_move_stores(lit_move(run, m)) && lit_move(run, m)->write == write))
        m--;
    return m;
}

/* The thread's last move, if its call has not ended yet. */
static LitMove *open_move(const LitTracedRun *run, int thread)
{
    for (int m = lit_moves(run) - 1; m >= 0; m--) {
        LitMove *move = lit_move(run, m);
        if (move->thread == thread && move->kind != LIT_MOVE_CLIMB)
            return move->call ? NULL : move;
    }
    return NULL;
}

static void end_call(const Reader *reader, int thread, const LitNode *call)
{
    LitMove pass = blank;
    pass.kind = LIT_MOVE_PASS;
    pass.thread = thread;
    if (!call->address)
        g_array_append_val(reader->run->moves, pass);
    for (int m = 0; m < lit_moves(reader->run); m++) {
        LitMove *move = lit_move(reader->run, m);
        move->call = move->thread == thread && !move->call ? call : move->call;
    }
}

static void read_note(Reader *reader, const SimEvent *event)
{
    if (event->offset == LIT_NOTE_START)
        reader->started |= LIT_THREAD(event->value);
    else if (event->offset == LIT_NOTE_CALL)
        end_call(reader, thread_of(reader, event), reader->source->nodes->pdata[event->value]);
    else if (event->offset == LIT_NOTE_END)
        reader->ended++;
    else
        reader->run->state[event->offset - LIT_NOTE_OBSERVED] = (LitValue)event->value;
}

static void read_access(Reader *reader, const SimEvent *event, int thread)
{
    LitTracedRun *run = reader->run;
    LitMove *last = open_move(run, thread);
    LitMove move = reader->load;
    reader->load = blank;
    move.thread = thread;
    move.cell = (int)(event->offset / sizeof(guint64)) % run->test->n_cells;
    move.mask = event->mask;
    if (event->kind != SIM_EVENT_STORE) {
        move.kind = event->kind == SIM_EVENT_LOAD ? LIT_MOVE_LOAD : LIT_MOVE_UPDATE;
        move.loaded = event->value;
        /* A compare-exchange looks first, to learn whether it is only a load. That is the last move but for climbs. */
        if (move.kind == LIT_MOVE_UPDATE && last && last->cell == move.cell)
            g_array_remove_index(run->moves, (guint)(last - lit_move(run, 0)));
        g_array_append_val(run->moves, move);
        return;
    }
    if (!last || last->kind != LIT_MOVE_UPDATE || last->write) {
        move.kind = LIT_MOVE_STORE;
        g_array_append_val(run->moves, move);
        last = lit_move(run, lit_moves(run) - 1);
    }
    last->stored = event->value;
    last->level = event->level;
    last->write = event->write;
}

static void read_event(Reader *reader, const SimEvent *event)
{
    LitTracedRun *run = reader->run;
    int thread = thread_of(reader, event);
    int store = event->write ? store_of(run, event->write) : LIT_NO_MOVE;
    if (event->kind == SIM_EVENT_NOTE) {
        read_note(reader, event);
    } else if (event->kind == SIM_EVENT_LOAD || event->kind == SIM_EVENT_UPDATE || event->kind == SIM_EVENT_STORE) {
        if (thread >= 0)
            read_access(reader, event, thread);
    } else if (store == LIT_NO_MOVE || (thread < 0 && event->kind != SIM_EVENT_CLIMB)) {
        return;
    } else if (event->kind == SIM_EVENT_CLIMB) {
        LitMove climb = blank;
        climb.kind = LIT_MOVE_CLIMB;
        climb.cell = lit_move(run, store)->cell;
        climb.level = event->level;
        climb.store = store;
        g_array_append_val(run->moves, climb);
    } else if (event->kind == SIM_EVENT_DRAIN) {
        lit_move(run, lit_moves(run) - 1)->thread = thread;
    } else if (event->kind == SIM_EVENT_FORWARD) {
        reader->load.store = store;
    } else if (reader->load.ignored == LIT_NO_MOVE) {
        reader->load.ignored = store;
        reader->load.is_stale = event->kind == SIM_EVENT_STALE;
        reader->load.hidden_at = event->level;
    }
}

gboolean lit_move_fails(const LitTracedRun *run, const LitMove *move)
{
    return move->kind == LIT_MOVE_LOAD && lit_builtin_compares(move->call->builtin) &&
           lit_cell_location(run->test, move->cell) == &run->test->locations[move->call->address->index];
}

gboolean lit_move_arrives(const LitTracedRun *run, const LitMove *move)
{
    SimLevel home = lit_cell_location(run->test, move->cell)->space == LIT_LOCAL ? SIM_GROUP : SIM_DEVICE;
    return (lit_move_stores(move) || move->kind == LIT_MOVE_CLIMB) && move->level == home;
}

/* Finds the final values of the cells, and the stores that overtook others. */
static void settle(LitTracedRun *run, const LitLoggedRuns *runs)
{
    LitLoggedRuns memory = *runs;
    int newest[LIT_MAX_RUN_CELLS] = {0};
    for (int m = 0; m < lit_moves(run); m++) {
        const LitMove *move = lit_move(run, m);
        if (!lit_move_arrives(run, move))
            continue;
        int made = move->kind == LIT_MOVE_CLIMB ? move->store : m;
        const LitMove *store = lit_move(run, made);
        memory.initial[move->cell] = (memory.initial[move->cell] & ~store->mask) | store->stored;
        if (made < newest[move->cell] && lit_move(run, newest[move->cell])->ignored == LIT_NO_MOVE)
            lit_move(run, newest[move->cell])->ignored = made;
        newest[move->cell] = MAX(newest[move->cell], made);
    }
    for (int o = 0; o < run->test->n_observed; o++) {
        const LitObserved *observed = &run->test->observed[o];
        LitValue bits = observed->thread < 0 ? (LitValue)memory.initial[observed->index] : run->state[o];
        run->state[o] = lit_observed_value(run->test, o, bits);
    }
}

LitTracedRun *lit_traced_run_read(const LitTraceSource *source, const SimEvent **next, const SimEvent *end)
{
    g_autoptr(LitTracedRun) run = g_new0(LitTracedRun, 1);
    run->test = source->test;
    run->moves = g_array_new(FALSE, FALSE, sizeof(LitMove));
    Reader reader = {.source = source, .run = run, .load = blank};
    for (; *next < end && (*next)->kind != SIM_EVENT_END; ++*next)
        read_event(&reader, *next);
    if (*next == end)
        return NULL;
    ++*next;
    settle(run, &source->runs);
    return reader.ended < run->test->n_threads ? NULL : g_steal_pointer(&run);
}

void lit_traced_run_free(LitTracedRun *run)
{
    g_array_unref(run->moves);
    g_free(run);
}

int lit_traced_run_delays(const LitTracedRun *run)
{
    int delays = 0;
    for (int m = 0; m < lit_moves(run); m++)
        delays += lit_move(run, m)->ignored != LIT_NO_MOVE;
    return delays;
}
