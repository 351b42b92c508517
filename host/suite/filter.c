/* Keeps those of some tests that have a family or use a feature. */
#include "suite/select.h"

#include "suite/suggest.h"
#include "syntax/uses.h"

typedef struct {
    GStrv (*words_of)(const LitEntry *entry); /* that a glob may match */
    const char *verb, *advice;
} Criterion;

static GStrv family_of(const LitEntry *entry)
{
    return g_strdupv((char *[]){entry->family, NULL});
}

static GStrv features_of(const LitEntry *entry)
{
    return lit_test_uses(entry->test);
}

static const Criterion by_family = {family_of, "is in the family", "'litmus list' shows the families"};
static const Criterion by_feature = {features_of, "uses", "'litmus list --coverage' shows the features"};

static gboolean matches(const LitEntry *entry, const Criterion *criterion, const char *glob)
{
    g_auto(GStrv) words = criterion->words_of(entry);
    for (char **word = words; *word; word++)
        if (g_pattern_match_simple(glob, *word))
            return TRUE;
    return FALSE;
}

static gboolean fail_unmatched(const GPtrArray *entries, const Criterion *criterion, const char *glob, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        g_auto(GStrv) words = entry->test ? criterion->words_of(entry) : NULL;
        for (char **word = words; word && *word; word++)
            g_ptr_array_add(names, g_strdup(*word));
    }
    g_autofree char *advice = lit_suggestion(glob, names, criterion->advice);
    g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "no selected test %s '%s'; %s", criterion->verb, glob,
                advice);
    return FALSE;
}

/* Adds 1 to `counts` for each entry and each glob that matches it. A mistyped glob must not shrink a run in silence. */
static gboolean count_matches(const GPtrArray *entries, char *const *globs, const Criterion *criterion, guint *counts,
                              GError **error)
{
    for (char *const *glob = globs; glob && *glob; glob++) {
        gboolean is_matched = FALSE;
        for (guint e = 0; e < entries->len; e++) {
            const LitEntry *entry = entries->pdata[e];
            gboolean is_match = entry->test && matches(entry, criterion, *glob);
            counts[e] += is_match != 0;
            is_matched |= is_match;
        }
        if (!is_matched)
            return fail_unmatched(entries, criterion, *glob, error);
    }
    return TRUE;
}

gboolean lit_filter(GPtrArray *entries, char *const *families, char *const *features, GError **error)
{
    g_autofree guint *in_families = g_new0(guint, entries->len + 1);
    g_autofree guint *with_features = g_new0(guint, entries->len + 1);
    if (!count_matches(entries, families, &by_family, in_families, error) ||
        !count_matches(entries, features, &by_feature, with_features, error))
        return FALSE;
    guint n_features = features ? g_strv_length((char **)features) : 0;
    for (guint e = entries->len; e-- > 0;)
        if (((const LitEntry *)entries->pdata[e])->test &&
            ((families && !in_families[e]) || with_features[e] < n_features))
            g_ptr_array_remove_index(entries, e);
    if (entries->len == 0)
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "no selected test has all of that at once");
    return entries->len > 0;
}
