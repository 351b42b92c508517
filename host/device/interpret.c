#include "device/host_group.h"

#include "kernel/layout.h"
#include "syntax/real.h"

#include <stdatomic.h>
#include <string.h>

typedef enum { GO_ON, BREAK, CONTINUE, LEAVE } Flow;

typedef struct {
    void *address;
    int bytes;
} Word;

/* A compiler takes any order that is not a constant as seq_cst, which would hide every weak outcome. So each width
 * and order has its own access. Values are zero-extended bits. */
/* clang-format off */
#define BY_WIDTH(word, ACCESS, ...) \
    switch ((word).bytes) { \
    case 1:  ACCESS(guint8, __VA_ARGS__) \
    case 2:  ACCESS(guint16, __VA_ARGS__) \
    case 4:  ACCESS(guint32, __VA_ARGS__) \
    default: ACCESS(guint64, __VA_ARGS__) \
    }

#define LOAD(type, order) return atomic_load_explicit((_Atomic(type) *)word.address, order);
#define STORE(type, order) atomic_store_explicit((_Atomic(type) *)word.address, (type)bits, order); return;
#define EXCHANGE(type, success, failure) { \
    type seen = (type)*expected; \
    gboolean wrote = atomic_compare_exchange_strong_explicit((_Atomic(type) *)word.address, &seen, (type)desired, \
                                                             success, failure); \
    *expected = seen; \
    return wrote; \
}

static guint64 load_word(Word word, LitOrder order)
{
    switch (order) {
    case LIT_RELAXED: BY_WIDTH(word, LOAD, memory_order_relaxed)
    case LIT_ACQUIRE: BY_WIDTH(word, LOAD, memory_order_acquire)
    default:          BY_WIDTH(word, LOAD, memory_order_seq_cst)
    }
}

static void store_word(Word word, guint64 bits, LitOrder order)
{
    switch (order) {
    case LIT_RELAXED: BY_WIDTH(word, STORE, memory_order_relaxed)
    case LIT_RELEASE: BY_WIDTH(word, STORE, memory_order_release)
    default:          BY_WIDTH(word, STORE, memory_order_seq_cst)
    }
}

/* Strong. Leaves what it read in `*expected`. The order holds for a failure too, as far as a read can have it. */
static gboolean compare_exchange_word(Word word, guint64 *expected, guint64 desired, LitOrder order)
{
    switch (order) {
    case LIT_RELAXED: BY_WIDTH(word, EXCHANGE, memory_order_relaxed, memory_order_relaxed)
    case LIT_ACQUIRE: BY_WIDTH(word, EXCHANGE, memory_order_acquire, memory_order_acquire)
    case LIT_RELEASE: BY_WIDTH(word, EXCHANGE, memory_order_release, memory_order_relaxed)
    case LIT_ACQ_REL: BY_WIDTH(word, EXCHANGE, memory_order_acq_rel, memory_order_acquire)
    default:          BY_WIDTH(word, EXCHANGE, memory_order_seq_cst, memory_order_seq_cst)
    }
}

static void fence(LitOrder order)
{
    switch (order) {
    case LIT_RELAXED: break;
    case LIT_ACQUIRE: atomic_thread_fence(memory_order_acquire); break;
    case LIT_RELEASE: atomic_thread_fence(memory_order_release); break;
    case LIT_ACQ_REL: atomic_thread_fence(memory_order_acq_rel); break;
    default:          atomic_thread_fence(memory_order_seq_cst);
    }
}
/* clang-format on */

static LitValue evaluate(LitInterpreter *in, const LitNode *node);

static LitValue apply(LitOp op, LitType from, LitType to, LitValue left, LitValue right)
{
    return lit_is_real(MAX(from, to)) ? lit_apply_real(op, from, to, left, right).values[0]
                                      : lit_convert(lit_apply(op, from, left, right), to);
}

/* As in a kernel, an index outside its array must not damage another instance. */
static Word locate(LitInterpreter *in, const LitNode *address)
{
    const LitLocation *location = &in->test->locations[address->index];
    guint element = address->element ? (guint)evaluate(in, address->element) : 0;
    LitCellPlace place = lit_place_of(in->test, location->first_cell + (int)MIN(element, (guint)location->length - 1));
    return (Word){.address = (guint8 *)(in->cells + (size_t)place.cell * in->plan->gap) + place.byte,
                  .bytes = lit_types[address->type].bytes};
}

static LitValue modify(const LitNode *call, Word word, LitValue operand)
{
    LitType type = call->address->type;
    LitOp op = call->builtin->op;
    guint64 seen = load_word(word, LIT_RELAXED);
    for (;;) {
        LitValue old = lit_convert((LitValue)seen, type);
        LitValue result = op == LIT_OP_REPLACE ? operand : apply(op, type, type, old, operand);
        if (compare_exchange_word(word, &seen, (guint64)result, call->order))
            return old;
    }
}

static LitValue compare_exchange(LitInterpreter *in, const LitNode *call, Word word, LitValue desired)
{
    const LitNode *expected = call->expected;
    Word home = expected->kind == LIT_NODE_ADDRESS ? locate(in, expected) : (Word){0};
    guint64 seen = home.address ? load_word(home, LIT_RELAXED) : (guint64)evaluate(in, expected);
    LitOrder order = call->order == LIT_RELEASE && call->failure_order == LIT_ACQUIRE ? LIT_ACQ_REL : call->order;
    gboolean wrote = compare_exchange_word(word, &seen, (guint64)desired, order);
    LitValue old = lit_convert((LitValue)seen, call->address->type);
    if (lit_node_does(call, LIT_COMPARE_SWAP))
        return old;
    if (!wrote && home.address)
        store_word(home, seen, LIT_RELAXED);
    else if (!wrote)
        in->registers[expected->index] = old;
    return wrote;
}

/* A plain access is played as a relaxed one: its order is no stronger, and a racy test stays harmless here. */
static LitValue call_builtin(LitInterpreter *in, const LitNode *call)
{
    if (!call->address) {
        fence(call->order);
        return 0;
    }
    Word word = locate(in, call->address);
    LitValue operand = call->operand ? evaluate(in, call->operand) : 0;
    switch (call->builtin->action) {
    case LIT_LOAD:
        return lit_convert((LitValue)load_word(word, call->order), call->type);
    case LIT_STORE:
        store_word(word, (guint64)operand, call->order);
        return 0;
    case LIT_MODIFY:
        return modify(call, word, operand);
    default:
        return compare_exchange(in, call, word, operand);
    }
}

static LitValue operate(LitInterpreter *in, const LitNode *node)
{
    LitValue left = evaluate(in, node->left);
    if (node->op == LIT_OP_AND_THEN)
        return left && evaluate(in, node->right);
    if (node->op == LIT_OP_OR_ELSE)
        return left || evaluate(in, node->right);
    if (node->op == LIT_OP_REINTERPRET)
        return lit_convert(left, node->type);
    LitType type = lit_operation_type(node->op, node->left->type, node->right ? node->right->type : LIT_VOID);
    return apply(node->op, type, node->type, left, node->right ? evaluate(in, node->right) : left);
}

static LitValue evaluate(LitInterpreter *in, const LitNode *node)
{
    switch (node->kind) {
    case LIT_NODE_CONSTANT:
        return node->value;
    case LIT_NODE_REGISTER:
        return in->registers[node->index];
    case LIT_NODE_OPERATOR:
        return operate(in, node);
    case LIT_NODE_CHOICE:
        return lit_convert(evaluate(in, evaluate(in, node->condition) ? node->then : node->otherwise), node->type);
    case LIT_NODE_ASSIGN:
        return in->registers[node->index] = lit_convert(evaluate(in, node->left), node->type);
    default:
        return call_builtin(in, node);
    }
}

static Flow execute(LitInterpreter *in, const LitNode *code);

static Flow loop(LitInterpreter *in, const LitNode *node)
{
    for (gboolean skips_guard = node->kind == LIT_NODE_DO; skips_guard || evaluate(in, node->condition);) {
        Flow flow = --in->loop_budget ? execute(in, node->body) : LEAVE;
        if (flow == BREAK || flow == LEAVE)
            return flow == BREAK ? GO_ON : LEAVE;
        if (node->step)
            evaluate(in, node->step);
        skips_guard = FALSE;
    }
    return GO_ON;
}

/* A thread leaves when it returns or gives up. */
static Flow execute(LitInterpreter *in, const LitNode *code)
{
    Flow flow = GO_ON;
    for (const LitNode *node = code; node && flow == GO_ON; node = node->next) {
        if (node->kind == LIT_NODE_IF) {
            flow = execute(in, evaluate(in, node->condition) ? node->then : node->otherwise);
        } else if (node->kind == LIT_NODE_WHILE || node->kind == LIT_NODE_DO) {
            flow = loop(in, node);
        } else if (node->kind == LIT_NODE_RETURN) {
            flow = LEAVE;
        } else if (node->kind == LIT_NODE_BREAK || node->kind == LIT_NODE_CONTINUE) {
            flow = node->kind == LIT_NODE_BREAK ? BREAK : CONTINUE;
        } else {
            evaluate(in, node);
        }
    }
    return flow;
}

void lit_interpret(LitInterpreter *in, const LitThread *thread)
{
    memset(in->registers, 0, sizeof(LitValue) * (size_t)thread->n_registers);
    execute(in, thread->code);
}
