/* builtins.h: sends each atomic function, fence and barrier of OpenCL C 2.0 through macros that another header has
 * defined. Each of those is told the kind of operation, and leaves it alone by default:
 *
 *   ORDER(kind, order), SCOPE(kind, scope), FLAGS(kind, flags)   give the argument to pass
 *   CALL(kind, call)                                             stands for a fence or a barrier
 *   LOAD_BY, STORE_BY, UPDATE_BY, COMPARE_BY, OLD_UPDATE_BY      make the access, given all the arguments
 *
 * A name in parentheses is the built-in function itself. */

#define LOAD (1 << 0)
#define STORE (1 << 1)
#define EXCHANGE (1 << 2)
#define FETCH (1 << 3)
#define STRONG (1 << 4) /* a compare-exchange that succeeds */
#define WEAK (1 << 5)
#define STRONG_FAILURE (1 << 6)
#define WEAK_FAILURE (1 << 7)
#define TEST_AND_SET (1 << 8)
#define CLEAR (1 << 9)
#define ATOMICS ((1 << 10) - 1)
#define FENCE (1 << 10)
#define MEM_FENCE (1 << 11)
#define READ_MEM_FENCE (1 << 12)
#define WRITE_MEM_FENCE (1 << 13)
#define BARRIER (1 << 14)
#define WORK_GROUP_BARRIER (1 << 15)
#define SUB_GROUP_BARRIER (1 << 16)
#define MEM_FENCES (MEM_FENCE | READ_MEM_FENCE | WRITE_MEM_FENCE)
#define BARRIERS (BARRIER | WORK_GROUP_BARRIER | SUB_GROUP_BARRIER)

#ifndef ORDER
#define ORDER(kind, order) (order)
#endif
#ifndef SCOPE
#define SCOPE(kind, scope) (scope)
#endif
#ifndef FLAGS
#define FLAGS(kind, flags) (flags)
#endif
#ifndef CALL
#define CALL(kind, call) call
#endif
#ifndef DEFAULT_ORDER
#define DEFAULT_ORDER memory_order_seq_cst
#endif
#ifndef DEFAULT_SCOPE
#define DEFAULT_SCOPE memory_scope_device
#endif
#ifndef LOAD_BY
#define LOAD_BY (atomic_load_explicit)
#endif
#ifndef STORE_BY
#define STORE_BY (atomic_store_explicit)
#endif
#ifndef UPDATE_BY
#define UPDATE_BY(op, ...) (atomic_##op##_explicit)(__VA_ARGS__)
#endif
#ifndef COMPARE_BY
#define COMPARE_BY(strength, ...) (atomic_compare_exchange_##strength##_explicit)(__VA_ARGS__)
#endif

/* The last arguments of a call, of which the scope may be left out. */
#define FIRST(first, ...) first
#define SECOND(first, second, ...) second
#define MODES(kind, ...) ORDER(kind, FIRST(__VA_ARGS__, 0)), SCOPE(kind, SECOND(__VA_ARGS__, DEFAULT_SCOPE, 0))
#define APPLY(macro, ...) macro(__VA_ARGS__)

#define UPDATE(kind, op, p, value, ...) APPLY(UPDATE_BY, op, p, value, MODES(kind, __VA_ARGS__))
#define COMPARE(kind, failure_kind, strength, p, expected, value, order, ...)                                          \
    APPLY(COMPARE_BY, strength, p, expected, value, ORDER(kind, order), MODES(failure_kind, __VA_ARGS__))

#define atomic_load_explicit(p, ...) APPLY(LOAD_BY, p, MODES(LOAD, __VA_ARGS__))
#define atomic_store_explicit(p, value, ...) APPLY(STORE_BY, p, value, MODES(STORE, __VA_ARGS__))
#define atomic_exchange_explicit(...) UPDATE(EXCHANGE, exchange, __VA_ARGS__)
#define atomic_fetch_add_explicit(...) UPDATE(FETCH, fetch_add, __VA_ARGS__)
#define atomic_fetch_sub_explicit(...) UPDATE(FETCH, fetch_sub, __VA_ARGS__)
#define atomic_fetch_or_explicit(...) UPDATE(FETCH, fetch_or, __VA_ARGS__)
#define atomic_fetch_xor_explicit(...) UPDATE(FETCH, fetch_xor, __VA_ARGS__)
#define atomic_fetch_and_explicit(...) UPDATE(FETCH, fetch_and, __VA_ARGS__)
#define atomic_fetch_min_explicit(...) UPDATE(FETCH, fetch_min, __VA_ARGS__)
#define atomic_fetch_max_explicit(...) UPDATE(FETCH, fetch_max, __VA_ARGS__)
#define atomic_compare_exchange_strong_explicit(...) COMPARE(STRONG, STRONG_FAILURE, strong, __VA_ARGS__)
#define atomic_compare_exchange_weak_explicit(...) COMPARE(WEAK, WEAK_FAILURE, weak, __VA_ARGS__)
#define atomic_flag_test_and_set_explicit(p, ...)                                                                      \
    (atomic_flag_test_and_set_explicit)(p, MODES(TEST_AND_SET, __VA_ARGS__))
#define atomic_flag_clear_explicit(p, ...) (atomic_flag_clear_explicit)(p, MODES(CLEAR, __VA_ARGS__))

#define atomic_load(...) atomic_load_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_store(...) atomic_store_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_exchange(...) atomic_exchange_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_fetch_add(...) atomic_fetch_add_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_fetch_sub(...) atomic_fetch_sub_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_fetch_or(...) atomic_fetch_or_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_fetch_xor(...) atomic_fetch_xor_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_fetch_and(...) atomic_fetch_and_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_fetch_min(...) atomic_fetch_min_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_fetch_max(...) atomic_fetch_max_explicit(__VA_ARGS__, DEFAULT_ORDER)
#define atomic_compare_exchange_strong(...)                                                                            \
    atomic_compare_exchange_strong_explicit(__VA_ARGS__, DEFAULT_ORDER, DEFAULT_ORDER)
#define atomic_compare_exchange_weak(...)                                                                              \
    atomic_compare_exchange_weak_explicit(__VA_ARGS__, DEFAULT_ORDER, DEFAULT_ORDER)
#define atomic_flag_test_and_set(p) atomic_flag_test_and_set_explicit(p, DEFAULT_ORDER)
#define atomic_flag_clear(p) atomic_flag_clear_explicit(p, DEFAULT_ORDER)

/* OpenCL C allows parentheses only around an overloaded function, so every fence goes through this one macro, which
 * cannot expand within itself. It takes the kind as a further argument. */
#define atomic_work_item_fence(flags, order, ...)                                                                      \
    FENCE_AS(SECOND(__VA_ARGS__, FENCE, 0), flags, order, FIRST(__VA_ARGS__, 0))
#define FENCE_AS(kind, flags, order, scope)                                                                            \
    CALL(kind, atomic_work_item_fence(FLAGS(kind, flags), ORDER(kind, order), SCOPE(kind, scope)))
#define OLD_FENCE(kind, flags, order) atomic_work_item_fence(flags, order, memory_scope_work_group, kind)
#define mem_fence(flags) OLD_FENCE(MEM_FENCE, flags, memory_order_acq_rel)
#define read_mem_fence(flags) OLD_FENCE(READ_MEM_FENCE, flags, memory_order_acquire)
#define write_mem_fence(flags) OLD_FENCE(WRITE_MEM_FENCE, flags, memory_order_release)

#define BARRIER_AS(kind, name, ...)                                                                                    \
    CALL(kind, (name)(FLAGS(kind, FIRST(__VA_ARGS__, 0)), SCOPE(kind, SECOND(__VA_ARGS__, 0))))
#define barrier(flags) BARRIER_AS(BARRIER, work_group_barrier, flags, memory_scope_work_group)
#define work_group_barrier(...) BARRIER_AS(WORK_GROUP_BARRIER, work_group_barrier, __VA_ARGS__, memory_scope_work_group)
#define sub_group_barrier(...) BARRIER_AS(SUB_GROUP_BARRIER, sub_group_barrier, __VA_ARGS__, memory_scope_sub_group)

#ifdef OLD_UPDATE_BY
#define atomic_add(p, value) OLD_UPDATE_BY(fetch_add, p, value)
#define atomic_sub(p, value) OLD_UPDATE_BY(fetch_sub, p, value)
#define atomic_inc(p) OLD_UPDATE_BY(fetch_add, p, 1)
#define atomic_dec(p) OLD_UPDATE_BY(fetch_sub, p, 1)
#define atomic_xchg(p, value) OLD_UPDATE_BY(exchange, p, value)
#define atomic_or(p, value) OLD_UPDATE_BY(fetch_or, p, value)
#define atomic_xor(p, value) OLD_UPDATE_BY(fetch_xor, p, value)
#define atomic_and(p, value) OLD_UPDATE_BY(fetch_and, p, value)
#define atomic_min(p, value) OLD_UPDATE_BY(fetch_min, p, value)
#define atomic_max(p, value) OLD_UPDATE_BY(fetch_max, p, value)
#endif

/* For the macros above: the type of an atomic's value, and a plain pointer as an atomic one. */
#define VALUE_OF(p) __typeof__((atomic_load_explicit)(p, memory_order_relaxed))
#define AS_ATOMIC(p)                                                                                                   \
    _Generic(*(p), int                                                                                                 \
             : (volatile atomic_int *)(p), uint                                                                        \
             : (volatile atomic_uint *)(p), float                                                                      \
             : (volatile atomic_float *)(p))
