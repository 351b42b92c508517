/* compile.h: the paths by which a program reaches the driver. */
#pragma once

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
