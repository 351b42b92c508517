#include "model/evaluate.h"

enum { STRAY = -1 };

const LitTerm *lit_walk_term(const LitWalk *walk, int term)
{
    return &g_array_index(walk->path->terms, LitTerm, term);
}

LitEvent *lit_walk_event(const LitWalk *walk, int event)
{
    return &g_array_index(walk->path->events, LitEvent, event);
}

gboolean lit_walk_choose(LitWalk *walk)
{
    if (!walk->n_choices)
        walk->trunk_length = walk->path->events->len;
    if (walk->n_choices == walk->choices->len)
        g_byte_array_append(walk->choices, &(guint8){FALSE}, 1);
    return walk->choices->data[walk->n_choices++];
}

gboolean lit_walk_decide(LitWalk *walk, int term)
{
    if (lit_walk_term(walk, term)->kind == LIT_TERM_CONSTANT)
        return lit_walk_term(walk, term)->value != 0;
    walk->work += walk->path->guards->len;
    for (guint g = 0; g < walk->path->guards->len; g++)
        if (g_array_index(walk->path->guards, LitGuard, g).term == term)
            return g_array_index(walk->path->guards, LitGuard, g).is_true;
    LitGuard guard = {.term = term, .is_true = lit_walk_choose(walk)};
    g_array_append_val(walk->path->guards, guard);
    return guard.is_true;
}

static int add_term(LitWalk *walk, LitTerm term)
{
    if (walk->path->terms->len == LIT_MAX_TERMS) {
        walk->exceeded = "values computed on one path";
        walk->limit = LIT_MAX_TERMS;
    }
    walk->work += 8;
    g_array_append_val(walk->path->terms, term);
    return (int)walk->path->terms->len - 1;
}

int lit_walk_constant(LitWalk *walk, LitValue value, LitType type)
{
    return add_term(walk, (LitTerm){.kind = LIT_TERM_CONSTANT, .type = type, .value = value});
}

static gboolean are_same(const LitWalk *walk, int a, int b)
{
    const LitTerm *first = lit_walk_term(walk, a);
    const LitTerm *second = lit_walk_term(walk, b);
    return a == b || (first->kind == LIT_TERM_CONSTANT && second->kind == LIT_TERM_CONSTANT &&
                      first->value == second->value && first->type == second->type);
}

static gboolean keeps_or_negates_truth(const LitTerm *term)
{
    return term->kind == LIT_TERM_OPERATOR &&
           (term->op == LIT_OP_NOT || (term->op == LIT_OP_CONVERT && term->type == LIT_BOOL));
}

/* Whether the path has tested the term for zero, and found it to be `is_true`. */
static gboolean is_tested_as(const LitWalk *walk, int term, gboolean is_true)
{
    for (guint g = 0; g < walk->path->guards->len; g++) {
        const LitGuard *guard = &g_array_index(walk->path->guards, LitGuard, g);
        int tested = guard->term;
        gboolean truth = guard->is_true;
        for (const LitTerm *t; tested != term && keeps_or_negates_truth(t = lit_walk_term(walk, tested));
             tested = t->left)
            truth = truth != (t->op == LIT_OP_NOT);
        if (tested == term && truth == is_true)
            return TRUE;
    }
    return FALSE;
}

/* 1 or 0 if the path has already compared two terms, with each other or with zero, and otherwise -1. */
static int known_equality(const LitWalk *walk, int a, int b)
{
    /* Across types, the answer would depend on the type in which they were compared. */
    if (lit_walk_term(walk, a)->type != lit_walk_term(walk, b)->type)
        return -1;
    for (guint g = 0; g < walk->path->guards->len && a != b; g++) {
        const LitGuard *guard = &g_array_index(walk->path->guards, LitGuard, g);
        const LitTerm *test = lit_walk_term(walk, guard->term);
        if (test->kind == LIT_TERM_OPERATOR && (test->op == LIT_OP_EQUAL || test->op == LIT_OP_UNEQUAL) &&
            ((are_same(walk, test->left, a) && are_same(walk, test->right, b)) ||
             (are_same(walk, test->left, b) && are_same(walk, test->right, a))))
            return guard->is_true == (test->op == LIT_OP_EQUAL);
    }
    if ((is_tested_as(walk, a, FALSE) && is_tested_as(walk, b, TRUE)) ||
        (is_tested_as(walk, a, TRUE) && is_tested_as(walk, b, FALSE)))
        return 0;
    return a == b ? 1 : -1;
}

int lit_walk_operate(LitWalk *walk, LitOp op, LitType type, int left, int right)
{
    walk->work += op == LIT_OP_EQUAL || op == LIT_OP_UNEQUAL ? 4 * walk->path->guards->len : 0;
    int are_equal = op == LIT_OP_EQUAL || op == LIT_OP_UNEQUAL ? known_equality(walk, left, right) : -1;
    if (are_equal >= 0)
        return lit_walk_constant(walk, are_equal == (op == LIT_OP_EQUAL), type);
    const LitTerm *a = lit_walk_term(walk, left);
    const LitTerm *b = lit_walk_term(walk, right);
    if (a->kind == LIT_TERM_CONSTANT && b->kind == LIT_TERM_CONSTANT)
        return lit_walk_constant(walk, lit_apply(op, type, a->value, b->value), type);
    return add_term(walk, (LitTerm){.kind = LIT_TERM_OPERATOR, .type = type, .op = op, .left = left, .right = right});
}

/* Folded only if it has one exact result. Whether it has matters only if some execution gets there. */
static int operate_on_reals(LitWalk *walk, const LitNode *node, LitOp op, int left, int right)
{
    LitTerm term = {
        .kind = LIT_TERM_REAL_OPERATOR, .type = node->type, .op = op, .left = left, .right = right, .node = node};
    const LitTerm *a = lit_walk_term(walk, left);
    const LitTerm *b = lit_walk_term(walk, right);
    if (a->kind == LIT_TERM_CONSTANT && b->kind == LIT_TERM_CONSTANT) {
        LitRealResult result = lit_term_apply_real(walk->test, &term, a->value, b->value);
        if (result.is_exact && result.count == 1 && !lit_real_is_nan(result.values[0], term.type))
            return lit_walk_constant(walk, result.values[0], term.type);
    }
    return add_term(walk, term);
}

static int convert(LitWalk *walk, int term, LitType type)
{
    return lit_walk_term(walk, term)->type == type ? term : lit_walk_operate(walk, LIT_OP_CONVERT, type, term, term);
}

static LitEvent new_event(const LitWalk *walk, const LitNode *call, int cell)
{
    return (LitEvent){.node = call,
                      .thread = walk->thread,
                      .cell = cell,
                      .read = LIT_NO_TERM,
                      .written = LIT_NO_TERM,
                      .is_atomic = lit_node_is_atomic_access(call),
                      .order = call->order};
}

static void add_event(LitWalk *walk, LitEvent event)
{
    GArray *events = walk->path->events;
    if (events->len == LIT_MAX_EVENTS) {
        walk->exceeded = "events";
        walk->limit = LIT_MAX_EVENTS;
        return;
    }
    g_array_append_val(events, event);
}

/* The value that the next event reads. */
static int unknown(LitWalk *walk, LitType type)
{
    return add_term(walk, (LitTerm){.kind = LIT_TERM_READ, .type = type, .event = (int)walk->path->events->len});
}

/* What the event, which is not yet on the path, is sure to read; or else its unknown. */
static int value_found(LitWalk *walk, const LitEvent *event)
{
    const LitCell *cell = &walk->test->cells[event->cell];
    LitType type = lit_walk_term(walk, event->read)->type;
    if (!(walk->own_locations >> cell->location & 1))
        return event->read;
    for (int e = (int)walk->path->events->len; e-- > 0; walk->work++)
        if (lit_walk_event(walk, e)->cell == event->cell && lit_walk_event(walk, e)->written != LIT_NO_TERM)
            return convert(walk, lit_walk_event(walk, e)->written, type);
    return lit_walk_constant(walk, lit_convert(cell->initial, type), type);
}

/* C leaves the operands of an operator or a call unordered with each other. */
static void evaluate_operands(LitWalk *walk, const LitNode *node, int terms[3])
{
    int first = (int)walk->path->events->len;
    for (int c = 0; c < 3; c++) {
        LitOperands operands = {.first = first, .middle = (int)walk->path->events->len};
        terms[c] = node->children[c] ? lit_walk_evaluate(walk, node->children[c]) : LIT_NO_TERM;
        operands.end = (int)walk->path->events->len;
        if (first < operands.middle && operands.middle < operands.end)
            g_array_append_val(walk->path->operands, operands);
    }
}

/* A computed index makes one path for each element, and one for none of them. */
static int choose_cell(LitWalk *walk, const LitNode *address, int index)
{
    const LitLocation *location = &walk->test->locations[address->index];
    if (index == LIT_NO_TERM)
        return location->first_cell;
    const LitTerm *known = lit_walk_term(walk, index);
    gboolean is_constant = known->kind == LIT_TERM_CONSTANT;
    if (is_constant && known->value >= 0 && known->value < location->length)
        return location->first_cell + (int)known->value;
    for (int element = 0; element < location->length && !is_constant; element++) {
        int is_this = lit_walk_operate(walk, LIT_OP_EQUAL, LIT_LONG, index, lit_walk_constant(walk, element, LIT_INT));
        if (lit_walk_decide(walk, is_this))
            return location->first_cell + element;
    }
    if (!walk->path->stray_address) {
        walk->path->stray_address = address;
        walk->path->stray_index = index;
    }
    return STRAY;
}

/* Makes the one event of a comparison, which writes if `*succeeded`. Returns the value read. */
static int compare(LitWalk *walk, const LitNode *call, int cell, const int values[2], gboolean *succeeded)
{
    LitType type = call->address->type;
    LitEvent event = new_event(walk, call, cell);
    event.read = unknown(walk, type);
    int found = value_found(walk, &event);
    int expected = convert(walk, values[0], type);
    LitType of_bits = lit_is_real(type) ? LIT_LONG : type;
    gboolean is_equal = lit_walk_decide(walk, lit_walk_operate(walk, LIT_OP_EQUAL, of_bits, found, expected));
    event.is_spurious_failure = is_equal && call->builtin->traits & LIT_IS_WEAK && lit_walk_choose(walk);
    *succeeded = is_equal && !event.is_spurious_failure;
    if (*succeeded)
        event.written = convert(walk, values[1], type);
    else
        event.order = call->failure_order;
    add_event(walk, event);
    return found;
}

static int compare_exchange(LitWalk *walk, const LitNode *call, int cell, int desired, int expected)
{
    gboolean in_memory = call->expected->kind == LIT_NODE_ADDRESS;
    LitEvent plain = new_event(walk, call, in_memory ? choose_cell(walk, call->expected, expected) : STRAY);
    plain.is_atomic = FALSE;
    plain.order = LIT_RELAXED;
    if (in_memory && plain.cell == STRAY)
        return lit_walk_constant(walk, 0, LIT_BOOL);
    if (in_memory) {
        LitEvent read = plain;
        read.read = unknown(walk, call->expected->type);
        expected = value_found(walk, &read);
        add_event(walk, read);
    }

    gboolean succeeded = FALSE;
    plain.written = compare(walk, call, cell, (int[]){expected, desired}, &succeeded);
    if (!succeeded && in_memory)
        add_event(walk, plain);
    else if (!succeeded)
        walk->path->registers[call->expected->index] = plain.written;
    return lit_walk_constant(walk, succeeded, LIT_BOOL);
}

/* The value of the read that was made last: a constant, if one is predicted. */
static int value_read(LitWalk *walk, int read)
{
    guint event = walk->path->events->len - 1;
    if (walk->n_choices || !walk->predictions || event >= walk->predictions->len || walk->exceeded)
        return read;
    LitPrediction prediction = g_array_index(walk->predictions, LitPredictedEvent, event).read;
    if (!prediction.is_made)
        return read;
    lit_walk_event(walk, (int)event)->turn = g_array_index(walk->predictions, LitPredictedEvent, event).turn;
    LitTerm *term = &g_array_index(walk->path->terms, LitTerm, read);
    term->is_predicted = TRUE;
    term->value = prediction.value;
    return lit_walk_constant(walk, prediction.value, term->type);
}

static int access_memory(LitWalk *walk, const LitNode *call)
{
    int terms[3];
    evaluate_operands(walk, call, terms);
    int operand = terms[1];
    int cell = choose_cell(walk, call->address, terms[0]);
    LitType type = call->address->type;
    LitAction action = call->builtin->action;
    if (cell == STRAY)
        return lit_walk_constant(walk, 0, type);
    if (action == LIT_COMPARE_EXCHANGE)
        return compare_exchange(walk, call, cell, operand, terms[2]);
    if (action == LIT_COMPARE_SWAP)
        return compare(walk, call, cell, (int[]){terms[2], operand}, &(gboolean){FALSE});

    LitEvent event = new_event(walk, call, cell);
    int found = LIT_NO_TERM;
    if (action != LIT_STORE) {
        event.read = unknown(walk, type);
        found = value_found(walk, &event);
    }
    /* What an exchange writes must not seem to depend on what it reads. */
    if (action == LIT_STORE || (action == LIT_MODIFY && call->builtin->op == LIT_OP_REPLACE))
        event.written = convert(walk, operand, type);
    else if (action == LIT_MODIFY && lit_is_real(type))
        event.written = operate_on_reals(walk, call, call->builtin->op, found, operand);
    else if (action == LIT_MODIFY)
        event.written = lit_walk_operate(walk, call->builtin->op, type, found, operand);
    add_event(walk, event);
    return action != LIT_STORE && found == event.read ? value_read(walk, found) : found;
}

static void fence(LitWalk *walk, const LitNode *call)
{
    LitEvent event = new_event(walk, call, -1);
    if (lit_node_does(call, LIT_BARRIER)) {
        walk->path->barriers[call->builtin->scope]++;
        event.order = LIT_RELEASE;
        add_event(walk, event);
        event.order = LIT_ACQUIRE;
    }
    add_event(walk, event);
}

static int evaluate_logical(LitWalk *walk, const LitNode *node)
{
    gboolean settles = node->op == LIT_OP_OR_ELSE;
    if (lit_walk_decide(walk, lit_walk_evaluate(walk, node->left)) == settles)
        return lit_walk_constant(walk, settles, LIT_INT);
    return convert(walk, lit_walk_evaluate(walk, node->right), LIT_BOOL);
}

static int evaluate_operator(LitWalk *walk, const LitNode *node)
{
    if (node->op == LIT_OP_AND_THEN || node->op == LIT_OP_OR_ELSE)
        return evaluate_logical(walk, node);
    int terms[3];
    evaluate_operands(walk, node, terms);
    if (node->op == LIT_OP_REINTERPRET)
        return convert(walk, terms[0], node->type);
    if (lit_is_real(MAX(node->type, node->left->type)))
        return operate_on_reals(walk, node, node->op, terms[0], terms[node->right ? 1 : 0]);
    if (node->op == LIT_OP_CONVERT)
        return convert(walk, terms[0], node->type);
    LitType type = lit_operation_type(node->op, node->left->type, node->right ? node->right->type : LIT_VOID);
    return lit_walk_operate(walk, node->op, type, terms[0], terms[node->right ? 1 : 0]);
}

int lit_walk_evaluate(LitWalk *walk, const LitNode *node)
{
    switch (node->kind) {
    case LIT_NODE_CONSTANT:
        return lit_walk_constant(walk, node->value, node->type);
    case LIT_NODE_REGISTER:
        return walk->path->registers[node->index];
    case LIT_NODE_ADDRESS:
        return node->element ? lit_walk_evaluate(walk, node->element) : LIT_NO_TERM;
    case LIT_NODE_OPERATOR:
        return evaluate_operator(walk, node);
    case LIT_NODE_CHOICE: {
        gboolean first = lit_walk_decide(walk, lit_walk_evaluate(walk, node->condition));
        return convert(walk, lit_walk_evaluate(walk, first ? node->then : node->otherwise), node->type);
    }
    case LIT_NODE_ASSIGN: {
        int value = convert(walk, lit_walk_evaluate(walk, node->left), node->type);
        walk->path->registers[node->index] = value;
        return value;
    }
    default:
        if (node->address)
            return access_memory(walk, node);
        fence(walk, node);
        return LIT_NO_TERM;
    }
}
