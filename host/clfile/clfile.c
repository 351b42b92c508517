#include "clfile/clfile.h"

#include "clfile/origins.h"
#include "syntax/author.h"

#include <string.h>

struct LitClfile {
    LitCompilation compilation;
    GBytes *module;
};

LitClfile *lit_clfile_open(const char *path, const LitClfileOptions *options, GError **error)
{
    g_autoptr(LitClfile) file = g_new0(LitClfile, 1);
    file->module = lit_compile_first(&file->compilation, path, options, error);
    return file->module ? g_steal_pointer(&file) : NULL;
}

void lit_clfile_free(LitClfile *file)
{
    lit_compilation_clear(&file->compilation);
    g_clear_pointer(&file->module, g_bytes_unref);
    g_free(file);
}

const char *lit_clfile_path(const LitClfile *file)
{
    return file->compilation.path;
}

const LitKernelLaunch *lit_clfile_launch(const LitClfile *file)
{
    return &file->compilation.options.launch;
}

GBytes *lit_clfile_syntax_tree(const LitClfile *file, GError **error)
{
    LitCompilation compilation = file->compilation;
    compilation.gives_tree = TRUE;
    return lit_compile_again(&compilation, NULL, 0, error);
}

LitLifted *lit_clfile_lift(const LitClfile *file, const LitClfileEdit *edits, guint n_edits, GError **error)
{
    return lit_clfile_lift_at(file, *lit_clfile_launch(file), edits, n_edits, error);
}

LitLifted *lit_clfile_lift_at(const LitClfile *file, LitKernelLaunch launch, const LitClfileEdit *edits, guint n_edits,
                              GError **error)
{
    g_autoptr(GBytes) module =
        n_edits ? lit_compile_again(&file->compilation, edits, n_edits, error) : g_bytes_ref(file->module);
    if (!module)
        return NULL;
    g_autoptr(LitLifted) lifted = lit_lift_kernel(module, &launch, &lit_clfile_limits, error);
    if (!lifted && error && (*error)->domain == LIT_TEST_ERROR)
        g_prefix_error(error, "%s: ", file->compilation.path);
    if (!lifted)
        return NULL;
    if (!lifted->test) {
        lit_fail_unread(lifted, &file->compilation, edits, n_edits, error);
        return NULL;
    }
    lit_name_author(lifted, &file->compilation, &launch, edits, n_edits);
    return g_steal_pointer(&lifted);
}

char *lit_clfile_test_text(const LitLifted *lifted)
{
    const LitSource *source = lifted->test->source;
    GString *out = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(source->text, "\n", -1);
    const char *named = "";
    LitPos pos = 0;
    for (guint l = 0; lines[l] && (*lines[l] || lines[l + 1]); pos += (LitPos)strlen(lines[l++]) + 1) {
        g_string_append(out, lines[l]);
        const LitPlace *place =
            l < lifted->origins->len && lifted->origins->pdata[l] ? lit_place_at(source, pos) : NULL;
        if (place && !g_str_equal(place->name, named))
            g_string_append_printf(out, " // %s", place->name);
        named = place ? place->name : "";
        g_string_append_c(out, '\n');
    }
    g_string_append_printf(out, "\n// Lifted from %s, as %s.\n", source->author->path, source->author->launch);
    g_string_append(out, "// A value that reaches no address, branch or assertion is written as 0.\n");
    for (guint a = 0; a < source->author->assertions->len; a++)
        g_string_append_printf(out, "// The assertion at %s sets bit %u of %s.\n",
                               ((const LitPlace *)source->author->assertions->pdata[a])->name, a, lit_failed_register);
    return g_string_free(out, FALSE);
}
