/* A compiler takes any order that is not a constant as seq_cst, which would hide every weak outcome. */
#include "device/host_atomics.h"

#include <stdatomic.h>

/* clang-format off */
#define BY_WIDTH(word, ACCESS, ...) \
    switch ((word).bytes) { \
    case 2:  ACCESS(guint16, __VA_ARGS__) \
    case 4:  ACCESS(guint32, __VA_ARGS__) \
    default: ACCESS(guint64, __VA_ARGS__) \
    }

#define LOAD(type, order) return atomic_load_explicit((_Atomic(type) *)word.address, order);
#define STORE(type, order) atomic_store_explicit((_Atomic(type) *)word.address, (type)bits, order); return;
#define EXCHANGE(type, success, failure) { \
    type seen = (type)*expected; \
    gboolean wrote = atomic_compare_exchange_strong_explicit((_Atomic(type) *)word.address, &seen, (type)desired, \
                                                             success, failure); \
    *expected = seen; \
    return wrote; \
}

guint64 lit_host_load(LitWord word, LitOrder order)
{
    switch (order) {
    case LIT_RELAXED: BY_WIDTH(word, LOAD, memory_order_relaxed)
    case LIT_ACQUIRE: BY_WIDTH(word, LOAD, memory_order_acquire)
    default:          BY_WIDTH(word, LOAD, memory_order_seq_cst)
    }
}

void lit_host_store(LitWord word, guint64 bits, LitOrder order)
{
    switch (order) {
    case LIT_RELAXED: BY_WIDTH(word, STORE, memory_order_relaxed)
    case LIT_RELEASE: BY_WIDTH(word, STORE, memory_order_release)
    default:          BY_WIDTH(word, STORE, memory_order_seq_cst)
    }
}

gboolean lit_host_compare_exchange(LitWord word, guint64 *expected, guint64 desired, LitOrder order)
{
    switch (order) {
    case LIT_RELAXED: BY_WIDTH(word, EXCHANGE, memory_order_relaxed, memory_order_relaxed)
    case LIT_ACQUIRE: BY_WIDTH(word, EXCHANGE, memory_order_acquire, memory_order_acquire)
    case LIT_RELEASE: BY_WIDTH(word, EXCHANGE, memory_order_release, memory_order_relaxed)
    case LIT_ACQ_REL: BY_WIDTH(word, EXCHANGE, memory_order_acq_rel, memory_order_acquire)
    default:          BY_WIDTH(word, EXCHANGE, memory_order_seq_cst, memory_order_seq_cst)
    }
}

void lit_host_fence(LitOrder order)
{
    switch (order) {
    case LIT_RELAXED: break;
    case LIT_ACQUIRE: atomic_thread_fence(memory_order_acquire); break;
    case LIT_RELEASE: atomic_thread_fence(memory_order_release); break;
    case LIT_ACQ_REL: atomic_thread_fence(memory_order_acq_rel); break;
    default:          atomic_thread_fence(memory_order_seq_cst);
    }
}
/* clang-format on */
