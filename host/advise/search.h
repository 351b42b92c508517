/* search.h: the minimal choices of a lattice that pass: they have no race, and never give what the condition
 * asks about. Each has been checked as text. */
#pragma once

#include "advise/lattice.h"

enum { LIT_MAX_CHOICES = 2000 };

/* Why a list may be incomplete. */
typedef enum { LIT_WHOLE, LIT_CUT_BY_TIME, LIT_CUT_BY_COUNT, LIT_CUT_BY_CHECKER } LitCut;

/* Returns LitSteps. Starts no check after `microseconds` of processor time. */
GArray *lit_minimal_choices(const LitLattice *lattice, gint64 microseconds, LitCut *cut);
