#include "advise/kernel/divergence.h"

#include "advise/kernel/edits.h"

#include <string.h>

static gboolean varies(GHashTable *varying, const LitSyntax *code)
{
    static const char *const ids[] = {"get_local_id",
                                      "get_global_id",
                                      "get_local_linear_id",
                                      "get_global_linear_id",
                                      "get_sub_group_local_id",
                                      "get_sub_group_id",
                                      NULL};
    gboolean does = code->kind == LIT_SYNTAX_NAME &&
                    (g_strv_contains(ids, code->name) || g_hash_table_contains(varying, code->declaration));
    for (const LitSyntax *child = code->first_child; child && !does; child = child->next)
        does = varies(varying, child);
    return does;
}

/* Each of these returns whether it learnt anything. */
static gboolean pass_arguments(const LitSyntaxTree *tree, GHashTable *varying, const LitSyntax *call)
{
    gboolean has_grown = FALSE;
    for (guint f = 0; f < tree->codes->len; f = LIT_SYNTAX(tree, f)->end) {
        const LitSyntax *function = LIT_SYNTAX(tree, f);
        const LitSyntax *parameter = strcmp(function->name, call->name) == 0 ? function->first_child : NULL;
        for (const LitSyntax *argument = call->first_child->next; argument && parameter;
             argument = argument->next, parameter = parameter->next)
            if (parameter->kind == LIT_SYNTAX_VARIABLE && varies(varying, argument))
                has_grown |= g_hash_table_add(varying, (gpointer)parameter->declaration);
    }
    return has_grown;
}

static gboolean pass_value(GHashTable *varying, const LitSyntax *code)
{
    const LitSyntax *target = code;
    while (target->kind != LIT_SYNTAX_VARIABLE && target->first_child)
        target = target->first_child;
    return *target->declaration && !lit_code_is_access(code) && varies(varying, code) &&
           g_hash_table_add(varying, (gpointer)target->declaration);
}

GHashTable *lit_varying_variables(const LitSyntaxTree *tree)
{
    GHashTable *varying = g_hash_table_new(g_str_hash, g_str_equal);
    for (gboolean has_grown = TRUE; has_grown;) {
        has_grown = FALSE;
        for (guint c = 0; c < tree->codes->len; c++) {
            const LitSyntax *code = LIT_SYNTAX(tree, c);
            if (code->kind == LIT_SYNTAX_CALL)
                has_grown |= pass_arguments(tree, varying, code);
            else if (code->kind == LIT_SYNTAX_VARIABLE || code->kind == LIT_SYNTAX_ASSIGN ||
                     code->kind == LIT_SYNTAX_UPDATE)
                has_grown |= pass_value(varying, code);
        }
    }
    return varying;
}

static gboolean is_loop(const LitSyntax *code)
{
    return code->kind == LIT_SYNTAX_LOOP || code->kind == LIT_SYNTAX_DO;
}

/* The innermost around the code and within `outer`. */
static const LitSyntax *control_around(GHashTable *varying, const LitSyntax *code, const LitSyntax *outer)
{
    for (code = code->parent; code && code != outer; code = code->parent) {
        gboolean decides = is_loop(code) || code->kind == LIT_SYNTAX_IF || code->kind == LIT_SYNTAX_SWITCH;
        for (const LitSyntax *head = decides ? code->first_child : NULL; head; head = head->next)
            if (!lit_code_is_statement(head) && varies(varying, head))
                return code;
    }
    return NULL;
}

/* That of a jump by which some work-items pass the code by, or run it fewer times. */
static const LitSyntax *control_of_jump(GHashTable *varying, const LitSyntax *jump, const LitSyntax *code)
{
    const LitSyntax *left = jump;
    while (left->parent && (jump->kind == LIT_SYNTAX_RETURN || !(is_loop(left) || left->kind == LIT_SYNTAX_SWITCH)))
        left = left->parent;
    gboolean is_passed =
        left->index <= code->index && code->index < left->end && (left->parent || jump->index < code->index);
    return is_passed ? control_around(varying, jump, left) : NULL;
}

static const LitSyntax *find_control(const LitSyntaxTree *tree, GHashTable *varying, const LitSyntax *code,
                                     gboolean *is_visited)
{
    const LitSyntax *function = code->function;
    const LitSyntax *control = control_around(varying, code, function);
    for (guint c = function->index; c < function->end && !control; c++)
        if (LIT_SYNTAX(tree, c)->kind == LIT_SYNTAX_RETURN || LIT_SYNTAX(tree, c)->kind == LIT_SYNTAX_BREAK)
            control = control_of_jump(varying, LIT_SYNTAX(tree, c), code);
    if (is_visited[function->index])
        return control;
    is_visited[function->index] = TRUE;
    for (guint c = 0; c < tree->codes->len && !control; c++)
        if (LIT_SYNTAX(tree, c)->kind == LIT_SYNTAX_CALL && strcmp(LIT_SYNTAX(tree, c)->name, function->name) == 0)
            control = find_control(tree, varying, LIT_SYNTAX(tree, c), is_visited);
    return control;
}

const LitSyntax *lit_divergent_control(const LitSyntaxTree *tree, GHashTable *varying, const LitSyntax *code)
{
    g_autofree gboolean *is_visited = g_new0(gboolean, tree->codes->len);
    return find_control(tree, varying, code, is_visited);
}
