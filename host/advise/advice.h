/* advice.h: every minimal way to make a test right, or to make a right one weaker.
 * A test is right if it has no race, cannot hang, and never gives what its condition asks about. */
#pragma once

#include "advise/lattice.h"
#include "advise/patch.h"
#include "advise/results.h"

typedef enum {
    LIT_ADVICE_STRENGTHEN,   /* the test is not right, or not on this device; the list may be empty only if cut */
    LIT_ADVICE_WEAKEN,       /* it is right, and each piece of advice keeps it so; the same */
    LIT_ADVICE_MINIMAL,      /* it is right, and nothing in it is stronger than it needs */
    LIT_ADVICE_INTERLEAVING, /* plain interleaving gives the outcome */
    LIT_ADVICE_NO_HELP,      /* no choice is right, for another reason */
    LIT_ADVICE_UNSUPPORTED,  /* the device lacks something for every choice that is */
    LIT_ADVICE_NO_CONDITION, /* there is neither a race nor a condition */
    LIT_ADVICE_NEVER_ENDS,
    LIT_ADVICE_DEADLOCK,             /* plain interleaving hangs */
    LIT_ADVICE_IMPOSSIBLE_CONDITION, /* no model could meet it */
    LIT_ADVICE_FINDINGS,
} LitAdviceFinding;

extern const char *const lit_advice_finding_names[LIT_ADVICE_FINDINGS];

typedef struct {
    GArray *changes;      /* LitCodeChange, thread by thread */
    GPtrArray *elsewhere; /* for each change, the LitCodeChange that put its new fence in other places that work */
    LitFeatures needs;    /* of the changed test */
    LitResults results;   /* of the changed test, where its condition does not settle them */
    int cost;
    LitPatch *patch; /* for a kernel, in place of the changes and the results */
} LitAdvice;

/* Points into the analysis, which must outlive it. */
typedef struct {
    const LitAnalysis *analysis;
    gint64 time_limit;
    gboolean weakens;
    LitAdviceFinding finding;
    LitCut cut;
    GPtrArray *advice;   /* LitAdvice: cheapest first, but last those that leave the results to timing */
    guint left_out;      /* the pieces of advice that need what the device lacks */
    LitFeatures missing; /* what it lacks for the one of those that is nearest to running */
    char *state;         /* one that interleaving gives */
    LitRaceKind race;    /* one that no choice removes */
    char *note;          /* for a kernel: what lit_advice_note gives */
} LitAdviceList;

/* `lacking` is what the device lacks, or 0. The search gets `microseconds` of processor time.
 * Fails with LIT_TEST_ERROR_TOO_BIG. */
LitAdviceList *lit_advise(const LitAnalysis *analysis, LitFeatures lacking, gint64 microseconds, GError **error);
LitAdviceList *lit_advice_list_new(const LitAnalysis *analysis, gint64 microseconds);
void lit_advice_list_free(LitAdviceList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitAdviceList, lit_advice_list_free)

/* grouping.c: adds to the list the advice that these choices make, as far as the device can run it. */
void lit_advice_collect(LitAdviceList *list, const LitLattice *lattice, const GArray *choices, LitFeatures lacking);
void lit_advice_free(LitAdvice *advice);

/* Counts a piece of advice as left out if the device lacks something for it, and returns whether so. */
gboolean lit_advice_leave_out(LitAdviceList *list, LitFeatures missing);

/* patch.c: for a test, whose file the diff calls `path`. */
LitPatch *lit_advice_patch(const LitTest *test, const LitAdvice *advice, const char *path);

/* wording.c. The caller owns each text. */
char *lit_advice_summary(const LitTest *test, const LitAdvice *advice);           /* its parts, on one line */
char *lit_advice_part(const LitTest *test, const LitAdvice *advice, guint index); /* "remove P0's fence (line 9)" */
char *lit_advice_results(const LitAdvice *advice); /* what the changed test computes, or NULL */
char *lit_advice_note(const LitAdviceList *list);  /* why nothing helps, or what to beware of; or NULL */
char *lit_change_words(const LitTest *test, const LitCodeChange *change); /* "remove the fence" */
char *lit_location_words(const LitTest *test, int location);
