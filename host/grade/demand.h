/* demand.h: what `check --expect` or an exercise asks of a test, and whether a test meets it. No device takes part. */
#pragma once

#include "model/analysis.h"

typedef enum {
    LIT_DEMAND_NEVER,     /* the condition cannot hold, and nothing races or hangs */
    LIT_DEMAND_REACHABLE, /* it can hold under every reading, and nothing races or hangs */
    LIT_DEMAND_RACE_FREE,
    LIT_DEMAND_RACY,
    LIT_DEMAND_MINIMAL,     /* no weaker order, scope or flag, and no fewer fences, would meet the other demands */
    LIT_DEMAND_SAME_CODE,   /* see likeness.h */
    LIT_DEMAND_SAME_EFFECT, /* likewise */
    LIT_DEMAND_OPENCL_C,    /* it takes none of the liberties of herd's dialect; see LitTest */
    LIT_DEMAND_KINDS,
} LitDemandKind;

extern const char *const lit_demand_names[LIT_DEMAND_KINDS];

typedef struct {
    LitDemandKind kind;
    LitSource *source; /* holds a condition from `from` on; NULL for the test's own */
    LitPos from;
    LitTest *original; /* for those that compare */
} LitDemand;

/* An array that owns its LitDemand. Adding one takes its source and its original. */
GPtrArray *lit_demands_new(void);
void lit_demands_add(GPtrArray *demands, LitDemand demand);

/* "never", "reachable:x=1" or "same-code:start.litmus". The caller owns it. */
char *lit_demand_text(const LitDemand *demand);

/* A source for a condition that was cut from `origin`, or made of it. Takes the text. */
LitSource *lit_condition_source(const LitSource *origin, char *text);

/* A copy of the test that asks the demand's condition. */
LitTest *lit_demand_ask(const LitDemand *demand, const LitTest *test, GError **error);

typedef struct {
    int thread, line;
    char *words; /* "remove the fence" */
} LitWeakening;

typedef struct {
    char *reason;       /* "it can end with x=1", or NULL if the demand is met */
    const char *answer; /* of lit_answer_names, if that is the reason */
    gboolean has_story; /* `litmus explain` tells more of the reason */
    char *outcome;      /* what that must be asked about, if not the test's own condition */
    char *warning;      /* that no model could meet the demand's own condition, or NULL */
    GArray *weakenings; /* LitWeakening that can all be made together; NULL unless the test is not minimal */
} LitRuling;

void lit_ruling_free(LitRuling *ruling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitRuling, lit_ruling_free)

/* Judges one of the demands. What the checker cannot vouch for is not met. Fails if a test is too big, or if the
 * condition is missing or names what the test lacks. */
LitRuling *lit_judge_demand(const GPtrArray *demands, guint index, const LitAnalysis *analysis, GError **error);

/* The race or the hang as a reason, or NULL. The caller owns it. */
char *lit_flaw_text(const LitAnalysis *analysis);

/* Why the list of outcomes may be incomplete, as a reason, or NULL. The caller owns it. */
char *lit_doubt_text(const LitAnalysis *analysis);
