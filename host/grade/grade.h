/* grade.h: a student's test against an exercise. The demands come from the exercise alone. */
#pragma once

#include "grade/exercise.h"

typedef enum { LIT_MARK_RIGHT, LIT_MARK_TOO_STRONG, LIT_MARK_WRONG, LIT_MARKS } LitMark;

extern const char *const lit_mark_names[LIT_MARKS];

typedef struct {
    LitMark mark;
    LitDemandKind unmet; /* unless it is right. A changed name, frame or condition counts as other code */
    LitRuling *ruling;   /* likewise */
} LitGrading;

/* Stops at the first demand that is not met. Fails if the test is too big to check. */
LitGrading *lit_grade(const LitExercise *exercise, const LitTest *test, GError **error);
void lit_grading_free(LitGrading *grading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitGrading, lit_grading_free)
