/* What the first files of format 1 do not say of a test. */
#include "record/result.h"

static gboolean has_text(const json_t *record, const char *key, const char *text)
{
    return g_strcmp0(lit_json_text(record, key), text) == 0;
}

static gboolean source_has(const json_t *record, const char *pattern)
{
    const char *source = lit_json_text(record, "source");
    return source && g_regex_match_simple(pattern, source, 0, 0);
}

gboolean lit_json_needs_overlap(const json_t *record)
{
    const json_t *stated = json_object_get(record, "needs_overlap");
    if (stated)
        return !json_is_false(stated);
    if (lit_json_count(record, "threads") == 1 || has_text(record, "evidence", lit_evidence_names[LIT_BY_ONE_THREAD]))
        return FALSE;
    if (has_text(json_object_get(record, "control"), "kind", "reversed") ||
        source_has(record, "commands\\s+(buffer|svm)\\s*\\("))
        return FALSE;
    return lit_json_count(record, "work_groups") != 1 || !source_has(record, "barrier\\s*\\(");
}

static guint64 count_of(const json_t *record, const char *class)
{
    const json_t *outcomes = json_object_get(record, "outcomes");
    guint64 count = 0;
    for (size_t o = 0; o < json_array_size(outcomes); o++)
        if (has_text(json_array_get(outcomes, o), "class", class))
            count += lit_json_count(json_array_get(outcomes, o), "count");
    return count;
}

/* `overlapping` counts an outcome on which two readings differ, but not one that an incomplete list lacks. A merged
 * record has it for one of its runs alone. */
static gboolean shows_unlisted_outcome(const json_t *record)
{
    if (!json_is_false(json_object_get(record, "forbids")) || !json_object_get(record, "overlapping") ||
        json_object_get(record, "passing_instances"))
        return FALSE;
    guint64 overlapping = lit_json_count(record, "overlapping");
    guint64 disputed = count_of(record, "disputed");
    guint64 weak = count_of(record, "weak");
    return disputed && (overlapping < weak + disputed || overlapping == weak + count_of(record, "interleaved"));
}

json_t *lit_json_upgraded(json_t *record)
{
    gboolean is_old = !json_object_get(record, "needs_overlap");
    if (!is_old || !has_text(record, "verdict", lit_verdict_names[LIT_PASS]) || !shows_unlisted_outcome(record))
        return json_incref(record);
    json_t *copy = json_copy(record);
    json_object_set_new(copy, "incomplete", json_true());
    json_object_set_new(copy, "verdict", json_string(lit_verdict_names[LIT_INCONCLUSIVE]));
    json_object_set_new(copy, "reason", json_string(lit_incomplete_reason));
    json_object_del(copy, "evidence");
    return copy;
}
