/* reduce_test.h: the reduction of one test that a user names, from its first run to its file. */
#pragma once

#include "hunt/reduce.h"

typedef struct {
    LitResult *first;   /* of the test as it was given */
    LitReduction small; /* empty unless that failed */
    GError *dead_link;  /* that cut the reduction short, or NULL */
} LitReduced;

/* The request's time per test is the most that the first run and the last may take. Fails if the device cannot be
 * used or the test is too big to check. */
gboolean lit_reduce_test(LitTester *tester, LitRunRequest request, LitEntry *entry, void (*on_step)(int statements),
                         LitReduced *reduced, GError **error);

void lit_reduced_clear(LitReduced *reduced);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitReduced, lit_reduced_clear)
