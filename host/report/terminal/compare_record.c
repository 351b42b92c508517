/* A comparison as data: its rows and its record. */
#include "report/terminal/compare.h"

#include "explain/race_text.h"
#include "record/write.h"
#include "syntax/hash.h"

#include <string.h>

const char *const lit_compare_side_names[2] = {"A", "B"};

static void row_clear(gpointer data)
{
    g_free(((LitCompareRow *)data)->outcome.state);
}

static int by_state(gconstpointer a, gconstpointer b)
{
    return strcmp(((const LitCompareRow *)a)->outcome.state, ((const LitCompareRow *)b)->outcome.state);
}

/* `index` leads from a state to 1 + its place among the rows. */
static void add_row(GArray *rows, GHashTable *index, LitContrast outcome)
{
    LitCompareRow row = {.outcome = outcome};
    row.outcome.state = g_strdup(outcome.state);
    g_array_append_val(rows, row);
    g_hash_table_insert(index, row.outcome.state, GUINT_TO_POINTER(rows->len));
}

static void add_counts(GArray *rows, GHashTable *index, const LitComparison *comparison, int side)
{
    const GPtrArray *outcomes = comparison->results[side]->outcomes;
    for (guint o = 0; o < outcomes->len; o++) {
        const LitOutcome *seen = outcomes->pdata[o];
        g_autofree char *state = lit_difference_project(comparison->difference, seen->state);
        if (!g_hash_table_contains(index, state))
            add_row(rows, index, lit_difference_unlisted(comparison->difference, state));
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(index, state)) - 1;
        LitCompareRow *row = &g_array_index(rows, LitCompareRow, place);
        row->counts[side] += seen->count;
        row->forbidden[side] += seen->is_forbidden ? seen->count : 0;
    }
}

GArray *lit_compare_rows(const LitComparison *comparison)
{
    const LitDifference *difference = comparison->difference;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(LitCompareRow));
    g_array_set_clear_func(rows, row_clear);
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint o = 0; o < difference->outcomes->len; o++)
        add_row(rows, index, *(const LitContrast *)difference->outcomes->pdata[o]);
    for (int side = 0; side < 2 && comparison->device && *difference->shared_names; side++)
        add_counts(rows, index, comparison, side);
    g_array_sort(rows, by_state);
    return rows;
}

static json_t *tests_of(const LitComparison *comparison)
{
    json_t *tests = json_array();
    for (int side = 0; side < 2; side++) {
        const LitAnalysis *analysis = comparison->difference->sides[side];
        g_autofree char *hash = lit_test_hash(analysis->test);
        g_autofree char *race = lit_race_text(analysis);
        json_t *result = comparison->device
                             ? lit_json_mark(lit_record_json(comparison->results[side]), comparison->is_simulated)
                             : NULL;
        json_array_append_new(
            tests, json_pack("{ss ss* ss ss sb ss* sb sb so so*}", "name", analysis->test->name, "file",
                             comparison->files[side], "hash", hash, "answer", lit_answer_names[lit_answer(analysis)],
                             "race", race != NULL, "reason", race, "hangs", analysis->hang != NULL, "incomplete",
                             lit_analysis_is_incomplete(analysis), "own_names",
                             lit_json_strings(comparison->difference->own_names[side]), "result", result));
    }
    return tests;
}

static json_t *lines_of(const GArray *changes)
{
    json_t *lines = json_array();
    for (guint c = 0; c < changes->len; c++) {
        const LitChangedLine *change = &g_array_index(changes, LitChangedLine, c);
        json_array_append_new(lines, json_pack("{ss ss so* ss}", "side", lit_compare_side_names[change->side], "part",
                                               change->part, "line", change->line ? json_integer(change->line) : NULL,
                                               "text", change->text));
    }
    return lines;
}

/* A test that did not run has no count, which is not the same as 0. */
static json_t *counts_of(const LitComparison *comparison, const guint64 counts[2])
{
    json_t *pair = comparison->device ? json_array() : NULL;
    for (int side = 0; pair && side < 2; side++)
        json_array_append_new(pair, comparison->results[side]->instances ? json_integer((json_int_t)counts[side])
                                                                         : json_null());
    return pair;
}

static json_t *outcomes_of(const LitComparison *comparison)
{
    const LitDifference *difference = comparison->difference;
    g_autoptr(GArray) rows = lit_compare_rows(comparison);
    json_t *outcomes = json_array();
    for (guint r = 0; r < rows->len; r++) {
        const LitCompareRow *row = &g_array_index(rows, LitCompareRow, r);
        json_array_append_new(outcomes, json_pack("{ss s[ss] sb so* so*}", "state", row->outcome.state, "classes",
                                                  lit_contrast_class(difference, &row->outcome, 0),
                                                  lit_contrast_class(difference, &row->outcome, 1), "differs",
                                                  row->outcome.differs, "counts", counts_of(comparison, row->counts),
                                                  "forbidden", counts_of(comparison, row->forbidden)));
    }
    return outcomes;
}

static json_t *story_of(const LitStory *story)
{
    if (!story)
        return json_null();
    g_autoptr(GPtrArray) sentences = g_ptr_array_new();
    for (guint s = 0; s < story->scenes->len; s++)
        g_ptr_array_extend(sentences, ((const LitScene *)story->scenes->pdata[s])->sentences, NULL, NULL);
    g_ptr_array_extend(sentences, story->notes, NULL, NULL);
    return json_pack("{ss ss so}", "answer", lit_answer_names[story->answer], "headline", story->headline, "sentences",
                     lit_json_texts(sentences));
}

static json_t *reasons_of(const GArray *reasons)
{
    json_t *array = json_array();
    for (guint r = 0; r < reasons->len; r++) {
        const LitReason *reason = &g_array_index(reasons, LitReason, r);
        json_array_append_new(array, json_pack("{ss* s[oo]}", "state", reason->state, "stories",
                                               story_of(reason->stories[0]), story_of(reason->stories[1])));
    }
    return array;
}

json_t *lit_compare_record(const LitComparison *comparison)
{
    const LitDifference *difference = comparison->difference;
    const LitRules *rules = &difference->sides[0]->rules;
    json_t *record =
        json_pack("{ss ss ss* ss* so so so so so}", "type", "compare", "model", rules->model->name, "cl_version",
                  lit_rules_version(*rules), "device", comparison->device, "tests", tests_of(comparison), "lines",
                  lines_of(difference->changes), "shared_names", lit_json_strings(difference->shared_names), "outcomes",
                  outcomes_of(comparison), "reasons", reasons_of(difference->reasons));
    return lit_json_mark(record, comparison->is_simulated);
}
