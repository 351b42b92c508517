#include "record/write.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

json_t *lit_json_mark(json_t *record, gboolean is_simulated)
{
    if (is_simulated)
        json_object_set_new(record, "simulated", json_true());
    return record;
}

char *lit_json_line(const json_t *record)
{
    g_autofree char *text = json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(6));
    return g_strconcat(text, "\n", NULL);
}

gboolean lit_json_write(FILE *stream, const json_t *record)
{
    g_autofree char *line = lit_json_line(record);
    return fputs(line, stream) >= 0 && fflush(stream) == 0;
}

static char *default_path(const char *run_id)
{
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "litmus", NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_mkdir_with_parents(folder, 0700);
    return g_strdup_printf("%s/%s-%.8s.jsonl", folder, time, run_id);
}

static gboolean cannot_save(const LitWriter *writer, LitRecordError code, const char *cause, GError **error)
{
    g_autofree char *shown = g_filename_display_name(writer->path);
    g_set_error(error, LIT_RECORD_ERROR, (int)code, "cannot save results to '%s': %s", shown, cause);
    return FALSE;
}

gboolean lit_writer_open(LitWriter *writer, const char *path, const char *run_id, gboolean resumes, GError **error)
{
    path = writer->path = path ? g_strdup(path) : default_path(run_id);
    /* What is no regular file, such as /dev/null or a pipe, has no results to lose. */
    gboolean is_stream = g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    writer->is_blank = !g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    writer->file = fopen(path, is_stream || resumes ? "ae" : "wxe");
    if (!writer->file && errno == EEXIST)
        return cannot_save(writer, LIT_RECORD_ERROR_UNFIT,
                           "the file exists, and results are never overwritten; --resume goes on from it", error);
    if (!writer->file)
        return cannot_save(writer, LIT_RECORD_ERROR_WRITE, g_strerror(errno), error);
    /* Some cluster file systems have no locks at all, which is no reason to refuse. */
    return is_stream || flock(fileno(writer->file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           cannot_save(writer, LIT_RECORD_ERROR_UNFIT, "another run is writing the file", error);
}

gboolean lit_writer_cut(LitWriter *writer, gint64 bytes, gboolean adds_line_end, GError **error)
{
    return (ftruncate(fileno(writer->file), bytes) == 0 && (!adds_line_end || fputc('\n', writer->file) != EOF)) ||
           cannot_save(writer, LIT_RECORD_ERROR_WRITE, g_strerror(errno), error);
}

static void check(LitWriter *writer, gboolean ok)
{
    if (!ok && !writer->error)
        cannot_save(writer, LIT_RECORD_ERROR_WRITE, g_strerror(errno), &writer->error);
}

void lit_writer_add(LitWriter *writer, const json_t *record, gboolean is_urgent)
{
    check(writer, writer->error || lit_json_write(writer->file, record));
    writer->is_blank &= writer->error != NULL;
    if (is_urgent || g_get_monotonic_time() - writer->synced_at > G_TIME_SPAN_SECOND) {
        check(writer, fdatasync(fileno(writer->file)) == 0 || errno == EINVAL);
        writer->synced_at = g_get_monotonic_time();
    }
}

void lit_writer_close(LitWriter *writer)
{
    if (writer->file && writer->error && writer->is_blank)
        unlink(writer->path);
    check(writer, !writer->file || fclose(g_steal_pointer(&writer->file)) == 0);
}

void lit_writer_clear(LitWriter *writer)
{
    lit_writer_close(writer);
    g_free(writer->path);
    g_clear_error(&writer->error);
}
