/* A barrier may have to stand where no statement can: within an assignment, or in a branch that only some work-items
 * take. Either can be cut in two, as long as each work-item then computes what it did before. */
#include "advise/kernel/edits.h"

#include <string.h>

static gboolean holds(const LitSyntax *outer, const LitSyntax *code)
{
    return outer->index <= code->index && code->index < outer->end;
}

static gboolean names(const LitSyntax *code, const char *name)
{
    return code->kind == LIT_SYNTAX_NAME && strcmp(code->name, name) == 0;
}

/* Whether the branch may change the variable, by its name or through a pointer. */
static gboolean may_change(const LitSyntaxTree *tree, const LitSyntax *branch, const char *variable)
{
    for (guint c = branch->function->index; c < branch->function->end; c++) {
        const LitSyntax *use = LIT_SYNTAX(tree, c);
        if (!names(use, variable))
            continue;
        const LitSyntax *user = use->parent;
        while (user->kind == LIT_SYNTAX_WRAPPER)
            user = user->parent;
        gboolean is_assigned = user->kind == LIT_SYNTAX_ASSIGN || user->kind == LIT_SYNTAX_UPDATE;
        if (user->kind != LIT_SYNTAX_LOAD && (!is_assigned || holds(branch, use)))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_steady_condition(const LitSyntaxTree *tree, const LitSyntax *branch)
{
    for (guint c = branch->first_child->index; c < branch->first_child->end; c++) {
        const LitSyntax *code = LIT_SYNTAX(tree, c);
        const LitSyntax *read = code->kind == LIT_SYNTAX_LOAD ? lit_code_unwrapped(code->first_child) : NULL;
        if (read && (read->kind != LIT_SYNTAX_NAME || lit_code_is_access(code) || may_change(tree, branch, read->name)))
            return FALSE;
    }
    return !lit_code_has_effects(branch->first_child);
}

const LitSyntax *lit_branch_to_split(const LitSyntaxTree *tree, const LitSyntax *statement)
{
    const LitSyntax *body = statement->parent->kind == LIT_SYNTAX_BLOCK ? statement->parent : statement;
    const LitSyntax *branch = body->parent;
    if (branch->kind != LIT_SYNTAX_IF || branch->first_child->next != body || body->next ||
        branch->first.is_from_macro || (body != statement && body->first.is_from_macro))
        return NULL;
    gboolean has_room = lit_code_has_room(branch, FALSE) && lit_code_has_room(branch, TRUE);
    return has_room && has_steady_condition(tree, branch) ? branch : NULL;
}

GPtrArray *lit_variables_across(const LitSyntaxTree *tree, const LitKernelEdit *place)
{
    GPtrArray *variables = g_ptr_array_new();
    const LitSyntax *statement = place->code;
    if (!place->branch || statement->parent == place->branch)
        return variables;
    guint gap = place->kind == LIT_EDIT_AMID ? statement->index : statement->end;
    for (guint v = statement->parent->index; v < gap; v++) {
        const LitSyntax *variable = LIT_SYNTAX(tree, v);
        gboolean is_used = FALSE;
        if (variable->kind == LIT_SYNTAX_VARIABLE && variable->parent->parent == statement->parent)
            for (guint c = gap; c < place->branch->end; c++)
                is_used |= names(LIT_SYNTAX(tree, c), variable->name);
        if (is_used)
            g_ptr_array_add(variables, (gpointer)variable);
    }
    return variables;
}

/* Whether it can be declared before the branch, and its name then stands for nothing else. */
static gboolean can_lift_out(const LitSyntaxTree *tree, const LitSyntax *variable, const LitSyntax *branch)
{
    const LitSyntax *declaration = variable->parent;
    const LitSyntax *value = variable->first_child;
    if (variable->previous || variable->next || !lit_code_text(declaration).file || declaration->last.is_from_macro ||
        strchr(variable->type, '[') ||
        (value && (!lit_code_text(value).file || value->first.used.file->text[value->first.used.span.from] == '{')))
        return FALSE;
    for (guint c = branch->function->index; c < branch->function->end; c++) {
        const LitSyntax *other = LIT_SYNTAX(tree, c);
        gboolean is_ours = other->kind == LIT_SYNTAX_NAME && c > variable->index && holds(branch, other);
        if (other != variable && !is_ours && strcmp(other->name, variable->name) == 0)
            return FALSE;
    }
    return TRUE;
}

static gboolean can_split_assignment(const LitSyntaxTree *tree, const LitSyntax *code)
{
    if (!lit_code_is_access(code) || code->kind == LIT_SYNTAX_LOAD || !code->first_child->next ||
        !lit_code_text(code->last_child).file || strpbrk(code->last_child->type, "(*"))
        return FALSE;
    gboolean reads = FALSE;
    for (guint c = code->last_child->index; c < code->end; c++)
        reads |= lit_code_is_access(LIT_SYNTAX(tree, c));
    return reads && !lit_code_has_effects(code->first_child);
}

gboolean lit_can_split(const LitSyntaxTree *tree, const LitKernelEdit *place)
{
    if (!lit_code_has_room(place->code, FALSE) || !lit_code_has_room(place->code, TRUE) ||
        (place->kind == LIT_EDIT_AMID && !can_split_assignment(tree, place->code)))
        return FALSE;
    g_autoptr(GPtrArray) variables = lit_variables_across(tree, place);
    for (guint v = 0; v < variables->len; v++)
        if (!can_lift_out(tree, variables->pdata[v], place->branch))
            return FALSE;
    return TRUE;
}
