/* broadcast.h: work-items that read local memory between the same two barriers, while nobody writes it, all get one
 * value. So paths that branch on it in opposite ways never go together, though the value itself is not known. */
#pragma once

#include "model/path.h"

/* A belief is a condition on such values, and whether it holds. */
typedef struct {
    GHashTable *of_path; /* a GArray of int: twice the number of the condition, plus 1 if it holds */
    int *holders;        /* of each belief */
} LitBeliefs;

void lit_beliefs_find(LitBeliefs *beliefs, const LitTest *test, LitPaths *paths);
void lit_beliefs_clear(LitBeliefs *beliefs);

/* Returns whether the path agrees with all that have been added. Remove it again either way. Beliefs that are zeroed
 * agree with anything. */
gboolean lit_beliefs_add(LitBeliefs *beliefs, const LitPath *path, gint64 *work);
void lit_beliefs_remove(LitBeliefs *beliefs, const LitPath *path);
