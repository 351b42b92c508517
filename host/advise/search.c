/* Climbs from the empty choice. A choice that fails is grown to a largest one that still fails; whatever passes must
 * have a step outside that, so only those steps are tried.
 *
 * That needs stronger choices to be no worse. Where scopes must be equal to be inclusive, a wider one can be. So a
 * choice is first judged loosely, by the rule of OpenCL 3.1, under which it cannot: what fails there fails under any
 * rule. What fails only under the real rule is grown with its scopes left as they are. Only a fence
 * that it does not have yet is free: that is tried at all its scopes at once, and one more fence does no harm. */
#include "advise/fault.h"
#include "advise/lattice.h"

/* Every choice between the two fails. */
typedef struct {
    LitSteps least, most;
    gboolean is_loose;
} Failure;

typedef struct {
    const LitLattice *lattice;
    LitRules loose;
    gboolean has_two_rules, has_plain, is_optional;
    GArray *failures;
    GArray *loosely_passing, *found; /* LitSteps */
    int n_too_big;
    gint64 deadline;
    LitCut cut;
} Search;

#define CHOICE(choices, index) (&g_array_index(choices, LitSteps, index))

static gboolean has_ended(const Search *s)
{
    /* A check that gives up is the slowest kind, and its neighbours will fare no better. */
    enum { MOST_TOO_BIG = 2 };
    if (s->n_too_big >= MOST_TOO_BIG && (s->found->len || !s->loosely_passing->len))
        return TRUE;
    return s->cut == LIT_CUT_BY_TIME || s->cut == LIT_CUT_BY_COUNT || (s->cut && s->is_optional);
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

static LitRightness check(Search *s, const LitSteps *choice, LitRules rules, const LitSteps *spread)
{
    if (lit_processor_time() > s->deadline)
        s->cut = LIT_CUT_BY_TIME;
    if (has_ended(s))
        return LIT_UNCHECKED;
    g_autoptr(LitTest) test = lit_lattice_test(s->lattice, choice, spread);
    LitRightness result = lit_find_fault(test, rules, NULL);
    if (result == LIT_UNCHECKED) {
        s->cut = LIT_CUT_BY_CHECKER;
        s->n_too_big++;
    }
    if (result == LIT_RIGHT && !is_above_any(choice, s->loosely_passing))
        g_array_append_val(s->loosely_passing, *choice);
    return result;
}

static LitRightness judge(Search *s, const LitSteps *choice, gboolean loosely)
{
    loosely |= !s->has_two_rules;
    for (guint f = 0; f < s->failures->len; f++) {
        const Failure *failure = &g_array_index(s->failures, Failure, f);
        if ((failure->is_loose || !loosely) && covers(failure, choice))
            return LIT_WRONG;
    }
    if (loosely && is_above_any(choice, s->loosely_passing))
        return LIT_RIGHT;
    return check(s, choice, loosely ? s->loose : s->lattice->rules, NULL);
}

/* Adds as many of the steps as leave the choice failing, by halves. */
static void grow(Search *s, Failure *failure, const LitSteps *spread, const guint *steps, guint count)
{
    LitSteps grown = failure->most;
    for (guint i = 0; i < count; i++)
        grown = steps_or(grown, &LIT_STEP(s->lattice, steps[i])->implied);
    if (steps_within(&grown, &failure->most))
        return;
    LitRightness result = failure->is_loose ? judge(s, &grown, TRUE) : check(s, &grown, s->lattice->rules, spread);
    if (result == LIT_WRONG) {
        failure->most = grown;
    } else if (count > 1) {
        grow(s, failure, spread, steps, count / 2);
        grow(s, failure, spread, steps + count / 2, count - count / 2);
    }
}

/* The steps that can make a choice worse under the real rule. Under 2.0, one seq_cst operation of another scope
 * than the promised one takes the order from them all, and a flag can bring such a fence into being. */
static LitSteps risky_steps(const LitLattice *lattice)
{
    gboolean is_2_0 = lattice->rules.model->follows_version && lattice->rules.version == LIT_CL_2_0;
    LitSteps risky = {0};
    for (guint step = 0; step < lattice->steps->len; step++)
        if (LIT_STEP(lattice, step)->is_scope ||
            (is_2_0 && LIT_STEP(lattice, step)->grade & (LIT_GRADE_SEQ_CST | LIT_GRADE_FLAGS)))
            steps_add(&risky, step);
    return risky;
}

static LitSteps scopes_of_absent_fences(const LitLattice *lattice, const LitSteps *choice)
{
    LitSteps scopes = {0};
    for (guint i = 0; i < lattice->steps->len; i++) {
        const LitLatticeStep *step = LIT_STEP(lattice, i);
        if (step->is_scope && lit_site_is_new(LIT_SITE(lattice, step->site)) &&
            !lit_lattice_grade(lattice, step->site, choice))
            steps_add(&scopes, i);
    }
    return scopes;
}

/* Steps that the climb may still take are added first, since each that is left out is a branch. */
static Failure learn_failure(Search *s, const LitSteps *choice, const LitSteps *closed, gboolean is_loose)
{
    LitSteps spread = scopes_of_absent_fences(s->lattice, choice);
    LitSteps risky = is_loose ? (LitSteps){0} : steps_minus(risky_steps(s->lattice), &spread);
    LitSteps safe = steps_minus(s->lattice->all, &risky);
    Failure failure = {.least = steps_minus(*choice, &safe), .most = *choice, .is_loose = is_loose};
    for (int are_closed = FALSE; are_closed <= TRUE; are_closed++) {
        guint steps[LIT_MAX_STEPS];
        guint count = 0;
        for (guint step = 0; step < s->lattice->steps->len; step++)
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
        smaller = steps_minus(smaller, &LIT_STEP(s->lattice, steps[i])->implying);
    if (steps_within(choice, &smaller))
        return;
    if (judge(s, &smaller, FALSE) == LIT_RIGHT) {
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
        for (guint i = 0; i < s->lattice->steps->len; i++) {
            const LitLatticeStep *step = LIT_STEP(s->lattice, i);
            if (group == (lit_site_is_new(LIT_SITE(s->lattice, step->site)) ? 0 : 1 + step->is_scope))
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
        for (guint step = s->lattice->steps->len; step-- > 0;) {
            if (!steps_have(&choice, step))
                continue;
            LitSteps smaller = steps_minus(choice, &LIT_STEP(s->lattice, step)->implying);
            LitRightness result =
                s->has_plain ? check(s, &smaller, s->lattice->rules, NULL) : judge(s, &smaller, FALSE);
            if (result == LIT_UNCHECKED)
                return;
            choice = result == LIT_RIGHT ? smaller : choice;
            has_shrunk |= result == LIT_RIGHT;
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
    LitSteps exits = steps_minus(steps_minus(s->lattice->all, &failure->most), closed);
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
    if (lit_processor_time() > s->deadline)
        s->cut = LIT_CUT_BY_TIME;
    if (has_ended(s) || is_above_any(&choice, s->found))
        return;
    Failure failure;
    if (!recall_failure(s, &choice, &closed, &failure)) {
        LitRightness result = check(s, &choice, s->lattice->rules, NULL);
        if (result == LIT_RIGHT)
            keep_minimal(s, choice);
        if (result != LIT_WRONG)
            return;
        failure = learn_failure(s, &choice, &closed, !s->has_two_rules || judge(s, &choice, TRUE) == LIT_WRONG);
    }
    /* A step comes after those that it implies, which have closed it by then if they are ways out themselves. */
    for (guint step = 0; step < s->lattice->steps->len; step++) {
        if (steps_have(&failure.most, step) || steps_have(&closed, step))
            continue;
        climb(s, steps_or(choice, &LIT_STEP(s->lattice, step)->implied), closed);
        closed = steps_or(closed, &LIT_STEP(s->lattice, step)->implying);
    }
}

/* One check finds each step that nothing can stand in for. */
static void learn_essentials(Search *s)
{
    for (guint step = 0; step < s->lattice->steps->len; step++) {
        Failure failure = {.most = steps_minus(s->lattice->all, &LIT_STEP(s->lattice, step)->implying),
                           .is_loose = TRUE};
        if (steps_have(&s->lattice->all, step) && judge(s, &failure.most, TRUE) == LIT_WRONG)
            g_array_append_val(s->failures, failure);
    }
}

LitRules lit_loose_rules(LitRules rules, LitModel *model)
{
    *model = *rules.model;
    model->follows_version = model->has_scopes;
    return (LitRules){.model = model, .version = LIT_CL_3_1};
}

GArray *lit_minimal_choices(const LitLattice *lattice, gint64 deadline, gboolean is_optional, LitCut *cut)
{
    LitModel model;
    LitRules loose = lit_loose_rules(lattice->rules, &model);
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    g_autoptr(GArray) loosely_passing = g_array_new(FALSE, FALSE, sizeof(LitSteps));
    Search s = {.lattice = lattice,
                .loose = loose,
                .has_two_rules = model.has_scopes &&
                                 !(lattice->rules.model->follows_version && lattice->rules.version == LIT_CL_3_1),
                .has_plain = lit_test_has_plain_access(lattice->test),
                .failures = failures,
                .loosely_passing = loosely_passing,
                .found = g_array_new(FALSE, FALSE, sizeof(LitSteps)),
                .is_optional = is_optional,
                .deadline = deadline};
    /* Coming down from the top gives one answer early, in case time runs out. */
    LitSteps first = lattice->all;
    gboolean has_first = check(&s, &first, lattice->rules, NULL) == LIT_RIGHT;
    if (has_first)
        descend(&s, &first);
    learn_essentials(&s);
    if (has_first)
        keep_minimal(&s, first);
    LitSteps closed = {0};
    for (guint step = 0; step < lattice->steps->len; step++)
        if (!steps_have(&lattice->all, step))
            steps_add(&closed, step);
    climb(&s, (LitSteps){0}, closed);
    *cut = s.cut ? s.cut : *cut;
    return s.found;
}
