/* print.h: sliced Code as the lines of a thread of a litmus test. */
#pragma once

#include "code/passes.h"

typedef struct {
    const char *text;
    Site site; /* without an instruction if it stands for none */
    gboolean orders_both_spaces;
} Line;

typedef struct {
    const char *parameters;
    GPtrArray *lines;
} Body;

/* `locations` are all that the test has. */
Body lift_print(Code *code, const GPtrArray *locations);

/* registers.c: decides which values stand within the expression that uses them, and names the others. A register that
 * has a name keeps it. */
void lift_name_registers(Code *code, const GPtrArray *locations);

/* expression.c: the value in this type, as an argument or as the right side of an assignment. */
const char *lift_expression(const Value *value, Scalar type);
const char *lift_computation(const Statement *statement);
const char *lift_condition(const Value *truth, gboolean is_negated);
const char *lift_element(const Statement *access);

/* As in the initial block. */
const char *lift_number(const Value *constant);
