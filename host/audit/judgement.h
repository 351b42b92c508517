/* judgement.h: what an audit makes of one test. A judgement owns its parts, and points into the test. */
#pragma once

#include "lift/lifter.h"
#include "model/analysis.h"

typedef enum {
    LIT_JUDGED_KEPT,   /* the compiled code allows nothing new */
    LIT_JUDGED_BROKEN, /* it does, under both readings */
    LIT_JUDGED_UNREAD, /* it cannot be modelled or checked */
    LIT_JUDGED_RACY,   /* the test itself promises nothing */
    LIT_JUDGED_SKIP,   /* the compiler lacks a feature */
    LIT_JUDGED_ERROR,  /* the compiler failed, or our reader did */
    LIT_JUDGED_KINDS,
} LitJudged;

/* What the compiled code of a broken test has, and the test has not. */
typedef enum { LIT_NEW_OUTCOME, LIT_NEW_RACE, LIT_NEW_DEADLOCK } LitNovelty;

/* Those up to LIT_ALTERED_KIND can be tried on the test. The others are in the order in which they are suspected. */
typedef enum {
    LIT_ALTERED_ORDER,
    LIT_ALTERED_FAILURE_ORDER,
    LIT_ALTERED_SCOPE,
    LIT_ALTERED_FLAGS, /* a fence that is lost has lost all */
    LIT_ALTERED_KIND,  /* to another built-in, which the compiled code names */
    LIT_ALTERED_ATOMICITY,
    LIT_ALTERED_OPERATION,
    LIT_ALTERED_PLACE,
    LIT_ALTERED_OTHERWISE,
} LitAltered;

/* One difference between a thread's accesses and those of its compiled code. */
typedef struct {
    LitAltered kind;
    int thread;
    const LitNode *before, *after; /* in the test and in the lifted one; NULL for one that was added or lost */
    char *text;        /* "atomic_fetch_or(release) became a store(release)"; it names no location and no thread */
    const char *cause; /* the same, or more general: "a read-modify-write became a store" */
    gboolean matters;  /* it is part of the cause */
} LitAlteration;

typedef struct {
    const LitTest *test;
    LitJudged verdict;
    char *reason;      /* one line; NULL if the test is kept. For a broken one, what is new */
    char *instruction; /* that made it unread, or NULL */
    LitFeatures lacks; /* of a skip */
    GError *error;     /* of an error: LIT_RUN_ERROR, with the compiler's output as its log */
    LitLifted *lifted; /* NULL unless the compiled code was read, and then it has a test */

    /* Of a broken test. */
    LitNovelty novelty;
    char *outcome;         /* a new state, the one that the condition asks about if that is new; or NULL */
    char *cause;           /* that of each alteration that matters. Tests that one fault breaks share it */
    gboolean is_confirmed; /* those alterations alone break the test */
    GArray *alterations;   /* LitAlteration */
    LitAnalysis *analysis; /* of the lifted test */
} LitJudgement;

void lit_judgement_free(LitJudgement *judgement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitJudgement, lit_judgement_free)
