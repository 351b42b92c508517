/* Whole statements: adds and removes them, on lines of their own where their neighbours have those. */
#include "rewrite/change.h"

#include "syntax/parse/parse.h"

#include <string.h>

LitStrength lit_strength_of(const LitNode *call)
{
    return (LitStrength){
        .order = call->order, .failure_order = call->failure_order, .scope = call->scope, .flags = call->flags};
}

gboolean lit_change_adds(const LitCodeChange *change)
{
    return change->kind == LIT_CHANGE_ADD_BEFORE || change->kind == LIT_CHANGE_ADD_AFTER;
}

gboolean lit_change_makes_atomic(const LitCodeChange *change)
{
    return !lit_change_adds(change) && change->node->builtin->traits & LIT_IS_PLAIN;
}

gboolean lit_call_is_removable(const LitNode *call)
{
    return !call->address && (call->label || call->spelling.statement.from == call->pos);
}

static LitSpan statement_beside(const LitTest *test, const LitCodeChange *change)
{
    LitPos end = test->threads[change->thread]->body.to;
    return change->node ? change->node->spelling.statement : (LitSpan){end, end};
}

int lit_change_line(const LitTest *test, const LitCodeChange *change)
{
    LitSpan statement = statement_beside(test, change);
    return lit_source_line(test->source, change->kind == LIT_CHANGE_ADD_BEFORE  ? statement.from
                                         : change->kind == LIT_CHANGE_ADD_AFTER ? statement.to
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
    LitPos pos = statement_beside(test, change).from;
    gboolean is_inside_line = change->kind == LIT_CHANGE_ADD_BEFORE && !starts_line(test->source->text, pos);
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

static void append_statement(GString *out, const LitTest *test, const LitCodeChange *change)
{
    LitStrength strength = change->to;
    if (change->is_barrier)
        g_string_append_printf(out, "barrier(%s);", lit_fence_flags_text(strength.flags));
    for (strength.scope = LIT_SUB_GROUP; !change->is_barrier && strength.scope < LIT_SCOPES; strength.scope++)
        if (strength.scope == change->to.scope || change->more_scopes >> strength.scope & 1)
            append_fence(out, test, strength);
}

static void add_at_end(LitEdits *edits, const LitTest *test, const LitCodeChange *change)
{
    const char *text = test->source->text;
    LitPos end = statement_beside(test, change).from;
    gboolean has_own_line = starts_line(text, end);
    g_autoptr(GString) added = g_string_new(has_own_line ? "  " : text[end - 1] == ' ' ? "" : " ");
    g_autofree char *new_line = new_line_like(text, end, "");
    append_statement(added, test, change);
    lit_edits_insert(edits, end, 0, "%s%s", added->str, has_own_line ? new_line : " ");
}

/* Adds all that goes beside one statement. A body without braces gets them. */
static void add_beside(LitEdits *edits, const LitTest *test, const LitNode *statement, const GArray *changes)
{
    const char *text = test->source->text;
    const LitSpelling *spelling = &statement->spelling;
    LitSpan span = spelling->statement;
    LitPos line_end = free_line_end(text, span.to);
    gboolean is_first = starts_line(text, span.from);
    gboolean moves_down = spelling->bare_after && !is_first && line_end;
    g_autofree char *new_line = new_line_like(text, span.from, moves_down ? "  " : "");
    const char *gap = is_first || moves_down ? new_line : " ";
    LitPos end = line_end ? line_end : span.to;
    /* Where statements end together, the inner one closes first. */
    int closing_rank = -span.from;

    if (spelling->bare_after && is_first)
        lit_edits_insert(edits, spelling->bare_after, 0, " {");
    else if (spelling->bare_after)
        lit_edits_insert(edits, span.from, 0, "{%s", gap);
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->node != statement || !lit_change_adds(change))
            continue;
        g_autoptr(GString) added = g_string_new(NULL);
        append_statement(added, test, change);
        if (change->kind == LIT_CHANGE_ADD_BEFORE)
            lit_edits_insert(edits, span.from, 0, "%s%s", added->str, gap);
        else
            lit_edits_insert(edits, end, closing_rank, "%s%s", line_end ? new_line : " ", added->str);
    }
    if (spelling->bare_after) {
        g_autofree char *outer_line = new_line_like(text, spelling->bare_after, "");
        lit_edits_insert(edits, end, closing_rank, "%s}", line_end ? outer_line : " ");
    }
}

LitEdits *lit_changes_edits(const LitTest *test, const GArray *changes)
{
    LitEdits *edits = lit_edits_new(test->source);
    g_autoptr(GHashTable) statements = g_hash_table_new(NULL, NULL);
    lit_change_calls(edits, test, changes);
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->kind == LIT_CHANGE_REMOVE)
            remove_statement(edits, test->source->text, &change->node->spelling);
        else if (!change->node)
            add_at_end(edits, test, change);
        else if (lit_change_adds(change) && g_hash_table_add(statements, (gpointer)change->node))
            add_beside(edits, test, change->node, changes);
    }
    return edits;
}

LitTest *lit_changed_test(const LitTest *test, const GArray *changes)
{
    g_autoptr(LitEdits) edits = lit_changes_edits(test, changes);
    g_autofree char *text = lit_edits_file(edits);
    return lit_parse_text(test->source->path, text, NULL);
}
