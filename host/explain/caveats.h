/* caveats.h: what limits an answer, in sentences: cut loops, guessed values, waits, and the other OpenCL versions.
 * The caller owns each result. */
#pragma once

#include "model/analysis.h"

/* The parser's warnings, and why the list of states may be incomplete, each as "file:line:column: text". */
GStrv lit_explain_warnings(const LitAnalysis *analysis);

/* The waits that end only if another work-item makes progress. */
GStrv lit_explain_waits(const LitAnalysis *analysis);

/* How the other OpenCL versions differ. This analyses the test again where they can. */
GStrv lit_explain_versions(const LitAnalysis *analysis);
