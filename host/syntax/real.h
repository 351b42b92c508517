/* real.h: floating-point values. A LitValue holds the IEEE 754 bits of its own type, so nothing that a device
 * returns is rounded away. */
#pragma once

#include "syntax/value.h"

gboolean lit_is_real(LitType type);

double lit_real_number(LitValue bits, LitType type);
LitValue lit_real_bits(double number, LitType type); /* rounds to the nearest; any NaN gives NAN */

gboolean lit_real_is_nan(LitValue bits, LitType type);
gboolean lit_is_subnormal(LitValue bits, LitType type);
LitValue lit_flip_sign(LitValue bits, LitType type); /* of an integer, its highest bit */

/* The bits of NAN if these are those of any NaN, and otherwise the same bits. */
LitValue lit_real_without_payload(LitValue bits, LitType type);

enum { LIT_MAX_REAL_RESULTS = 8 };

/* What an operation may give. A device may flush a subnormal operand or result to either zero, and either of two zeros
 * may be the least. NAN stands for any NaN. */
typedef struct {
    LitValue values[LIT_MAX_REAL_RESULTS]; /* the first is that of IEEE 754 */
    int count;
    gboolean is_exact; /* no device gives another value, however it rounds; if not, there is only the first */
} LitRealResult;

/* The operands have the type `from`, and the result `to`; at least one of them is a floating-point type. */
LitRealResult lit_apply_real(LitOp op, LitType from, LitType to, LitValue left, LitValue right);

/* The shortest decimal that gives these bits back. A NaN shows the bits themselves. */
void lit_append_real(GString *out, LitValue bits, LitType type);
