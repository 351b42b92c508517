/* advice.h: the answer of `litmus advise`, on standard output or as records.
 * `file` is NULL for a built-in test. `device` is the one that the advice is for, or NULL. */
#pragma once

#include "advise/advice.h"
#include "device/info.h"

#include <jansson.h>

void lit_advice_print(const LitAdviceList *list, const char *file, const char *device);

/* Off a terminal, it is byte for byte what `patch` needs. */
void lit_advice_print_diff(const LitTest *test, const LitAdvice *advice, const char *file);

/* An array: the "advise" record, and then an "advice" record for each piece. */
json_t *lit_advice_records(const LitAdviceList *list, const char *file, const LitDeviceInfo *device);
