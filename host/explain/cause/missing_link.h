/* missing_link.h: the links that a consistent execution lacks, without which two accesses are unordered or a weak
 * outcome is allowed. */
#pragma once

#include "explain/cause/chains.h"
#include "model/analysis.h"

/* How close an execution comes to ordering two accesses, from far to near. */
typedef enum {
    LIT_GAP_NO_LINK, /* between them, no atomic read of one thread takes its value from the other */
    LIT_GAP_NO_ORDER,
    LIT_GAP_NO_RELEASE,
    LIT_GAP_NO_ACQUIRE,
    LIT_GAP_SCOPE,
    LIT_GAP_REGION,
    LIT_GAP_BARRIER_SCOPE, /* a barrier lies between them, whose memory scope does not hold both threads */
    LIT_GAP_BARRIER,       /* a barrier lies between them, for the other address space */

    LIT_GAP_UNJOINED, /* each link of a chain synchronises, but one does not lead on to the next */
    LIT_GAP_NO_SEQ_CST,
    LIT_GAP_SEQ_CST_SCOPE,
    LIT_GAP_SEQ_CST_REGION,
    LIT_GAP_SEQ_CST_END,    /* a seq_cst fence is in another thread than the access that needs one */
    LIT_GAP_SEQ_CST_DETOUR, /* the cycle passes through a store that is not seq_cst */
    LIT_GAP_SEQ_CST_RULE,   /* seq_cst is used throughout, in a way that the model's rule does not cover */
    LIT_GAPS,
} LitGap;

/* Events that do not apply are -1. */
typedef struct {
    LitGap gap;
    int first, second;    /* the events that are left unordered */
    int write, read;      /* the atomics that could carry the link; for LIT_GAP_SEQ_CST_END, `read` is that access */
    int release, acquire; /* what stands ready on each side; for a barrier or seq_cst, the events at fault */
} LitMissingLink;

typedef struct {
    GArray *steps;  /* LitStep: a chain or a cycle. NULL if there is none */
    GArray *links;  /* LitMissingLink */
    LitSpace space; /* of the location whose accesses a chain would order */
    gboolean needs_seq_cst;
} LitDiagnosis;

void lit_diagnosis_clear(LitDiagnosis *diagnosis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitDiagnosis, lit_diagnosis_clear)

LitSpace lit_space_of(const LitGraph *g, int access);

/* Why `write`, after `first`, and `read`, before `second`, do not order those two. They must not. */
LitMissingLink lit_missing_link(const LitExecution *x, int first, int write, int read, int second);

/* The shortest chain of reads and barriers between two unordered accesses, in either direction, and what it lacks. */
LitDiagnosis lit_diagnose_pair(LitExecution *x, const LitReading *reading, int a, int b);

/* The cycle that keeps an execution from being an interleaving, and why the reading lets it stand. It lacks no link
 * if barriers alone make it. */
LitDiagnosis lit_diagnose_weakness(LitExecution *x, const LitReading *reading);
