/* builtin.h: the tests that the program carries: the files of litmus/, and their generated variations. */
#pragma once

#include "suite/entry.h"

typedef struct {
    const char *path, *text;
} LitEmbedded;

/* Written by cmake/embed.cmake. Ends with a NULL path. */
extern const LitEmbedded lit_embedded_tests[];

/* LitEntry, family by family. Where a file and a generated test are the same test, the file stays. */
GPtrArray *lit_core_suite(void);
