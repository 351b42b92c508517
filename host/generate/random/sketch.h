/* sketch.h: a random test while it is being written: its locations, its threads so far, and the dice. */
#pragma once

#include "generate/compiler/builder.h"
#include "generate/random/random.h"

enum { LIT_SKETCH_LOCATIONS = 8, LIT_SKETCH_LENGTH = 10, LIT_SKETCH_REGISTERS = 24 };

typedef struct {
    const char *name;
    LitType type;
    LitSpace space;
    LitScope scope; /* of all its atomics, since scopes that differ would race */
    gboolean is_plain, is_generic, is_volatile;
    int length; /* 0 unless it is an array */
    LitValue initial[LIT_SKETCH_LENGTH];
} LitSketchLocation;

typedef struct {
    LitRandomWish wish;
    GRand *dice, *outline_dice;
    LitSketchLocation locations[LIT_SKETCH_LOCATIONS];
    int n_locations, n_threads;
    GString *threads, *commands, *observed, *condition;

    /* The thread that is being written. Its registers are r0, r1 and so on. */
    GString *code;
    LitType registers[LIT_SKETCH_REGISTERS];
    int n_registers;
} LitSketch;

#define LIT_SAY(sketch, ...) g_string_append_printf((sketch)->code, __VA_ARGS__)

/* From 0 to `count` - 1. */
int lit_roll(GRand *dice, int count);
gboolean lit_chance(GRand *dice, int percent);

/* One of the values that follow the dice. Naming one twice makes it twice as likely. */
#define LIT_ONE_OF(type, dice, ...)                                                                                    \
    ((type[]){__VA_ARGS__})[lit_roll(dice, sizeof((type[]){__VA_ARGS__}) / sizeof(type))]

gboolean lit_sketch_has(const LitSketch *sketch, LitFeatures needs);

/* One for which the device has atomics. */
LitType lit_sketch_atomic_type(const LitSketch *sketch);

/* A small number, or one that compilers treat specially. */
LitValue lit_sketch_value(const LitSketch *sketch, LitType type);
LitValue lit_small_value(LitType type, int number);

const LitSketchLocation *lit_sketch_add(LitSketch *sketch, LitSketchLocation location);

/* Returns its number. States show it. */
int lit_sketch_register(LitSketch *sketch, LitType type);

/* Ends the thread. `place` is as in "wg 0, dev 0". */
void lit_sketch_thread(LitSketch *sketch, const char *place);

/* Adds to the condition, of which all parts must hold. `name` is as in "0:r1". */
void lit_sketch_require(LitSketch *sketch, const char *name, const char *relation, LitValue value, LitType type);

/* call.c: each writes one expression. */

/* An address, and what it points to. */
typedef struct {
    const LitSketchLocation *location;
    const char *index; /* NULL unless the location is an array */
} LitSketchCell;

/* Any built-in of this action that the cell and the device have, or NULL. An `op` of LIT_OPS allows any. */
const LitBuiltin *lit_sketch_builtin(const LitSketch *sketch, const LitSketchLocation *location, LitAction action,
                                     LitOp op);

/* `order` is a wish: the call gets the nearest that it and the device have. The texts that it lacks may be NULL. */
void lit_sketch_call(LitSketch *sketch, const LitBuiltin *builtin, LitSketchCell cell, LitOrder order,
                     const char *expected, const char *operand);
void lit_sketch_dereference(LitSketch *sketch, LitSketchCell cell);
void lit_sketch_fence(LitSketch *sketch, unsigned flags, LitOrder order, LitScope scope);

/* A whole statement: any read-modify-write, often with an operand that changes nothing, and its result unused. */
void lit_sketch_update(LitSketch *sketch, LitSketchCell cell, LitOrder order);

/* The operand with which `op` changes no value. */
LitValue lit_neutral_operand(LitOp op, LitType type);

/* synchronisation.c and computation.c write all the threads. */
void lit_sketch_synchronisation(LitSketch *sketch);
void lit_sketch_computation(LitSketch *sketch);

/* expression.c */
typedef struct {
    const LitSketchLocation *inputs; /* an array of small numbers that no thread writes */
    const LitSketchLocation *owned;  /* those of which the thread may use the cell `own_index` */
    int n_owned;
    const char *own_index;
    GPtrArray *integers; /* the names of further integers, such as counters */
} LitSketchScope;

/* It has no side effect, and is of this type or converts to it exactly. The caller owns the text. */
char *lit_sketch_expression(LitSketch *sketch, const LitSketchScope *scope, LitType type, int depth);
