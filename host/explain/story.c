#include "explain/story.h"

#include "explain/caveats.h"
#include "explain/defects.h"
#include "explain/hang.h"
#include "explain/scene.h"

/* The technical words of a story. */
static const struct {
    const char *pattern;
    LitGlossaryEntry entry;
} glossary[] = {
    {"\\b\\d+:\\w+!?=", {"outcome", "the values at the end. 1:r0=0 says that the variable r0 of thread P1 holds 0"}},
    {"\\binitial", {"initial", "the value that a location holds before any thread runs. No thread stored it"}},
    {"\\bplain\\b", {"plain", "not atomic: an access written *x or a[i]"}},
    {"\\bupdate", {"update", "an atomic read-modify-write, such as atomic_fetch_add or atomic_exchange"}},
    {"\\brelaxed\\b", {"relaxed", "atomic, but with no promise about the order of accesses to other locations"}},
    {"\\b(release|acquire|acq_rel|synchronis)",
     {"release, acquire", "when an acquire load reads a release store, the two synchronise. A release fence acts "
                          "through any atomic store after it, and an acquire fence through any atomic load before it. "
                          "acq_rel and seq_cst count as both"}},
    {"\\bhappen(s|ed)? before",
     {"happens before", "the model's promise that a load sees a store, or a later store to that location. A happens "
                        "before B if it is earlier in the code of one thread, or if a chain of code order, "
                        "synchronisation and barriers leads from A to B. Merely being earlier in time does not count"}},
    {"\\bprogram order", {"program order", "the order in which one thread's code runs its operations"}},
    {"\\brelease sequence",
     {"release sequence", "a release store and the updates that follow it without a break, which pass the release on. "
                          "Some models also count later stores of the same thread"}},
    {"\\bseq_cst", {"seq_cst", "sequentially consistent: the strongest memory order, and the default"}},
    {"\\bscope",
     {"scope", "the threads for which an atomic or a fence counts, such as its work-group or its device. Two scopes "
               "are inclusive if each holds both threads and, "
               "before OpenCL 3.1, they are the same"}},
    {"\\b(global|local) memory",
     {"global, local", "all work-groups share global memory, and each has local memory of its own. A fence or a "
                       "barrier orders only the memory that its flags name"}},
    {"\\b(strict|lenient) reading",
     {"reading", "where the specification is unclear, the strict reading promises the most that its text may mean, and "
                 "the lenient reading the least"}},
};

static gpointer reworded(const LitTest *test, const LitGlossaryEntry *term)
{
    return g_memdup2(&(LitGlossaryEntry){term->word, lit_in_authors_words(test, term->meaning)}, sizeof *term);
}

static void free_term(gpointer term)
{
    g_free((char *)((LitGlossaryEntry *)term)->meaning);
    g_free(term);
}

static GPtrArray *terms_of(const LitStory *story)
{
    g_autoptr(GString) text = g_string_new(story->headline);
    for (guint s = 0; s <= story->scenes->len; s++) {
        const GPtrArray *sentences =
            s < story->scenes->len ? ((const LitScene *)story->scenes->pdata[s])->sentences : story->notes;
        for (guint i = 0; i < sentences->len; i++)
            g_string_append_printf(text, " %s", (const char *)sentences->pdata[i]);
    }
    /* A picture also shows each event's manner. */
    for (guint s = 0; s < story->scenes->len; s++) {
        const GArray *events = ((const LitScene *)story->scenes->pdata[s])->events;
        for (guint e = 0; e < events->len; e++)
            g_string_append_printf(text, " %s", g_array_index(events, LitStoryEvent, e).manner);
    }
    const LitTest *test = story->analysis->test;
    GPtrArray *terms = g_ptr_array_new_with_free_func(test->source->author ? free_term : NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(glossary); i++)
        if (g_regex_match_simple(glossary[i].pattern, text->str, G_REGEX_CASELESS, 0))
            g_ptr_array_add(terms,
                            test->source->author ? reworded(test, &glossary[i].entry) : (gpointer)&glossary[i].entry);
    return terms;
}

/* The least surprising state that meets the goal, or without a goal the most surprising of all. */
static const LitState *choose_state(const LitAnalysis *analysis, const LitProp *goal, guint *n_fitting)
{
    const LitState *chosen = NULL;
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        if (goal && !lit_prop_holds(goal, state->values))
            continue;
        ++*n_fitting;
        if (!chosen || (goal ? state->class < chosen->class : state->class > chosen->class))
            chosen = state;
    }
    return chosen;
}

static LitAnswer answer_for(const LitAnalysis *analysis, const LitProp *goal, const LitState *state)
{
    LitAnswer whole = lit_answer(analysis);
    if (whole == LIT_ANSWER_RACY || whole == LIT_ANSWER_NEVER_ENDS || !goal)
        return whole;
    if (!state)
        return lit_analysis_may_miss(analysis, goal, FALSE) ? LIT_ANSWER_DISPUTED : LIT_ANSWER_NEVER;
    return state->class == LIT_DISPUTED ? LIT_ANSWER_DISPUTED : LIT_ANSWER_REACHABLE;
}

static char *headline_of(const LitStory *story, const LitState *state, gboolean is_of_forall)
{
    g_autofree char *outcome = lit_abridged(story->outcome);
    switch (story->answer) {
    case LIT_ANSWER_RACY:
        return g_strdup_printf("The test has %s, so anything can happen.",
                               story->analysis->race.kind == LIT_RACE_BARRIER ? "barriers that do not match"
                               : story->analysis->race.kind == LIT_RACE_INDEX ? "an index outside its array"
                                                                              : "a race");
    case LIT_ANSWER_NEVER_ENDS:
        return g_strdup("No execution ends: a wait is never satisfied.");
    case LIT_ANSWER_NO_CONDITION:
        return g_strdup("The test has no race, and no condition to answer.");
    case LIT_ANSWER_NEVER:
        return g_strdup_printf("%s outcome %s can never happen.",
                               is_of_forall ? "The condition always holds: the" : "The", outcome);
    case LIT_ANSWER_REACHABLE:
        return g_strdup_printf("%s outcome %s can happen.", is_of_forall ? "The condition can be broken: the" : "The",
                               outcome);
    default:
        return g_strdup_printf(state ? "Whether the outcome %s can happen is disputed."
                                     : "The outcome %s was not found, but the search cannot rule it out.",
                               outcome);
    }
}

static void note_blind_spots(LitStory *story)
{
    LitBlindSpot spots[LIT_MAX_BLIND_SPOTS];
    for (int s = 0, count = lit_find_blind_spots(story->analysis, spots); s < count; s++)
        lit_story_note(story, "The %s at %s %s. So there may be executions beyond those that were searched.",
                       spots[s].subject, lit_line_name(story->analysis->test->source, spots[s].node->pos).text,
                       spots[s].cause);
}

/* A kernel has no outcomes to speak of, only defects. */
static void explain_kernel(LitStory *story, LitQuestion *question, const LitState *state)
{
    const LitAnalysis *analysis = story->analysis;
    LitDefectKind worst = lit_worst_defect(analysis);
    story->outcome = g_strdup("");
    story->headline = g_strdup_printf("The kernel %s.", lit_defects_headline(analysis));
    if (story->answer == LIT_ANSWER_RACY)
        lit_explain_race(story, NULL);
    else if (analysis->hang)
        lit_explain_hang(story);
    else if (story->answer == LIT_ANSWER_NEVER_ENDS)
        lit_explain_endless(story);
    if (story->answer != LIT_ANSWER_RACY && state && question->goal)
        lit_explain_allowed(story, state);
    if (worst == LIT_DEFECT_NONE && question->goal)
        lit_explain_forbidden(story, question);
    if (worst == LIT_DEFECT_NONE && !story->scenes->len)
        lit_explain_ordered(story, analysis->states->pdata[0]);
    if (story->answer != LIT_ANSWER_RACY)
        note_blind_spots(story);
    lit_story_note(story, "The answer holds only for %s.", analysis->test->source->author->launch);
}

static void explain_test(LitStory *story, LitQuestion *question, const LitState *state, guint n_fitting,
                         gboolean is_asked)
{
    const LitAnalysis *analysis = story->analysis;
    story->outcome = g_strdup(story->answer == LIT_ANSWER_NO_CONDITION && state ? state->text : question->words);
    story->headline = headline_of(story, state, !is_asked && analysis->test->quantifier == LIT_FORALL);

    /* A deadlock matters more than the answer, unless one outcome was asked about. */
    gboolean never_ends = story->answer == LIT_ANSWER_NEVER_ENDS;
    if (analysis->hang && story->answer != LIT_ANSWER_RACY && (!is_asked || never_ends)) {
        g_autofree char *answer = story->headline;
        story->headline = g_strconcat(never_ends ? "" : "The test can deadlock. ", answer, NULL);
        lit_explain_hang(story);
    } else if (analysis->hang) {
        g_autofree char *hang = lit_hang_text(analysis);
        lit_story_note(story, "The test can also end in %s.", hang);
    }

    if (story->answer == LIT_ANSWER_RACY) {
        lit_explain_race(story, question->goal);
    } else if (never_ends) {
        lit_explain_endless(story);
    } else if (state) {
        lit_explain_allowed(story, state);
        if (n_fitting > 1)
            lit_story_note(story, "%u outcomes %s, and this is among the %s surprising. --outcome asks about another.",
                           n_fitting, question->goal ? "fit" : "are listed", question->goal ? "least" : "most");
    } else {
        if (question->goal)
            lit_explain_forbidden(story, question);
        if (story->answer != LIT_ANSWER_NEVER)
            note_blind_spots(story);
    }
}

LitStory *lit_story_new(const LitAnalysis *analysis, const char *outcome, GError **error)
{
    g_autoptr(LitQuestion) question = lit_question_new(analysis->test, outcome, error);
    if (!question)
        return NULL;
    guint n_fitting = 0;
    const LitState *state = choose_state(analysis, question->goal, &n_fitting);

    LitStory *story = g_new0(LitStory, 1);
    story->analysis = analysis;
    story->answer = answer_for(analysis, question->goal, state);
    story->scenes = g_ptr_array_new_with_free_func((GDestroyNotify)lit_scene_free);
    story->notes = g_ptr_array_new_with_free_func(g_free);
    if (analysis->test->source->author)
        explain_kernel(story, question, state);
    else
        explain_test(story, question, state, n_fitting, outcome != NULL);
    story->terms = terms_of(story);
    return story;
}

void lit_story_free(LitStory *story)
{
    g_free(story->outcome);
    g_free(story->headline);
    g_ptr_array_unref(story->scenes);
    g_ptr_array_unref(story->notes);
    g_ptr_array_unref(story->terms);
    g_free(story);
}
