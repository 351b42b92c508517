/* builder.h: writes a test of one or two threads line by line, for the generators that test compilers. */
#pragma once

#include "generate/call.h"
#include "generate/generate.h"

typedef enum { LIT_ATOMIC_POINTER, LIT_LEGACY_POINTER, LIT_PLAIN_POINTER } LitPointerKind;

typedef struct {
    const char *name;
    LitType type;
    LitPointerKind kind;
    LitSpace space;
    gboolean is_generic, is_array;
    LitValue initials[LIT_MAX_RUN_CELLS];
    int length; /* with 0, it is left out of the test */
} LitBuilderLocation;

typedef struct {
    LitGrouping grouping;
    LitBuilderLocation locations[8];
    int n_locations;
    GString *code[2];
    int n_threads, depth;
    GString *ending; /* the condition, and any line of locations */
} LitTestBuilder;

LitTestBuilder *lit_builder_new(LitGrouping grouping);
void lit_builder_free(LitTestBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTestBuilder, lit_builder_free)

/* Returns the builder's copy. A name that it already has keeps its first declaration. */
LitBuilderLocation *lit_builder_declare(LitTestBuilder *builder, const LitBuilderLocation *location);

/* Lines go to the thread that was started last, and are indented by their braces. */
void lit_builder_thread(LitTestBuilder *builder);
void lit_builder_line(LitTestBuilder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);

void lit_builder_emit(const LitTestBuilder *builder, const LitTestSink *sink, const char *family, const char *name,
                      const char *description);

/* As an operand, and as an initial value or in a condition. */
char *lit_constant_text(LitValue value, LitType type);
void lit_append_number(GString *out, LitValue value, LitType type);

LitPointerKind lit_pointer_for(const LitBuiltin *builtin);

enum { LIT_MAX_LISTS = 6 };

typedef void (*LitWordsVisitor)(const char *const *words, gconstpointer data);

/* Every way to take one word from each list. A list is words separated by spaces, and NULL follows the last one. The
 * last list changes fastest. */
void lit_each_combination(const char *const lists[LIT_MAX_LISTS + 1], LitWordsVisitor visit, gconstpointer data);
