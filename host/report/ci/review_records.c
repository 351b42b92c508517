#include "report/documents.h"

#include "record/write.h"
#include "report/digest.h"

/* Takes the record. */
static void add_record(GString *out, json_t *record, gboolean is_simulated)
{
    g_autofree char *line = lit_json_line(lit_json_mark(record, is_simulated));
    g_string_append(out, line);
    json_decref(record);
}

static void add_records(GString *out, const GPtrArray *records, gboolean is_simulated)
{
    for (guint r = 0; r < records->len; r++)
        add_record(out, lit_record_json(records->pdata[r]), is_simulated);
}

static json_t *side_of(const LitResult *test)
{
    if (!test)
        return NULL;
    if (lit_result_is_audit(test))
        return json_pack("{ss ss ss* ss*}", "hash", test->hash, "verdict", lit_verdict_name(test), "reason",
                         test->reason, "cause", test->cause);
    json_t *outcomes = json_array();
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitOutcome *outcome = test->outcomes->pdata[o];
        json_array_append_new(outcomes, json_pack("{ss sI ss*}", "state", outcome->state, "count",
                                                  (json_int_t)outcome->count, "class", outcome->class));
    }
    return json_pack("{ss ss ss* ss* sI so}", "hash", test->hash, "verdict", lit_verdict_names[test->verdict], "caveat",
                     test->caveat, "evidence", lit_evidence_names[test->evidence], "instances",
                     (json_int_t)test->instances, "outcomes", outcomes);
}

static json_t *change_record(const LitChange *change)
{
    const LitResult *test = change->new ? change->new : change->old;
    return json_pack("{ss ss ss ss ss ss ss so* so* so*}", "type", "change", "change",
                     lit_change_kinds[change->kind].key, "name", test->name, "hash", test->hash, "device",
                     change->config->name, "platform", change->config->device->platform, "detail", change->detail,
                     "chance", change->chance >= 0 ? json_real(change->chance) : NULL, "old", side_of(change->old),
                     "new", side_of(change->new));
}

static void add_difference(GString *out, const LitReview *review)
{
    json_t *counts = json_object();
    for (guint c = 0; c < review->changes->len; c++) {
        const LitChange *change = &g_array_index(review->changes, LitChange, c);
        add_record(out, change_record(change), change->config->device->is_simulated);
    }
    for (LitChangeKind kind = 0; kind < LIT_CHANGE_KINDS; kind++)
        if (lit_review_count(review, kind))
            json_object_set_new(counts, lit_change_kinds[kind].key, json_integer(lit_review_count(review, kind)));
    g_autofree char *answer = g_strdelimit(g_ascii_strdown(lit_gate_word(review->gate), -1), " ", '-');
    g_autofree char *headline = lit_review_headline(review);
    g_autoptr(GPtrArray) disputes = lit_review_disputes(review);
    g_autoptr(GPtrArray) losses = lit_review_losses(review);
    json_t *record = json_pack(
        "{ss ss ss so so so so* so*}", "type", "review", "answer", answer, "headline", headline, "changes", counts,
        "gaps", lit_json_texts(review->gaps), "notes", lit_json_texts(review->notes), "disputed",
        disputes->len ? lit_json_texts(disputes) : NULL, "lost_evidence", losses->len ? lit_json_texts(losses) : NULL);
    add_record(out, record, review->simulated > 0);
}

char *lit_json_report(const LitReview *review)
{
    GString *out = g_string_new(NULL);
    for (guint s = 0; s < review->configs->len; s++) {
        const LitConfiguration *config = g_array_index(review->configs, LitConfigurationReview, s).config;
        gboolean is_simulated = config->device->is_simulated;
        add_record(out, lit_record_json(config->run), is_simulated);
        add_records(out, config->programs, is_simulated);
        for (guint r = 0; r < config->rows->len; r++)
            add_record(out, lit_record_json(((const LitRow *)config->rows->pdata[r])->test), is_simulated);
        add_records(out, config->incidents, is_simulated);
        add_record(out, lit_summary_json(&config->summary), is_simulated);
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
