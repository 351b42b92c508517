/* value.h: the types of the language, and arithmetic on them as OpenCL C does it, wrapping at the width. */
#pragma once

#include <glib.h>

/* Always sign- or zero-extended from its type, so equal values of one type have equal bits. See also real.h. */
typedef gint64 LitValue;

/* In order of conversion rank. Addresses are taken to have 64 bits. */
typedef enum {
    LIT_VOID,
    LIT_BOOL,
    LIT_FLAG,
    LIT_CHAR,
    LIT_UCHAR,
    LIT_SHORT,
    LIT_USHORT,
    LIT_INT,
    LIT_UINT,
    LIT_LONG,
    LIT_INTPTR,
    LIT_PTRDIFF,
    LIT_ULONG,
    LIT_UINTPTR,
    LIT_SIZE,
    LIT_HALF,
    LIT_FLOAT,
    LIT_DOUBLE,
    LIT_TYPES,
} LitType;

typedef struct {
    const char *name;
    const char *atomic_name; /* NULL if it has no atomic form */
    const char *suffix;      /* of a literal */
    int bytes;
    gboolean is_signed; /* of an integer */
    gboolean is_address_sized;
    int fraction_bits; /* 0 for an integer */
} LitTypeInfo;

extern const LitTypeInfo lit_types[LIT_TYPES];

/* Whether it is an integer of 8 or 16 bits. C promotes those to int, and they have only plain accesses. */
gboolean lit_is_narrow(LitType type);

/* The atomic name if that is wanted and there is one, and otherwise the plain name. */
const char *lit_type_name(LitType type, gboolean is_atomic);

typedef enum {
    LIT_OP_OR_ELSE,
    LIT_OP_AND_THEN,
    LIT_OP_OR,
    LIT_OP_XOR,
    LIT_OP_AND,
    LIT_OP_EQUAL,
    LIT_OP_UNEQUAL,
    LIT_OP_LESS,
    LIT_OP_GREATER,
    LIT_OP_AT_MOST,
    LIT_OP_AT_LEAST,
    LIT_OP_SHIFT_LEFT,
    LIT_OP_SHIFT_RIGHT,
    LIT_OP_ADD,
    LIT_OP_SUBTRACT,
    LIT_OP_MULTIPLY,
    LIT_OP_DIVIDE,
    LIT_OP_REMAINDER,
    LIT_OP_NOT,
    LIT_OP_NEGATE,
    LIT_OP_COMPLEMENT,
    LIT_OP_CONVERT,
    LIT_OP_REINTERPRET, /* as_uint and its kin: the same bits in another type of the same size */
    LIT_OP_MIN,
    LIT_OP_MAX,
    LIT_OP_REPLACE, /* the right operand: what an exchange writes */
    LIT_OPS,
} LitOp;

typedef struct {
    const char *name;
    const char *symbol;   /* NULL if it is written as a cast or a function */
    int precedence;       /* of a binary operator; 0 for the others */
    gboolean gives_truth; /* the result is an int, 0 or 1 */
    gboolean overflows;   /* undefined in C on signed operands; we define it to wrap */
    gboolean takes_reals; /* as do all that give a truth */
} LitOpInfo;

extern const LitOpInfo lit_ops[LIT_OPS];

/* Between integer types. For a floating-point type, it only drops the bits beyond its width. */
LitValue lit_convert(LitValue value, LitType type);

/* The type in which C carries out `op`. A unary operator has LIT_VOID on the right. */
LitType lit_operation_type(LitOp op, LitType left, LitType right);

/* Converts both operands to the integer `type` and applies `op`. A divisor must be positive. */
LitValue lit_apply(LitOp op, LitType type, LitValue left, LitValue right);

void lit_append_value(GString *out, LitValue value, LitType type);
