/* min and max of scalar integers. */
#include "builtins/builtins.h"

#define EXTREMES(T) \
  BUILTIN T min(T a, T b) { return b < a ? b : a; } \
  BUILTIN T max(T a, T b) { return a < b ? b : a; }

EXTREMES(char) EXTREMES(uchar) EXTREMES(short) EXTREMES(ushort)
EXTREMES(int) EXTREMES(uint) EXTREMES(long) EXTREMES(ulong)
