#include "pieces.h"

#include <string.h>

#define SIDE_EFFECT "\\+\\+|--|<<=|>>=|(?<![=!<>])=(?!=)"
#define MEMORY "(\\*[^=]+|\\w+\\s*\\[[^=]+\\]\\s*)"

static void clear_piece(gpointer data)
{
    Piece *piece = data;
    g_free(piece->code);
    g_free(piece->target);
    g_free(piece->address);
    g_free(piece->order);
}

static gboolean has(const char *pattern, const char *code)
{
    g_autofree char *anywhere = g_strdup_printf(".*?(?:%s).*", pattern);
    return matches_whole(anywhere, code);
}

gboolean mentions(const char *code, const char *variable)
{
    g_autofree char *word = variable ? g_strdup_printf("\\b%s\\b", variable) : NULL;
    return word && has(word, code);
}

static void describe_call(const Source *source, const Call *call, Piece *piece)
{
    const Span *address = call_argument(call, ADDRESS), *order = call_argument(call, ORDER);
    Call other;
    piece->calls = TRUE;
    if (find_call(source, (Span){.start = call->arguments[0].start, .end = piece->span.end}, &other))
        return;
    piece->access = call->builtin->access;
    piece->address = address ? source_code(source, *address) : NULL;
    piece->order = order ? source_code(source, *order)
                         : g_strdup(call_is_ordered(call) ? "memory_order_seq_cst" : "memory_order_relaxed");
}

static void describe(const Source *source, Piece *piece)
{
    piece->code = source_code(source, piece->span);
    piece->expression = piece->span;
    const char *rest = piece->code;
    if (matches_whole("\\w+\\s*=[^=].*", rest)) {
        piece->target = g_strndup(rest, strcspn(rest, " \t\r\n="));
        rest = strchr(rest, '=') + 1;
        piece->expression.start += (int)(rest - piece->code);
    }
    Call call;
    if (find_call(source, piece->span, &call)) {
        describe_call(source, &call, piece);
    } else if (piece->target && matches_whole("\\s*" MEMORY, rest)) {
        piece->access = PLAIN_LOAD;
        piece->address = g_strdup_printf("&%s", rest);
    } else if (matches_whole(MEMORY "(?<![-+*/%&|^<>])=[^=*[]+", piece->code)) {
        piece->access = PLAIN_STORE;
        rest = strchr(piece->code, '=') + 1;
        piece->address = g_strdup_printf("&%.*s", (int)(rest - 1 - piece->code), piece->code);
    }
    if (!piece->order)
        piece->order = g_strdup("memory_order_relaxed");
    piece->is_simple = piece->access && piece->last == ';' &&
                       !has(SIDE_EFFECT "|:|\\b(if|else|while|do|for|return)\\b", rest) &&
                       !has(SIDE_EFFECT, piece->address ? piece->address : "");
}

static int piece_end(const char *code, int start)
{
    int at = start;
    if (code[start] == '#') {
        while (code[at] && (code[at] != '\n' || code[at - 1] == '\\'))
            at++;
        return at;
    }
    for (int depth = 0; code[at] && (depth > 0 || !strchr(";{}", code[at])); at++)
        depth += (code[at] == '(') - (code[at] == ')');
    return at;
}

GArray *split_pieces(const Source *source)
{
    const char *code = source->code;
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_array_set_clear_func(pieces, clear_piece);
    for (int at = 0;; at++) {
        at += (int)strspn(code + at, " \t\r\n");
        Piece piece = {.span = {.start = at, .end = piece_end(code, at)}};
        if (!code[piece.span.end])
            return pieces;
        piece.last = code[code[at] == '#' ? at : piece.span.end];
        describe(source, &piece);
        g_array_append_val(pieces, piece);
        at = piece.span.end;
    }
}

const Piece *block_opening(const GArray *pieces, const Piece *inner)
{
    int depth = 0;
    for (const Piece *piece = inner; piece > &g_array_index(pieces, Piece, 0);) {
        piece--;
        depth += (piece->last == '}') - (piece->last == '{');
        if (depth < 0)
            return piece;
    }
    return NULL;
}

const Piece *block_closing(const GArray *pieces, const Piece *inner)
{
    int depth = 0;
    for (const Piece *piece = inner; piece < &g_array_index(pieces, Piece, pieces->len); piece++) {
        depth += (piece->last == '{') - (piece->last == '}');
        if (depth < 0)
            return piece;
    }
    return NULL;
}

const Piece *piece_around(const GArray *pieces, const Call *call)
{
    for (guint p = 0; p < pieces->len; p++)
        if (g_array_index(pieces, Piece, p).span.end >= call->span.end)
            return &g_array_index(pieces, Piece, p);
    return NULL;
}

static gboolean opens_loop(const Piece *opening)
{
    return opening && matches_whole("(for|while|do)\\b.*", opening->code);
}

static gboolean has_tangled_value(const Piece *own, const Call *call)
{
    const Span *value = call_argument(call, VALUE);
    return value && strcspn(own->code + value->start - own->span.start, "?^~") < (size_t)(value->end - value->start);
}

gboolean stands_at(const GArray *pieces, const Call *call, Place place)
{
    const Piece *own = place == ANYWHERE ? NULL : piece_around(pieces, call);
    const Piece *opening = own ? block_opening(pieces, own) : NULL;
    if (!opening)
        return place == ANYWHERE;
    if (place == IN_ARM)
        return matches_whole("(if|else)\\b.*", opening->code);
    if (place == LAST_IN_LOOP)
        return opens_loop(opening) && own->last == ';' && block_closing(pieces, own) == own + 1;
    if (place == ON_TANGLED_VALUE)
        return has_tangled_value(own, call);
    int loops = 0;
    const Piece *function = opening, *innermost_loop = NULL;
    for (; opening; opening = block_opening(pieces, opening)) {
        if (opens_loop(opening) && !loops++)
            innermost_loop = opening;
        function = opening;
    }
    if (place == IN_CALLEE)
        return has("\\batomic_\\w+\\s*\\*", function->code) && !has("\\b(__)?kernel\\b", function->code);
    if (place != AFTER_CONTINUE)
        return loops >= (place == IN_SECOND_LOOP ? 2 : 3);
    for (const Piece *piece = innermost_loop; piece && piece < own; piece++)
        if (mentions(piece->code, "continue"))
            return TRUE;
    return FALSE;
}
