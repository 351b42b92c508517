/* host_atomics.h: the C11 atomics of a host thread, with the width and the order chosen at run time.
 * Values are zero-extended bits. Not for use outside device/. */
#pragma once

#include "syntax/language.h"

typedef struct {
    void *address;
    int bytes;
} LitWord;

guint64 lit_host_load(LitWord word, LitOrder order);
void lit_host_store(LitWord word, guint64 bits, LitOrder order);

/* Strong. Leaves what it read in `*expected`. The order holds for a failure too, as far as a read can have it. */
gboolean lit_host_compare_exchange(LitWord word, guint64 *expected, guint64 desired, LitOrder order);

void lit_host_fence(LitOrder order);
