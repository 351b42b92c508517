/* overview.h: the end of a run on standard output: a line for each family, and how much was really tested. */
#pragma once

#include "record/summary.h"

typedef struct LitOverview LitOverview;

/* The folder is where the reports of known bugs can be read. */
LitOverview *lit_overview_new(const char *bug_folder);
void lit_overview_free(LitOverview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitOverview, lit_overview_free)

/* Families are listed in the order in which they are first named. */
void lit_overview_expect(LitOverview *overview, const char *family);

/* Returns how many earlier results had the same verdict for the same reason. */
guint lit_overview_add(LitOverview *overview, const LitResult *result);

/* The same result as it is saved. */
void lit_overview_add_saved(LitOverview *overview, const LitSavedTest *test);

/* The result met that known bug. It is excused if the expectations list it. */
void lit_overview_add_bug(LitOverview *overview, const char *id, const LitResult *result, gboolean is_excused);

void lit_overview_print(const LitOverview *overview, const LitSummary *summary);

/* The last lines alone: the known bugs, and how the run ended. */
void lit_overview_print_bugs(const LitOverview *overview);
void lit_overview_print_conclusion(const LitOverview *overview, const LitSummary *summary);
