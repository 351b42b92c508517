/* learn_course.h: takes a learner through lessons, step by step. */
#pragma once

#include "cli/experiment.h"
#include "cli/learn_prompt.h"
#include "record/read.h"
#include "suite/lesson.h"

typedef struct {
    Lab *lab;                     /* NULL to run on the model alone */
    const LitResultFile *results; /* another machine's, or NULL */
    Prompt prompt;
    guint predictions, right_predictions;
    guint absences; /* the experiments that the results lacked */
    gboolean saw_forbidden, saw_trouble;
} Course;

/* Returns early if the learner quits, or if nobody reads the output any longer. */
void course_teach(Course *course, const LitLesson *lesson);

gboolean course_is_over(const Course *course);
