#include "repro/reproduce.h"

#include <errno.h>
#include <glib/gstdio.h>

static const char *const file_names[LIT_REPRO_FILES] = {"repro.c", "kernel.cl", "README.txt"};

gboolean lit_repro_folder_is_free(const char *folder, GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return LIT_REFUSE(error, UNFIT, "'%s' is not a folder", folder);
    for (LitReproFile file = 0; file < LIT_REPRO_FILES; file++) {
        g_autofree char *path = g_build_filename(folder, file_names[file], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return LIT_REFUSE(error, UNFIT, "'%s' exists, so nothing was written; choose another folder", path);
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
    return LIT_REFUSE(error, WRITE, "cannot write '%s': %s", path, g_strerror(errno));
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

gboolean lit_repro_folder_write(const char *folder, const char *const texts[LIT_REPRO_FILES], GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return cannot_write(folder, error);
    for (int file = 0; file < LIT_REPRO_FILES; file++) {
        g_autofree char *path = g_build_filename(folder, file_names[file], NULL);
        if (!texts[file] || write_new_file(path, texts[file], error))
            continue;
        while (file--)
            remove_file(folder, file_names[file]);
        return FALSE;
    }
    return TRUE;
}

void lit_repro_folder_remove(const char *folder)
{
    for (LitReproFile file = 0; file < LIT_REPRO_FILES; file++)
        remove_file(folder, file_names[file]);
    remove_file(folder, "a.out");
    g_rmdir(folder);
}
