/* OpenCL C to bitcode, by clang in a process of its own. */
#include "compiler/compiler.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

/* No pass may run yet. -O1 only keeps clang from forbidding the inlining of every function. */
static const char *const command[] = {SIM_CLANG,
                                      "-cc1",
                                      "-triple",
                                      "spir64-unknown-unknown",
                                      "-O1",
                                      "-disable-llvm-passes",
                                      "-disable-lifetime-markers",
                                      "-discard-value-names",
                                      "-finclude-default-header",
                                      "-fdeclare-opencl-builtins",
                                      "-cl-kernel-arg-info",
                                      "-emit-llvm-bc",
                                      "-o",
                                      "-",
                                      "-x",
                                      "cl",
                                      "-",
                                      NULL};

/* Files in memory leave nothing behind if the process is killed, and cannot fill up as pipes do. */
typedef struct {
    int input, output, messages;
} Streams;

static GBytes *contents_of(int file, GError **error)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, error);
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

static GBytes *run_clang(Streams streams, const char *source, GStrv words, GString *log, GError **error)
{
    if (streams.input < 0 || streams.output < 0 || streams.messages < 0 ||
        pwrite(streams.input, source, strlen(source), 0) != (ssize_t)strlen(source)) {
        g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
        return NULL;
    }
    GPid child = 0;
    if (!g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child, streams.input,
                                streams.output, streams.messages, error)) {
        g_prefix_error(error, "install the package " SIM_CLANG_PACKAGE ". ");
        return NULL;
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    g_autoptr(GBytes) messages = contents_of(streams.messages, NULL);
    if (messages && g_bytes_get_size(messages))
        g_string_append_len(log, g_bytes_get_data(messages, NULL), (gssize)g_bytes_get_size(messages));
    return g_spawn_check_wait_status(status, error) ? contents_of(streams.output, error) : NULL;
}

GBytes *sim_compile(const char *source, const char *const *options, GString *log)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    Streams streams = {memfd_create("source", MFD_CLOEXEC), memfd_create("bitcode", MFD_CLOEXEC),
                       memfd_create("messages", MFD_CLOEXEC)};
    g_autoptr(GError) error = NULL;
    GBytes *bitcode = run_clang(streams, source, words, log, &error);
    close(streams.input);
    close(streams.output);
    close(streams.messages);
    if (error)
        g_string_append_printf(log, "error: clang failed: %s\n", error->message);
    return bitcode;
}
