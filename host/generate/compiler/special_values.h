/* special_values.h: the operands that compilers and libraries of built-ins treat apart from the rest. */
#pragma once

#include "syntax/value.h"

enum { LIT_MAX_SPECIALS = 10 };

typedef struct {
    const char *word; /* in the names of tests */
    LitValue value;
} LitSpecial;

typedef struct {
    LitSpecial all[LIT_MAX_SPECIALS]; /* no two have one value */
    int count;
} LitSpecials;

LitSpecials lit_specials(LitType type);

/* Returns FALSE if the type has no such value, as an integer has no "nan". */
gboolean lit_special_find(LitType type, const char *word, LitValue *value);

/* A value that nothing treats specially, for n = 0 or 1. The second has its sign bit set. */
LitValue lit_ordinary(LitType type, int n);
