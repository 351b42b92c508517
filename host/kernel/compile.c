#include "kernel/compile.h"

#include <string.h>

const char *const lit_compile_names[LIT_COMPILE_PATHS] = {"source", "link", "binary", "il"};

LitCompilePath lit_compile_path(const char *name)
{
    LitCompilePath path = 0;
    while (path < LIT_COMPILE_PATHS && strcmp(lit_compile_names[path], name) != 0)
        path++;
    return path;
}
