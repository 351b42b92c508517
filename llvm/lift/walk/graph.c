#include "walk/graph.h"

int lift_block_number(const Graph *graph, LLVMBasicBlockRef block)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(graph->numbers, block));
}

guint lift_slot(const Graph *graph, LLVMValueRef value)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(graph->numbers, value));
}

gboolean lift_dominates(const Graph *graph, int dominator, int block)
{
    while (block > dominator)
        block = graph->blocks[block].dominator;
    return block == dominator;
}

static void visit(LLVMBasicBlockRef block, GHashTable *seen, GPtrArray *postorder)
{
    if (!g_hash_table_add(seen, block))
        return;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    for (unsigned s = LLVMGetNumSuccessors(end); s--;)
        visit(LLVMGetSuccessor(end, s), seen, postorder);
    g_ptr_array_add(postorder, block);
}

static void add_slot(Graph *graph, LLVMValueRef value)
{
    g_hash_table_insert(graph->numbers, value, GUINT_TO_POINTER(graph->n_slots));
    graph->n_slots += LLVMIsAArgument(value) || LLVMIsAAllocaInst(value) ? 2 : 1;
}

static void number_values(Graph *graph, Block *block)
{
    block->first_slot = block->end_of_phis = graph->n_slots;
    for (LLVMValueRef value = LLVMGetFirstInstruction(block->code); value; value = LLVMGetNextInstruction(value)) {
        if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVoidTypeKind)
            add_slot(graph, value);
        if (LLVMIsAPHINode(value))
            block->end_of_phis = graph->n_slots;
    }
    block->end_slot = graph->n_slots;
}

static void add_to_loop(gboolean *in_loop, GPtrArray *const *predecessors, int block)
{
    if (in_loop[block])
        return;
    in_loop[block] = TRUE;
    for (guint p = 0; p < predecessors[block]->len; p++)
        add_to_loop(in_loop, predecessors, GPOINTER_TO_INT(predecessors[block]->pdata[p]));
}

static void add_entry(Graph *graph, int from, Block *to)
{
    int dominator = to->entries++ ? to->dominator : from;
    while (!lift_dominates(graph, dominator, from))
        dominator = graph->blocks[dominator].dominator;
    to->dominator = dominator;
}

static void find_loop(Graph *graph, GPtrArray *const *predecessors, int header)
{
    Block *block = &graph->blocks[header];
    for (guint p = 0; p < predecessors[header]->len; p++) {
        int from = GPOINTER_TO_INT(predecessors[header]->pdata[p]);
        if (from < header)
            continue;
        if (!lift_dominates(graph, header, from))
            lift_refuse(LIFT_UNREAD, (Site){.instruction = LLVMGetBasicBlockTerminator(graph->blocks[from].code)},
                        "a jump leads into the middle of a loop");
        block->in_loop = block->in_loop ? block->in_loop : lift_new(gboolean, graph->n_blocks + 1);
        block->in_loop[header] = TRUE;
        add_to_loop(block->in_loop, predecessors, from);
    }
}

Graph *lift_graph(LLVMValueRef function)
{
    GPtrArray *postorder = lift_list();
    visit(LLVMGetEntryBasicBlock(function), lift_table(NULL, NULL), postorder);
    int count = (int)postorder->len;
    Graph *graph = lift_new(Graph, 1);
    *graph = (Graph){.blocks = lift_new(Block, count), .n_blocks = count, .numbers = lift_table(NULL, NULL)};
    for (LLVMValueRef argument = LLVMGetFirstParam(function); argument; argument = LLVMGetNextParam(argument))
        add_slot(graph, argument);
    GPtrArray **predecessors = lift_new(GPtrArray *, count);
    for (int b = 0; b < count; b++) {
        graph->blocks[b].code = postorder->pdata[count - 1 - b];
        g_hash_table_insert(graph->numbers, graph->blocks[b].code, GINT_TO_POINTER(b));
        number_values(graph, &graph->blocks[b]);
        predecessors[b] = lift_list();
    }
    for (int from = 0; from < count; from++) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(graph->blocks[from].code);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(end); s++) {
            int to = lift_block_number(graph, LLVMGetSuccessor(end, s));
            g_ptr_array_add(predecessors[to], GINT_TO_POINTER(from));
            if (to > from)
                add_entry(graph, from, &graph->blocks[to]);
        }
    }
    for (int b = 0; b < count; b++)
        find_loop(graph, predecessors, b);
    return graph;
}
