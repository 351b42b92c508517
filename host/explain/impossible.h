/* impossible.h: a condition that asks for what the code cannot give under any model, such as a value that nothing
 * stores. Its "never" says nothing about ordering. What only a lost write would give is a fair question. */
#pragma once

#include "model/analysis.h"

typedef struct {
    char *cause; /* NULL if nothing was found; the caller owns it */
    LitPos pos;
    gboolean is_whole; /* and not just one of the condition's alternatives */
} LitImpossible;

LitImpossible lit_find_impossible(const LitAnalysis *analysis);
