#include "review/parts.h"

#include "record/shard.h"

#include <string.h>

enum { SHARDS_NAMED = 12 };

static gboolean has_finished(const LitSavedRun *run)
{
    g_autoptr(GHashTable) finished = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint t = 0; t < run->tests->len; t++) {
        const LitSavedTest *test = run->tests->pdata[t];
        if (!test->is_finished)
            return FALSE;
        g_hash_table_add(finished, (char *)test->hash);
    }
    const json_t *hashes = json_object_get(run->record, "hashes");
    for (size_t h = 0; h < json_array_size(hashes); h++)
        if (!g_hash_table_contains(finished, json_string_value(json_array_get(hashes, h))))
            return FALSE;
    return run->summary && lit_json_count(run->summary, "not_run") == 0;
}

static json_t *parts_of(const LitSavedRun *run)
{
    json_t *parts = json_deep_copy(json_object_get(run->record, "parts"));
    if (!parts) {
        g_autofree char *whole = json_dumps(run->record, JSON_SORT_KEYS);
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
        const char *id = lit_json_text(run->record, "id");
        return json_pack("[{ss ss* ss* sb}]", "id", id ? id : digest, "shard", lit_json_text(run->record, "shard"),
                         "selection", lit_json_text(run->record, "selection"), "finished", has_finished(run));
    }
    /* The merged file may itself have been cut short. */
    for (size_t p = 0; !run->summary && p < json_array_size(parts); p++)
        json_object_set(json_array_get(parts, p), "finished", json_false());
    return parts;
}

static gboolean is_finished(const json_t *part)
{
    return json_is_true(json_object_get(part, "finished"));
}

/* A later copy of a run has all that an earlier one has. */
static guint64 extent_of(const LitSavedRun *run)
{
    guint64 extent = run->summary != NULL;
    for (guint t = 0; t < run->tests->len; t++) {
        const LitSavedTest *test = run->tests->pdata[t];
        extent += 1 + test->is_finished + test->instances;
    }
    return extent;
}

static int fullest_first(gconstpointer a, gconstpointer b)
{
    const LitFiledRun *first = *(LitFiledRun *const *)a;
    const LitFiledRun *second = *(LitFiledRun *const *)b;
    if (json_array_size(first->parts) != json_array_size(second->parts))
        return json_array_size(first->parts) > json_array_size(second->parts) ? -1 : 1;
    guint64 extents[] = {extent_of(first->run), extent_of(second->run)};
    return (extents[0] < extents[1]) - (extents[0] > extents[1]);
}

static const json_t *find_part(const LitFiledRun *run, const char *id)
{
    for (size_t p = 0; p < json_array_size(run->parts); p++)
        if (strcmp(lit_json_text(json_array_get(run->parts, p), "id"), id) == 0)
            return json_array_get(run->parts, p);
    return NULL;
}

static gboolean has_failure(const LitSavedRun *run, const LitSavedTest *failure)
{
    for (guint t = 0; t < run->tests->len; t++) {
        const LitSavedTest *test = run->tests->pdata[t];
        if (test->verdict == LIT_FAIL && test->forbidden >= failure->forbidden && !strcmp(test->hash, failure->hash))
            return TRUE;
    }
    return FALSE;
}

static gboolean holds_all_of(const LitFiledRun *kept, const LitFiledRun *copy)
{
    gboolean is_same_set = json_array_size(kept->parts) == json_array_size(copy->parts);
    for (size_t p = 0; p < json_array_size(copy->parts); p++) {
        const json_t *part = find_part(kept, lit_json_text(json_array_get(copy->parts, p), "id"));
        if (!part || !(is_same_set || is_finished(part)))
            return FALSE;
    }
    for (guint t = 0; t < copy->run->tests->len; t++) {
        const LitSavedTest *test = copy->run->tests->pdata[t];
        if (test->verdict == LIT_FAIL && !has_failure(kept->run, test))
            return FALSE;
    }
    return TRUE;
}

/* Clears the `run` of each copy. */
static gboolean mark_copies(GArray *runs, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (guint r = 0; r < runs->len; r++)
        g_ptr_array_add(order, &g_array_index(runs, LitFiledRun, r));
    g_ptr_array_sort(order, fullest_first);
    g_autoptr(GHashTable) holders = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < order->len; r++) {
        LitFiledRun *run = order->pdata[r];
        const LitFiledRun *holder = NULL;
        const char *id = NULL;
        for (size_t p = 0; !holder && p < json_array_size(run->parts); p++)
            holder = g_hash_table_lookup(holders, id = lit_json_text(json_array_get(run->parts, p), "id"));
        if (holder && !holds_all_of(holder, run)) {
            g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED,
                        "'%s' and '%s' both hold the run %s, and each has results that the other may lack; give one",
                        holder->path, run->path, id);
            return FALSE;
        }
        if (holder) {
            g_ptr_array_add(warnings, g_strdup_printf("%s: the run %s is also in '%s', and counts once", run->path, id,
                                                      holder->path));
            run->run = NULL;
        }
        for (size_t p = 0; !holder && p < json_array_size(run->parts); p++)
            g_hash_table_insert(holders, (char *)lit_json_text(json_array_get(run->parts, p), "id"), run);
    }
    return TRUE;
}

static void clear_run(gpointer run)
{
    json_decref(((LitFiledRun *)run)->parts);
}

GArray *lit_filed_runs_new(void)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(LitFiledRun));
    g_array_set_clear_func(runs, clear_run);
    return runs;
}

void lit_filed_runs_add(GArray *runs, const LitSavedRun *run, const char *path)
{
    g_array_append_vals(runs, &(LitFiledRun){run, path, parts_of(run)}, 1);
}

gboolean lit_filed_runs_drop_copies(GArray *runs, GPtrArray *warnings, GError **error)
{
    if (!mark_copies(runs, warnings, error))
        return FALSE;
    for (guint r = runs->len; r-- > 0;)
        if (!g_array_index(runs, LitFiledRun, r).run)
            g_array_remove_index(runs, r);
    return TRUE;
}

static LitShard shard_of(const json_t *part)
{
    LitShard shard;
    return lit_shard_parse(lit_json_text(part, "shard"), &shard) ? shard : (LitShard){1, 1};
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

void lit_parts_gaps(const json_t *parts, GPtrArray *gaps)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_selection = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t p = 0; p < json_array_size(parts); p++) {
        const json_t *part = json_array_get(parts, p);
        LitShard shard = shard_of(part);
        if (!is_finished(part) && shard.count > 1)
            g_ptr_array_add(gaps, g_strdup_printf("shard %u/%u is unfinished", shard.index, shard.count));
        else if (!is_finished(part))
            g_ptr_array_add(gaps, g_strdup_printf("the run %s is unfinished", lit_json_text(part, "id")));

        const char *selection = lit_json_text(part, "selection");
        g_autofree char *key = g_strdup_printf("%u %s", shard.count, selection ? selection : "");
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
