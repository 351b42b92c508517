/* source.h: the kernel that plays one instance of a test for a trace, and notes in the log where each event comes from.
 *
 * In the harness, many instances share the buffers and caches, and one's fence drains another's writes. Here the test's
 * threads have the machine to themselves. The kernel is for the simulated GPU alone, whose barriers open when all
 * work-items that have not ended are at any barrier. */
#pragma once

#include "device/logged.h"

/* The tags of its notes. */
enum {
    LIT_NOTE_START,   /* the thread, which is the value, begins. Events before that only set local memory up */
    LIT_NOTE_CALL,    /* it has ended a call; the value is the index in `nodes` */
    LIT_NOTE_END,     /* it has run to its end, and given up no loop */
    LIT_NOTE_OBSERVED /* plus the index of a register among the observed names; the value has its last bits */
};

typedef struct {
    const LitTest *test;
    char *text;
    GPtrArray *nodes; /* as lit_test_nodes gives them */
    LitLoggedRuns runs;
    guint items[LIT_MAX_RUN_THREADS]; /* the work-item of each thread */
} LitTraceSource;

/* Why the test can have no such kernel, or NULL. */
const char *lit_trace_obstacle(const LitTest *test);

LitTraceSource lit_trace_source(const LitTest *test);
void lit_trace_source_clear(LitTraceSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitTraceSource, lit_trace_source_clear)
