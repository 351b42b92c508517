#include "record/lines.h"

#include <errno.h>
#include <sys/file.h>

char *lit_record_line(const json_t *record)
{
    g_autofree char *text = json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(6));
    return g_strconcat(text, "\n", NULL);
}

gboolean lit_record_write(FILE *stream, const json_t *record)
{
    g_autofree char *line = lit_record_line(record);
    return fputs(line, stream) >= 0 && fflush(stream) == 0;
}

FILE *lit_result_file_open(const char *path, gboolean resumes, GError **error)
{
    /* What is no regular file, such as /dev/null or a pipe, has no results to lose. */
    gboolean is_stream = g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    FILE *file = fopen(path, is_stream || resumes ? "ae" : "wxe");
    /* Some cluster file systems have no locks at all, which is no reason to refuse. */
    if (file && (is_stream || flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK))
        return file;
    int cause = file ? EEXIST : errno;
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(cause), "cannot save results to '%s': %s", shown,
                file              ? "another run is writing the file"
                : cause == EEXIST ? "the file exists, and results are never overwritten; --resume goes on from it"
                                  : g_strerror(cause));
    if (file)
        fclose(file);
    return NULL;
}

char *lit_result_file_default(const char *run_id)
{
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "litmus", NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_mkdir_with_parents(folder, 0700);
    return g_strdup_printf("%s/%s-%.8s.jsonl", folder, time, run_id);
}
