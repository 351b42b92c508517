/* overview.h: the end of a run on standard output: a line for each family, and how much was really tested. */
#pragma once

#include "campaign/journal.h"

typedef struct LitOverview LitOverview;

LitOverview *lit_overview_new(gboolean is_audit);
void lit_overview_free(LitOverview *overview);

/* Families are listed in the order in which they are first named. */
void lit_overview_expect(LitOverview *overview, const char *family);

/* Returns how many earlier results had the same verdict for the
 * same reason. */
guint lit_overview_add(LitOverview *overview, const LitResult *result, const LitStanding *standing);

/* Of a single test, only the last lines: the known bugs, and how the run ended. Leaves that line open. */
void lit_overview_print(const LitOverview *overview, const LitJournal *journal);
void lit_overview_print_bugs(const LitOverview *overview);
