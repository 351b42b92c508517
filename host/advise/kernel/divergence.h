/* divergence.h: which code only some work-items may reach, in any launch. A check sees one launch, in which
 * `if (id < n)` may hold for all. It errs on the side of doubt, but takes what is loaded from one address as uniform.
 */
#pragma once

#include "advise/kernel/tree.h"

/* The set of the variables, by their `declaration`, whose values may depend on a work-item's id. */
GHashTable *lit_varying_variables(const LitSyntaxTree *tree);

/* A branch or a loop that depends on those, and decides who reaches this code; or NULL. */
const LitSyntax *lit_divergent_control(const LitSyntaxTree *tree, GHashTable *varying, const LitSyntax *code);
