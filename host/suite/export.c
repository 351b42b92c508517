#include "suite/export.h"

#include <errno.h>
#include <string.h>

static char *path_of(const char *folder, const LitEntry *entry)
{
    g_autofree char *file = g_strconcat(entry->test->name, ".litmus", NULL);
    return g_build_filename(folder, entry->family, file, NULL);
}

static gboolean write_test(const char *folder, const LitEntry *entry, GError **error)
{
    g_autofree char *path = path_of(folder, entry);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0777) != 0) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot create the folder '%s': %s", parent,
                    g_strerror(errno));
        return FALSE;
    }
    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           g_file_set_contents_full(path, entry->test->source->text, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
}

gboolean lit_export_tests(const GPtrArray *entries, const char *folder, GError **error)
{
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        g_autofree char *path = path_of(folder, entry);
        g_autofree char *text = NULL;
        if (g_file_test(path, G_FILE_TEST_EXISTS) &&
            (!g_file_get_contents(path, &text, NULL, NULL) || strcmp(text, entry->test->source->text) != 0)) {
            g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_DIFFERS,
                        "'%s' exists and differs, so nothing was written; choose another folder", path);
            return FALSE;
        }
    }
    for (guint e = 0; e < entries->len; e++)
        if (!write_test(folder, entries->pdata[e], error))
            return FALSE;
    return TRUE;
}
