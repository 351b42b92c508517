#include "model/round.h"

#include <string.h>

LitRound lit_round_begin(const LitWalk *walk, guint64 live)
{
    LitRound round = {.first_event = (int)walk->path->events->len, .first_choice = walk->n_choices, .live = live};
    memcpy(round.registers, walk->path->registers, sizeof round.registers);
    return round;
}

static int end_of(const LitWalk *walk)
{
    return (int)walk->path->events->len;
}

gboolean lit_round_stores(const LitWalk *walk, const LitRound *round)
{
    for (int e = round->first_event; e < end_of(walk); e++)
        if (lit_walk_event(walk, e)->written != LIT_NO_TERM && lit_walk_event(walk, e)->read == LIT_NO_TERM)
            return TRUE;
    return FALSE;
}

gboolean lit_round_has_barrier(const LitWalk *walk, const LitRound *round)
{
    for (int e = round->first_event; e < end_of(walk); e++)
        if (lit_node_does(lit_walk_event(walk, e)->node, LIT_BARRIER))
            return TRUE;
    return FALSE;
}

guint64 lit_round_counters(const LitWalk *walk, const LitRound *round)
{
    guint64 counters = 0;
    for (int r = 0; r < LIT_MAX_REGISTERS; r++) {
        const LitTerm *then = lit_walk_term(walk, round->registers[r]);
        const LitTerm *now = lit_walk_term(walk, walk->path->registers[r]);
        if (round->live >> r & 1 && then->kind == LIT_TERM_CONSTANT && now->kind == LIT_TERM_CONSTANT &&
            then->value != now->value)
            counters |= 1ULL << r;
    }
    return counters;
}

gboolean lit_round_accesses(const LitWalk *walk, const LitRound *round, guint64 locations)
{
    for (int e = round->first_event; e < end_of(walk); e++) {
        int cell = lit_walk_event(walk, e)->cell;
        if (cell >= 0 && locations >> walk->test->cells[cell].location & 1)
            return TRUE;
    }
    return FALSE;
}

/* any || a != b */
static int or_differ(LitWalk *walk, int any, int a, int b)
{
    int differ = lit_walk_operate(walk, LIT_OP_UNEQUAL, LIT_LONG, a, b);
    const int sides[] = {any, differ};
    for (int side = 0; side < 2; side++)
        if (lit_walk_term(walk, sides[side])->kind == LIT_TERM_CONSTANT)
            return lit_walk_term(walk, sides[side])->value ? sides[side] : sides[1 - side];
    return lit_walk_operate(walk, LIT_OP_OR, LIT_INT, any, differ);
}

int lit_round_changes(LitWalk *walk, const LitRound *round)
{
    int any = lit_walk_constant(walk, lit_round_stores(walk, round) || lit_round_has_barrier(walk, round), LIT_INT);
    for (int r = 0; r < LIT_MAX_REGISTERS; r++)
        if (round->live >> r & 1 && round->registers[r] != walk->path->registers[r])
            any = or_differ(walk, any, round->registers[r], walk->path->registers[r]);
    for (int e = round->first_event; e < end_of(walk); e++) {
        const LitEvent *event = lit_walk_event(walk, e);
        if (event->read != LIT_NO_TERM && event->written != LIT_NO_TERM)
            any = or_differ(walk, any, event->read, event->written);
    }
    return any;
}

int lit_round_may_differ(LitWalk *walk, const LitRound *round)
{
    int any = lit_walk_constant(walk, FALSE, LIT_INT);
    for (int e = round->first_event; e < end_of(walk); e++) {
        const LitEvent *event = lit_walk_event(walk, e);
        if (event->is_spurious_failure)
            return lit_walk_constant(walk, TRUE, LIT_INT);
        for (int earlier = round->first_event; earlier < e && event->cell >= 0; earlier++) {
            const LitEvent *other = lit_walk_event(walk, earlier);
            if (other->cell == event->cell && other->node->address->type == event->node->address->type)
                any = or_differ(walk, any, other->read, event->read);
        }
    }
    return any;
}

/* Looks through the conversions that lose no bits. */
static int origin(const LitWalk *walk, int term)
{
    const LitTerm *t = lit_walk_term(walk, term);
    gboolean keeps_bits = t->kind == LIT_TERM_OPERATOR && t->op == LIT_OP_CONVERT && t->type != LIT_BOOL &&
                          lit_types[t->type].bytes == lit_types[lit_walk_term(walk, t->left)->type].bytes;
    return keeps_bits ? origin(walk, t->left) : term;
}

guint64 lit_round_refreshes(const LitWalk *walk, const LitRound *round)
{
    const GArray *guards = walk->path->guards;
    if (end_of(walk) != round->first_event + 1 || walk->n_choices != round->first_choice + 1 || !guards->len)
        return 0;
    const LitEvent *event = lit_walk_event(walk, round->first_event);
    const LitGuard *guard = &g_array_index(guards, LitGuard, guards->len - 1);
    const LitTerm *test = lit_walk_term(walk, guard->term);
    if (event->written != LIT_NO_TERM || guard->is_true || test->kind != LIT_TERM_OPERATOR ||
        test->op != LIT_OP_EQUAL || test->left != event->read)
        return 0;

    guint64 refreshed = 0;
    for (int r = 0; r < LIT_MAX_REGISTERS; r++) {
        if (!(round->live >> r & 1) || round->registers[r] == walk->path->registers[r])
            continue;
        if (origin(walk, walk->path->registers[r]) != event->read ||
            origin(walk, round->registers[r]) != origin(walk, test->right))
            return 0;
        refreshed |= 1ULL << r;
    }
    return refreshed;
}
