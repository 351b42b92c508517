#include "report/save.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static gboolean fail_by_errno(GError **error)
{
    int cause = errno;
    g_set_error_literal(error, G_FILE_ERROR, (int)g_file_error_from_errno(cause), g_strerror(cause));
    return FALSE;
}

/* Takes the stream, which may be NULL with errno set. */
static gboolean write_stream(FILE *stream, const char *text, GError **error)
{
    if (!stream)
        return fail_by_errno(error);
    gboolean ok =
        (fputs(text, stream) >= 0 && fflush(stream) == 0 && (fsync(fileno(stream)) == 0 || errno == EINVAL)) ||
        fail_by_errno(error);
    return (fclose(stream) == 0 || !ok || fail_by_errno(error)) && ok;
}

/* Where the links lead, whether or not a file is there yet. */
static char *follow_links(const char *path)
{
    char *end = g_strdup(path);
    for (char *target = NULL; (target = g_file_read_link(end, NULL)); g_free(target)) {
        g_autofree char *folder = g_path_get_dirname(end);
        g_free(end);
        end = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return end;
}

/* A pipe, a device, or what /dev/stdout stands for: nobody would see a new file in its place. */
static gboolean is_stream(const struct stat *file)
{
    struct stat output;
    return !S_ISREG(file->st_mode) || file->st_nlink == 0 ||
           (fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev && output.st_ino == file->st_ino);
}

gboolean lit_save_document(const char *path, const char *text, GError **error)
{
    struct stat old;
    gboolean exists = stat(path, &old) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return fail_by_errno(error);
    g_autofree char *target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    if (exists && (is_stream(&old) || access(folder, W_OK) != 0))
        return write_stream(fopen(path, "we"), text, error);

    g_autofree char *draft = g_build_filename(folder, ".litmus-XXXXXX", NULL);
    int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail_by_errno(error);
    if (exists)
        fchmod(fd, old.st_mode & ACCESSPERMS);
    gboolean is_whole = write_stream(fdopen(fd, "w"), text, error);
    if (is_whole && rename(draft, target) == 0)
        return TRUE;
    unlink(draft);
    /* A file that is mounted into a container can be written, but not replaced. */
    return is_whole && write_stream(fopen(path, "we"), text, error);
}
