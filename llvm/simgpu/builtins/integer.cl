/* Integer functions. */
#include "builtins/types.h"

typedef unsigned _BitInt(128) UnsignedWide;

#define INTEGER(T, S, U, Product) \
  DEFINE_1(U, abs, T, x < 0 ? -(U)x : x) \
  DEFINE_2(U, abs_diff, T, T, x < y ? (U)y - (U)x : (U)x - (U)y) \
  DEFINE_2(T, add_sat, T, T, SATURATED(T, (Wide)x + y)) \
  DEFINE_2(T, sub_sat, T, T, SATURATED(T, (Wide)x - y)) \
  DEFINE_2(T, hadd, T, T, ((Wide)x + y) >> 1) \
  DEFINE_2(T, rhadd, T, T, ((Wide)x + y + 1) >> 1) \
  DEFINE_2(T, mul_hi, T, T, (Product)x * y >> BITS(T)) \
  DEFINE_3(T, mad_hi, T, (U)mul_hi(x, y) + (U)z) \
  DEFINE_3(T, mad_sat, T, SATURATED(T, (Product)x * y + z)) \
  DEFINE_1(T, clz, T, x ? __builtin_clzl((U)x) - (64 - BITS(T)) : BITS(T)) \
  DEFINE_1(T, ctz, T, x ? __builtin_ctzl((U)x) : BITS(T)) \
  DEFINE_1(T, popcount, T, __builtin_popcountl((U)x)) \
  DEFINE_2(T, rotate, T, T, (U)x << ((U)y % BITS(T)) | (U)x >> (-(ulong)y % BITS(T)))

EACH_SIGNED(INTEGER, Wide)
EACH_UNSIGNED(INTEGER, UnsignedWide)

#define UPSAMPLE(R, High, Low) DEFINE_2(R, upsample, High, Low, (ulong)x << BITS(Low) | y)

UPSAMPLE(short, char, uchar)
UPSAMPLE(ushort, uchar, uchar)
UPSAMPLE(int, short, ushort)
UPSAMPLE(uint, ushort, ushort)
UPSAMPLE(long, int, uint)
UPSAMPLE(ulong, uint, uint)

#define OF_24_BITS(T) \
  DEFINE_2(T, mul24, T, T, (uint)x * (uint)y) \
  DEFINE_3(T, mad24, T, (uint)x * (uint)y + (uint)z)

OF_24_BITS(int)
OF_24_BITS(uint)
