#include "neighbour.h"

#include <string.h>

typedef struct {
    const Source *source;
    const GArray *pieces;
    const Piece *own;
    const Neighbour *wanted;
    const char *branch;
    GString *out;
} Search;

static const Piece *piece_at(const Search *search, const Piece *from, ptrdiff_t steps)
{
    const Piece *first = &g_array_index(search->pieces, Piece, 0);
    ptrdiff_t index = from - first + steps;
    return index >= 0 && index < (ptrdiff_t)search->pieces->len ? first + index : NULL;
}

static gboolean is_call_of(const Source *source, const Piece *piece, const char *builtins, Call *call)
{
    return piece && piece->is_simple && find_call(source, piece->span, call) && matches_whole(builtins, call->name);
}

static char *argument_or(const Source *source, const Call *call, Role role, const char *fallback)
{
    const Span *argument = call_argument(call, role);
    return argument ? source_code(source, *argument) : g_strdup(fallback);
}

/* The variable that has the call's result unchanged, or NULL. */
static const char *result_of(const Source *source, const Piece *piece, const Call *call, const Piece *between)
{
    g_autofree char *lead = source_code(source, (Span){.start = piece->expression.start, .end = call->span.start});
    gboolean is_bare = matches_whole("\\s*", lead) && call->span.end == piece->span.end;
    return is_bare && !(between && g_strcmp0(between->target, piece->target) == 0) ? piece->target : NULL;
}

/* The neighbour's address is worked out where the call stands, so it must mean the same there. */
static gboolean changes_address(const Piece *piece, const Piece *other)
{
    return piece && other->address && mentions(other->address, piece->target);
}

static void add_branch(const Search *search, const Piece *other, const Piece *between)
{
    const Source *source = search->source;
    Call call;
    if (search->wanted->between && !is_call_of(source, between, search->wanted->between, &call))
        return;
    if (!is_call_of(source, other, search->wanted->builtins, &call) || changes_address(search->own, other) ||
        changes_address(between, other) || changes_address(other, other))
        return;
    g_autofree char *scope = argument_or(source, &call, SCOPE, "memory_scope_device");
    g_autofree char *flags = argument_or(source, &call, FLAGS, NULL);
    g_autofree char *same = other->address ? g_strdup_printf("(size_t)$p == (size_t)(%s)", other->address) : NULL;
    const char *const meanings[][2] = {
        {"$other_order", other->order},
        {"$other_scope", scope},
        {"$other_flags", flags},
        {"$other_result", result_of(source, other, &call, between)},
        {"$same", same},
        {"$between_order", between ? between->order : NULL},
    };
    g_autoptr(GString) code = g_string_new(search->branch);
    for (size_t m = 0; m < G_N_ELEMENTS(meanings); m++) {
        if (!strstr(code->str, meanings[m][0]))
            continue;
        if (!meanings[m][1])
            return;
        g_autofree char *bracketed = g_strdup_printf("(%s)", meanings[m][1]);
        g_string_replace(code, meanings[m][0], bracketed, 0);
    }
    g_string_append(search->out, code->str);
}

static void look_along(const Search *search, ptrdiff_t direction)
{
    const Piece *next = piece_at(search, search->own, direction);
    if (search->wanted->between)
        add_branch(search, piece_at(search, search->own, 2 * direction), next);
    else
        add_branch(search, next, NULL);
}

static gboolean opens_else(const Piece *piece)
{
    return piece && piece->last == '{' && matches_whole("else\\s*", piece->code);
}

static const Piece *opening_of_other_arm(const Search *search, const Piece *opening, const Piece *closing)
{
    if (opens_else(opening))
        return block_opening(search->pieces, opening - 1);
    const Piece *next = piece_at(search, closing, 1);
    return opens_else(next) ? next : NULL;
}

static void look_in_other_arm(const Search *search)
{
    const GArray *pieces = search->pieces;
    const Piece *opening = block_opening(pieces, search->own), *closing = block_closing(pieces, search->own);
    const Piece *start = opening && closing ? opening_of_other_arm(search, opening, closing) : NULL;
    const Piece *end = start ? block_closing(pieces, start + 1) : NULL;
    for (const Piece *other = start; end && other < end; other++) {
        gboolean is_level = other - start == search->own - opening || end - other == closing - search->own;
        if (is_level && block_opening(pieces, other) == start)
            add_branch(search, other, NULL);
    }
}

char *branch_for_each_neighbour(const Source *source, const GArray *pieces, const Call *call, const Neighbour *wanted,
                                const char *branch)
{
    const Piece *own = piece_around(pieces, call);
    if (!own || !own->is_simple)
        return g_strdup("");
    Search search = {
        .source = source, .pieces = pieces, .own = own, .wanted = wanted, .branch = branch, .out = g_string_new(NULL)};
    if (wanted->sides & BEFORE)
        look_along(&search, -1);
    if (wanted->sides & AFTER)
        look_along(&search, 1);
    if (wanted->sides & OTHER_ARM)
        look_in_other_arm(&search);
    return g_string_free(search.out, FALSE);
}
