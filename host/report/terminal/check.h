/* check.h: the answer of `litmus check` for one test, in text or as a record. */
#pragma once

#include "model/analysis.h"
#include "record/result.h"

/* "the condition can never happen". The caller owns it. */
char *lit_check_headline(const LitAnalysis *analysis);

/* `file` is NULL for a built-in test. */
void lit_check_print(const LitAnalysis *analysis, const char *file);
void lit_check_print_legend(const LitAnalysis *analysis); /* of the classes of outcome that it named */

/* `file` says where the test came from. */
json_t *lit_check_record(const LitAnalysis *analysis, const char *file);
json_t *lit_features_json(LitFeatures features); /* their keys */
