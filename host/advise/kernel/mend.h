/* mend.h: the search for changes to a kernel at one size of its launch. What it finds has yet to be verified. */
#pragma once

#include "advise/advice.h"
#include "advise/kernel/probe.h"

typedef struct {
    LitKernelProbe *probe; /* the last one; NULL if there is an error */
    GError *error;         /* that ended the search */
    GPtrArray *advice;     /* LitAdvice for the probe's lattice, the cheapest first */
    gint64 deadline;
    LitCut cut;
    LitProbeVerdict extreme; /* on the strongest choice that was tried; going down, on the weakest */
    gboolean keeps_barriers; /* going down: some were left as they are, for want of an assertion */

    gboolean allows_doubt; /* new barriers may stand where some work-items may miss them in another launch */
    GArray *places;
    GPtrArray *updates; /* LitSyntax */
    GPtrArray *racy;    /* the LitSyntax of plain accesses that nothing can order, and that may so become atomic */
} LitMending;

/* The request needs no places and no updates. `calls` are those of the kernel as written. With `ignores_assertions`,
 * it seeks only what is needed for the other faults. */
LitMending *lit_mend(LitProbeRequest request, const GArray *calls, gboolean ignores_assertions, gint64 deadline);
void lit_mending_free(LitMending *mending);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitMending, lit_mending_free)

/* means.c: tries kinds of change from the mildest on, and collects the advice of the first that is enough. */
void lit_mending_try(LitMending *m);

/* Adds the minimal choices within those steps to the advice. */
void lit_mending_collect(LitMending *m, const LitSteps *steps);

gboolean lit_mending_is_late(LitMending *m);

/* Takes out barriers that only some work-items reach, and returns whether it did. Where values from memory decide who
 * reaches one, the fault may be a race on those values, so only `by_values` takes those out. */
gboolean lit_mending_remove_barriers(LitMending *m, gboolean by_values);

/* Returns whether that gives further places. */
gboolean lit_mending_allow_doubt(LitMending *m);

/* words.c: all the LitKernelEdit of a piece of advice, in the order of the text. */
GArray *lit_mending_edits(const LitMending *mending, const LitAdvice *advice);

/* `files` are the LitEdits that those give. Unless `names_other_places`, the patch leaves out `advice->elsewhere`. */
LitPatch *lit_mending_patch(const LitMending *mending, const LitAdvice *advice, const GPtrArray *files,
                            gboolean names_other_places);

/* obstacles.c: why the strongest choice is still wrong, and what the author can do. The caller owns the text. */
char *lit_mending_obstacle(const LitMending *mending);

/* "line 12", or "line 3 of util.h" */
char *lit_line_words(const LitSyntaxTree *tree, const LitSource *file, LitPos pos);
