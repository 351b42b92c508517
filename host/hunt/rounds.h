/* rounds.h: the tests of a hunt, round by round. A round has tests of one kind, which can share a program or two. Its
 * number, the seed and the device decide them. */
#pragma once

#include "campaign/subject.h"

typedef struct LitRounds LitRounds;

LitRounds *lit_rounds_new(const LitRunOptions *options);
void lit_rounds_free(LitRounds *rounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitRounds, lit_rounds_free)

/* LitSubject: tests that the device can run, that are race-free and forbid something, and that no recent round had.
 * Rounds count from 1. */
GPtrArray *lit_rounds_make(LitRounds *rounds, int number);

/* On a slow device, later rounds have only the first of their tests, so that it meets every kind soon too. */
void lit_rounds_took(LitRounds *rounds, int round, gint64 time);
