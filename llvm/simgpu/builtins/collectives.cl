/* The collective functions of work-groups and sub-groups. None of them orders memory. */
#include "builtins/types.h"

enum { work_group = 0, sub_group = 1 };

static uint work_group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
static uint work_group_rank(void) { return get_local_linear_id(); }
static uint sub_group_size(void) { return get_sub_group_size(); }
static uint sub_group_rank(void) { return get_sub_group_local_id(); }

#define OFFER(group, U, x) sim_offer(SITE, group, as_##U(x))
#define OFFER_OF(group, T, U, id) as_##T((U)sim_offer_of(group, id))

#define FOLD(group, T, U, name, count, combine, identity) \
  BUILTIN T group##_##name(T x) \
  { \
    OFFER(group, U, x); \
    T result = identity; \
    for (uint id = 0, end = count; id < end; id++) \
      result = id ? combine(result, OFFER_OF(group, T, U, id)) : OFFER_OF(group, T, U, id); \
    return result; \
  }

#define FOLDS(group, T, U, operation, combine, identity) \
  FOLD(group, T, U, reduce_##operation, group##_size(), combine, identity) \
  FOLD(group, T, U, scan_inclusive_##operation, group##_rank() + 1, combine, identity) \
  FOLD(group, T, U, scan_exclusive_##operation, group##_rank(), combine, identity)

#define ADD(x, y) ((x) + (y))

#define OF_GROUP(group, Id, T, U, lesser, greater, least, greatest) \
  FOLDS(group, T, U, add, ADD, 0) \
  FOLDS(group, T, U, min, lesser, greatest) \
  FOLDS(group, T, U, max, greater, least) \
  BUILTIN T group##_broadcast(T x, Id id) { OFFER(group, U, x); return OFFER_OF(group, T, U, id); }

#define OF_TYPE(T, ...) \
  OF_GROUP(work_group, size_t, T, __VA_ARGS__) \
  OF_GROUP(sub_group, uint, T, __VA_ARGS__) \
  BUILTIN T work_group_broadcast(T x, size_t i, size_t j) \
  { \
    return work_group_broadcast(x, j * get_local_size(0) + i); \
  } \
  BUILTIN T work_group_broadcast(T x, size_t i, size_t j, size_t k) \
  { \
    return work_group_broadcast(x, i, k * get_local_size(1) + j); \
  }

OF_TYPE(int, uint, min, max, INT_MIN, INT_MAX)
OF_TYPE(uint, uint, min, max, 0, UINT_MAX)
OF_TYPE(long, ulong, min, max, LONG_MIN, LONG_MAX)
OF_TYPE(ulong, ulong, min, max, 0, ULONG_MAX)
OF_TYPE(half, ushort, fmin, fmax, -INFINITY, INFINITY)
OF_TYPE(float, uint, fmin, fmax, -INFINITY, INFINITY)
OF_TYPE(double, ulong, fmin, fmax, -INFINITY, INFINITY)

BUILTIN int work_group_all(int x) { return work_group_reduce_min(x != 0); }
BUILTIN int work_group_any(int x) { return work_group_reduce_max(x != 0); }
BUILTIN int sub_group_all(int x) { return sub_group_reduce_min(x != 0); }
BUILTIN int sub_group_any(int x) { return sub_group_reduce_max(x != 0); }
