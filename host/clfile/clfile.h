/* clfile.h: a user's OpenCL C file, compiled as it is and lifted to a test of one launch.
 * What the user can mend is a LIT_TEST_ERROR: a compile error in clang's words, a missing argument, or code that cannot
 * be followed, with its line. A missing or broken tool is a LIT_RUN_ERROR. Any thread may use a file once it is open.
 */
#pragma once

#include "lift/lifter.h"
#include "model/analysis.h"

/* The lists end with NULL, and may be NULL. */
typedef struct {
    LitKernelLaunch launch;
    const char *standard; /* "1.2", "2.0" or "3.0"; NULL for the newest that compiles */
    char *const *defines; /* NAME or NAME=VALUE */
    char *const *include_folders;
} LitClfileOptions;

typedef struct LitClfile LitClfile;

/* Compiles the file. What the options point to must outlive it. */
LitClfile *lit_clfile_open(const char *path, const LitClfileOptions *options, GError **error);
void lit_clfile_free(LitClfile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitClfile, lit_clfile_free)

/* The file's path as an origin has it. Like that of an included file, it can be opened from the current folder. */
const char *lit_clfile_path(const LitClfile *file);

const LitKernelLaunch *lit_clfile_launch(const LitClfile *file);

/* What clang makes of the file, as the JSON of its -ast-dump. */
GBytes *lit_clfile_syntax_tree(const LitClfile *file, GError **error);

/* Other contents for the file, or for one that it includes. */
typedef struct {
    const char *path;
    GBytes *bytes;
} LitClfileEdit;

/* With edits, compiles again. The result has a test, and that an author: where the lifter gives none, this fails, and
 * with LIT_TEST_ERROR_TOO_BIG if a limit is the cause. */
LitLifted *lit_clfile_lift(const LitClfile *file, const LitClfileEdit *edits, guint n_edits, GError **error);

/* The same for another launch than the file's own. */
LitLifted *lit_clfile_lift_at(const LitClfile *file, LitKernelLaunch launch, const LitClfileEdit *edits, guint n_edits,
                              GError **error);

/* Lifts the file as it is, and analyses the test. The caller owns `*lifted`, which is set if there is a test. The
 * refusal of a launch that is too big names a size that was tried and fits. */
LitAnalysis *lit_clfile_analyse(const LitClfile *file, LitRules rules, LitLifted **lifted, GError **error);

/* The test as a .litmus file, with the author's lines in comments. */
char *lit_clfile_test_text(const LitLifted *lifted);
