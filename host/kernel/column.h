/* column.h: the values that one name took in a launch, as a byte for each instance. For tally.c. */
#pragma once

#include "kernel/tally.h"

/* For the loops over every result, during which no test runs. */
#if defined __x86_64__ && defined __GLIBC__
#define LIT_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define LIT_WIDE_VECTORS __attribute__((noinline))
#endif

typedef struct {
    const LitLaunch *launch;
    const guint8 *codes;
    guint8 least, greatest; /* of the codes; the greatest is LIT_ESCAPE if some value has none */
    guint8 *own_codes;
    const LitValue *values; /* at least those that have no code */
} LitCodes;

/* Returns FALSE if the kernel left some result unwritten, or wrote a code that stands for nothing. Clear the codes
 * either way. */
gboolean lit_codes_read(LitCodes *codes, const LitColumn *column, const LitLaunch *launch, const LitMemory *memory);
void lit_codes_clear(LitCodes *codes);

LitValue lit_codes_value(const LitCodes *codes, size_t instance);
LitValue lit_decode(const LitLaunch *launch, guint code);
