/* value_cases.h: the calls that the tests of the family `values` make, and what each must give. */
#pragma once

#include "syntax/language.h"
#include "syntax/real.h"

typedef struct {
    LitValue initial, operand, expected; /* the last only of a compare-exchange */
    gboolean is_loaded;                  /* the operands come from memory, and are no constants */
    gboolean is_used;                    /* the result */
    gboolean is_local;                   /* in a test that has both memories */
    LitRealResult finals;                /* what the location may hold afterwards */
} LitValueCase;

typedef enum {
    LIT_EACH_OPERAND, /* as a constant and loaded, with the result used and unused: what a compiler treats specially */
    LIT_EACH_PAIR,    /* of an initial value and an operand: what a library does */
} LitValueDepth;

/* LitValueCase. Leaves out those whose result depends on rounding. */
GArray *lit_value_cases(const LitBuiltin *builtin, LitType type, LitValueDepth depth);

/* Works out the case's `finals`. A weak compare-exchange is taken to be a strong one. */
LitRealResult lit_value_case_finals(const LitBuiltin *builtin, LitType type, const LitValueCase *one);
