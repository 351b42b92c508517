#include "suite/builtin.h"

#include "derive/generate.h"
#include "syntax/hash.h"
#include "syntax/parse.h"

typedef struct {
    GPtrArray *entries;
    GHashTable *hashes;
} Suite;

static void add_test(const char *family, const char *path, const char *text, gpointer data)
{
    Suite *suite = data;
    GError *error = NULL;
    g_autoptr(LitTest) test = lit_parse_text(path, text, &error);
    g_assert_no_error(error);
    if (g_hash_table_add(suite->hashes, lit_test_hash(test)))
        g_ptr_array_add(suite->entries, lit_entry_new(NULL, family, g_steal_pointer(&test)));
}

static int by_family(gconstpointer a, gconstpointer b)
{
    return lit_family_rank((*(const LitEntry *const *)a)->family) -
           lit_family_rank((*(const LitEntry *const *)b)->family);
}

GPtrArray *lit_core_suite(void)
{
    g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Suite suite = {lit_entries_new(), hashes};
    for (const LitEmbedded *file = lit_embedded_tests; file->path; file++) {
        g_autofree char *family = lit_family_of(file->path);
        add_test(family, file->path, file->text, &suite);
    }
    lit_generate_core(add_test, &suite);
    g_ptr_array_sort(suite.entries, by_family);
    return suite.entries;
}
