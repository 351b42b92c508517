/* course.h: takes a learner through lessons on the terminal, step by step. */
#pragma once

#include "grade/exercise.h"
#include "learn/experiment.h"

typedef struct {
    const LitCourseFolder *folder;
    const GPtrArray *lessons;   /* LitLesson, which have passed lit_lessons_check */
    const GPtrArray *exercises; /* LitExercise */
    guint first, end;           /* those to teach */
} LitCourse;

/* Returns early if the learner quits or interrupts, or if nobody reads the output any longer. */
void lit_course_teach(const LitCourse *plan, LitLab *lab);

void lit_lessons_print(const LitCourse *course);
json_t *lit_lesson_record(const LitLesson *lesson);
