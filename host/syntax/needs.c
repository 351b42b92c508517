#include "syntax/needs.h"

#include "syntax/real.h"

static LitFeatures type_needs(LitType type)
{
    return lit_types[type].is_address_sized ? LIT_FEATURE(ADDRESS_64)
           : type == LIT_DOUBLE             ? LIT_FEATURE(DOUBLE)
           : type == LIT_HALF               ? LIT_FEATURE(HALF)
                                            : 0;
}

static LitFeatures real_atomic_needs(const LitTest *test, const LitNode *call)
{
    const LitNode *address = call->address;
    LitOp op = lit_node_does(call, LIT_MODIFY) ? call->builtin->op : LIT_OP_REPLACE;
    LitRealAtomics kind = op == LIT_OP_REPLACE                        ? LIT_REAL_LOAD_STORE
                          : op == LIT_OP_ADD || op == LIT_OP_SUBTRACT ? LIT_REAL_ADD
                                                                      : LIT_REAL_MIN_MAX;
    LitFeatures needs = 0;
    for (LitSpace space = 0; space < LIT_SPACES; space++)
        if (address->is_generic || space == test->locations[address->index].space)
            needs |= lit_real_atomics_feature(address->type, space, kind);
    return needs;
}

static LitFeatures call_needs(const LitTest *test, const LitNode *call)
{
    if (!call->address) {
        LitFeatures group = lit_node_does(call, LIT_BARRIER) ? lit_scopes[call->builtin->scope].fence_needs : 0;
        return group | lit_orders[call->order].fence_needs | lit_scopes[call->scope].fence_needs;
    }
    if (lit_node_is_dereference(call))
        return 0;
    LitFeatures of_type = lit_types[call->address->type].bytes == 8 ? LIT_FEATURE(ATOMIC_64) : 0;
    of_type |= lit_is_real(call->address->type) ? real_atomic_needs(test, call) : 0;
    if (call->builtin->traits & (LIT_IS_LEGACY | LIT_IS_PLAIN))
        return of_type;
    return of_type | lit_orders[call->order].atomic_needs | lit_orders[call->failure_order].atomic_needs |
           lit_scopes[call->scope].atomic_needs;
}

static LitFeatures thread_needs(const LitTest *test, const LitThread *thread)
{
    LitFeatures needs = 0;
    for (int r = 0; r < thread->n_registers; r++)
        needs |= type_needs(thread->registers[r].type);
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        needs |= type_needs(node->type) | (node->is_generic ? LIT_FEATURE(GENERIC) : 0);
        needs |= node->kind == LIT_NODE_CALL ? call_needs(test, node) : 0;
    }
    return needs;
}

LitFeatures lit_test_needs(const LitTest *test)
{
    static const LitFeatures of_memory[] = {
        [LIT_COARSE_SVM] = LIT_FEATURE(SVM_COARSE), [LIT_FINE_SVM] = LIT_FEATURE(SVM_ATOMICS)};
    LitFeatures needs = of_memory[test->memory] | (lit_test_shares_sub_group(test) ? LIT_FEATURE(SUB_GROUPS) : 0);
    /* Even the harness's rendezvous with a host thread takes all-devices scope. */
    if (test->memory == LIT_FINE_SVM && lit_test_hosts(test))
        needs |= LIT_FEATURE(ATOMIC_ALL_DEVICES);
    for (int t = 0; t < test->n_threads; t++)
        needs |= test->threads[t]->on_host ? 0 : thread_needs(test, test->threads[t]);
    return needs | (test->n_devices - lit_test_hosts(test) > 1 ? LIT_FEATURE(SEVERAL_DEVICES) : 0);
}
