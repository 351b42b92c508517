#include "review/merge.h"

#include "review/known_bugs.h"
#include "review/parts.h"
#include "text/text.h"

#include <string.h>

/* A bug may have entered the catalogue after the run that met it. The catalogue is asked about one error only, and
 * a merged result may have several. */
static void name_known_bugs(const LitSavedRun *run)
{
    for (guint r = 0; r < run->results->len; r++) {
        LitResult *result = run->results->pdata[r];
        if (!result->known_bug && result->errors->len <= 1)
            lit_set_text(&result->known_bug, lit_known_bug_of(result));
    }
}

static gboolean read_file(GPtrArray *files, const char *path, GError **error)
{
    LitResultFile *file = lit_result_file_read(path, error);
    if (!file)
        return FALSE;
    g_ptr_array_add(files, file);
    for (guint r = 0; r < file->runs->len; r++)
        name_known_bugs(file->runs->pdata[r]);
    return TRUE;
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
    g_ptr_array_sort(paths, lit_compare_texts);
    for (guint p = 0; p < paths->len; p++)
        if (!read_file(files, paths->pdata[p], error))
            return FALSE;
    return paths->len > 0 || LIT_REFUSE(error, READ, "the folder '%s' holds no .jsonl file", folder);
}

/* For each of the identities, which this lists, its LitSavedRun. */
static GPtrArray *sort_runs(const GPtrArray *files, GPtrArray *identities)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint f = 0; f < files->len; f++) {
        const LitResultFile *file = files->pdata[f];
        for (guint r = 0; r < file->runs->len; r++) {
            g_autoptr(GPtrArray) identity = lit_configuration_identity(((LitSavedRun *)file->runs->pdata[r])->header);
            guint place = groups->len;
            if (!g_ptr_array_find_with_equal_func(identities, identity, (GEqualFunc)lit_identities_are_equal, &place)) {
                g_ptr_array_add(identities, g_steal_pointer(&identity));
                g_ptr_array_add(groups, g_ptr_array_new());
            }
            g_ptr_array_add(groups->pdata[place], file->runs->pdata[r]);
        }
    }
    return groups;
}

/* The device's name, any path but the usual one, and only those facets that part it from a namesake. A name alone may
 * be that of the processor, whichever driver runs on it, so people get the platform too. */
static char *title_of(const GPtrArray *identity, const GPtrArray *identities, gboolean is_for_people)
{
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    g_ptr_array_extend(namesakes, (GPtrArray *)identities, NULL, NULL);
    g_autofree char *name = lit_device_title(lit_label(identity, "name"), *lit_label(identity, "nature"));
    const char *platform = lit_label(identity, "platform");
    gboolean starts_with_platform = is_for_people && *platform && !*lit_label(identity, "nature");
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s%s%s", starts_with_platform ? platform : "", starts_with_platform ? " / " : "", name);
    g_string_append(title, *lit_label(identity, "audit") ? " (audit)" : "");
    for (guint f = 0; f < identity->len; f++) {
        const LitLabel *facet = identity->pdata[f];
        guint before = namesakes->len;
        for (guint n = before; n-- > 0;)
            if (g_strcmp0(facet->value, lit_label(namesakes->pdata[n], facet->key)) != 0)
                g_ptr_array_remove_index_fast(namesakes, n);
        gboolean is_path = strcmp(facet->key, "compile") == 0;
        gboolean is_unusual = is_path && lit_compile_path(facet->value) != LIT_COMPILE_SOURCE;
        gboolean is_in_name = strcmp(facet->key, "name") == 0 || strcmp(facet->key, "nature") == 0 ||
                              strcmp(facet->key, "audit") == 0 ||
                              (starts_with_platform && strcmp(facet->key, "platform") == 0);
        if ((namesakes->len == before && !is_unusual) || is_in_name || !*facet->value)
            continue;
        if (g_str_has_prefix(facet->key, "label "))
            g_string_append_printf(title, ", %s=%s", strchr(facet->key, ' ') + 1, facet->value);
        else
            g_string_append_printf(title, ", %s%s", is_path ? "via " : "", facet->value);
    }
    return g_string_free(title, FALSE);
}

GPtrArray *lit_merge(const char *const *paths, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)lit_result_file_free);
    for (const char *const *path = paths; *path; path++)
        if (!(g_file_test(*path, G_FILE_TEST_IS_DIR) ? read_folder : read_file)(files, *path, error))
            return NULL;
    g_autoptr(GPtrArray) merged = g_ptr_array_new_with_free_func((GDestroyNotify)lit_configuration_unref);
    for (guint f = 0; f < files->len; f++)
        if (((LitResultFile *)files->pdata[f])->warning)
            g_ptr_array_add(warnings, g_strdup(((LitResultFile *)files->pdata[f])->warning));

    g_autoptr(GPtrArray) identities = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) groups = sort_runs(files, identities);
    for (guint g = 0; g < groups->len; g++) {
        GPtrArray *runs = groups->pdata[g];
        LitConfiguration *config = lit_drop_copies(runs, warnings, error) ? lit_configuration_new(runs, error) : NULL;
        if (!config)
            return NULL;
        config->name = title_of(identities->pdata[g], identities, FALSE);
        config->title = title_of(identities->pdata[g], identities, TRUE);
        g_ptr_array_add(merged, config);
    }
    return g_steal_pointer(&merged);
}
