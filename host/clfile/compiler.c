#include "clfile/compiler.h"

#include "kernel/run_error.h"
#include "spirv/tool.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* No such folder exists: clang finds its files in an overlay. */
#define OUR_HEADERS "/litmus-headers"

extern const char lit_text_assertion_cl[];

static gboolean never(gconstpointer data G_GNUC_UNUSED)
{
    return FALSE;
}

const LitToolLimits lit_clfile_limits = {.timeout = 60 * G_TIME_SPAN_SECOND, .must_end = never};

/* Files in memory that clang sees in place of those on disk. */
typedef struct {
    GString *roots;
    GArray *descriptors;
    GHashTable *paths;
    int failure; /* an errno */
} Overlay;

static void overlay_clear(Overlay *overlay)
{
    for (guint d = 0; d < overlay->descriptors->len; d++)
        close(g_array_index(overlay->descriptors, int, d));
    g_array_unref(overlay->descriptors);
    g_string_free(overlay->roots, TRUE);
    g_hash_table_unref(overlay->paths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overlay, overlay_clear)

/* The first contents for a path stand. */
static void overlay_add(Overlay *overlay, const char *path, const void *bytes, gsize size)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!g_hash_table_add(overlay->paths, g_strdup(absolute)))
        return;
    int descriptor = memfd_create("overlay", MFD_CLOEXEC);
    g_array_append_val(overlay->descriptors, descriptor);
    if (descriptor < 0 || write(descriptor, bytes, size) != (ssize_t)size)
        overlay->failure = errno;
    g_string_append_printf(overlay->roots, "%s{\"type\":\"file\",\"name\":\"", overlay->roots->len ? "," : "");
    for (const char *c = absolute; *c; c++)
        g_string_append_printf(overlay->roots, g_ascii_iscntrl(*c) || strchr("\"\\", *c) ? "\\x%02x" : "%c", *c);
    g_string_append_printf(overlay->roots, "\",\"external-contents\":\"/proc/%d/fd/%d\"}", getpid(), descriptor);
}

/* A kernel's own `assert` is often empty, since OpenCL has none. It gets another name of the same length. */
static void overlay_add_code(Overlay *overlay, const char *path, const char *bytes, gsize size)
{
    g_autoptr(GRegex) definition = g_regex_new("#[ \t]*(?:define|undef)[ \t]+(assert)\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) code = g_string_new_len(bytes, (gssize)size);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(definition, code->str, (gssize)size, 0, 0, &match, NULL);
    for (int start = 0; g_match_info_matches(match); g_match_info_next(match, NULL))
        if (g_match_info_fetch_pos(match, 1, &start, NULL))
            code->str[start] = '_';
    overlay_add(overlay, path, code->str, size);
}

static GBytes *describe_overlay(Overlay *overlay, const LitCompilation *compilation, const LitClfileEdit *edits,
                                guint n_edits)
{
    overlay_add(overlay, OUR_HEADERS "/litmus.h", lit_text_assertion_cl, strlen(lit_text_assertion_cl));
    overlay_add(overlay, OUR_HEADERS "/assert.h", "", 0);
    for (guint e = 0; e < n_edits; e++)
        overlay_add_code(overlay, edits[e].path, g_bytes_get_data(edits[e].bytes, NULL),
                         g_bytes_get_size(edits[e].bytes));
    for (guint f = 0; f < compilation->own_asserts->len; f++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (g_file_get_contents(compilation->own_asserts->pdata[f], &bytes, &size, NULL))
            overlay_add_code(overlay, compilation->own_asserts->pdata[f], bytes, size);
    }
    char *text = g_strdup_printf("{\"version\":0,\"use-external-names\":false,\"roots\":[%s]}", overlay->roots->str);
    return g_bytes_new_take(text, strlen(text));
}

static char *as_operand(const char *path)
{
    return g_strconcat(*path && strchr("-@=", *path) ? "./" : "", path, NULL);
}

static GStrv clang_command(const LitCompilation *compilation)
{
    const LitClfileOptions *options = &compilation->options;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *standard = g_strconcat("-cl-std=CL", options->standard, NULL);
    /* A driver defines this one, and clang does not. */
    g_autofree char *version =
        g_strdup_printf("-D__OPENCL_VERSION__=%c%c0", options->standard[0], options->standard[2]);
    g_strv_builder_add_many(command, LIT_SIMULATOR_CLANG, "-x", "cl", standard, version, "-target", "spir64", "-O0",
                            "-g", "-fdebug-compilation-dir=.", "-cl-kernel-arg-info", "-c", "-emit-llvm", "-o", "-",
                            "-fno-crash-diagnostics", "-Wno-everything", "-Werror=final-macro", NULL);
    /* By the rules of C99, an inline function would have no body at -O0. */
    g_strv_builder_add(command, "-fgnu89-inline");
    g_strv_builder_add_many(command, "-ivfsoverlay", "/dev/stdin", "-nostdlibinc", "-isystem", OUR_HEADERS, "-include",
                            OUR_HEADERS "/litmus.h", NULL);
    for (char *const *define = options->defines; define && *define; define++)
        g_strv_builder_add_many(command, "-D", *define, NULL);
    for (char *const *folder = options->include_folders; folder && *folder; folder++) {
        g_autofree char *operand = as_operand(*folder);
        g_strv_builder_add_many(command, "-I", operand, NULL);
    }
    if (compilation->gives_tree)
        g_strv_builder_add_many(command, "-fsyntax-only", "-Xclang", "-ast-dump=json", NULL);
    g_strv_builder_add(command, compilation->path);
    return g_strv_builder_end(command);
}

GBytes *lit_compile_again(const LitCompilation *compilation, const LitClfileEdit *edits, guint n_edits, GError **error)
{
    g_auto(Overlay) overlay = {.roots = g_string_new(NULL),
                               .descriptors = g_array_new(FALSE, FALSE, sizeof(int)),
                               .paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GBytes) description = describe_overlay(&overlay, compilation, edits, n_edits);
    if (overlay.failure) {
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_TOOL, "cannot give clang its input: %s",
                    g_strerror(overlay.failure));
        return NULL;
    }
    g_auto(GStrv) command = clang_command(compilation);
    g_autoptr(GError) failure = NULL;
    GBytes *module = lit_tool_run(command, description, &lit_clfile_limits, &failure);
    if (failure && lit_run_error_log(failure) && g_str_has_suffix(failure->message, "exited with status 1"))
        g_set_error_literal(error, LIT_TEST_ERROR, LIT_TEST_ERROR_MALFORMED, lit_run_error_log(failure));
    else if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return module;
}

/* Returns whether clang's complaints name a further file that defines `assert`. */
static gboolean learn_own_asserts(LitCompilation *compilation, const char *complaints)
{
    g_autoptr(GRegex) complaint =
        g_regex_new("^(.+):\\d+:\\d+: error: macro 'assert' has been marked as final", G_REGEX_MULTILINE, 0, NULL);
    guint before = compilation->own_asserts->len;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(complaint, complaints, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *named = g_match_info_fetch(match, 1);
        /* The name is not a file's if it was not UTF-8, or comes from a #line. */
        const char *path = g_file_test(named, G_FILE_TEST_EXISTS) ? named : compilation->path;
        if (!g_ptr_array_find_with_equal_func(compilation->own_asserts, path, g_str_equal, NULL))
            g_ptr_array_add(compilation->own_asserts, g_strdup(path));
    }
    return compilation->own_asserts->len > before;
}

static GBytes *compile_as(LitCompilation *compilation, const char *standard, GError **error)
{
    compilation->options.standard = standard;
    for (;;) {
        g_autoptr(GError) failure = NULL;
        GBytes *module = lit_compile_again(compilation, NULL, 0, &failure);
        if (!failure)
            return module;
        if (!learn_own_asserts(compilation, failure->message)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
}

static guint count_errors(const char *complaints)
{
    guint count = 0;
    for (const char *at = complaints; (at = strstr(at, "error: ")); at++)
        count++;
    return count;
}

static gboolean clang_is_installed(GError **error)
{
    if (!lit_lifter_is_installed(error))
        return FALSE;
    if (g_file_test(LIT_SIMULATOR_CLANG, G_FILE_TEST_IS_EXECUTABLE))
        return TRUE;
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                "a .cl file needs '" LIT_SIMULATOR_CLANG "'; install the package clang-" LIT_LLVM_VERSION);
    return FALSE;
}

GBytes *lit_compile_first(LitCompilation *compilation, const char *path, const LitClfileOptions *options,
                          GError **error)
{
    *compilation = (LitCompilation){
        .path = as_operand(path), .options = *options, .own_asserts = g_ptr_array_new_with_free_func(g_free)};
    if (!clang_is_installed(error))
        return NULL;
    const char *const chosen[] = {options->standard, NULL};
    const char *const known[] = {"3.0", "2.0", "1.2", NULL};
    /* The standard with the fewest errors is likely the one that the author meant. */
    g_autoptr(GError) least = NULL;
    for (const char *const *standard = options->standard ? chosen : known; *standard; standard++) {
        g_autoptr(GError) failure = NULL;
        GBytes *module = compile_as(compilation, *standard, &failure);
        if (!failure)
            return module;
        gboolean is_trouble = failure->domain != LIT_TEST_ERROR;
        if (!least || is_trouble || count_errors(failure->message) < count_errors(least->message)) {
            g_clear_error(&least);
            least = g_steal_pointer(&failure);
        }
        if (is_trouble)
            break;
    }
    g_propagate_error(error, g_steal_pointer(&least));
    return NULL;
}

void lit_compilation_clear(LitCompilation *compilation)
{
    g_free(compilation->path);
    g_clear_pointer(&compilation->own_asserts, g_ptr_array_unref);
}
