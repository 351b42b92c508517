#include "learn/claims.h"

#include "explain/question.h"
#include "kernel/layout.h"
#include "review/known_bugs.h"
#include "suite/suggest.h"
#include "syntax/real.h"

#include <string.h>

/* Those that a lesson may give lie in a row. */
enum { FIRST_ANSWER = LIT_ANSWER_NEVER, N_ANSWERS = LIT_ANSWER_RACY + 1 - FIRST_ANSWER };

static int index_of(const char *word, const char *const *names, int n_names)
{
    for (int n = 0; n < n_names; n++)
        if (g_strcmp0(word, names[n]) == 0)
            return n;
    return -1;
}

LitAnswer lit_step_answer(const LitLessonStep *step)
{
    return (LitAnswer)index_of(step->claimed, lit_answer_names, LIT_ANSWERS);
}

LitRules lit_step_rules(const LitLessonStep *step, LitClVersion version)
{
    LitRules rules = LIT_DEFAULT_RULES;
    rules.version =
        step->version ? (LitClVersion)index_of(step->version, lit_cl_version_names, LIT_CL_VERSIONS) : version;
    return rules;
}

/* Each of the functions below returns what is wrong, or NULL. */
static char *check_word(const char *what, const char *word, const char *const *names, int n_names)
{
    g_autofree char *either = lit_either(names, (guint)n_names, "");
    return word && index_of(word, names, n_names) < 0 ? g_strdup_printf("the %s is %s, not '%s'", what, either, word)
                                                      : NULL;
}

static char *read_outcome(LitLessonStep *step, LitValue *values)
{
    const LitTest *test = step->entry->test;
    g_autoptr(GError) error = NULL;
    g_autoptr(LitQuestion) question = lit_question_new(test, step->outcome, &error);
    if (!question)
        return g_strdup(error->message);
    g_autoptr(GPtrArray) parts = lit_prop_parts(question->goal);
    gboolean is_given[LIT_MAX_OBSERVED] = {0};
    for (guint p = 0; p < parts->len; p++) {
        const LitProp *part = parts->pdata[p];
        values[part->observed] = part->value;
        is_given[part->observed] = TRUE;
    }
    for (int o = 0; o < test->n_observed; o++) {
        const LitObserved *observed = &test->observed[o];
        if (lit_is_real(observed->type))
            return g_strdup_printf("an experiment's outcomes must be integers, and '%s' has the type %s",
                                   observed->name, lit_types[observed->type].name);
        if (!is_given[o])
            return g_strdup_printf("the outcome must give a value to '%s' too", observed->name);
    }
    g_autofree char *state = lit_state_text(test, values);
    step->outcome = g_intern_string(state);
    return lit_state_is_sought(test, values)
               ? NULL
               : g_strdup_printf("the outcome '%s' is not one that the condition of '%s' asks about", state,
                                 step->test);
}

static char *check_under(const LitLessonStep *step, LitRules rules, const LitValue *outcome)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitAnalysis) analysis = lit_analyse(step->entry->test, rules, &error);
    if (!analysis)
        return g_strdup_printf("the checker cannot take '%s': %.*s", step->test, (int)strcspn(error->message, "\n"),
                               error->message);
    const char *version = lit_cl_version_names[rules.version];
    LitAnswer answer = lit_answer(analysis);
    if (answer == LIT_ANSWER_DISPUTED && lit_analysis_is_incomplete(analysis))
        return g_strdup_printf(
            "the checker's search of '%s' is incomplete, so it has no answer; 'litmus check' says why", step->test);
    if (answer != lit_step_answer(step))
        return g_strdup_printf("the lesson says '%s', but under OpenCL %s the checker's answer for '%s' is '%s'",
                               step->claimed, version, step->test, lit_answer_names[answer]);
    LitClass class = step->outcome ? lit_classify(analysis, outcome) : LIT_SEQUENTIAL;
    if (class >= LIT_DISPUTED && answer != LIT_ANSWER_NEVER &&
        (class == LIT_FORBIDDEN || answer != LIT_ANSWER_DISPUTED))
        return g_strdup_printf("the lesson says '%s', but under OpenCL %s the outcome '%s' is %s", step->claimed,
                               version, step->outcome, lit_class_names[class]);
    return NULL;
}

static char *check_step(LitLessonStep *step)
{
    const LitTest *test = step->entry->test;
    char *fault = check_word("answer", step->claimed, lit_answer_names + FIRST_ANSWER, N_ANSWERS);
    if (fault || (fault = check_word("version", step->version, lit_cl_version_names, LIT_CL_VERSIONS)))
        return fault;
    if (!test->proposition && (step->outcome || lit_step_answer(step) != LIT_ANSWER_RACY))
        return g_strdup_printf("the test '%s' asks no question; end it with a condition, as in 'exists (1:r0=0)'",
                               step->test);
    if (step->bug && !lit_known_bug_title(step->bug))
        return g_strdup_printf(
            "there is no bug '%s'; @bug takes a folder of " LIT_BUGS_FOLDER " that has an expectations.txt", step->bug);
    if (step->bug && lit_step_answer(step) != LIT_ANSWER_NEVER)
        return g_strdup("@bug needs an experiment whose answer is 'never', since only a forbidden outcome is a fault");
    const char *obstacle = step->outcome ? lit_harness_obstacle(test) : NULL;
    if (obstacle)
        return g_strdup_printf("no device can run '%s': %s; a @claim runs nothing", step->test, obstacle);

    LitValue outcome[LIT_MAX_OBSERVED] = {0};
    fault = step->outcome ? read_outcome(step, outcome) : NULL;
    for (LitClVersion version = 0; !fault && version < (step->version ? 1 : LIT_CL_VERSIONS); version++)
        fault = check_under(step, lit_step_rules(step, version), outcome);
    return fault;
}

gboolean lit_lessons_check(const GPtrArray *lessons, GError **error)
{
    for (guint l = 0; l < lessons->len; l++) {
        const LitLesson *lesson = lessons->pdata[l];
        for (guint s = 0; s < lesson->steps->len; s++) {
            LitLessonStep *step = &g_array_index(lesson->steps, LitLessonStep, s);
            g_autofree char *fault = step->entry ? check_step(step) : NULL;
            if (fault)
                return lit_lesson_fail(lesson, step->pos, error, "%s", fault);
        }
    }
    return TRUE;
}
