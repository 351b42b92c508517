/* graph.h: the blocks of a function, their dominators and loops, and a slot of the state for each value. */
#pragma once

#include "job.h"

typedef struct {
    LLVMBasicBlockRef code;
    int dominator;
    int entries;       /* the edges that lead here, but for those that close a loop */
    gboolean *in_loop; /* of a loop's header: for each block */
    guint first_slot, end_of_phis, end_slot;
} Block;

/* Blocks are in reverse postorder. The number of blocks stands for a return. */
typedef struct {
    Block *blocks;
    int n_blocks;
    guint n_slots; /* an argument or an alloca has two: the second is for the bytes that it may point to */
    GHashTable *numbers;
} Graph;

/* Refuses a loop with several entries. */
Graph *lift_graph(LLVMValueRef function);

int lift_block_number(const Graph *graph, LLVMBasicBlockRef block);
guint lift_slot(const Graph *graph, LLVMValueRef value);
gboolean lift_dominates(const Graph *graph, int dominator, int block);
