/* Which device of earlier nights each configuration of a later one is. */
#include "review/past.h"

#include <string.h>

/* 0 for two that cannot be one device. */
static int likeness(const LitConfiguration *old, const LitConfiguration *new, gboolean is_only_choice)
{
    enum { SAME_OPTIONS = 64, SAME_PLATFORM = 128, SAME_NAME = 256, SAME_MACHINE = 512, SAME_IN_ALL = 1024 };
    const char *machines[] = {lit_label(old->run->labels, "machine"), lit_label(new->run->labels, "machine")};
    gboolean names_machines = machines[0] && machines[1];
    gboolean is_same_machine = names_machines && strcmp(machines[0], machines[1]) == 0;
    gboolean is_same_name = lit_is_same_name(old->device->name, new->device->name);
    gboolean is_same_platform = lit_is_same_name(old->device->platform, new->device->platform);
    gboolean is_related = is_same_name || (is_same_platform && (is_same_machine || !names_machines));
    if (strcmp(old->run->model, new->run->model) != 0 || strcmp(old->run->compile, new->run->compile) != 0 ||
        old->run->is_audit != new->run->is_audit || old->device->is_simulated != new->device->is_simulated ||
        !(is_related || is_only_choice))
        return 0;

    g_autoptr(GPtrArray) before = lit_configuration_identity(old->run);
    g_autoptr(GPtrArray) after = lit_configuration_identity(new->run);
    guint alike = 0;
    for (guint f = 0; f < before->len; f++) {
        const LitLabel *facet = before->pdata[f];
        const char *later = lit_label(after, facet->key);
        alike += later && lit_is_same_name(facet->value, later);
    }
    return (int)alike + SAME_IN_ALL * (alike == before->len && alike == after->len) + SAME_MACHINE * is_same_machine +
           SAME_NAME * is_same_name + SAME_PLATFORM * is_same_platform +
           SAME_OPTIONS * (strcmp(old->run->build_options, new->run->build_options) == 0);
}

typedef struct {
    int likeness;
    LitHistory *history;
    guint config;
} Pair;

static int likeliest_first(gconstpointer a, gconstpointer b)
{
    const Pair *first = a;
    const Pair *second = b;
    if (first->likeness != second->likeness)
        return second->likeness - first->likeness;
    return (int)second->history->night - (int)first->history->night;
}

GPtrArray *lit_past_match(const LitPast *past, const GPtrArray *night)
{
    gboolean is_only_choice = past->histories->len == 1 && night->len == 1;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (guint l = 0; l < past->histories->len; l++) {
        LitHistory *history = past->histories->pdata[l];
        for (guint s = 0; s < night->len; s++) {
            Pair pair = {.likeness = likeness(history->config, night->pdata[s], is_only_choice),
                         .history = history,
                         .config = s};
            if (pair.likeness > 0)
                g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, likeliest_first);
    GPtrArray *matches = g_ptr_array_new();
    g_ptr_array_set_size(matches, (gint)night->len);
    for (guint p = 0; p < pairs->len; p++) {
        const Pair *pair = &g_array_index(pairs, Pair, p);
        if (!matches->pdata[pair->config] && !g_ptr_array_find(matches, pair->history, NULL))
            matches->pdata[pair->config] = pair->history;
    }
    return matches;
}
