/* compiler.h: runs clang on a user's file, as the lifter wants it done. Not for use outside clfile/. */
#pragma once

#include "clfile/clfile.h"

/* What makes a file compile. */
typedef struct {
    char *path; /* so that clang cannot take it for an option */
    LitClfileOptions options;
    GPtrArray *own_asserts; /* the paths of the files that define `assert`, which must give way to ours */
    gboolean gives_tree;    /* the syntax tree, in place of bitcode */
} LitCompilation;

extern const LitToolLimits lit_clfile_limits;

/* Fills in the compilation, whose options then name the standard, and returns the bitcode. */
GBytes *lit_compile_first(LitCompilation *compilation, const char *path, const LitClfileOptions *options,
                          GError **error);

GBytes *lit_compile_again(const LitCompilation *compilation, const LitClfileEdit *edits, guint n_edits, GError **error);

void lit_compilation_clear(LitCompilation *compilation);
