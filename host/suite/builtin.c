#include "suite/builtin.h"

#include "derive/shapes.h"
#include "syntax/hash.h"
#include "syntax/parse.h"

#include <string.h>

typedef struct {
    const char *pattern;
    GPtrArray *entries;
    GHashTable *taken; /* names and hashes */
} Collection;

static Collection start(const char *pattern)
{
    return (Collection){pattern, lit_entries_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static gboolean is_wanted(const Collection *c, const char *family, const char *name)
{
    return g_pattern_match_simple(c->pattern, name) || strcmp(c->pattern, family) == 0;
}

static LitTest *parse(const char *path, const char *text)
{
    GError *error = NULL;
    LitTest *test = lit_parse_text(path, text, &error);
    g_assert_no_error(error);
    return test;
}

/* A file that the suite leaves out still claims its name, which must mean one test in every suite. */
static void add_file(Collection *c, const LitEmbedded *file, LitSuite suite)
{
    g_autofree char *family = lit_family_of(file->path);
    g_autoptr(LitTest) test = parse(file->path, file->text);
    g_hash_table_add(c->taken, g_strdup(test->name));
    g_hash_table_add(c->taken, lit_test_hash(test));
    if ((suite == LIT_FULL_SUITE || !strstr(file->text, "\nSuite=full\n")) && is_wanted(c, family, test->name))
        g_ptr_array_add(c->entries, lit_entry_new(NULL, family, g_steal_pointer(&test)));
}

static void add_candidate(const LitCandidate *candidate, gpointer data)
{
    Collection *c = data;
    if (!is_wanted(c, candidate->family, candidate->name) || g_hash_table_contains(c->taken, candidate->name))
        return;
    g_autoptr(LitTest) test = parse(candidate->name, candidate->text);
    if ((!candidate->is_on_probation || lit_test_proves_something(test)) &&
        g_hash_table_add(c->taken, lit_test_hash(test)))
        g_ptr_array_add(c->entries, lit_entry_new(NULL, candidate->family, g_steal_pointer(&test)));
}

static int by_family(gconstpointer a, gconstpointer b)
{
    return lit_family_rank((*(const LitEntry *const *)a)->family) -
           lit_family_rank((*(const LitEntry *const *)b)->family);
}

static GPtrArray *finish(Collection *c)
{
    g_hash_table_unref(c->taken);
    g_ptr_array_sort(c->entries, by_family);
    return c->entries;
}

GPtrArray *lit_built_in_tests(LitSuite suite, const char *pattern)
{
    Collection c = start(pattern);
    for (const LitEmbedded *file = lit_embedded_tests; file->path; file++)
        add_file(&c, file, suite);
    lit_generate_suite(suite, add_candidate, &c);
    return finish(&c);
}

GPtrArray *lit_generated_tests(LitSuite suite)
{
    Collection c = start("*");
    lit_generate_suite(suite, add_candidate, &c);
    return finish(&c);
}

GPtrArray *lit_cycle_tests(const char *cycle, const char *name, GError **error)
{
    Collection c = start("*");
    gboolean ok = lit_generate_cycle(cycle, name, add_candidate, &c, error);
    g_autoptr(GPtrArray) entries = finish(&c);
    return ok ? g_steal_pointer(&entries) : NULL;
}
