/* course.h: takes a learner through lessons on the terminal, step by step. */
#pragma once

#include "learn/experiment.h"
#include "learn/material.h"

/* Returns early if the learner quits or interrupts, or if nobody reads the output any longer. */
void lit_course_teach(const LitCourse *plan, LitLab *lab);

void lit_lessons_print(const LitCourse *course);
json_t *lit_lesson_record(const LitLesson *lesson);
