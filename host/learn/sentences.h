/* sentences.h: the words of a lesson, on the terminal and on the site, for someone who knows nothing of verdicts and
 * evidence. The caller owns each `char *` and each array. */
#pragma once

#include "learn/table.h"

/* "your device", "the simulated GPU", "the other device" */
extern const char *const lit_side_names[LIT_SIDES];

/* Prints a paragraph, and an empty line. One that starts with "- " is indented as an item of a list. */
void lit_lesson_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "name (platform)", on one line of modest length. The platform may be empty. */
char *lit_device_label(const char *name, const char *platform, gboolean is_simulated);

/* A few words to follow a claim: "bad outcome: allowed", "a data race". */
const char *lit_answer_phrase(LitAnswer answer);

/* The model's answer to an experiment's question. The prediction is LIT_ANSWER_NO_CONDITION if none was made. */
char *lit_answer_sentence(LitAnswer answer, LitAnswer prediction);

/* The sentences (char *) that go under the table. `names` has one for each side. */
GPtrArray *lit_table_notes(const LitLessonTable *table, const char *const *names);

/* What one side, which must have a result, showed. `operand` is the test as a command takes it. */
char *lit_observation(const LitLessonTable *table, LitSide side, const char *name, const char *operand);

/* That a count of 0 proves nothing; NULL unless a device missed an outcome that it was free to show. `unseen` may be
 * NULL, or says why a real device may miss it. Where a real device missed the bug that was looked for, it is all that
 * is said. */
char *lit_caution(const LitLessonTable *table, const char *unseen);
