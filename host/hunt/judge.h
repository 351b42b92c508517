/* judge.h: says whether variations of a failing test fail as it does. The checker goes first, as it is cheaper than a
 * build; then the device gives each enough instances for a failure as rare as the test's. */
#pragma once

#include "hunt/reduce.h"

typedef struct {
    const LitReducer *reducer;
    char *signature; /* of the error that must stay, or the causes of a broken test; NULL for a forbidden outcome */
    gboolean is_broken, is_known; /* by a compiler; and for causes that are all catalogued */
    GPtrArray *like_bugs;         /* the IDs of the catalogued bugs that the test resembles */
    guint64 rarity;               /* instances for each launch that fails */
    guint64 most_rarity;          /* that a step may lead to */
    gint64 wait;                  /* the longest that such a launch has taken to come, on average */
    gboolean is_hang;
    gboolean omits_controls; /* the failure had none. A control is code too, and may break the driver itself */
    gboolean is_certain;     /* the failure does not depend on luck */
    gboolean is_patient;     /* a rejection is to be final */
    GHashTable *rejected;    /* hashes */
} LitJudge;

LitJudge lit_judge_new(const LitReducer *reducer, const LitSubject *subject);
void lit_judge_clear(LitJudge *judge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitJudge, lit_judge_clear)

/* A copy of the test whose condition is the forbidden outcome that the result has most often, or its new one, or which
 * has none. */
LitTest *lit_judge_question(const LitJudge *judge, const LitTest *test, const LitResult *result);

gboolean lit_judge_has_time(const LitJudge *judge);

/* Gives the rejected tests a second, longer hearing. Returns FALSE if that would change nothing. */
gboolean lit_judge_grow_patient(LitJudge *judge);

/* Takes the test, which may be NULL. Returns NULL unless it is worth a run: the device can run it, it is race-free, its
 * condition is still forbidden, and it was not rejected before. It must not come to resemble another catalogued bug,
 * unless `is_same_code`, since the reduction would end at that one. */
LitSubject *lit_judge_admit(const LitJudge *judge, LitTest *test, gboolean is_same_code);

/* How many builds a batch of these subjects takes, as a share of what one batch should. */
double lit_batch_load(const GPtrArray *subjects);

void lit_judge_run(LitJudge *judge, GPtrArray *subjects);
gboolean lit_judge_convicts(const LitJudge *judge, const LitSubject *subject);

/* The subject is now the test to vary. */
void lit_judge_follow(LitJudge *judge, const LitSubject *subject);
