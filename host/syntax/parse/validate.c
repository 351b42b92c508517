/* The rules that need the whole test: who may touch what, and register use that C leaves undefined. */
#include "syntax/parse/grammar.h"

typedef struct {
    guint64 read, written;
} RegisterUse;

static gboolean sequences_its_operands(const LitNode *node)
{
    if (node->kind == LIT_NODE_OPERATOR)
        return node->op == LIT_OP_AND_THEN || node->op == LIT_OP_OR_ELSE;
    return node->kind != LIT_NODE_CALL;
}

static RegisterUse check_sequencing(LitParser *p, const LitThread *thread, const LitNode *code)
{
    RegisterUse all = {0};
    for (const LitNode *node = code; node; node = node->next) {
        RegisterUse use = {0};
        for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++) {
            RegisterUse child = check_sequencing(p, thread, node->children[c]);
            guint64 clash = (use.written & (child.read | child.written)) | (use.read & child.written);
            if (clash && !sequences_its_operands(node))
                lit_lex_fail(&p->lex, node->pos, "'%s' is changed and used here in no set order; use two statements",
                             thread->registers[__builtin_ctzll(clash)].name);
            use.read |= child.read;
            use.written |= child.written;
        }
        if (node->kind == LIT_NODE_REGISTER)
            use.read |= 1ULL << node->index;
        if (node->kind == LIT_NODE_ASSIGN)
            use.written |= 1ULL << node->index;
        if (lit_node_does(node, LIT_COMPARE_EXCHANGE) && node->expected->kind == LIT_NODE_REGISTER)
            use.written |= 1ULL << node->expected->index;
        all.read |= use.read;
        all.written |= use.written;
    }
    return all;
}

static void check_address(LitParser *p, int thread, const LitNode *address)
{
    const LitLocation *location = &p->test->locations[address->index];
    const LitNode *element = address->element;
    if (element && element->kind == LIT_NODE_CONSTANT && (element->value < 0 || element->value >= location->length))
        lit_lex_fail(&p->lex, element->pos, "'%s' has no such element; an array gets its length in the initial block",
                     location->name);
    if (location->space != LIT_LOCAL)
        return;
    int first = lit_first_thread(location->accessors);
    if (p->test->threads[thread]->on_host)
        lit_lex_fail(&p->lex, address->pos, "a host thread cannot access the local location '%s'", location->name);
    if (lit_threads_distance(p->test, first, thread) > LIT_WORK_GROUP)
        lit_lex_fail(&p->lex, address->pos, "'%s' is local, but P%d and P%d access it from different work-groups",
                     location->name, first, thread);
}

void lit_validate(LitParser *p)
{
    for (int t = 0; t < p->test->n_threads; t++) {
        const LitThread *thread = p->test->threads[t];
        check_sequencing(p, thread, thread->code);
        g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
        for (guint n = 0; n < nodes->len; n++) {
            const LitNode *node = nodes->pdata[n];
            if (node->kind == LIT_NODE_ADDRESS)
                check_address(p, t, node);
            if (thread->on_host && lit_node_does(node, LIT_BARRIER))
                lit_lex_fail(&p->lex, node->pos, "a host thread has no work-group to wait for at a barrier");
        }
    }
}
