/* column.h: the values that one name took in a launch, as a byte for each instance. For tally.c. */
#pragma once

#include "kernel/tally.h"

typedef struct {
    const guint8 *codes; /* a value's number plus 1; LIT_ESCAPE for the values that got no number */
    int bits;            /* of the greatest number; more than 8 if some value has none */
    gboolean has_palette;
    LitValue palette[LIT_ESCAPE]; /* the value of each number; without it, a value is its own number */

    const guint8 *kept;  /* as the kernel wrote them, or NULL */
    const char *values;  /* all of them, or those for which `kept` has an escape */
    size_t pitch, width; /* in bytes */
    guint8 *own_codes;
} LitCodes;

/* Returns FALSE if the kernel left some result unwritten. Clear the codes either way. */
gboolean lit_codes_read(LitCodes *codes, const LitColumn *column, const LitLaunch *launch, const LitMemory *memory);
void lit_codes_clear(LitCodes *codes);

LitValue lit_codes_value(const LitCodes *codes, size_t instance);
