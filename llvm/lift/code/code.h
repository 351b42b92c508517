/* code.h: a thread as structured code over registers, between LLVM's instructions and the text of a litmus test. */
#pragma once

#include "job.h"

typedef struct Object Object;
typedef struct Location Location;
typedef struct Statement Statement;
typedef struct Value Value;

/* As in LLVM, a sign belongs to an operation. `is_unsigned` says only how a register or a location is declared. */
typedef struct {
    int bits;
    gboolean is_real, is_unsigned;
} Scalar;

#define INTEGER(width) ((Scalar){.bits = (width)})

/* What memory holds before it is written: as an index it is bad, and as a result it stands out. */
#define JUNK G_GUINT64_CONSTANT(0x5a5a5a5a5a5a5a5a)

typedef enum {
    VALUE_UNDEFINED,
    VALUE_CONSTANT,
    VALUE_REGISTER,
    VALUE_POINTER,   /* `object` + `offset` + `index` * `scale` */
    VALUE_CHOICE,    /* the pointer `items[index]`; each has another object */
    VALUE_LOST,      /* a pointer whose object is not known */
    VALUE_AGGREGATE, /* a vector, an array or a struct */
    VALUE_BYTES,     /* what a private object holds */
} ValueKind;

/* Byte `at` of a scalar or a pointer. */
typedef struct {
    Value *value;
    gint64 at;
} Byte;

/* What the passes know of a register. */
typedef struct {
    Statement *definition; /* NULL where paths join, as each assigns it there */
    gboolean is_live, is_inlined;
    int uses, depth, first, last;
    const char *name, *type_name;
} Register;

struct Value {
    ValueKind kind;
    Scalar type;
    int count; /* of the items or bytes */
    union {
        guint64 bits; /* zero-extended */
        Register *reg;
        Value **items;
        Byte *bytes;
        Object *object; /* NULL in the null pointer */
    };
    gint64 offset, scale;
    Value *index;
    gconstpointer owner; /* the join that made a register, or the state that may change these bytes in place */
};

typedef enum {
    OP_COPY,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_UDIVIDE,
    OP_REMAINDER,
    OP_UREMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_USHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_MIN,
    OP_UMIN,
    OP_MAX,
    OP_UMAX,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_ULESS,
    OP_AT_MOST,
    OP_UAT_MOST,
    OP_CONVERT,
    OP_UCONVERT,
    OP_REINTERPRET,
    OP_UNKNOWN, /* harmless for as long as nothing needs its result */
    OPS,
} Op;

typedef enum { RELAXED, ACQUIRE, RELEASE, ACQ_REL, SEQ_CST } Order;
typedef enum { WORK_ITEM, SUB_GROUP, WORK_GROUP, DEVICE, ALL_DEVICES } Scope;
enum { GLOBAL_FLAG = 1, LOCAL_FLAG = 2, BOTH_FLAGS = 3 };

typedef struct {
    gboolean is_atomic, is_volatile, is_weak;
    Order order, failure_order;
    Scope scope;
    unsigned flags; /* of a fence or a barrier; of an atomic access, what it orders beyond its own address space */
    Scope group;    /* that a barrier holds up */
} Mode;

typedef enum {
    DO_COMPUTE, /* `result` = `left` `op` `right` */
    DO_LOAD,
    DO_STORE,            /* of `left` */
    DO_UPDATE,           /* by `op` and `left`; OP_COPY exchanges */
    DO_COMPARE_EXCHANGE, /* to `left`, if it holds `right` */
    DO_FENCE,
    DO_BARRIER,
    DO_IF,   /* `left` */
    DO_LOOP, /* `body`, until a break */
    DO_BREAK,
    DO_CONTINUE,
} Action;

typedef GPtrArray Code; /* of Statement */

struct Statement {
    Action action;
    Op op;
    Site site;
    Value *result, *succeeds, *left, *right;
    const char *why;       /* an unknown result is so */
    gboolean is_loop_move; /* one of several assignments that end a round together */
    gboolean is_live;

    /* An access has a pointer, until the layout gives it a location and an element: `index` + `offset`. */
    Scalar type;
    Mode mode;
    Value *pointer;
    Location *location;
    Value *index;
    gint64 offset, stride; /* the index is a multiple of the stride */
    gboolean is_stray;     /* outside its object */

    const char *rounds; /* of the loops around a barrier; NULL unless all of them are unrolled */
    const char *label;  /* which barriers must share to match, or NULL */

    Code *body, *otherwise;
};

/* Where statements go, and the instruction that they stand for. */
typedef struct {
    Code *code;
    Site site;
} Cursor;

Value *lift_value(Value value);
Value *lift_constant(Scalar type, guint64 bits);
Value *lift_register(Scalar type);
Value *lift_aggregate(int count);
Value *lift_pointer(Object *object, gint64 offset);
gint64 lift_signed(const Value *constant);
gboolean lift_is_constant(const Value *value, guint64 bits);
gboolean lift_is_pointer(const Value *value);

Statement *lift_emit(const Cursor *at, Statement statement);
Statement *lift_emit_copy(const Cursor *at, Value *to, Value *from);
Statement *lift_emit_if(const Cursor *at, Value *condition);
gboolean lift_is_access(const Statement *statement);
gboolean lift_is_plain_load(const Statement *statement); /* neither atomic nor volatile */

/* Each statement, before those within it. */
GPtrArray *lift_statements(const Code *code);

/* arithmetic.c: each gives a constant if it can, and otherwise adds what computes the result. */
Value *lift_unknown(const Cursor *at, Scalar type, const char *why);
Value *lift_as_scalar(const Cursor *at, Value *value, Scalar type); /* the same bits, as a constant or a register */
Value *lift_operate(const Cursor *at, Op op, Value *left, Value *right);
Value *lift_operate_with(const Cursor *at, Op op, Value *left, gint64 right);
Value *lift_convert(const Cursor *at, Op op, Value *value, Scalar type);
Value *lift_not(const Cursor *at, Value *truth);
Value *lift_extract(const Cursor *at, Value *whole, int first_bit, Scalar type);
Value *lift_insert(const Cursor *at, Value *whole, int first_bit, Value *part); /* into bits that are 0 */

/* fold.c: NULL if the result is undefined, or not one that the host computes. */
Value *lift_fold(Op op, const Value *left, const Value *right, Scalar type);
gboolean lift_is_foldable_real(const Value *value);
double lift_real_of(const Value *constant);
Value *lift_real_constant(Scalar type, double number);
