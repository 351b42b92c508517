/* The atomic functions of OpenCL C 2.0, of cl_ext_float_atomics, and of OpenCL C 1.x. */
#include "builtins/builtins.h"

/* A value's bits, and back. */
#define BITS(T, U) \
  static SimBits bits_of_##T(T value) { return as_##U(value); } \
  static T T##_of(SimBits bits) { return as_##T((U)bits); }

BITS(int, uint) BITS(uint, uint) BITS(long, ulong) BITS(ulong, ulong)
BITS(half, ushort) BITS(float, uint) BITS(double, ulong)

#define ARITHMETIC(name, T, result) \
  static SimBits name##_##T(SimBits old, SimBits operand) \
  { \
    T a = T##_of(old), b = T##_of(operand); \
    return bits_of_##T(result); \
  }

/* Without a sign, overflow is defined. */
#define INTEGER_ARITHMETIC(T, U) \
  ARITHMETIC(add, T, (U)a + (U)b) ARITHMETIC(sub, T, (U)a - (U)b) \
  ARITHMETIC(or, T, a | b) ARITHMETIC(xor, T, a ^ b) ARITHMETIC(and, T, a & b) \
  ARITHMETIC(min, T, b < a ? b : a) ARITHMETIC(max, T, b > a ? b : a)

/* A minimum or maximum passes over a NaN, and takes -0.0 to be less than 0.0. */
#define REAL_ARITHMETIC(T) \
  ARITHMETIC(add, T, a + b) ARITHMETIC(sub, T, a - b) \
  ARITHMETIC(min, T, a == b ? T##_of(old | operand) : b < a || a != a ? b : a) \
  ARITHMETIC(max, T, a == b ? T##_of(old & operand) : b > a || a != a ? b : a)

INTEGER_ARITHMETIC(int, uint) INTEGER_ARITHMETIC(uint, uint)
INTEGER_ARITHMETIC(long, ulong) INTEGER_ARITHMETIC(ulong, ulong)
REAL_ARITHMETIC(half) REAL_ARITHMETIC(float) REAL_ARITHMETIC(double)

static SimBits replace(SimBits old, SimBits operand) { return operand; }

#define LIST(...) __VA_ARGS__

/* A function with an order and a scope, with an order, and with neither. */
#define THREE_FORMS(R, name, parameters, arguments, body) \
  BUILTIN R name##_explicit(LIST parameters, memory_order order, memory_scope scope) { body; } \
  BUILTIN R name##_explicit(LIST parameters, memory_order order) \
  { \
    return name##_explicit(LIST arguments, order, memory_scope_device); \
  } \
  BUILTIN R name(LIST parameters) { return name##_explicit(LIST arguments, memory_order_seq_cst); }

#define UPDATE(name, arithmetic, T, OPERAND, SPACE) \
  THREE_FORMS(T, name, (volatile SPACE atomic_##T *p, OPERAND value), (p, value), \
              return T##_of(sim_atomic_update(SITE, (void *)p, sizeof(T), arithmetic, bits_of_##T(value), order, scope)))

#define FETCH(op, T, SPACE) UPDATE(atomic_fetch_##op, op##_##T, T, T, SPACE)

#define ACCESSES(T, SPACE) \
  BUILTIN void atomic_init(volatile SPACE atomic_##T *p, T value) { *(SPACE T *)p = value; } \
  THREE_FORMS(T, atomic_load, (volatile SPACE atomic_##T *p), (p), \
              return T##_of(sim_atomic_load(SITE, (void *)p, sizeof(T), order, scope))) \
  THREE_FORMS(void, atomic_store, (volatile SPACE atomic_##T *p, T value), (p, value), \
              sim_atomic_store(SITE, (void *)p, sizeof(T), bits_of_##T(value), order, scope)) \
  UPDATE(atomic_exchange, replace, T, T, SPACE) \
  FETCH(add, T, SPACE) FETCH(sub, T, SPACE) FETCH(min, T, SPACE) FETCH(max, T, SPACE)

#define COMPARE_EXCHANGE(name, is_weak, T, SPACE, EXPECTED_SPACE) \
  BUILTIN bool name##_explicit(volatile SPACE atomic_##T *p, EXPECTED_SPACE T *expected, T desired, memory_order order, \
                               memory_order failure, memory_scope scope) \
  { \
    SimBits wanted = bits_of_##T(*expected); \
    bool fails = is_weak && sim_fails_spuriously(); \
    SimBits old = fails ? sim_atomic_load(SITE, (void *)p, sizeof(T), failure, scope) \
                        : sim_atomic_compare_exchange(SITE, (void *)p, sizeof(T), wanted, bits_of_##T(desired), order, \
                                                      failure, scope); \
    if (!fails && old == wanted) \
      return true; \
    *expected = T##_of(old); \
    return false; \
  } \
  BUILTIN bool name##_explicit(volatile SPACE atomic_##T *p, EXPECTED_SPACE T *expected, T desired, memory_order order, \
                               memory_order failure) \
  { \
    return name##_explicit(p, expected, desired, order, failure, memory_scope_device); \
  } \
  BUILTIN bool name(volatile SPACE atomic_##T *p, EXPECTED_SPACE T *expected, T desired) \
  { \
    return name##_explicit(p, expected, desired, memory_order_seq_cst, memory_order_seq_cst); \
  }

#define BOTH_STRENGTHS(T, SPACE, EXPECTED_SPACE) \
  COMPARE_EXCHANGE(atomic_compare_exchange_strong, false, T, SPACE, EXPECTED_SPACE) \
  COMPARE_EXCHANGE(atomic_compare_exchange_weak, true, T, SPACE, EXPECTED_SPACE)

#define COMPARES_generic(T) BOTH_STRENGTHS(T, generic, generic)
#define COMPARES_global(T) BOTH_STRENGTHS(T, global, global) BOTH_STRENGTHS(T, global, local) BOTH_STRENGTHS(T, global, private)
#define COMPARES_local(T) BOTH_STRENGTHS(T, local, global) BOTH_STRENGTHS(T, local, local) BOTH_STRENGTHS(T, local, private)

#define INTEGER(T, SPACE) \
  ACCESSES(T, SPACE) COMPARES_##SPACE(T) FETCH(or, T, SPACE) FETCH(xor, T, SPACE) FETCH(and, T, SPACE)

/* An atomic_uintptr_t also takes a ptrdiff_t. */
#define IN_SPACE(SPACE) \
  INTEGER(int, SPACE) INTEGER(uint, SPACE) INTEGER(long, SPACE) INTEGER(ulong, SPACE) \
  ACCESSES(half, SPACE) ACCESSES(float, SPACE) ACCESSES(double, SPACE) \
  COMPARES_##SPACE(float) COMPARES_##SPACE(double) \
  UPDATE(atomic_fetch_add, add_ulong, ulong, long, SPACE) UPDATE(atomic_fetch_sub, sub_ulong, ulong, long, SPACE) \
  THREE_FORMS(bool, atomic_flag_test_and_set, (volatile SPACE atomic_flag *p), (p), \
              return atomic_exchange_explicit(p, 1, order, scope) != 0) \
  THREE_FORMS(void, atomic_flag_clear, (volatile SPACE atomic_flag *p), (p), atomic_store_explicit(p, 0, order, scope))

IN_SPACE(generic) IN_SPACE(global) IN_SPACE(local)

/* clang declares this store with an atomic_half for its value, which changes only the name. Such an overload would be
 * ambiguous here. */
#define HALF_STORE(SPACE, number, stem, ending, parameters, arguments) \
  void half_store_##number##ending(volatile SPACE atomic_half *p, half value LIST parameters) \
      __asm__("_Z" #stem "PU3AS" #number "VU7_AtomicDhS_" #ending); \
  void half_store_##number##ending(volatile SPACE atomic_half *p, half value LIST parameters) \
  { \
    atomic_store_explicit(p, value, LIST arguments); \
  }

#define HALF_STORES(SPACE, number) \
  HALF_STORE(SPACE, number, 12atomic_store, , (), (memory_order_seq_cst)) \
  HALF_STORE(SPACE, number, 21atomic_store_explicit, 12memory_order, (, memory_order order), (order)) \
  HALF_STORE(SPACE, number, 21atomic_store_explicit, 12memory_order12memory_scope, \
             (, memory_order order, memory_scope scope), (order, scope))

HALF_STORES(global, 1) HALF_STORES(local, 3) HALF_STORES(generic, 4)

/* The 1.x atomics are relaxed, and have device scope. */
#define OLD_UPDATE(arithmetic, T, value) \
  T##_of(sim_atomic_update(SITE, (void *)p, sizeof(T), arithmetic, bits_of_##T(value), memory_order_relaxed, \
                           memory_scope_device))

#define OLD_BINARY(name, arithmetic, T, SPACE) \
  BUILTIN T name(volatile SPACE T *p, T value) { return OLD_UPDATE(arithmetic, T, value); }

#define OLD_FAMILY(prefix, T, SPACE) \
  OLD_BINARY(prefix##add, add_##T, T, SPACE) OLD_BINARY(prefix##sub, sub_##T, T, SPACE) \
  OLD_BINARY(prefix##min, min_##T, T, SPACE) OLD_BINARY(prefix##max, max_##T, T, SPACE) \
  OLD_BINARY(prefix##or, or_##T, T, SPACE) OLD_BINARY(prefix##xor, xor_##T, T, SPACE) \
  OLD_BINARY(prefix##and, and_##T, T, SPACE) OLD_BINARY(prefix##xchg, replace, T, SPACE) \
  BUILTIN T prefix##inc(volatile SPACE T *p) { return OLD_UPDATE(add_##T, T, 1); } \
  BUILTIN T prefix##dec(volatile SPACE T *p) { return OLD_UPDATE(sub_##T, T, 1); } \
  BUILTIN T prefix##cmpxchg(volatile SPACE T *p, T expected, T desired) \
  { \
    return T##_of(sim_atomic_compare_exchange(SITE, (void *)p, sizeof(T), bits_of_##T(expected), bits_of_##T(desired), \
                                              memory_order_relaxed, memory_order_relaxed, memory_scope_device)); \
  }

#define OLD_IN_SPACE(SPACE) \
  OLD_FAMILY(atomic_, int, SPACE) OLD_FAMILY(atomic_, uint, SPACE) OLD_BINARY(atomic_xchg, replace, float, SPACE) \
  OLD_FAMILY(atom_, int, SPACE) OLD_FAMILY(atom_, uint, SPACE) \
  OLD_FAMILY(atom_, long, SPACE) OLD_FAMILY(atom_, ulong, SPACE)

OLD_IN_SPACE(global) OLD_IN_SPACE(local)
