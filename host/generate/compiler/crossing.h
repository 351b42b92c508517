/* crossing.h: every way to take one word from each of several lists. */
#pragma once

#include <glib.h>

enum { LIT_MAX_LISTS = 6 };

typedef void (*LitWordsSink)(const char *const *words, gconstpointer data);

/* A list is words separated by spaces, and NULL follows the last one. The last list changes fastest. */
void lit_cross_words(const char *const lists[LIT_MAX_LISTS + 1], LitWordsSink sink, gconstpointer data);
