/* calls.h: the functions by which compiled code uses the machine. This text is both C11 and OpenCL C.
 *
 * A `site` is the call's position in its function, which the compiler fills in. Values are zero-extended bits, of at
 * most 8 bytes. Orders, scopes and flags are OpenCL C's own. */
#pragma once

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#endif

typedef unsigned long SimBits;
typedef SimBits (*SimArithmetic)(SimBits old, SimBits operand);

/* A plain load. It takes no step: a write that it overtakes might as well be in a buffer. */
SimBits sim_read(const void *address, int bytes);
void sim_copy(SimBits site, void *to, const void *from, SimBits bytes);
void sim_fill(SimBits site, void *to, SimBits byte, SimBits bytes);

SimBits sim_atomic_load(SimBits site, const void *address, int bytes, int order, int scope);
void sim_atomic_store(SimBits site, void *address, int bytes, SimBits value, int order, int scope);

/* These return the old value. */
SimBits sim_atomic_update(SimBits site, void *address, int bytes, SimArithmetic arithmetic, SimBits operand, int order,
                          int scope);
SimBits sim_atomic_compare_exchange(SimBits site, void *address, int bytes, SimBits expected, SimBits desired,
                                    int order, int failure_order, int scope);
int sim_fails_spuriously(void);

void sim_fence(SimBits site, int flags, int order, int scope);
void sim_barrier(SimBits site, int of_sub_group, int flags, int scope);

/* For collective functions. Each work-item of the sub-group or work-group offers a value and waits for the others, with
 * no order of memory. It may then read all the offers, by linear id, until its own next one. */
void sim_offer(SimBits site, int of_sub_group, SimBits value);
SimBits sim_offer_of(int of_sub_group, SimBits id);

/* The compiler puts these before each jump back, and around each call. */
void sim_loop(SimBits site);
void sim_shift_sites(SimBits by);

typedef enum {
    SIM_DIMENSIONS,
    SIM_GLOBAL_OFFSET,
    SIM_GLOBAL_SIZE,
    SIM_ENQUEUED_LOCAL_SIZE,
    SIM_LOCAL_SIZE,
    SIM_LOCAL_ID,
    SIM_LOCAL_LINEAR_ID,
    SIM_GROUP_COUNT,
    SIM_GROUP_ID,
    SIM_FULL_SUB_GROUP_SIZE,
} SimQuestion;

SimBits sim_ask(SimQuestion question, unsigned dimension);

/* For the launch's log, if it has one. */
void sim_note(unsigned tag, SimBits value);

/* The fence flag of the memory at this address, or 0 for private memory. */
int sim_flag_of(const void *address);
