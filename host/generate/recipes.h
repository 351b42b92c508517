/* recipes.h: what the built-in suites are made of. For generate.c. */
#pragma once

#include "generate/generate.h"

/* Every shape, crossed with every style, placement and type. Each list is words separated by spaces. In a style,
 * dots join the styles of the threads. */
typedef struct {
    const char *shapes, *styles, *placements, *types;
    gboolean mixes; /* each thread takes each of the styles in turn */
} LitRecipe;

/* Each ends with a recipe that has no styles. */
extern const LitRecipe lit_core_recipes[];
extern const LitRecipe lit_textbook_recipes[]; /* in the full suite, whether they forbid anything or not */
extern const LitRecipe lit_full_recipes[];     /* only those tests that are race-free and forbid their condition */
extern const LitRecipe lit_cycle_recipes[];    /* the same, for a user's cycle; they name no shapes */
