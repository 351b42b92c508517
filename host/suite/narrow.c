#include "suite/narrow.h"

#include "syntax/uses.h"

static gboolean is_of_family(const LitEntry *entry, const char *glob)
{
    return g_pattern_match_simple(glob, entry->family);
}

static gboolean uses_feature(const LitEntry *entry, const char *glob)
{
    g_auto(GStrv) words = lit_test_uses(entry->test);
    for (char **word = words; *word; word++)
        if (g_pattern_match_simple(glob, *word))
            return TRUE;
    return FALSE;
}

typedef gboolean (*Match)(const LitEntry *entry, const char *glob);

/* Adds 1 to `hits` for each entry and each glob that matches it. A mistyped glob must not shrink a run in silence. */
static gboolean count_hits(const GPtrArray *entries, char *const *globs, Match matches, guint *hits,
                           const char **unmatched)
{
    for (char *const *glob = globs; glob && *glob; glob++) {
        gboolean is_matched = FALSE;
        for (guint e = 0; e < entries->len; e++) {
            const LitEntry *entry = entries->pdata[e];
            gboolean is_hit = entry->test && matches(entry, *glob);
            hits[e] += is_hit != 0;
            is_matched |= is_hit;
        }
        *unmatched = *glob;
        if (!is_matched)
            return FALSE;
    }
    return TRUE;
}

gboolean lit_narrow(GPtrArray *entries, char *const *families, char *const *features, GError **error)
{
    g_autofree guint *in_families = g_new0(guint, entries->len + 1);
    g_autofree guint *with_features = g_new0(guint, entries->len + 1);
    const char *glob = NULL;
    if (!count_hits(entries, families, is_of_family, in_families, &glob)) {
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND,
                    "no selected test is in the family '%s'; 'litmus list' shows the families", glob);
        return FALSE;
    }
    if (!count_hits(entries, features, uses_feature, with_features, &glob)) {
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND,
                    "no selected test uses '%s'; 'litmus list --coverage' shows the features", glob);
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
