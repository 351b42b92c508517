#include "review/line_notes.h"

#include "text/text.h"

static gboolean names_row(const LitExpectation *entry, const LitRow *row)
{
    for (guint p = 0; p < row->parts->len; p++)
        if (lit_expectation_names(entry, row->parts->pdata[p]))
            return TRUE;
    return FALSE;
}

/* The LitResult of the rows that the line names. */
static GPtrArray *tests_of(const LitExpectation *entry, const GPtrArray *configs)
{
    GPtrArray *tests = g_ptr_array_new();
    for (guint s = 0; s < configs->len; s++) {
        const LitConfiguration *config = configs->pdata[s];
        for (guint r = 0; r < config->rows->len; r++)
            if (names_row(entry, config->rows->pdata[r]))
                g_ptr_array_add(tests, ((const LitRow *)config->rows->pdata[r])->test);
    }
    return tests;
}

static gboolean meets(gconstpointer result, gconstpointer line)
{
    const LitResult *test = result;
    const LitExpectation *entry = line;
    if (entry->kind != LIT_EXPECT_FAIL)
        return entry->kind == LIT_EXPECT_ERROR ? test->errors->len > 0 : test->verdict == LIT_SKIP;
    g_auto(GStrv) symptoms = lit_result_symptoms(test);
    gboolean is_met = test->verdict == LIT_FAIL && !entry->detail;
    for (char **symptom = symptoms; *symptom; symptom++)
        is_met |= lit_expectation_has_detail(entry, *symptom);
    return is_met;
}

/* A test, and an outcome of it, count once however many devices showed them. */
static char *what_it_covers(const GPtrArray *tests, const char *noun)
{
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) outcomes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint t = 0; t < tests->len; t++) {
        const LitResult *test = tests->pdata[t];
        if (test->verdict == LIT_FAIL)
            g_hash_table_add(hashes, test->hash);
        g_auto(GStrv) symptoms = lit_result_symptoms(test);
        for (char **symptom = symptoms; *symptom; symptom++)
            g_hash_table_add(outcomes, g_strconcat(test->cause ? "" : test->hash, " ", *symptom, NULL));
    }
    guint states = g_hash_table_size(outcomes);
    guint failures = g_hash_table_size(hashes);
    return g_strdup_printf("has a line for all %ss, which covers %s %s%s of %s test%s", noun, lit_grouped(states).text,
                           noun, lit_plural(states), lit_grouped(failures).text, lit_plural(failures));
}

/* Or NULL. */
static char *remark_on(const LitExpectation *entry, const GPtrArray *configs)
{
    static const char *const complaints[LIT_EXPECT_KINDS] = {"did not show the expected outcome this time",
                                                             "had no error this time", "was launched all the same"};
    /* A hunt meets a bug by chance. */
    gboolean may_be_unmet = entry->source->is_bug || entry->is_like;
    if (may_be_unmet && !lit_expectation_covers_all(entry))
        return NULL;
    g_autoptr(GPtrArray) tests = tests_of(entry, configs);
    if (g_ptr_array_find_with_equal_func(tests, entry, meets, NULL))
        return lit_expectation_covers_all(entry) ? what_it_covers(tests, entry->is_broken ? "cause" : "outcome") : NULL;
    if (may_be_unmet || (!tests->len && entry->device))
        return NULL;
    if (!tests->len)
        return g_strdup("is not in these results");
    return g_strdup(entry->is_broken ? "is not broken in that way" : complaints[entry->kind]);
}

void lit_note_lines(const LitExpectations *expectations, const GPtrArray *configs, GPtrArray *notes)
{
    for (guint e = 0; e < expectations->entries->len; e++) {
        const LitExpectation *entry = &g_array_index(expectations->entries, LitExpectation, e);
        g_autofree char *remark = remark_on(entry, configs);
        if (remark)
            g_ptr_array_add(notes,
                            g_strdup_printf("%s:%u: %s %s", entry->source->name, entry->line, entry->test, remark));
    }
}
