/* result.h: what running one test gave, and the one function that turns that into a verdict. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef enum { LIT_PASS, LIT_FAIL, LIT_INCONCLUSIVE, LIT_RACY, LIT_SKIP, LIT_ERROR, LIT_VERDICTS } LitVerdict;
typedef enum { LIT_NO_EVIDENCE, LIT_BY_CONTROL, LIT_BY_OVERLAP, LIT_BY_ONE_THREAD, LIT_EVIDENCES } LitEvidence;

extern const char *const lit_verdict_names[LIT_VERDICTS];
extern const char *const lit_evidence_names[LIT_EVIDENCES];
extern const char lit_incomplete_reason[];

/* Pre-emption on one core gives about one meeting in a launch. */
enum { LIT_MEETINGS_FOR_OVERLAP = 16 };

typedef struct {
    char *state;
    const char *class;
    gboolean is_forbidden;
    gboolean satisfies; /* the condition's proposition */
    guint64 count, launches;
    json_t *settings; /* of the first launch that showed a forbidden outcome */
} LitOutcome;

/* Owns its strings, but for the constant ones, which belong to the test. */
typedef struct {
    const char *name, *hash, *family, *description, *source;
    const char *file; /* NULL for a built-in test */
    int threads, work_groups, units;
    gboolean spans_groups; /* some location is accessed by two work-groups that can run together */
    gboolean forbids;
    gboolean needs_overlap; /* not one thread, commands or barriers in one work-group, which pass on one core too */
    gboolean is_incomplete; /* the list of allowed outcomes may lack some, so no outcome counts as forbidden */
    GStrv unclaimed;        /* the features that it was tried with though the device does not claim them, or NULL */

    char *race, *lack, *error, *log; /* each may be NULL */
    char *excluded;                  /* the link of the expectation that keeps it from being launched, or NULL */
    json_t *program;                 /* the record of the program that first showed a forbidden outcome, or NULL */

    GPtrArray *outcomes; /* LitOutcome, sorted by state */
    guint64 instances, gave_up, launches, short_launches, failing_launches;
    guint64 repeated;    /* instances of launches that repeated a seed */
    guint64 overlapping; /* instances whose outcome needs the threads to overlap */
    guint meetings;      /* the most in one launch */
    double seconds;
    json_t *settings, *folds; /* how many launches had each */

    struct {
        const char *kind;        /* NULL without a twin */
        gboolean fires_anywhere; /* so that its sightings measure nothing */
        guint64 instances, launches;
        guint64 count, sightings; /* the instances and the launches that showed what the test forbids */
    } control;
} LitResult;

typedef struct {
    LitVerdict verdict;
    LitEvidence evidence; /* of a pass */
    const char *reason;   /* for a racy, skipped or inconclusive test and for an error */
} LitJudgement;

LitResult *lit_result_new(void);
void lit_result_free(LitResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitResult, lit_result_free)

guint64 lit_result_forbidden(const LitResult *result);
gboolean lit_result_is_folded(const LitResult *result);
LitEvidence lit_result_evidence(const LitResult *result); /* whatever the verdict */
LitJudgement lit_judge(const LitResult *result);

/* How sure it is that a driver with the twin's weakness would have been caught. */
double lit_result_confidence(const LitResult *result);
#define LIT_MAX_CONFIDENCE 0.999999

/* `type` is "test" or "progress". The latter has the bulky fields only for a failure. */
json_t *lit_result_record(const LitResult *result, const char *type);

/* NULL gives an empty array. */
json_t *lit_json_strings(char *const *strings);
