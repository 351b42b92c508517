/* Moves accesses as an optimiser would that forgot about other work-items: each one alone computes what it did. */
#include "rewrite.h"

#include "pieces.h"

#include <string.h>

static char *condition(const MoveFault *fault, const Piece *first, const Piece *second)
{
    g_autofree char *same = g_strdup_printf("(size_t)(%s) == (size_t)(%s)", first->address, second->address);
    const char *const meanings[][2] = {{"$first", first->order},   {"$second", second->order},
                                       {"$fence", first[1].order}, {"$same", same},
                                       {"$p", first->address},     {"$is_local", "__fault_is_local"}};
    GString *code = g_string_prepend_c(g_string_new(fault->when), '1');
    for (size_t m = 0; m < G_N_ELEMENTS(meanings); m++) {
        g_autofree char *bracketed = g_strdup_printf("(%s)", meanings[m][1]);
        g_string_replace(code, meanings[m][0], bracketed, 0);
    }
    return g_string_free(code, FALSE);
}

/* Each of these two returns the last piece that it has rewritten into `out`, or NULL. */
static const Piece *swap(const MoveFault *fault, const Piece *first, const Piece *end, GString *out)
{
    if (end - first <= 1 + fault->crosses_fence)
        return NULL;
    const Piece *fence = fault->crosses_fence ? first + 1 : NULL, *second = (fence ? fence : first) + 1;
    if (!first->is_simple || !second->is_simple || !(second->access & fault->second) ||
        (fence && !(fence->is_simple && fence->access == FENCE)) || mentions(second->code, first->target) ||
        mentions(first->code, second->target))
        return NULL;
    g_autofree char *when = condition(fault, first, second);
    const char *between = fence ? fence->code : "";
    g_string_append_printf(out, "if (%s) { %s; %s; %s; } else { %s; %s; %s; }", when, second->code, between,
                           first->code, first->code, between, second->code);
    return second;
}

/* Control flow and assignments to variables: no declaration, no call, and nothing written to memory. */
static gboolean can_be_passed(const Piece *piece)
{
    return !piece->calls && !piece->access &&
           matches_whole("|break|\\w+\\s*=[^=(]+|(if|while)\\s*\\((?:[^=]|[=!<>]=)*\\)\\s*(break)?", piece->code);
}

/* A race-free program guards a plain load with a branch or a wait, so this one is made on speculation. */
static const Piece *hoist(const Source *source, const MoveFault *fault, const Piece *first, const Piece *end,
                          GString *out)
{
    gboolean is_head = first->last == '{' && matches_whole("(if|while)\\b.*", first->code);
    if (!first->is_simple && !is_head)
        return NULL;
    const Piece *load = first + 1;
    for (int depth = is_head; load < end && can_be_passed(load); load++) {
        depth += (load->last == '{') - (load->last == '}');
        if (depth < 0)
            return NULL;
    }
    if (load == end || !load->is_simple || load->access != PLAIN_LOAD)
        return NULL;
    for (const Piece *passed = first; passed < load; passed++)
        if (mentions(load->address, passed->target))
            return NULL;

    g_autofree char *when = condition(fault, first, load);
    g_autofree char *value = source_code(source, load->expression);
    int id = first->span.start;
    g_string_append_printf(out, "; const bool __fault_early_%d = %s; ", id, when);
    g_string_append_printf(out, "__typeof__((void)0, %s) __fault_value_%d; ", value, id);
    /* Were it not volatile, the driver's compiler would sink the load back to its use. */
    g_string_append_printf(out, "if (__fault_early_%d) __fault_value_%d = *(volatile __typeof__(%s) *)(%s); ", id, id,
                           value, load->address);
    g_string_append_len(out, source->text + first->span.start, load->expression.start - first->span.start);
    g_string_append_printf(out, " __fault_early_%d ? __fault_value_%d : (%s);", id, id, value);
    return load;
}

char *move_accesses(const char *text, const MoveFault *fault)
{
    g_auto(Source) source = source_open(text);
    g_autoptr(GArray) pieces = split_pieces(&source);
    GString *out = new_prelude();
    int copied = 0;
    for (guint p = 0; p < pieces->len; p++) {
        const Piece *first = &g_array_index(pieces, Piece, p), *end = first + (pieces->len - p);
        if (!(first->access & fault->first) || first->span.start < copied)
            continue;
        g_string_append_len(out, text + copied, first->span.start - copied);
        const Piece *last =
            fault->second == PLAIN_LOAD ? hoist(&source, fault, first, end, out) : swap(fault, first, end, out);
        copied = last ? last->span.end + 1 : first->span.start;
    }
    return g_string_free(g_string_append(out, text + copied), FALSE);
}
