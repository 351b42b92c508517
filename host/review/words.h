/* words.h: where a report on an audit has other words than one on a run. */
#pragma once

#include "record/result.h"

typedef struct {
    const char *const *verdicts;
    const char *passed, *failed, *inconclusive; /* after a count */
    const char *did_pass, *did_fail;            /* after "it" */
    const char *did_show;                       /* after "no test" */
    const char *subject, *culprit;              /* "device" and "driver" */
    const char *heading;                        /* the culprit, at the start of a sentence */
} LitWords;

const LitWords *lit_words(gboolean is_audit);
const LitWords *lit_words_of(const LitRun *run);
