/* state.h: what one path through a thread knows, and how paths join. */
#pragma once

#include "code/object.h"

/* The slots of the functions that are running follow these. */
enum { SLOT_RESULT, SLOT_FAILED, SLOT_RESULTS, FIXED_SLOTS };

typedef struct {
    Value **slots; /* NULL where nothing is set */
    guint count, capacity;
    gconstpointer owner; /* of the bytes that no other state shares */
} State;

void lift_resize(State *state, guint count);
void lift_copy_state(State *to, State *from);
State *lift_fork(State *state);

/* bytes.c: private memory. A pointer that is read has `type.bits` of its own size. */
Value *lift_blank_bytes(gint64 size);
Value *lift_copy_bytes(const Value *bytes);
Value *lift_bytes_to_change(State *state, const Object *object);
void lift_write_bytes(Value *bytes, gint64 offset, int size, Value *value);
Value *lift_read_bytes(const Cursor *at, const Value *bytes, gint64 offset, Scalar type);

/* The size of the value that starts there and is still whole, or 0. */
int lift_whole_size(const Value *bytes, gint64 offset);

/* A path that has come to the start of a block. Its code goes on at the end of `hole`. */
typedef struct {
    int block;
    State *state;
    Code *hole;
} Path;

/* join.c: one state for these Path, each of which gets the assignments that lead to it. */
State *lift_join(const GPtrArray *paths, Site site);

/* The same for two values, which `holes` have. */
Value *lift_join_values(Value *const values[2], Code *const holes[2], Site site);

/* For a loop, which is the `owner` of the registers that these make. The first returns whether `head` had to change so
 * as to stand for `state` too. */
gboolean lift_widen(State *head, const State *state, gconstpointer owner);
void lift_assign(const Cursor *at, const State *head, const State *state, gconstpointer owner);

/* Whether some constant has become another, as the counter of a loop does. */
gboolean lift_has_counted(const State *before, const State *after);
