/* body.h: one thread of a test as OpenCL C, whatever the layout. The code plays instance `i` of the Arena `a`.
 * The opening comment of harness.cl lists all that may be added to it. */
#pragma once

#include "kernel/interval.h"
#include "syntax/print.h"

/* What follows a thread's code steers the compiler's schedule for it, and has decided whether a driver bug showed. */
typedef enum { LIT_RESULTS_IN_ORDER, LIT_RESULTS_REVERSED_IN_BRANCH, LIT_RESULT_ORDERS } LitResultOrder;

typedef struct {
    GString *out;
    GString *helpers; /* the functions that the code calls */
    LitResultOrder order;
} LitBodyText;

/* Registers cross a barrier in `long *saved`. The thread's last interval keeps the observed ones as results. */
void lit_print_body(LitBodyText text, const LitTest *test, LitInterval interval);

/* The same for a thread of a steered test, which goes as far as `Walk *walk` says. */
void lit_print_walking_body(LitBodyText text, const LitTest *test, int thread);

int lit_observed_registers(const LitTest *test, int thread);

/* The results have a column for each observed register, then one for the status of each of lit_threads_with_status. */
int lit_register_column(const LitTest *test, int observed);
int lit_status_column(const LitTest *test, int thread); /* for n_threads: the number of columns */
LitThreads lit_threads_with_status(const LitTest *test);
gboolean lit_thread_loops(const LitThread *thread);

/* The statements alone, for a reproducer, which has addresses and results of its own. Loops use `uint loop_budget`. */
typedef struct LitBody LitBody;
struct LitBody {
    LitPrinter printer;
    GString *helpers;
    void (*print_address)(LitBody *body, const LitNode *address);
    const char *pointee;      /* what the address being printed points to */
    gboolean leaves_expected; /* a compare-exchange gets its shared `expected` itself, not a private copy */
    /* Names the helpers of a direct kernel. Were they shared, how one test is compiled would depend on the others. */
    guint kernel;
};

LitBody lit_body_new(GString *out, GString *helpers, const LitTest *test, int thread);
gboolean lit_body_override(LitPrinter *p, const LitNode *node);
void lit_print_interval(LitBody *body, LitInterval interval);

char *lit_pointer_type(const LitTest *test, const LitNode *address, const char *pointee);

/* The unsigned type that holds a floating-point value's bits. */
const char *lit_bits_type(LitType type);

/* An expression for the bits of a register, as an integer. */
char *lit_register_bits(const LitRegister *reg);
