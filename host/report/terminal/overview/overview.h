/* overview.h: the end of a run on standard output. One screen says how much was really tested, which bugs were met,
 * what to type next, and the answer. */
#pragma once

#include "campaign/journal.h"

typedef struct LitOverview LitOverview;

/* In detail it has each family and each reason too, and takes the room that it needs. */
LitOverview *lit_overview_new(gboolean is_audit, gboolean is_detailed);
void lit_overview_free(LitOverview *overview);

/* Families are listed in the order in which they are first named. */
void lit_overview_expect(LitOverview *overview, const char *family);

/* Returns how many earlier results had the same verdict for the same reason. */
guint lit_overview_add(LitOverview *overview, const LitResult *result, const LitStanding *standing);

/* Of a single test, only the last lines: the known bugs, and how the run ended. */
void lit_overview_print(const LitOverview *overview, const LitJournal *journal);
void lit_overview_print_bugs(const LitOverview *overview);

/* What ends the line of the answer, which is often quoted alone: that the device is simulated, or "". */
const char *lit_answer_ending(const LitJournal *journal);
