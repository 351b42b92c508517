/* reanalysis.h: a saved test, checked again under the rules of its run. */
#pragma once

#include "model/analysis.h"
#include "record/saved.h"

/* The analysis points into *test, which the caller frees after it. */
LitAnalysis *lit_reanalyse(const LitSavedTest *saved, LitTest **test, GError **error);
