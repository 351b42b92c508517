/* cycle.h: a test from a cycle of edges. Its condition asks for the execution that has this cycle.
 *
 * A cycle is words separated by spaces. It starts at the first access of P0, and its last edge returns there.
 *   Po   program order, on to another location     Pos  program order, at the same location
 *   Rfe  a write is read by another thread         Rfi  a write is read by its own thread
 *   Fre  a read misses another thread's write      Coe  a write is overwritten by another thread
 *   Rmw  a read and a write are one relaxed exchange */
#pragma once

#include "generate/draft.h"

enum { LIT_MAX_EDGES = 12, LIT_MAX_CYCLE_THREADS = 4 };

/* Returns the number of threads, or 0 and why the words are no cycle. */
int lit_cycle_check(const char *cycle, GError **error);

/* The cycle must have passed that check. */
LitDraft lit_draft_cycle(const char *cycle, const LitVariant *variant);
