/* recheck.h: what the checker can add to a failure's record. */
#pragma once

#include "record/result.h"

/* The saved test, under the rules of its run. The analysis points into *test, which the caller frees after it. */
LitAnalysis *lit_recheck(const LitResult *saved, LitTest **test, GError **error);

/* The same for the compiled code of a broken test, under the rules by which an audit judges that. */
LitAnalysis *lit_recheck_lifted(const LitResult *broken, LitTest **test, GError **error);

/* "y[3]=-6.25 (allowed: 0)", for each value of the state that no allowed state has. NULL if there is none. */
char *lit_wrong_values(const LitAnalysis *analysis, const char *state);
