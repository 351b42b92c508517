/* checks.h: the checker's work for a run, on several cores. A signal leaves the rest of it undone. */
#pragma once

#include "campaign/journal.h"

/* The LitSubject of the request's shard of the LitEntry, which may still await their controls. The error has a line for
 * each test that is too big. */
GPtrArray *lit_check_tests(const LitRunRequest *request, const GPtrArray *entries, GError **error);

/* For those that can run. */
void lit_seek_controls(LitSubject *const *subjects, guint count, const LitRunOptions *options);
