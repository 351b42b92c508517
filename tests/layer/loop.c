/* Takes accesses out of for and while loops, as an optimiser would that forgot about other work-items. */
#include "rewrite.h"

#include "pieces.h"

typedef struct {
    const Piece *opening, *closing;
} Loop;

/* Text to put in at one place of the source. Edits only add, so those of nested loops cannot collide. */
typedef struct {
    int at;
    char *text;
} Edit;

static void clear_edit(gpointer edit)
{
    g_free(((Edit *)edit)->text);
}

static int compare_edits(gconstpointer left, gconstpointer right)
{
    return ((const Edit *)left)->at - ((const Edit *)right)->at;
}

/* Takes the text. */
static void insert(GArray *edits, int at, char *text)
{
    Edit edit = {.at = at, .text = text};
    g_array_append_val(edits, edit);
}

static gboolean assigns(const char *code, const char *variable)
{
    g_autofree char *pattern =
        g_strdup_printf("\\b%s\\s*(\\+\\+|--|([-+*/%%&|^]|<<|>>)?=(?!=))|(\\+\\+|--|&)\\s*%s\\b", variable, variable);
    return g_regex_match_simple(pattern, code, 0, 0);
}

/* With one address in all rounds, which nothing else in the loop uses, a work-item alone computes what it did. */
static gboolean can_leave(const Source *source, Loop loop, const Piece *access)
{
    if (!access->address)
        return TRUE;
    for (const Piece *piece = loop.opening; piece < loop.closing; piece++)
        if (piece != access && g_strcmp0(piece->address, access->address) == 0)
            return FALSE;
    g_autofree char *code =
        source_code(source, (Span){.start = loop.opening->span.start, .end = loop.closing->span.end});
    g_auto(GStrv) words = g_regex_split_simple("\\W+", access->address, 0, 0);
    for (char **word = words; *word; word++)
        if (**word && assigns(code, *word))
            return FALSE;
    return TRUE;
}

static void hoist(const Source *source, Loop loop, const Call *call, const char *when, GArray *edits)
{
    int id = call->span.start;
    g_autofree char *load = source_code(source, call->span);
    insert(
        edits, loop.opening->span.start,
        g_strdup_printf("__typeof__(%s) __fault_early_%d; if (%s) __fault_early_%d = %s; ", load, id, when, id, load));
    insert(edits, call->span.start, g_strdup_printf("(%s ? __fault_early_%d : ", when, id));
    insert(edits, call->span.end, g_strdup(")"));
}

static void sink(const Source *source, Loop loop, const Call *call, const char *when, GArray *edits)
{
    int id = call->span.start;
    const Span *operand = call_argument(call, VALUE);
    g_autofree char *value = operand ? source_code(source, *operand) : g_strdup("0");
    g_autofree char *late = g_strdup_printf("__fault_late_%d", id);
    g_autofree char *written = source_code(source, call->span);
    g_autoptr(GString) last = g_string_new(written);
    if (operand) {
        g_string_erase(last, operand->start - call->span.start, operand->end - operand->start);
        g_string_insert(last, operand->start - call->span.start, late);
    }
    insert(edits, loop.opening->span.start,
           g_strdup_printf("bool %s_is_due = false; __typeof__((void)0, %s) %s; ", late, value, late));
    insert(edits, call->span.start,
           g_strdup_printf("if (%s) %s_is_due = true, %s = (%s); else ", when, late, late, value));
    insert(edits, loop.closing->span.end + 1, g_strdup_printf(" if (%s_is_due) %s;", late, last->str));
}

static void plan_move(const Source *source, const GArray *pieces, const Piece *piece, const LoopFault *fault,
                      GArray *edits)
{
    Loop loop = {.opening = block_opening(pieces, piece), .closing = block_closing(pieces, piece)};
    Call call;
    if (!loop.opening || !loop.closing || !matches_whole("(for|while)\\b.*", loop.opening->code) ||
        !can_leave(source, loop, piece) || !find_call(source, piece->span, &call))
        return;
    g_autofree char *order = g_strdup_printf("(%s)", piece->order);
    g_autoptr(GString) when = g_string_prepend_c(g_string_new(fault->when), '1');
    g_string_replace(when, "$order", order, 0);
    if (piece->access == LOAD)
        hoist(source, loop, &call, when->str, edits);
    else
        sink(source, loop, &call, when->str, edits);
}

char *move_out_of_loops(const char *text, const LoopFault *fault)
{
    g_auto(Source) source = source_open(text);
    g_autoptr(GArray) pieces = split_pieces(&source);
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    g_array_set_clear_func(edits, clear_edit);
    for (guint p = 0; p < pieces->len; p++) {
        const Piece *piece = &g_array_index(pieces, Piece, p);
        if (piece->is_simple && piece->access & fault->access)
            plan_move(&source, pieces, piece, fault, edits);
    }
    g_array_sort(edits, compare_edits); /* stable, so accesses that leave one loop keep their order */
    GString *out = g_string_new(NULL);
    int copied = 0;
    for (guint e = 0; e < edits->len; e++) {
        const Edit *edit = &g_array_index(edits, Edit, e);
        g_string_append(g_string_append_len(out, text + copied, edit->at - copied), edit->text);
        copied = edit->at;
    }
    return g_string_free(g_string_append(out, text + copied), FALSE);
}
