#include "record/row.h"

#include <string.h>

LitRow *lit_row_new(void)
{
    LitRow *row = g_new0(LitRow, 1);
    row->errors = g_ptr_array_new();
    row->parts = g_ptr_array_new_with_free_func((GDestroyNotify)lit_saved_test_unref);
    return row;
}

void lit_row_free(LitRow *row)
{
    g_clear_pointer(&row->test, lit_saved_test_unref);
    g_free(row->path);
    g_ptr_array_unref(row->errors);
    g_ptr_array_unref(row->parts);
    g_free(row);
}

/* No pass takes back a failure or an error. */
static int weight_of(const LitSavedTest *test)
{
    static const int verdicts[LIT_VERDICTS] = {
        [LIT_FAIL] = 5, [LIT_ERROR] = 4, [LIT_PASS] = 3, [LIT_RACY] = 2, [LIT_INCONCLUSIVE] = 1};
    return 8 * verdicts[test->verdict] + 4 * !test->is_unclaimed + 2 * (test->evidence == LIT_BY_CONTROL) +
           !test->is_folded;
}

static void add_error(LitRow *row, const char *reason)
{
    if (reason && !g_ptr_array_find_with_equal_func(row->errors, reason, g_str_equal, NULL))
        g_ptr_array_add(row->errors, (char *)reason);
}

void lit_row_add(LitRow *row, LitSavedTest *part, const char *path)
{
    g_ptr_array_add(row->parts, lit_saved_test_ref(part));
    if (part->verdict == LIT_ERROR)
        add_error(row, part->reason ? part->reason : "no reason is recorded");
    else if (part->verdict == LIT_FAIL)
        add_error(row, part->reason);
    const json_t *earlier = json_object_get(part->record, "errors");
    for (size_t e = 0; e < json_array_size(earlier); e++)
        add_error(row, json_string_value(json_array_get(earlier, e)));

    int lead = row->best ? weight_of(part) - weight_of(row->best) : 1;
    if (lead > 0 || (lead == 0 && part->forbidden > row->best->forbidden)) {
        row->best = part;
        g_free(row->path);
        row->path = g_strdup(path);
    }
}

static void add_counts(json_t *sum, const json_t *part, const char *const *keys)
{
    for (const char *const *key = keys; *key; key++) {
        guint64 total = lit_json_count(sum, *key) + lit_json_count(part, *key);
        if (total)
            json_object_set_new(sum, *key, json_integer((json_int_t)MIN(total, G_MAXINT64)));
    }
}

static void add_outcomes(GTree *by_state, const LitSavedTest *part)
{
    for (guint o = 0; o < part->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(part->outcomes, LitSavedOutcome, o);
        json_t *item = json_array_get(json_object_get(part->record, "outcomes"), o);
        json_t *sum = g_tree_lookup(by_state, outcome->state);
        if (!sum) {
            g_tree_insert(by_state, (char *)outcome->state, json_copy(item));
            continue;
        }
        add_counts(sum, item, (const char *[]){"count", "launches", NULL});
        if (outcome->is_forbidden)
            json_object_set_new(sum, "class", json_string("forbidden"));
    }
}

static double number_of(const json_t *record, const char *key)
{
    return json_number_value(json_object_get(record, key));
}

static void add_part(json_t *sum, const LitSavedTest *part)
{
    const json_t *record = part->record;
    add_counts(sum, record,
               (const char *[]){"launches", "short_launches", "repeated_instances", "gave_up", "sightings", NULL});
    add_counts(json_object_get(sum, "control"), json_object_get(record, "control"),
               (const char *[]){"instances", "launches", "count", NULL});
    json_object_set_new(sum, "seconds", json_real(number_of(sum, "seconds") + number_of(record, "seconds")));
    double doubt = (1 - number_of(sum, "confidence")) * (1 - number_of(record, "confidence"));
    if (json_object_get(sum, "confidence"))
        json_object_set_new(sum, "confidence", json_real(MIN(1 - doubt, LIT_MAX_CONFIDENCE)));
    if (part->is_finished)
        json_object_set_new(sum, "type", json_string("test"));
}

/* What cannot be added, such as the settings, is the best part's. */
static json_t *sum_of(const LitRow *row)
{
    json_t *sum = json_copy(row->best->record);
    json_object_set_new(sum, "control", json_copy(json_object_get(sum, "control")));
    g_autoptr(GTree) by_state = g_tree_new((GCompareFunc)strcmp);
    add_outcomes(by_state, row->best);
    guint64 instances = 0;
    guint64 passing_instances = 0;
    guint64 failing_launches = 0;
    for (guint p = 0; p < row->parts->len; p++) {
        const LitSavedTest *part = row->parts->pdata[p];
        instances += part->instances;
        passing_instances += lit_passing_instances(part);
        failing_launches += part->failing_launches;
        /* A known bug in one run must not cover something else in another. */
        if ((part->verdict == LIT_FAIL || part->verdict == LIT_ERROR) && !part->known_bug)
            json_object_del(sum, "known_bug");
        if (part != row->best) {
            add_outcomes(by_state, part);
            add_part(sum, part);
        }
    }
    json_t *outcomes = json_array();
    for (GTreeNode *node = g_tree_node_first(by_state); node; node = g_tree_node_next(node))
        json_array_append_new(outcomes, g_tree_node_value(node));
    json_object_set_new(sum, "outcomes", outcomes);
    json_object_set_new(sum, "instances", json_integer((json_int_t)instances));
    json_object_set_new(sum, "passing_instances", json_integer((json_int_t)passing_instances));
    if (failing_launches)
        json_object_set_new(sum, "failing_launches", json_integer((json_int_t)failing_launches));
    json_t *errors = row->errors->len ? json_array() : NULL;
    for (guint e = 0; e < row->errors->len; e++)
        json_array_append_new(errors, json_string(row->errors->pdata[e]));
    json_object_set_new(sum, "errors", errors);
    return sum;
}

gboolean lit_row_add_up(LitRow *row, json_t *station_run, GError **error)
{
    g_autoptr(json_t) sum = row->parts->len > 1 ? sum_of(row) : json_copy(row->best->record);
    if (row->best->layout && g_strcmp0(row->best->layout, lit_json_text(station_run, "layout")) != 0)
        json_object_set_new(sum, "layout", json_string(row->best->layout));
    row->test = lit_saved_test_new(sum, station_run, error);
    if (!row->test)
        g_prefix_error(error, "%s: cannot add up '%s': ", row->path, row->best->name);
    return row->test != NULL;
}
