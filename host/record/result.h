/* result.h: what running one test gave, whether it is running now, was read from a file, or is the sum of several runs.
 * An audit's result is one too, with other words for its verdicts and no counts. docs/records.md explains each field.
 */
#pragma once

#include "record/run.h"

typedef enum { LIT_PASS, LIT_FAIL, LIT_INCONCLUSIVE, LIT_RACY, LIT_SKIP, LIT_ERROR, LIT_VERDICTS } LitVerdict;
typedef enum {
    LIT_NO_EVIDENCE,
    LIT_BY_CONTROL,
    LIT_BY_OVERLAP,
    LIT_BY_ONE_THREAD,
    LIT_BY_ONE_OUTCOME,
    LIT_EVIDENCES
} LitEvidence;

/* An audit's verdicts. */
#define LIT_KEPT LIT_PASS
#define LIT_BROKEN LIT_FAIL
#define LIT_UNREAD LIT_INCONCLUSIVE

extern const char *const lit_verdict_names[LIT_VERDICTS];
extern const char *const lit_audit_verdict_names[LIT_VERDICTS];
extern const char *const lit_evidence_names[LIT_EVIDENCES];

/* Pre-emption on one core gives about one rendezvous in a launch. */
enum { LIT_RENDEZVOUS_FOR_OVERLAP = 16 };
#define LIT_MAX_CONFIDENCE 0.999999

typedef struct {
    LitRecord record;
    char *state, *class; /* a file may lack the class */
    guint64 count, launches;
    gboolean satisfies;                 /* the condition's proposition */
    gboolean is_ruled_out;              /* by the test's `~exists` or `forall` */
    json_t *launch;                     /* the first that showed a forbidden outcome; see launch.h */
    gboolean is_forbidden, is_disputed; /* and seen */
} LitOutcome;

typedef struct {
    LitRecord record;
    char *kind;
    guint64 instances, launches;
    guint64 count; /* of the instances that showed what the test forbids */
} LitControlCounts;

/* An access that a compiler changed. */
typedef struct {
    LitRecord record;
    char *text;
    int thread;
    int line, lifted_line; /* from 1; 0 for an access that was added, or lost */
} LitAlterationRecord;

typedef struct {
    LitRecord record;
    LitRun *run;
    gboolean is_finished; /* a `test` record, and not a `progress` one */

    /* The test. Any other text than these three may be NULL. */
    char *name, *hash, *family;
    char *file, *description, *source;
    int threads, work_groups;
    gboolean forbids;
    gboolean needs_overlap; /* not one thread, commands or barriers in one work-group, which pass on one core too */
    gboolean is_incomplete; /* the list of allowed outcomes may lack some; those that it may lack are disputed */
    gboolean hangs;         /* some execution leaves a thread waiting for ever, so it never passes */
    GPtrArray *unclaimed;   /* the features that it was tried with though the device does not claim them */
    gboolean is_triable;    /* it was skipped, and --try-unclaimed would try it */

    /* What the launches gave. */
    GPtrArray *outcomes; /* LitOutcome */
    guint64 launches, short_launches, failing_launches, gave_up;
    guint64 repeated;          /* instances of launches that repeated a seed */
    guint64 overlapping;       /* instances whose outcome needs the threads to overlap */
    int rendezvous;            /* the most in one launch */
    LitControlCounts *control; /* or NULL */
    guint64 sightings;         /* launches in which the control showed what the test forbids */
    guint64 chances;           /* instances in which, by the thinned control, one weakened thread would have shown */
    double seconds;
    int compute_units;
    json_t *settings, *multiplexings; /* how many launches had each; see launch.h */
    char *program;                    /* the hash of the one that first showed a forbidden outcome, or had the error */
    json_t *error_launch;             /* the launch of the test or its control that had the error, or NULL */
    char *error, *log;                /* an error may also cut a failing test short */
    char *excluded;                   /* the link of the expectation that keeps it from being launched */

    /* What the verdict needs besides. A file has only the verdict. */
    char *race, *deadlock, *lack;
    gboolean spans_groups; /* some location is accessed by two work-groups that have a rendezvous */
    gboolean is_direct;
    gboolean
        is_determined; /* it is direct, and has one outcome, which no overlap of its threads would put to the test */
    gboolean control_fires_anywhere; /* so that its sightings measure nothing */

    /* What an audit found, besides `error`, `log`, `lack` and `race`. */
    gboolean is_kept;
    char *unread, *instruction; /* why, and what was not read */
    char *news;                 /* the reason of a broken test, whose other members follow */
    char *cause;                /* the same for all tests of one fault. Several are joined by LIT_CAUSE_SEPARATOR */
    char *novelty, *outcome;    /* "outcome", "race" or "deadlock"; and a new state, or NULL */
    char *lifted;               /* the text of the lifted test */
    GPtrArray *alterations;     /* LitAlterationRecord: those of the cause */

    /* What follows from the above, once the result is judged or read. */
    LitVerdict verdict;
    LitEvidence evidence; /* of a pass */
    char *reason;         /* of any other verdict; of a run's failure, only its error */
    GPtrArray *errors;    /* the error of each run that had one */
    guint64 instances, forbidden, disputed;
    double confidence;    /* that a driver with the control's weakness would have been caught */
    guint64 rarest_fault; /* of a pass by control: that weakness would have shown if it struck once in so many */
    gboolean is_multiplexed;
    char *caveat;    /* why a sound driver may have its failure, or NULL */
    char *known_bug; /* the ID of the one that accounts for its failure or error; see review/known_bugs.h */

    /* Of a test that a hunt made. */
    int round;           /* from 1; 0 for any other test */
    char *finding;       /* the name of the cause that its failure is put down to */
    char *traits;        /* of that cause's reduced test; NULL if the reduction was cut short */
    gboolean is_reduced; /* it is such a test itself */

    /* Of a sum. */
    gboolean is_sum;
    guint64 passing_instances; /* those of its runs that passed */
    char *layout;              /* where it is not the run's */
} LitResult;

extern const LitSchema lit_outcome_schema, lit_control_schema, lit_alteration_schema;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitResult, lit_record_unref)

#define LIT_CAUSE_SEPARATOR "; "
#define LIT_NO_CAUSE "no one change explains it"

LitResult *lit_result_new(void);
LitResult *lit_audit_result_new(void);
gboolean lit_result_is_audit(const LitResult *result);
const char *lit_verdict_name(const LitResult *result); /* a run's word, or an audit's */

/* Fails, naming the field, if the record is malformed. A forbidden outcome makes it a failure, whatever it says. */
LitResult *lit_result_read(json_t *saved, const LitRun *run, GError **error);

/* Adds up the LitResult of one test in several runs, for which `run` stands. What has no rule, such as the verdict, is
 * that of `best`, which is one of them. Fails if the sums are too large. */
LitResult *lit_result_sum(const GPtrArray *parts, const LitResult *best, const LitRun *run, GError **error);

/* Works out the totals of the outcomes. */
void lit_result_total(LitResult *result);
void lit_result_sort_outcomes(LitResult *result);

gboolean lit_result_is_unclaimed(const LitResult *result);
const char *lit_result_layout(const LitResult *result); /* or NULL */

/* NULL if the test did not show that state. */
const LitOutcome *lit_result_outcome(const LitResult *result, const char *state);

/* What a failure is known by, and excused by: its forbidden states, or the causes of a broken test. */
GStrv lit_result_symptoms(const LitResult *result);
gboolean lit_result_shows(const LitResult *result, const char *symptom);

/* Whether the word is 8 or more of the hash's first digits. */
gboolean lit_hash_starts_with(const char *hash, const char *word);

/* verdict.c: the one function that gives a verdict. Call it after each change to a running test's result. */
void lit_result_judge(LitResult *result);
LitEvidence lit_result_evidence(const LitResult *result); /* whatever the verdict */
guint64 lit_result_rarest_fault(const LitResult *result);
extern const char lit_incomplete_reason[];

/* audit_result.c, for this room. */
extern const LitSchema lit_audit_result_schema;
void lit_result_clear(gpointer record);
void lit_audit_result_judge(LitResult *result);

/* upgrade.c. The second gives a new reference to the record, or to an inconclusive copy if it calls a test that could
 * not fail a pass. */
gboolean lit_json_needs_overlap(const json_t *record);
json_t *lit_json_upgraded(json_t *record);
