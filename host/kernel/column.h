/* column.h: the values that one name took in a launch, as a byte for each instance. For tally.c. */
#pragma once

#include "kernel/tally.h"

typedef struct {
    const LitLaunch *launch;
    const guint8 *codes;
    guint8 greatest; /* of the codes; LIT_ESCAPE if some value has none */
    guint8 *own_codes;
    const LitValue *values; /* at least those that have no code */
} LitCodes;

/* Returns FALSE if the kernel left some result unwritten, or wrote a code that stands for nothing. Clear the codes
 * either way. */
gboolean lit_codes_read(LitCodes *codes, const LitColumn *column, const LitLaunch *launch, const LitMemory *memory);
void lit_codes_clear(LitCodes *codes);

LitValue lit_codes_value(const LitCodes *codes, size_t instance);
LitValue lit_decode(const LitLaunch *launch, guint code);
