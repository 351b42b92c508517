/* repro.h: one launch of one test as a C program and a kernel that need nothing of ours. */
#pragma once

#include "device/info.h"
#include "kernel/launch.h"
#include "model/analysis.h"
#include "record/error.h"

/* Only an error has the bare form, which holds no harness. */
typedef enum { LIT_REPRO_SMALL, LIT_REPRO_ORIGINAL, LIT_REPRO_BARE, LIT_REPRO_FORMS } LitReproForm;

extern const char *const lit_repro_form_names[LIT_REPRO_FORMS];

/* The program's exit statuses. */
enum { LIT_REPRO_NOT_SEEN, LIT_REPRO_SEEN, LIT_REPRO_ERROR, LIT_REPRO_NOT_TESTED, LIT_REPRO_NO_DEVICE };

typedef struct {
    const char *source;       /* of the program that failed */
    LitCompiledTest compiled; /* the test's place in it */
    LitTarget target;
    LitSettings settings;
    LitSizing sizing;

    const LitResult *broken; /* whose error is sought; NULL if a forbidden outcome is */
    LitThreads bare_threads; /* those that the bare form holds */

    const LitAnalysis
        *analysis; /* unless an error is sought, lists every state that is not forbidden, and at least one */
    const LitDeviceInfo *device;
    LitCompilePath compile;
    const char *build_options; /* may be NULL */
    LitFeatures needs;         /* what a device must claim */
    gboolean is_unclaimed;
    int seconds; /* for which the program looks, unless it is told otherwise */
} LitRepro;

/* Why the test can have no reproducer with a harness, or NULL if it can. */
const char *lit_repro_obstacle(const LitTest *test);

/* The texts of the two files. */
char *lit_repro_program(const LitRepro *repro, LitReproForm form);
char *lit_repro_kernel(const LitRepro *repro, LitReproForm form);
