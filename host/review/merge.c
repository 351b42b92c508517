#include "review/merge.h"

#include <string.h>

static gboolean read_file(GPtrArray *files, const char *path, GError **error)
{
    LitResultFile *file = lit_result_file_read(path, error);
    if (file)
        g_ptr_array_add(files, file);
    return file != NULL;
}

static int by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean read_folder(GPtrArray *files, const char *folder, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return FALSE;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, ".jsonl") && name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_text);
    for (guint p = 0; p < paths->len; p++)
        if (!read_file(files, paths->pdata[p], error))
            return FALSE;
    if (paths->len == 0)
        g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_FILE, "the folder '%s' holds no .jsonl file", folder);
    return paths->len > 0;
}

/* For each identity, its LitFiledRun. */
static GPtrArray *sort_runs(const GPtrArray *files)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint f = 0; f < files->len; f++) {
        const LitResultFile *file = files->pdata[f];
        for (guint r = 0; r < file->runs->len; r++) {
            const LitSavedRun *run = file->runs->pdata[r];
            g_autoptr(json_t) identity = lit_station_identity(run->record);
            g_autofree char *key = json_dumps(identity, JSON_SORT_KEYS);
            GArray *runs = g_hash_table_lookup(by_identity, key);
            if (!runs) {
                runs = lit_filed_runs_new();
                g_ptr_array_add(groups, runs);
                g_hash_table_insert(by_identity, g_steal_pointer(&key), runs);
            }
            lit_filed_runs_add(runs, run, file->path);
        }
    }
    return groups;
}

/* The device's name, and only those facets that part it from a namesake. */
static char *title_of(json_t *identity, const json_t *identities)
{
    g_autoptr(json_t) namesakes = json_array();
    for (size_t i = 0; i < json_array_size(identities); i++)
        if (json_array_get(identities, i) != identity)
            json_array_append(namesakes, json_array_get(identities, i));
    GString *title = g_string_new(lit_json_text(identity, "name"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(identity, key, value)
    {
        size_t before = json_array_size(namesakes);
        for (size_t n = before; n-- > 0;)
            if (!json_equal(value, json_object_get(json_array_get(namesakes, n), key)))
                json_array_remove(namesakes, n);
        if (json_array_size(namesakes) == before || strcmp(key, "name") == 0 || json_string_length(value) == 0)
            continue;
        if (g_str_has_prefix(key, "label "))
            g_string_append_printf(title, ", %s=%s", strchr(key, ' ') + 1, json_string_value(value));
        else
            g_string_append_printf(title, ", %s", json_string_value(value));
    }
    return g_string_free(title, FALSE);
}

static void give_titles(const GPtrArray *stations)
{
    g_autoptr(json_t) identities = json_array();
    for (guint s = 0; s < stations->len; s++)
        json_array_append_new(identities, lit_station_identity(((LitStation *)stations->pdata[s])->run));
    for (guint s = 0; s < stations->len; s++)
        ((LitStation *)stations->pdata[s])->title = title_of(json_array_get(identities, s), identities);
}

LitMerged *lit_merge(const char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)lit_result_file_free);
    for (const char *const *path = paths; *path; path++)
        if (!(g_file_test(*path, G_FILE_TEST_IS_DIR) ? read_folder : read_file)(files, *path, error))
            return NULL;
    g_autoptr(LitMerged) merged = g_new(LitMerged, 1);
    *merged = (LitMerged){g_ptr_array_new_with_free_func((GDestroyNotify)lit_station_unref),
                          g_ptr_array_new_with_free_func(g_free)};
    for (guint f = 0; f < files->len; f++)
        if (((LitResultFile *)files->pdata[f])->warning)
            g_ptr_array_add(merged->warnings, g_strdup(((LitResultFile *)files->pdata[f])->warning));

    g_autoptr(GPtrArray) groups = sort_runs(files);
    for (guint g = 0; g < groups->len; g++) {
        GArray *runs = groups->pdata[g];
        LitStation *station =
            lit_filed_runs_drop_copies(runs, merged->warnings, error) ? lit_station_new(runs, error) : NULL;
        if (!station)
            return NULL;
        g_ptr_array_add(merged->stations, station);
    }
    give_titles(merged->stations);
    return g_steal_pointer(&merged);
}

void lit_merged_free(LitMerged *merged)
{
    g_ptr_array_unref(merged->stations);
    g_ptr_array_unref(merged->warnings);
    g_free(merged);
}
