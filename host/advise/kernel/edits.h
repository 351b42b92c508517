/* edits.h: changes to the synchronisation of a kernel, made in its author's text. */
#pragma once

#include "advise/kernel/tree.h"
#include "rewrite/change.h"

typedef enum {
    LIT_EDIT_STRENGTH, /* of a call, or of a plain load or store, which becomes atomic */
    LIT_EDIT_UPDATE,   /* `h[i]++` and the like become one atomic operation */
    LIT_EDIT_REMOVE,
    LIT_EDIT_BEFORE, /* a fence or a barrier is added */
    LIT_EDIT_AFTER,
    LIT_EDIT_AMID, /* between what an assignment reads and its store */
} LitKernelEditKind;

typedef struct {
    LitKernelEditKind kind;
    const LitSyntax *code;
    const LitSyntax *branch; /* an `if` that is closed before what is added, and opened again after it; or NULL */
    const LitSyntax *doubt;  /* a branch or a loop by which some may miss a new barrier in another launch; or NULL */
    LitCodeChange change;    /* the same in a lifted test */
    guint tag;               /* unless it is 0, the new call is followed by a comment of LIT_TAG and this number */
} LitKernelEdit;

#define LIT_TAG "/*litmus "

static inline gboolean lit_edit_adds(const LitKernelEdit *edit)
{
    return edit->kind >= LIT_EDIT_BEFORE;
}

/* The LitEdits of each file of the tree. `edits` are LitKernelEdit that the functions below allow, in the order of the
 * text. Unless it `is_for_author`, it keeps no line ends and no #line, so that an origin is a place in the edited text.
 */
GPtrArray *lit_kernel_edits(const LitSyntaxTree *tree, const GArray *edits, gboolean is_for_author);

/* Whether it changes text that stands elsewhere, as the definition of a macro does. */
gboolean lit_edit_is_in_macro(const LitSyntaxTree *tree, const LitKernelEdit *edit);

/* Whether an earlier one makes the same change to the same macro. */
gboolean lit_edit_is_repeated(const LitSyntaxTree *tree, const GArray *edits, guint index);

/* Compiles the edited files, and lifts that launch. */
LitLifted *lit_lift_edited(const LitClfile *file, LitKernelLaunch launch, const LitSyntaxTree *tree,
                           const GPtrArray *files, GError **error);

/* operations.c: the built-in that a call names, or NULL. */
const LitBuiltin *lit_code_builtin(const LitSyntax *code);

/* Whether it loads, stores or updates global or local memory, without a call. */
gboolean lit_code_is_access(const LitSyntax *code);

/* Whether it may matter how often it is evaluated. */
gboolean lit_code_has_effects(const LitSyntax *code);

/* The `h[i]++`, `h[i] += v` or `h[i] = h[i] + v` of which this access is a part, or NULL. */
const LitSyntax *lit_update_around(const LitSyntax *access);

/* The text that an edit of that kind would change, which may lie in a macro. It has no file if there can be none. */
LitStretch lit_operation_text(const LitSyntaxTree *tree, const LitSyntax *code, LitKernelEditKind kind);

void lit_write_operation(LitEdits *file, const LitSyntaxTree *tree, const LitKernelEdit *edit);

/* splits.c: the `if` that holds this statement, if it can be closed and opened again. */
const LitSyntax *lit_branch_to_split(const LitSyntaxTree *tree, const LitSyntax *statement);

/* Whether a barrier can stand at this place, of the kind LIT_EDIT_AMID or with a branch. */
gboolean lit_can_split(const LitSyntaxTree *tree, const LitKernelEdit *place);

/* The variables that the branch declares before that place, and uses after it. */
GPtrArray *lit_variables_across(const LitSyntaxTree *tree, const LitKernelEdit *place);
