#include "review/parts.h"

#include <string.h>

enum { SHARDS_NAMED = 12 };

static const LitRunPart *part_at(const LitSavedRun *run, guint index)
{
    return run->parts->pdata[index];
}

/* A later copy of a run has all that an earlier one has. */
static guint64 extent_of(const LitSavedRun *run)
{
    guint64 extent = run->has_summary;
    for (guint r = 0; r < run->results->len; r++) {
        const LitResult *result = run->results->pdata[r];
        extent += 1 + result->is_finished + result->instances;
    }
    return extent;
}

static int fullest_first(gconstpointer a, gconstpointer b)
{
    const LitSavedRun *first = *(LitSavedRun *const *)a;
    const LitSavedRun *second = *(LitSavedRun *const *)b;
    if (first->parts->len != second->parts->len)
        return first->parts->len > second->parts->len ? -1 : 1;
    guint64 extents[] = {extent_of(first), extent_of(second)};
    return (extents[0] < extents[1]) - (extents[0] > extents[1]);
}

static const LitRunPart *find_part(const LitSavedRun *run, const char *id)
{
    for (guint p = 0; p < run->parts->len; p++)
        if (strcmp(part_at(run, p)->id, id) == 0)
            return part_at(run, p);
    return NULL;
}

static gboolean has_failure(const LitSavedRun *run, const LitResult *failure)
{
    for (guint r = 0; r < run->results->len; r++) {
        const LitResult *test = run->results->pdata[r];
        if (test->verdict == LIT_FAIL && test->forbidden >= failure->forbidden && !strcmp(test->hash, failure->hash))
            return TRUE;
    }
    return FALSE;
}

static gboolean holds_all_of(const LitSavedRun *kept, const LitSavedRun *copy)
{
    for (guint p = 0; p < copy->parts->len; p++) {
        const LitRunPart *part = find_part(kept, part_at(copy, p)->id);
        if (!part || !(kept->parts->len == copy->parts->len || part->is_finished))
            return FALSE;
    }
    for (guint r = 0; r < copy->results->len; r++) {
        const LitResult *result = copy->results->pdata[r];
        if (result->verdict == LIT_FAIL && !has_failure(kept, result))
            return FALSE;
    }
    return TRUE;
}

gboolean lit_drop_copies(GPtrArray *runs, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) order = g_ptr_array_copy(runs, NULL, NULL);
    g_ptr_array_sort(order, fullest_first);
    g_autoptr(GHashTable) holders = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < order->len; r++) {
        LitSavedRun *run = order->pdata[r];
        const LitSavedRun *holder = NULL;
        const char *id = NULL;
        for (guint p = 0; !holder && p < run->parts->len; p++)
            holder = g_hash_table_lookup(holders, id = part_at(run, p)->id);
        if (holder && !holds_all_of(holder, run))
            return LIT_REFUSE(
                error, UNFIT,
                "'%s' and '%s' both hold the run %s, and each has results that the other may lack; give one",
                holder->path, run->path, id);
        if (holder) {
            g_ptr_array_add(warnings, g_strdup_printf("%s: the run %s is also in '%s', and counts once", run->path, id,
                                                      holder->path));
            g_ptr_array_remove(runs, run);
        }
        for (guint p = 0; !holder && p < run->parts->len; p++)
            g_hash_table_insert(holders, part_at(run, p)->id, run);
    }
    return TRUE;
}

static char *missing_shards(const GArray *is_present)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint missing = 0;
    for (guint s = 0; s < is_present->len; s++)
        if (!g_array_index(is_present, gboolean, s) && ++missing <= SHARDS_NAMED)
            g_string_append_printf(names, "%s%u/%u", missing > 1 ? ", " : "", s + 1, is_present->len);
    if (missing > SHARDS_NAMED)
        g_string_append_printf(names, " and %u more", missing - SHARDS_NAMED);
    if (!missing)
        return NULL;
    return g_strdup_printf(missing == 1 ? "shard %s is missing" : "shards %s are missing", names->str);
}

void lit_parts_gaps(const GPtrArray *parts, GPtrArray *gaps)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_selection = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint p = 0; p < parts->len; p++) {
        const LitRunPart *part = parts->pdata[p];
        LitShard shard;
        lit_shard_parse(part->shard, &shard);
        if (!part->is_finished && shard.count > 1)
            g_ptr_array_add(gaps, g_strdup_printf("shard %u/%u is unfinished", shard.index, shard.count));
        else if (!part->is_finished)
            g_ptr_array_add(gaps, g_strdup_printf("the run %s is unfinished", part->id));

        g_autofree char *key = g_strdup_printf("%u %s", shard.count, part->selection ? part->selection : "");
        GArray *is_present = g_hash_table_lookup(by_selection, key);
        if (!is_present) {
            is_present = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(gboolean)), shard.count);
            g_ptr_array_add(sets, is_present);
            g_hash_table_insert(by_selection, g_steal_pointer(&key), is_present);
        }
        g_array_index(is_present, gboolean, shard.index - 1) = TRUE;
    }
    for (guint s = 0; s < sets->len; s++) {
        char *sentence = missing_shards(sets->pdata[s]);
        if (sentence)
            g_ptr_array_add(gaps, sentence);
    }
}
