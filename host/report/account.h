/* account.h: how much some results really tested, as lines whose counts add up to the number of results. */
#pragma once

#include "record/summary.h"

typedef struct LitAccount LitAccount;

LitAccount *lit_account_new(gboolean is_audit);
void lit_account_free(LitAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitAccount, lit_account_free)

/* Families are listed in the order in which they are first named. */
void lit_account_expect(LitAccount *account, const char *family);

/* Returns how many earlier results had the same verdict for the same reason; 0 for a pass or a failure. */
guint lit_account_add(LitAccount *account, const LitResult *result);

typedef struct {
    LitVerdict verdict;
    guint tests;
    char *text; /* "skipped: the device lacks sub-groups". It may hold a file's text, unescaped */
} LitAccountLine;

/* LitAccountLine: one for each worth of pass, and for each other verdict. In detail, one for each reason. */
GArray *lit_account_lines(const LitAccount *account, gboolean is_detailed);

/* char *: the verdicts of each family, in columns. */
GPtrArray *lit_account_families(const LitAccount *account);

/* char *: sentences on the passes that are worth more, or less, than their worth says. */
GPtrArray *lit_pass_remarks(const LitTotals *totals);

/* "12 with strong evidence (its meaning), 3 with weak evidence (...)". Empty if none passed. */
char *lit_passes_text(const LitTotals *totals);
