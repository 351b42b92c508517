/* resume.h: a run goes on from what its file already holds. */
#pragma once

#include "campaign/journal.h"

/* Takes the place of lit_journal_begin. Drops a cut last line, adds the saved counts to the subjects, and shows the
 * saved records again. From then on the journal has the saved header. A file that is refused stays as it is.
 * `saved`, which may be NULL, gets what the file held, if anything. */
gboolean lit_resume(LitJournal *journal, LitResultFile **saved, GError **error);

/* The test is judged again, since this release may know more of it. A finished one keeps how it ended. */
void lit_subject_restore(LitSubject *subject, const LitResult *saved, const LitResultFile *file);
