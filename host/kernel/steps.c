#include "kernel/steps.h"

#include "kernel/launch.h"
#include "kernel/outline.h"
#include "kernel/waits.h"

/* Of harness.cl, rounded up. Most are reads of the plan. */
enum {
    ITEM_STEPS = 80,
    CHUNK_STEPS = 16,
    ROW_STEPS = 14,
    CELL_STEPS = 8, /* to preload, move or gather one */
    RESULT_STEPS = 4,
    REPORT_STEPS = 32, /* to digest one, besides its rows */
    BARRIER_STEPS = 4,
    SPIN_STEPS = 2, /* also of a round of idling, and of an access of noise */
};

static LitTestSteps steps_of(const LitNode *code, gboolean is_steered);

static LitTestSteps steps_of_node(const LitNode *node, gboolean is_steered)
{
    /* A walk takes a round of its own for each part of a branch or a loop. */
    gboolean decides = is_steered && lit_node_has_block(node) && lit_statement_steers(node);
    LitTestSteps steps = {.once = (guint)(node->kind == LIT_NODE_CALL),
                          .barriers = lit_node_does(node, LIT_BARRIER) || decides};
    /* A shared `expected` is read and written back. */
    steps.once += lit_node_is_access(node) && node->expected && node->expected->kind == LIT_NODE_ADDRESS ? 2 : 0;
    steps.once += lit_node_is_loop(node) ? 1 : 0;
    steps.once += decides ? 3 : 0;
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++) {
        LitTestSteps child = steps_of(node->children[c], is_steered);
        steps.once += child.once;
        steps.barriers += child.barriers;
        steps.round = MAX(steps.round, child.round);
        steps.barriers_in_round = MAX(steps.barriers_in_round, child.barriers_in_round);
    }
    if (lit_node_is_loop(node)) {
        steps.round = steps.once;
        steps.barriers_in_round = steps.barriers;
    }
    return steps;
}

static LitTestSteps steps_of(const LitNode *code, gboolean is_steered)
{
    LitTestSteps sum = {0};
    for (const LitNode *node = code; node; node = node->next) {
        LitTestSteps steps = steps_of_node(node, is_steered);
        steps.once += sum.once;
        steps.barriers += sum.barriers;
        sum = lit_most_steps(sum, steps);
    }
    return sum;
}

LitTestSteps lit_most_steps(LitTestSteps a, LitTestSteps b)
{
    return (LitTestSteps){.once = MAX(a.once, b.once),
                          .round = MAX(a.round, b.round),
                          .barriers = MAX(a.barriers, b.barriers),
                          .barriers_in_round = MAX(a.barriers_in_round, b.barriers_in_round),
                          .waits = a.waits || b.waits};
}

LitTestSteps lit_test_steps(const LitTest *test)
{
    gboolean is_steered = lit_test_is_steered(test);
    LitTestSteps sum = {.once = RESULT_STEPS * (guint)(test->n_observed + test->n_threads),
                        .waits = lit_waiting_threads(test) > 0};
    for (int t = 0; t < test->n_threads; t++) {
        LitTestSteps steps = steps_of(test->threads[t]->code, is_steered);
        steps.once += sum.once;
        steps.round += sum.round;
        sum = lit_most_steps(sum, steps);
    }
    return sum;
}

LitLaunchSteps lit_launch_steps(const LitLaunch *launch, LitTestSteps test)
{
    const LitPlan *plan = &launch->plan;
    guint64 items = (guint64)launch->slots * (guint64)launch->lanes;
    guint64 groups = (guint64)plan->clusters * plan->cluster_groups;
    guint64 stressing_groups = launch->groups - groups;
    guint64 noisy_items = lit_noisy_items(launch);
    guint64 rounds = LIT_LEAST_ROUNDS + plan->refill;

    /* Every work-item passes the barriers of every test group, whether it plays or not. */
    guint64 barriers = (test.barriers + 1 + rounds * test.barriers_in_round) * plan->cluster_groups;
    guint64 in_lockstep = plan->lockstep ? items * plan->chunk * barriers * BARRIER_STEPS : 0;
    guint64 rendezvous = SPIN_STEPS * (LIT_LEAST_ROUNDS + plan->parties + (guint64)plan->refill * plan->chunk);
    guint64 chunk = items * (CHUNK_STEPS + CELL_STEPS * (guint64)plan->n_cells) + in_lockstep + rendezvous;
    guint64 rows = plan->cluster_groups * (guint64)launch->slots * ROW_STEPS;
    guint64 cells = (guint64)CELL_STEPS * plan->n_cells * plan->cell_words;
    guint64 instance = test.once + rounds * test.round + rows / MIN(plan->step, LIT_THINNING / 2) + cells;

    guint64 own_noise = SPIN_STEPS * (plan->lag + noisy_items * (plan->skew + 2ULL * plan->pre_stress));
    guint64 stress = MIN(noisy_items + plan->stress_lines, items) * (CHUNK_STEPS + SPIN_STEPS * 2ULL * plan->stress);
    guint64 outlines = groups * items * test.barriers_in_round * BARRIER_STEPS;
    guint64 starting = launch->groups * items * (ITEM_STEPS + CELL_STEPS * (guint64)plan->n_gathered);
    guint64 playing = groups * plan->chunks * chunk + plan->count * instance;
    guint64 report = REPORT_STEPS + (guint64)ROW_STEPS * (plan->trades ? plan->cluster_groups : 1);
    guint64 closing = launch->groups * items * (guint64)launch->n_stages * report + plan->count * cells;
    return (LitLaunchSteps){.play = starting + MAX(playing, closing),
                            .noise = plan->chunks * (groups * own_noise + stressing_groups * stress),
                            .spin = groups * SPIN_STEPS,
                            .loop = (guint64)plan->clusters * plan->active_lanes * test.round + outlines};
}
