#include "kernel/outline.h"

#include "syntax/real.h"

typedef gboolean (*NodeTest)(const LitNode *node);

static gboolean is_barrier(const LitNode *node)
{
    return lit_node_does(node, LIT_BARRIER);
}

gboolean lit_is_sub_group_barrier(const LitNode *node)
{
    return is_barrier(node) && node->builtin->scope == LIT_SUB_GROUP;
}

static gboolean is_return(const LitNode *node)
{
    return node->kind == LIT_NODE_RETURN;
}

static int count_in_code(const LitNode *code, NodeTest is_wanted);

/* In one statement or expression, without those that follow it. */
static int count_in(const LitNode *node, NodeTest is_wanted)
{
    int count = is_wanted(node) != FALSE;
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        count += count_in_code(node->children[c], is_wanted);
    return count;
}

static int count_in_code(const LitNode *code, NodeTest is_wanted)
{
    int count = 0;
    for (const LitNode *node = code; node; node = node->next)
        count += count_in(node, is_wanted);
    return count;
}

static int nested_barriers(const LitThread *thread)
{
    int nested = 0;
    for (const LitNode *node = thread->code; node; node = node->next)
        nested += is_barrier(node) ? 0 : count_in(node, is_barrier);
    return nested;
}

/* Each sub-group has barriers of its own. */
static gboolean sub_groups_differ(const LitTest *test, int a, int b)
{
    return lit_threads_distance(test, a, b) == LIT_WORK_GROUP &&
           count_in_code(test->threads[a]->code, lit_is_sub_group_barrier) !=
               count_in_code(test->threads[b]->code, lit_is_sub_group_barrier);
}

gboolean lit_thread_returns(const LitThread *thread)
{
    return count_in_code(thread->code, is_return) > 0;
}

gboolean lit_test_is_steered(const LitTest *test)
{
    if (!lit_test_has_barriers(test))
        return FALSE;
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        if (nested_barriers(thread) || (!thread->on_host && lit_thread_returns(thread)))
            return TRUE;
        int other = t - 1;
        while (other >= 0 && test->threads[other]->work_group != thread->work_group)
            other--;
        if (other >= 0 && sub_groups_differ(test, other, t))
            return TRUE;
    }
    return FALSE;
}

static gboolean statement_jumps(const LitNode *node, LitNodeKind jump)
{
    return node->kind == jump ||
           (node->kind == LIT_NODE_IF && (lit_code_jumps(node->then, jump) || lit_code_jumps(node->otherwise, jump)));
}

gboolean lit_code_jumps(const LitNode *code, LitNodeKind jump)
{
    while (code && !statement_jumps(code, jump))
        code = code->next;
    return code != NULL;
}

gboolean lit_statement_steers(const LitNode *statement)
{
    return count_in(statement, is_barrier) || count_in(statement, is_return) ||
           statement_jumps(statement, LIT_NODE_BREAK) || statement_jumps(statement, LIT_NODE_CONTINUE);
}

typedef struct {
    guint64 named, set;
} Registers;

static void add_registers(Registers *registers, const LitNode *node)
{
    if (node->kind == LIT_NODE_REGISTER || node->kind == LIT_NODE_ASSIGN)
        registers->named |= 1ULL << node->index;
    if (node->kind == LIT_NODE_ASSIGN)
        registers->set |= 1ULL << node->index;
    if (lit_node_does(node, LIT_COMPARE_EXCHANGE) && node->expected->kind == LIT_NODE_REGISTER)
        registers->set |= 1ULL << node->expected->index;
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        for (const LitNode *child = node->children[c]; child; child = child->next)
            add_registers(registers, child);
}

/* A condition of the outline, or a statement between its barriers and conditions. */
typedef struct {
    Registers registers;
    gboolean is_condition, is_arithmetic;
} Piece;

const LitCell *lit_outline_input(const LitOutline *outline, const LitNode *node)
{
    if (!lit_node_does(node, LIT_LOAD) || outline->written >> node->address->index & 1)
        return NULL;
    const LitLocation *location = &outline->test->locations[node->address->index];
    const LitNode *element = node->address->element;
    LitValue index = !element ? 0 : element->kind == LIT_NODE_CONSTANT ? element->value : -1;
    gboolean is_whole_cell = index >= 0 && index < location->length && node->type == location->type;
    return is_whole_cell ? &outline->test->cells[location->first_cell + index] : NULL;
}

static gboolean is_arithmetic(const LitOutline *outline, const LitNode *node)
{
    if (lit_node_has_block(node) || lit_is_real(node->type))
        return FALSE;
    if (node->kind == LIT_NODE_CALL)
        return lit_outline_input(outline, node) != NULL;
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        if (node->children[c] && !is_arithmetic(outline, node->children[c]))
            return FALSE;
    return TRUE;
}

static Piece piece_of(const LitOutline *outline, const LitNode *node, gboolean is_condition)
{
    Piece piece = {.is_condition = is_condition, .is_arithmetic = is_arithmetic(outline, node)};
    add_registers(&piece.registers, node);
    return piece;
}

static void list_pieces(GArray *pieces, const LitOutline *outline, const LitNode *code, const LitNode *end)
{
    for (const LitNode *node = code; node != end; node = node->next) {
        gboolean opens = lit_node_has_block(node) && lit_statement_steers(node);
        Piece piece = piece_of(outline, opens ? node->condition : node, opens);
        g_array_append_val(pieces, piece);
        for (size_t c = 1; c < G_N_ELEMENTS(node->children) && opens; c++)
            list_pieces(pieces, outline, node->children[c], NULL);
    }
}

static gboolean follows_from(Piece piece, guint64 registers)
{
    return piece.is_arithmetic && !(piece.registers.named & ~registers);
}

static guint64 find_counters(const GArray *pieces)
{
    const Piece *first = (const Piece *)pieces->data;
    guint64 known = G_MAXUINT64;
    for (guint64 before = 0; known != before;) {
        before = known;
        for (guint p = 0; p < pieces->len; p++)
            known &= follows_from(first[p], known) ? G_MAXUINT64 : ~first[p].registers.set;
    }
    guint64 needed = 0;
    for (guint64 before = G_MAXUINT64; needed != before;) {
        before = needed;
        for (guint p = 0; p < pieces->len; p++)
            if (follows_from(first[p], known) && (first[p].is_condition || first[p].registers.set & needed))
                needed |= first[p].registers.named;
    }
    return needed;
}

LitOutline lit_outline_of(const LitTest *test, const LitThread *thread)
{
    LitOutline outline = {.test = test, .thread = thread, .end = thread->code};
    for (int t = 0; t < test->n_threads; t++)
        outline.written |= lit_written_locations(test->threads[t]->code);
    for (const LitNode *node = thread->code; node; node = node->next)
        if (count_in(node, is_barrier))
            outline.end = node->next;
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    list_pieces(pieces, &outline, thread->code, outline.end);
    outline.counters = find_counters(pieces);
    return outline;
}

gboolean lit_outline_knows(const LitOutline *outline, const LitNode *expression)
{
    return follows_from(piece_of(outline, expression, TRUE), outline->counters);
}

gboolean lit_outline_counts(const LitOutline *outline, const LitNode *statement)
{
    return (piece_of(outline, statement, FALSE).registers.set & outline->counters) != 0;
}

/* Barriers in loops and branches come first, so that they reach the driver as such. */
int lit_outline_leader(const LitTest *test, int test_group)
{
    int leader = -1;
    int best = -1;
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        if (thread->work_group != test_group)
            continue;
        int rank = 2 * (count_in_code(thread->code, lit_is_sub_group_barrier) > 0) + (nested_barriers(thread) > 0);
        leader = rank > best ? t : leader;
        best = MAX(best, rank);
    }
    return leader;
}

gboolean lit_test_has_decisions(const LitTest *test)
{
    gboolean has_decision = FALSE;
    for (int group = 0; group < test->n_work_groups; group++) {
        LitOutline outline = lit_outline_of(test, test->threads[lit_outline_leader(test, group)]);
        g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
        list_pieces(pieces, &outline, outline.thread->code, outline.end);
        for (guint p = 0; p < pieces->len; p++) {
            Piece piece = g_array_index(pieces, Piece, p);
            has_decision |= piece.is_condition && !follows_from(piece, outline.counters);
        }
    }
    return has_decision;
}

int lit_barrier_number(const LitThread *thread, const LitNode *barrier)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    int number = 0;
    for (guint n = 0; n < nodes->len; n++) {
        if (is_barrier(nodes->pdata[n]) && lit_barriers_match(nodes->pdata[n], barrier))
            return number;
        number += is_barrier(nodes->pdata[n]);
    }
    return -1;
}
