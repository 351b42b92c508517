/* diff.h: a unified diff, as `patch` reads it, of lines that are known to be replaced. */
#pragma once

#include "syntax/source.h"

typedef struct {
    LitSpan span; /* whole lines, with their ends */
    char *text;   /* what takes their place */
} LitReplacedLines;

/* `blocks` holds LitReplacedLines of `old`, in order. `path` names the file in the header. The caller owns the diff. */
char *lit_unified_diff(const char *path, const char *old, const GArray *blocks);
