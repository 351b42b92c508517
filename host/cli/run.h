/* run.h: what the files of `run` share. */
#pragma once

#include "campaign/subject.h"
#include "cli/cli.h"
#include "record/shard.h"
#include "review/expectations.h"

#include <signal.h>

typedef struct {
    LitRunOptions options;
    Format format;
    const char *output;   /* NULL for a new file in the state folder */
    const char *settings; /* the text of the fixed ones, or NULL */
    gboolean resumes;
    LitShard shard;
    const char *selection; /* a digest of the tests of all shards */
    json_t *labels;
    const LitExpectations *expectations;
    gint64 start;
    volatile sig_atomic_t *stop; /* set by a signal, or when results cannot be saved */
} Run;

/* The time per test of a run that only its budget ends. */
#define UNLIMITED_TIME G_MAXINT64
