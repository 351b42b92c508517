/* Keeps those of some tests that have a family or use a feature. */
#include "suite/select.h"

#include "suite/suggest.h"
#include "syntax/uses.h"

/* What a glob may match of an entry. */
typedef GStrv (*Words)(const LitEntry *entry);

static GStrv family_of(const LitEntry *entry)
{
    return g_strdupv((char *[]){entry->family, NULL});
}

static GStrv features_of(const LitEntry *entry)
{
    return lit_test_uses(entry->test);
}

static gboolean matches(const LitEntry *entry, Words words_of, const char *glob)
{
    g_auto(GStrv) words = words_of(entry);
    for (char **word = words; *word; word++)
        if (g_pattern_match_simple(glob, *word))
            return TRUE;
    return FALSE;
}

static char *suggestion(const GPtrArray *entries, Words words_of, const char *typed, const char *otherwise)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        g_auto(GStrv) words = entry->test ? words_of(entry) : NULL;
        for (char **word = words; word && *word; word++)
            g_ptr_array_add(names, g_strdup(*word));
    }
    return lit_suggestion(typed, names, otherwise);
}

/* Adds 1 to `counts` for each entry and each glob that matches it. A mistyped glob must not shrink a run in silence. */
static gboolean count_matches(const GPtrArray *entries, char *const *globs, Words words_of, guint *counts,
                              const char **unmatched)
{
    for (char *const *glob = globs; glob && *glob; glob++) {
        gboolean is_matched = FALSE;
        for (guint e = 0; e < entries->len; e++) {
            const LitEntry *entry = entries->pdata[e];
            gboolean is_match = entry->test && matches(entry, words_of, *glob);
            counts[e] += is_match != 0;
            is_matched |= is_match;
        }
        *unmatched = *glob;
        if (!is_matched)
            return FALSE;
    }
    return TRUE;
}

gboolean lit_filter(GPtrArray *entries, char *const *families, char *const *features, GError **error)
{
    g_autofree guint *in_families = g_new0(guint, entries->len + 1);
    g_autofree guint *with_features = g_new0(guint, entries->len + 1);
    const char *glob = NULL;
    if (!count_matches(entries, families, family_of, in_families, &glob)) {
        g_autofree char *advice = suggestion(entries, family_of, glob, "'litmus list' shows the families");
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "no selected test is in the family '%s'; %s", glob,
                    advice);
        return FALSE;
    }
    if (!count_matches(entries, features, features_of, with_features, &glob)) {
        g_autofree char *advice = suggestion(entries, features_of, glob, "'litmus list --coverage' shows the features");
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "no selected test uses '%s'; %s", glob, advice);
        return FALSE;
    }
    guint n_features = features ? g_strv_length((char **)features) : 0;
    for (guint e = entries->len; e-- > 0;)
        if (((const LitEntry *)entries->pdata[e])->test &&
            ((families && !in_families[e]) || with_features[e] < n_features))
            g_ptr_array_remove_index(entries, e);
    if (entries->len == 0)
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "no selected test has all of that at once");
    return entries->len > 0;
}
