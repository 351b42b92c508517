/* Whole statements: adds and removes them, on lines of their own where their neighbours have those. */
#include "rewrite/change.h"

#include <string.h>

LitStrength lit_strength_of(const LitNode *call)
{
    return (LitStrength){
        .order = call->order, .failure_order = call->failure_order, .scope = call->scope, .flags = call->flags};
}

gboolean lit_change_adds_fence(const LitCodeChange *change)
{
    return change->kind == LIT_CHANGE_FENCE_BEFORE || change->kind == LIT_CHANGE_FENCE_AFTER;
}

gboolean lit_change_makes_atomic(const LitCodeChange *change)
{
    return !lit_change_adds_fence(change) && change->node->builtin->traits & LIT_IS_PLAIN;
}

gboolean lit_call_is_removable(const LitNode *call)
{
    return !call->address && (call->label || call->spelling.statement.from == call->pos);
}

int lit_change_line(const LitTest *test, const LitCodeChange *change)
{
    LitSpan statement = change->node->spelling.statement;
    return lit_source_line(test->source, change->kind == LIT_CHANGE_FENCE_BEFORE  ? statement.from
                                         : change->kind == LIT_CHANGE_FENCE_AFTER ? statement.to
                                                                                  : change->node->pos);
}

static LitPos after_blanks(const char *text, LitPos pos)
{
    return pos + (LitPos)strspn(text + pos, " \t");
}

static gboolean starts_line(const char *text, LitPos pos)
{
    return after_blanks(text, lit_line_start(text, pos)) == pos;
}

int lit_change_column(const LitTest *test, const LitCodeChange *change)
{
    LitPos pos = change->node->spelling.statement.from;
    gboolean is_inside_line = change->kind == LIT_CHANGE_FENCE_BEFORE && !starts_line(test->source->text, pos);
    return is_inside_line ? lit_source_column(test->source, pos) : 0;
}

/* The end of the line if only a comment follows on it, and otherwise 0. */
static LitPos free_line_end(const char *text, LitPos pos)
{
    const char *rest = text + after_blanks(text, pos);
    return *rest == '\n' || g_str_has_prefix(rest, "//") ? pos + (LitPos)strcspn(text + pos, "\n") : 0;
}

/* A line end, the indent of the line that holds `pos`, and `more`. */
static char *new_line_like(const char *text, LitPos pos, const char *more)
{
    LitPos start = lit_line_start(text, pos);
    return g_strdup_printf("\n%.*s%s", after_blanks(text, start) - start, text + start, more);
}

static void remove_statement(LitEdits *edits, const char *text, const LitSpelling *spelling)
{
    LitSpan span = spelling->statement;
    LitPos next = after_blanks(text, span.to);
    if (spelling->bare_after)
        lit_edits_replace(edits, span, "{}");
    else if (starts_line(text, span.from) && text[next] == '\n')
        lit_edits_replace(edits, (LitSpan){lit_line_start(text, span.from), next + 1}, "%s", "");
    else
        lit_edits_replace(edits, (LitSpan){span.from, next}, "%s", "");
}

static void append_fence(GString *out, const LitTest *test, LitStrength strength)
{
    const char *order = lit_orders[strength.order].name;
    if (!test->is_opencl && strength.flags == 1U << LIT_GLOBAL && strength.scope == LIT_DEVICE)
        g_string_append_printf(out, "atomic_thread_fence(%s);", order);
    else
        g_string_append_printf(out, "atomic_work_item_fence(%s, %s, %s);", lit_fence_flags_text(strength.flags), order,
                               lit_scopes[strength.scope].name);
}

static char *fence_statement(const LitTest *test, const LitCodeChange *change)
{
    GString *out = g_string_new(NULL);
    LitStrength strength = change->to;
    for (strength.scope = LIT_SUB_GROUP; strength.scope < LIT_SCOPES; strength.scope++)
        if (strength.scope == change->to.scope || change->more_scopes >> strength.scope & 1)
            append_fence(out, test, strength);
    return g_string_free(out, FALSE);
}

/* One of the two fences may be NULL. A body without braces gets them. */
static void add_fences(LitEdits *edits, const LitTest *test, const LitCodeChange *before, const LitCodeChange *after)
{
    const char *text = test->source->text;
    const LitSpelling *spelling = &(before ? before : after)->node->spelling;
    LitSpan span = spelling->statement;
    LitPos line_end = free_line_end(text, span.to);
    gboolean is_first = starts_line(text, span.from);
    gboolean moves_down = spelling->bare_after && !is_first && line_end;
    g_autofree char *new_line = new_line_like(text, span.from, moves_down ? "  " : "");
    const char *gap = is_first || moves_down ? new_line : " ";
    LitPos end = line_end ? line_end : span.to;
    int closing_rank = -span.from; /* where statements end together, the inner one closes first */

    if (spelling->bare_after && is_first)
        lit_edits_insert(edits, spelling->bare_after, 0, " {");
    else if (spelling->bare_after)
        lit_edits_insert(edits, span.from, 0, "{%s", gap);
    if (before) {
        g_autofree char *fence = fence_statement(test, before);
        lit_edits_insert(edits, span.from, 0, "%s%s", fence, gap);
    }
    if (after) {
        g_autofree char *fence = fence_statement(test, after);
        lit_edits_insert(edits, end, closing_rank, "%s%s", line_end ? new_line : " ", fence);
    }
    if (spelling->bare_after) {
        g_autofree char *outer_line = new_line_like(text, spelling->bare_after, "");
        lit_edits_insert(edits, end, closing_rank, "%s}", line_end ? outer_line : " ");
    }
}

static const LitCodeChange *find(const GArray *changes, LitCodeChangeKind kind, const LitNode *node)
{
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->kind == kind && change->node == node)
            return change;
    }
    return NULL;
}

LitEdits *lit_changes_edits(const LitTest *test, const GArray *changes)
{
    LitEdits *edits = lit_edits_new(test->source);
    lit_change_calls(edits, test, changes);
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->kind == LIT_CHANGE_REMOVE)
            remove_statement(edits, test->source->text, &change->node->spelling);
        else if (change->kind == LIT_CHANGE_FENCE_BEFORE)
            add_fences(edits, test, change, find(changes, LIT_CHANGE_FENCE_AFTER, change->node));
        else if (change->kind == LIT_CHANGE_FENCE_AFTER && !find(changes, LIT_CHANGE_FENCE_BEFORE, change->node))
            add_fences(edits, test, NULL, change);
    }
    return edits;
}
