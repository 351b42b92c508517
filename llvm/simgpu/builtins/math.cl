/* Math functions, by the host's C library. All work in double precision, which is then rounded. */
#include "builtins/types.h"

static double power_of_positive(double x, double y)
{
  bool is_undefined = x < 0 || isunordered(x, y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return is_undefined ? NAN : pow(fabs(x), y);
}

static double fraction_of(double x) { return isinf(x) || x == 0 ? copysign(0.0, x) : x - floor(x); }
static int exponent_of(double x) { return isfinite(x) && x != 0 ? ilogb(x) + 1 : 0; }

#define OF_LIBRARY_1(T, name) DEFINE_1(T, name, T, __builtin_##name((double)x))
#define OF_LIBRARY_2(T, name) DEFINE_2(T, name, T, T, __builtin_##name((double)x, (double)y))

#define OF_LIBRARY(T, S, U) \
  OF_LIBRARY_1(T, acos) OF_LIBRARY_1(T, acosh) OF_LIBRARY_1(T, asin) OF_LIBRARY_1(T, asinh) OF_LIBRARY_1(T, atan) \
  OF_LIBRARY_1(T, atanh) OF_LIBRARY_1(T, cbrt) OF_LIBRARY_1(T, ceil) OF_LIBRARY_1(T, cos) OF_LIBRARY_1(T, cosh) \
  OF_LIBRARY_1(T, erf) OF_LIBRARY_1(T, erfc) OF_LIBRARY_1(T, exp) OF_LIBRARY_1(T, exp2) OF_LIBRARY_1(T, expm1) \
  OF_LIBRARY_1(T, fabs) OF_LIBRARY_1(T, floor) OF_LIBRARY_1(T, lgamma) OF_LIBRARY_1(T, log) OF_LIBRARY_1(T, log10) \
  OF_LIBRARY_1(T, log1p) OF_LIBRARY_1(T, log2) OF_LIBRARY_1(T, logb) OF_LIBRARY_1(T, rint) OF_LIBRARY_1(T, round) \
  OF_LIBRARY_1(T, sin) OF_LIBRARY_1(T, sinh) OF_LIBRARY_1(T, sqrt) OF_LIBRARY_1(T, tan) OF_LIBRARY_1(T, tanh) \
  OF_LIBRARY_1(T, tgamma) OF_LIBRARY_1(T, trunc) \
  OF_LIBRARY_2(T, atan2) OF_LIBRARY_2(T, copysign) OF_LIBRARY_2(T, fdim) OF_LIBRARY_2(T, fmod) OF_LIBRARY_2(T, hypot) \
  OF_LIBRARY_2(T, pow) OF_LIBRARY_2(T, remainder)

EACH_REAL(OF_LIBRARY)

#define DERIVED(T, S, U) \
  DEFINE_1(T, exp10, T, pow(10.0, (double)x)) \
  DEFINE_1(T, rsqrt, T, 1 / sqrt((double)x)) \
  DEFINE_1(int, ilogb, T, isnan(x) ? FP_ILOGBNAN : x == 0 ? FP_ILOGB0 : __builtin_ilogb(x)) \
  DEFINE_2(T, fmin, T, T, y < x || isnan(x) ? y : x) \
  DEFINE_2(T, fmax, T, T, x < y || isnan(x) ? y : x) \
  DEFINE_2(T, minmag, T, T, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y)) \
  DEFINE_2(T, maxmag, T, T, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y)) \
  DEFINE_2(T, ldexp, T, int, __builtin_scalbn(x, y)) \
  DEFINE_2(T, pown, T, int, pow((double)x, (double)y)) \
  DEFINE_2(T, powr, T, T, power_of_positive(x, y)) \
  DEFINE_2(T, nextafter, T, T, \
           isunordered(x, y) ? x + y \
           : x == y          ? y \
           : x == 0          ? copysign(as_##T((U)1), y) \
                             : as_##T((U)(as_##U(x) + ((x < y) == (x > 0) ? 1 : -1)))) \
  DEFINE_3(T, mad, T, x * y + z) \
  EACH_WIDTH(WITH_SCALAR, fmin, T, T) \
  EACH_WIDTH(WITH_SCALAR, fmax, T, T) \
  EACH_WIDTH(WITH_SCALAR, ldexp, T, int)

EACH_REAL(DERIVED)

/* In double precision, a float's would be rounded twice. */
DEFINE_3(half, fma, half, __builtin_fma(x, y, z))
DEFINE_3(float, fma, float, __builtin_fmaf(x, y, z))
DEFINE_3(double, fma, double, __builtin_fma(x, y, z))

/* Functions with a second result. */
#define STORING(space, n, T, name, Second, first, second) \
  BUILTIN T##n name(T##n x, space Second##n *place) { *place = second(x); return first(x); }
#define STORING_ANYWHERE(n, ...) EACH_WRITABLE_SPACE(STORING, n, __VA_ARGS__)

#define PARTS(T, S, U) \
  DEFINE_1(T, sim_fract, T, isnan(x) ? x : fmin((T)fraction_of(x), nextafter((T)1, (T)0))) \
  DEFINE_1(T, sim_modf, T, copysign(isinf(x) ? (T)0 : (T)(x - trunc(x)), x)) \
  DEFINE_1(T, sim_mantissa, T, ldexp(x, -exponent_of(x))) \
  DEFINE_1(int, sim_exponent, T, exponent_of(x)) \
  SCALAR_AND_EACH_WIDTH(STORING_ANYWHERE, T, fract, T, sim_fract, floor) \
  SCALAR_AND_EACH_WIDTH(STORING_ANYWHERE, T, modf, T, sim_modf, trunc) \
  SCALAR_AND_EACH_WIDTH(STORING_ANYWHERE, T, frexp, int, sim_mantissa, sim_exponent) \
  SCALAR_AND_EACH_WIDTH(STORING_ANYWHERE, T, sincos, T, sin, cos)

EACH_REAL(PARTS)

#define ROUGH_1(name, value) DEFINE_1(float, native_##name, float, value) DEFINE_1(float, half_##name, float, value)
#define ROUGH_2(name, value) \
  DEFINE_2(float, native_##name, float, float, value) DEFINE_2(float, half_##name, float, float, value)

ROUGH_1(cos, cos(x))
ROUGH_1(exp, exp(x))
ROUGH_1(exp2, exp2(x))
ROUGH_1(exp10, exp10(x))
ROUGH_1(log, log(x))
ROUGH_1(log2, log2(x))
ROUGH_1(log10, log10(x))
ROUGH_1(recip, 1 / x)
ROUGH_1(rsqrt, rsqrt(x))
ROUGH_1(sin, sin(x))
ROUGH_1(sqrt, sqrt(x))
ROUGH_1(tan, tan(x))
ROUGH_2(divide, x / y)
ROUGH_2(powr, powr(x, y))
