/* test.h: a litmus test as plain data. The test owns everything that it points to. */
#pragma once

#include "syntax/language.h"
#include "syntax/source.h"

enum {
    LIT_MAX_THREADS = 64,
    LIT_MAX_REGISTERS = 64, /* in one thread */
    LIT_MAX_LOCATIONS = 64,
    LIT_MAX_CELLS = 1024,
    LIT_MAX_OBSERVED = 256,
    LIT_MAX_NESTING = 100,
    LIT_MAX_NODES = 100000,
};

/* A test must be smaller to run on a device than to be checked. */
enum { LIT_MAX_RUN_THREADS = 16, LIT_MAX_RUN_CELLS = 64, LIT_MAX_RUN_OBSERVED = 64 };

/* A bit for each thread. */
typedef guint64 LitThreads;
#define LIT_THREAD(t) ((LitThreads)1 << (t))
#define LIT_ALL_THREADS G_MAXUINT64

static inline int lit_first_thread(LitThreads threads)
{
    return threads ? __builtin_ctzll(threads) : -1;
}

typedef enum {
    LIT_NODE_CONSTANT,
    LIT_NODE_REGISTER,
    LIT_NODE_ADDRESS,  /* location `index`, plus `element` if that is not NULL */
    LIT_NODE_OPERATOR, /* `left` `op` `right`; a unary operator, a cast or an as_type has no `right` */
    LIT_NODE_CHOICE,   /* `condition` ? `then` : `otherwise` */
    LIT_NODE_ASSIGN,   /* register `index` = `left` */
    LIT_NODE_CALL,     /* a built-in or a plain access */
    LIT_NODE_IF,
    LIT_NODE_WHILE, /* also `for`, which has a `step` */
    LIT_NODE_DO,
    LIT_NODE_BREAK,
    LIT_NODE_CONTINUE,
    LIT_NODE_RETURN,
} LitNodeKind;

/* A helper is an `if (1)` that a kernel has as a function. No jump leaves it. */
typedef enum { LIT_NO_HELPER, LIT_HELPER, LIT_NOINLINE_HELPER } LitHelper;

typedef struct LitNode LitNode;

/* Where a node stands in the source, for changing it there. Only the parser fills it in. */
typedef struct {
    LitSpan whole;          /* of a call or a plain access */
    LitSpan arguments[6];   /* of a plain access: `*p` or `a[i]`, then the value that is written out, if any */
    const LitNode *partner; /* the other access of `*p += v` or `++*p` */
    LitOp update;           /* its operator, in the store */
    LitSpan statement;      /* in the first node of each statement; empty in the others */
    LitPos bare_after;      /* if that statement is a body without braces: the end of the token before it */
} LitSpelling;

/* An expression or a statement. Any expression can stand as a statement. */
struct LitNode {
    LitNodeKind kind;
    LitPos pos;
    LitType type; /* of the result; for an address, of what it points to */
    int height;
    LitNode *next; /* the following statement */
    union {
        LitNode *children[3];
        struct {
            LitNode *left, *right;
        };
        struct {
            LitNode *condition;
            union {
                LitNode *then, *body;
            };
            union {
                LitNode *otherwise, *step;
            };
        };
        struct {
            LitNode *address, *operand;
            LitNode *expected; /* a register or an address; for a 1.x compare-and-swap, any value */
        };
        LitNode *element;
    };
    LitValue value;
    int index;
    LitOp op;
    gboolean is_atomic, is_volatile, is_generic; /* of an address. Only the parser fills in the first */
    LitHelper helper;                            /* of an `if` */

    const LitBuiltin *builtin;
    char arguments[8]; /* the LitArgument letters of the call as it was written */
    char runtime[8];   /* of those, the ones in `runtime(...)`, which the compiler cannot know */
    LitOrder order, failure_order;
    LitScope scope;
    unsigned flags;    /* a bit for each LitSpace; an access has all only if it is a lifted atomic that orders both */
    const char *label; /* of a barrier, or NULL */

    LitSpelling spelling;
};

typedef struct {
    const char *name;
    LitType type;
} LitRegister;

/* A location has one cell, or one for each element if it is an array. */
typedef struct {
    const char *name;
    LitType type;
    LitSpace space;
    gboolean is_array;
    int first_cell, length;
    LitThreads accessors; /* those whose code names it */
} LitLocation;

typedef struct {
    int location;
    LitValue initial;
} LitCell;

typedef struct {
    int location;
    gboolean is_atomic, is_volatile, is_generic;
    LitPos pos;
} LitParameter;

typedef struct {
    LitPos pos;
    LitSpan body; /* between its braces */
    gboolean on_host;
    int device, work_group, sub_group; /* each counted over the whole test, in order of first use */
    int stage;
    LitParameter parameters[LIT_MAX_LOCATIONS];
    int n_parameters;
    LitRegister registers[LIT_MAX_REGISTERS];
    int n_registers;
    LitNode *code;
} LitThread;

/* A name that states report. */
typedef struct {
    const char *name; /* "0:r0", "x" or "y[1]" */
    LitType type;
    int thread; /* -1 for a cell */
    int index;  /* of the register or cell */
} LitObserved;

typedef enum { LIT_PROP_TRUE, LIT_PROP_EQUALS, LIT_PROP_NOT, LIT_PROP_AND, LIT_PROP_OR } LitPropKind;

typedef struct LitProp LitProp;
struct LitProp {
    LitPropKind kind;
    LitProp *left, *right;
    LitPos pos; /* of a comparison */
    int observed;
    LitValue value;
};

typedef enum { LIT_NO_CONDITION, LIT_EXISTS, LIT_NOT_EXISTS, LIT_FORALL } LitQuantifier;

typedef struct {
    LitSource *source;
    const char *name;
    const char *description; /* may be empty */
    GPtrArray *warnings;     /* located messages */
    const char *liberty;     /* the first thing that herd's dialect lets pass and OpenCL C does not, or NULL */
    LitPos liberty_pos;
    gboolean is_opencl; /* the dialect; the other is C */
    gboolean is_direct; /* it says Kernel=direct, and runs in a kernel of its own, without the harness */

    LitLocation locations[LIT_MAX_LOCATIONS];
    int n_locations;
    LitCell *cells;
    int n_cells;
    LitThread *threads[LIT_MAX_THREADS];
    int n_threads;
    int n_work_groups, n_devices; /* a host thread counts as a work-group and a device of its own */

    /* A stage is one kernel, or one host thread between a map and an unmap. Without commands, all threads share one. */
    int n_stages;
    LitLink links[LIT_MAX_THREADS]; /* of each stage but the first, to the one before it */
    LitMemoryKind memory;

    LitObserved *observed; /* sorted by name; a state holds one value for each */
    int n_observed;
    gboolean computes_reals;  /* and so may give any NaN */
    gboolean reads_real_bits; /* as an integer, and so may tell one NaN from another */
    LitQuantifier quantifier;
    LitProp *proposition; /* NULL without a condition */

    GPtrArray *allocations;
} LitTest;

/* Takes the source. */
LitTest *lit_test_new(LitSource *source);
void lit_test_free(LitTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTest, lit_test_free)

/* Makes the test the owner of g_malloc'd memory, and returns that memory. */
gpointer lit_test_own(LitTest *test, gpointer memory);

LitNode *lit_node_new(LitTest *test, LitNodeKind kind, LitType type, LitPos pos);

/* Lists `code`, the statements after it and all that is below them, each node before its children. */
GPtrArray *lit_nodes(LitNode *code);

/* The same for all threads, one after another. */
GPtrArray *lit_test_nodes(const LitTest *test);

gboolean lit_node_does(const LitNode *node, LitAction action);
gboolean lit_node_is_loop(const LitNode *node);
gboolean lit_node_has_block(const LitNode *node);   /* a branch, a helper or a loop */
gboolean lit_node_is_function(const LitNode *node); /* min, max or an as_type */
gboolean lit_node_is_access(const LitNode *node);
gboolean lit_node_is_atomic_access(const LitNode *node);
gboolean lit_node_is_update(const LitNode *node);      /* a read-modify-write */
gboolean lit_node_is_dereference(const LitNode *node); /* `*p` or `*p = v`; atomic_init is plain too, but a call */

/* The atomic_work_item_fence that stands for a fence of another language. */
LitNode lit_as_opencl_fence(const LitNode *call);

gboolean lit_test_has_barriers(const LitTest *test);
gboolean lit_test_has_plain_access(const LitTest *test);
gboolean lit_test_has_local(const LitTest *test);
gboolean lit_test_has_runtime_modes(const LitTest *test);

/* A bit for each location that the node accesses plainly: its own, or the `expected` of a compare-exchange. */
guint64 lit_node_plain_locations(const LitNode *node);

/* The same for those that it may write, in any way. */
guint64 lit_node_written_locations(const LitNode *node);
guint64 lit_written_locations(const LitNode *code); /* of those statements, and all that is below them */

/* The scope of an atomic or a fence. On the host it is that of all devices, whatever the call says. */
LitScope lit_call_scope(const LitThread *thread, const LitNode *call);

/* Whether two barriers can be one and the same barrier of a kernel. */
gboolean lit_barriers_match(const LitNode *a, const LitNode *b);

/* The narrowest scope that holds both threads. */
LitScope lit_threads_distance(const LitTest *test, int a, int b);

/* The narrowest scope that holds all of `threads`. */
LitScope lit_threads_span(const LitTest *test, LitThreads threads);

/* Whether some location is accessed by two work-groups of one stage. */
gboolean lit_test_spans_groups(const LitTest *test);

gboolean lit_test_shares_sub_group(const LitTest *test);
int lit_test_hosts(const LitTest *test); /* the number of host threads */

const LitLocation *lit_cell_location(const LitTest *test, int cell);
char *lit_cell_name(const LitTest *test, int cell); /* "x" or "y[1]" */

/* What a state holds for these bits. Arithmetic may give any NaN, so in a test that has some, all NaNs are one. */
LitValue lit_observed_value(const LitTest *test, int observed, LitValue bits);

/* "0:r0=0 x=1", or with an author, "a failure of the assertion at line 5 in work-item 1" */
char *lit_state_text(const LitTest *test, const LitValue *state);

gboolean lit_prop_holds(const LitProp *prop, const LitValue *state);

/* The same for a state that is only partly known. `is_known` says which values are. */
gboolean lit_prop_may_hold(const LitProp *prop, const LitValue *state, const gboolean *is_known);

/* Whether the state satisfies the condition's proposition. True without a condition. */
gboolean lit_state_satisfies(const LitTest *test, const LitValue *state);

/* Whether it is a state that the condition asks about: one that satisfies `exists` or breaks `forall`. */
gboolean lit_state_is_sought(const LitTest *test, const LitValue *state);
