#include "advise/advice.h"

#include "syntax/needs.h"

#include <string.h>

const char *const lit_advice_finding_names[LIT_ADVICE_FINDINGS] = {"strengthen",   "weaken",     "minimal",
                                                                   "interleaving", "no-help",    "unsupported",
                                                                   "no-condition", "never-ends", "deadlock"};

/* A minimal choice, by the grade of each site. */
typedef struct {
    LitSteps steps;
    int cost;
    gboolean is_listed; /* as advice of its own, or as another's with fences elsewhere */
    guint16 grades[];
} Choice;

static void advice_free(gpointer data)
{
    LitAdvice *advice = data;
    g_array_unref(advice->changes);
    g_ptr_array_unref(advice->elsewhere);
    g_free(advice);
}

void lit_advice_list_free(LitAdviceList *list)
{
    g_ptr_array_unref(list->advice);
    g_free(list->state);
    g_free(list);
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
    return a->grades[move->from] == b->grades[move->to] &&
           LIT_SITE(lattice, move->from)->change.thread == LIT_SITE(lattice, move->to)->change.thread;
}

static gboolean is_reached_by(const LitLattice *lattice, const Choice *a, const Choice *b, const GArray *moves)
{
    guint16 grades[LIT_MAX_STEPS];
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

/* Makes advice of a choice, which then speaks for those that only have its fences elsewhere. */
static LitAdvice *make_advice(const LitLattice *lattice, const Choice *choice, const GPtrArray *choices)
{
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
    Move move;
    for (guint c = 0; c < choices->len; c++)
        if (find_move(lattice, choice, choices->pdata[c], &move))
            g_array_append_val(moves, move);
    g_array_sort(moves, by_destination);
    for (guint c = 0; c < choices->len; c++)
        ((Choice *)choices->pdata[c])->is_listed |= is_reached_by(lattice, choice, choices->pdata[c], moves);

    g_autoptr(LitTest) test = lit_lattice_test(lattice, &choice->steps, NULL);
    LitAdvice *advice = g_new(LitAdvice, 1);
    *advice = (LitAdvice){.changes = lit_lattice_changes(lattice, &choice->steps, NULL),
                          .elsewhere = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                          .needs = lit_test_needs(test)};
    for (guint c = 0; c < advice->changes->len; c++) {
        const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, c);
        GArray *places = g_array_new(FALSE, FALSE, sizeof(LitCodeChange));
        for (guint m = 0; m < moves->len; m++) {
            const LitCodeChange *from = &LIT_SITE(lattice, g_array_index(moves, Move, m).from)->change;
            LitCodeChange to = LIT_SITE(lattice, g_array_index(moves, Move, m).to)->change;
            to.to = change->to;
            if (from->node == change->node && from->kind == change->kind)
                g_array_append_val(places, to);
        }
        g_ptr_array_add(advice->elsewhere, places);
    }
    return advice;
}

static void collect(LitAdviceList *list, const LitLattice *lattice, const GArray *found, LitFeatures lacking)
{
    g_autoptr(GPtrArray) choices = cheapest_first(lattice, found);
    for (guint c = 0; c < choices->len; c++) {
        if (((const Choice *)choices->pdata[c])->is_listed)
            continue;
        LitAdvice *advice = make_advice(lattice, choices->pdata[c], choices);
        LitFeatures missing = advice->needs & lacking;
        if (missing && (!list->left_out++ || __builtin_popcount(missing) < __builtin_popcount(list->missing)))
            list->missing = missing;
        if (missing || advice->changes->len == 0)
            advice_free(advice);
        else
            g_ptr_array_add(list->advice, advice);
    }
}

/* A state that the condition asks about and that needs no reordering, or NULL. */
static char *interleaved_state(const LitTest *test)
{
    g_autoptr(LitAnalysis) analysis = lit_analyse(test, (LitRules){.model = lit_model_find("sc")}, NULL);
    for (guint s = 0; analysis && s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        if (lit_state_is_sought(test, state->values))
            return g_strdup(state->text);
    }
    return NULL;
}

static LitRaceKind lasting_race(const LitLattice *lattice)
{
    g_autoptr(LitTest) test = lit_lattice_test(lattice, &lattice->all, NULL);
    g_autoptr(LitAnalysis) analysis = test ? lit_analyse(test, lattice->rules, NULL) : NULL;
    return analysis ? analysis->race.kind : LIT_NO_RACE;
}

LitAdviceList *lit_advise(const LitAnalysis *analysis, LitFeatures lacking, gint64 microseconds, GError **error)
{
    const LitTest *test = analysis->test;
    LitAnswer answer = lit_answer(analysis);
    g_autoptr(LitAdviceList) list = g_new0(LitAdviceList, 1);
    list->analysis = analysis;
    list->time_limit = microseconds;
    list->advice = g_ptr_array_new_with_free_func(advice_free);
    if ((answer == LIT_ANSWER_NO_CONDITION && !analysis->hang) || answer == LIT_ANSWER_NEVER_ENDS) {
        list->finding = answer == LIT_ANSWER_NO_CONDITION ? LIT_ADVICE_NO_CONDITION : LIT_ADVICE_NEVER_ENDS;
        return g_steal_pointer(&list);
    }
    if (answer != LIT_ANSWER_NEVER && (list->state = interleaved_state(test))) {
        list->finding = LIT_ADVICE_INTERLEAVING;
        return g_steal_pointer(&list);
    }

    gboolean weakens = answer == LIT_ANSWER_NEVER && !analysis->hang && !(lit_test_needs(test) & lacking);
    g_autoptr(LitLattice) lattice = lit_lattice_new(test, analysis->rules, !weakens, lacking, error);
    if (!lattice)
        return NULL;
    g_autoptr(GArray) found = lit_minimal_choices(lattice, microseconds, &list->cut);
    collect(list, lattice, found, lacking);
    if (list->advice->len || list->cut)
        list->finding = weakens ? LIT_ADVICE_WEAKEN : LIT_ADVICE_STRENGTHEN;
    else
        list->finding = weakens ? LIT_ADVICE_MINIMAL : list->left_out ? LIT_ADVICE_UNSUPPORTED : LIT_ADVICE_NO_HELP;
    if (list->finding == LIT_ADVICE_NO_HELP)
        list->race = lasting_race(lattice);
    return g_steal_pointer(&list);
}
