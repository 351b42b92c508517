/* faults.h: plants one fault in OpenCL C's built-in functions. -DON= names the kinds of operation, as in builtins.h,
 * and further definitions choose the fault:
 *
 *   clang -cl-std=CL2.0 -include faults.h -DON=LOAD -DFROM_ORDER=acquire -DTO_ORDER=relaxed ... */

#define JOIN_WORDS(a, b) a##b
#define JOIN(a, b) JOIN_WORDS(a, b)
#define REPLACE(kind, value, from, to) ((kind) & (ON) && (value) == (from) ? (to) : (value))

#ifdef FROM_ORDER
#define ORDER(kind, order) REPLACE(kind, order, JOIN(memory_order_, FROM_ORDER), JOIN(memory_order_, TO_ORDER))
#endif

#ifdef FROM_SCOPE
#define SCOPE(kind, scope) REPLACE(kind, scope, JOIN(memory_scope_, FROM_SCOPE), JOIN(memory_scope_, TO_SCOPE))
#endif

#ifdef LOST_FLAGS
#define FLAGS(kind, flags) ((kind) & (ON) ? (flags) & ~(LOST_FLAGS) : (flags))
#endif

#ifdef DELETED
#define CALL(kind, call) ((kind) & (ON) ? (void)0 : call)
#endif

#ifdef PLAIN_LOAD
#define LOAD_BY(p, order, scope) (*(volatile VALUE_OF(p) *)(p))
#endif

#ifdef PLAIN_STORE
#define STORE_BY(p, value, order, scope) ((void)(*(volatile VALUE_OF(p) *)(p) = (value)))
#endif

/* The two halves are as strong as can be, so only the atomicity is lost. */
#define STRONGEST memory_order_seq_cst, memory_scope_all_svm_devices
#define RESULT_fetch_add(old, value) ((old) + (value))
#define RESULT_exchange(old, value) (value)
#define SPLIT(op, p, value)                                                                                            \
    ({                                                                                                                 \
        VALUE_OF(p) old_value = (atomic_load_explicit)(p, STRONGEST);                                                  \
        (atomic_store_explicit)(p, RESULT_##op(old_value, (VALUE_OF(p))(value)), STRONGEST);                           \
        old_value;                                                                                                     \
    })

#ifdef SPLIT_COMPARE
#define COMPARE_BY(strength, p, expected, value, ...)                                                                  \
    ({                                                                                                                 \
        VALUE_OF(p) old_value = (atomic_load_explicit)(p, STRONGEST);                                                  \
        bool is_equal = old_value == *(expected);                                                                      \
        if (is_equal)                                                                                                  \
            (atomic_store_explicit)(p, value, STRONGEST);                                                              \
        *(expected) = old_value;                                                                                       \
        is_equal;                                                                                                      \
    })
#endif

#ifdef ALWAYS_WEAK
#define COMPARE_BY(strength, ...) (atomic_compare_exchange_weak_explicit)(__VA_ARGS__)
#endif

#ifdef EXPECTED_NOT_UPDATED
#define COMPARE_BY(strength, p, expected, ...)                                                                         \
    ({                                                                                                                 \
        VALUE_OF(p) copy = *(expected);                                                                                \
        (atomic_compare_exchange_##strength##_explicit)(p, &copy, __VA_ARGS__);                                        \
    })
#endif

#ifdef OLD_SCOPE
#define OLD_UPDATE_BY(op, p, value)                                                                                    \
    (atomic_##op##_explicit)(AS_ATOMIC(p), value, memory_order_relaxed, JOIN(memory_scope_, OLD_SCOPE))
#endif

#include "builtins.h"

/* These replace one function. */

#ifdef SPLIT_ADD
#undef atomic_fetch_add_explicit
#define atomic_fetch_add_explicit(p, value, ...) SPLIT(fetch_add, p, value)
#endif

#ifdef SPLIT_EXCHANGE
#undef atomic_exchange_explicit
#define atomic_exchange_explicit(p, value, ...) SPLIT(exchange, p, value)
#endif

#ifdef SPLIT_OLD_ADD
#define atomic_add(p, value) SPLIT(fetch_add, AS_ATOMIC(p), value)
#endif

#ifdef SUBTRACTION_ADDS
#undef atomic_fetch_sub_explicit
#define atomic_fetch_sub_explicit atomic_fetch_add_explicit
#endif

#ifdef XOR_IS_OR
#undef atomic_fetch_xor_explicit
#define atomic_fetch_xor_explicit atomic_fetch_or_explicit
#endif

#ifdef ADD_GIVES_THE_SUM
#undef atomic_fetch_add_explicit
#define atomic_fetch_add_explicit(p, value, ...) (UPDATE(FETCH, fetch_add, p, value, __VA_ARGS__) + (value))
#endif

/* The pointer, as one to another type if it points to this one. */
#define RETYPED(p, from, to) _Generic((VALUE_OF(p))0, from : (volatile atomic_##to *)(p), default : (p))

#ifdef UNSIGNED_MIN_IS_SIGNED
#undef atomic_fetch_min_explicit
#define atomic_fetch_min_explicit(p, ...) (VALUE_OF(p)) UPDATE(FETCH, fetch_min, RETYPED(p, uint, int), __VA_ARGS__)
#endif

#ifdef SIGNED_MAX_IS_UNSIGNED
#undef atomic_fetch_max_explicit
#define atomic_fetch_max_explicit(p, ...) (VALUE_OF(p)) UPDATE(FETCH, fetch_max, RETYPED(p, int, uint), __VA_ARGS__)
#endif

#ifdef ADDEND_HAS_32_BITS
#undef atomic_fetch_add_explicit
#define atomic_fetch_add_explicit(p, value, ...)                                                                       \
    UPDATE(FETCH, fetch_add, p, _Generic((VALUE_OF(p))0, long : (long)(int)(value), default : (value)), __VA_ARGS__)
#endif

#ifdef OR_ZERO_IS_A_LOAD
#undef atomic_fetch_or_explicit
#define atomic_fetch_or_explicit(p, value, ...)                                                                        \
    ((value) == 0 ? (atomic_load_explicit)(p, STRONGEST) : UPDATE(FETCH, fetch_or, p, value, __VA_ARGS__))
#endif
