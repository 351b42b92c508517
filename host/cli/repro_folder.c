#include "cli/repro_folder.h"

#include <errno.h>
#include <glib/gstdio.h>

static const char *const file_names[REPRO_FILES] = {"repro.c", "kernel.cl", "README.txt"};

gboolean repro_folder_is_free(const char *folder, GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOTDIR, "'%s' is not a folder", folder);
        return FALSE;
    }
    for (ReproFile file = 0; file < REPRO_FILES; file++) {
        g_autofree char *path = g_build_filename(folder, file_names[file], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                        "'%s' exists, so nothing was written; choose another folder", path);
            return FALSE;
        }
    }
    return TRUE;
}

static void remove_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_remove(path);
}

static gboolean cannot_write(const char *path, GError **error)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write '%s': %s", path, g_strerror(errno));
    return FALSE;
}

static gboolean write_new_file(const char *path, const char *text, GError **error)
{
    FILE *file = fopen(path, "wx");
    if (!file)
        return cannot_write(path, error);
    gboolean is_written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && is_written)
        return TRUE;
    cannot_write(path, error);
    g_remove(path);
    return FALSE;
}

gboolean repro_folder_write(const char *folder, const char *const texts[REPRO_FILES], GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return cannot_write(folder, error);
    for (int file = 0; file < REPRO_FILES && texts[file]; file++) {
        g_autofree char *path = g_build_filename(folder, file_names[file], NULL);
        if (write_new_file(path, texts[file], error))
            continue;
        while (file--)
            remove_file(folder, file_names[file]);
        return FALSE;
    }
    return TRUE;
}

void repro_folder_remove(const char *folder)
{
    for (ReproFile file = 0; file < REPRO_FILES; file++)
        remove_file(folder, file_names[file]);
    remove_file(folder, "a.out");
    g_rmdir(folder);
}
