/* run_resume.h: what a run's file already holds. A zeroed Past is that of a run which starts afresh. */
#pragma once

#include "cli/run_output.h"
#include "record/read.h"

typedef struct {
    LitResultFile *file;
    const LitSavedRun *run;
    GHashTable *tests; /* LitSubject to LitSavedTest */
    json_t *resume;    /* the record to go on with; NULL if the run is finished */
} Past;

/* Reads the output's file, and drops a cut last line. From then on the output has the saved `run` record, and writes
 * nothing to the file. Complains unless it returns EXIT_CLEAN; a file that is refused stays as it is. */
ExitStatus past_recall(Past *past, Output *out, const GPtrArray *subjects);
void past_clear(Past *past);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Past, past_clear)

/* NULL if the file has no record of the test. */
const LitSavedTest *past_test(const Past *past, const LitSubject *subject);

/* Counts the saved incidents and time, and lets the output write again unless the run is finished. */
void past_end_recall(const Past *past, Output *out);
