#include "audit/probe.h"

#include "audit/source.h"
#include "syntax/needs.h"

#include <string.h>

/* OpenCL C 2.0 has all that 3.0 makes optional. */
#define OPTION(macro) "__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_" macro ")"
#define REAL_ATOMICS(bits, kind)                                                                                       \
    "defined(__opencl_c_ext_fp" bits "_global_atomic_" kind ")",                                                       \
        "defined(__opencl_c_ext_fp" bits "_local_atomic_" kind ")"

static const char *const claims[LIT_FEATURES + 1] = {
    [LIT_FEATURE_ATOMIC_ACQ_REL] = OPTION("atomic_order_acq_rel"),
    [LIT_FEATURE_ATOMIC_SEQ_CST] = OPTION("atomic_order_seq_cst"),
    [LIT_FEATURE_ATOMIC_DEVICE] = OPTION("atomic_scope_device"),
    [LIT_FEATURE_ATOMIC_ALL_DEVICES] = OPTION("atomic_scope_all_devices"),
    [LIT_FEATURE_FENCE_SEQ_CST] = OPTION("atomic_order_seq_cst"),
    [LIT_FEATURE_FENCE_DEVICE] = OPTION("atomic_scope_device"),
    [LIT_FEATURE_FENCE_ALL_DEVICES] = OPTION("atomic_scope_all_devices"),
    [LIT_FEATURE_ATOMIC_64] = "defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)",
    [LIT_FEATURE_SUB_GROUPS] = "defined(cl_khr_subgroups) || defined(__opencl_c_subgroups)",
    [LIT_FEATURE_GENERIC] = OPTION("generic_address_space"),
    [LIT_FEATURE_ADDRESS_64] = "__SIZEOF_SIZE_T__ != 4",
    [LIT_FEATURE_DOUBLE] = "defined(cl_khr_fp64) || defined(__opencl_c_fp64)",
    [LIT_FEATURE_HALF] = "defined(cl_khr_fp16)",
    [LIT_FEATURE_REAL_ATOMICS] = REAL_ATOMICS("16", "load_store"),
    REAL_ATOMICS("16", "add"),
    REAL_ATOMICS("16", "min_max"),
    REAL_ATOMICS("32", "add"),
    REAL_ATOMICS("32", "min_max"),
    REAL_ATOMICS("64", "add"),
    REAL_ATOMICS("64", "min_max"),
    [LIT_FEATURES] = "__OPENCL_C_VERSION__ >= 200 || defined(__OPENCL_CPP_VERSION__)",
};

static gboolean is_of_c11(const LitNode *node)
{
    if (node->kind != LIT_NODE_CALL || lit_node_is_dereference(node) || node->builtin->traits & LIT_IS_LEGACY)
        return FALSE;
    return !g_str_has_suffix(node->builtin->name, "mem_fence") && strcmp(node->builtin->name, "barrier") != 0;
}

LitFeatures lit_compiler_needs(const LitTest *test)
{
    LitFeatures needs = lit_test_needs(test);
    for (int t = 0; t < test->n_threads; t++) {
        g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[t]->code);
        for (guint n = 0; n < nodes->len && !test->threads[t]->on_host; n++)
            needs |= is_of_c11(nodes->pdata[n]) ? LIT_FEATURE_C11 : 0;
    }
    return needs;
}

LitFeatures lit_probed_features(void)
{
    LitFeatures features = 0;
    for (size_t f = 0; f < G_N_ELEMENTS(claims); f++)
        features |= claims[f] ? 1U << f : 0;
    return features;
}

/* clang claims these for every target of SPIR-V, whether or not the translator after it may use their extensions. */
static void use_real_atomics(GString *source, LitFeatures features)
{
    static const char *const functions[LIT_REAL_ATOMICS] = {"exchange", "fetch_add", "fetch_min"};
    for (LitType type = LIT_HALF; type <= LIT_DOUBLE; type++)
        for (LitSpace space = 0; space < LIT_SPACES; space++)
            for (LitRealAtomics kind = 0; kind < LIT_REAL_ATOMICS; kind++)
                if (features & lit_real_atomics_feature(type, space, kind))
                    g_string_append_printf(source,
                                           "kernel void %s_%s_%s(%s %s *x) { atomic_%s_explicit(x, (%s)1, "
                                           "memory_order_relaxed, memory_scope_work_group); }\n",
                                           lit_spaces[space].name, lit_types[type].name, functions[kind],
                                           lit_spaces[space].name, lit_types[type].atomic_name, functions[kind],
                                           lit_types[type].name);
}

char *lit_probe_source(LitFeatures features)
{
    GString *source = g_string_new(NULL);
    for (size_t f = 0; f < G_N_ELEMENTS(claims); f++)
        if (claims[f] && features >> f & 1)
            g_string_append_printf(source, "#if !(%s)\n#error a feature is missing\n#endif\n", claims[f]);
    g_autofree char *empty = lit_audit_source(NULL, 0);
    use_real_atomics(g_string_append(source, empty), features);
    return g_string_free(source, FALSE);
}

char *lit_compiler_features_text(LitFeatures features)
{
    return features & LIT_FEATURE_C11 ? g_strdup("the atomics of OpenCL C 2.0") : lit_features_text(features);
}
