#include "grade/grade.h"

#include "grade/likeness.h"
#include "syntax/print.h"

#include <string.h>

const char *const lit_mark_names[LIT_MARKS] = {"right", "too-strong", "wrong"};

void lit_grading_free(LitGrading *grading)
{
    g_clear_pointer(&grading->ruling, lit_ruling_free);
    g_free(grading);
}

/* The condition is not trusted in any case. But with another one, `explain` would answer another question. */
static char *tampering(const LitExercise *exercise, const LitTest *test)
{
    const LitTest *original = exercise->test;
    if (strcmp(test->name, original->name) != 0)
        return g_strdup_printf("this test is called '%s', and that of exercise %d is called '%s'", test->name,
                               exercise->number, original->name);
    char *difference = lit_frame_difference(original, test);
    g_autofree char *was = lit_print_condition(original);
    g_autofree char *is = lit_print_condition(test);
    if (difference || g_strcmp0(is, was) == 0)
        return difference;
    return g_strdup_printf("the condition %s; the file must end with '%s'", is ? "has changed" : "is gone", was);
}

LitGrading *lit_grade(const LitExercise *exercise, const LitTest *test, GError **error)
{
    g_autoptr(LitGrading) grading = g_new(LitGrading, 1);
    *grading = (LitGrading){.mark = LIT_MARK_WRONG, .unmet = LIT_DEMAND_SAME_CODE, .ruling = g_new0(LitRuling, 1)};
    grading->ruling->reason = tampering(exercise, test);
    if (grading->ruling->reason)
        return g_steal_pointer(&grading);

    g_autoptr(LitAnalysis) analysis = lit_analyse(test, LIT_DEFAULT_RULES, error);
    for (guint d = 0; d < exercise->demands->len && !grading->ruling->reason; d++) {
        lit_ruling_free(grading->ruling);
        grading->unmet = ((const LitDemand *)exercise->demands->pdata[d])->kind;
        grading->ruling = analysis ? lit_judge_demand(exercise->demands, d, analysis, error) : NULL;
        if (!grading->ruling)
            return NULL;
    }
    if (grading->unmet == LIT_DEMAND_MINIMAL)
        grading->mark = grading->ruling->reason ? LIT_MARK_TOO_STRONG : LIT_MARK_RIGHT;
    return g_steal_pointer(&grading);
}
