#include "review/known_bugs.h"

#include "review/pattern.h"
#include "text/program_path.h"

#include <string.h>

static gpointer parse_all(gpointer unused G_GNUC_UNUSED)
{
    LitExpectations *expectations = lit_expectations_new();
    for (const LitKnownBug *bug = lit_known_bugs; bug->id; bug++) {
        g_autoptr(GError) error = NULL;
        lit_expectations_parse(expectations, bug->lines, bug->id, TRUE, &error);
        g_assert_no_error(error);
    }
    return expectations;
}

static const LitExpectations *catalogue(void)
{
    static GOnce parsed = G_ONCE_INIT;
    return g_once(&parsed, parse_all, NULL);
}

GPtrArray *lit_known_bugs_like(const LitRun *run, const char *traits, LitExpectKind kind)
{
    GPtrArray *ids = g_ptr_array_new();
    const GArray *entries = catalogue()->entries;
    for (guint e = 0; e < entries->len; e++) {
        const LitExpectation *entry = &g_array_index(entries, LitExpectation, e);
        if (entry->is_like && entry->kind == kind && lit_expectation_is_for(entry, run) &&
            lit_pattern_matches(entry->test, traits) && !g_ptr_array_find(ids, entry->source->name, NULL))
            g_ptr_array_add(ids, entry->source->name);
    }
    return ids;
}

GPtrArray *lit_known_bug_patterns(const LitRun *run, const char *id)
{
    GPtrArray *patterns = g_ptr_array_new_with_free_func(g_free);
    const GArray *entries = catalogue()->entries;
    for (guint e = 0; e < entries->len; e++) {
        const LitExpectation *entry = &g_array_index(entries, LitExpectation, e);
        if (entry->is_like && lit_expectation_is_for(entry, run) && strcmp(entry->source->name, id) == 0)
            g_ptr_array_add(patterns, g_strdup(entry->test));
    }
    return patterns;
}

gboolean lit_known_bug_may_hang(const char *id)
{
    const GArray *entries = catalogue()->entries;
    for (guint e = 0; e < entries->len; e++) {
        const LitExpectation *entry = &g_array_index(entries, LitExpectation, e);
        if (entry->is_like && entry->detail && strstr(entry->detail, "hung while") &&
            strcmp(entry->source->name, id) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean lit_is_known_bug_test(const char *hash)
{
    const GArray *entries = catalogue()->entries;
    for (guint e = 0; e < entries->len; e++)
        if (lit_hash_starts_with(hash, g_array_index(entries, LitExpectation, e).test))
            return TRUE;
    return FALSE;
}

const char *lit_known_bug_of(const LitResult *test)
{
    if (test->verdict != LIT_FAIL && test->verdict != LIT_ERROR)
        return NULL;
    const LitExpectations *bugs = catalogue();
    const LitExpectation *entry = test->error ? lit_expectation_of(bugs, test, LIT_EXPECT_ERROR, test->error) : NULL;
    if (test->error && !entry)
        return NULL;
    g_auto(GStrv) symptoms = lit_result_symptoms(test);
    for (char **symptom = symptoms; *symptom; symptom++) {
        entry = lit_expectation_of(bugs, test, LIT_EXPECT_FAIL, *symptom);
        if (!entry)
            return NULL;
    }
    return entry ? entry->source->name : NULL;
}

const char *lit_known_bug_with_cause(const LitResult *broken, const char *cause)
{
    const LitExpectation *entry = lit_expectation_of(catalogue(), broken, LIT_EXPECT_FAIL, cause);
    return entry ? entry->source->name : NULL;
}

const char *lit_known_bug_title(const char *id)
{
    const LitKnownBug *bug = lit_known_bugs;
    while (bug->id && strcmp(bug->id, id) != 0)
        bug++;
    return bug->title;
}

char *lit_bug_folder(void)
{
    static const char *const from_program[] = {LIT_DOCS_FROM_BIN, "../.." /* out of build/bin */};
    g_autofree char *current = g_get_current_dir();
    g_autofree char *here = g_strconcat(current, "/", NULL);
    for (size_t p = 0; p < G_N_ELEMENTS(from_program); p++) {
        g_autofree char *path = g_build_filename(from_program[p], LIT_BUGS_FOLDER, NULL);
        g_autofree char *folder = lit_path_beside_program(path);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR))
            return g_filename_display_name(folder + (g_str_has_prefix(folder, here) ? strlen(here) : 0));
    }
    return g_strdup(LIT_BUGS_FOLDER);
}
