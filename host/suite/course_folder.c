#include "suite/course_folder.h"

#include "suite/builtin.h"
#include "syntax/parse/parse.h"
#include "text/text.h"

#include <string.h>

static const char built_in_path[] = "litmus/lessons";

LitCourseFolder *lit_course_folder_open(const char *path, GError **error)
{
    g_autoptr(GDir) dir = path ? g_dir_open(path, 0, error) : NULL;
    if (path && !dir)
        return NULL;
    LitCourseFolder *folder = g_new0(LitCourseFolder, 1);
    /* A command would take a file in it for an option. */
    folder->path = path && *path == '-' ? g_build_filename(".", path, NULL) : g_strdup(path);
    return folder;
}

void lit_course_folder_free(LitCourseFolder *folder)
{
    g_free(folder->path);
    g_free(folder);
}

char *lit_course_folder_path(const LitCourseFolder *folder, const char *name)
{
    return g_build_filename(folder->path ? folder->path : built_in_path, name, NULL);
}

static void offer(GPtrArray *names, const char *subfolder, const char *name, const char *ending)
{
    const char *dot = strrchr(name, '.');
    if (*name != '.' && dot && g_ascii_strcasecmp(dot, ending) == 0)
        g_ptr_array_add(names, g_build_filename(subfolder, name, NULL));
}

GPtrArray *lit_course_folder_list(const LitCourseFolder *folder, const char *subfolder, const char *ending,
                                  GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = lit_course_folder_path(folder, subfolder);
    if (!folder->path) {
        for (const LitEmbedded *file = lit_embedded_course; file->path; file++) {
            g_autofree char *parent = g_path_get_dirname(file->path);
            if (strcmp(parent, path) == 0)
                offer(names, subfolder, file->path + strlen(parent) + 1, ending);
        }
    } else if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(GDir) dir = g_dir_open(path, 0, error);
        if (!dir)
            return NULL;
        for (const char *name; (name = g_dir_read_name(dir));)
            offer(names, subfolder, name, ending);
    }
    g_ptr_array_sort(names, lit_compare_texts);
    return g_steal_pointer(&names);
}

LitSource *lit_course_folder_read(const LitCourseFolder *folder, const char *name, GError **error)
{
    g_autofree char *path = lit_course_folder_path(folder, name);
    if (folder->path)
        return lit_source_read(path, error);
    for (const LitEmbedded *file = lit_embedded_course; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return lit_source_new(path, file->text, strlen(file->text), error);
    g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "the built-in course has no file '%s'", name);
    return NULL;
}

LitTest *lit_course_folder_test(const LitCourseFolder *folder, const char *name, GError **error)
{
    return lit_parse_source(lit_course_folder_read(folder, name, error), error);
}

char *lit_course_option(const LitCourseFolder *folder)
{
    g_autofree char *word = folder->path ? lit_shell_word(folder->path) : NULL;
    return word ? g_strconcat(" --course ", word, NULL) : g_strdup("");
}
