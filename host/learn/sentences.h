/* sentences.h: the words of a lesson on standard output, for someone who knows nothing of verdicts and evidence. */
#pragma once

#include "learn/table.h"

/* A paragraph, and an empty line. One that starts with "- " is indented as an item of a list. */
void lit_lesson_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "name (platform)", on one line of modest length. The platform may be empty. */
char *lit_device_label(const char *name, const char *platform, gboolean is_simulated);

/* A few words to follow a claim: "bad outcome: allowed", "a data race". */
const char *lit_answer_phrase(LitAnswer answer);

/* The model's answer to an experiment's question. The prediction is LIT_ANSWER_NO_CONDITION if none was made. */
void lit_answer_print(LitAnswer answer, LitAnswer prediction);

/* What each device of the table showed, and what that proves. `unseen` may be NULL, or says why a real device may not
 * show the outcome though it is not forbidden. */
void lit_observations_print(const LitLessonTable *table, const char *unseen);
