#include "explain/difference.h"

#include "explain/question.h"

#include <string.h>

enum { MAX_REASONS = 3 };

static GStrv names_of(const LitTest *test, const LitTest *other, gboolean shared)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int o = 0; o < test->n_observed; o++) {
        gboolean is_shared = FALSE;
        for (int p = 0; p < other->n_observed; p++)
            is_shared |= strcmp(test->observed[o].name, other->observed[p].name) == 0;
        if (is_shared == shared)
            g_strv_builder_add(names, test->observed[o].name);
    }
    return g_strv_builder_end(names);
}

char *lit_difference_project(const LitDifference *difference, const char *state)
{
    GString *part = g_string_new(NULL);
    /* The state and the shared names are in the same order. */
    char *const *name = difference->shared_names;
    for (const char *pair = state; *pair && *name; pair += strspn(pair, " ")) {
        size_t length = strcspn(pair, " ");
        if (g_str_has_prefix(pair, *name) && pair[strlen(*name)] == '=') {
            g_string_append_len(g_string_append(part, part->len ? " " : ""), pair, (gssize)length);
            name++;
        }
        pair += length;
    }
    return g_string_free(part, FALSE);
}

static gboolean classes_differ(const LitDifference *difference, const LitContrast *outcome)
{
    return strcmp(lit_contrast_class(difference, outcome, 0), lit_contrast_class(difference, outcome, 1)) != 0;
}

static gboolean may_miss(const LitAnalysis *analysis, const char *state)
{
    if (!analysis->inexact)
        return lit_analysis_may_miss_executions(analysis);
    g_autoptr(LitQuestion) question = lit_question_new(analysis->test, state, NULL);
    return question && lit_analysis_may_miss(analysis, question->goal, FALSE);
}

LitContrast lit_difference_unlisted(const LitDifference *difference, char *state)
{
    LitContrast outcome = {.state = state};
    for (int side = 0; side < 2; side++)
        outcome.classes[side] = may_miss(difference->sides[side], state) ? LIT_DISPUTED : LIT_FORBIDDEN;
    outcome.differs = classes_differ(difference, &outcome);
    return outcome;
}

const char *lit_contrast_class(const LitDifference *difference, const LitContrast *outcome, int side)
{
    return lit_analysis_is_racy(difference->sides[side]) ? lit_answer_names[LIT_ANSWER_RACY]
                                                         : lit_class_names[outcome->classes[side]];
}

static LitContrast *find_outcome(LitDifference *difference, GHashTable *index, const char *whole_state)
{
    g_autofree char *state = lit_difference_project(difference, whole_state);
    LitContrast *outcome = g_hash_table_lookup(index, state);
    if (outcome)
        return outcome;
    outcome = g_new(LitContrast, 1);
    *outcome = lit_difference_unlisted(difference, g_steal_pointer(&state));
    g_hash_table_insert(index, outcome->state, outcome);
    g_ptr_array_add(difference->outcomes, outcome);
    return outcome;
}

/* The outcome that a condition spells out deserves a row even if no side lists it. */
static void add_condition(LitDifference *difference, GHashTable *index, const LitTest *test)
{
    LitValue values[LIT_MAX_OBSERVED] = {0};
    gboolean is_fixed[LIT_MAX_OBSERVED] = {0};
    g_autoptr(GPtrArray) parts = lit_prop_parts(test->proposition);
    for (guint p = 0; p < parts->len; p++) {
        const LitProp *part = parts->pdata[p];
        if (part->kind == LIT_PROP_EQUALS) {
            values[part->observed] = part->value;
            is_fixed[part->observed] = TRUE;
        }
    }
    for (int o = 0; o < test->n_observed; o++)
        if (!is_fixed[o] && g_strv_contains((const char *const *)difference->shared_names, test->observed[o].name))
            return;
    if (lit_state_is_sought(test, values)) {
        g_autofree char *state = lit_state_text(test, values);
        find_outcome(difference, index, state)->is_sought = TRUE;
    }
}

static int by_state(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const LitContrast *const *)a)->state, (*(const LitContrast *const *)b)->state);
}

static void list_outcomes(LitDifference *difference)
{
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    for (int side = 0; side < 2; side++) {
        const LitAnalysis *analysis = difference->sides[side];
        for (guint s = 0; s < analysis->states->len; s++) {
            const LitState *state = analysis->states->pdata[s];
            LitContrast *outcome = find_outcome(difference, index, state->text);
            outcome->classes[side] = MIN(outcome->classes[side], state->class);
            outcome->is_sought |= lit_state_is_sought(analysis->test, state->values);
        }
        add_condition(difference, index, analysis->test);
    }
    g_ptr_array_sort(difference->outcomes, by_state);
    for (guint o = 0; o < difference->outcomes->len; o++) {
        LitContrast *outcome = difference->outcomes->pdata[o];
        outcome->differs = classes_differ(difference, outcome);
        difference->n_differing += outcome->differs != FALSE;
    }
}

static void add_reason(LitDifference *difference, const char *state)
{
    LitReason reason = {.state = state};
    for (int side = 0; side < 2; side++) {
        const LitAnalysis *analysis = difference->sides[side];
        if (state || lit_answer(analysis) != LIT_ANSWER_NO_CONDITION)
            reason.stories[side] = lit_story_new(analysis, state, NULL);
    }
    g_array_append_val(difference->reasons, reason);
}

/* That one side rules an outcome out matters most, and then that a condition asks about it. */
static int weight_of(const LitContrast *outcome)
{
    LitClass worse = MAX(outcome->classes[0], outcome->classes[1]);
    return ((worse >= LIT_DISPUTED) * 2 + (outcome->is_sought != FALSE)) * LIT_CLASSES + (int)worse;
}

static int by_weight(gconstpointer a, gconstpointer b)
{
    return weight_of(*(const LitContrast *const *)b) - weight_of(*(const LitContrast *const *)a);
}

static void find_reasons(LitDifference *difference)
{
    const LitAnalysis *const *sides = difference->sides;
    gboolean has_race = lit_analysis_is_racy(sides[0]) || lit_analysis_is_racy(sides[1]);
    /* A race is the one reason for every outcome. Without a differing outcome, only the conditions can be compared. */
    if (has_race || !difference->n_differing) {
        if (difference->changes->len && (has_race || sides[0]->test->proposition || sides[1]->test->proposition))
            add_reason(difference, NULL);
        return;
    }
    g_autoptr(GPtrArray) differing = g_ptr_array_new();
    for (guint o = 0; o < difference->outcomes->len; o++)
        if (((const LitContrast *)difference->outcomes->pdata[o])->differs)
            g_ptr_array_add(differing, difference->outcomes->pdata[o]);
    g_ptr_array_sort(differing, by_weight);
    for (guint o = 0; o < MIN(differing->len, MAX_REASONS); o++)
        add_reason(difference, ((const LitContrast *)differing->pdata[o])->state);
    difference->n_unexplained = differing->len - difference->reasons->len;
}

LitStoryPair lit_difference_stories(const LitDifference *difference)
{
    LitStoryPair pair = {0};
    for (int side = 0; side < 2; side++) {
        if (difference->reasons->len)
            pair.sides[side] = g_array_index(difference->reasons, LitReason, 0).stories[side];
        if (!pair.sides[side])
            pair.sides[side] = pair.owned[side] = lit_story_new(difference->sides[side], NULL, NULL);
    }
    return pair;
}

void lit_story_pair_clear(LitStoryPair *pair)
{
    for (int side = 0; side < 2; side++)
        g_clear_pointer(&pair->owned[side], lit_story_free);
}

static void outcome_free(gpointer data)
{
    g_free(((LitContrast *)data)->state);
    g_free(data);
}

static void reason_clear(gpointer data)
{
    for (int side = 0; side < 2; side++)
        g_clear_pointer(&((LitReason *)data)->stories[side], lit_story_free);
}

LitDifference *lit_difference_new(const LitAnalysis *a, const LitAnalysis *b)
{
    LitDifference *difference = g_new(LitDifference, 1);
    *difference = (LitDifference){
        .sides = {a, b},
        .changes = lit_changed_lines(a->test, b->test),
        .shared_names = names_of(a->test, b->test, TRUE),
        .own_names = {names_of(a->test, b->test, FALSE), names_of(b->test, a->test, FALSE)},
        .outcomes = g_ptr_array_new_with_free_func(outcome_free),
        .reasons = g_array_new(FALSE, FALSE, sizeof(LitReason)),
    };
    g_array_set_clear_func(difference->reasons, reason_clear);
    if (*difference->shared_names)
        list_outcomes(difference);
    find_reasons(difference);
    return difference;
}

void lit_difference_free(LitDifference *difference)
{
    g_array_unref(difference->reasons);
    g_ptr_array_unref(difference->outcomes);
    g_strfreev(difference->own_names[0]);
    g_strfreev(difference->own_names[1]);
    g_strfreev(difference->shared_names);
    g_array_unref(difference->changes);
    g_free(difference);
}
