/* call.h: chooses a built-in and writes a call of it, for every generator. */
#pragma once

#include "generate/variant.h"

/* A call of an atomic function or a fence. Of the arguments, it has those that its built-in and form take. */
typedef struct {
    const LitBuiltin *builtin;
    LitForm form;
    const char *address, *expected, *operand;
    LitOrder order;
    int failure_weakening; /* as in LitStyle; with 0, a compare-exchange fails with the strongest order that it may */
    LitScope scope;
    unsigned flags;
    const char *runtime; /* as in LitNode, or NULL */
} LitCall;

char *lit_call_text(const LitCall *call);

/* By a word such as "min", "cas" or "load", and the accesses of a style. NULL if there is none for the type. */
const LitBuiltin *lit_function_for(const char *word, LitAccessKind kind, LitType type);
