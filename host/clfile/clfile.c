#include "clfile/clfile.h"

#include "clfile/compiler.h"

struct LitClfile {
    LitCompilation compilation;
    GBytes *module;
    char *name; /* of the test */
};

static char *test_name(const char *path, const char *kernel)
{
    char *name = kernel ? g_strdup(kernel) : g_path_get_basename(path);
    return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_+-.", '_');
}

LitClfile *lit_clfile_open(const char *path, const LitClfileOptions *options, GError **error)
{
    g_autoptr(LitClfile) file = g_new0(LitClfile, 1);
    file->name = test_name(path, options->launch.kernel);
    file->module = lit_compile_first(&file->compilation, path, options, error);
    return file->module ? g_steal_pointer(&file) : NULL;
}

void lit_clfile_free(LitClfile *file)
{
    lit_compilation_clear(&file->compilation);
    g_clear_pointer(&file->module, g_bytes_unref);
    g_free(file->name);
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
    launch.name = file->name;
    g_autoptr(LitLifted) lifted = module ? lit_lift_kernel(module, &launch, &lit_clfile_limits, error) : NULL;
    if (!lifted || lifted->test)
        return g_steal_pointer(&lifted);
    g_set_error(error, LIT_TEST_ERROR, lifted->is_too_big ? LIT_TEST_ERROR_TOO_BIG : LIT_TEST_ERROR_MALFORMED, "%s",
                lifted->unread);
    return NULL;
}
