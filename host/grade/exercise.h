/* exercise.h: a broken test and what its repair must do. In a course, exercises/NN-NAME.txt has the task, and
 * exercises/NN-NAME.litmus the test, whose own condition is the outcome to forbid. docs/teaching.md has the format. */
#pragma once

#include "grade/demand.h"
#include "suite/course_folder.h"

typedef struct {
    int number; /* that of the lesson which it follows */
    char *name, *title;
    GPtrArray *task;  /* char *: paragraphs, of which the last says what may be changed */
    GPtrArray *hints; /* char * */
    LitTest *test;
    gboolean is_rewrite; /* more than the synchronisation may change */
    GPtrArray *demands;  /* LitDemand, in the order in which they are judged. The last is minimality */
    char *course_option;
} LitExercise;

/* LitExercise, by number; there may be none. One that is malformed or unsound is an error with its file and line. */
GPtrArray *lit_exercises_load(const LitCourseFolder *folder, GError **error);

/* NULL if there is none. */
const LitExercise *lit_exercise_numbered(const GPtrArray *exercises, int number);

/* By number or name. The error suggests another. */
const LitExercise *lit_exercise_find(const GPtrArray *exercises, const char *word, GError **error);

/* The caller owns each text. */
char *lit_exercise_file(const LitExercise *exercise);                         /* "lock.litmus" */
char *lit_exercise_start(const LitExercise *exercise);                        /* the test, with the task in a comment */
char *lit_exercise_command(const LitExercise *exercise, const char *command); /* "litmus grade 4" */

/* soundness.c: fails if the test is right as it is, or if no repair could be. `task` is the source of the .txt file. */
gboolean lit_exercise_is_sound(const LitExercise *exercise, const LitSource *task, GError **error);
