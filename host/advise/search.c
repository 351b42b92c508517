/* Climbs from the empty choice. A choice that fails is grown to a largest one that still fails; whatever passes must
 * have a step outside that, so only those steps are tried.
 *
 * That needs stronger choices to be no worse. Where scopes must be equal to be inclusive, a wider one can be. So a
 * choice is first judged loosely, by the rule of OpenCL 3.1, under which it cannot: what fails there fails under any
 * rule. What fails only under the real rule is grown with its scopes left as they are. Only a fence
 * that it does not have yet is free: that is tried at all its scopes at once, and one more fence does no harm. */
#include "advise/search.h"

#include "advise/check.h"

#include <time.h>

/* Every choice between the two fails. */
typedef struct {
    LitSteps least, most;
    gboolean is_loose;
} Failure;

typedef struct {
    const LitMenu *menu;
    LitRules loose;
    gboolean has_two_rules, has_plain;
    GArray *failures;
    GArray *loosely_passing, *found; /* LitSteps */
    gint64 deadline;
    LitCut cut;
} Search;

#define CHOICE(choices, index) (&g_array_index(choices, LitSteps, index))

static gint64 processor_time(void)
{
    return (gint64)clock() * G_USEC_PER_SEC / CLOCKS_PER_SEC;
}

static gboolean has_ended(const Search *s)
{
    return s->cut == LIT_CUT_BY_TIME || s->cut == LIT_CUT_BY_COUNT;
}

static gboolean is_above_any(const LitSteps *choice, const GArray *choices)
{
    for (guint c = 0; c < choices->len; c++)
        if (steps_within(CHOICE(choices, c), choice))
            return TRUE;
    return FALSE;
}

static gboolean covers(const Failure *failure, const LitSteps *choice)
{
    return steps_within(choice, &failure->most) && steps_within(&failure->least, choice);
}

static LitTrial check(Search *s, const LitSteps *choice, LitRules rules, const LitSteps *spread)
{
    if (processor_time() > s->deadline)
        s->cut = LIT_CUT_BY_TIME;
    if (has_ended(s))
        return LIT_TRIAL_UNKNOWN;
    g_autoptr(LitTest) test = lit_menu_test(s->menu, choice, spread);
    LitTrial result = test ? lit_try_test(test, rules) : LIT_TRIAL_UNKNOWN;
    if (result == LIT_TRIAL_UNKNOWN)
        s->cut = LIT_CUT_BY_CHECKER;
    if (result == LIT_TRIAL_PASSES && !is_above_any(choice, s->loosely_passing))
        g_array_append_val(s->loosely_passing, *choice);
    return result;
}

static LitTrial judge(Search *s, const LitSteps *choice, gboolean loosely)
{
    loosely |= !s->has_two_rules;
    for (guint f = 0; f < s->failures->len; f++) {
        const Failure *failure = &g_array_index(s->failures, Failure, f);
        if ((failure->is_loose || !loosely) && covers(failure, choice))
            return LIT_TRIAL_FAILS;
    }
    if (loosely && is_above_any(choice, s->loosely_passing))
        return LIT_TRIAL_PASSES;
    return check(s, choice, loosely ? s->loose : s->menu->rules, NULL);
}

/* Adds as many of the steps as leave the choice failing, by halves. */
static void grow(Search *s, Failure *failure, const LitSteps *spread, const guint *steps, guint count)
{
    LitSteps grown = failure->most;
    for (guint i = 0; i < count; i++)
        grown = steps_or(grown, &LIT_STEP(s->menu, steps[i])->implied);
    if (steps_within(&grown, &failure->most))
        return;
    LitTrial result = failure->is_loose ? judge(s, &grown, TRUE) : check(s, &grown, s->menu->rules, spread);
    if (result == LIT_TRIAL_FAILS) {
        failure->most = grown;
    } else if (count > 1) {
        grow(s, failure, spread, steps, count / 2);
        grow(s, failure, spread, steps + count / 2, count - count / 2);
    }
}

/* The steps that can make a choice worse under the real rule. Under 2.0, one seq_cst operation of another scope
 * than the rest takes the order from them all, and a flag can bring such a fence into being. */
static LitSteps risky_steps(const LitMenu *menu)
{
    gboolean is_2_0 = menu->rules.model->follows_version && menu->rules.version == LIT_CL_2_0;
    LitSteps risky = {0};
    for (guint step = 0; step < menu->steps->len; step++)
        if (LIT_STEP(menu, step)->is_scope ||
            (is_2_0 && LIT_STEP(menu, step)->grade & (LIT_GRADE_SEQ_CST | LIT_GRADE_FLAGS)))
            steps_add(&risky, step);
    return risky;
}

static LitSteps scopes_of_absent_fences(const LitMenu *menu, const LitSteps *choice)
{
    LitSteps scopes = {0};
    for (guint i = 0; i < menu->steps->len; i++) {
        const LitMenuStep *step = LIT_STEP(menu, i);
        if (step->is_scope && lit_site_is_new(LIT_SITE(menu, step->site)) && !lit_menu_grade(menu, step->site, choice))
            steps_add(&scopes, i);
    }
    return scopes;
}

/* Steps that the climb may still take are added first, since each that is left out is a branch. */
static Failure learn_failure(Search *s, const LitSteps *choice, const LitSteps *closed, gboolean is_loose)
{
    LitSteps spread = scopes_of_absent_fences(s->menu, choice);
    LitSteps risky = is_loose ? (LitSteps){0} : steps_minus(risky_steps(s->menu), &spread);
    LitSteps safe = steps_minus(s->menu->all, &risky);
    Failure failure = {steps_minus(*choice, &safe), *choice, is_loose};
    for (int are_closed = FALSE; are_closed <= TRUE; are_closed++) {
        guint steps[LIT_MAX_STEPS];
        guint count = 0;
        for (guint step = 0; step < s->menu->steps->len; step++)
            if (steps_have(&safe, step) && !steps_have(choice, step) && steps_have(closed, step) == are_closed)
                steps[count++] = step;
        grow(s, &failure, &spread, steps, count);
    }
    g_array_append_val(s->failures, failure);
    return failure;
}

/* Drops as many of the steps as leave the choice passing, by halves. */
static void shrink(Search *s, LitSteps *choice, const guint *steps, guint count)
{
    LitSteps smaller = *choice;
    for (guint i = 0; i < count; i++)
        smaller = steps_minus(smaller, &LIT_STEP(s->menu, steps[i])->implying);
    if (steps_within(choice, &smaller))
        return;
    if (judge(s, &smaller, FALSE) == LIT_TRIAL_PASSES) {
        *choice = smaller;
    } else if (count > 1) {
        shrink(s, choice, steps, count / 2);
        shrink(s, choice, steps + count / 2, count - count / 2);
    }
}

/* A check that passes is the slow kind, so steps go in groups: new fences, then the rest, then scopes. */
static void descend(Search *s, LitSteps *choice)
{
    for (int group = 0; group < 3; group++) {
        guint steps[LIT_MAX_STEPS];
        guint count = 0;
        for (guint i = 0; i < s->menu->steps->len; i++) {
            const LitMenuStep *step = LIT_STEP(s->menu, i);
            if (group == (lit_site_is_new(LIT_SITE(s->menu, step->site)) ? 0 : 1 + step->is_scope))
                steps[count++] = i;
        }
        shrink(s, choice, steps, count);
    }
}

/* Drops steps for as long as the choice passes, and keeps what is left. A plain read sees only what happens before
 * it, so more order can give it more to see; with plain accesses, no failure is inferred here. */
static void keep_minimal(Search *s, LitSteps choice)
{
    for (gboolean has_shrunk = TRUE; has_shrunk;) {
        has_shrunk = FALSE;
        for (guint step = s->menu->steps->len; step-- > 0;) {
            if (!steps_have(&choice, step))
                continue;
            LitSteps smaller = steps_minus(choice, &LIT_STEP(s->menu, step)->implying);
            LitTrial result = s->has_plain ? check(s, &smaller, s->menu->rules, NULL) : judge(s, &smaller, FALSE);
            if (result == LIT_TRIAL_UNKNOWN)
                return;
            choice = result == LIT_TRIAL_PASSES ? smaller : choice;
            has_shrunk |= result == LIT_TRIAL_PASSES;
        }
    }
    if (is_above_any(&choice, s->found))
        return;
    for (guint c = s->found->len; c-- > 0;)
        if (steps_within(&choice, CHOICE(s->found, c)))
            g_array_remove_index(s->found, c);
    g_array_append_val(s->found, choice);
    if (s->found->len == LIT_MAX_CHOICES)
        s->cut = LIT_CUT_BY_COUNT;
}

static int count_exits(const Search *s, const Failure *failure, const LitSteps *closed)
{
    LitSteps exits = steps_minus(steps_minus(s->menu->all, &failure->most), closed);
    int count = 0;
    for (size_t w = 0; w < G_N_ELEMENTS(exits.words); w++)
        count += exits.words[w] ? __builtin_popcountll(exits.words[w]) : 0;
    return count;
}

/* Of the failures known to cover the choice, finds the one with the fewest ways out. */
static gboolean recall_failure(const Search *s, const LitSteps *choice, const LitSteps *closed, Failure *best)
{
    int fewest = G_MAXINT;
    for (guint f = 0; f < s->failures->len && fewest; f++) {
        const Failure *failure = &g_array_index(s->failures, Failure, f);
        if (covers(failure, choice) && count_exits(s, failure, closed) < fewest) {
            fewest = count_exits(s, failure, closed);
            *best = *failure;
        }
    }
    return fewest != G_MAXINT;
}

/* Finds the minimal choices above `choice` that have no `closed` step. */
static void climb(Search *s, LitSteps choice, LitSteps closed)
{
    if (processor_time() > s->deadline)
        s->cut = LIT_CUT_BY_TIME;
    if (has_ended(s) || is_above_any(&choice, s->found))
        return;
    Failure failure;
    if (!recall_failure(s, &choice, &closed, &failure)) {
        LitTrial result = check(s, &choice, s->menu->rules, NULL);
        if (result == LIT_TRIAL_PASSES)
            keep_minimal(s, choice);
        if (result != LIT_TRIAL_FAILS)
            return;
        failure = learn_failure(s, &choice, &closed, !s->has_two_rules || judge(s, &choice, TRUE) == LIT_TRIAL_FAILS);
    }
    /* A step comes after those that it implies, which have closed it by then if they are ways out themselves. */
    for (guint step = 0; step < s->menu->steps->len; step++) {
        if (steps_have(&failure.most, step) || steps_have(&closed, step))
            continue;
        climb(s, steps_or(choice, &LIT_STEP(s->menu, step)->implied), closed);
        closed = steps_or(closed, &LIT_STEP(s->menu, step)->implying);
    }
}

/* One check finds each step that nothing can stand in for. */
static void learn_essentials(Search *s)
{
    for (guint step = 0; step < s->menu->steps->len; step++) {
        Failure failure = {.most = steps_minus(s->menu->all, &LIT_STEP(s->menu, step)->implying), .is_loose = TRUE};
        if (judge(s, &failure.most, TRUE) == LIT_TRIAL_FAILS)
            g_array_append_val(s->failures, failure);
    }
}

static gboolean has_plain_access(const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_plain_locations(nodes->pdata[n]))
            return TRUE;
    return FALSE;
}

GArray *lit_minimal_choices(const LitMenu *menu, gint64 microseconds, LitCut *cut)
{
    LitModel model = *menu->rules.model;
    model.follows_version = model.has_scopes;
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    g_autoptr(GArray) loosely_passing = g_array_new(FALSE, FALSE, sizeof(LitSteps));
    Search s = {.menu = menu,
                .loose = {&model, LIT_CL_3_1},
                .has_two_rules =
                    model.has_scopes && !(menu->rules.model->follows_version && menu->rules.version == LIT_CL_3_1),
                .has_plain = has_plain_access(menu->test),
                .failures = failures,
                .loosely_passing = loosely_passing,
                .found = g_array_new(FALSE, FALSE, sizeof(LitSteps)),
                .deadline = processor_time() + microseconds};
    /* Coming down from the top gives one answer early, in case time runs out. */
    LitSteps first = menu->all;
    gboolean has_first = check(&s, &first, menu->rules, NULL) == LIT_TRIAL_PASSES;
    if (has_first)
        descend(&s, &first);
    learn_essentials(&s);
    if (has_first)
        keep_minimal(&s, first);
    climb(&s, (LitSteps){0}, (LitSteps){0});
    *cut = s.cut;
    return s.found;
}
