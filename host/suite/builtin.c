#include "suite/builtin.h"

#include "generate/shapes.h"
#include "suite/suggest.h"
#include "syntax/hash.h"
#include "syntax/parse/parse.h"

#include <string.h>

/* A file or a generated test. */
typedef struct {
    char *family, *name, *text;
    gboolean needs_check, is_rejected, is_only_in_full;
    LitEntry *entry; /* NULL until it is first wanted */
    char *hash;
} Item;

struct LitCatalogue {
    GPtrArray *files, *generated[LIT_FULL_SUITE + 1]; /* Item */
    GHashTable *of_files; /* names and hashes. A file that a suite leaves out still claims its own */
};

static void item_free(gpointer data)
{
    Item *item = data;
    g_free(item->family);
    g_free(item->name);
    g_free(item->text);
    g_free(item->hash);
    g_clear_pointer(&item->entry, lit_entry_unref);
    g_free(item);
}

LitTest *lit_parse_built_in(const char *path, const char *text)
{
    GError *error = NULL;
    LitTest *test = lit_parse_text(path, text, &error);
    g_assert_no_error(error);
    return test;
}

static void add_item(const LitTestSink *sink, const char *family, const char *name, const char *text)
{
    Item item = {.family = g_strdup(family), .name = g_strdup(name), .text = g_strdup(text)};
    item.needs_check = sink->needs_check;
    g_ptr_array_add(sink->data, g_memdup2(&item, sizeof item));
}

static void fill(Item *item, LitTest *test)
{
    item->entry = lit_entry_new(NULL, item->family, test);
    item->hash = lit_test_hash(test);
}

static gboolean belongs(Item *item)
{
    if (!item->entry && !item->is_rejected) {
        g_autoptr(LitTest) test = lit_parse_built_in(item->name, item->text);
        item->is_rejected = item->needs_check && !lit_test_proves_something(test);
        if (!item->is_rejected)
            fill(item, g_steal_pointer(&test));
    }
    return !item->is_rejected;
}

static void read_files(LitCatalogue *catalogue)
{
    if (catalogue->files->len > 0)
        return;
    for (const LitEmbedded *file = lit_embedded_tests; file->path; file++) {
        LitTest *test = lit_parse_built_in(file->path, file->text);
        Item item = {.family = lit_family_of(file->path),
                     .name = g_strdup(test->name),
                     .is_only_in_full = strstr(test->source->text, "\nSuite=full\n") != NULL};
        fill(&item, test);
        g_hash_table_add(catalogue->of_files, item.name);
        g_hash_table_add(catalogue->of_files, item.hash);
        g_ptr_array_add(catalogue->files, g_memdup2(&item, sizeof item));
    }
}

static const GPtrArray *generated_items(LitCatalogue *catalogue, LitSuite suite)
{
    read_files(catalogue);
    if (!catalogue->generated[suite]) {
        catalogue->generated[suite] = g_ptr_array_new_with_free_func(item_free);
        lit_generate_suite(suite, (LitTestSink){.put = add_item, .data = catalogue->generated[suite]});
    }
    return catalogue->generated[suite];
}

static gboolean is_shadowed(const LitCatalogue *catalogue, const char *name_or_hash)
{
    return catalogue && g_hash_table_contains(catalogue->of_files, name_or_hash);
}

static gboolean is_wanted(const Item *item, const char *pattern, GPatternSpec *glob)
{
    return g_pattern_spec_match_string(glob, item->name) || strcmp(pattern, item->family) == 0;
}

static int by_family(gconstpointer a, gconstpointer b)
{
    return lit_family_rank((*(const LitEntry *const *)a)->family) -
           lit_family_rank((*(const LitEntry *const *)b)->family);
}

/* The wanted files of the catalogue, which may be NULL, and each other test that a wanted item gives, once. */
static GPtrArray *collect(const LitCatalogue *catalogue, LitSuite suite, const GPtrArray *items, const char *pattern)
{
    GPtrArray *entries = lit_entries_new();
    g_autoptr(GPatternSpec) glob = g_pattern_spec_new(pattern);
    for (guint f = 0; catalogue && f < catalogue->files->len; f++) {
        const Item *file = catalogue->files->pdata[f];
        if ((suite == LIT_FULL_SUITE || !file->is_only_in_full) && is_wanted(file, pattern, glob))
            g_ptr_array_add(entries, lit_entry_ref(file->entry));
    }
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint c = 0; c < items->len; c++) {
        Item *item = items->pdata[c];
        if (is_wanted(item, pattern, glob) && !is_shadowed(catalogue, item->name) && belongs(item) &&
            !is_shadowed(catalogue, item->hash) && g_hash_table_add(hashes, item->hash))
            g_ptr_array_add(entries, lit_entry_ref(item->entry));
    }
    g_ptr_array_sort(entries, by_family);
    return entries;
}

LitCatalogue *lit_catalogue_new(void)
{
    LitCatalogue *catalogue = g_new0(LitCatalogue, 1);
    catalogue->files = g_ptr_array_new_with_free_func(item_free);
    catalogue->of_files = g_hash_table_new(g_str_hash, g_str_equal);
    return catalogue;
}

void lit_catalogue_free(LitCatalogue *catalogue)
{
    g_hash_table_unref(catalogue->of_files);
    g_ptr_array_unref(catalogue->files);
    for (size_t suite = 0; suite < G_N_ELEMENTS(catalogue->generated); suite++)
        g_clear_pointer(&catalogue->generated[suite], g_ptr_array_unref);
    g_free(catalogue);
}

GPtrArray *lit_catalogue_tests(LitCatalogue *catalogue, LitSuite suite, const char *pattern)
{
    return collect(catalogue, suite, generated_items(catalogue, suite), pattern);
}

GPtrArray *lit_catalogue_files(LitCatalogue *catalogue, const char *pattern)
{
    g_autoptr(GPtrArray) none_generated = g_ptr_array_new();
    read_files(catalogue);
    return collect(catalogue, LIT_FULL_SUITE, none_generated, pattern);
}

void lit_catalogue_add_near(LitCatalogue *catalogue, const char *typed, GPtrArray *names)
{
    const GPtrArray *generated = generated_items(catalogue, LIT_FULL_SUITE);
    const GPtrArray *files = catalogue->files;
    for (guint c = 0; c < files->len + generated->len; c++) {
        gboolean is_file = c < files->len;
        Item *item = is_file ? files->pdata[c] : generated->pdata[c - files->len];
        if (lit_is_near(typed, item->family))
            g_ptr_array_add(names, g_strdup(item->family));
        if (lit_is_near(typed, item->name) && (is_file || (belongs(item) && !is_shadowed(catalogue, item->hash))))
            g_ptr_array_add(names, g_strdup(item->name));
    }
}

GPtrArray *lit_built_in_tests(LitSuite suite, const char *pattern)
{
    g_autoptr(LitCatalogue) catalogue = lit_catalogue_new();
    return lit_catalogue_tests(catalogue, suite, pattern);
}

GPtrArray *lit_generated_tests(LitSuite suite)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(item_free);
    lit_generate_suite(suite, (LitTestSink){.put = add_item, .data = items});
    return collect(NULL, suite, items, "*");
}

GPtrArray *lit_cycle_tests(const char *cycle, const char *name, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(item_free);
    return lit_generate_cycle(cycle, name, (LitTestSink){.put = add_item, .data = items}, error)
               ? collect(NULL, LIT_NO_SUITE, items, "*")
               : NULL;
}
