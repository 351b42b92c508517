/* Loads and stores of vectors, element by element. */
#include "builtins/types.h"

#define LOAD(space, n, name, R, T) \
  BUILTIN R##n name##n(size_t offset, const space T *p) BY_ELEMENT(n, R, p[offset * n + i])

#define STORE(space, n, name, X, T) \
  BUILTIN void name##n(X##n x, size_t offset, space T *p) \
  { \
    _Pragma("nounroll") for (int i = 0; i < n; i++) p[offset * n + i] = x[i]; \
  }

#define OF_WIDTH(n, T) EACH_SPACE(LOAD, n, vload, T, T) EACH_WRITABLE_SPACE(STORE, n, vstore, T, T)
#define OF_TYPE(T, S, U) EACH_WIDTH(OF_WIDTH, T)

EACH_TYPE(OF_TYPE)

#define LOAD_HALF(space, R) BUILTIN R vload_half(size_t offset, const space half *p) { return p[offset]; }
#define STORE_HALF(space, X) BUILTIN void vstore_half(X x, size_t offset, space half *p) { p[offset] = x; }
#define LOAD_HALVES(n, R) EACH_SPACE(LOAD, n, vload_half, R, half)
#define STORE_HALVES(n, X) EACH_WRITABLE_SPACE(STORE, n, vstore_half, X, half)

EACH_SPACE(LOAD_HALF, float)
EACH_WIDTH(LOAD_HALVES, float)
EACH_WRITABLE_SPACE(STORE_HALF, float)
EACH_WIDTH(STORE_HALVES, float)
EACH_WRITABLE_SPACE(STORE_HALF, double)
EACH_WIDTH(STORE_HALVES, double)
