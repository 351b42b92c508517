#include "review/losses.h"

/* Shards move between nodes, and a machine may be renamed, so only whole runs count, and only their number. */
static guint count_machines(const LitStation *station)
{
    const json_t *parts = json_object_get(station->run, "parts");
    for (size_t p = 0; p < json_array_size(parts); p++)
        if (lit_json_text(json_array_get(parts, p), "shard") &&
            g_strcmp0(lit_json_text(json_array_get(parts, p), "shard"), "1/1") != 0)
            return 0;
    const char *joined = lit_json_text(station->labels, "machine");
    g_auto(GStrv) machines = g_strsplit(joined ? joined : "", ", ", -1);
    return g_strv_length(machines);
}

static guint count_dropped_failures(const LitStation *station, const LitLineage *lineage)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < station->rows->len; r++)
        g_hash_table_add(names, (char *)((const LitRow *)station->rows->pdata[r])->test->name);
    guint dropped = 0;
    g_autoptr(GList) failures = g_hash_table_get_values(lineage->open);
    for (const GList *open = failures; open; open = open->next) {
        const LitSavedTest *failure = ((const LitOpenFailure *)open->data)->failure;
        dropped += g_hash_table_contains(lineage->latest, failure->hash) &&
                   !g_hash_table_contains(station->by_hash, failure->hash) &&
                   !g_hash_table_contains(names, failure->name);
    }
    return dropped;
}

void lit_find_losses(const LitStation *station, const LitLineage *lineage, GPtrArray *gaps)
{
    const LitStation *baseline = lineage->station;
    const char *kind = lit_json_text(json_object_get(station->run, "device"), "kind");
    const char *old_kind = lit_json_text(json_object_get(baseline->run, "device"), "kind");
    if (kind && old_kind && g_strcmp0(kind, old_kind) != 0)
        g_ptr_array_add(gaps, g_strdup_printf("%s: this %s stands in for the baseline's %s, %s", station->title, kind,
                                              old_kind, baseline->name));
    guint machines = count_machines(station);
    if (machines && machines < count_machines(baseline))
        g_ptr_array_add(gaps, g_strdup_printf("%s: the baseline has results from %s, and these are from %s alone",
                                              station->title, lit_json_text(baseline->labels, "machine"),
                                              lit_json_text(station->labels, "machine")));
    guint dropped = station->gaps->len ? 0 : count_dropped_failures(station, lineage);
    if (dropped)
        g_ptr_array_add(gaps, g_strdup_printf("%s: the selection lacks %u of the tests whose failure is not fixed",
                                              station->title, dropped));
}
