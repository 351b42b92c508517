#include "advise/shared_code.h"

gboolean lit_has_call(const LitNode *code, const LitNode *end)
{
    for (const LitNode *node = code; node != end; node = node->next)
        if (node->kind == LIT_NODE_CALL || lit_has_call(node->children[0], NULL) ||
            lit_has_call(node->children[1], NULL) || lit_has_call(node->children[2], NULL))
            return TRUE;
    return FALSE;
}

const LitNode *lit_next_statement(const LitNode *node)
{
    const LitNode *next = node->next;
    while (next && !next->spelling.statement.to)
        next = next->next;
    return next;
}

static gboolean is_fixed_address(const LitNode *node)
{
    return node->kind == LIT_NODE_ADDRESS && (!node->element || node->element->kind == LIT_NODE_CONSTANT);
}

/* If they are, and `counterparts` is not NULL, maps each node of `a` to that of `b`. */
static gboolean are_alike(const LitNode *a, const LitNode *b, GHashTable *counterparts)
{
    if (a->kind != b->kind || a->op != b->op || a->builtin != b->builtin || a->order != b->order ||
        a->failure_order != b->failure_order || a->scope != b->scope || a->flags != b->flags ||
        (a->kind == LIT_NODE_ADDRESS && a->index != b->index))
        return FALSE;
    if (counterparts)
        g_hash_table_insert(counterparts, (gpointer)a, (gpointer)b);
    for (size_t c = 0; c < G_N_ELEMENTS(a->children) && !(is_fixed_address(a) && is_fixed_address(b)); c++) {
        const LitNode *ours = a->children[c];
        const LitNode *theirs = b->children[c];
        for (; ours && theirs && are_alike(ours, theirs, counterparts); ours = ours->next)
            theirs = theirs->next;
        if (ours || theirs)
            return FALSE;
    }
    return TRUE;
}

/* Whether all that `code` does to memory is in `whole` too, in the same order. */
static gboolean is_part_of(const LitNode *code, const LitNode *whole, GHashTable *counterparts)
{
    for (const LitNode *node = code; node; node = node->next) {
        gboolean matters = lit_has_call(node, node->next);
        const LitNode *match = whole;
        while (match && !are_alike(node, match, NULL))
            match = matters || !lit_has_call(match, match->next) ? match->next : NULL;
        if (!match && matters)
            return FALSE;
        if (match && are_alike(node, match, counterparts))
            whole = match->next;
    }
    return TRUE;
}

static int length_of(const LitThread *thread)
{
    int length = 0;
    for (const LitNode *node = thread->code; node; node = node->next)
        length += lit_has_call(node, node->next);
    return length;
}

static int longest_of(const LitTest *test, LitThreads threads)
{
    int longest = lit_first_thread(threads);
    for (int t = longest; t < test->n_threads; t++)
        if (threads & LIT_THREAD(t) && length_of(test->threads[t]) > length_of(test->threads[longest]))
            longest = t;
    return longest;
}

static gboolean shares_code_of(const LitThread *thread, const LitThread *longer)
{
    return thread->on_host == longer->on_host && thread->stage == longer->stage &&
           2 * length_of(thread) >= length_of(longer) && is_part_of(thread->code, longer->code, NULL);
}

LitSharedCode *lit_shared_code_new(const LitTest *test)
{
    LitSharedCode *shared = g_new0(LitSharedCode, 1);
    shared->counterparts = g_hash_table_new(NULL, NULL);
    LitThreads left = LIT_ALL_THREADS >> (LIT_MAX_THREADS - test->n_threads);
    while (left) {
        const LitThread *longest = test->threads[longest_of(test, left)];
        LitThreads sharers = 0;
        for (int t = 0; t < test->n_threads; t++) {
            if (left & LIT_THREAD(t) && shares_code_of(test->threads[t], longest)) {
                is_part_of(test->threads[t]->code, longest->code, shared->counterparts);
                sharers |= LIT_THREAD(t);
            }
        }
        for (int t = 0; t < test->n_threads; t++)
            shared->sharers[t] |= sharers & LIT_THREAD(t) ? sharers : 0;
        left &= ~sharers;
    }
    return shared;
}

void lit_shared_code_free(LitSharedCode *shared)
{
    g_hash_table_unref(shared->counterparts);
    g_free(shared);
}

const LitNode *lit_counterpart(const LitSharedCode *shared, const LitNode *node)
{
    const LitNode *counterpart = g_hash_table_lookup(shared->counterparts, node);
    return counterpart ? counterpart : node;
}
