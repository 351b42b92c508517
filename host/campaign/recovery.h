/* recovery.h: what a run does next when a batch fails. A pure function of what is known of the failure. */
#pragma once

#include "kernel/run_error.h"

/* A probe builds and launches the harness with no test in it. */
typedef enum { LIT_PROBE_UNTRIED, LIT_PROBE_WORKED, LIT_PROBE_FAILED } LitProbe;

typedef enum { LIT_IN_BUILD, LIT_IN_FIRST_LAUNCH, LIT_IN_TEST } LitFailurePlace;

typedef struct {
    LitRunError cause;
    LitFailurePlace place;
    guint tests;           /* in the batch */
    gboolean is_last_test; /* no other is open in the whole run */
    gboolean is_unclaimed; /* its tests use features that the device does not claim */
    gboolean is_half;      /* of a batch that failed, though the harness alone did not */
    LitProbe device;       /* the plainest harness */
    LitProbe harness;      /* the one for this batch's geometry */
    gboolean are_halves_done;
    gboolean is_explained; /* by a failure within those halves; a time-out, only by another */
} LitFailure;

typedef enum {
    LIT_STOP,
    LIT_RECONNECT, /* the link was lost, and nothing is to blame */
    LIT_PROBE_DEVICE,
    LIT_PROBE_HARNESS,
    LIT_BLAME_FIRST, /* the device was lost; the rest of the batch runs in a new program */
    LIT_BLAME_ALL,
    LIT_HALVE,         /* both halves run, and then the failure is looked at again */
    LIT_BUILD_SMALLER, /* the program was too large for the compiler, which is no fault */
    LIT_REPORT_INCIDENT,
    LIT_MOVE_ON,
} LitRecoveryStep;

LitRecoveryStep lit_recovery_step(const LitFailure *failure);

/* In a row. A device that cannot even run the harness is gone; one that comes back may just have met bad tests. */
enum { LIT_MAX_FAILED_PROBES = 3, LIT_MAX_LOSSES = 8 };
