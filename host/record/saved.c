#include "record/saved.h"

#include "record/upgrade.h"

#include <string.h>

G_DEFINE_QUARK(lit_read_error, lit_read_error)

/* Far beyond any run, and low enough that the sum of a great many stays a JSON integer. */
static const guint64 most_instances = 1ULL << 53;

gboolean lit_damaged(GError **error, const char *cause)
{
    g_set_error_literal(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED, cause);
    return FALSE;
}

const char *lit_json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

guint64 lit_json_count(const json_t *object, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(object, key));
    return (guint64)MAX(count, 0);
}

gboolean lit_hash_starts_with(const char *hash, const char *word)
{
    return strlen(word) >= 8 && g_str_has_prefix(hash, word);
}

static gboolean is_count(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

/* Returns `length` if the name is not among them. */
static int position_of(const char *name, const char *const *names, int length)
{
    int position = 0;
    while (position < length && g_strcmp0(name, names[position]) != 0)
        position++;
    return position;
}

static gboolean read_verdict(LitSavedTest *test, GError **error)
{
    int verdict = position_of(lit_json_text(test->record, "verdict"), lit_verdict_names, LIT_VERDICTS);
    if (verdict == LIT_VERDICTS)
        return lit_damaged(error, "the test has no known 'verdict'");
    test->verdict = test->forbidden ? LIT_FAIL : (LitVerdict)verdict;
    int evidence = position_of(lit_json_text(test->record, "evidence"), lit_evidence_names, LIT_EVIDENCES);
    test->evidence = test->verdict == LIT_PASS && evidence < LIT_EVIDENCES ? (LitEvidence)evidence : LIT_NO_EVIDENCE;
    return TRUE;
}

static gboolean read_outcomes(LitSavedTest *test, GError **error)
{
    const json_t *outcomes = json_object_get(test->record, "outcomes");
    if (outcomes && !json_is_array(outcomes))
        return lit_damaged(error, "the test's 'outcomes' are not a list");
    for (size_t o = 0; o < json_array_size(outcomes); o++) {
        const json_t *item = json_array_get(outcomes, o);
        LitSavedOutcome outcome = {lit_json_text(item, "state"), lit_json_text(item, "class"),
                                   lit_json_count(item, "count"), lit_json_count(item, "launches")};
        if (!outcome.state || !is_count(json_object_get(item, "count")))
            return lit_damaged(error, "an outcome needs a 'state', and a whole 'count' of 0 or more");
        if (outcome.count > most_instances - test->instances)
            return lit_damaged(error, "the test's counts are too large");
        outcome.is_forbidden = outcome.count > 0 && g_strcmp0(outcome.class, "forbidden") == 0;
        outcome.is_disputed = outcome.count > 0 && g_strcmp0(outcome.class, "disputed") == 0;
        test->instances += outcome.count;
        test->disputed += outcome.is_disputed ? outcome.count : 0;
        if (outcome.is_forbidden) {
            test->forbidden += outcome.count;
            test->failing_launches = MAX(test->failing_launches, MAX(outcome.launches, 1));
        }
        g_array_append_val(test->outcomes, outcome);
    }
    test->failing_launches = MIN(test->failing_launches, test->forbidden);
    const json_t *instances = json_object_get(test->record, "instances");
    if (instances && !(is_count(instances) && (guint64)json_integer_value(instances) == test->instances))
        return lit_damaged(error, "the counts of the test's 'outcomes' do not add up to its 'instances'");
    return TRUE;
}

LitSavedTest *lit_saved_test_new(json_t *saved, json_t *run, GError **error)
{
    g_autoptr(json_t) record = lit_record_upgraded(saved);
    const json_t *device = json_object_get(run, "device");
    const char *family = lit_json_text(record, "family");
    g_autoptr(LitSavedTest) test = g_rc_box_new(LitSavedTest);
    *test = (LitSavedTest){
        json_incref(record),
        json_incref(run),
        .name = lit_json_text(record, "name"),
        .hash = lit_json_text(record, "hash"),
        .family = family ? family : "other",
        .source = lit_json_text(record, "source"),
        .description = lit_json_text(record, "description"),
        .reason = lit_json_text(record, "reason"),
        .log = lit_json_text(record, "log"),
        .excluded = lit_json_text(record, "excluded"),
        .known_bug = lit_json_text(record, "known_bug"),
        .device_name = lit_json_text(device, "name"),
        .platform = lit_json_text(device, "platform"),
        .layout = lit_json_text(json_object_get(record, "layout") ? record : run, "layout"),
        .is_on_cpu = g_strcmp0(lit_json_text(device, "kind"), "cpu") == 0,
        .is_finished = g_strcmp0(lit_json_text(record, "type"), "progress") != 0,
        .is_unclaimed = json_array_size(json_object_get(record, "unclaimed")) > 0,
        .forbids = !json_is_false(json_object_get(record, "forbids")),
        .is_folded = json_is_true(json_object_get(record, "folded")),
        .needs_overlap = lit_record_needs_overlap(record),
        .is_incomplete = json_is_true(json_object_get(record, "incomplete")),
        .failing_launches = lit_json_count(record, "failing_launches"),
        .outcomes = g_array_new(FALSE, FALSE, sizeof(LitSavedOutcome)),
    };
    gboolean ok = ((test->name && test->hash) || lit_damaged(error, "the test lacks its 'name' or its 'hash'")) &&
                  (test->device_name || lit_damaged(error, "the run has no 'device' with a 'name'")) &&
                  read_outcomes(test, error) && read_verdict(test, error);
    return ok ? g_steal_pointer(&test) : NULL;
}

LitSavedTest *lit_saved_test_ref(LitSavedTest *test)
{
    return g_rc_box_acquire(test);
}

static void clear_test(gpointer data)
{
    LitSavedTest *test = data;
    json_decref(test->record);
    json_decref(test->run);
    g_array_unref(test->outcomes);
}

void lit_saved_test_unref(LitSavedTest *test)
{
    g_rc_box_release_full(test, clear_test);
}

guint64 lit_passing_instances(const LitSavedTest *test)
{
    if (test->verdict != LIT_PASS)
        return 0;
    gboolean is_merged = json_object_get(test->record, "passing_instances") != NULL;
    return is_merged ? MIN(lit_json_count(test->record, "passing_instances"), test->instances) : test->instances;
}

const LitSavedOutcome *lit_saved_outcome(const LitSavedTest *test, const char *state)
{
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(test->outcomes, LitSavedOutcome, o);
        if (outcome->count > 0 && strcmp(outcome->state, state) == 0)
            return outcome;
    }
    return NULL;
}
