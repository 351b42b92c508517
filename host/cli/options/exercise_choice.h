/* exercise_choice.h: the exercise that a command line names, and the values of --expect. Each function complains, and
 * then returns NULL. */
#pragma once

#include "grade/exercise.h"

#define EXERCISES_OPTION(target) TEXT_OPTION("course", target, "Take the exercises in DIR/exercises", "DIR")

/* All LitExercise of the course, which is the built-in one for NULL. Unless `word` is NULL, `*chosen` is one of them.
 */
GPtrArray *select_exercise(const char *course, const char *word, const LitExercise **chosen);

/* LitDemand. `values` may be NULL. */
GPtrArray *parse_demands(char *const *values);
