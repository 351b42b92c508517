/* A compiler that is a line for the shell. Each run has a folder of its own, so the line may keep files beside {out}.
 */
#include "audit/compiler.h"

#include "record/error.h"
#include "spirv/tool.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

static const char in_mark[] = "{in}";
static const char out_mark[] = "{out}";

/* ${out} is a variable of the shell. */
static gboolean is_mark(const char *command, const char *at, const char *mark)
{
    return g_str_has_prefix(at, mark) && (at == command || at[-1] != '$');
}

static gboolean has_mark(const char *command, const char *mark)
{
    for (const char *c = command; *c; c++)
        if (is_mark(command, c, mark))
            return TRUE;
    return FALSE;
}

/* `quote` is the one that the command has open at this place, or empty. */
static void append_path(GString *line, const char *path, const char *quote)
{
    g_autofree char *quoted = g_shell_quote(path);
    if (path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-")])
        g_string_append_printf(line, "%s%s%s", quote, quoted, quote);
    else
        g_string_append(line, path);
}

static char *line_of(const char *command, const char *in, const char *out)
{
    GString *line = g_string_new(NULL);
    char quote[2] = "";
    gboolean is_escaped = FALSE;
    for (const char *c = command; *c;) {
        gboolean is_in = is_mark(command, c, in_mark);
        if (is_in || is_mark(command, c, out_mark)) {
            append_path(line, is_in ? in : out, quote);
            c += strlen(is_in ? in_mark : out_mark);
            is_escaped = FALSE;
            continue;
        }
        if (!is_escaped && (*quote ? *c == *quote : *c == '"' || *c == '\''))
            *quote = (char)(*quote ? 0 : *c);
        is_escaped = !is_escaped && *c == '\\' && *quote != '\'';
        g_string_append_c(line, *c++);
    }
    return g_string_free(line, FALSE);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

static char *reason_of(LitShellEnd end, const LitToolLimits *limits)
{
    if (end.code == LIT_RUN_ERROR_TIMEOUT)
        return g_strdup_printf(LIT_COMPILER_HUNG ": no answer within the timeout of %g s",
                               (double)limits->timeout / G_USEC_PER_SEC);
    if (end.trouble && end.code == LIT_RUN_ERROR_CRASH)
        return g_strconcat(LIT_COMPILER_CRASHED, strchr(end.trouble, ':'), NULL);
    return g_strconcat(LIT_COMPILER_FAILED ": it ", end.trouble ? end.trouble : "wrote nothing to {out}", NULL);
}

/* The folder's name would make each failure look like a new one. */
static void fail(const char *folder, LitShellEnd end, const LitToolLimits *limits, GError **error)
{
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    g_autoptr(GString) log = g_string_new(end.log);
    g_string_replace(log, prefix, "", 0);
    g_autofree char *message = reason_of(end, limits);
    lit_run_error_set(error, end.code, message, log->len ? log->str : NULL);
}

static GBytes *compile_in(const char *folder, const char *command, const char *source, const LitToolLimits *limits,
                          GError **error)
{
    g_autofree char *in = g_build_filename(folder, "kernels.cl", NULL);
    g_autofree char *out = g_build_filename(folder, "kernels.out", NULL);
    if (!g_file_set_contents_full(in, source, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return NULL;
    g_autofree char *line = line_of(command, in, out);
    LitShellEnd end = lit_shell_run(line, limits);
    g_autofree char *module = NULL;
    gsize size = 0;
    if (!end.trouble && g_file_test(out, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(out, &module, &size, NULL);
    if (!size)
        fail(folder, end, limits, error);
    g_free(end.trouble);
    g_free(end.log);
    return size ? g_bytes_new_take(g_steal_pointer(&module), size) : NULL;
}

static GBytes *compile(LitCompiler *compiler, const char *source, const LitToolLimits *limits, GError **error)
{
    enum { OPEN_FOLDERS = 8 };
    g_autoptr(GError) failure = NULL;
    g_autofree char *folder = g_dir_make_tmp("litmus-audit-XXXXXX", &failure);
    GBytes *module = NULL;
    if (folder) {
        g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
        module = compile_in(absolute, compiler->name, source, limits, &failure);
        nftw(absolute, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
    if (failure && failure->domain == LIT_RUN_ERROR)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (failure)
        lit_run_error_set(error, LIT_RUN_ERROR_TOOL, "the compiler cannot be given its input", failure->message);
    return module;
}

static void command_free(LitCompiler *compiler)
{
    g_free((char *)compiler->name);
    g_free(compiler);
}

LitCompiler *lit_command_compiler_new(const char *command, GError **error)
{
    gboolean has_in = has_mark(command, in_mark);
    if (!has_in || !has_mark(command, out_mark)) {
        g_set_error(error, G_SHELL_ERROR, G_SHELL_ERROR_FAILED,
                    "the compiler's command has no %s, as in 'clang -target spir64 -c -emit-llvm {in} -o {out}'",
                    has_in ? "{out} for the file that it writes" : "{in} for the file that it reads");
        return NULL;
    }
    LitCompiler *compiler = g_new(LitCompiler, 1);
    *compiler = (LitCompiler){.name = g_strdup(command), .compile = compile, .free = command_free};
    return compiler;
}
