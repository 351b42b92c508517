/* Building, compiling and linking. Each call does its work before it returns, even if it has a callback. */
#include "icd/program.h"

#include <ftw.h>
#include <stdio.h>

typedef void(CL_CALLBACK *Notify)(cl_program program, void *data);

static cl_int check_call(cl_uint n_devices, const cl_device_id *devices, Notify notify, const void *data)
{
    return data && !notify ? CL_INVALID_VALUE : sim_check_devices(n_devices, devices);
}

static SimBuild new_build(const char *options)
{
    return (SimBuild){.options = g_strdup(options ? options : ""), .log = g_string_new(NULL)};
}

/* Whoever begins a build is alone in changing the program until it ends. */
static gboolean begin(cl_program program)
{
    SIM_LOCKED;
    if (program->n_kernels || program->build.status == CL_BUILD_IN_PROGRESS)
        return FALSE;
    program->build.status = CL_BUILD_IN_PROGRESS;
    return TRUE;
}

/* Takes the build. */
static cl_int end(cl_program program, SimBuild build, cl_int status, Notify notify, void *data)
{
    build.status = status ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    if (status && !program->is_from_binary) {
        build.type = CL_PROGRAM_BINARY_TYPE_NONE;
        g_clear_pointer(&build.bitcode, g_bytes_unref);
    }
    g_mutex_lock(&sim_lock);
    SimBuild old = program->build;
    program->build = build;
    g_mutex_unlock(&sim_lock);
    sim_build_clear(&old);
    if (notify)
        notify(program, data);
    return status;
}

static gboolean load(SimBuild *build)
{
    build->executable = build->bitcode ? sim_load(build->bitcode, build->log) : NULL;
    if (build->executable)
        build->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return build->executable != NULL;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                      Notify pfn_notify, void *user_data)
{
    if (!sim_is(program, SIM_PROGRAM_OBJECT))
        return CL_INVALID_PROGRAM;
    cl_int status = check_call(num_devices, device_list, pfn_notify, user_data);
    if (status || !(program->source || program->is_from_binary) || !begin(program))
        return status ? status : CL_INVALID_OPERATION;
    SimBuild build = new_build(options);
    g_auto(GStrv) words = sim_compile_options(build.options, build.log);
    if (program->is_from_binary) {
        build.type = program->build.type;
        build.bitcode = g_bytes_ref(program->build.bitcode);
    } else if (words) {
        build.bitcode = sim_compile(program->source, (const char *const *)words, build.log);
    }
    status = !words ? CL_INVALID_BUILD_OPTIONS : load(&build) ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
    return end(program, build, status, pfn_notify, user_data);
}

typedef struct {
    cl_uint count;
    const cl_program *programs;
    const char **names;
} Headers;

static gboolean write_header(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_str_has_prefix(path, folder) || path[strlen(folder)] != G_DIR_SEPARATOR) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "the header name '%s' leads out of its folder", name);
        return FALSE;
    }
    g_mkdir_with_parents(parent, 0700);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static int remove_entry(const char *path, const struct stat *stat G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

/* clang reads the headers from a temporary folder, which comes before those of the options. */
static GBytes *compile_with_headers(const char *source, GStrv words, Headers headers, GString *log)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *made = g_dir_make_tmp("simgpu-XXXXXX", &error);
    g_autofree char *folder = made ? g_canonicalize_filename(made, NULL) : NULL;
    /* Of two with one name, the first counts. */
    for (cl_uint h = headers.count; folder && !error && h-- > 0;)
        write_header(folder, headers.names[h], headers.programs[h]->source, &error);
    GBytes *bitcode = NULL;
    if (error) {
        g_string_append_printf(log, "error: %s\n", error->message);
    } else {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "-I", folder, NULL);
        g_strv_builder_addv(builder, (const char **)words);
        g_auto(GStrv) all = g_strv_builder_end(builder);
        bitcode = sim_compile(source, (const char *const *)all, log);
    }
    if (folder)
        nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    return bitcode;
}

static cl_int check_headers(Headers headers)
{
    if (!headers.count != !headers.programs || !headers.count != !headers.names)
        return CL_INVALID_VALUE;
    for (cl_uint h = 0; h < headers.count; h++) {
        if (!sim_is(headers.programs[h], SIM_PROGRAM_OBJECT))
            return CL_INVALID_PROGRAM;
        if (!headers.names[h] || !headers.programs[h]->source)
            return CL_INVALID_VALUE;
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                        cl_uint num_input_headers, const cl_program *input_headers, const char **header_include_names,
                        Notify pfn_notify, void *user_data)
{
    if (!sim_is(program, SIM_PROGRAM_OBJECT))
        return CL_INVALID_PROGRAM;
    Headers headers = {num_input_headers, input_headers, header_include_names};
    cl_int status = check_call(num_devices, device_list, pfn_notify, user_data);
    status = status ? status : check_headers(headers);
    if (status || !program->source || !begin(program))
        return status ? status : CL_INVALID_OPERATION;
    SimBuild build = new_build(options);
    g_auto(GStrv) words = sim_compile_options(build.options, build.log);
    if (words)
        build.bitcode = headers.count ? compile_with_headers(program->source, words, headers, build.log)
                                      : sim_compile(program->source, (const char *const *)words, build.log);
    build.type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    status = !words ? CL_INVALID_COMPILER_OPTIONS : build.bitcode ? CL_SUCCESS : CL_COMPILE_PROGRAM_FAILURE;
    return end(program, build, status, pfn_notify, user_data);
}

static cl_int gather_objects(cl_context context, const cl_program *programs, cl_uint n_programs, GPtrArray *objects)
{
    if (!programs || !n_programs)
        return CL_INVALID_VALUE;
    SIM_LOCKED;
    for (cl_uint p = 0; p < n_programs; p++) {
        if (!sim_is(programs[p], SIM_PROGRAM_OBJECT) || programs[p]->object.context != context)
            return CL_INVALID_PROGRAM;
        const SimBuild *build = &programs[p]->build;
        if (build->status == CL_BUILD_IN_PROGRESS || !build->bitcode ||
            build->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
            return CL_INVALID_OPERATION;
        g_ptr_array_add(objects, g_bytes_ref(build->bitcode));
    }
    return CL_SUCCESS;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                         cl_uint num_input_programs, const cl_program *input_programs, Notify pfn_notify,
                         void *user_data, cl_int *errcode_ret)
{
    if (!sim_is(context, SIM_CONTEXT_OBJECT))
        return sim_fail(CL_INVALID_CONTEXT, errcode_ret);
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    cl_int status = check_call(num_devices, device_list, pfn_notify, user_data);
    status = status ? status : gather_objects(context, input_programs, num_input_programs, objects);
    if (status)
        return sim_fail(status, errcode_ret);
    SimBuild build = new_build(options);
    gboolean makes_library = FALSE;
    if (!sim_link_options(build.options, &makes_library, build.log)) {
        sim_build_clear(&build);
        return sim_fail(CL_INVALID_LINKER_OPTIONS, errcode_ret);
    }
    build.bitcode = sim_link((GBytes *const *)objects->pdata, objects->len, build.log);
    build.type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
    gboolean is_linked = makes_library ? build.bitcode != NULL : load(&build);
    /* Even a link that fails gives a program, for its log. */
    cl_program program = sim_program_new(context);
    status = end(program, build, is_linked ? CL_SUCCESS : CL_LINK_PROGRAM_FAILURE, pfn_notify, user_data);
    if (errcode_ret)
        *errcode_ret = status;
    return program;
}
