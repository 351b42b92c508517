#include "text/program_path.h"

#include <glib.h>

char *lit_path_beside_program(const char *relative)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *path = g_build_filename(program ? program : "", "..", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}
