/* A barrier can matter only between statements that access shared memory, and a fence only beside an atomic. */
#include "advise/kernel/calls.h"
#include "advise/kernel/divergence.h"

#include <string.h>

enum { ACCESSES = 1 << 0, SYNCHRONISES = 1 << 1 };

typedef struct {
    const LitSyntaxTree *tree;
    guint8 *marks; /* of each code, for itself and all that it holds or calls */
    GHashTable *varying;
    GArray *places;
} Survey;

static void mark_places(const Survey *s, const GArray *calls)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < calls->len; i++) {
        const LitLiftedCall *call = &g_array_index(calls, LitLiftedCall, i);
        guint8 mark = ACCESSES | (lit_node_is_atomic_access(call->node) || call->is_signal ? SYNCHRONISES : 0);
        LitPos pos = call->place.span.from;
        if (!call->node->address || !call->place.file ||
            !g_hash_table_add(seen, g_strdup_printf("%d %d %s", mark, pos, call->place.file->path)))
            continue;
        for (guint c = 0; c < s->tree->codes->len; c++) {
            LitStretch extent = lit_code_extent(LIT_SYNTAX(s->tree, c));
            s->marks[c] |=
                extent.file == call->place.file && extent.span.from <= pos && pos < extent.span.to ? mark : 0;
        }
    }
}

static void mark_callers(const Survey *s)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (gboolean has_grown = TRUE; has_grown;) {
        has_grown = FALSE;
        for (guint c = s->tree->codes->len; c-- > 0;) {
            const LitSyntax *code = LIT_SYNTAX(s->tree, c);
            guint known = GPOINTER_TO_UINT(g_hash_table_lookup(functions, code->name));
            s->marks[c] |= code->kind == LIT_SYNTAX_CALL ? known : 0;
            if (code->parent) {
                s->marks[code->parent->index] |= s->marks[c];
            } else if (s->marks[c] & ~known) {
                g_hash_table_insert(functions, (gpointer)code->name, GUINT_TO_POINTER(known | s->marks[c]));
                has_grown = TRUE;
            }
        }
    }
}

static const LitSyntax *marked_sibling(const Survey *s, const LitSyntax *statement, gboolean after)
{
    if (statement->parent->kind != LIT_SYNTAX_BLOCK)
        return NULL;
    do
        statement = after ? statement->next : statement->previous;
    while (statement && !s->marks[statement->index]);
    return statement;
}

static gboolean has_atomic_head(const Survey *s, const LitSyntax *code)
{
    for (const LitSyntax *child = code->first_child; child; child = child->next)
        if (s->marks[child->index] & SYNCHRONISES && !lit_code_is_statement(child))
            return TRUE;
    return FALSE;
}

/* A fence orders most where it is nearest to the atomic, and is run least where it is outside a loop. */
static gboolean wants_fences(const Survey *s, const LitSyntax *statement)
{
    gboolean is_mere_holder = (statement->kind == LIT_SYNTAX_IF || statement->kind == LIT_SYNTAX_BLOCK) &&
                              !statement->first.is_from_macro && !has_atomic_head(s, statement);
    return s->marks[statement->index] & SYNCHRONISES && !is_mere_holder;
}

/* Nothing is added beside its like, which can be made stronger. */
static gboolean is_beside(const Survey *s, const LitKernelEdit *edit, LitAction action)
{
    const LitSyntax *neighbour = edit->kind == LIT_EDIT_AFTER ? edit->code->next : edit->code->previous;
    const LitBuiltin *builtin = neighbour && !lit_code_is_bare(edit->code) ? lit_code_builtin(neighbour) : NULL;
    return builtin && builtin->action == action && builtin->scope != LIT_SUB_GROUP &&
           lit_operation_text(s->tree, neighbour, LIT_EDIT_STRENGTH).file;
}

static void offer(const Survey *s, LitKernelEdit edit, gboolean takes_barrier, gboolean takes_fence)
{
    LitKernelPlace place = {edit, takes_barrier, takes_fence};
    if (edit.branch || edit.kind == LIT_EDIT_AMID) {
        place.takes_barrier = takes_barrier && lit_can_split(s->tree, &edit);
    } else {
        gboolean has_room = lit_code_has_room(edit.code, edit.kind == LIT_EDIT_AFTER);
        place.takes_barrier = takes_barrier && has_room && !is_beside(s, &edit, LIT_BARRIER);
        place.takes_fence = takes_fence && has_room && !is_beside(s, &edit, LIT_FENCE);
    }
    for (const LitSyntax *outer = edit.code->parent; outer; outer = outer->parent)
        place.edit.change.loops += outer->kind == LIT_SYNTAX_LOOP || outer->kind == LIT_SYNTAX_DO;
    if (place.takes_barrier)
        place.edit.doubt = lit_divergent_control(s->tree, s->varying, edit.branch ? edit.branch : edit.code);
    if (place.takes_barrier || place.takes_fence)
        g_array_append_val(s->places, place);
}

static void survey_statement(const Survey *s, const LitSyntax *statement, gboolean splits)
{
    const LitSyntax *previous = marked_sibling(s, statement, FALSE);
    const LitSyntax *owner =
        statement->parent->kind == LIT_SYNTAX_BLOCK ? statement->parent->parent : statement->parent;
    const LitSyntax *branch = splits ? lit_branch_to_split(s->tree, statement) : NULL;
    gboolean is_atomic = wants_fences(s, statement);
    gboolean follows_atomic = !previous && owner->parent && has_atomic_head(s, owner);
    if (!branch)
        offer(s, (LitKernelEdit){.kind = LIT_EDIT_BEFORE, .code = statement}, !previous && owner->parent,
              follows_atomic || (is_atomic && !(previous && wants_fences(s, previous))));
    offer(s, (LitKernelEdit){.kind = LIT_EDIT_AMID, .code = statement, .branch = branch}, splits, FALSE);
    offer(s, (LitKernelEdit){.kind = LIT_EDIT_AFTER, .code = statement, .branch = branch},
          !branch || marked_sibling(s, statement, TRUE), is_atomic && !branch);
}

/* A body in braces has its places within, and an `else if` stays one. */
static gboolean takes_company(const LitSyntax *statement)
{
    gboolean is_else_if = statement->kind == LIT_SYNTAX_IF && statement->parent->kind == LIT_SYNTAX_IF &&
                          statement->previous != statement->parent->first_child;
    gboolean is_body = statement->kind == LIT_SYNTAX_BLOCK && !statement->first.is_from_macro;
    return !is_else_if && !(is_body && lit_code_is_bare(statement));
}

GArray *lit_kernel_places(const LitSyntaxTree *tree, const GArray *calls, gboolean splits, const GPtrArray *updates)
{
    g_autofree guint8 *marks = g_new0(guint8, tree->codes->len);
    g_autoptr(GHashTable) varying = lit_varying_variables(tree);
    Survey s = {
        .tree = tree, .varying = varying, .marks = marks, .places = g_array_new(FALSE, FALSE, sizeof(LitKernelPlace))};
    mark_places(&s, calls);
    for (guint u = 0; u < updates->len; u++)
        marks[((const LitSyntax *)updates->pdata[u])->index] |= ACCESSES | SYNCHRONISES;
    mark_callers(&s);
    for (guint c = 0; c < tree->codes->len; c++) {
        const LitSyntax *code = LIT_SYNTAX(tree, c);
        if (marks[c] && lit_code_is_statement(code) && takes_company(code))
            survey_statement(
                &s, code,
                splits && !(marks[c] & SYNCHRONISES && code->kind != LIT_SYNTAX_CALL && lit_update_around(code)));
    }
    return s.places;
}
