/* histogram.h: one test's result on standard output: its verdict, its outcomes as bars, and its evidence. */
#pragma once

#include "model/analysis.h"
#include "record/result.h"
#include "report/terminal/terminal.h"

/* The analysis adds the allowed outcomes that were never seen. */
void lit_histogram_print(const LitResult *result, const LitAnalysis *analysis);

/* A line for each class of outcome whose bit is set. */
void lit_print_class_legend(guint classes);
extern const char *const lit_class_meanings[LIT_CLASSES];

LitColour lit_class_colour(const char *class);
LitColour lit_verdict_colour(LitVerdict verdict);
