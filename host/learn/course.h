/* course.h: takes a learner through lessons on the terminal, step by step. */
#pragma once

#include "campaign/runner.h"
#include "suite/lesson.h"

typedef struct {
    const GPtrArray *lessons;     /* LitLesson */
    guint first, end;             /* those to teach */
    LitRunner *own, *simulated;   /* each with its device chosen, or NULL */
    const char *no_simulator;     /* why there is none, or NULL */
    const LitResultFile *results; /* another machine's, or NULL */
} LitCourse;

/* Returns early if the learner quits or interrupts, or if nobody reads the output any longer. The gate is closed only
 * by a forbidden outcome, an error or an interruption. */
LitGate lit_course_teach(const LitCourse *plan);

void lit_lessons_print(const GPtrArray *lessons);
json_t *lit_lesson_record(const LitLesson *lesson);
