/* advise_output.h: what `advise` prints on standard output. */
#pragma once

#include "advise/advice.h"
#include "cli/cli.h"

typedef struct {
    const LitEntry *entry;
    const LitDeviceInfo *device; /* or NULL */
    gint64 time_limit;
    const LitAnalysis *analysis;
    const LitCounsel *counsel;
} Advising;

void print_counsel(const Advising *job);
void print_counsel_records(const Advising *job);
void print_advice_diff(const Advising *job, const LitAdvice *advice);
