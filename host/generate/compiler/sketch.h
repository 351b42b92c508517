/* sketch.h: a test of one or two threads, written line by line, for the generators that test compilers. */
#pragma once

#include "generate/generate.h"
#include "generate/variant.h"

typedef enum { LIT_ATOMIC_POINTER, LIT_LEGACY_POINTER, LIT_PLAIN_POINTER } LitPointerKind;

typedef struct {
    const char *name;
    LitType type;
    LitPointerKind kind;
    LitSpace space;
    gboolean is_generic, is_array;
    LitValue initials[LIT_MAX_CELLS];
    int length; /* with 0, it is left out of the test */
} LitSketchLocation;

typedef struct {
    LitSeating seating;
    LitSketchLocation locations[8];
    int n_locations;
    GString *code[2];
    int n_threads, depth;
    GString *ending; /* the condition, and any line of locations */
} LitSketch;

LitSketch *lit_sketch_new(LitSeating seating);
void lit_sketch_free(LitSketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSketch, lit_sketch_free)

/* Returns the sketch's copy. A name that it already has keeps its first declaration. */
LitSketchLocation *lit_sketch_declare(LitSketch *sketch, const LitSketchLocation *location);

/* Lines go to the thread that was started last, and are indented by their braces. */
void lit_sketch_thread(LitSketch *sketch);
void lit_sketch_line(LitSketch *sketch, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Where tests go. */
typedef struct {
    LitTestSink sink;
    gpointer data;
    gboolean is_on_probation;
} LitOutlet;

void lit_sketch_emit(const LitSketch *sketch, const LitOutlet *outlet, const char *family, const char *name,
                     const char *description);

/* A call of an atomic function or a fence. Of the arguments, it has those that its built-in and form take. */
typedef struct {
    const LitBuiltin *builtin;
    LitForm form;
    const char *address, *expected, *operand;
    LitOrder order;
    LitScope scope;
    unsigned flags;
    const char *runtime; /* as in LitNode, or NULL */
} LitCall;

/* A compare-exchange fails with the strongest order that it may. */
char *lit_call_text(const LitCall *call);

/* As an operand, and as an initial value or in a condition. */
char *lit_constant_text(LitValue value, LitType type);
void lit_append_number(GString *out, LitValue value, LitType type);

/* By a word such as "min", "cas" or "load", and the accesses of a style. NULL if there is none for the type. */
const LitBuiltin *lit_function_for(const char *word, LitAccessKind kind, LitType type);
LitPointerKind lit_pointer_for(const LitBuiltin *builtin);
