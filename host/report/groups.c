#include "report/groups.h"

#include "syntax/parse/parse.h"
#include "syntax/uses.h"

#include <string.h>

/* A feature that many more tests use without harm is no lead. */
enum { MOST_TRIED_PER_FAILURE = 10 };

/* What a saved source says of its test. One that cannot be read uses nothing, and is the largest. */
typedef struct {
    GStrv words;
    guint threads, nodes;
} Traits;

static void traits_free(gpointer traits)
{
    g_strfreev(((Traits *)traits)->words);
    g_free(traits);
}

static const Traits *traits_of(GHashTable *by_hash, const LitResult *saved)
{
    Traits *traits = g_hash_table_lookup(by_hash, saved->hash);
    if (traits)
        return traits;
    g_autoptr(LitTest) test = saved->source ? lit_parse_text(saved->name, saved->source, NULL) : NULL;
    traits = g_new(Traits, 1);
    *traits = (Traits){.words = test ? lit_test_uses(test) : g_new0(char *, 1),
                       .threads = test ? (guint)test->n_threads : G_MAXUINT};
    g_autoptr(GPtrArray) nodes = test ? lit_test_nodes(test) : NULL;
    traits->nodes = nodes ? nodes->len : 0;
    g_hash_table_insert(by_hash, saved->hash, traits);
    return traits;
}

static guint count_of(GHashTable *counts, const char *word)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, word));
}

/* How many of the findings use each word. */
static GHashTable *count_words(GHashTable *traits, const GPtrArray *findings)
{
    GHashTable *counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint f = 0; f < findings->len; f++)
        for (char **word = traits_of(traits, ((const LitFinding *)findings->pdata[f])->test)->words; *word; word++)
            g_hash_table_insert(counts, *word, GUINT_TO_POINTER(count_of(counts, *word) + 1));
    return counts;
}

/* The word that many of the failures use, and few other tests: every test uses "global". */
static const char *most_distinctive(GHashTable *failed, GHashTable *tried)
{
    const char *best = NULL;
    double highest = 0;
    g_autoptr(GList) words = g_list_sort(g_hash_table_get_keys(failed), (GCompareFunc)strcmp);
    for (const GList *word = words; word; word = word->next) {
        double failures = count_of(failed, word->data);
        double score = failures * failures * failures / count_of(tried, word->data);
        if (score > highest) {
            best = word->data;
            highest = score;
        }
    }
    return best;
}

static int newness(const LitFinding *finding)
{
    return 2 * finding->standing.is_new_failure + !finding->test->known_bug;
}

static int smallest_first(gconstpointer a, gconstpointer b, gpointer traits)
{
    const LitFinding *first = *(const LitFinding *const *)a;
    const LitFinding *second = *(const LitFinding *const *)b;
    if (newness(first) != newness(second))
        return newness(second) - newness(first);
    const Traits *sizes[] = {traits_of(traits, first->test), traits_of(traits, second->test)};
    if (sizes[0]->threads != sizes[1]->threads)
        return sizes[0]->threads < sizes[1]->threads ? -1 : 1;
    if (sizes[0]->nodes != sizes[1]->nodes)
        return sizes[0]->nodes < sizes[1]->nodes ? -1 : 1;
    return strcmp(first->test->name, second->test->name);
}

static int most_pressing_first(gconstpointer a, gconstpointer b)
{
    const GPtrArray *first = ((const LitFailureGroup *)a)->findings;
    const GPtrArray *second = ((const LitFailureGroup *)b)->findings;
    int news = newness(second->pdata[0]) - newness(first->pdata[0]);
    return news ? news : (int)second->len - (int)first->len;
}

const LitWords *lit_failure_group_words(const LitFailureGroup *group)
{
    return lit_words_of(((const LitFinding *)group->findings->pdata[0])->config->run);
}

static void add_to_named(GArray *groups, LitFinding *finding)
{
    const LitResult *test = finding->test;
    LitFailureGroup wanted = {.bug = test->known_bug, .cause = test->known_bug ? NULL : test->cause};
    for (guint g = 0; g < groups->len; g++) {
        const LitFailureGroup *group = &g_array_index(groups, LitFailureGroup, g);
        if (g_strcmp0(group->bug, wanted.bug) == 0 && g_strcmp0(group->cause, wanted.cause) == 0 &&
            lit_failure_group_words(group) == lit_words_of(finding->config->run)) {
            g_ptr_array_add(group->findings, finding);
            return;
        }
    }
    wanted.findings = g_ptr_array_new();
    g_ptr_array_add(wanted.findings, finding);
    g_array_append_val(groups, wanted);
}

/* Only a configuration with a failure that no bug accounts for says anything of its cause. */
static void collect(const LitConfigurationReview *config, GArray *named, GPtrArray *failures, GPtrArray *launched)
{
    guint earlier_failures = failures->len;
    guint earlier_launched = launched->len;
    for (guint f = 0; f < config->findings->len; f++) {
        LitFinding *finding = &g_array_index(config->findings, LitFinding, f);
        if (finding->test->verdict == LIT_FAIL && (finding->test->known_bug || finding->test->cause)) {
            add_to_named(named, finding);
            continue;
        }
        if (finding->test->verdict == LIT_FAIL)
            g_ptr_array_add(failures, finding);
        if (finding->test->verdict == LIT_FAIL || finding->test->instances)
            g_ptr_array_add(launched, finding);
    }
    if (failures->len == earlier_failures)
        g_ptr_array_set_size(launched, (gint)earlier_launched);
}

static void clear_group(gpointer data)
{
    LitFailureGroup *group = data;
    g_free(group->feature);
    g_ptr_array_unref(group->findings);
}

GArray *lit_failure_groups(const LitReview *review)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(LitFailureGroup));
    g_array_set_clear_func(groups, clear_group);
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    g_autoptr(GPtrArray) launched = g_ptr_array_new();
    for (guint s = 0; s < review->configs->len; s++)
        collect(&g_array_index(review->configs, LitConfigurationReview, s), groups, failures, launched);
    g_autoptr(GHashTable) traits = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, traits_free);
    g_autoptr(GHashTable) tried = count_words(traits, launched);

    while (failures->len) {
        g_autoptr(GHashTable) failed = count_words(traits, failures);
        const char *word = most_distinctive(failed, tried);
        LitFailureGroup group = {.feature = g_strdup(word),
                                 .tried = word ? count_of(tried, word) : failures->len,
                                 .findings = g_ptr_array_new()};
        for (guint f = failures->len; f-- > 0;) {
            const Traits *uses = traits_of(traits, ((const LitFinding *)failures->pdata[f])->test);
            if (!word || g_strv_contains((const char *const *)uses->words, word))
                g_ptr_array_insert(group.findings, 0, g_ptr_array_steal_index(failures, f));
        }
        group.stands_out =
            word && group.tried < launched->len && group.tried <= MOST_TRIED_PER_FAILURE * group.findings->len;
        g_array_append_val(groups, group);
    }
    for (guint g = 0; g < groups->len; g++)
        g_ptr_array_sort_with_data(g_array_index(groups, LitFailureGroup, g).findings, smallest_first, traits);
    g_array_sort(groups, most_pressing_first);
    return groups;
}

const char *lit_failure_group_name(const LitFailureGroup *group)
{
    return group->bug       ? group->bug
           : group->cause   ? group->cause
           : group->feature ? group->feature
                            : "No shared feature";
}
