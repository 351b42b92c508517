/* shapes.h: what generated tests are about, whichever way they are written. */
#pragma once

#include "generate/draft.h"

/* Exactly one of `cycle`, `function` and `stages` is set. */
typedef struct {
    const char *name, *family, *question;
    const char *cycle;
    const char *function; /* the update that each thread makes, as a word of lit_function_for */
    const char *stages;   /* a K for each kernel, and an H for the host */
} LitTestShape;

/* The name must be in the table. */
const LitTestShape *lit_test_shape_find(const char *name);

/* The least; an update has one for each style of its variant. */
int lit_test_shape_threads(const LitTestShape *shape);

LitDraft lit_test_shape_draft(const LitTestShape *shape, const LitVariant *variant);

/* A number that puts the built-in families in the order in which people usually meet them. */
int lit_family_rank(const char *family);
