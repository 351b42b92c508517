#include "trace/trace.h"

#include "explain/question.h"
#include "syntax/needs.h"
#include "text/text.h"
#include "trace/words.h"

enum {
    LEAST_RUNS = 4 * LIT_LOGGED_RUNS, /* to choose from */
    MOST_RUNS = 64 * LIT_LOGGED_RUNS,
    MOST_MOVES = 40,
};

static const char *const kinds[LIT_MOVE_KINDS] = {"store", "load", "update", "drain", "pass"};

/* The fewer delays, the surer it is that each bears on the outcome. A write buffer is easier to picture than a cache,
 * a thread's own than its work-group's, and that than a sub-group's. */
static int difficulty_of(const LitTracedRun *run)
{
    enum { STEP = 2, STALE = 5, DELAY = STEP * MOST_MOVES };
    static const int of_place[SIM_LEVELS] = {[SIM_GROUP] = 1, [SIM_SUB_GROUP] = 6};
    int difficulty = STEP * lit_moves(run) + DELAY * lit_traced_run_delays(run);
    for (int m = 0; m < lit_moves(run); m++) {
        const LitMove *move = lit_move(run, m);
        difficulty += STALE * move->is_stale + of_place[move->level] + of_place[move->hidden_at];
    }
    return difficulty;
}

typedef struct {
    const LitTraceSource *source;
    const LitProp *goal; /* or NULL for any outcome */
    guint runs;
    LitTracedRun *best;
} Search;

static void consider_runs(Search *search, GBytes *log)
{
    size_t size = 0;
    const SimEvent *next = g_bytes_get_data(log, &size);
    for (const SimEvent *end = next + size / sizeof *next; next < end;) {
        g_autoptr(LitTracedRun) run = lit_traced_run_read(search->source, &next, end);
        search->runs += run != NULL;
        if (!run || (search->goal && !lit_prop_holds(search->goal, run->state)) ||
            (search->best && difficulty_of(search->best) <= difficulty_of(run)))
            continue;
        g_clear_pointer(&search->best, lit_traced_run_free);
        search->best = g_steal_pointer(&run);
    }
}

static gboolean search_runs(Search *search, LitWorker *worker, const LitDeviceInfo *device, GError **error)
{
    if (!lit_worker_build(worker, device, (LitBuild){.source = search->source->text, .language = device->language},
                          error))
        return FALSE;
    LitLoggedRuns runs = search->source->runs;
    for (; runs.first_run < (search->best ? LEAST_RUNS : MOST_RUNS); runs.first_run += LIT_LOGGED_RUNS) {
        g_autoptr(GBytes) log = lit_worker_log(worker, &runs, error);
        if (!log)
            return FALSE;
        consider_runs(search, log);
    }
    return TRUE;
}

static void clear_step(gpointer step)
{
    g_free(((LitTraceStep *)step)->text);
}

/* Takes the heading. */
static LitTrace *empty_trace(char *heading)
{
    LitTrace *trace = g_new0(LitTrace, 1);
    trace->heading = heading;
    trace->steps = g_array_new(FALSE, FALSE, sizeof(LitTraceStep));
    g_array_set_clear_func(trace->steps, clear_step);
    trace->remarks = g_ptr_array_new_with_free_func(g_free);
    return trace;
}

static LitTrace *trace_of(const LitTracedRun *run, const LitAnalysis *analysis)
{
    char *state = lit_state_text(run->test, run->state);
    LitTrace *trace = empty_trace(g_strdup_printf("One run on the simulated GPU that gave %s, step by step:", state));
    trace->state = state;
    for (int m = 0; m < lit_moves(run); m++) {
        const LitMove *move = lit_move(run, m);
        LitTraceStep step = {.text = lit_move_text(run, m),
                             .kind = kinds[move->kind],
                             .thread = move->thread,
                             .pos = move->call ? move->call->pos : 0};
        if (step.text)
            g_array_append_val(trace->steps, step);
    }
    /* Only a faulty machine gives such an outcome, and the remarks rest on the rules of a sound one. */
    if (lit_classify(analysis, run->state) == LIT_FORBIDDEN)
        g_ptr_array_add(trace->remarks, g_strdup("The model forbids this outcome, so the machine is at fault."));
    else
        lit_add_remarks(trace->remarks, run, analysis);
    return trace;
}

LitTrace *lit_trace_new(LitWorker *worker, const LitDeviceInfo *device, const LitAnalysis *analysis,
                        const char *outcome, GError **error)
{
    const LitTest *test = analysis->test;
    g_autoptr(LitQuestion) question = lit_question_new(test, outcome, error);
    if (!question)
        return NULL;
    const char *obstacle = lit_trace_obstacle(test);
    if (obstacle)
        return empty_trace(g_strdup_printf("There is no trace of the simulated GPU: %s.", obstacle));
    LitFeatures missing = lit_test_needs(test) & ~device->features;
    g_autofree char *lack = missing ? lit_features_text(missing) : NULL;
    if (lack)
        return empty_trace(g_strdup_printf("There is no trace of the simulated GPU: its profile lacks %s.", lack));

    g_auto(LitTraceSource) source = lit_trace_source(test);
    Search search = {.source = &source, .goal = question->goal};
    gboolean ok = search_runs(&search, worker, device, error);
    g_autoptr(LitTracedRun) run = search.best;
    if (!ok)
        return NULL;
    if (!search.runs)
        return empty_trace(
            g_strdup("There is no trace of the simulated GPU: in every run, a thread waited or looped too long."));
    if (!run)
        return empty_trace(g_strdup_printf("There is no trace: the simulated GPU did not give this outcome in %s runs.",
                                           lit_grouped(search.runs).text));
    if (lit_moves(run) > MOST_MOVES)
        return empty_trace(g_strdup_printf("There is no trace of the simulated GPU: the simplest run with this outcome "
                                           "has %d steps, and a trace at most %d.",
                                           lit_moves(run), MOST_MOVES));
    return trace_of(run, analysis);
}

void lit_trace_free(LitTrace *trace)
{
    g_free(trace->state);
    g_free(trace->heading);
    g_array_unref(trace->steps);
    g_ptr_array_unref(trace->remarks);
    g_free(trace);
}
