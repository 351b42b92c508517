/* journal.h: everything that a run finds goes through its journal, to the result file, to the totals and to a view. */
#pragma once

#include "campaign/subject.h"
#include "record/read.h"
#include "record/summary.h"
#include "record/write.h"
#include "review/gate.h"

typedef struct LitJournal LitJournal;

/* Shows a run as it goes. The two that return FALSE can no longer be read, and that stops the run. */
typedef struct {
    void (*note)(gpointer data, const char *text);
    void (*begin)(gpointer data, const LitJournal *journal);
    gboolean (*record)(gpointer data, const json_t *record);
    void (*progress)(gpointer data, double share); /* of the current test, from 0 to 1 */
    gboolean (*result)(gpointer data, const LitSubject *subject, const LitStanding *standing);
    void (*end)(gpointer data);
    gpointer data;
} LitRunView;

typedef struct {
    LitRunOptions options;      /* the runner fills in the device and the target */
    LitLayout layout;           /* LIT_LAYOUTS to follow the device */
    gboolean follows_version;   /* the rules take the device's OpenCL version */
    const char *fixed_settings; /* the text of the options', or NULL */
    const char *output;         /* NULL for a new file in the state folder */
    gboolean resumes;
    gboolean fails_fast; /* the run stops at the first result or incident that decides its gate */
    LitShard shard;
    const GPtrArray *labels;             /* LitLabel; may be NULL */
    const LitExpectations *expectations; /* or NULL */
    gboolean is_seed_stated;             /* if not, a hunt that is resumed keeps its own */
    gboolean is_timeout_stated;          /* if not, a replay waits at least as long as its hang did */
    gint64 start;                        /* the monotonic time from which the run counts */
    const LitRunView *view;              /* without one, nothing is shown or saved */
} LitRunRequest;

/* The time per test of a run that only its budget ends. */
#define LIT_UNLIMITED_TIME G_MAXINT64

struct LitJournal {
    const LitRunRequest *request;
    const GPtrArray *subjects; /* LitSubject */
    gboolean is_hunt;          /* it has no subjects of its own, and adopts each when that is done */
    LitJournal *whole;         /* that this is a sample for, or NULL */
    gboolean counts_for_whole;
    LitRun *header;
    LitWriter writer;
    GHashTable *programs;  /* the hashes of those that are saved */
    gboolean is_recalling; /* the records are in the file already */
    gboolean is_device_lost;
    GError *dead_link; /* why, if it is only out of reach */
    gboolean has_failed_fast;
    LitSummary summary; /* `not_run` counts the tests that are still open */
    LitGateCounts counts;
    guint64 clean_instances;      /* of a replay: those in which the failure had a chance */
    const LitResult *saved_error; /* that a replay looks for, or NULL */
    LitGate gate;                 /* at the end */
};

/* Makes the header, and locks the file without writing to it. `selection` has the LitEntry of all shards. */
gboolean lit_journal_open(LitJournal *journal, const GPtrArray *selection, GError **error);
void lit_journal_clear(LitJournal *journal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitJournal, lit_journal_clear)

/* Writes the header, and keeps the tests that the expectations exclude from being launched. */
void lit_journal_begin(LitJournal *journal);

/* Begins a journal that saves and shows nothing, for some tests of a whole. The request gets the whole's expectations.
 */
void lit_journal_begin_sample(LitJournal *part, LitJournal *whole, LitRunRequest *request, const GPtrArray *subjects,
                              gboolean counts);

void lit_journal_add(LitJournal *journal, json_t *record); /* takes it */
void lit_journal_add_program(LitJournal *journal, const LitProgramRecord *program);
void lit_journal_progress(const LitJournal *journal, double share);

/* The result is not final, but must not be lost: a forbidden outcome is new, or a time slice or a minute has passed. */
void lit_journal_save(LitJournal *journal, LitSubject *subject);
void lit_journal_finish(LitJournal *journal, LitSubject *subject);

/* Finishes a subject that was run in a sample. */
void lit_journal_adopt(LitJournal *journal, LitSubject *subject);

/* Counts and shows a result that is finished, and is in the file already. */
void lit_journal_count(LitJournal *journal, const LitSubject *subject);

/* Whether the run fails fast, and this test has shown an outcome to stop at. It is then to be finished as it is. */
gboolean lit_journal_stops_at(const LitJournal *journal, const LitResult *result);

/* Whether the budget is not spent, and nothing has stopped the run. */
gboolean lit_journal_has_time(const LitJournal *journal);

/* Stops the run, as a failure to write its results does. */
void lit_journal_cannot_save(LitJournal *journal, const GError *error);

/* The driver failed, and no one test could be blamed; or the device was lost so often that the run ends. */
void lit_journal_incident(LitJournal *journal, const GError *error, gboolean ends_run);

/* The link to the device was lost. The subject that this cuts off, if any, stays open. */
void lit_journal_link_lost(LitJournal *journal, const GError *error, LitSubject *subject);

/* No link stays up, so the run ends. */
void lit_journal_link_dead(LitJournal *journal, const GError *error);

/* Writes the summary, closes the file, and decides the gate. */
void lit_journal_end(LitJournal *journal);

/* A line for the user, beside the results. */
void lit_note(const LitRunRequest *request, const char *format, ...) G_GNUC_PRINTF(2, 3);
