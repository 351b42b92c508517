/* stronger.h: makes OpenCL C's built-in functions promise more than they must, in the ways that are defined. It acts on
 * the kinds of operation in -DON=, as in builtins.h, or on all. No audit may call the result broken. */

#ifndef ON
#define ON (~0)
#endif
#define BOTH_FLAGS (CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)

#ifdef ALL_SEQ_CST
#define ORDER(kind, order) ((kind) & (ON) ? memory_order_seq_cst : (order))
#endif

/* The strongest short of seq_cst that each kind takes. */
#ifdef ALL_ACQ_REL
#define ORDER(kind, order)                                                                                             \
    (!((kind) & (ON)) || (order) == memory_order_seq_cst ? (order)                                                     \
     : (kind) & (LOAD | STRONG_FAILURE | WEAK_FAILURE)   ? memory_order_acquire                                        \
     : (kind) & (STORE | CLEAR)                          ? memory_order_release                                        \
                                                         : memory_order_acq_rel)
#endif

#ifdef ALL_DEVICES
#define SCOPE(kind, scope) ((kind) & (ON) ? memory_scope_all_svm_devices : (scope))
#endif

#ifdef AT_LEAST_DEVICE
#define SCOPE(kind, scope) ((kind) & (ON) && (scope) != memory_scope_all_svm_devices ? memory_scope_device : (scope))
#endif

#ifdef ALL_FLAGS
#define FLAGS(kind, flags) ((kind) & (ON) ? BOTH_FLAGS : (flags))
#endif

#ifdef MORE_FENCES
#define FULL_FENCE atomic_work_item_fence(BOTH_FLAGS, memory_order_seq_cst, memory_scope_device)
#define LOAD_BY(...) (FULL_FENCE, (atomic_load_explicit)(__VA_ARGS__))
#define STORE_BY(...) ((atomic_store_explicit)(__VA_ARGS__), FULL_FENCE)
#define UPDATE_BY(op, ...) (FULL_FENCE, (atomic_##op##_explicit)(__VA_ARGS__))
#endif

#ifdef ALWAYS_STRONG
#define COMPARE_BY(strength, ...) (atomic_compare_exchange_strong_explicit)(__VA_ARGS__)
#endif

#ifdef OLD_SEQ_CST
#define OLD_UPDATE_BY(op, p, value) (atomic_##op##_explicit)(AS_ATOMIC(p), value, memory_order_seq_cst)
#endif

#include "builtins.h"
