/* Which device of earlier nights each station of a later one is. */
#include "review/past.h"

#include <string.h>

/* 0 for two that cannot be one device. */
static int likeness(const LitStation *old, const LitStation *new, gboolean is_only_choice)
{
    enum { SAME_OPTIONS = 64, SAME_PLATFORM = 128, SAME_NAME = 256, SAME_MACHINE = 512, SAME_IN_ALL = 1024 };
    const char *machines[] = {lit_json_text(old->labels, "machine"), lit_json_text(new->labels, "machine")};
    gboolean names_machines = machines[0] && machines[1];
    gboolean is_same_machine = names_machines && strcmp(machines[0], machines[1]) == 0;
    gboolean is_same_name = strcmp(old->name, new->name) == 0;
    gboolean is_same_platform = strcmp(old->platform, new->platform) == 0;
    gboolean is_related = is_same_name || (is_same_platform && (is_same_machine || !names_machines));
    if (strcmp(old->model, new->model) != 0 || !(is_related || is_only_choice))
        return 0;

    g_autoptr(json_t) before = lit_station_identity(old->run);
    g_autoptr(json_t) after = lit_station_identity(new->run);
    int score = SAME_IN_ALL * json_equal(before, after) + SAME_MACHINE * is_same_machine + SAME_NAME * is_same_name +
                SAME_PLATFORM * is_same_platform;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(before, key, value)
    {
        if (json_equal(value, json_object_get(after, key)))
            score += strcmp(key, "build_options") == 0 ? SAME_OPTIONS : 1;
    }
    return score;
}

typedef struct {
    int likeness;
    LitLineage *lineage;
    guint station;
} Pair;

static int likeliest_first(gconstpointer a, gconstpointer b)
{
    const Pair *first = a;
    const Pair *second = b;
    if (first->likeness != second->likeness)
        return second->likeness - first->likeness;
    return (int)second->lineage->night - (int)first->lineage->night;
}

GPtrArray *lit_past_match(const LitPast *past, const LitMerged *night)
{
    gboolean is_only_choice = past->lineages->len == 1 && night->stations->len == 1;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (guint l = 0; l < past->lineages->len; l++) {
        LitLineage *lineage = past->lineages->pdata[l];
        for (guint s = 0; s < night->stations->len; s++) {
            Pair pair = {likeness(lineage->station, night->stations->pdata[s], is_only_choice), lineage, s};
            if (pair.likeness > 0)
                g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, likeliest_first);
    GPtrArray *matches = g_ptr_array_new();
    g_ptr_array_set_size(matches, (gint)night->stations->len);
    for (guint p = 0; p < pairs->len; p++) {
        const Pair *pair = &g_array_index(pairs, Pair, p);
        if (!matches->pdata[pair->station] && !g_ptr_array_find(matches, pair->lineage, NULL))
            matches->pdata[pair->station] = pair->lineage;
    }
    return matches;
}
