#include "campaign/never_lines.h"

#include "suite/builtin.h"
#include "suite/lesson.h"
#include "suite/suggest.h"
#include "syntax/hash.h"
#include "text/typed.h"

#include <string.h>

static gboolean may_be_hash(const char *word)
{
    return lit_hash_starts_with(word, word) && !word[strspn(word, "0123456789abcdef")];
}

/* The first of the LitEntry that a line with this word would name, or NULL. */
static const LitEntry *find_named(const GPtrArray *entries, const char *word)
{
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        g_autofree char *hash = may_be_hash(word) ? lit_test_hash(entry->test) : g_strdup("");
        if (g_pattern_match_simple(word, entry->test->name) || lit_hash_starts_with(hash, word))
            return entry;
    }
    return NULL;
}

/* One file serves a team's runs of many selections. */
static gboolean names_built_in_test(LitCatalogue *catalogue, const char *word)
{
    const char *pattern = may_be_hash(word) ? "*" : word;
    g_autoptr(GPtrArray) tests = lit_lesson_tests(pattern);
    for (LitSuite suite = LIT_CORE_SUITE; suite <= LIT_FULL_SUITE && !find_named(tests, word); suite++)
        g_ptr_array_extend_and_steal(tests, lit_catalogue_tests(catalogue, suite, pattern));
    return find_named(tests, word) != NULL;
}

/* Whether the word, in lower case, is a pattern for the test's name, or is its hash or its file. */
static gboolean is_meant(const LitEntry *entry, const char *word)
{
    g_autofree char *name = lit_loosened(entry->test->name);
    g_autofree char *hash = may_be_hash(word) ? lit_test_hash(entry->test) : g_strdup("");
    g_autofree char *file = g_path_get_basename(entry->file ? entry->file : name);
    g_autofree char *typed_file = g_path_get_basename(word);
    return g_pattern_match_simple(word, name) || lit_hash_starts_with(hash, word) ||
           g_ascii_strcasecmp(file, typed_file) == 0;
}

static char *suggestion_for(const char *word, const GPtrArray *selection, LitCatalogue *catalogue)
{
    enum { MOST_NAMED = 3 };
    static const char is_family[] = "that is a family, and the line takes a test's name, or a pattern for that";
    g_autofree char *loose = lit_loosened(word);
    g_autoptr(GPtrArray) meant = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint e = 0; e < selection->len; e++) {
        const LitEntry *entry = selection->pdata[e];
        if (g_ascii_strcasecmp(loose, entry->family) == 0)
            return g_strdup(is_family);
        if (is_meant(entry, loose))
            g_ptr_array_add(meant, (char *)entry->test->name);
        g_ptr_array_add(names, g_strdup(entry->test->name));
    }
    if (meant->len) {
        g_autofree char *list = lit_either((const char *const *)meant->pdata, MIN(meant->len, MOST_NAMED), "'");
        return g_strdup_printf("did you mean %s?", list);
    }
    lit_catalogue_add_near(catalogue, loose, names);
    if (g_ptr_array_find_with_equal_func(names, word, g_str_equal, NULL))
        return g_strdup(is_family);
    return lit_suggestion(loose, names, "'litmus list' shows the names");
}

static void warn_of_name(const LitJournal *journal, const LitExpectation *line, const GPtrArray *selection,
                         LitCatalogue *catalogue)
{
    if (find_named(selection, line->test) || names_built_in_test(catalogue, line->test))
        return;
    g_autofree char *pasted = lit_pasted_character(line->test);
    g_autofree char *suggestion = suggestion_for(line->test, selection, catalogue);
    lit_note(journal->request, "warning: %s:%u: the 'never' line matches no test, since none is called '%s'%s%s; %s",
             line->source->name, line->line, line->test, pasted ? ", with " : "", pasted ? pasted : "", suggestion);
}

void lit_warn_of_never_lines(const LitJournal *journal, const GPtrArray *selection)
{
    const LitExpectations *expectations = journal->request->expectations;
    const LitDeviceRecord *device = journal->header->device;
    g_autoptr(LitCatalogue) catalogue = lit_catalogue_new();
    for (guint e = 0; expectations && e < expectations->entries->len; e++) {
        const LitExpectation *line = &g_array_index(expectations->entries, LitExpectation, e);
        if (line->kind != LIT_EXPECT_NEVER)
            continue;
        if (lit_expectation_is_for(line, journal->header))
            warn_of_name(journal, line, selection, catalogue);
        else if (lit_expectation_is_nearly_for(line, journal->header))
            lit_note(journal->request,
                     "warning: %s:%u: the 'never' line does not hold here, since the pattern for its device has the "
                     "wrong case or a pasted character; this is '%s', of '%s', driver '%s'",
                     line->source->name, line->line, device->name, device->platform, device->driver);
    }
}
