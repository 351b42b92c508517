#include "rewrite/change.h"

#include "rewrite/statement.h"
#include "syntax/listing.h"
#include "syntax/parse/parse.h"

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

/* A listing knows only where statements start, and ends each thread with a line of its own. */
static int listed_line(const LitTest *test, const LitCodeChange *change)
{
    const LitListing *listing = test->source->listing;
    if (change->node)
        return lit_shown_line(test->source,
                              lit_change_adds(change) ? change->node->spelling.statement.from : change->node->pos);
    return change->thread + 1 < test->n_threads ? listing->first_lines[change->thread + 1] - 1
                                                : (int)listing->lines->len;
}

int lit_change_line(const LitTest *test, const LitCodeChange *change)
{
    if (test->source->listing)
        return listed_line(test, change);
    LitSpan statement = statement_beside(test, change);
    return lit_source_line(test->source, change->kind == LIT_CHANGE_ADD_BEFORE  ? statement.from
                                         : change->kind == LIT_CHANGE_ADD_AFTER ? statement.to
                                                                                : change->node->pos);
}

int lit_change_column(const LitTest *test, const LitCodeChange *change)
{
    LitPos pos = statement_beside(test, change).from;
    gboolean is_inside_line = change->kind == LIT_CHANGE_ADD_BEFORE && !lit_starts_line(test->source->text, pos);
    return is_inside_line && !test->source->listing ? lit_source_column(test->source, pos) : 0;
}

static LitStatementText statement_text(const LitTest *test, const LitNode *statement)
{
    const LitSpelling *spelling = &statement->spelling;
    return (LitStatementText){.text = test->source->text,
                              .span = spelling->statement,
                              .bare_after = spelling->bare_after,
                              .owner = spelling->bare_after,
                              .indent = "  "};
}

static void append_fence(GString *out, gboolean is_opencl, LitStrength strength)
{
    const char *order = lit_orders[strength.order].name;
    if (!is_opencl && strength.flags == 1U << LIT_GLOBAL && strength.scope == LIT_DEVICE)
        g_string_append_printf(out, "atomic_thread_fence(%s);", order);
    else
        g_string_append_printf(out, "atomic_work_item_fence(%s, %s, %s);", lit_fence_flags_text(strength.flags), order,
                               lit_scopes[strength.scope].name);
}

char *lit_added_text(gboolean is_opencl, const LitCodeChange *change)
{
    GString *out = g_string_new(NULL);
    LitStrength strength = change->to;
    if (change->is_barrier)
        g_string_append_printf(out, "barrier(%s);", lit_fence_flags_text(strength.flags));
    for (strength.scope = LIT_SUB_GROUP; !change->is_barrier && strength.scope < LIT_SCOPES; strength.scope++)
        if (strength.scope == change->to.scope || change->more_scopes >> strength.scope & 1)
            append_fence(out, is_opencl, strength);
    return g_string_free(out, FALSE);
}

static void add_at_end(LitEdits *edits, const LitTest *test, const LitCodeChange *change)
{
    const char *text = test->source->text;
    LitPos end = statement_beside(test, change).from;
    gboolean has_own_line = lit_starts_line(text, end);
    const char *gap = has_own_line ? "  " : text[end - 1] == ' ' ? "" : " ";
    g_autofree char *added = lit_added_text(test->is_opencl, change);
    g_autofree char *new_line = lit_new_line_like(text, end, "");
    lit_edits_insert(edits, end, 0, "%s%s%s", gap, added, has_own_line ? new_line : " ");
}

static void add_beside(LitEdits *edits, const LitTest *test, const LitNode *statement, const GArray *changes)
{
    g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(g_free);
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->node == statement && lit_change_adds(change))
            g_ptr_array_add(change->kind == LIT_CHANGE_ADD_BEFORE ? before : after,
                            lit_added_text(test->is_opencl, change));
    }
    LitStatementText text = statement_text(test, statement);
    lit_surround_statement(edits, &text, before, after);
}

LitEdits *lit_changes_edits(const LitTest *test, const GArray *changes)
{
    LitEdits *edits = lit_edits_new(test->source);
    g_autoptr(GHashTable) statements = g_hash_table_new(NULL, NULL);
    lit_change_calls(edits, test, changes);
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->kind == LIT_CHANGE_REMOVE) {
            LitStatementText statement = statement_text(test, change->node);
            lit_remove_statement(edits, &statement);
        } else if (!change->node) {
            add_at_end(edits, test, change);
        } else if (lit_change_adds(change) && g_hash_table_add(statements, (gpointer)change->node)) {
            add_beside(edits, test, change->node, changes);
        }
    }
    return edits;
}

LitTest *lit_changed_test(const LitTest *test, const GArray *changes)
{
    g_autoptr(LitEdits) edits = lit_changes_edits(test, changes);
    g_autofree char *text = lit_edits_file(edits);
    return lit_parse_text(test->source->path, text, NULL);
}
