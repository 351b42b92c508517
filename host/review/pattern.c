#include "review/pattern.h"

gboolean lit_pattern_is_valid(const char *pattern)
{
    return g_regex_match_simple("^(!?[\\w-]+(?:\\|[\\w-]+)*)(?:(?:,| +)(?1))*\\z", pattern, 0, 0);
}

static gboolean holds(const char *condition, char *const *words)
{
    g_auto(GStrv) choices = g_strsplit(condition + (*condition == '!'), "|", -1);
    gboolean is_there = FALSE;
    for (char **choice = choices; *choice; choice++)
        is_there |= g_strv_contains((const char *const *)words, *choice);
    return is_there != (*condition == '!');
}

static gboolean fits_some_group(const char *wanted, char *const *groups)
{
    g_auto(GStrv) conditions = g_strsplit(wanted, ",", -1);
    for (char *const *group = groups; *group; group++) {
        g_auto(GStrv) words = g_strsplit(*group, ",", -1);
        char **condition = conditions;
        while (*condition && holds(*condition, words))
            condition++;
        if (!*condition)
            return TRUE;
    }
    return FALSE;
}

gboolean lit_pattern_matches(const char *pattern, const char *traits)
{
    g_auto(GStrv) wanted = g_strsplit(pattern, " ", -1);
    g_auto(GStrv) groups = g_strsplit(traits, " ", -1);
    for (char **group = wanted; *group; group++)
        if (!fits_some_group(*group, groups))
            return FALSE;
    return TRUE;
}

guint lit_pattern_fits(const char *pattern, const char *traits)
{
    g_auto(GStrv) wanted = g_strsplit(pattern, " ", -1);
    g_auto(GStrv) groups = g_strsplit(traits, " ", -1);
    guint fits = 0;
    for (char **group = groups; *group; group++)
        for (char **one = wanted; *one; one++)
            fits += fits_some_group(*one, (char *[]){*group, NULL}) != 0;
    return fits;
}
