/* kernel_advice.h: the best minimal ways to mend one launch of a .cl file, or to weaken one that has no fault.
 * Each is a patch of the author's files, which has been compiled, lifted and checked in full at that launch. */
#pragma once

#include "advise/advice.h"
#include "clfile/clfile.h"

enum { LIT_MAX_KERNEL_ADVICE = 6 };

/* As lit_advise. The analysis is that of `lifted`, and each piece of advice has a patch and no changes. Fails as
 * clfile.h says. */
LitAdviceList *lit_advise_kernel(const LitClfile *file, const LitLifted *lifted, const LitAnalysis *analysis,
                                 LitFeatures lacking, gint64 microseconds, GError **error);
