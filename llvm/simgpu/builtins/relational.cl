/* Relational functions. As with the operators, true is 1 for a scalar and -1 for an element of a vector. */
#include "builtins/types.h"

#define RELATIONS(R, T, Bits, least_normal) \
  BUILTIN R isequal(T x, T y) { return x == y; } \
  BUILTIN R isnotequal(T x, T y) { return x != y; } \
  BUILTIN R isgreater(T x, T y) { return x > y; } \
  BUILTIN R isgreaterequal(T x, T y) { return x >= y; } \
  BUILTIN R isless(T x, T y) { return x < y; } \
  BUILTIN R islessequal(T x, T y) { return x <= y; } \
  BUILTIN R islessgreater(T x, T y) { return x < y || x > y; } \
  BUILTIN R isordered(T x, T y) { return x == x && y == y; } \
  BUILTIN R isunordered(T x, T y) { return x != x || y != y; } \
  BUILTIN R isnan(T x) { return x != x; } \
  BUILTIN R isinf(T x) { return __builtin_elementwise_abs(x) == (T)INFINITY; } \
  BUILTIN R isfinite(T x) { return __builtin_elementwise_abs(x) < (T)INFINITY; } \
  BUILTIN R isnormal(T x) { return isfinite(x) && __builtin_elementwise_abs(x) >= (T)least_normal; } \
  BUILTIN R signbit(T x) { return as_##Bits(x) < (Bits)0; }

#define VECTOR_RELATIONS(n, T, S, least_normal) RELATIONS(S##n, T##n, S##n, least_normal)
#define REAL(T, S, least_normal) RELATIONS(int, T, S, least_normal) EACH_WIDTH(VECTOR_RELATIONS, T, S, least_normal)

REAL(half, short, HALF_MIN)
REAL(float, int, FLT_MIN)
REAL(double, long, DBL_MIN)

#define VECTOR_SIGNS(n, T) \
  BUILTIN int any(T##n x) { return __builtin_reduce_or(x) < 0; } \
  BUILTIN int all(T##n x) { return __builtin_reduce_and(x) < 0; }

#define SIGNS(T, S, U) \
  BUILTIN int any(T x) { return x < 0; } \
  BUILTIN int all(T x) { return x < 0; } \
  EACH_WIDTH(VECTOR_SIGNS, T)

EACH_SIGNED(SIGNS)

#define SELECTIONS(n, T, S, U) \
  BUILTIN T##n select(T##n x, T##n y, S##n z) { return z ? y : x; } \
  BUILTIN T##n select(T##n x, T##n y, U##n z) { return as_##S##n(z) ? y : x; } \
  BUILTIN T##n bitselect(T##n x, T##n y, T##n z) \
  { \
    return as_##T##n((U##n)((as_##U##n(x) & ~as_##U##n(z)) | (as_##U##n(y) & as_##U##n(z)))); \
  }

#define SELECT(T, S, U) SCALAR_AND_EACH_WIDTH(SELECTIONS, T, S, U)

EACH_TYPE(SELECT)
