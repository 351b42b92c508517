/* patch.h: a piece of advice as it is shown: in words, as a diff, and part by part. A patch owns all that it holds. */
#pragma once

#include "rewrite/change.h"

typedef struct {
    char *file; /* NULL in a test */
    int line;
    int column; /* before which something is added within the line, or 0 */
    gboolean is_after;
} LitPatchPlace;

typedef struct {
    const char *kind; /* as in records */
    int thread;       /* -1 in a kernel, where a change is for all work-items */
    char *text;
    GArray *places; /* LitPatchPlace: its own, and for what is added, the others that work */
    gboolean adds, has_from, has_to, has_flags, has_failure_order;
    LitStrength from, to;
} LitPatchPart;

typedef struct {
    char *summary; /* its parts, on one line */
    char *results; /* what the changed test computes, or a warning for a kernel; or NULL */
    gboolean depends_on_timing;
    char *diff;
    char *source; /* the whole changed file */
    GPtrArray *parts;
} LitPatch;

LitPatch *lit_patch_new(void);
void lit_patch_free(LitPatch *patch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitPatch, lit_patch_free)

/* The caller gives it a text and places. */
LitPatchPart *lit_patch_add_part(LitPatch *patch, const LitCodeChange *change);
