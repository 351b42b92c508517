/* exercise_view.h: exercises and grades, on standard output or as records. */
#pragma once

#include "grade/grade.h"
#include "record/result.h"

void lit_exercises_print(const GPtrArray *exercises); /* at least one */

/* The task, and what to do with the file that was written. */
void lit_exercise_print(const LitExercise *exercise, const char *file);

json_t *lit_exercise_record(const LitExercise *exercise);

/* One file that was handed in. */
typedef struct {
    const LitExercise *exercise;
    const char *file;
    const LitGrading *grading; /* NULL if there is an error */
    const GError *error;
    gboolean has_passed;
} LitSubmission;

void lit_submission_print(const LitSubmission *submission);
json_t *lit_submission_record(const LitSubmission *submission);

/* An element of the "expectations" of a record of `check`. */
json_t *lit_ruling_record(const LitDemand *demand, const LitRuling *ruling);
