#include "review/change.h"

#include "review/exposure.h"

#include <string.h>

const LitChangeInfo lit_change_kinds[LIT_CHANGE_KINDS] = {
    [LIT_NEW_FAILURE] = {"new-failure", "new failure", "New failures", TRUE},
    [LIT_NEW_ERROR] = {"new-error", "new error", "New errors"},
    [LIT_NEW_SKIP] = {"new-skip", "new skip", "New skips"},
    [LIT_KNOWN_FAILURE] = {"known-failure", "known failure", "Known failures", TRUE},
    [LIT_NOT_SEEN] = {"not-seen", "not seen", "Earlier failures not seen", TRUE},
    [LIT_FIXED] = {"fixed", "fixed", "Fixed", TRUE},
    [LIT_LOST_EVIDENCE] = {"lost-evidence", "lost evidence", "Lost evidence"},
    [LIT_CHANGED_TEST] = {"changed-test", "changed test", "Changed tests"},
    [LIT_WEAK_APPEARED] = {"weak-appeared", "weak outcome appeared", "Weak outcomes that appeared", TRUE},
    [LIT_WEAK_VANISHED] = {"weak-vanished", "weak outcome vanished", "Weak outcomes that vanished", TRUE},
    [LIT_RUNS_AGAIN] = {"runs-again", "runs again", "Tests that run again"},
    [LIT_EXCLUDED] = {"excluded", "excluded", "Newly excluded tests"},
    [LIT_ADDED_TEST] = {"added-test", "added test", "Added tests"},
    [LIT_REMOVED_TEST] = {"removed-test", "removed test", "Removed tests"},
};

static const double no_chance = -1;

typedef struct {
    const LitLineage *lineage;
    const LitExpectations *expectations;
    GArray *changes;
    GHashTable *departed; /* by name: the baseline's tests whose hash has no row */
    LitFinding finding;
} Comparison;

/* Takes the detail. */
static void add_change(Comparison *c, LitChangeKind kind, const LitSavedTest *old, double chance, char *detail)
{
    g_array_append_vals(c->changes, &(LitChange){kind, c->finding.station, old, c->finding.test, detail, chance}, 1);
    c->finding.changes |= 1U << kind;
}

static void mark_unresolved(Comparison *c, gboolean is_unresolved)
{
    g_array_index(c->changes, LitChange, c->changes->len - 1).is_unresolved = is_unresolved;
}

static gboolean was_launched(const LitSavedTest *test)
{
    return test && test->verdict != LIT_SKIP && !test->is_unclaimed;
}

static gboolean had_error(const LitSavedTest *test)
{
    return test && (test->verdict == LIT_ERROR || (test->verdict == LIT_FAIL && test->reason));
}

static void add_new_failure(Comparison *c, const LitSavedOutcome *outcome)
{
    const LitSavedTest *old = c->finding.old;
    const char *state = outcome ? outcome->state : "a forbidden outcome";
    c->finding.is_new_failure = c->finding.is_unlisted_failure = TRUE;
    if (!old || old->instances == 0) {
        add_change(c, LIT_NEW_FAILURE, old, no_chance,
                   g_strdup_printf("it showed %s%s", state, c->lineage ? "; the baseline has no instances of it" : ""));
        return;
    }
    double chance =
        lit_chance_of_absence(outcome ? outcome->launches : 1, c->finding.test->instances, lit_fresh_instances(old));
    add_change(c, LIT_NEW_FAILURE, old, chance,
               g_strdup_printf("it showed %s, %s", state,
                               chance <= LIT_SIGNIFICANCE ? "which the baseline ran long enough to have shown"
                                                          : "which is so rare that the baseline may have missed it"));
}

/* Run by run, since a line may be for one machine alone. */
static const LitExpectation *excuse_of_state(const Comparison *c, const char *state)
{
    const LitExpectation *entry = NULL;
    for (guint p = 0; p < c->finding.row->parts->len; p++) {
        const LitSavedTest *part = c->finding.row->parts->pdata[p];
        if (!lit_saved_outcome(part, state))
            continue;
        entry = lit_expects_state(c->expectations, part, state);
        if (!entry)
            break;
    }
    return entry;
}

static const LitExpectation *excuse_of_error(const Comparison *c, const char *reason)
{
    const LitExpectation *entry = NULL;
    for (guint p = 0; p < c->finding.row->parts->len; p++) {
        const LitSavedTest *part = c->finding.row->parts->pdata[p];
        if (g_strcmp0(part->reason, reason) != 0)
            continue;
        entry = lit_expects_error(c->expectations, part, reason);
        if (!entry)
            return NULL;
    }
    return entry ? entry : lit_expects_error(c->expectations, c->finding.test, reason);
}

/* Outcome by outcome, so that a known failure masks no other. */
static void judge_failure(Comparison *c, const LitOpenFailure *open)
{
    const LitSavedTest *test = c->finding.test;
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(test->outcomes, LitSavedOutcome, o);
        const LitExpectation *entry = outcome->is_forbidden ? excuse_of_state(c, outcome->state) : NULL;
        c->finding.link = entry ? entry->link : c->finding.link;
        c->finding.is_unlisted_failure |= outcome->is_forbidden && !entry;
        if (outcome->is_forbidden && !entry && !(open && g_hash_table_contains(open->states, outcome->state))) {
            add_new_failure(c, outcome);
            return;
        }
    }
    if (!open && test->forbidden == 0) {
        add_new_failure(c, NULL);
        return;
    }
    c->finding.is_unlisted_failure |= test->forbidden == 0;
    add_change(c, LIT_KNOWN_FAILURE, open ? open->failure : c->finding.old, no_chance,
               c->finding.is_unlisted_failure
                   ? g_strdup("it failed in the same way before, and no expectation lists it")
                   : g_strconcat("expected: ", c->finding.link, NULL));
    mark_unresolved(c, c->finding.is_unlisted_failure);
}

/* A line may be for the driver that failed, or for tonight's. */
static gboolean is_listed(const Comparison *c, const LitOpenFailure *open)
{
    g_autoptr(GList) states = g_hash_table_get_keys(open->states);
    for (const GList *state = states; state; state = state->next)
        if (!lit_expects_state(c->expectations, open->failure, state->data) &&
            !(c->finding.test && lit_expects_state(c->expectations, c->finding.test, state->data)))
            return FALSE;
    return states != NULL;
}

/* Takes the detail. */
static void add_not_seen(Comparison *c, const LitOpenFailure *open, double chance, char *detail)
{
    add_change(c, LIT_NOT_SEEN, open->failure, chance, detail);
    mark_unresolved(c, !is_listed(c, open));
}

static void judge_absence(Comparison *c, const LitOpenFailure *open)
{
    const LitSavedTest *failure = open->failure;
    guint64 clean = lit_open_failure_clean(open, c->finding.row);
    double chance = lit_open_failure_chance(open, clean);
    GString *detail = g_string_new(NULL);
    g_string_printf(detail,
                    "it failed in %" G_GUINT64_FORMAT " launch%s over %" G_GUINT64_FORMAT
                    " instances, and has had %" G_GUINT64_FORMAT " clean ones since",
                    failure->failing_launches, failure->failing_launches == 1 ? "" : "es", failure->instances, clean);
    if (chance > LIT_SIGNIFICANCE)
        g_string_append_printf(detail, ", of the %" G_GUINT64_FORMAT " that it takes", lit_exposure_needed(failure));
    if (clean == open->clean)
        g_string_append_printf(detail, "; %s %s adds none",
                               c->finding.test->verdict == LIT_PASS ? "with another device or layout, or fewer units, a"
                                                                    : "a verdict of",
                               lit_verdict_names[c->finding.test->verdict]);
    if (chance <= LIT_SIGNIFICANCE)
        add_change(c, LIT_FIXED, failure, chance, g_string_free(detail, FALSE));
    else
        add_not_seen(c, open, chance, g_string_free(detail, FALSE));
}

static void judge_errors(Comparison *c)
{
    LitFinding *finding = &c->finding;
    for (guint e = 0; e < finding->row->errors->len && !finding->unknown_error; e++) {
        const char *reason = finding->row->errors->pdata[e];
        const LitExpectation *entry = excuse_of_error(c, reason);
        finding->unknown_error = entry ? NULL : reason;
        finding->link = entry && !finding->link ? entry->link : finding->link;
    }
    if (finding->unknown_error && !had_error(finding->old))
        add_change(c, LIT_NEW_ERROR, finding->old, no_chance, g_strdup(finding->unknown_error));
}

static void judge_skip(Comparison *c)
{
    LitFinding *finding = &c->finding;
    const LitSavedTest *test = finding->test;
    finding->link = test->excluded;
    if (!was_launched(finding->old))
        return;
    finding->is_new_skip = !test->excluded;
    const char *reason = test->is_unclaimed ? "the device no longer claims what it needs" : test->reason;
    add_change(c, test->excluded ? LIT_EXCLUDED : LIT_NEW_SKIP, finding->old, no_chance,
               g_strdup(test->excluded ? test->excluded
                        : reason       ? reason
                                       : ""));
}

/* Of the weak outcomes that only `with` has, the one that luck explains least. */
static void compare_weak(Comparison *c, LitChangeKind kind, const LitSavedTest *with, const LitSavedTest *without)
{
    const LitSavedOutcome *firmest = NULL;
    for (guint o = 0; o < with->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(with->outcomes, LitSavedOutcome, o);
        if (outcome->count && g_strcmp0(outcome->class, "weak") == 0 && !lit_saved_outcome(without, outcome->state) &&
            (!firmest || outcome->launches > firmest->launches))
            firmest = outcome;
    }
    if (!firmest || without->instances == 0)
        return;
    double chance = lit_chance_of_absence(firmest->launches, lit_fresh_instances(with), lit_fresh_instances(without));
    add_change(c, kind, c->finding.old, chance,
               g_strconcat(firmest->state, chance > LIT_SIGNIFICANCE ? ", so rare that this may be luck" : "", NULL));
}

static void compare_with_old(Comparison *c)
{
    const LitSavedTest *old = c->finding.old;
    const LitSavedTest *test = c->finding.test;
    if (old->verdict == LIT_PASS && (test->verdict == LIT_INCONCLUSIVE || test->verdict == LIT_RACY))
        add_change(c, LIT_LOST_EVIDENCE, old, no_chance,
                   g_strconcat("it passed, and is now ", lit_verdict_names[test->verdict], test->reason ? ": " : NULL,
                               test->reason, NULL));
    if (old->evidence == LIT_BY_CONTROL && test->verdict == LIT_PASS && test->evidence != LIT_BY_CONTROL)
        add_change(c, LIT_LOST_EVIDENCE, old, no_chance, g_strdup("it passed by control, and now no twin fires"));
    if ((!was_launched(old) || old->verdict == LIT_ERROR) && test->verdict != LIT_ERROR)
        add_change(c, LIT_RUNS_AGAIN, old, no_chance,
                   g_strconcat("its verdict is now ", lit_verdict_names[test->verdict], NULL));
    compare_weak(c, LIT_WEAK_APPEARED, test, old);
    compare_weak(c, LIT_WEAK_VANISHED, old, test);
}

static void judge_arrival(Comparison *c)
{
    const LitSavedTest *test = c->finding.test;
    const LitSavedTest *namesake = g_hash_table_lookup(c->departed, test->name);
    g_hash_table_remove(c->departed, test->name);
    add_change(c, namesake ? LIT_CHANGED_TEST : LIT_ADDED_TEST, namesake, no_chance,
               namesake ? g_strdup_printf("its hash was %.12s and is %.12s, so the results are not compared",
                                          namesake->hash, test->hash)
                        : g_strdup(""));
}

static void judge_row(Comparison *c)
{
    const LitSavedTest *test = c->finding.test;
    const LitOpenFailure *open = c->lineage ? g_hash_table_lookup(c->lineage->open, test->hash) : NULL;
    c->finding.old = c->lineage ? g_hash_table_lookup(c->lineage->latest, test->hash) : NULL;
    if (c->lineage && !c->finding.old && !open)
        judge_arrival(c);
    if (!was_launched(test))
        judge_skip(c);
    if (test->is_unclaimed) {
        if (open)
            add_not_seen(c, open, 1, g_strdup("the test was only tried with unclaimed features"));
        return;
    }
    if (test->verdict == LIT_FAIL)
        judge_failure(c, open);
    else if (open)
        judge_absence(c, open);
    judge_errors(c);
    if (c->finding.old && was_launched(test) && test->is_finished)
        compare_with_old(c);
}

static void judge_departures(Comparison *c, const LitStation *station)
{
    c->finding = (LitFinding){station};
    GHashTableIter iter;
    gpointer hash = NULL;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&iter, c->lineage->open); g_hash_table_iter_next(&iter, &hash, &value);)
        if (!g_hash_table_contains(station->by_hash, hash))
            add_not_seen(c, value, 1, g_strdup("the test did not run"));
    /* In an incomplete night, a test without a result may only be late. */
    for (g_hash_table_iter_init(&iter, c->departed);
         !station->gaps->len && g_hash_table_iter_next(&iter, NULL, &value);)
        if (!g_hash_table_contains(c->lineage->open, ((LitSavedTest *)value)->hash))
            add_change(c, LIT_REMOVED_TEST, value, no_chance, g_strdup(""));
}

GArray *lit_find_changes(const LitStation *station, const LitLineage *lineage, const LitExpectations *expectations,
                         GArray *changes)
{
    g_autoptr(GHashTable) departed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GList) olds = lineage ? g_hash_table_get_values(lineage->latest) : NULL;
    for (const GList *old = olds; old; old = old->next)
        if (!g_hash_table_contains(station->by_hash, ((LitSavedTest *)old->data)->hash))
            g_hash_table_insert(departed, (char *)((LitSavedTest *)old->data)->name, old->data);

    Comparison comparison = {lineage, expectations, changes, departed};
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(LitFinding));
    for (guint r = 0; r < station->rows->len; r++) {
        const LitRow *row = station->rows->pdata[r];
        comparison.finding = (LitFinding){station, row, row->test};
        judge_row(&comparison);
        g_array_append_val(findings, comparison.finding);
    }
    if (lineage)
        judge_departures(&comparison, station);
    return findings;
}
