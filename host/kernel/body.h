/* body.h: one thread of a test as OpenCL C, whatever the layout. The code plays instance `i` of the Arena `a`.
 * Every built-in keeps its name, order, scope and flags, and nothing is added between statements but the
 * bound on each loop. */
#pragma once

#include "syntax/print.h"

typedef struct {
    LitPrinter printer;
    int thread;
    GString *helpers;    /* functions that the code calls */
    const char *pointee; /* what the address being printed points to */
    int segments;
    char prefix[16], register_prefix[24];
} LitBody;

/* `is_alone` says that no other thread's code shares the function, so its names need no thread number. */
void lit_body_init(LitBody *body, const LitTest *test, int thread, gboolean is_alone, GString *out, GString *helpers);

/* Declares the thread's pointers and registers. */
void lit_body_open(LitBody *body, int indent);

/* Prints statements up to the next barrier, and returns that barrier, or NULL at the end. */
const LitNode *lit_body_segment(LitBody *body, const LitNode *code, int indent);

/* Keeps the observed registers. */
void lit_body_close(LitBody *body, int indent);

/* The results have a column for each observed register, then one for each thread that may give up a loop. */
int lit_register_column(const LitTest *test, int observed);
int lit_status_column(const LitTest *test, int thread); /* for n_threads: the number of columns */
gboolean lit_thread_loops(const LitThread *thread);
