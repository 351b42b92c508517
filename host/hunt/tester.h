/* tester.h: what a hunt or a reduction tries its tests on: a device that runs them, or a compiler that is audited. */
#pragma once

#include "campaign/runner.h"

typedef struct LitTester LitTester;

/* As lit_runner_new, unless there is a command, which fails if it lacks {in} or {out}. The texts must outlive it. */
LitTester *lit_tester_new(const char *device, const char *via, const char *command, gint64 timeout, GError **error);
void lit_tester_free(LitTester *tester);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTester, lit_tester_free)

/* Fills in the request. Fails if nothing at all can be built, which would make each test seem to be a finding. */
gboolean lit_tester_prepare(LitTester *tester, LitRunRequest *request, GError **error);

/* As lit_runner_sample and lit_runner_restart. */
void lit_tester_sample(LitTester *tester, LitJournal *whole, LitRunOptions options, const GPtrArray *subjects,
                       gboolean counts);
void lit_tester_restart(LitTester *tester);
