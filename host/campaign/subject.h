/* subject.h: a test made ready for one device: its allowed outcomes, its control, and what stands in its way. */
#pragma once

#include "device/info.h"
#include "kernel/dictionary.h"
#include "kernel/settings.h"
#include "record/result.h"
#include "rewrite/control.h"
#include "suite/entry.h"

typedef struct {
    const LitDeviceInfo *device;
    LitTarget target;
    LitRules rules;
    gboolean tries_unclaimed;
    guint64 iterations;        /* the least for each test */
    gint64 time_per_test;      /* the same, in microseconds */
    gboolean is_effort_stated; /* by the user. If not, a test of values gets few instances */
    double confidence;         /* if above 0, a test ends before its time once its control gives this much */
    LitFixedSettings fixed;
    guint64 seed;
    const char *build_options; /* or NULL */
    gint64 deadline;           /* the monotonic time at which the budget is spent, or 0 */
} LitRunOptions;

typedef struct {
    const LitEntry *entry;
    char *hash;
    LitAnalysis *analysis;
    LitControl *control;
    const LitTest *twin; /* the control's, if it is worth running */
    LitGeometry shape;
    LitFeatures unclaimed; /* what it is tried with all the same */
    char *lack;            /* what the device lacks for it, or NULL */
    const char *obstacle;  /* what the harness lacks for it, or NULL */
    const char *excluded;  /* the link of the expectation that keeps it from being launched, or NULL */
} LitSubject;

/* Fails if the test is too big to check. The entry must outlive the subject. */
LitSubject *lit_subject_new(const LitEntry *entry, const LitRunOptions *options, GError **error);
void lit_subject_free(LitSubject *subject);

gboolean lit_subject_can_run(const LitSubject *subject);

/* Its result before any launch, which is final if it cannot run. */
LitResult *lit_subject_result(const LitSubject *subject, const LitRunOptions *options);

/* The values that its outcomes and those of its twin should have. */
LitDictionary lit_subject_palette(const LitSubject *subject);

/* Puts a LIT_RUN_ERROR into the result. */
void lit_subject_blame(const LitSubject *subject, LitResult *result, const GError *error);
