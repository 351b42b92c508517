#include "cli/bug_folder.h"

#include "review/known_bugs.h"

#include <string.h>

char *find_bug_folder(void)
{
    static const char *const from_program[] = {LIT_DOCS_FROM_BIN, "../.." /* out of build/bin */};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *current = g_get_current_dir();
    g_autofree char *here = g_strconcat(current, "/", NULL);
    for (size_t p = 0; program && p < G_N_ELEMENTS(from_program); p++) {
        g_autofree char *path = g_build_filename(program, "..", from_program[p], LIT_BUGS_FOLDER, NULL);
        g_autofree char *folder = g_canonicalize_filename(path, NULL);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR))
            return g_filename_display_name(folder + (g_str_has_prefix(folder, here) ? strlen(here) : 0));
    }
    return g_strdup(LIT_BUGS_FOLDER);
}
