/* From minimal choices to pieces of advice. Those that differ only in where a fence stands are one piece. */
#include "advise/advice.h"

#include "syntax/needs.h"

#include <string.h>

/* A minimal choice, by the grade of each site that is its own leader. */
typedef struct {
    LitSteps steps;
    int cost;
    gboolean is_listed; /* as advice of its own, or as another's with fences elsewhere */
    guint16 grades[];
} Choice;

void lit_advice_free(LitAdvice *advice)
{
    g_clear_pointer(&advice->changes, g_array_unref);
    g_clear_pointer(&advice->elsewhere, g_ptr_array_unref);
    g_clear_pointer(&advice->patch, lit_patch_free);
    g_free(advice->results.fixed);
    g_free(advice->results.varying);
    g_free(advice);
}

/* Of two that cost the same, the one that changes something earlier in the text comes first. */
static int by_cost(gconstpointer a, gconstpointer b)
{
    const Choice *first = *(const Choice *const *)a;
    const Choice *second = *(const Choice *const *)b;
    for (guint step = 0; step < LIT_MAX_STEPS && first->cost == second->cost; step++)
        if (steps_have(&first->steps, step) != steps_have(&second->steps, step))
            return steps_have(&first->steps, step) ? -1 : 1;
    return first->cost - second->cost;
}

static GPtrArray *cheapest_first(const LitLattice *lattice, const GArray *found)
{
    GPtrArray *choices = g_ptr_array_new_with_free_func(g_free);
    for (guint f = 0; f < found->len; f++) {
        Choice *choice = g_malloc0(sizeof *choice + lattice->sites->len * sizeof *choice->grades);
        choice->steps = g_array_index(found, LitSteps, f);
        choice->cost = lit_lattice_cost(lattice, &choice->steps);
        for (guint s = 0; s < lattice->sites->len; s++)
            if (LIT_SITE(lattice, s)->leader == s)
                choice->grades[s] = (guint16)lit_lattice_grade(lattice, s, &choice->steps);
        g_ptr_array_add(choices, choice);
    }
    g_ptr_array_sort(choices, by_cost);
    return choices;
}

/* A new fence that leaves one site for another of its thread. */
typedef struct {
    guint from, to;
} Move;

/* Whether `b` is `a` with one fence moved. */
static gboolean find_move(const LitLattice *lattice, const Choice *a, const Choice *b, Move *move)
{
    int differences = 0;
    *move = (Move){0};
    for (guint s = 0; s < lattice->sites->len; s++) {
        if (a->grades[s] == b->grades[s])
            continue;
        if (++differences > 2 || !lit_site_is_new(LIT_SITE(lattice, s)) || (a->grades[s] && b->grades[s]))
            return FALSE;
        *(a->grades[s] ? &move->from : &move->to) = s + 1;
    }
    if (!move->from-- || !move->to--)
        return FALSE;
    const LitCodeChange *from = &LIT_SITE(lattice, move->from)->change;
    const LitCodeChange *to = &LIT_SITE(lattice, move->to)->change;
    return a->grades[move->from] == b->grades[move->to] && from->is_barrier == to->is_barrier &&
           (from->thread == to->thread || lattice->rewriter);
}

static gboolean is_reached_by(const LitLattice *lattice, const Choice *a, const Choice *b, const GArray *moves)
{
    guint16 grades[LIT_MAX_SITES];
    memcpy(grades, a->grades, lattice->sites->len * sizeof *grades);
    for (guint m = 0; m < moves->len; m++) {
        Move move = g_array_index(moves, Move, m);
        if (grades[move.from] && !b->grades[move.from] && !grades[move.to] && b->grades[move.to] == grades[move.from]) {
            grades[move.to] = grades[move.from];
            grades[move.from] = 0;
        }
    }
    return memcmp(grades, b->grades, lattice->sites->len * sizeof *grades) == 0;
}

static int by_destination(gconstpointer a, gconstpointer b)
{
    return (int)((const Move *)a)->to - (int)((const Move *)b)->to;
}

static gboolean makes_any_atomic(const GArray *changes)
{
    for (guint c = 0; c < changes->len; c++)
        if (lit_change_makes_atomic(&g_array_index(changes, LitCodeChange, c)))
            return TRUE;
    return FALSE;
}

/* A race may be all that was wrong, or only the sign of a result that depends on timing. Where a condition is met by
 * ordering alone, that condition says what matters. */
static LitResults results_worth_telling(const LitAnalysis *original, const LitLattice *lattice, const GArray *changes,
                                        LitTest *changed)
{
    gboolean is_open = lit_analysis_is_racy(original) && (!changed->proposition || makes_any_atomic(changes));
    return is_open || lattice->barriers ? lit_results_of(changed, original->rules) : (LitResults){0};
}

/* Makes advice of a choice, which then speaks for those that only have its fences elsewhere. */
static LitAdvice *make_advice(const LitAdviceList *list, const LitLattice *lattice, const Choice *choice,
                              const GPtrArray *choices)
{
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
    Move move;
    for (guint c = 0; c < choices->len; c++)
        if (find_move(lattice, choice, choices->pdata[c], &move))
            g_array_append_val(moves, move);
    g_array_sort(moves, by_destination);
    for (guint c = 0; c < choices->len; c++)
        ((Choice *)choices->pdata[c])->is_listed |= is_reached_by(lattice, choice, choices->pdata[c], moves);

    GArray *changes = lit_lattice_changes(lattice, &choice->steps, NULL);
    if (!list->weakens && !lattice->rewriter)
        lit_drop_idle_changes(lattice, &choice->steps, changes);
    g_autoptr(LitTest) test = lit_lattice_changed_test(lattice, changes);
    LitAdvice *advice = g_new(LitAdvice, 1);
    *advice = (LitAdvice){.changes = changes,
                          .cost = choice->cost,
                          .elsewhere = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                          .needs = lit_test_needs(test)};
    /* A lifted test leaves out the values that it computes. */
    if (!lattice->rewriter)
        advice->results = results_worth_telling(list->analysis, lattice, changes, test);
    for (guint c = 0; c < advice->changes->len; c++) {
        const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, c);
        GArray *places = g_array_new(FALSE, FALSE, sizeof(LitCodeChange));
        for (guint m = 0; m < moves->len; m++) {
            const LitCodeChange *from = &LIT_SITE(lattice, g_array_index(moves, Move, m).from)->change;
            LitCodeChange to = LIT_SITE(lattice, g_array_index(moves, Move, m).to)->change;
            to.to = change->to;
            if (from->node == change->node && from->kind == change->kind && from->is_barrier == change->is_barrier)
                g_array_append_val(places, to);
        }
        g_ptr_array_add(advice->elsewhere, places);
    }
    return advice;
}

gboolean lit_advice_leave_out(LitAdviceList *list, LitFeatures missing)
{
    if (missing && (!list->left_out++ || __builtin_popcount(missing) < __builtin_popcount(list->missing)))
        list->missing = missing;
    return missing != 0;
}

void lit_advice_collect(LitAdviceList *list, const LitLattice *lattice, const GArray *choices, LitFeatures lacking)
{
    g_autoptr(GPtrArray) sorted = cheapest_first(lattice, choices);
    for (guint c = 0; c < sorted->len; c++) {
        if (((const Choice *)sorted->pdata[c])->is_listed)
            continue;
        LitAdvice *advice = make_advice(list, lattice, sorted->pdata[c], sorted);
        /* Advice on a kernel may have changes besides those of the lattice. */
        if (lit_advice_leave_out(list, advice->needs & lacking) || (advice->changes->len == 0 && !lattice->rewriter))
            lit_advice_free(advice);
        else
            g_ptr_array_add(list->advice, advice);
    }
}
