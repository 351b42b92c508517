#include "advise/kernel/calls.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    GArray *calls;
    int thread;
    gboolean has_accessed;
    guint64 awaited; /* a bit for each location that some wait reads */
} Walk;

/* A wait tries one address again and again. A fence may stand in it, but no plain store. */
static gboolean is_wait(const LitNode *loop)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(loop->body);
    const LitNode *address = NULL;
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (!lit_node_is_access(node))
            continue;
        const LitNode *element = node->address->element;
        if ((address && address->index != node->address->index) || (element && element->kind != LIT_NODE_CONSTANT) ||
            (lit_node_is_dereference(node) && node->operand))
            return FALSE;
        address = node->address;
    }
    return TRUE;
}

static void walk(Walk *w, const LitNode *code, gboolean is_nested, gboolean waits)
{
    for (const LitNode *node = code; node; node = node->next) {
        for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
            walk(w, node->children[c], is_nested || lit_node_has_block(node),
                 lit_node_is_loop(node) ? is_wait(node) : waits);
        if (node->kind != LIT_NODE_CALL)
            continue;
        LitLiftedCall call = {.node = node, .thread = w->thread, .is_nested = is_nested};
        if (node->address) {
            call.is_signal = lit_node_does(node, LIT_STORE) ? w->has_accessed : waits;
            w->awaited |= waits ? 1ULL << node->address->index : 0;
            w->has_accessed = TRUE;
        }
        g_array_append_val(w->calls, call);
    }
}

static int by_position(gconstpointer a, gconstpointer b)
{
    return ((const LitLiftedCall *)a)->node->pos - ((const LitLiftedCall *)b)->node->pos;
}

/* Clang counts columns in bytes. -1 if the text has no such place. */
static LitPos position_in(const char *text, const LitOrigin *origin)
{
    const char *line = text;
    for (int l = 1; line && l < origin->line; l++)
        line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
    gboolean exists = line && origin->line > 0 && origin->column > 0 && (size_t)origin->column <= strcspn(line, "\n");
    return exists ? (LitPos)(line - text) + origin->column - 1 : -1;
}

static void locate(LitLiftedCall *call, const LitOrigin *origin, const LitSyntaxTree *tree, const GPtrArray *files,
                   const GPtrArray *texts)
{
    int index = origin->file ? lit_code_file_index(tree, origin->file) : -1;
    LitPos pos = index < 0 ? -1 : position_in(texts->pdata[index], origin);
    if (pos < 0)
        return;
    const char *after_name = (const char *)texts->pdata[index] + lit_skip_token(texts->pdata[index], pos);
    if (strncmp(after_name, LIT_TAG, strlen(LIT_TAG)) == 0)
        call->tag = (guint)strtoul(after_name + strlen(LIT_TAG), NULL, 10);
    call->place = (LitStretch){tree->files->pdata[index], {.from = lit_edits_origin(files->pdata[index], pos)}};
}

static void locate_all(GArray *calls, const LitLifted *lifted, const LitSyntaxTree *tree, const GPtrArray *files)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (guint f = 0; f < tree->files->len; f++)
        g_ptr_array_add(texts, lit_edits_file(files->pdata[f]));
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *text = lifted->test->source->text;
    LitPos pos = 0;
    guint line = 1;
    for (guint c = 0; c < calls->len; c++) {
        LitLiftedCall *call = &g_array_index(calls, LitLiftedCall, c);
        for (; pos < call->node->pos; pos++)
            line += text[pos] == '\n';
        call->line = (int)line;
        const LitOrigin *origin = line <= lifted->origins->len ? lifted->origins->pdata[line - 1] : NULL;
        if (!origin || !origin->file)
            continue;
        g_autofree char *key = g_strdup_printf("%d:%d:%s", origin->line, origin->column, origin->file);
        const LitLiftedCall *first = g_hash_table_lookup(firsts, key);
        if (first) {
            call->place = first->place;
            call->tag = first->tag;
        } else {
            locate(call, origin, tree, files, texts);
            g_hash_table_insert(firsts, g_steal_pointer(&key), call);
        }
    }
}

GArray *lit_lifted_calls(const LitLifted *lifted, const LitSyntaxTree *tree, const GPtrArray *files)
{
    Walk w = {.calls = g_array_new(FALSE, FALSE, sizeof(LitLiftedCall))};
    for (; w.thread < lifted->test->n_threads; w.thread++) {
        w.has_accessed = FALSE;
        walk(&w, lifted->test->threads[w.thread]->code, FALSE, FALSE);
    }
    g_array_sort(w.calls, by_position);
    for (guint c = 0; c < w.calls->len; c++) {
        LitLiftedCall *call = &g_array_index(w.calls, LitLiftedCall, c);
        call->is_signal = call->is_signal && w.awaited >> call->node->address->index & 1;
    }
    locate_all(w.calls, lifted, tree, files);
    return w.calls;
}

/* A lifted test writes every atomic in the form of C11. */
static gboolean may_be(const LitSyntax *code, const LitNode *node)
{
    const LitBuiltin *builtin = lit_code_builtin(code);
    if (builtin)
        return lit_builtin_compares(builtin)
                   ? lit_builtin_compares(node->builtin)
                   : builtin->action == node->builtin->action && builtin->op == node->builtin->op &&
                         !((builtin->traits ^ node->builtin->traits) & LIT_IS_PLAIN);
    return lit_node_is_dereference(node) && code->kind != (node->operand ? LIT_SYNTAX_LOAD : LIT_SYNTAX_ASSIGN) &&
           lit_code_is_access(code);
}

/* The narrowest that holds the place. All that a macro gives has the place of its use. */
const LitSyntax *lit_code_of_call(const LitSyntaxTree *tree, const LitLiftedCall *call)
{
    const LitSyntax *found = NULL;
    gboolean is_ambiguous = FALSE;
    int narrowest = G_MAXINT;
    for (guint c = 0; call->place.file && c < tree->codes->len; c++) {
        const LitSyntax *code = LIT_SYNTAX(tree, c);
        LitStretch extent = lit_code_extent(code);
        int width = extent.span.to - extent.span.from;
        if (extent.file != call->place.file || call->place.span.from < extent.span.from ||
            call->place.span.from >= extent.span.to || width > narrowest || !may_be(code, call->node))
            continue;
        is_ambiguous = width == narrowest && (is_ambiguous || !lit_codes_share_text(found, code));
        found = width < narrowest ? code : found;
        narrowest = width;
    }
    return is_ambiguous ? NULL : found;
}
