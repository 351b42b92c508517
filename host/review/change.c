#include "review/change.h"

#include "review/exposure.h"
#include "review/plain.h"
#include "review/words.h"

const LitChangeInfo lit_change_kinds[LIT_CHANGE_KINDS] = {
    [LIT_NEW_FAILURE] = {"new-failure", "new failure", "New failures", TRUE},
    [LIT_NEW_ERROR] = {"new-error", "new error", "New errors", FALSE},
    [LIT_NEW_SKIP] = {"new-skip", "new skip", "New skips", FALSE},
    [LIT_KNOWN_FAILURE] = {"known-failure", "known failure", "Known failures", TRUE},
    [LIT_NOT_SEEN] = {"not-seen", "not seen", "Earlier failures not seen", TRUE},
    [LIT_FIXED] = {"fixed", "fixed", "Fixed", TRUE},
    [LIT_LOST_EVIDENCE] = {"lost-evidence", "lost evidence", "Lost evidence", FALSE},
    [LIT_CHANGED_TEST] = {"changed-test", "changed test", "Changed tests", FALSE},
    [LIT_WEAK_APPEARED] = {"weak-appeared", "weak outcome appeared", "Weak outcomes that appeared", TRUE},
    [LIT_WEAK_VANISHED] = {"weak-vanished", "weak outcome vanished", "Weak outcomes that vanished", TRUE},
    [LIT_RUNS_AGAIN] = {"runs-again", "runs again", "Tests that run again", FALSE},
    [LIT_EXCLUDED] = {"excluded", "excluded", "Newly excluded tests", FALSE},
    [LIT_ADDED_TEST] = {"added-test", "added test", "Added tests", FALSE},
    [LIT_REMOVED_TEST] = {"removed-test", "removed test", "Removed tests", FALSE},
};

static const double no_chance = -1;

typedef struct {
    const LitHistory *history;
    const LitExpectations *expectations;
    GArray *changes;
    GHashTable *departed; /* by name: the baseline's tests whose hash has no row */
    LitFinding finding;
} Comparison;

/* Takes the detail. */
static void add_change(Comparison *c, LitChangeKind kind, const LitResult *old, double chance, char *detail)
{
    LitChange change = {.kind = kind,
                        .config = c->finding.config,
                        .old = old,
                        .new = c->finding.test,
                        .detail = detail,
                        .chance = chance};
    g_array_append_val(c->changes, change);
    c->finding.changes |= 1U << kind;
}

static void mark_unresolved(Comparison *c, gboolean is_unresolved)
{
    g_array_index(c->changes, LitChange, c->changes->len - 1).is_unresolved = is_unresolved;
}

static gboolean was_launched(const LitResult *test)
{
    return test && test->verdict != LIT_SKIP && !lit_result_is_unclaimed(test);
}

static void add_new_failure(Comparison *c, const LitOutcome *outcome)
{
    const LitResult *old = c->finding.old;
    if (c->finding.test->cause) {
        g_autofree char *before = old && old->cause ? g_strconcat(", and the baseline's cause was: ", old->cause, NULL)
                                  : old ? g_strconcat(", and the baseline's verdict was ", lit_verdict_name(old), NULL)
                                        : NULL;
        add_change(c, LIT_NEW_FAILURE, old, no_chance,
                   g_strconcat("it is broken (", c->finding.test->cause, ")", before, NULL));
        return;
    }
    const char *state = outcome ? outcome->state : "a forbidden outcome";
    if (!old || old->instances == 0) {
        add_change(c, LIT_NEW_FAILURE, old, no_chance,
                   g_strdup_printf("it showed %s%s", state, c->history ? "; the baseline has no instances of it" : ""));
        return;
    }
    double chance =
        lit_chance_of_absence(outcome ? outcome->launches : 1, c->finding.test->instances, lit_fresh_instances(old));
    add_change(c, LIT_NEW_FAILURE, old, chance,
               g_strdup_printf("it showed %s, %s", state,
                               chance <= LIT_SIGNIFICANCE ? "which the baseline ran long enough to have shown"
                                                          : "which is so rare that the baseline may have missed it"));
}

static void add_failure(Comparison *c, const LitOpenFailure *open)
{
    const LitStanding *standing = &c->finding.standing;
    if (standing->is_new_failure) {
        add_new_failure(c, standing->new_outcome);
        return;
    }
    g_autofree char *excuse = lit_standing_excuse(standing);
    const char *failed = lit_words_of(c->finding.test->run)->did_fail;
    add_change(c, LIT_KNOWN_FAILURE, open ? open->failure : c->finding.old, no_chance,
               standing->is_unlisted_failure
                   ? g_strdup_printf("it %s in the same way before, and no expectation lists it", failed)
                   : g_strconcat("expected: ", excuse, NULL));
    mark_unresolved(c, standing->is_unlisted_failure);
}

/* A line may be for the driver that failed, or for tonight's. */
static gboolean is_listed(const Comparison *c, const LitOpenFailure *open)
{
    g_autoptr(GList) states = g_hash_table_get_keys(open->states);
    for (const GList *state = states; state; state = state->next)
        if (!lit_expectation_of(c->expectations, open->failure, LIT_EXPECT_FAIL, state->data) &&
            !(c->finding.test && lit_expectation_of(c->expectations, c->finding.test, LIT_EXPECT_FAIL, state->data)))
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
    const LitResult *failure = open->failure;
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
                               c->finding.test->verdict == LIT_PASS
                                   ? "with another device or layout, or fewer compute units, a"
                                   : "a verdict of",
                               lit_verdict_names[c->finding.test->verdict]);
    if (chance <= LIT_SIGNIFICANCE)
        add_change(c, LIT_FIXED, failure, chance, g_string_free(detail, FALSE));
    else
        add_not_seen(c, open, chance, g_string_free(detail, FALSE));
}

static void judge_mending(Comparison *c, const LitOpenFailure *open)
{
    const LitResult *test = c->finding.test;
    char *detail = g_strdup_printf("it was broken (%s), and its verdict is now %s%s%s", open->failure->cause,
                                   lit_verdict_name(test), test->reason ? ": " : "", test->reason ? test->reason : "");
    if (lit_open_failure_is_fixed(open, c->finding.row))
        add_change(c, LIT_FIXED, open->failure, no_chance, detail);
    else
        add_not_seen(c, open, no_chance, detail);
}

static void judge_skip(Comparison *c)
{
    LitFinding *finding = &c->finding;
    const LitResult *test = finding->test;
    if (!was_launched(finding->old))
        return;
    finding->is_new_skip = !test->excluded;
    const char *reason = lit_result_is_unclaimed(test) ? "the device no longer claims what it needs" : test->reason;
    add_change(c, test->excluded ? LIT_EXCLUDED : LIT_NEW_SKIP, finding->old, no_chance,
               g_strdup(test->excluded ? test->excluded
                        : reason       ? reason
                                       : ""));
}

/* Of the weak outcomes that only `with` has, the one that luck explains least. */
static void compare_weak(Comparison *c, LitChangeKind kind, const LitResult *with, const LitResult *without)
{
    const LitOutcome *firmest = NULL;
    for (guint o = 0; o < with->outcomes->len; o++) {
        const LitOutcome *outcome = with->outcomes->pdata[o];
        if (outcome->count && g_strcmp0(outcome->class, "weak") == 0 && !lit_result_outcome(without, outcome->state) &&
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
    const LitResult *old = c->finding.old;
    const LitResult *test = c->finding.test;
    if (old->verdict == LIT_PASS && (test->verdict == LIT_INCONCLUSIVE || test->verdict == LIT_RACY))
        add_change(c, LIT_LOST_EVIDENCE, old, no_chance,
                   g_strconcat("it ", lit_words_of(test->run)->did_pass, ", and is now ", lit_verdict_name(test),
                               test->reason ? ": " : NULL, lit_plain_reason(test), NULL));
    if (old->evidence == LIT_BY_CONTROL && test->verdict == LIT_PASS && test->evidence != LIT_BY_CONTROL)
        add_change(c, LIT_LOST_EVIDENCE, old, no_chance,
                   g_strdup("a deliberately weakened copy of it went wrong before, and no longer does"));
    gboolean is_read_again = lit_result_is_audit(test) && old->verdict == LIT_UNREAD && test->verdict == LIT_KEPT;
    if ((!was_launched(old) || old->verdict == LIT_ERROR || is_read_again) && test->verdict != LIT_ERROR)
        add_change(c, LIT_RUNS_AGAIN, old, no_chance, g_strconcat("its verdict is now ", lit_verdict_name(test), NULL));
    compare_weak(c, LIT_WEAK_APPEARED, test, old);
    compare_weak(c, LIT_WEAK_VANISHED, old, test);
}

static void judge_arrival(Comparison *c)
{
    const LitResult *test = c->finding.test;
    const LitResult *namesake = g_hash_table_lookup(c->departed, test->name);
    g_hash_table_remove(c->departed, test->name);
    add_change(c, namesake ? LIT_CHANGED_TEST : LIT_ADDED_TEST, namesake, no_chance,
               namesake ? g_strdup_printf("its hash was %.12s and is %.12s, so the results are not compared",
                                          namesake->hash, test->hash)
                        : g_strdup(""));
}

static void judge_row(Comparison *c)
{
    const LitResult *test = c->finding.test;
    const LitOpenFailure *open = c->history ? g_hash_table_lookup(c->history->open, test->hash) : NULL;
    c->finding.old = c->history ? g_hash_table_lookup(c->history->latest, test->hash) : NULL;
    c->finding.standing = lit_standing(test, c->finding.row->parts, open ? open->states : NULL, c->expectations);
    if (c->history && !c->finding.old && !open && !test->round)
        judge_arrival(c);
    if (!was_launched(test))
        judge_skip(c);
    if (lit_result_is_unclaimed(test)) {
        if (open)
            add_not_seen(c, open, 1, g_strdup("the test was only " LIT_UNCLAIMED_CLAUSE));
        return;
    }
    if (test->verdict == LIT_FAIL)
        add_failure(c, open);
    else if (open)
        (lit_result_is_audit(test) ? judge_mending : judge_absence)(c, open);
    if (c->finding.standing.unknown_error && !(c->finding.old && c->finding.old->error))
        add_change(c, LIT_NEW_ERROR, c->finding.old, no_chance, g_strdup(c->finding.standing.unknown_error));
    if (c->finding.old && was_launched(test) && test->is_finished)
        compare_with_old(c);
}

static void judge_departures(Comparison *c, const LitConfiguration *config)
{
    c->finding = (LitFinding){.config = config};
    GHashTableIter iter;
    gpointer hash = NULL;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&iter, c->history->open); g_hash_table_iter_next(&iter, &hash, &value);)
        if (!g_hash_table_contains(config->by_hash, hash))
            add_not_seen(c, value, config->run->is_audit ? no_chance : 1,
                         g_strdup(config->run->is_audit ? "the test was not audited" : "the test did not run"));
    /* In an incomplete night, a test without a result may only be late. */
    for (g_hash_table_iter_init(&iter, c->departed); !config->gaps->len && g_hash_table_iter_next(&iter, NULL, &value);)
        if (!g_hash_table_contains(c->history->open, ((LitResult *)value)->hash))
            add_change(c, LIT_REMOVED_TEST, value, no_chance, g_strdup(""));
}

GArray *lit_find_changes(const LitConfiguration *config, const LitHistory *history, const LitExpectations *expectations,
                         GArray *changes)
{
    g_autoptr(GHashTable) departed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GList) olds = history ? g_hash_table_get_values(history->latest) : NULL;
    for (const GList *old = olds; old; old = old->next)
        if (!g_hash_table_contains(config->by_hash, ((LitResult *)old->data)->hash))
            g_hash_table_insert(departed, ((LitResult *)old->data)->name, old->data);

    Comparison comparison = {
        .history = history, .expectations = expectations, .changes = changes, .departed = departed};
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(LitFinding));
    for (guint r = 0; r < config->rows->len; r++) {
        const LitRow *row = config->rows->pdata[r];
        comparison.finding = (LitFinding){.config = config, .row = row, .test = row->test};
        judge_row(&comparison);
        g_array_append_val(findings, comparison.finding);
    }
    if (history)
        judge_departures(&comparison, config);
    return findings;
}
