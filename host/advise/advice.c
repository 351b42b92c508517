#include "advise/advice.h"

#include "advise/barriers.h"
#include "advise/fault.h"
#include "explain/impossible.h"
#include "syntax/needs.h"

const char *const lit_advice_finding_names[LIT_ADVICE_FINDINGS] = {
    "strengthen",  "weaken",       "minimal",    "interleaving", "no-help",
    "unsupported", "no-condition", "never-ends", "deadlock",     "impossible-condition"};

LitAdviceList *lit_advice_list_new(const LitAnalysis *analysis, gint64 microseconds)
{
    LitAdviceList *list = g_new(LitAdviceList, 1);
    *list = (LitAdviceList){.analysis = analysis,
                            .time_limit = microseconds,
                            .advice = g_ptr_array_new_with_free_func((GDestroyNotify)lit_advice_free)};
    return list;
}

void lit_advice_list_free(LitAdviceList *list)
{
    g_ptr_array_unref(list->advice);
    g_free(list->state);
    g_free(list->note);
    g_free(list);
}

static LitRightness try_choice(const LitLattice *lattice, const LitSteps *choice, LitFault *fault)
{
    g_autoptr(LitTest) test = lit_lattice_test(lattice, choice, NULL);
    return lit_find_fault(test, lattice->rules, fault);
}

static gboolean keeps_plain_accesses(const LitSite *site)
{
    return !lit_change_makes_atomic(&site->change);
}

static LitSteps steps_where(const LitLattice *lattice, gboolean (*is_wanted)(const LitSite *site))
{
    LitSteps steps = {0};
    for (guint step = 0; step < lattice->steps->len; step++)
        if (is_wanted(LIT_SITE(lattice, LIT_STEP(lattice, step)->site)))
            steps_add(&steps, step);
    return steps;
}

/* Whether one of the first `count` pieces of advice has the same results. */
static gboolean repeats_results(const GPtrArray *list, guint count, const LitAdvice *advice)
{
    for (guint a = 0; a < count; a++)
        if (g_strcmp0(((const LitAdvice *)list->pdata[a])->results.fixed, advice->results.fixed) == 0)
            return TRUE;
    return FALSE;
}

/* Adds the advice in which new barriers go with some of the `steps`. Of places that give the same results, it takes
 * the first. */
static void advise_barriers_with(LitAdviceList *list, LitLattice lattice, const LitSteps *steps, LitFeatures lacking,
                                 gint64 deadline)
{
    lattice.all = *steps;
    g_autoptr(GPtrArray) ways = lit_barriers_find(&lattice, steps, deadline, &list->cut);
    for (guint w = 0; w < ways->len && !(w && lit_processor_time() > deadline); w++) {
        guint earlier = list->advice->len;
        lattice.barriers = ways->pdata[w];
        g_autoptr(GArray) choices = steps_within(steps, &(LitSteps){0})
                                        ? g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *steps), steps, 1)
                                        : lit_minimal_choices(&lattice, deadline, FALSE, &list->cut);
        lit_advice_collect(list, &lattice, choices, lacking);
        for (guint a = list->advice->len; a-- > earlier;)
            if (repeats_results(list->advice, earlier, list->advice->pdata[a]))
                g_ptr_array_remove_index(list->advice, a);
    }
}

/* New barriers alone if they are enough, and otherwise with stronger orders. None where it is enough to mend the
 * barriers that the test has. */
static void advise_barriers(LitAdviceList *list, const LitLattice *lattice, LitFeatures lacking, gint64 deadline)
{
    LitSteps of_barriers = steps_where(lattice, lit_site_is_barrier);
    if (try_choice(lattice, &of_barriers, NULL) == LIT_RIGHT)
        return;
    advise_barriers_with(list, *lattice, &(LitSteps){0}, lacking, deadline);
    LitSteps of_orders = steps_where(lattice, keeps_plain_accesses);
    if (!list->advice->len && !list->cut && try_choice(lattice, &of_orders, NULL) == LIT_WRONG)
        advise_barriers_with(list, *lattice, &of_orders, lacking, deadline);
}

/* A barrier is for accesses that race, and for what no order can forbid. A model without races would not notice one
 * that some thread misses. */
static gboolean may_need_barrier(const LitAnalysis *analysis, gboolean is_beyond_ordering)
{
    const LitTest *test = analysis->test;
    return test->n_work_groups < test->n_threads && analysis->rules.model->has_races &&
           analysis->race.kind != LIT_RACE_BARRIER &&
           (is_beyond_ordering || (lit_analysis_is_racy(analysis) && lit_test_has_plain_access(test)));
}

static int by_merit(gconstpointer a, gconstpointer b)
{
    const LitAdvice *first = *(const LitAdvice *const *)a;
    const LitAdvice *second = *(const LitAdvice *const *)b;
    int timing = !second->results.varying - !first->results.varying;
    return timing ? timing : first->cost - second->cost;
}

static LitRaceKind lasting_race(const LitLattice *lattice)
{
    LitFault fault = {0};
    try_choice(lattice, &lattice->all, &fault);
    g_free(fault.state);
    return fault.race;
}

static void search(LitAdviceList *list, const LitLattice *lattice, LitFeatures lacking)
{
    const LitAnalysis *analysis = list->analysis;
    gint64 start = lit_processor_time();
    LitFault interleaved = {0};
    if ((lit_answer(analysis) != LIT_ANSWER_NEVER && analysis->test->proposition) || analysis->hang)
        lit_find_fault(analysis->test, (LitRules){.model = lit_model_find("sc")}, &interleaved);
    list->state = interleaved.state;
    gboolean is_beyond_ordering = interleaved.state || interleaved.hangs;
    if (may_need_barrier(analysis, is_beyond_ordering))
        advise_barriers(list, lattice, lacking, start + list->time_limit / (is_beyond_ordering ? 1 : 2));
    if (!is_beyond_ordering) {
        g_autoptr(GArray) found =
            lit_minimal_choices(lattice, start + list->time_limit, list->advice->len > 0, &list->cut);
        lit_advice_collect(list, lattice, found, lacking);
    }
    g_ptr_array_sort(list->advice, by_merit);

    if (is_beyond_ordering && !list->advice->len && !list->left_out)
        list->finding = interleaved.hangs ? LIT_ADVICE_DEADLOCK : LIT_ADVICE_INTERLEAVING;
    else if (list->advice->len || list->cut)
        list->finding = list->weakens ? LIT_ADVICE_WEAKEN : LIT_ADVICE_STRENGTHEN;
    else
        list->finding = list->weakens    ? LIT_ADVICE_MINIMAL
                        : list->left_out ? LIT_ADVICE_UNSUPPORTED
                                         : LIT_ADVICE_NO_HELP;
    if (list->finding == LIT_ADVICE_NO_HELP)
        list->race = lasting_race(lattice);
}

static gboolean asks_nothing(const LitAnalysis *analysis)
{
    LitImpossible impossible = lit_find_impossible(analysis);
    g_free(impossible.cause);
    return impossible.is_whole;
}

LitAdviceList *lit_advise(const LitAnalysis *analysis, LitFeatures lacking, gint64 microseconds, GError **error)
{
    LitAnswer answer = lit_answer(analysis);
    g_autoptr(LitAdviceList) list = lit_advice_list_new(analysis, microseconds);
    list->weakens = answer == LIT_ANSWER_NEVER && !analysis->hang && !(lit_test_needs(analysis->test) & lacking);
    if (answer == LIT_ANSWER_NEVER_ENDS) {
        list->finding = LIT_ADVICE_NEVER_ENDS;
    } else if (!analysis->hang && answer == LIT_ANSWER_NO_CONDITION) {
        list->finding = LIT_ADVICE_NO_CONDITION;
    } else if (!analysis->hang && asks_nothing(analysis)) {
        list->finding = LIT_ADVICE_IMPOSSIBLE_CONDITION;
    } else {
        g_autoptr(LitLattice) lattice = lit_lattice_new(analysis, !list->weakens, lacking, error);
        if (!lattice)
            return NULL;
        search(list, lattice, lacking);
    }
    return g_steal_pointer(&list);
}
