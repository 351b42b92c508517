#include "report/terminal/advice.h"

#include "report/terminal/terminal.h"

#include <string.h>

static gboolean makes_atomic(const LitCodeChange *change)
{
    return !lit_change_adds_fence(change) && change->node->builtin->traits & LIT_IS_PLAIN;
}

static const char *flags_text(unsigned flags)
{
    return (const char *[]){"no memory", "global memory", "local memory", "global and local memory"}[flags];
}

static const char *side_of(const LitCodeChange *change)
{
    return change->kind == LIT_CHANGE_FENCE_BEFORE ? "before" : "after";
}

static const char *article(LitOrder order)
{
    return lit_orders[order].word[0] == 'a' ? "an" : "a";
}

static void append_subject(GString *out, const LitTest *test, const LitCodeChange *change)
{
    static const char *const nouns[] = {
        [LIT_LOAD] = "load of",
        [LIT_STORE] = "store to",
        [LIT_MODIFY] = "update of",
        [LIT_COMPARE_EXCHANGE] = "compare-exchange of",
        [LIT_COMPARE_SWAP] = "compare-and-swap of",
        [LIT_FENCE] = "fence",
        [LIT_BARRIER] = "barrier",
    };
    const LitNode *call = change->node;
    g_string_append_printf(out, "P%d's %s", change->thread, nouns[call->builtin->action]);
    if (call->address)
        g_string_append_printf(out, " %s", test->locations[call->address->index].name);
}

static void append_place(GString *out, const LitTest *test, const LitCodeChange *change)
{
    int line = lit_change_line(test, change);
    if (change->kind == LIT_CHANGE_FENCE_AFTER)
        g_string_append_printf(out, "after line %d, inside the loop", line);
    else if (lit_change_column(test, change))
        g_string_append_printf(out, "line %d, before column %d", line, lit_change_column(test, change));
    else
        g_string_append_printf(out, "before line %d", line);
}

static void append_new_fence(GString *out, const LitTest *test, const LitCodeChange *change, const GArray *places)
{
    LitStrength to = change->to;
    g_string_append_printf(out, "add %s %s fence", article(to.order), lit_orders[to.order].word);
    if (test->is_opencl)
        g_string_append_printf(out, " of %s scope", lit_scopes[to.scope].word);
    if (lit_test_has_local(test))
        g_string_append_printf(out, " for %s", flags_text(to.flags));
    g_string_append_printf(out, " to P%d (", change->thread);
    append_place(out, test, change);
    for (guint p = 0; p < places->len; p++)
        append_place(g_string_append(out, ", or "), test, &g_array_index(places, LitCodeChange, p));
    g_string_append_c(out, ')');
}

static void append_call(GString *out, const LitTest *test, const LitCodeChange *change)
{
    LitStrength from = lit_strength_of(change->node);
    LitStrength to = change->to;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    if (makes_atomic(change))
        g_ptr_array_add(words, g_strdup_printf("%s %s atomic", article(to.order), lit_orders[to.order].word));
    else if (to.order != from.order)
        g_ptr_array_add(words, g_strdup(lit_orders[to.order].word));
    if (to.failure_order != from.failure_order)
        g_ptr_array_add(words, g_strdup_printf("%s on failure", lit_orders[to.failure_order].word));
    if (!change->node->address && to.flags != from.flags)
        g_ptr_array_add(words, g_strdup_printf("cover %s%s", to.flags && from.flags & ~to.flags ? "only " : "",
                                               flags_text(to.flags)));

    g_string_append(out, words->len ? "make " : "give ");
    append_subject(out, test, change);
    for (guint w = 0; w < words->len; w++)
        g_string_append_printf(out, "%s %s", w ? " and" : "", (const char *)words->pdata[w]);
    if (makes_atomic(change) ? test->is_opencl : to.scope != from.scope)
        g_string_append_printf(out, "%s %s scope", words->len ? " with" : "", lit_scopes[to.scope].word);
}

static char *change_text(const LitTest *test, const LitCodeChange *change, const GArray *places)
{
    GString *out = g_string_new(NULL);
    if (lit_change_adds_fence(change)) {
        append_new_fence(out, test, change, places);
        return g_string_free(out, FALSE);
    }
    if (change->kind == LIT_CHANGE_REMOVE)
        append_subject(g_string_append(out, "remove "), test, change);
    else
        append_call(out, test, change);
    g_string_append_printf(out, " (line %d)", lit_change_line(test, change));
    return g_string_free(out, FALSE);
}

char *lit_changes_summary(const LitTest *test, const GArray *changes, const GPtrArray *elsewhere)
{
    GString *out = g_string_new(NULL);
    for (guint c = 0; c < changes->len; c++) {
        g_autofree char *text = change_text(test, &g_array_index(changes, LitCodeChange, c), elsewhere->pdata[c]);
        g_string_append_printf(out, "%s%s", c ? "; " : "", text);
    }
    return g_string_free(out, FALSE);
}

static json_t *strength_json(const LitCodeChange *change, LitStrength strength)
{
    json_t *object =
        json_pack("{ss ss}", "order", lit_orders[strength.order].word, "scope", lit_scopes[strength.scope].word);
    if (!lit_change_adds_fence(change) && lit_node_does(change->node, LIT_COMPARE_EXCHANGE))
        json_object_set_new(object, "failure_order", json_string(lit_orders[strength.failure_order].word));
    if (!lit_change_adds_fence(change) && change->node->address)
        return object;
    json_t *flags = json_array();
    for (LitSpace space = 0; space < LIT_SPACES; space++)
        if (strength.flags >> space & 1)
            json_array_append_new(flags, json_string(lit_spaces[space].name));
    json_object_set_new(object, "flags", flags);
    return object;
}

static json_t *place_json(const LitTest *test, const LitCodeChange *change)
{
    int column = lit_change_column(test, change);
    return json_pack("{ss si so*}", "side", side_of(change), "line", lit_change_line(test, change), "column",
                     column ? json_integer(column) : NULL);
}

static json_t *change_json(const LitTest *test, const LitCodeChange *change, const GArray *places)
{
    gboolean removes = change->kind == LIT_CHANGE_REMOVE;
    const char *kind = lit_change_adds_fence(change) ? "add-fence"
                       : removes                     ? "remove"
                       : makes_atomic(change)        ? "make-atomic"
                                                     : "change";
    g_autofree char *text = change_text(test, change, places);
    json_t *from = lit_change_adds_fence(change) || makes_atomic(change)
                       ? NULL
                       : strength_json(change, lit_strength_of(change->node));
    json_t *part = json_pack("{ss si si ss so* so*}", "kind", kind, "thread", change->thread, "line",
                             lit_change_line(test, change), "text", text, "from", from, "to",
                             removes ? NULL : strength_json(change, change->to));
    if (!lit_change_adds_fence(change))
        return part;
    json_t *others = json_array();
    for (guint p = 0; p < places->len; p++)
        json_array_append_new(others, place_json(test, &g_array_index(places, LitCodeChange, p)));
    json_t *place = place_json(test, change);
    json_object_update(part, place);
    json_decref(place);
    json_object_set_new(part, "elsewhere", others);
    return part;
}

json_t *lit_changes_json(const LitTest *test, const GArray *changes, const GPtrArray *elsewhere)
{
    json_t *parts = json_array();
    for (guint c = 0; c < changes->len; c++)
        json_array_append_new(parts, change_json(test, &g_array_index(changes, LitCodeChange, c), elsewhere->pdata[c]));
    return parts;
}

void lit_print_diff(const char *diff)
{
    enum { HEADER_LINES = 2 };
    if (!lit_is_terminal(stdout)) {
        fputs(diff, stdout);
        return;
    }
    /* A carriage return, the only control character that a test may hold, would overwrite its line. */
    g_auto(GStrv) lines = g_strsplit_set(diff, "\r\n", -1);
    for (int l = 0; lines[l]; l++) {
        char mark = lines[l][0];
        LitColour colour = l < HEADER_LINES || mark == '@' ? LIT_DIM
                           : mark == '+'                   ? LIT_GREEN
                           : mark == '-'                   ? LIT_RED
                                                           : LIT_PLAIN;
        if (mark) {
            lit_paint(colour, "%s", lines[l]);
            putchar('\n');
        }
    }
}
