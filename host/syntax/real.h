/* real.h: floating-point values. A LitValue holds the IEEE 754 bits of its own type, so nothing that a device
 * returns is rounded away. */
#pragma once

#include "syntax/value.h"

gboolean lit_is_real(LitType type);

double lit_real_number(LitValue bits, LitType type);
LitValue lit_real_bits(double number, LitType type); /* rounds to the nearest */

/* Zero or a normal number. A device may flush or alter any other. */
gboolean lit_real_is_ordinary(LitValue bits, LitType type);

/* An operation on operands of the type `from`, which gives a `to`; at least one of them is a floating-point type. */
typedef struct {
    LitValue value;
    gboolean is_exact; /* every device must give this value, however it rounds and whatever it flushes */
} LitRealResult;

LitRealResult lit_apply_real(LitOp op, LitType from, LitType to, LitValue left, LitValue right);

/* The shortest decimal that gives these bits back. A NaN shows the bits themselves. */
void lit_append_real(GString *out, LitValue bits, LitType type);
