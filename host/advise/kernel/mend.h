/* mend.h: the search for changes to a kernel at one size of its launch. What it finds has yet to be verified. */
#pragma once

#include "advise/advice.h"
#include "advise/kernel/probe.h"

typedef struct {
    LitKernelProbe *probe; /* the last one; NULL if there is an error */
    GError *error;         /* that ended the search */
    GPtrArray *advice;     /* LitAdvice for the probe's lattice, the cheapest first */
    LitCut cut;
    LitProbeVerdict extreme; /* on the strongest choice that was tried; going down, on the weakest */
    gboolean keeps_barriers; /* going down: some were left as they are, for want of an assertion */

    GArray *places;
    GPtrArray *updates; /* LitSyntax */
    GPtrArray *racy;    /* the LitSyntax of plain accesses that nothing can order, and that may so become atomic */
} LitMending;

/* The request needs no places and no updates. `calls` are those of the kernel as written. With `ignores_assertions`,
 * it seeks only what is needed for the other faults. */
LitMending *lit_mend(LitProbeRequest request, const GArray *calls, gboolean ignores_assertions, gint64 deadline);
void lit_mending_free(LitMending *mending);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitMending, lit_mending_free)

/* words.c: all the LitKernelEdit of a piece of advice, in the order of the text. */
GArray *lit_mending_edits(const LitMending *mending, const LitAdvice *advice);

/* `files` are the LitEdits that those give. Unless `names_other_places`, the patch leaves out `advice->elsewhere`. */
LitPatch *lit_mending_patch(const LitMending *mending, const LitAdvice *advice, const GPtrArray *files,
                            gboolean names_other_places);

/* obstacles.c: why the strongest choice is still wrong, and what the author can do. The caller owns the text. */
char *lit_mending_obstacle(const LitMending *mending);

/* "line 12", or "line 3 of util.h" */
char *lit_line_words(const LitSyntaxTree *tree, const LitSource *file, LitPos pos);
