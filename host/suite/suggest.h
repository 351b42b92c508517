/* suggest.h: "did you mean", for any word that a user may mistype. Letter case counts for nothing. */
#pragma once

#include <glib.h>

/* Whether the name is a few edits away from what was typed, or starts with it. */
gboolean lit_is_near(const char *typed, const char *name);

/* "did you mean 'a' or 'b'?" with the nearest of the names, or a copy of `otherwise` if none is near. */
char *lit_suggestion(const char *typed, const GPtrArray *names, const char *otherwise);

/* "a, b or c", with each word between two copies of `quote`. */
char *lit_either(const char *const *words, guint n_words, const char *quote);
