/* cycle.h: a test from a cycle of edges. Its condition asks for the execution that has this cycle.
 *
 * A cycle is words separated by spaces. It starts at the first access of P0, and its last edge returns there.
 *   Po   program order, on to another location     Pos  program order, at the same location
 *   Rfe  a write is read by another thread         Rfi  a write is read by its own thread
 *   Fre  a read misses another thread's write      Coe  a write is overwritten by another thread */
#pragma once

#include "derive/draft.h"

LitDraft *lit_draft_cycle(const char *cycle, const LitStyle *style, const LitPlacement *placement);
