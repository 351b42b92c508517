#include "model/prediction/tickets.h"

#include "model/reduction.h"

#include <string.h>

/* A bit for each location. */
typedef struct {
    const LitTest *test;
    guint64 updated;
    guint64 heeded;    /* by the thread so far */
    guint64 uncertain; /* a write may or may not be made, so it could give rise to itself through a ticket */
    gboolean may_have_returned;
} Writes;

static gboolean has_computed_index(const LitNode *node)
{
    return node->kind == LIT_NODE_ADDRESS && node->element && node->element->kind != LIT_NODE_CONSTANT;
}

static gboolean branches(const LitNode *node)
{
    return lit_node_has_block(node) || node->kind == LIT_NODE_CHOICE ||
           (node->kind == LIT_NODE_OPERATOR && (node->op == LIT_OP_AND_THEN || node->op == LIT_OP_OR_ELSE));
}

/* The locations whose values the code may use. */
static guint64 heeded_by(const LitNode *node, gboolean is_operand)
{
    guint64 heeded =
        is_operand && lit_node_is_access(node) && !lit_node_does(node, LIT_STORE) ? 1ULL << node->address->index : 0;
    heeded |= node->kind == LIT_NODE_CALL && node->expected ? G_MAXUINT64 : 0;
    for (int c = 0; c < 3; c++)
        for (const LitNode *child = node->children[c]; child; child = child->next)
            heeded |= heeded_by(child, c == 0 || !lit_node_has_block(node));
    return heeded;
}

/* A write that depends only on earlier values of its own cell comes after those in any execution. */
static gboolean follows_its_causes(const Writes *writes, const LitNode *write)
{
    return writes->test->locations[write->address->index].length == 1 &&
           !(writes->heeded & ~(1ULL << write->address->index));
}

static void find_writes(Writes *writes, const LitNode *node, gboolean is_certain)
{
    guint64 written = lit_node_written_locations(node);
    is_certain &= !writes->may_have_returned;
    if (written && !(is_certain && !node->expected && !has_computed_index(node->address)) &&
        !follows_its_causes(writes, node))
        writes->uncertain |= written;
    writes->updated |= lit_node_does(node, LIT_MODIFY) ? written : 0;
    writes->may_have_returned |= node->kind == LIT_NODE_RETURN;
    for (int c = 0; c < 3; c++)
        for (const LitNode *child = node->children[c]; child; child = child->next)
            find_writes(writes, child, is_certain && !lit_node_is_loop(node) && (c == 0 || !branches(node)));
}

static guint64 find_counters(const LitTest *test)
{
    Writes writes = {.test = test};
    guint64 asked = 0;
    for (int t = 0; t < test->n_threads; t++) {
        writes.heeded = 0;
        writes.may_have_returned = FALSE;
        for (const LitNode *statement = test->threads[t]->code; statement; statement = statement->next) {
            writes.heeded |= heeded_by(statement, FALSE);
            find_writes(&writes, statement, TRUE);
        }
        asked |= writes.heeded;
    }
    return asked & writes.updated & ~writes.uncertain;
}

/* A loop counts for a few rounds. */
static double count_choices(const LitTest *test, const LitNode *code)
{
    double choices = 1;
    for (const LitNode *node = code; node; node = node->next) {
        double own = has_computed_index(node) ? test->locations[node->index].length + 1 : branches(node) ? 2 : 1;
        for (int c = 0; c < 3; c++)
            own *= count_choices(test, node->children[c]);
        choices *= lit_node_is_loop(node) ? own * own : own;
    }
    return choices;
}

static gboolean nodes_are_alike(const LitNode *a, const LitNode *b)
{
    return a->kind == b->kind && a->type == b->type && a->value == b->value && a->index == b->index && a->op == b->op &&
           a->builtin == b->builtin && a->order == b->order && a->failure_order == b->failure_order &&
           a->scope == b->scope && a->flags == b->flags && g_strcmp0(a->label, b->label) == 0;
}

static gboolean is_same_code(const LitNode *a, const LitNode *b)
{
    for (; a && b; a = a->next, b = b->next) {
        if (!nodes_are_alike(a, b))
            return FALSE;
        for (int c = 0; c < 3; c++)
            if (!is_same_code(a->children[c], b->children[c]))
                return FALSE;
    }
    return a == b;
}

static gboolean can_change_places(const LitTest *test, int a, int b, gboolean are_uniform)
{
    const LitThread *first = test->threads[a];
    const LitThread *second = test->threads[b];
    gboolean can = first->stage == second->stage && first->on_host == second->on_host &&
                   lit_are_observed_alike(test, a, b, are_uniform);
    for (int t = 0; can && t < test->n_threads; t++)
        can = t == a || t == b || lit_threads_distance(test, a, t) == lit_threads_distance(test, b, t);
    return can && is_same_code(first->code, second->code);
}

void lit_tickets_find(LitTickets *tickets, const LitTest *test, double least_choices, gboolean are_uniform)
{
    *tickets = (LitTickets){.choices = 1};
    for (int t = 0; t < test->n_threads; t++)
        tickets->choices *= count_choices(test, test->threads[t]->code);
    tickets->locations = tickets->choices > least_choices ? find_counters(test) : 0;
    for (int t = 0; t < test->n_threads && tickets->locations; t++) {
        int first = 0;
        while (first < t &&
               !(lit_first_thread(tickets->equals[first]) == first && can_change_places(test, first, t, are_uniform)))
            first++;
        LitThreads equals = tickets->equals[first] | LIT_THREAD(t);
        for (LitThreads left = equals; left; left &= left - 1)
            tickets->equals[lit_first_thread(left)] = equals;
    }
}

void lit_tickets_rewind(LitTickets *tickets)
{
    tickets->n_turns = 0;
    tickets->served = 0;
    tickets->cases = 1;
}

int lit_tickets_serve(LitTickets *tickets, LitThreads rivals)
{
    int turn = tickets->n_turns++;
    int chosen = 0;
    int alike_to_chosen = 1;
    tickets->options[turn] = 0;
    for (LitThreads left = rivals; left;) {
        int t = lit_first_thread(left);
        LitThreads alike =
            tickets->served & LIT_THREAD(t) ? LIT_THREAD(t) : tickets->equals[t] & left & ~tickets->served;
        left &= ~alike;
        if (tickets->options[turn]++ == tickets->taken[turn]) {
            chosen = t;
            alike_to_chosen = __builtin_popcountll(alike);
        }
    }
    tickets->served |= LIT_THREAD(chosen);
    tickets->cases *= (double)__builtin_popcountll(rivals) / alike_to_chosen;
    return chosen;
}

gboolean lit_tickets_next_case(LitTickets *tickets)
{
    for (int turn = tickets->n_turns; turn--; tickets->taken[turn] = 0)
        if (++tickets->taken[turn] < tickets->options[turn])
            return TRUE;
    return FALSE;
}

void lit_tickets_first_case(LitTickets *tickets)
{
    memset(tickets->taken, 0, sizeof tickets->taken);
}

void lit_tickets_spread(const LitTickets *tickets, const LitTest *test, GHashTable *nodes)
{
    for (int a = 0; a < test->n_threads; a++) {
        for (LitThreads left = tickets->equals[a] & ~LIT_THREAD(a); left; left &= left - 1) {
            g_autoptr(GPtrArray) mine = lit_nodes(test->threads[a]->code);
            g_autoptr(GPtrArray) theirs = lit_nodes(test->threads[lit_first_thread(left)]->code);
            for (guint n = 0; n < mine->len; n++)
                if (g_hash_table_contains(nodes, mine->pdata[n]))
                    g_hash_table_add(nodes, theirs->pdata[n]);
        }
    }
}
