#include "hunt/admission.h"

#include "hunt/traits.h"
#include "review/known_bugs.h"

enum { ROUNDS_FOR_AN_ERROR = 4 };

static const double most_old_news = 0.2;
static const gint64 time_to_reduce = 2 * G_TIME_SPAN_MINUTE, time_for_a_hang = G_TIME_SPAN_MINUTE;

/* Of the tests that resemble one error. */
typedef struct {
    guint64 passed, failed;
    double credit; /* how many may run */
    gboolean is_in_round;
} Odds;

struct LitAdmission {
    const LitFindings *findings;
    GHashTable *odds; /* by a finding's name */
};

LitAdmission *lit_admission_new(const LitFindings *findings)
{
    LitAdmission admission = {.findings = findings,
                              .odds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return g_memdup2(&admission, sizeof admission);
}

void lit_admission_free(LitAdmission *admission)
{
    g_hash_table_unref(admission->odds);
    g_free(admission);
}

static Odds *odds_named(LitAdmission *admission, const char *name)
{
    if (!g_hash_table_contains(admission->odds, name))
        g_hash_table_insert(admission->odds, g_strdup(name), g_new0(Odds, 1));
    return g_hash_table_lookup(admission->odds, name);
}

/* The Odds of each error, met or catalogued, that the test resembles. */
static GPtrArray *odds_for(LitAdmission *admission, const char *traits)
{
    const LitFindings *findings = admission->findings;
    g_autoptr(GPtrArray) bugs = lit_known_bugs_like(findings->journal->header, traits, LIT_EXPECT_ERROR);
    GPtrArray *odds = g_ptr_array_new();
    for (guint b = 0; b < bugs->len; b++) {
        g_autofree char *name = lit_known_cause_name(bugs->pdata[b]);
        g_ptr_array_add(odds, odds_named(admission, name));
    }
    for (guint c = 0; c < findings->causes->len; c++) {
        const LitHuntFinding *finding = findings->causes->pdata[c];
        if (finding->signature && !finding->bug && lit_cause_pattern_for(finding, traits))
            g_ptr_array_add(odds, odds_named(admission, finding->name));
    }
    return odds;
}

/* An error costs many builds. Until it has shown, the number of tests doubles with each round. */
static gboolean has_credit(LitAdmission *admission, const char *traits)
{
    g_autoptr(GPtrArray) all = odds_for(admission, traits);
    gboolean has_credit = TRUE;
    for (guint o = 0; o < all->len; o++) {
        Odds *odds = all->pdata[o];
        double income =
            (double)(odds->passed + odds->failed + !odds->failed) / (double)MAX(ROUNDS_FOR_AN_ERROR * odds->failed, 1);
        odds->credit = odds->is_in_round ? odds->credit : MIN(odds->credit, 1) + income;
        odds->is_in_round = TRUE;
        has_credit &= odds->credit >= 1;
    }
    for (guint o = 0; o < all->len && has_credit; o++)
        ((Odds *)all->pdata[o])->credit--;
    return has_credit;
}

/* `spare` is the time that old news may still take. */
static gboolean has_time_for(const LitFindings *findings, const char *traits, gint64 spare)
{
    for (LitExpectKind kind = LIT_EXPECT_FAIL; kind <= LIT_EXPECT_ERROR; kind++) {
        g_autoptr(GPtrArray) bugs = lit_known_bugs_like(findings->journal->header, traits, kind);
        for (guint b = 0; b < bugs->len; b++) {
            g_autofree char *name = lit_known_cause_name(bugs->pdata[b]);
            if (!lit_cause_named(findings->causes, name) &&
                spare < (lit_known_bug_may_hang(bugs->pdata[b]) ? time_for_a_hang : 0))
                return FALSE;
        }
    }
    return TRUE;
}

guint lit_admit(LitAdmission *admission, GPtrArray *subjects)
{
    const LitFindings *findings = admission->findings;
    const LitRunRequest *request = findings->journal->request;
    /* Only a whole reduction can tell that a failure is a catalogued bug. Without one it would be reported as new. */
    gint64 reserve = MIN((request->options.deadline - request->start) / 3, time_to_reduce);
    gint64 now = g_get_monotonic_time();
    gint64 spare = MIN(request->options.deadline - reserve - now,
                       (gint64)(most_old_news * (double)(now - request->start)) - findings->old_news_time);
    guint before = subjects->len;
    for (guint s = 0; s < subjects->len;) {
        g_autofree char *traits = lit_all_traits(((const LitSubject *)subjects->pdata[s])->entry->test, TRUE);
        if (has_time_for(findings, traits, spare) && has_credit(admission, traits))
            s++;
        else
            g_ptr_array_remove_index(subjects, s);
    }
    return before - subjects->len;
}

void lit_admission_learn(LitAdmission *admission, const GPtrArray *subjects)
{
    for (guint s = 0; s < subjects->len; s++) {
        const LitSubject *subject = subjects->pdata[s];
        const LitResult *result = subject->result;
        g_autofree char *traits = lit_all_traits(subject->entry->test, TRUE);
        g_autoptr(GPtrArray) all = odds_for(admission, traits);
        for (guint o = 0; o < all->len; o++)
            ((Odds *)all->pdata[o])->passed += result->is_finished && !result->error;
        if (result->finding && result->error)
            odds_named(admission, result->finding)->failed++;
    }
    g_autoptr(GList) all = g_hash_table_get_values(admission->odds);
    for (const GList *odds = all; odds; odds = odds->next)
        ((Odds *)odds->data)->is_in_round = FALSE;
}
