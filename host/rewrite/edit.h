/* edit.h: replacements in a source's text, and the file or the unified diff that they give.
 * Both keep the file's own line ends and byte-order mark. The caller owns each string. */
#pragma once

#include "syntax/source.h"

typedef struct LitEdits LitEdits;

/* The source must outlive the edits. */
LitEdits *lit_edits_new(const LitSource *source);
void lit_edits_free(LitEdits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitEdits, lit_edits_free)

/* The span may not overlap that of another edit. */
void lit_edits_replace(LitEdits *edits, LitSpan span, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Insertions at one position come in order of rank, and then of time. */
void lit_edits_insert(LitEdits *edits, LitPos pos, int rank, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Returns the span's edited text and forgets the edits in it, so that a wider one can take their place. */
char *lit_edits_take(LitEdits *edits, LitSpan span);

gboolean lit_edits_are_empty(const LitEdits *edits);

/* The position in the source that one in the edited text stands for: in new text, the start of its edit. */
LitPos lit_edits_origin(const LitEdits *edits, LitPos edited);

char *lit_edits_file(const LitEdits *edits);

/* A unified diff, as `patch` reads it. `path` names the file in its header. */
char *lit_edits_diff(const LitEdits *edits, const char *path);
