/* Whether a failure is really the bug that its test resembles: a run or two, where a reduction takes dozens. */
#include "hunt/judge.h"
#include "hunt/traits.h"
#include "review/pattern.h"
#include "rewrite/shrink/shrink.h"

static guint weight_of(const LitTest *test, const char *pattern)
{
    g_autofree char *traits = lit_all_traits(test, TRUE);
    return lit_pattern_matches(pattern, traits) ? lit_pattern_fits(pattern, traits) : 0;
}

/* Takes the least steps that leave less for the pattern to match, until it does not. NULL if the checker is in the way.
 */
static LitSubject *escape(const LitJudge *judge, const LitTest *test, const char *pattern)
{
    g_autoptr(GArray) steps = lit_shrink_steps(test, LIT_STEP_STATEMENT, LIT_STEP_POINTER);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(LitShrinkStep));
    g_autoptr(LitSubject) escaped = NULL;
    guint weight = weight_of(test, pattern);
    for (guint s = steps->len; s-- > 0 && weight > 0 && lit_judge_has_time(judge);) {
        const LitShrinkStep *step = &g_array_index(steps, LitShrinkStep, s);
        g_autoptr(LitTest) next = lit_shrink_further(test, taken, step);
        guint next_weight = next ? weight_of(next, pattern) : weight;
        LitSubject *subject = next_weight < weight ? lit_judge_admit(judge, g_steal_pointer(&next), FALSE) : NULL;
        if (!subject)
            continue;
        g_clear_pointer(&escaped, lit_subject_free);
        escaped = subject;
        weight = next_weight;
        g_array_append_vals(taken, step, 1);
    }
    return weight ? NULL : g_steal_pointer(&escaped);
}

LitSubject *lit_failure_without(const LitReducer *reducer, const LitSubject *failure, const char *pattern)
{
    g_auto(LitJudge) judge = lit_judge_new(reducer, failure);
    g_autoptr(LitTest) test = lit_judge_question(&judge, failure->entry->test, failure->result);
    g_autoptr(LitSubject) escaped = test ? escape(&judge, test, pattern) : NULL;
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    if (!escaped)
        return NULL;
    g_ptr_array_add(subjects, escaped);
    lit_judge_run(&judge, subjects);
    return lit_judge_convicts(&judge, escaped) ? g_steal_pointer(&escaped) : NULL;
}
