/* analysis.h: which final states a memory model allows for a test. No I/O, no OpenCL and no globals. */
#pragma once

#include "model/models.h"
#include "syntax/test.h"

/* From least to most surprising. An outcome has the first class that fits. */
typedef enum { LIT_SEQUENTIAL, LIT_INTERLEAVED, LIT_WEAK, LIT_DISPUTED, LIT_FORBIDDEN, LIT_CLASSES } LitClass;

extern const char *const lit_class_names[LIT_CLASSES];

typedef struct {
    const LitModel *model;
    LitClVersion version;
    gboolean is_naive;  /* prune nothing: a slow reference for the search */
    gboolean is_eager;  /* make the savings that pay only in a large test, so that a small one can check them */
    gboolean marks_x86; /* for lit_x86_shows; only for a test whose accesses are all relaxed */
    int haste;          /* the search gives up this many times sooner, for one who has other tests to turn to */
} LitRules;

/* The first model under OpenCL 3.0. */
#define LIT_DEFAULT_RULES ((LitRules){.model = lit_models, .version = LIT_CL_3_0})

/* "3.0", or NULL if the model is the same in every version. */
const char *lit_rules_version(LitRules rules);

/* "opencl, OpenCL 3.0" or "rc11". The caller owns it. */
char *lit_rules_text(LitRules rules);

typedef struct {
    char *text;
    LitClass class;
    unsigned readings; /* the search's own record of who allows it */
    int n_values;
    LitValue values[];
} LitState;

typedef enum {
    LIT_NO_RACE,
    LIT_RACE_PLAIN,   /* two unordered accesses, not both atomic */
    LIT_RACE_SCOPES,  /* two unordered atomics whose scopes are not inclusive */
    LIT_RACE_INDEX,   /* one address outside its array */
    LIT_RACE_BARRIER, /* one barrier that another thread of the group does not run alike */
} LitRaceKind;

typedef struct {
    LitRaceKind kind;
    const LitNode *node; /* the address or the barrier */
    int events[2];       /* the two accesses, in the first execution that has the race; the first one writes */
} LitRace;

/* Points into the test, which must outlive it. */
typedef struct {
    const LitTest *test;
    LitRules rules;
    GPtrArray *states; /* LitState that some reading allows, sorted by text */
    GHashTable *index;
    LitRace race;
    gboolean has_barriers;

    /* If any of these is set, the list of states may be incomplete. */
    const LitNode *cut_loop;
    const LitNode *thin_air;      /* a read whose value depends on itself */
    const LitNode *stray_address; /* under a model that has no races */
    const LitNode *inexact;       /* floating-point arithmetic that devices may round differently */
    gboolean ends_at_fault;       /* the test is too big to list its states, but is racy, or a faulty kernel */

    /* What depends on such arithmetic. Unless a branch does, the list is complete in the other values. */
    gboolean inexact_branch;
    gboolean is_inexact[LIT_MAX_OBSERVED];

    GHashTable *reached_calls; /* a set; see lit_analysis_reaches */
    GHashTable *waiting_loops; /* the set of loops in which a thread can wait for another */
    const LitNode *hang;       /* a loop in which some execution leaves a thread for ever, however fair the scheduler */
} LitAnalysis;

/* A race is a result, not an error. Without one, it fails with LIT_TEST_ERROR_TOO_BIG rather than give part of the
 * states. */
LitAnalysis *lit_analyse(const LitTest *test, LitRules rules, GError **error);
void lit_analysis_free(LitAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitAnalysis, lit_analysis_free)

gboolean lit_analysis_is_racy(const LitAnalysis *analysis);
gboolean lit_analysis_is_incomplete(const LitAnalysis *analysis);

/* The same, but not for values that are merely inexact. */
gboolean lit_analysis_may_miss_executions(const LitAnalysis *analysis);

/* Whether a state that is not listed may satisfy `goal`, or with `is_negated`, break it. */
gboolean lit_analysis_may_miss(const LitAnalysis *analysis, const LitProp *goal, gboolean is_negated);

/* Whether some consistent execution makes this call or plain access. Exact unless the test is racy, or its list of
 * states incomplete. */
gboolean lit_analysis_reaches(const LitAnalysis *analysis, const LitNode *call);

/* The class of any outcome, listed or not. In a racy test, nothing is worse than weak. */
LitClass lit_classify(const LitAnalysis *analysis, const LitValue *state);

/* Whether threads that run one at a time, each up to its next barrier or its end, cannot give this outcome. */
gboolean lit_needs_overlap(const LitAnalysis *analysis, const LitValue *state);

/* Whether an x86 CPU can give this outcome, if the compiler keeps the accesses in order. */
gboolean lit_x86_shows(const LitAnalysis *analysis, const LitValue *state);

/* Can a state that the condition asks about happen? */
typedef enum {
    LIT_ANSWER_NO_CONDITION,
    LIT_ANSWER_NEVER,
    LIT_ANSWER_REACHABLE,
    LIT_ANSWER_DISPUTED,
    LIT_ANSWER_RACY,
    LIT_ANSWER_NEVER_ENDS, /* no execution finishes, so "never" would be hollow */
    LIT_ANSWERS,
} LitAnswer;

extern const char *const lit_answer_names[LIT_ANSWERS];

LitAnswer lit_answer(const LitAnalysis *analysis);
