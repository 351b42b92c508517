/* Programs: their making, their binaries, and what they say of themselves. */
#include "icd/program.h"

typedef struct {
    char maker[64];
    cl_program_binary_type type;
    guint8 digest[32];
} Header;

static Header header_of(cl_program_binary_type type, const void *bitcode, size_t size)
{
    Header header = {.type = type};
    g_snprintf(header.maker, sizeof header.maker, "simulated GPU " SIM_VERSION " %s", sim_settings()->profile.name);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)&type, sizeof type);
    g_checksum_update(checksum, bitcode, (gssize)size);
    g_checksum_get_digest(checksum, header.digest, &(gsize){sizeof header.digest});
    return header;
}

GBytes *sim_binary_write(const SimBuild *build)
{
    GByteArray *binary = g_byte_array_new();
    if (build->bitcode) {
        size_t size = 0;
        const void *bitcode = g_bytes_get_data(build->bitcode, &size);
        Header header = header_of(build->type, bitcode, size);
        g_byte_array_append(binary, (const guint8 *)&header, sizeof header);
        g_byte_array_append(binary, bitcode, (guint)size);
    }
    return g_byte_array_free_to_bytes(binary);
}

gboolean sim_binary_read(const unsigned char *binary, size_t size, SimBuild *build)
{
    Header header;
    if (size <= sizeof header)
        return FALSE;
    memcpy(&header, binary, sizeof header);
    Header expected = header_of(header.type, binary + sizeof header, size - sizeof header);
    if (memcmp(&header, &expected, sizeof header) != 0)
        return FALSE;
    build->type = header.type;
    build->bitcode = g_bytes_new(binary + sizeof header, size - sizeof header);
    return TRUE;
}

void sim_build_clear(SimBuild *build)
{
    g_free(build->options);
    g_string_free(build->log, TRUE);
    g_clear_pointer(&build->bitcode, g_bytes_unref);
    g_clear_pointer(&build->executable, sim_executable_free);
}

static void clear_program(void *object)
{
    cl_program program = object;
    g_free(program->source);
    sim_build_clear(&program->build);
}

cl_program sim_program_new(cl_context context)
{
    cl_program program = sim_object_new(SIM_PROGRAM_OBJECT, sizeof *program, context, clear_program);
    program->build = (SimBuild){.status = CL_BUILD_NONE, .options = g_strdup(""), .log = g_string_new(NULL)};
    return program;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                     cl_int *errcode_ret)
{
    if (!sim_is(context, SIM_CONTEXT_OBJECT))
        return sim_fail(CL_INVALID_CONTEXT, errcode_ret);
    if (!count || !strings)
        return sim_fail(CL_INVALID_VALUE, errcode_ret);
    g_autoptr(GString) source = g_string_new(NULL);
    for (cl_uint s = 0; s < count; s++) {
        if (!strings[s])
            return sim_fail(CL_INVALID_VALUE, errcode_ret);
        g_string_append_len(source, strings[s],
                            (gssize)strnlen(strings[s], lengths && lengths[s] ? lengths[s] : G_MAXSSIZE));
    }
    cl_program program = sim_program_new(context);
    program->source = g_strdup(source->str);
    return sim_succeed(program, errcode_ret);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    if (!sim_is(context, SIM_CONTEXT_OBJECT))
        return sim_fail(CL_INVALID_CONTEXT, errcode_ret);
    cl_int status = num_devices == 1 && lengths && binaries ? sim_check_devices(1, device_list) : CL_INVALID_VALUE;
    if (status)
        return sim_fail(status, errcode_ret);
    cl_program program = sim_program_new(context);
    program->is_from_binary = TRUE;
    status = !*lengths || !*binaries                                  ? CL_INVALID_VALUE
             : !sim_binary_read(*binaries, *lengths, &program->build) ? CL_INVALID_BINARY
                                                                      : CL_SUCCESS;
    if (binary_status)
        *binary_status = status;
    if (!status)
        return sim_succeed(program, errcode_ret);
    sim_release(program);
    return sim_fail(status, errcode_ret);
}

SIM_DEFINE_RETAIN(clRetainProgram, cl_program, program, SIM_PROGRAM_OBJECT, CL_INVALID_PROGRAM)
SIM_DEFINE_RELEASE(clReleaseProgram, cl_program, program, SIM_PROGRAM_OBJECT, CL_INVALID_PROGRAM)

static cl_int answer_of_binary(const SimBuild *build, cl_program_info param_name, SIM_QUERY)
{
    g_autoptr(GBytes) binary = sim_binary_write(build);
    size_t size = g_bytes_get_size(binary);
    /* The caller gives the place of each binary, and gets it back unchanged. */
    unsigned char *place = NULL;
    if (param_name == CL_PROGRAM_BINARIES && param_value && param_value_size >= sizeof place)
        place = *(unsigned char **)param_value;
    if (place && size)
        memcpy(place, g_bytes_get_data(binary, NULL), size);
    const SimAnswer rows[] = {
        SIM_VALUE(CL_PROGRAM_BINARY_SIZES, size_t, size),
        SIM_VALUE(CL_PROGRAM_BINARIES, unsigned char *, place),
    };
    return SIM_ANSWER(rows);
}

static cl_int answer_of_kernels(const SimExecutable *executable, cl_program_info param_name, SIM_QUERY)
{
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint k = 0; k < executable->n_kernels; k++)
        g_string_append_printf(names, "%s%s", k ? ";" : "", executable->kernels[k].name);
    const SimAnswer rows[] = {
        SIM_VALUE(CL_PROGRAM_NUM_KERNELS, size_t, executable->n_kernels),
        SIM_TEXT(CL_PROGRAM_KERNEL_NAMES, names->str),
    };
    return SIM_ANSWER(rows);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, SIM_QUERY)
{
    if (!sim_is(program, SIM_PROGRAM_OBJECT))
        return CL_INVALID_PROGRAM;
    SIM_LOCKED;
    if (param_name == CL_PROGRAM_BINARY_SIZES || param_name == CL_PROGRAM_BINARIES)
        return answer_of_binary(&program->build, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_PROGRAM_NUM_KERNELS || param_name == CL_PROGRAM_KERNEL_NAMES)
        return answer_of_kernels(program->build.executable, param_name, param_value_size, param_value,
                                 param_value_size_ret);
    const SimAnswer rows[] = {
        SIM_VALUE(CL_PROGRAM_REFERENCE_COUNT, cl_uint, sim_references(program)),
        SIM_VALUE(CL_PROGRAM_CONTEXT, cl_context, program->object.context),
        SIM_VALUE(CL_PROGRAM_NUM_DEVICES, cl_uint, 1),
        SIM_VALUE(CL_PROGRAM_DEVICES, cl_device_id, &sim_device),
        SIM_TEXT(CL_PROGRAM_SOURCE, program->source ? program->source : ""),
        SIM_EMPTY(CL_PROGRAM_IL),
        SIM_VALUE(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE),
        SIM_VALUE(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE),
    };
    return SIM_ANSWER(rows);
}

/* Every kernel lists all of the program's variables. */
static size_t variable_bytes(const SimExecutable *executable)
{
    const GArray *variables = executable && executable->n_kernels ? executable->kernels[0].variables : NULL;
    size_t bytes = 0;
    for (guint v = 0; variables && v < variables->len; v++) {
        const SimAllocation *variable = &g_array_index(variables, SimAllocation, v);
        bytes += variable->kind == SIM_LOCAL ? 0 : variable->size;
    }
    return sim_has(SIM_HAS_PROGRAM_VARIABLES) ? bytes : 0;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name, SIM_QUERY)
{
    if (!sim_is(program, SIM_PROGRAM_OBJECT))
        return CL_INVALID_PROGRAM;
    if (device != &sim_device)
        return CL_INVALID_DEVICE;
    SIM_LOCKED;
    const SimBuild *build = &program->build;
    const SimAnswer rows[] = {
        SIM_VALUE(CL_PROGRAM_BUILD_STATUS, cl_build_status, build->status),
        SIM_TEXT(CL_PROGRAM_BUILD_OPTIONS, build->options),
        SIM_TEXT(CL_PROGRAM_BUILD_LOG, build->log->str),
        SIM_VALUE(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, build->type),
        SIM_VALUE(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t, variable_bytes(build->executable)),
    };
    return SIM_ANSWER(rows);
}
