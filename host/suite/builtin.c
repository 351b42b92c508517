#include "suite/builtin.h"

#include "generate/shapes.h"
#include "suite/suggest.h"
#include "syntax/hash.h"
#include "syntax/parse/parse.h"

#include <string.h>

/* A file or a generated test. */
typedef struct {
    char *family, *name, *text;
    gboolean is_on_probation, is_rejected, is_only_in_full;
    LitEntry *entry; /* NULL until it is first wanted */
    char *hash;
} Card;

struct LitCatalogue {
    GPtrArray *files, *generated[LIT_FULL_SUITE + 1]; /* Card */
    GHashTable *of_files; /* names and hashes. A file that a suite leaves out still claims its own */
};

static void card_free(gpointer data)
{
    Card *card = data;
    g_free(card->family);
    g_free(card->name);
    g_free(card->text);
    g_free(card->hash);
    g_clear_pointer(&card->entry, lit_entry_unref);
    g_free(card);
}

LitTest *lit_parse_built_in(const char *path, const char *text)
{
    GError *error = NULL;
    LitTest *test = lit_parse_text(path, text, &error);
    g_assert_no_error(error);
    return test;
}

static void add_card(const LitGeneratedTest *generated, gpointer cards)
{
    Card card = {g_strdup(generated->family), g_strdup(generated->name), g_strdup(generated->text),
                 generated->is_on_probation};
    g_ptr_array_add(cards, g_memdup2(&card, sizeof card));
}

static void fill(Card *card, LitTest *test)
{
    card->entry = lit_entry_new(NULL, card->family, test);
    card->hash = lit_test_hash(test);
}

static gboolean belongs(Card *card)
{
    if (!card->entry && !card->is_rejected) {
        g_autoptr(LitTest) test = lit_parse_built_in(card->name, card->text);
        card->is_rejected = card->is_on_probation && !lit_test_proves_something(test);
        if (!card->is_rejected)
            fill(card, g_steal_pointer(&test));
    }
    return !card->is_rejected;
}

static void read_files(LitCatalogue *catalogue)
{
    for (const LitEmbedded *file = lit_embedded_tests; file->path; file++) {
        LitTest *test = lit_parse_built_in(file->path, file->text);
        Card card = {lit_family_of(file->path), g_strdup(test->name),
                     .is_only_in_full = strstr(test->source->text, "\nSuite=full\n") != NULL};
        fill(&card, test);
        g_hash_table_add(catalogue->of_files, card.name);
        g_hash_table_add(catalogue->of_files, card.hash);
        g_ptr_array_add(catalogue->files, g_memdup2(&card, sizeof card));
    }
}

static const GPtrArray *generated_cards(LitCatalogue *catalogue, LitSuite suite)
{
    if (catalogue->files->len == 0)
        read_files(catalogue);
    if (!catalogue->generated[suite]) {
        catalogue->generated[suite] = g_ptr_array_new_with_free_func(card_free);
        lit_generate_suite(suite, add_card, catalogue->generated[suite]);
    }
    return catalogue->generated[suite];
}

static gboolean is_shadowed(const LitCatalogue *catalogue, const char *name_or_hash)
{
    return catalogue && g_hash_table_contains(catalogue->of_files, name_or_hash);
}

static gboolean is_wanted(const Card *card, const char *pattern, GPatternSpec *glob)
{
    return g_pattern_spec_match_string(glob, card->name) || strcmp(pattern, card->family) == 0;
}

static int by_family(gconstpointer a, gconstpointer b)
{
    return lit_family_rank((*(const LitEntry *const *)a)->family) -
           lit_family_rank((*(const LitEntry *const *)b)->family);
}

/* The wanted files of the catalogue, which may be NULL, and each other test that a wanted card gives, once. */
static GPtrArray *collect(const LitCatalogue *catalogue, LitSuite suite, const GPtrArray *cards, const char *pattern)
{
    GPtrArray *entries = lit_entries_new();
    g_autoptr(GPatternSpec) glob = g_pattern_spec_new(pattern);
    for (guint f = 0; catalogue && f < catalogue->files->len; f++) {
        const Card *file = catalogue->files->pdata[f];
        if ((suite == LIT_FULL_SUITE || !file->is_only_in_full) && is_wanted(file, pattern, glob))
            g_ptr_array_add(entries, lit_entry_ref(file->entry));
    }
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint c = 0; c < cards->len; c++) {
        Card *card = cards->pdata[c];
        if (is_wanted(card, pattern, glob) && !is_shadowed(catalogue, card->name) && belongs(card) &&
            !is_shadowed(catalogue, card->hash) && g_hash_table_add(hashes, card->hash))
            g_ptr_array_add(entries, lit_entry_ref(card->entry));
    }
    g_ptr_array_sort(entries, by_family);
    return entries;
}

LitCatalogue *lit_catalogue_new(void)
{
    LitCatalogue *catalogue = g_new0(LitCatalogue, 1);
    catalogue->files = g_ptr_array_new_with_free_func(card_free);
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
    return collect(catalogue, suite, generated_cards(catalogue, suite), pattern);
}

void lit_catalogue_add_near(LitCatalogue *catalogue, const char *typed, GPtrArray *names)
{
    const GPtrArray *generated = generated_cards(catalogue, LIT_FULL_SUITE);
    const GPtrArray *files = catalogue->files;
    for (guint c = 0; c < files->len + generated->len; c++) {
        gboolean is_file = c < files->len;
        Card *card = is_file ? files->pdata[c] : generated->pdata[c - files->len];
        if (lit_is_near(typed, card->family))
            g_ptr_array_add(names, g_strdup(card->family));
        if (lit_is_near(typed, card->name) && (is_file || (belongs(card) && !is_shadowed(catalogue, card->hash))))
            g_ptr_array_add(names, g_strdup(card->name));
    }
}

GPtrArray *lit_built_in_tests(LitSuite suite, const char *pattern)
{
    g_autoptr(LitCatalogue) catalogue = lit_catalogue_new();
    return lit_catalogue_tests(catalogue, suite, pattern);
}

GPtrArray *lit_generated_tests(LitSuite suite)
{
    g_autoptr(GPtrArray) cards = g_ptr_array_new_with_free_func(card_free);
    lit_generate_suite(suite, add_card, cards);
    return collect(NULL, suite, cards, "*");
}

GPtrArray *lit_cycle_tests(const char *cycle, const char *name, GError **error)
{
    g_autoptr(GPtrArray) cards = g_ptr_array_new_with_free_func(card_free);
    return lit_generate_cycle(cycle, name, add_card, cards, error) ? collect(NULL, LIT_NO_SUITE, cards, "*") : NULL;
}
