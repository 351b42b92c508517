/* One sentence for each move. */
#include "syntax/author.h"
#include "trace/words.h"

static char *value_words(const LitTracedRun *run, int cell, guint64 bits)
{
    LitType type = lit_cell_location(run->test, cell)->type;
    g_autofree char *name = lit_cell_name(run->test, cell);
    GString *out = g_string_new(name);
    lit_append_value(g_string_append(out, "="), lit_convert((LitValue)bits, type), type);
    return g_string_free(out, FALSE);
}

char *lit_stored_words(const LitTracedRun *run, const LitMove *store)
{
    return value_words(run, store->cell, store->stored);
}

char *lit_call_words(const LitTracedRun *run, const LitMove *move)
{
    const LitNode *call = move->call;
    const char *noun = lit_node_does(call, LIT_FENCE)     ? "fence"
                       : lit_node_does(call, LIT_BARRIER) ? "barrier"
                       : lit_node_does(call, LIT_LOAD)    ? "load"
                       : lit_node_does(call, LIT_STORE)   ? "store"
                                                          : "update";
    gboolean is_ordered = call->address && call->order != LIT_RELAXED;
    return g_strdup_printf("P%d's %s%s%s (%s)", move->thread, is_ordered ? lit_orders[call->order].word : "",
                           is_ordered ? " " : "", noun, lit_line_name(run->test->source, call->pos).text);
}

/* `part` is "write buffer" or "cache". */
static void append_place(GString *out, const char *part, int thread, SimLevel level)
{
    if (level == SIM_ITEM)
        g_string_append_printf(out, "P%d's %s", thread, part);
    else
        g_string_append_printf(out, "the %s of P%d's %s", part, thread,
                               level == SIM_GROUP ? "work-group" : "sub-group");
}

static void append_destination(GString *out, const LitTracedRun *run, const LitMove *move, int writer)
{
    if (!lit_move_arrives(run, move))
        append_place(out, "write buffer", writer, move->level);
    else
        g_string_append(out, move->level == SIM_GROUP ? "local memory" : "memory");
}

static void append_journey(GString *out, const LitTracedRun *run, const LitMove *store)
{
    g_string_append(out, lit_move_arrives(run, store) ? " It goes straight to " : " It waits in ");
    append_destination(out, run, store, store->thread);
    g_string_append_c(out, '.');
}

static gboolean is_before_stores(const LitTracedRun *run, int index)
{
    const LitMove *load = lit_move(run, index);
    for (int m = 0; m < lit_moves(run); m++)
        if (lit_move_stores(lit_move(run, m)) && lit_move(run, m)->cell == load->cell)
            return m > index;
    return FALSE;
}

static void append_source(GString *out, const LitTracedRun *run, int index)
{
    const LitMove *load = lit_move(run, index);
    g_autofree char *name = lit_cell_name(run->test, load->cell);
    if (load->ignored != LIT_NO_MOVE && load->is_stale) {
        append_place(g_string_append(out, ": "), "cache", load->thread, load->hidden_at);
        g_string_append_printf(out, " holds a stale copy of %s", name);
    } else if (load->ignored != LIT_NO_MOVE) {
        const LitMove *store = lit_move(run, load->ignored);
        g_autofree char *stored = lit_stored_words(run, store);
        g_string_append_printf(out, ": %s still waits in ", stored);
        append_place(out, "write buffer", store->thread, load->hidden_at);
    } else if (load->store != LIT_NO_MOVE) {
        g_string_append(out, ", which it finds in the write buffer");
    } else if (load->kind == LIT_MOVE_LOAD && is_before_stores(run, index)) {
        g_string_append_printf(out, ": nothing has been stored to %s yet", name);
    }
    g_string_append_c(out, '.');
}

static void append_climb(GString *out, const LitTracedRun *run, int index)
{
    const LitMove *climb = lit_move(run, index);
    const LitMove *store = lit_move(run, climb->store);
    g_autofree char *stored = lit_stored_words(run, store);
    g_autofree char *call = climb->call ? lit_call_words(run, climb) : NULL;
    if (call)
        g_string_append_printf(out, "%s drains %s %s ", call, stored,
                               lit_move_arrives(run, climb) ? "to" : "as far as");
    else
        g_string_append_printf(out, "P%d's %s leaves the write buffer and reaches ", store->thread, stored);
    append_destination(out, run, climb, store->thread);
    for (int m = climb->store; m < index && lit_move_arrives(run, climb); m++) {
        if (lit_move(run, m)->kind != LIT_MOVE_STORE || lit_move(run, m)->ignored != climb->store)
            continue;
        g_autofree char *newer = lit_stored_words(run, lit_move(run, m));
        g_string_append_printf(out, ", where it overwrites %s", newer);
        break;
    }
    g_string_append_c(out, '.');
}

char *lit_move_text(const LitTracedRun *run, int index)
{
    const LitMove *move = lit_move(run, index);
    if (move->kind == LIT_MOVE_PASS && index && lit_move(run, index - 1)->kind == LIT_MOVE_CLIMB &&
        lit_move(run, index - 1)->call == move->call && lit_node_does(move->call, LIT_FENCE))
        return NULL;
    GString *out = g_string_new(NULL);
    if (move->kind == LIT_MOVE_CLIMB) {
        append_climb(out, run, index);
        return g_string_free(out, FALSE);
    }
    g_autofree char *loaded = value_words(run, move->cell, move->loaded);
    g_autofree char *stored = lit_stored_words(run, move);
    g_string_append_printf(out, "P%d ", move->thread);
    if (move->kind == LIT_MOVE_PASS)
        g_string_append_printf(out, "passes its %s", lit_node_does(move->call, LIT_FENCE) ? "fence" : "barrier");
    else if (move->kind == LIT_MOVE_UPDATE)
        g_string_append_printf(out, "loads %s and stores %s in one step", loaded, stored);
    else
        g_string_append_printf(out, move->kind == LIT_MOVE_LOAD ? "loads %s" : "stores %s",
                               move->kind == LIT_MOVE_LOAD ? loaded : stored);
    g_string_append_printf(out, " (%s)", lit_line_name(run->test->source, move->call->pos).text);
    if (lit_move_loads(move))
        append_source(out, run, index);
    else
        g_string_append_c(out, '.');
    if (lit_move_fails(run, move))
        g_string_append(out, " Its compare-exchange fails.");
    if (move->kind == LIT_MOVE_STORE || (move->kind == LIT_MOVE_UPDATE && !lit_move_arrives(run, move)))
        append_journey(out, run, move);
    return g_string_free(out, FALSE);
}
