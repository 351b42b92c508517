/* replay.h: a saved failure or error, turned back into the program and the launches that showed it.
 * It loads no driver. */
#pragma once

#include "campaign/batch.h"
#include "record/error.h"
#include "record/read.h"

/* lit_launch_plan(&launch, &replay->loaded.test, &replay->options.target, &settings, sizing) gives it again. */
typedef struct {
    const char *state; /* the forbidden outcome that it was the first to show; NULL for an error */
    LitSettings settings;
    LitSizing sizing; /* with its dictionary */
} LitFailingLaunch;

typedef struct {
    const LitResult *failure;
    gboolean omits_controls; /* its program did */
    LitBreak error;          /* how it broke the driver; LIT_BREAK_NONE if it has a forbidden outcome */
    LitDeviceInfo device;
    LitRunOptions options; /* the run's model, layout, build options and fixed settings, for that device */
    GPtrArray *entries;    /* LitEntry */
    GPtrArray *subjects;   /* LitSubject: the tests of the program, in its order */
    LitSubject *subject;   /* the one of them that failed. The device may lack what it needs */
    char *source;          /* of the kernel; NULL unless that subject can run */
    LitLoadedTest loaded;  /* its place in that kernel */
    GArray *launches;      /* LitFailingLaunch, the commonest outcome first; never empty */
    char *warning;         /* why this is not the very kernel that failed, or NULL */
} LitReplay;

/* `failure` is a test of the file, which must outlive the replay. A NULL device stands for the one that the file
 * describes. Without the failure's `program` record, the test is alone in its program. Fails if the test neither failed
 * nor broke the driver, if its records are damaged, or if its source cannot be used. */
LitReplay *lit_replay_new(const LitResultFile *file, const LitResult *failure, const LitDeviceInfo *device,
                          GError **error);
void lit_replay_free(LitReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitReplay, lit_replay_free)

LitBatch lit_replay_batch(const LitReplay *replay);
