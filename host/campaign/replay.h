/* replay.h: a saved failure, turned back into the program and the launches that showed it. It loads no driver. */
#pragma once

#include "campaign/load.h"
#include "record/read.h"

/* lit_launch_plan(&launch, &replay->casting.test, &replay->options.target, &settings, sizing) gives it again. */
typedef struct {
    const char *state; /* the forbidden outcome that it was the first to show */
    LitSettings settings;
    LitSizing sizing; /* with its palette */
} LitFailingLaunch;

typedef struct {
    const LitSavedTest *failure;
    LitDeviceInfo device;
    LitRunOptions options; /* the run's model, layout, build options and fixed settings, for that device */
    GPtrArray *entries;    /* LitEntry */
    GPtrArray *subjects;   /* LitSubject: the tests of the program, in its order */
    LitSubject *subject;   /* the one of them that failed. The device may lack what it needs */
    char *source;          /* of the kernel; NULL unless that subject can run */
    LitCasting casting;    /* its place in that kernel */
    GArray *launches;      /* LitFailingLaunch, the commonest outcome first; never empty */
    char *warning;         /* why this is not the very kernel that failed, or NULL */
} LitReplay;

/* `failure` is a test of the file, which must outlive the replay. A NULL device stands for the one that the file
 * describes. Without the failure's `program` record, the test is alone in its program. Fails with G_OPTION_ERROR if the
 * test did not fail, and with another domain if its records are damaged or its source cannot be used. */
LitReplay *lit_replay_new(const LitResultFile *file, const LitSavedTest *failure, const LitDeviceInfo *device,
                          GError **error);
void lit_replay_free(LitReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitReplay, lit_replay_free)

/* For lit_load. The batch of `subject` alone is (LitBatch){&replay->subject, 1}. */
LitBatch lit_replay_batch(const LitReplay *replay);
