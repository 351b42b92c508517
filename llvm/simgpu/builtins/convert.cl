/* Explicit conversions. Vectors take a rounding mode only on their way from a real type to an integer one. */
#include "builtins/types.h"

#define VECTOR(n, To, From, suffix) \
  BUILTIN To##n convert_##To##n##suffix(From##n x) BY_ELEMENT(n, To, convert_##To##suffix(x[i]))
#define SCALAR(To, From, suffix, value) BUILTIN To convert_##To##suffix(From x) { return value; }
#define ALL_WIDTHS(To, From, suffix, value) SCALAR(To, From, suffix, value) EACH_WIDTH(VECTOR, To, From, suffix)

#define EXACT(To, From, suffix, value) \
  ALL_WIDTHS(To, From, suffix, value) \
  SCALAR(To, From, suffix##_rte, value) SCALAR(To, From, suffix##_rtz, value) \
  SCALAR(To, From, suffix##_rtp, value) SCALAR(To, From, suffix##_rtn, value)

#define INTEGER_TO_INTEGER(From, S, U, To) EXACT(To, From, , x) EXACT(To, From, _sat, SATURATED(To, (Wide)x))

/* Without _sat the result of an overflow is ours to choose, so it is the same. */
#define ROUNDED(To, From, mode, rounded) \
  ALL_WIDTHS(To, From, mode, saturated_##To(rounded((double)x))) \
  ALL_WIDTHS(To, From, _sat##mode, saturated_##To(rounded((double)x)))

#define REAL_TO_INTEGER(From, S, U, To) \
  ROUNDED(To, From, , trunc) ROUNDED(To, From, _rtz, trunc) ROUNDED(To, From, _rte, rint) \
  ROUNDED(To, From, _rtp, ceil) ROUNDED(To, From, _rtn, floor)

#define TO_INTEGER(To) \
  static To saturated_##To(double x) \
  { \
    if (isnan(x)) \
      return 0; \
    return x <= (double)LEAST(To) ? (To)LEAST(To) : x >= (double)GREATEST(To) ? (To)GREATEST(To) : (To)x; \
  } \
  EACH_INTEGER(INTEGER_TO_INTEGER, To) \
  EACH_REAL(REAL_TO_INTEGER, To)

TO_INTEGER(char)
TO_INTEGER(uchar)
TO_INTEGER(short)
TO_INTEGER(ushort)
TO_INTEGER(int)
TO_INTEGER(uint)
TO_INTEGER(long)
TO_INTEGER(ulong)

/* The sign of the error of rounding x to the nearest. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
static int error_of_double(double nearest, double x) { return COMPARE(nearest, x); }
static int error_of_ulong(double nearest, ulong x) { return nearest >= 0x1p64 ? 1 : COMPARE((ulong)nearest, x); }
static int error_of_long(double nearest, long x)
{
  return nearest >= 0x1p63 ? 1 : nearest < -0x1p63 ? -1 : COMPARE((long)nearest, x);
}

#define TO_REAL_FROM(From, S, U, To, error_of) \
  ALL_WIDTHS(To, From, , x) \
  SCALAR(To, From, _rte, x) \
  SCALAR(To, From, _rtp, error_of((To)x, x) < 0 ? nextafter((To)x, (To)INFINITY) : (To)x) \
  SCALAR(To, From, _rtn, error_of((To)x, x) > 0 ? nextafter((To)x, (To)-INFINITY) : (To)x) \
  SCALAR(To, From, _rtz, x < 0 ? convert_##To##_rtp(x) : convert_##To##_rtn(x))

#define TO_REAL(To) \
  EACH_SIGNED(TO_REAL_FROM, To, error_of_long) \
  EACH_UNSIGNED(TO_REAL_FROM, To, error_of_ulong) \
  EACH_REAL(TO_REAL_FROM, To, error_of_double)

TO_REAL(half)
TO_REAL(float)
TO_REAL(double)
