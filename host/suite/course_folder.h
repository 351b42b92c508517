/* course_folder.h: the files of a course: those of a folder, or the copy of litmus/lessons/ that the program carries.
 * A file's name is relative to the folder, as in "exercises/a.litmus". */
#pragma once

#include "syntax/test.h"

typedef struct {
    char *path; /* as the user gave it, or NULL for the built-in course */
} LitCourseFolder;

LitCourseFolder *lit_course_folder_open(const char *path, GError **error);
void lit_course_folder_free(LitCourseFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitCourseFolder, lit_course_folder_free)

/* The sorted names (char *) of the files with that ending, in any case, directly in a subfolder or in "". Hidden files
 * are left out, and a subfolder that does not exist has none. */
GPtrArray *lit_course_folder_list(const LitCourseFolder *folder, const char *subfolder, const char *ending,
                                  GError **error);

/* Where the file is, for a message or a command. */
char *lit_course_folder_path(const LitCourseFolder *folder, const char *name);

LitSource *lit_course_folder_read(const LitCourseFolder *folder, const char *name, GError **error);
LitTest *lit_course_folder_test(const LitCourseFolder *folder, const char *name, GError **error);

/* " --course DIR" as a shell takes it, or "" for the built-in course. */
char *lit_course_option(const LitCourseFolder *folder);
