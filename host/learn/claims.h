/* claims.h: holds what lessons say of their tests against the checker, so that nothing false is taught. */
#pragma once

#include "model/analysis.h"
#include "suite/lesson.h"

/* Each experiment and claim of the LitLesson must be true in every OpenCL version that it speaks of, and each
 * experiment fit to run. An error names the file and the line. Writes each outcome anew, as `check` would. */
gboolean lit_lessons_check(const GPtrArray *lessons, GError **error);

/* Of a step that has passed. The rules are those of `version`, unless the step names one. */
LitAnswer lit_step_answer(const LitLessonStep *step);
LitRules lit_step_rules(const LitLessonStep *step, LitClVersion version);
