#include "layer.h"

#include "rewrite.h"

#include <stdlib.h>
#include <string.h>

static const Fault *chosen;

/* A call passes through these from the last to the first. */
static cl_icd_dispatch sound, faulty, broken, limited, refusing, metered;

const char *setting(const char *name)
{
    return g_getenv(name) ? g_getenv(name) : "";
}

char *join_source(cl_uint count, const char **strings, const size_t *lengths)
{
    GString *source = g_string_new(NULL);
    for (cl_uint s = 0; s < count; s++)
        g_string_append_len(source, strings[s], lengths && lengths[s] ? (gssize)lengths[s] : -1);
    return g_string_free(source, FALSE);
}

static char *rewrite(const char *source)
{
    if (chosen->call.builtins)
        return rewrite_calls(source, &chosen->call);
    if (chosen->widened_bytes)
        return widen_stores(source, chosen->widened_bytes);
    return chosen->loop.access ? move_out_of_loops(source, &chosen->loop) : move_accesses(source, &chosen->move);
}

static cl_program miscompile(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                             cl_int *status)
{
    g_autofree char *original = join_source(count, strings, lengths);
    g_autofree char *rewritten = rewrite(original);
    /* Warnings about constant conditions and unused results would bury a real error in the log. */
    g_autofree char *source = g_strconcat("#pragma clang diagnostic ignored \"-Wconstant-logical-operand\"\n"
                                          "#pragma clang diagnostic ignored \"-Wunused-value\"\n"
                                          "#pragma clang diagnostic ignored \"-Wtautological-compare\"\n#line 1\n",
                                          rewritten, NULL);
    return sound.clCreateProgramWithSource(context, 1, (const char **)&source, NULL, status);
}

static void plant_fault(const char *name)
{
    chosen = fault_find(name);
    if (!chosen) {
        /* After an error status the loader would leave the layer out, and the driver would be sound. */
        g_printerr("fault layer: unknown fault '%s' in FAULT; list_faults prints the names\n", name);
        abort();
    }
    if (chosen->command)
        plant_command_fault(&faulty, &sound, chosen->command);
    else
        faulty.clCreateProgramWithSource = miscompile;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret)
{
    *num_entries_ret = MIN(num_entries, sizeof sound / sizeof(void *));
    memcpy(&sound, target_dispatch, *num_entries_ret * sizeof(void *));
    faulty = sound;
    if (g_getenv("FAULT"))
        plant_fault(g_getenv("FAULT"));
    broken = faulty;
    plant_breakdowns(&broken, &faulty);
    limited = broken;
    plant_limits(&limited, &broken);
    refusing = limited;
    plant_refusals(&refusing, &limited);
    metered = refusing;
    plant_meter(&metered, &refusing);
    *layer_dispatch_ret = &metered;
    return CL_SUCCESS;
}
