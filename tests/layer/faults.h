/* faults.h: the faults of the memory model that the layer can plant.
 * Conditions and effects are OpenCL C, so the driver's compiler works out types, address spaces and macros. */
#pragma once

#include <glib.h>

typedef enum {
    BEFORE = 1 << 0,
    AFTER = 1 << 1,
    OTHER_ARM = 1 << 2, /* of an if and its else, as far from the start or from the end */
} Side;

/* A statement that must stand near a call for a fault to strike. The fault's code may then also use:
 *   $other_order, $other_scope, $other_flags  the neighbour's, as given, or the defaults
 *   $other_result                             the variable that holds its result
 *   $same                                     whether it accesses the same location
 *   $between_order                            the order of the call between the two */
typedef struct {
    Side sides;
    const char *builtins;
    const char *between; /* the built-ins of one statement that parts the two, or NULL if they touch */
} Neighbour;

/* Where in its function a call must stand for a fault to strike. */
typedef enum {
    ANYWHERE,
    IN_ARM,        /* of an if or an else, and in no further block */
    IN_THIRD_LOOP, /* or deeper */
    LAST_IN_LOOP,
    IN_SECOND_LOOP,   /* or deeper */
    AFTER_CONTINUE,   /* in the text of the loop around it */
    IN_CALLEE,        /* a function with a pointer to an atomic among its parameters, and no kernel */
    ON_TANGLED_VALUE, /* anywhere, if its operand has a `?`, a `^` or a `~` */
} Place;

/* Calls of some built-ins do something else. The code may use:
 *   $p, $t                    the object's address and the type of its value
 *   $v, $expected, $compared  the operand; the last two belong to compare-exchange and to cmpxchg
 *   $order, $scope, $flags    as given, or the defaults
 *   $form                     0 if implicit, 1 with an order alone, 2 with a scope
 *   $unused                   whether the result is thrown away
 *   $r, $next                 the result, and what a read-modify-write that has read $r must write
 *   $call                     a sound call with these variables, which sets $r
 *   $enter, $leave            fences that keep the call's ordering around plain accesses
 * and the helpers in the prelude of rewrite.c. */
typedef struct {
    const char *builtins; /* a regular expression for whole names, without _explicit */
    const char *when;     /* terms that each start with && */
    const char *instead;  /* statements */
    Neighbour neighbour;  /* optional */
    Place place;
} CallFault;

typedef enum {
    LOAD = 1 << 0,
    STORE = 1 << 1,
    UPDATE = 1 << 2, /* a read-modify-write */
    FENCE = 1 << 3,
    PLAIN_LOAD = 1 << 4,
    PLAIN_STORE = 1 << 5,
} Access;

/* The second of two neighbouring accesses is made first. A plain load is also taken out of branches, and over loops. */
typedef struct {
    Access first, second;
    const char *when; /* as above, over the orders $first, $second and $fence, $same, and the first's address $p */
    gboolean crosses_fence;
} MoveFault;

/* An access that each round repeats is made once: a load before the loop, a store or a fence after it. */
typedef struct {
    Access access;
    const char *when; /* as above, over $order */
} LoopFault;

typedef enum { SOUND_COMMANDS, IGNORES_WAIT_LISTS, LOSES_MAPPED_WRITES } CommandFault;

/* It has one of `call`, `move`, `loop`, `widened_bytes` and `command`. */
typedef struct {
    const char *name, *kind, *description;
    CallFault call;
    MoveFault move;
    LoopFault loop;
    int widened_bytes; /* a plain store of this size rewrites its whole word */
    CommandFault command;
    const char *hidden; /* why an x86 CPU under pocl 3.1 cannot exhibit it, or NULL if it can */
    gboolean is_hunted; /* no built-in test has the code that it strikes */
} Fault;

/* Those that need weak memory, or work-items of one work-group that overlap. The last row has no name. */
extern const Fault gpu_faults[];

/* Goes through all faults, from NULL to NULL. */
const Fault *fault_next(const Fault *fault);

/* Returns NULL for an unknown name. */
const Fault *fault_find(const char *name);
