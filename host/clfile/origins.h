/* origins.h: the author's side of a lifted test. Not for use outside clfile/. */
#pragma once

#include "clfile/compiler.h"

/* Gives the lifted test its author; see syntax/author.h. The edits are those with which it was compiled. */
void lit_name_author(LitLifted *lifted, const LitCompilation *compilation, const LitKernelLaunch *launch,
                     const LitClfileEdit *edits, guint n_edits);

/* Says why there is no test, with the line if it is known. */
void lit_fail_unread(const LitLifted *lifted, const LitCompilation *compilation, const LitClfileEdit *edits,
                     guint n_edits, GError **error);

/* "4" or "4,2", with this between the numbers. */
char *lit_size_text(const guint size[3], guint dimensions, const char *separator);
