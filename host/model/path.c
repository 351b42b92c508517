/* Paths are found by walking the thread again and again, each time changing the last open choice. */
#include "model/path.h"

#include "model/loops.h"
#include "model/walk.h"

#include <string.h>

enum { MAX_STEPS = 1 << 20 };

typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_WAIT, FLOW_DROP } Flow;

typedef struct {
    LitWalk walk;
    LitPaths *result;
    GHashTable *loop_facts;
    int steps;
} Finder;

/* The state of the walk when a round of a loop began. */
typedef struct {
    int registers[LIT_MAX_REGISTERS];
    int first_event;
} Round;

/* What the rounds of one loop have done so far. */
typedef struct {
    int rounds, counted_rounds;
    gboolean idled;       /* the last round left no trace... */
    guint64 idle_changes; /* ...but for setting these registers afresh */
} LoopHistory;

static Flow run(Finder *f, const LitNode *code);

static gboolean test_condition(Finder *f, const LitNode *statement)
{
    return lit_walk_decide(&f->walk, lit_walk_evaluate(&f->walk, statement->condition));
}

static guint64 changed_registers(const LitWalk *walk, const Round *round)
{
    guint64 changed = 0;
    for (int r = 0; r < LIT_MAX_REGISTERS; r++) {
        const LitTerm *then = lit_walk_term(walk, round->registers[r]);
        const LitTerm *now = lit_walk_term(walk, walk->path->registers[r]);
        gboolean are_constants = then->kind == LIT_TERM_CONSTANT && now->kind == LIT_TERM_CONSTANT;
        if (are_constants ? then->value != now->value : then != now)
            changed |= 1ULL << r;
    }
    return changed;
}

static gboolean may_write_back(const LitEvent *event)
{
    const LitNode *call = event->node;
    LitOp op = call->builtin->op;
    gboolean always_changes = lit_node_does(call, LIT_MODIFY) &&
                              (op == LIT_OP_ADD || op == LIT_OP_SUBTRACT || op == LIT_OP_XOR) &&
                              call->operand->kind == LIT_NODE_CONSTANT && call->operand->value != 0;
    return event->read != LIT_NO_TERM && !always_changes;
}

/* Whether the round leaves no trace in memory, and hands the next one only what a comparison failed on. */
static gboolean is_idle(const LitWalk *walk, const Round *round, guint64 carried_changes)
{
    for (int e = round->first_event; e < (int)walk->path->events->len; e++) {
        const LitEvent *event = lit_walk_event(walk, e);
        if (lit_node_does(event->node, LIT_BARRIER) || (event->written != LIT_NO_TERM && !may_write_back(event)))
            return FALSE;
    }
    for (int r = 0; r < LIT_MAX_REGISTERS; r++) {
        const LitTerm *term = lit_walk_term(walk, walk->path->registers[r]);
        if (carried_changes >> r & 1 && (term->kind != LIT_TERM_READ || term->event < round->first_event ||
                                         !lit_walk_event(walk, term->event)->is_failed_compare))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_counting(const LitWalk *walk, guint64 tested_changes)
{
    for (int r = 0; r < LIT_MAX_REGISTERS; r++)
        if (tested_changes >> r & 1 && lit_walk_term(walk, walk->path->registers[r])->kind != LIT_TERM_CONSTANT)
            return FALSE;
    return tested_changes != 0;
}

/* Decides whether the path may go into another round. */
static Flow end_round(Finder *f, const LitNode *loop, const Round *round, LoopHistory *history)
{
    LitWalk *walk = &f->walk;
    const LitLoopFacts *facts = g_hash_table_lookup(f->loop_facts, loop);
    guint64 changes = changed_registers(walk, round) & facts->live;
    gboolean idled_before = history->idled;
    history->idled = is_idle(walk, round, changes & facts->carried);
    /* Of two like idle rounds the second alone has the same effect, and that path is walked too. */
    if (history->idled && idled_before && changes == history->idle_changes)
        return FLOW_DROP;
    history->idle_changes = changes;

    if (!history->idled && is_counting(walk, changes & facts->tested))
        history->counted_rounds++;
    else if (!history->idled || idled_before)
        history->rounds++;
    if (history->rounds + (loop->kind == LIT_NODE_DO) > LIT_MAX_ROUNDS ||
        history->counted_rounds > LIT_MAX_COUNTED_ROUNDS) {
        f->result->cut_loop = loop;
        return FLOW_DROP;
    }
    if (!history->idled)
        return FLOW_NEXT;

    gboolean retries = FALSE;
    for (int e = round->first_event; e < (int)walk->path->events->len; e++) {
        LitEvent *event = lit_walk_event(walk, e);
        event->must_write_back = event->written != LIT_NO_TERM;
        retries |= event->is_failed_compare && changes & facts->carried;
    }
    /* A retry with the value that it just saw needs nobody's help to end. */
    if (!retries && !f->result->waiting_loop)
        f->result->waiting_loop = loop;
    return lit_walk_choose(walk) ? FLOW_WAIT : FLOW_NEXT;
}

static Flow run_loop(Finder *f, const LitNode *loop)
{
    LoopHistory history = {0};
    for (;;) {
        Round round = {.first_event = (int)f->walk.path->events->len};
        memcpy(round.registers, f->walk.path->registers, sizeof round.registers);
        if (loop->kind == LIT_NODE_WHILE && !test_condition(f, loop))
            return FLOW_NEXT;
        Flow flow = run(f, loop->body);
        if (flow == FLOW_BREAK)
            return FLOW_NEXT;
        if (flow != FLOW_NEXT && flow != FLOW_CONTINUE)
            return flow;
        if (loop->step)
            lit_walk_evaluate(&f->walk, loop->step);
        if (loop->kind == LIT_NODE_DO && !test_condition(f, loop))
            return FLOW_NEXT;
        flow = f->walk.exceeded ? FLOW_DROP : end_round(f, loop, &round, &history);
        if (flow != FLOW_NEXT)
            return flow;
    }
}

static Flow run_statement(Finder *f, const LitNode *node)
{
    if (lit_node_is_loop(node))
        return run_loop(f, node);
    if (node->kind == LIT_NODE_IF)
        return run(f, test_condition(f, node) ? node->then : node->otherwise);
    if (node->kind == LIT_NODE_BREAK || node->kind == LIT_NODE_CONTINUE)
        return node->kind == LIT_NODE_BREAK ? FLOW_BREAK : FLOW_CONTINUE;
    lit_walk_evaluate(&f->walk, node);
    return FLOW_NEXT;
}

static Flow run(Finder *f, const LitNode *code)
{
    for (const LitNode *node = code; node; node = node->next) {
        if (++f->steps > MAX_STEPS) {
            f->walk.exceeded = "statements on the paths of one thread";
            f->walk.limit = MAX_STEPS;
        }
        Flow flow = f->walk.exceeded ? FLOW_DROP : run_statement(f, node);
        if (flow != FLOW_NEXT)
            return flow;
    }
    return FLOW_NEXT;
}

static void path_free(gpointer data)
{
    LitPath *path = data;
    g_array_unref(path->events);
    g_array_unref(path->terms);
    g_array_unref(path->guards);
    g_free(path);
}

static void walk_one_path(Finder *f)
{
    LitPath *path = g_new0(LitPath, 1);
    path->events = g_array_new(FALSE, FALSE, sizeof(LitEvent));
    path->terms = g_array_new(FALSE, FALSE, sizeof(LitTerm));
    path->guards = g_array_new(FALSE, FALSE, sizeof(LitGuard));
    f->walk.path = path;
    f->walk.before = LIT_NOTHING;
    f->walk.n_choices = 0;
    lit_walk_constant(&f->walk, 0, LIT_INT); /* term 0, which every register starts as */

    Flow flow = run(f, f->walk.test->threads[f->walk.thread]->code);
    path->is_waiting = flow == FLOW_WAIT;
    if (flow == FLOW_DROP)
        path_free(path);
    else
        g_ptr_array_add(f->result->paths, path);
}

static gboolean change_last_choice(GByteArray *choices)
{
    while (choices->len && choices->data[choices->len - 1])
        g_byte_array_set_size(choices, choices->len - 1);
    if (choices->len)
        choices->data[choices->len - 1] = TRUE;
    return choices->len > 0;
}

void lit_fail_too_big(const LitTest *test, LitPos pos, const char *what, int limit, GError **error)
{
    g_autofree char *cause =
        g_strdup_printf("the test is too big to check: it has more than the limit of %d %s", limit, what);
    g_autofree char *message = lit_source_locate(test->source, pos, cause);
    g_set_error_literal(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG, message);
}

gboolean lit_paths_find(LitPaths *paths, const LitTest *test, int thread, GError **error)
{
    *paths = (LitPaths){g_ptr_array_new_with_free_func(path_free)};
    g_autoptr(GByteArray) choices = g_byte_array_new();
    g_autoptr(GHashTable) loop_facts = lit_loop_facts(test, thread);
    Finder f = {{.test = test, .thread = thread, .choices = choices}, paths, loop_facts};
    int walks = 0;
    do {
        walk_one_path(&f);
        if (++walks > LIT_MAX_PATHS) {
            f.walk.exceeded = "paths through one thread";
            f.walk.limit = LIT_MAX_PATHS;
        }
    } while (!f.walk.exceeded && change_last_choice(choices));

    if (f.walk.exceeded)
        lit_fail_too_big(test, test->threads[thread]->pos, f.walk.exceeded, f.walk.limit, error);
    return !f.walk.exceeded;
}

void lit_paths_clear(LitPaths *paths)
{
    g_clear_pointer(&paths->paths, g_ptr_array_unref);
}
