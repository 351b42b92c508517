/* generate.h: the generated tests of the built-in suite, as text. */
#pragma once

#include <glib.h>

typedef void (*LitTestSink)(const char *family, const char *name, const char *text, gpointer data);

/* Gives every shape in every variation and placement that applies to it. The order is fixed. */
void lit_generate_core(LitTestSink sink, gpointer data);

/* A number that puts the built-in families in the order in which people usually meet them. */
int lit_family_rank(const char *family);
