/* uses.h: a word for each thing that a test can use, to select tests by and to measure what a suite covers. */
#pragma once

#include "syntax/test.h"

typedef struct {
    const char *topic;
    char *word;
    const LitBuiltin *access; /* if the word is a form of a built-in that takes an address */
} LitUse;

/* Every LitUse, topic by topic. */
GArray *lit_all_uses(void);

/* A form of a built-in on one type, such as "atomic_load_explicit:long". */
char *lit_typed_use(const char *form, LitType type);

/* The words of a test, each once: those above, the typed ones, and the keys of the features that it needs. What a
 * host thread calls is not the driver's, and is left out. */
GStrv lit_test_uses(const LitTest *test);
