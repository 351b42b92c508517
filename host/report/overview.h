/* overview.h: the end of a run on standard output: a line for each family, and how much was really tested. */
#pragma once

#include "record/summary.h"

typedef struct LitOverview LitOverview;

LitOverview *lit_overview_new(void);
void lit_overview_free(LitOverview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitOverview, lit_overview_free)

/* Families are listed in the order in which they are first named. */
void lit_overview_expect(LitOverview *overview, const char *family);

/* Returns how many earlier results had the same verdict for the same reason. */
guint lit_overview_add(LitOverview *overview, const LitResult *result);

/* The same result as it is saved. */
void lit_overview_add_saved(LitOverview *overview, const LitSavedTest *test);

void lit_overview_print(const LitOverview *overview, const LitSummary *summary);

/* The last lines alone, which say how the run ended. */
void lit_overview_print_conclusion(const LitSummary *summary);
