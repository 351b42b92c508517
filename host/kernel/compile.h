/* compile.h: the paths by which a program reaches the driver. */
#pragma once

#include <glib.h>

typedef enum {
    LIT_COMPILE_SOURCE, /* clBuildProgram */
    LIT_COMPILE_LINK,   /* clCompileProgram, and then clLinkProgram */
    LIT_COMPILE_BINARY, /* built from source, read back, and loaded into a new program */
    LIT_COMPILE_IL,     /* SPIR-V from clang and the Khronos translator */
    LIT_COMPILE_PATHS
} LitCompilePath;

extern const char *const lit_compile_names[LIT_COMPILE_PATHS];

/* LIT_COMPILE_PATHS if none has this name. */
LitCompilePath lit_compile_path(const char *name);

/* A program as the driver gets it. */
typedef struct {
    LitCompilePath path;
    const char *options; /* all of them; each step takes its own */
    const char *bytes;   /* SPIR-V for `il`, and otherwise OpenCL C that a zero byte follows */
    size_t size;
} LitCode;

/* The steps of `il`, each of which takes only some of the build options. */
typedef enum {
    LIT_STEP_CLANG = 1,    /* from OpenCL C to bitcode */
    LIT_STEP_BUILD_IL = 2, /* clBuildProgram, given SPIR-V */
} LitCompileStep;

/* The words of the options that are for this step, and the same as one text. */
GStrv lit_step_words(LitCompileStep step, const char *options);
char *lit_step_options(LitCompileStep step, const char *options);

/* Makes two units of a program: with this macro defined as 1 it is the harness, and as 2 the tests' code. Returns
 * NULL if the program has no such code in functions of its own. */
#define LIT_UNIT_MACRO "LITMUS_UNIT"
char *lit_source_in_units(const char *source);
