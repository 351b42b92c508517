/* merge.h: the threads of one work-group as one piece of code, which tells them apart by the local id. */
#pragma once

#include "syntax/test.h"

typedef struct {
    const LitTest *test;
    int work_group;
    int members[LIT_MAX_RUN_THREADS]; /* the thread of each local id */
    int size;
    LitThread thread;                                        /* the code, and the registers of all members */
    int register_of[LIT_MAX_RUN_THREADS][LIT_MAX_REGISTERS]; /* by local id, and the member's own register */
    int id;                                                  /* the register that holds the local id */
    gboolean is_full;                                        /* some register found no room, so the code is wrong */
    GHashTable *safe_indices;                                /* the indices that stand for constants */
    GPtrArray *allocations;
} LitMerged;

/* Each work-item runs its thread's statements, in their order. Whether all reach the same barriers is for flow.h. */
LitMerged *lit_merge_threads(const LitTest *test, int work_group);
void lit_merged_free(LitMerged *merged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitMerged, lit_merged_free)

/* Adds a register, under a name like this one. */
int lit_merged_register(LitMerged *merged, const char *name, LitType type);

/* Makes the loop end after so many rounds in all, and then set the register `gave_up`. */
void lit_merged_bound(LitMerged *merged, LitNode *loop, int rounds, int gave_up);
