/* violation.h: why a reading rejects an execution, as a rule and a cycle of basic steps. */
#pragma once

#include "explain/cause/chains.h"
#include "explain/cause/snapshot.h"

/* In the order in which they are tried. */
typedef enum {
    LIT_RULE_NONE,
    LIT_RULE_ATOMICITY,
    LIT_RULE_COHERENCE, /* steps of happens-before, then perhaps steps back through one location's history */
    LIT_RULE_INTERLEAVING,
    LIT_RULE_THIN_AIR,
    LIT_RULE_SEQ_CST,
    LIT_RULE_SEQ_CST_READS, /* a read could leave the cycle by following a later write, but no such order works */
    LIT_RULE_VISIBILITY,    /* no cycle: one step, from a write to the plain read that it does not happen before */
    LIT_RULES,
} LitRule;

typedef struct {
    LitRule rule;
    GArray *steps; /* LitStep: the shortest cycle that breaks the rule. The caller owns it; NULL with no rule */
} LitViolation;

LitViolation lit_find_violation(LitSnapshot *snapshot, const LitReading *reading);

/* The atomics behind a step that synchronises: `read` takes its value from `write`, or from a later write in its
 * release sequence. They are the step's own ends unless those are fences. */
typedef struct {
    int write, read;
} LitCarriers;

LitCarriers lit_find_carriers(const LitSnapshot *snapshot, const LitReading *reading, const LitStep *step);

/* The points on which the readings of `opencl` differ. */
typedef enum {
    LIT_POINT_SEQUENCE,
    LIT_POINT_CROSS_REGION,
    LIT_POINT_BARRIER_SCOPE,
    LIT_POINT_VERSION,
    LIT_POINT_SCOPES,
    LIT_POINT_REGIONS,
    LIT_POINT_MIXED_ORDERS,
    LIT_POINTS,
} LitDisputedPoint;

/* A bit for each point that makes the strict reading reject an execution which the lenient one accepts. */
unsigned lit_disputed_points(LitSnapshot *snapshot);
