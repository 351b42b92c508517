/* types.h: defines built-in functions for many types and widths at once. */
#pragma once

#include "builtins/builtins.h"

/* clang-format off */

/* Each gives the type, the signed and unsigned integers of its size, and then the caller's own arguments. */
#define EACH_SIGNED(F, ...) \
  F(char, char, uchar, ##__VA_ARGS__) F(short, short, ushort, ##__VA_ARGS__) \
  F(int, int, uint, ##__VA_ARGS__) F(long, long, ulong, ##__VA_ARGS__)
#define EACH_UNSIGNED(F, ...) \
  F(uchar, char, uchar, ##__VA_ARGS__) F(ushort, short, ushort, ##__VA_ARGS__) \
  F(uint, int, uint, ##__VA_ARGS__) F(ulong, long, ulong, ##__VA_ARGS__)
#define EACH_INTEGER(F, ...) EACH_SIGNED(F, ##__VA_ARGS__) EACH_UNSIGNED(F, ##__VA_ARGS__)
#define EACH_REAL(F, ...) \
  F(half, short, ushort, ##__VA_ARGS__) F(float, int, uint, ##__VA_ARGS__) F(double, long, ulong, ##__VA_ARGS__)
#define EACH_TYPE(F, ...) EACH_INTEGER(F, ##__VA_ARGS__) EACH_REAL(F, ##__VA_ARGS__)

#define EACH_WIDTH(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define SCALAR_AND_EACH_WIDTH(F, ...) F(, __VA_ARGS__) EACH_WIDTH(F, __VA_ARGS__)

#define EACH_WRITABLE_SPACE(F, ...) \
  F(global, __VA_ARGS__) F(local, __VA_ARGS__) F(private, __VA_ARGS__) F(generic, __VA_ARGS__)
#define EACH_SPACE(F, ...) EACH_WRITABLE_SPACE(F, __VA_ARGS__) F(constant, __VA_ARGS__)

/* The body of a function whose result has this for its element i. */
#define BY_ELEMENT(n, R, element) \
  { R##n result = 0; _Pragma("nounroll") for (int i = 0; i < n; i++) result[i] = element; return result; }

#define VECTOR_1(n, R, name, X) BUILTIN R##n name(X##n x) BY_ELEMENT(n, R, name(x[i]))
#define VECTOR_2(n, R, name, X, Y) BUILTIN R##n name(X##n x, Y##n y) BY_ELEMENT(n, R, name(x[i], y[i]))
#define VECTOR_3(n, R, name, X) BUILTIN R##n name(X##n x, X##n y, X##n z) BY_ELEMENT(n, R, name(x[i], y[i], z[i]))

/* Each defines a function for scalars by its value, an expression of x, y and z, and for vectors element by element. */
#define DEFINE_1(R, name, X, value) BUILTIN R name(X x) { return value; } EACH_WIDTH(VECTOR_1, R, name, X)
#define DEFINE_2(R, name, X, Y, value) BUILTIN R name(X x, Y y) { return value; } EACH_WIDTH(VECTOR_2, R, name, X, Y)
#define DEFINE_3(R, name, X, value) BUILTIN R name(X x, X y, X z) { return value; } EACH_WIDTH(VECTOR_3, R, name, X)

/* For a function that also takes a scalar beside a vector. */
#define WITH_SCALAR(n, name, X, Y) BUILTIN X##n name(X##n x, Y y) { return name(x, (Y##n)y); }

/* Holds any integer, and the sum or difference of any two. */
typedef _BitInt(128) Wide;

#define BITS(T) (8 * (int)sizeof(T))
#define GREATEST(T) (((Wide)1 << (BITS(T) - ((T)-1 < 0))) - 1)
#define LEAST(T) ((T)-1 < 0 ? -GREATEST(T) - 1 : 0)
#define SATURATED(T, value) ((value) < LEAST(T) ? (T)LEAST(T) : (value) > GREATEST(T) ? (T)GREATEST(T) : (T)(value))

/* clang-format on */
