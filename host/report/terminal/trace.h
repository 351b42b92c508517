/* trace.h: a trace of the simulated GPU on standard output, and in a record. */
#pragma once

#include "trace/trace.h"

#include <jansson.h>

void lit_trace_print(const LitTrace *trace);

/* The "trace" of an "explain" record. */
json_t *lit_trace_record(const LitTrace *trace, const LitTest *test);
