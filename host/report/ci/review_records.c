#include "report/ci/review_records.h"

#include "record/lines.h"
#include "report/digest.h"

static void add_record(GString *out, const json_t *record)
{
    g_autofree char *line = lit_record_line(record);
    g_string_append(out, line);
}

static void add_records(GString *out, const json_t *records)
{
    for (size_t r = 0; r < json_array_size(records); r++)
        add_record(out, json_array_get(records, r));
}

static json_t *side_of(const LitSavedTest *test)
{
    if (!test)
        return NULL;
    json_t *outcomes = json_array();
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(test->outcomes, LitSavedOutcome, o);
        json_array_append_new(outcomes, json_pack("{ss sI ss*}", "state", outcome->state, "count",
                                                  (json_int_t)outcome->count, "class", outcome->class));
    }
    return json_pack("{ss ss ss* sI so}", "hash", test->hash, "verdict", lit_verdict_names[test->verdict], "evidence",
                     lit_evidence_names[test->evidence], "instances", (json_int_t)test->instances, "outcomes",
                     outcomes);
}

static json_t *change_record(const LitChange *change)
{
    const LitSavedTest *test = change->new ? change->new : change->old;
    return json_pack("{ss ss ss ss ss ss so* so* so*}", "type", "change", "change", lit_change_kinds[change->kind].key,
                     "name", test->name, "hash", test->hash, "device", change->station->title, "detail", change->detail,
                     "chance", change->chance >= 0 ? json_real(change->chance) : NULL, "old", side_of(change->old),
                     "new", side_of(change->new));
}

static json_t *sentences_of(const GPtrArray *sentences)
{
    json_t *array = json_array();
    for (guint s = 0; s < sentences->len; s++)
        json_array_append_new(array, json_string(sentences->pdata[s]));
    return array;
}

static void add_difference(GString *out, const LitReview *review)
{
    json_t *counts = json_object();
    for (guint c = 0; c < review->changes->len; c++) {
        const LitChange *change = &g_array_index(review->changes, LitChange, c);
        const char *key = lit_change_kinds[change->kind].key;
        g_autoptr(json_t) record = change_record(change);
        add_record(out, record);
        json_object_set_new(counts, key, json_integer((json_int_t)lit_json_count(counts, key) + 1));
    }
    g_autofree char *answer = g_strdelimit(g_ascii_strdown(lit_gate_word(review->gate), -1), " ", '-');
    g_autofree char *headline = lit_review_headline(review);
    g_autoptr(GPtrArray) disputes = lit_review_disputes(review);
    g_autoptr(json_t) record =
        json_pack("{ss ss ss so so so so*}", "type", "review", "answer", answer, "headline", headline, "changes",
                  counts, "gaps", sentences_of(review->gaps), "notes", sentences_of(review->notes), "disputed",
                  disputes->len ? sentences_of(disputes) : NULL);
    add_record(out, record);
}

char *lit_json_report(const LitReview *review)
{
    GString *out = g_string_new(NULL);
    for (guint s = 0; s < review->stations->len; s++) {
        const LitStation *station = g_array_index(review->stations, LitStationReview, s).station;
        add_record(out, station->run);
        add_records(out, station->programs);
        for (guint r = 0; r < station->rows->len; r++)
            add_record(out, ((const LitRow *)station->rows->pdata[r])->test->record);
        add_records(out, station->incidents);
        g_autoptr(json_t) summary = lit_summary_record(&station->summary);
        add_record(out, summary);
    }
    add_difference(out, review);
    return g_string_free(out, FALSE);
}

char *lit_json_difference(const LitReview *review)
{
    GString *out = g_string_new(NULL);
    add_difference(out, review);
    return g_string_free(out, FALSE);
}
