/* flaw.h: the links that a consistent execution lacks, without which two accesses are unordered or a weak outcome
 * is allowed. */
#pragma once

#include "explain/cause/route.h"
#include "model/analysis.h"

/* Events that do not apply are -1. */
typedef struct {
    LitGap gap;
    int first, second;    /* the events that are left unordered */
    int write, read;      /* the atomics that could carry the link; for LIT_GAP_SEQ_CST_END, `read` is that access */
    int release, acquire; /* what stands ready on each side; for a barrier or seq_cst, the events at fault */
} LitFlaw;

typedef struct {
    GArray *steps;  /* LitStep: a chain or a cycle. NULL if there is none */
    GArray *flaws;  /* LitFlaw */
    LitSpace space; /* of the location whose accesses a chain would order */
    gboolean needs_seq_cst;
} LitDiagnosis;

void lit_diagnosis_clear(LitDiagnosis *diagnosis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitDiagnosis, lit_diagnosis_clear)

LitSpace lit_space_of(const LitGraph *g, int access);

/* Why `write`, after `first`, and `read`, before `second`, do not order those two. They must not. */
LitFlaw lit_link_flaw(const LitExecution *x, int first, int write, int read, int second);

/* The shortest chain of reads and barriers between two unordered accesses, in either direction, and its flaws. */
LitDiagnosis lit_diagnose_pair(LitExecution *x, const LitRulebook *book, int a, int b);

/* The cycle that keeps an execution from being an interleaving, and why the rulebook lets it stand. It has no flaws
 * if barriers alone make it. */
LitDiagnosis lit_diagnose_weakness(LitExecution *x, const LitRulebook *book);
