#include "suite/suggest.h"

#include <string.h>

enum { MOST_EDITS = 3, SHORTEST_START = 3, MOST_SUGGESTIONS = 3 };
enum { SAME, STEM, UNFINISHED = STEM + MOST_EDITS + 1, FAR };

static gboolean same(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* An edit adds, drops or changes a letter, or swaps two neighbours. */
static gboolean is_within(const char *a, const char *b, int edits)
{
    for (; *a && same(*a, *b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    return edits > 0 &&
           (is_within(a + 1, b, edits - 1) || is_within(a, b + 1, edits - 1) || is_within(a + 1, b + 1, edits - 1) ||
            (same(a[0], b[1]) && same(a[1], b[0]) && is_within(a + 2, b + 2, edits - 1)));
}

static int distance_between(const char *typed, const char *name)
{
    size_t length = strlen(typed);
    gboolean is_start = g_ascii_strncasecmp(typed, name, length) == 0;
    /* "SB" is the stem of "SB+rlx". */
    if (is_start && (name[length] == '\0' || name[length] == '+'))
        return name[length] ? STEM : SAME;
    /* The dashes of an option make it no easier to recognise. */
    int letters = (int)(length - strspn(typed, "-"));
    for (int edits = 1; edits <= MIN((letters + 1) / 3, MOST_EDITS); edits++)
        if (is_within(typed, name, edits))
            return STEM + edits;
    return letters >= SHORTEST_START && is_start ? UNFINISHED : FAR;
}

gboolean lit_is_near(const char *typed, const char *name)
{
    return distance_between(typed, name) < FAR;
}

char *lit_suggestion(const char *typed, const GPtrArray *names, const char *otherwise)
{
    g_autoptr(GPtrArray) nearest = g_ptr_array_new();
    int least = UNFINISHED;
    for (guint n = 0; n < names->len; n++) {
        int distance = distance_between(typed, names->pdata[n]);
        if (distance < least)
            g_ptr_array_set_size(nearest, 0);
        least = MIN(least, distance);
        if (distance == least && !g_ptr_array_find_with_equal_func(nearest, names->pdata[n], g_str_equal, NULL))
            g_ptr_array_add(nearest, names->pdata[n]);
    }
    if (nearest->len == 0)
        return g_strdup(otherwise);
    g_autofree char *list = lit_either((const char *const *)nearest->pdata, MIN(nearest->len, MOST_SUGGESTIONS), "'");
    return g_strdup_printf("did you mean %s?", list);
}

char *lit_either(const char *const *words, guint n_words, const char *quote)
{
    GString *list = g_string_new(NULL);
    for (guint w = 0; w < n_words; w++)
        g_string_append_printf(list, "%s%s%s%s", w == 0 ? "" : w + 1 < n_words ? ", " : " or ", quote, words[w], quote);
    return g_string_free(list, FALSE);
}
