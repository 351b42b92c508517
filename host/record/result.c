#include "record/result.h"

#include "record/launch.h"

#include <string.h>

const char *const lit_verdict_names[LIT_VERDICTS] = {"pass", "fail", "inconclusive", "racy", "skip", "error"};
const char *const lit_evidence_names[LIT_EVIDENCES] = {NULL, "control", "overlap", "single-thread", "one-outcome"};
static const char *const types[] = {[FALSE] = "progress", [TRUE] = "test"};

/* Far beyond any run, and low enough that the sum of a great many stays a JSON integer. */
static const guint64 most_instances = 1ULL << 53;

static void keep_forbidden(gpointer sum, gconstpointer part)
{
    if (g_strcmp0(*(char *const *)part, lit_class_names[LIT_FORBIDDEN]) == 0)
        lit_set_text(sum, lit_class_names[LIT_FORBIDDEN]);
}

static void merge_outcomes(gpointer sum, gconstpointer part)
{
    GPtrArray *outcomes = *(GPtrArray **)sum;
    const GPtrArray *more = *(GPtrArray *const *)part;
    g_autoptr(GHashTable) by_state = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint o = 0; o < outcomes->len; o++)
        g_hash_table_insert(by_state, ((LitOutcome *)outcomes->pdata[o])->state, outcomes->pdata[o]);
    for (guint o = 0; o < more->len; o++) {
        const LitOutcome *added = more->pdata[o];
        LitOutcome *outcome = g_hash_table_lookup(by_state, added->state);
        if (!outcome) {
            g_ptr_array_add(outcomes, outcome = lit_record_copy(added));
            g_hash_table_insert(by_state, outcome->state, outcome);
            outcome->record.is_changed = TRUE; /* a resumed test counts on */
        } else if (added->count) {
            lit_record_merge(outcome, added);
        }
    }
}

/* A weak driver goes unseen only if it escapes both runs. */
static void multiply_doubts(gpointer sum, gconstpointer part)
{
    *(double *)sum = MIN(1 - (1 - *(double *)sum) * (1 - *(const double *)part), LIT_MAX_CONFIDENCE);
}

/* Progress is saved often, so it has the bulky fields only if a failure must be replayed from it. */
static gboolean is_whole(gconstpointer record)
{
    return ((const LitResult *)record)->is_finished || ((const LitResult *)record)->verdict == LIT_FAIL ||
           ((const LitResult *)record)->verdict == LIT_ERROR;
}

static gboolean is_skip(gconstpointer record)
{
    return ((const LitResult *)record)->verdict == LIT_SKIP;
}

static gboolean has_confidence(gconstpointer record)
{
    const LitResult *result = record;
    return result->record.origin ? json_object_get(result->record.origin, "confidence") != NULL
                                 : result->control != NULL;
}

static gboolean is_sum(gconstpointer record)
{
    return ((const LitResult *)record)->is_sum;
}

static gboolean is_sum_with_errors(gconstpointer record)
{
    return is_sum(record) && ((const LitResult *)record)->errors->len > 0;
}

void lit_result_clear(gpointer record)
{
    LitResult *result = record;
    lit_record_unref(result->run);
    g_free(result->error);
    g_free(result->race);
    g_free(result->deadlock);
    g_free(result->lack);
    g_free(result->unread);
    g_free(result->news);
}

#define RECORD LitOutcome
static const LitField outcome_fields[] = {
    LIT_FIELD("state", state, TEXT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("count", count, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("class", class, TEXT, keep_forbidden),
    LIT_FIELD("launches", launches, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("satisfies", satisfies, FLAG, LIT_KEEP),
    LIT_FIELD("ruled_out", is_ruled_out, FLAG, LIT_KEEP),
    LIT_FIELD("settings", launch, JSON, LIT_KEEP),
    {0},
};
const LitSchema lit_outcome_schema = {.size = sizeof(RECORD), .fields = outcome_fields};
#undef RECORD

#define RECORD LitControlCounts
static const LitField control_fields[] = {
    LIT_FIELD("kind", kind, TEXT, LIT_KEEP),
    LIT_FIELD("instances", instances, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("launches", launches, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("count", count, COUNT, lit_add_counts, LIT_ALWAYS),
    {0},
};
const LitSchema lit_control_schema = {.size = sizeof(RECORD), .fields = control_fields};
#undef RECORD

/* The rules serve a merge of runs, and a resumed test that takes up its saved counts. */
#define RECORD LitResult
static const LitField result_fields[] = {
    LIT_FIELD("type", is_finished, WORD, lit_keep_greater, LIT_WORDS(types)),
    LIT_FIELD("name", name, TEXT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("hash", hash, TEXT, LIT_KEEP),
    LIT_FIELD("family", family, TEXT, LIT_KEEP, LIT_ALWAYS, .otherwise = "other"),
    LIT_FIELD("file", file, TEXT, LIT_KEEP),
    LIT_FIELD("verdict", verdict, WORD, LIT_KEEP, LIT_WORDS(lit_verdict_names)),
    LIT_FIELD("evidence", evidence, WORD, LIT_KEEP, LIT_WORDS(lit_evidence_names)),
    LIT_FIELD("reason", reason, TEXT, LIT_KEEP),
    LIT_FIELD("caveat", caveat, TEXT, LIT_KEEP),
    LIT_FIELD("log", log, TEXT, LIT_KEEP),
    LIT_FIELD("error_settings", error_launch, JSON, LIT_KEEP),
    LIT_FIELD("excluded", excluded, TEXT, LIT_KEEP, .is_written = is_skip),
    LIT_FIELD("unclaimed", unclaimed, TEXTS, LIT_KEEP),
    LIT_FIELD("triable", is_triable, FLAG, LIT_KEEP),
    LIT_FIELD("forbids", forbids, FLAG, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("needs_overlap", needs_overlap, FLAG, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("incomplete", is_incomplete, FLAG, LIT_KEEP),
    LIT_FIELD("hangs", hangs, FLAG, LIT_KEEP),
    LIT_FIELD("instances", instances, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("repeated_instances", repeated, COUNT, lit_add_counts),
    LIT_FIELD("seconds", seconds, REAL, lit_add_reals, LIT_ALWAYS),
    LIT_FIELD("outcomes", outcomes, LIST, merge_outcomes, LIT_ALWAYS, .schema = &lit_outcome_schema),
    LIT_FIELD("gave_up", gave_up, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("launches", launches, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("short_launches", short_launches, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("failing_launches", failing_launches, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("program", program, TEXT, LIT_KEEP),
    LIT_FIELD("overlapping", overlapping, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("meetings", rendezvous, INT, lit_keep_greater, LIT_ALWAYS),
    LIT_FIELD("sightings", sightings, COUNT, lit_add_counts, LIT_ALWAYS),
    LIT_FIELD("confidence", confidence, REAL, multiply_doubts, .is_written = has_confidence),
    LIT_FIELD("chances", chances, COUNT, lit_add_counts),
    LIT_FIELD("rarest_fault", rarest_fault, COUNT, lit_set_by_caller),
    LIT_FIELD("control", control, RECORD, lit_merge_records, .schema = &lit_control_schema),
    LIT_FIELD("threads", threads, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("work_groups", work_groups, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("units", compute_units, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("folded", is_multiplexed, FLAG, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("folds", multiplexings, JSON, lit_add_multiplexings),
    LIT_FIELD("settings", settings, JSON, lit_add_settings, .is_written = is_whole),
    LIT_FIELD("description", description, TEXT, LIT_KEEP, .is_written = is_whole),
    LIT_FIELD("source", source, TEXT, LIT_KEEP, .is_written = is_whole),
    LIT_FIELD("known_bug", known_bug, TEXT, lit_set_by_caller),
    LIT_FIELD("round", round, INT, LIT_KEEP),
    LIT_FIELD("finding", finding, TEXT, LIT_KEEP),
    LIT_FIELD("traits", traits, TEXT, LIT_KEEP),
    LIT_FIELD("reduced", is_reduced, FLAG, LIT_KEEP),
    LIT_FIELD("passing_instances", passing_instances, COUNT, lit_add_counts, .is_written = is_sum),
    LIT_FIELD("errors", errors, TEXTS, lit_unite_texts, .is_written = is_sum_with_errors),
    LIT_FIELD("layout", layout, TEXT, LIT_KEEP),
    {0},
};
static const LitSchema result_schema = {.size = sizeof(RECORD), .fields = result_fields, .clear = lit_result_clear};
#undef RECORD

LitResult *lit_result_new(void)
{
    LitResult *result = lit_record_new(&result_schema);
    result->settings = json_array();
    return result;
}

void lit_result_total(LitResult *result)
{
    result->instances = result->forbidden = result->disputed = 0;
    for (guint o = 0; o < result->outcomes->len; o++) {
        LitOutcome *outcome = result->outcomes->pdata[o];
        outcome->is_forbidden = outcome->count && g_strcmp0(outcome->class, lit_class_names[LIT_FORBIDDEN]) == 0;
        outcome->is_disputed = outcome->count && g_strcmp0(outcome->class, lit_class_names[LIT_DISPUTED]) == 0;
        lit_add_counts(&result->instances, &outcome->count);
        result->disputed += outcome->is_disputed ? outcome->count : 0;
        result->forbidden += outcome->is_forbidden ? outcome->count : 0;
        if (outcome->is_forbidden)
            result->failing_launches = MAX(result->failing_launches, MAX(outcome->launches, 1));
    }
    result->failing_launches = MIN(result->failing_launches, result->forbidden);
}

static int by_state(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const LitOutcome *const *)a)->state, (*(const LitOutcome *const *)b)->state);
}

void lit_result_sort_outcomes(LitResult *result)
{
    g_ptr_array_sort(result->outcomes, by_state);
}

static gboolean is_count(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static const char *damage_of(const LitResult *result, const json_t *json)
{
    const json_t *outcomes = json_object_get(json, "outcomes");
    const json_t *instances = json_object_get(json, "instances");
    if (!result->name || !result->hash)
        return "the test lacks its 'name' or its 'hash'";
    if (outcomes && !json_is_array(outcomes))
        return "the test's 'outcomes' are not a list";
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        if (!outcome->state || !is_count(json_object_get(outcome->record.origin, "count")))
            return "an outcome needs a 'state', and a whole 'count' of 0 or more";
    }
    if (result->instances > most_instances)
        return "the test's counts are too large";
    if (instances && !(is_count(instances) && (guint64)json_integer_value(instances) == result->instances))
        return "the counts of the test's 'outcomes' do not add up to its 'instances'";
    if (result->cause && result->verdict != LIT_BROKEN)
        return "the test has a 'cause', but is not broken";
    if (lit_result_is_audit(result) && result->outcomes->len)
        return "an audited test has no 'outcomes'";
    return result->verdict == LIT_VERDICTS ? "the test has no known 'verdict'" : NULL;
}

static void settle_verdict(LitResult *result)
{
    result->verdict = result->forbidden ? LIT_FAIL : result->verdict;
    if (result->verdict != LIT_PASS || result->evidence == LIT_EVIDENCES)
        result->evidence = LIT_NO_EVIDENCE;
}

static void read_judgement(LitResult *result)
{
    settle_verdict(result);
    if (lit_result_is_audit(result) && result->verdict == LIT_BROKEN && !(result->cause && *result->cause))
        lit_set_text(&result->cause, LIT_NO_CAUSE);
    guint64 passing = result->is_sum ? MIN(result->passing_instances, result->instances) : result->instances;
    result->passing_instances = result->verdict == LIT_PASS ? passing : 0;
    if (result->verdict == LIT_ERROR || (result->verdict == LIT_FAIL && result->reason && !lit_result_is_audit(result)))
        result->error = g_strdup(result->reason ? result->reason : "no reason is recorded");

    g_autoptr(GPtrArray) listed = result->errors;
    result->errors = g_ptr_array_new_with_free_func(g_free);
    if (result->error)
        g_ptr_array_add(result->errors, g_strdup(result->error));
    lit_unite_texts(&result->errors, &listed);
}

LitResult *lit_result_read(json_t *saved, const LitRun *run, GError **error)
{
    g_autoptr(json_t) json = lit_json_upgraded(saved);
    g_autoptr(LitResult) result = lit_record_read(run->is_audit ? &lit_audit_result_schema : &result_schema, json);
    result->run = lit_record_ref(run);
    result->forbids = !json_is_false(json_object_get(json, "forbids"));
    result->needs_overlap = !run->is_audit && lit_json_needs_overlap(json);
    result->is_sum = json_object_get(json, "passing_instances") != NULL;
    lit_result_total(result);
    const char *damage = damage_of(result, json);
    if (damage && !LIT_REFUSE(error, DAMAGED, "%s", damage))
        return NULL;
    read_judgement(result);
    return g_steal_pointer(&result);
}

static void add_parts(LitResult *sum, const GPtrArray *parts, const LitResult *best)
{
    sum->is_sum = TRUE;
    g_ptr_array_set_size(sum->errors, 0);
    for (guint p = 0; p < parts->len; p++) {
        const LitResult *part = parts->pdata[p];
        if (part == best)
            lit_unite_texts(&sum->errors, &best->errors);
        else
            lit_record_merge(sum, part);
        /* A known bug in one run must not cover something else in another. */
        if ((part->verdict == LIT_FAIL || part->verdict == LIT_ERROR) && !part->known_bug)
            lit_set_text(&sum->known_bug, NULL);
    }
    lit_result_sort_outcomes(sum);
    lit_result_total(sum);
    settle_verdict(sum);
    sum->rarest_fault = sum->rarest_fault || sum->chances ? lit_result_rarest_fault(sum) : 0;
}

LitResult *lit_result_sum(const GPtrArray *parts, const LitResult *best, const LitRun *run, GError **error)
{
    const char *layout = lit_result_layout(best);
    gboolean has_own_layout = layout && g_strcmp0(layout, run->layout) != 0;
    if (parts->len == 1 && !has_own_layout)
        return lit_record_ref(best);
    g_autoptr(json_t) json = json_copy(best->record.origin);
    if (has_own_layout)
        json_object_set_new(json, "layout", json_string(layout));
    g_autoptr(LitResult) sum = lit_result_read(json, run, error);
    if (sum && parts->len > 1)
        add_parts(sum, parts, best);
    gboolean ok = sum && (sum->instances <= most_instances || LIT_REFUSE(error, DAMAGED, "its counts are too large"));
    return ok ? g_steal_pointer(&sum) : NULL;
}

gboolean lit_result_is_unclaimed(const LitResult *result)
{
    return result->unclaimed->len > 0;
}

const char *lit_result_layout(const LitResult *result)
{
    return result->layout ? result->layout : result->run->layout;
}

const LitOutcome *lit_result_outcome(const LitResult *result, const char *state)
{
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        if (outcome->count > 0 && strcmp(outcome->state, state) == 0)
            return outcome;
    }
    return NULL;
}

GStrv lit_result_symptoms(const LitResult *result)
{
    if (result->cause)
        return g_strsplit(result->cause, LIT_CAUSE_SEPARATOR, -1);
    g_autoptr(GStrvBuilder) states = g_strv_builder_new();
    for (guint o = 0; o < result->outcomes->len; o++)
        if (((const LitOutcome *)result->outcomes->pdata[o])->is_forbidden)
            g_strv_builder_add(states, ((const LitOutcome *)result->outcomes->pdata[o])->state);
    return g_strv_builder_end(states);
}

gboolean lit_result_shows(const LitResult *result, const char *symptom)
{
    g_auto(GStrv) causes = result->cause ? lit_result_symptoms(result) : NULL;
    return causes ? g_strv_contains((const char *const *)causes, symptom) : lit_result_outcome(result, symptom) != NULL;
}

gboolean lit_hash_starts_with(const char *hash, const char *word)
{
    return strlen(word) >= 8 && g_str_has_prefix(hash, word);
}
