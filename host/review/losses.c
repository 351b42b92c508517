/* What earlier nights tested, and has silently gone from a configuration that is still there. */
#include "review/past.h"

/* Shards move between nodes, and a machine may be renamed, so only whole runs count, and only their number. */
static guint count_machines(const LitConfiguration *config)
{
    for (guint p = 0; p < config->run->parts->len; p++) {
        const char *shard = ((const LitRunPart *)config->run->parts->pdata[p])->shard;
        if (shard && g_strcmp0(shard, "1/1") != 0)
            return 0;
    }
    const char *joined = lit_label(config->run->labels, "machine");
    g_auto(GStrv) machines = g_strsplit(joined ? joined : "", ", ", -1);
    return g_strv_length(machines);
}

static guint count_dropped_failures(const LitConfiguration *config, const LitHistory *history)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < config->rows->len; r++)
        g_hash_table_add(names, ((const LitRow *)config->rows->pdata[r])->test->name);
    guint dropped = 0;
    g_autoptr(GList) failures = g_hash_table_get_values(history->open);
    for (const GList *open = failures; open; open = open->next) {
        const LitResult *failure = ((const LitOpenFailure *)open->data)->failure;
        dropped += g_hash_table_contains(history->latest, failure->hash) &&
                   !g_hash_table_contains(config->by_hash, failure->hash) &&
                   !g_hash_table_contains(names, failure->name);
    }
    return dropped;
}

void lit_find_losses(const LitConfiguration *config, const LitHistory *history, GPtrArray *gaps)
{
    const LitConfiguration *baseline = history->config;
    const char *kind = config->device->kind;
    const char *old_kind = baseline->device->kind;
    if (kind && old_kind && g_strcmp0(kind, old_kind) != 0)
        g_ptr_array_add(gaps, g_strdup_printf("%s: this %s stands in for the baseline's %s, %s", config->title, kind,
                                              old_kind, baseline->device->name));
    guint machines = count_machines(config);
    if (machines && machines < count_machines(baseline))
        g_ptr_array_add(gaps, g_strdup_printf("%s: the baseline has results from %s, and these are from %s alone",
                                              config->title, lit_label(baseline->run->labels, "machine"),
                                              lit_label(config->run->labels, "machine")));
    guint dropped = config->gaps->len ? 0 : count_dropped_failures(config, history);
    if (dropped)
        g_ptr_array_add(gaps, g_strdup_printf("%s: the selection lacks %u of the tests whose failure is not fixed",
                                              config->title, dropped));
}
