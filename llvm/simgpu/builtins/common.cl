/* Common and geometric functions. */
#include "builtins/types.h"

#define CLAMP_BY_SCALARS(n, T) BUILTIN T##n clamp(T##n x, T y, T z) { return clamp(x, (T##n)y, (T##n)z); }

#define ORDERED(T, S, U, lesser, greater) \
  DEFINE_2(T, min, T, T, y < x ? y : x) \
  DEFINE_2(T, max, T, T, x < y ? y : x) \
  DEFINE_3(T, clamp, T, lesser(greater(x, y), z)) \
  EACH_WIDTH(WITH_SCALAR, min, T, T) \
  EACH_WIDTH(WITH_SCALAR, max, T, T) \
  EACH_WIDTH(CLAMP_BY_SCALARS, T)

EACH_INTEGER(ORDERED, min, max)
EACH_REAL(ORDERED, fmin, fmax)

static double smooth(double t) { return t * t * (3 - 2 * t); }

#define BY_SCALARS(n, T) \
  BUILTIN T##n mix(T##n x, T##n y, T z) { return mix(x, y, (T##n)z); } \
  BUILTIN T##n step(T x, T##n y) { return step((T##n)x, y); } \
  BUILTIN T##n smoothstep(T x, T y, T##n z) { return smoothstep((T##n)x, (T##n)y, z); }

#define COMMON(T, S, U) \
  DEFINE_1(T, degrees, T, x * (180 / M_PI)) \
  DEFINE_1(T, radians, T, x * (M_PI / 180)) \
  DEFINE_1(T, sign, T, x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0) \
  DEFINE_3(T, mix, T, x + (y - x) * z) \
  DEFINE_2(T, step, T, T, y < x ? 0 : 1) \
  DEFINE_3(T, smoothstep, T, smooth(clamp(((double)z - x) / ((double)y - x), 0.0, 1.0))) \
  EACH_WIDTH(BY_SCALARS, T)

EACH_REAL(COMMON)

/* A point of fewer dimensions is one of four whose last coordinates are 0. */
static double length_of(double4 p) { return any(isnan(p)) ? NAN : hypot(hypot(p.x, p.y), hypot(p.z, p.w)); }

static double4 direction_of(double4 p)
{
  if (any(isnan(p)))
    return NAN;
  if (any(isinf(p)))
    p = copysign(isinf(p) ? 1.0 : 0.0, p);
  double largest = fmax(fmax(fabs(p.x), fabs(p.y)), fmax(fabs(p.z), fabs(p.w)));
  return largest == 0 ? p : p / largest / length_of(p / largest);
}

#define IN_SPACE(n, T, part, ...) \
  static BUILTIN double4 widened(T##n p) { return (double4)(convert_double##n(p), ##__VA_ARGS__); } \
  BUILTIN T dot(T##n p, T##n q) { double4 t = widened(p) * widened(q); return t.x + t.y + t.z + t.w; } \
  BUILTIN T length(T##n p) { return length_of(widened(p)); } \
  BUILTIN T distance(T##n p, T##n q) { return length_of(widened(p) - widened(q)); } \
  BUILTIN T##n normalize(T##n p) { return convert_##T##n(direction_of(widened(p)).part); }

#define GEOMETRIC(T, S, U) \
  IN_SPACE(, T, x, 0, 0, 0) \
  IN_SPACE(2, T, xy, 0, 0) \
  IN_SPACE(3, T, xyz, 0) \
  IN_SPACE(4, T, xyzw) \
  BUILTIN T##3 cross(T##3 p, T##3 q) { return p.yzx * q.zxy - p.zxy * q.yzx; } \
  BUILTIN T##4 cross(T##4 p, T##4 q) { return (T##4)(cross(p.xyz, q.xyz), 0); }

EACH_REAL(GEOMETRIC)

#define FAST(T) \
  BUILTIN float fast_length(T p) { return length(p); } \
  BUILTIN float fast_distance(T p, T q) { return distance(p, q); } \
  BUILTIN T fast_normalize(T p) { return normalize(p); }

FAST(float)
FAST(float2)
FAST(float3)
FAST(float4)
