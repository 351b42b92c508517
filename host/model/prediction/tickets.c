#include "model/prediction/tickets.h"

#include <string.h>

/* A bit for each location. */
typedef struct {
    guint64 asked;     /* an update's result is used */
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

static void find_writes(Writes *writes, const LitNode *code, gboolean is_operand, gboolean is_certain)
{
    for (const LitNode *node = code; node; node = node->next) {
        guint64 written = lit_node_written_locations(node);
        if (written &&
            (!is_certain || writes->may_have_returned || node->expected || has_computed_index(node->address)))
            writes->uncertain |= written;
        if (is_operand && lit_node_does(node, LIT_MODIFY))
            writes->asked |= written;
        writes->may_have_returned |= node->kind == LIT_NODE_RETURN;
        for (int c = 0; c < 3; c++)
            find_writes(writes, node->children[c], TRUE,
                        is_certain && !lit_node_is_loop(node) && (c == 0 || !branches(node)));
    }
}

static double count_choices(const LitTest *test)
{
    double choices = 1;
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        choices *= has_computed_index(node) ? test->locations[node->index].length + 1 : branches(node) ? 2 : 1;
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

static gboolean can_change_places(const LitTest *test, int a, int b)
{
    const LitThread *first = test->threads[a];
    const LitThread *second = test->threads[b];
    gboolean can = first->stage == second->stage && first->on_host == second->on_host;
    for (int o = 0; can && o < test->n_observed; o++)
        can = test->observed[o].thread != a && test->observed[o].thread != b;
    for (int t = 0; can && t < test->n_threads; t++)
        can = t == a || t == b || lit_threads_distance(test, a, t) == lit_threads_distance(test, b, t);
    return can && is_same_code(first->code, second->code);
}

void lit_tickets_find(LitTickets *tickets, const LitTest *test, double least_choices)
{
    *tickets = (LitTickets){.choices = count_choices(test)};
    Writes writes = {0};
    for (int t = 0; t < test->n_threads && tickets->choices > least_choices; t++) {
        writes.may_have_returned = FALSE;
        find_writes(&writes, test->threads[t]->code, FALSE, TRUE);
    }
    tickets->locations = writes.asked & ~writes.uncertain;
    for (int t = 0; t < test->n_threads && tickets->locations; t++) {
        int first = 0;
        while (first < t && !(lit_first_thread(tickets->equals[first]) == first && can_change_places(test, first, t)))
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
    int chosen = lit_first_thread(rivals);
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
