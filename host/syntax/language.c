#include "syntax/language.h"

#include <string.h>

#define REAL_ATOMICS(type, key, text)                                                                                  \
    {type "-" key "-global", "global " type " atomic " text},                                                          \
    {                                                                                                                  \
        type "-" key "-local", "local " type " atomic " text                                                           \
    }

const LitFeatureInfo lit_features[LIT_FEATURES] = {
    [LIT_FEATURE_ATOMIC_ACQ_REL] = {"atomic-acq-rel", "acquire and release atomics"},
    [LIT_FEATURE_ATOMIC_SEQ_CST] = {"atomic-seq-cst", "seq_cst atomics"},
    [LIT_FEATURE_ATOMIC_DEVICE] = {"atomic-device", "device-scope atomics"},
    [LIT_FEATURE_ATOMIC_ALL_DEVICES] = {"atomic-all-devices", "all-devices-scope atomics"},
    [LIT_FEATURE_FENCE_SEQ_CST] = {"fence-seq-cst", "seq_cst fences"},
    [LIT_FEATURE_FENCE_DEVICE] = {"fence-device", "device-scope fences"},
    [LIT_FEATURE_FENCE_ALL_DEVICES] = {"fence-all-devices", "all-devices-scope fences"},
    [LIT_FEATURE_ATOMIC_64] = {"atomic-64", "64-bit atomics"},
    [LIT_FEATURE_SUB_GROUPS] = {"sub-groups", "sub-groups"},
    [LIT_FEATURE_SVM_ATOMICS] = {"svm-atomics", "fine-grained SVM with atomics"},
    [LIT_FEATURE_SEVERAL_DEVICES] = {"several-devices", "a second device"},
    [LIT_FEATURE_SVM_COARSE] = {"svm-coarse", "coarse-grained SVM"},
    [LIT_FEATURE_GENERIC] = {"generic-pointers", "the generic address space"},
    [LIT_FEATURE_ADDRESS_64] = {"address-64", "64-bit addresses"},
    [LIT_FEATURE_DOUBLE] = {"fp64", "double precision"},
    [LIT_FEATURE_HALF] = {"fp16", "half precision"},
    [LIT_FEATURE_REAL_ATOMICS] = REAL_ATOMICS("half", "load-store", "load/store"),
    REAL_ATOMICS("half", "add", "add"),
    REAL_ATOMICS("half", "min-max", "min/max"),
    REAL_ATOMICS("float", "add", "add"),
    REAL_ATOMICS("float", "min-max", "min/max"),
    REAL_ATOMICS("double", "add", "add"),
    REAL_ATOMICS("double", "min-max", "min/max"),
};

G_STATIC_ASSERT(LIT_FEATURES < 8 * sizeof(LitFeatures));

LitFeatures lit_real_atomics_feature(LitType type, LitSpace space, LitRealAtomics kind)
{
    if (kind == LIT_REAL_LOAD_STORE && type != LIT_HALF)
        return 0;
    return LIT_FEATURE(REAL_ATOMICS) << (((type - LIT_HALF) * 2 + kind) * LIT_SPACES + space);
}

char *lit_features_text(LitFeatures features)
{
    GString *text = g_string_new(NULL);
    for (int f = 0; f < LIT_FEATURES; f++)
        if (features >> f & 1)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", lit_features[f].text);
    return g_string_free(text, FALSE);
}

GStrv lit_features_keys(LitFeatures features)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    for (int f = 0; f < LIT_FEATURES; f++)
        if (features >> f & 1)
            g_strv_builder_add(keys, lit_features[f].key);
    return g_strv_builder_end(keys);
}

const LitModeInfo lit_orders[LIT_ORDERS] = {
    [LIT_RELAXED] = {"memory_order_relaxed", "relaxed", 0, 0},
    [LIT_ACQUIRE] = {"memory_order_acquire", "acquire", LIT_FEATURE(ATOMIC_ACQ_REL), 0},
    [LIT_RELEASE] = {"memory_order_release", "release", LIT_FEATURE(ATOMIC_ACQ_REL), 0},
    [LIT_ACQ_REL] = {"memory_order_acq_rel", "acq_rel", LIT_FEATURE(ATOMIC_ACQ_REL), 0},
    [LIT_SEQ_CST] = {"memory_order_seq_cst", "seq_cst", LIT_FEATURE(ATOMIC_SEQ_CST), LIT_FEATURE(FENCE_SEQ_CST)},
};

const LitModeInfo lit_scopes[LIT_SCOPES] = {
    [LIT_WORK_ITEM] = {"memory_scope_work_item", "work-item", 0, 0},
    [LIT_SUB_GROUP] = {"memory_scope_sub_group", "sub-group", LIT_FEATURE(SUB_GROUPS), LIT_FEATURE(SUB_GROUPS)},
    [LIT_WORK_GROUP] = {"memory_scope_work_group", "work-group", 0, 0},
    [LIT_DEVICE] = {"memory_scope_device", "device", LIT_FEATURE(ATOMIC_DEVICE), LIT_FEATURE(FENCE_DEVICE)},
    [LIT_ALL_DEVICES] = {"memory_scope_all_svm_devices", "all-devices", LIT_FEATURE(ATOMIC_ALL_DEVICES),
                         LIT_FEATURE(FENCE_ALL_DEVICES)},
};

gboolean lit_order_acquires(LitOrder order)
{
    return order != LIT_RELAXED && order != LIT_RELEASE;
}

gboolean lit_order_releases(LitOrder order)
{
    return order != LIT_RELAXED && order != LIT_ACQUIRE;
}

const LitSpaceInfo lit_spaces[LIT_SPACES] = {
    [LIT_GLOBAL] = {"global", "CLK_GLOBAL_MEM_FENCE"},
    [LIT_LOCAL] = {"local", "CLK_LOCAL_MEM_FENCE"},
};

const char *lit_fence_flags_text(unsigned flags)
{
    return (const char *[]){"0", lit_spaces[LIT_GLOBAL].fence_flag, lit_spaces[LIT_LOCAL].fence_flag,
                            "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE"}[flags];
}

const char *const lit_memory_names[LIT_MEMORY_KINDS] = {"buffer", "svm", "fine-svm"};
const char *const lit_link_names[LIT_LINKS] = {"queue", "event", "finish", "flush_finish"};

gboolean lit_argument_is_mode(LitArgument argument)
{
    return argument == LIT_ARG_FLAGS || argument == LIT_ARG_ORDER || argument == LIT_ARG_FAILURE_ORDER ||
           argument == LIT_ARG_SCOPE;
}

const LitBuiltin lit_plain_load = {.name = "plain-load", .arguments = "a", .action = LIT_LOAD, .traits = LIT_IS_PLAIN};
const LitBuiltin lit_plain_store = {
    .name = "plain-store", .arguments = "av", .action = LIT_STORE, .traits = LIT_IS_PLAIN};

/* clang-format off */
#define C11(more) .traits = LIT_HAS_EXPLICIT | (more), .order = LIT_SEQ_CST, .scope = LIT_DEVICE
#define LEGACY(name, arguments, action, op) \
    {"atomic_" name, arguments, action, LIT_IS_LEGACY, LIT_RELAXED, LIT_DEVICE, op, 1}, \
    {"atom_" name,   arguments, action, LIT_IS_LEGACY, LIT_RELAXED, LIT_DEVICE, op, 1}

const LitBuiltin lit_builtins[] = {
    {"atomic_load",                    "a",   LIT_LOAD,             C11(0)},
    {"atomic_store",                   "av",  LIT_STORE,            C11(0)},
    {"atomic_exchange",                "av",  LIT_MODIFY,           C11(0), .op = LIT_OP_REPLACE},
    {"atomic_fetch_add",               "av",  LIT_MODIFY,           C11(0), .op = LIT_OP_ADD},
    {"atomic_fetch_sub",               "av",  LIT_MODIFY,           C11(0), .op = LIT_OP_SUBTRACT},
    {"atomic_fetch_or",                "av",  LIT_MODIFY,           C11(0), .op = LIT_OP_OR},
    {"atomic_fetch_xor",               "av",  LIT_MODIFY,           C11(0), .op = LIT_OP_XOR},
    {"atomic_fetch_and",               "av",  LIT_MODIFY,           C11(0), .op = LIT_OP_AND},
    {"atomic_fetch_min",               "av",  LIT_MODIFY,           C11(0), .op = LIT_OP_MIN},
    {"atomic_fetch_max",               "av",  LIT_MODIFY,           C11(0), .op = LIT_OP_MAX},
    {"atomic_compare_exchange_strong", "aev", LIT_COMPARE_EXCHANGE, C11(0)},
    {"atomic_compare_exchange_weak",   "aev", LIT_COMPARE_EXCHANGE, C11(LIT_IS_WEAK)},
    {"atomic_flag_test_and_set",       "a",   LIT_MODIFY,           C11(LIT_ON_FLAG), .op = LIT_OP_REPLACE, .implied_value = 1},
    {"atomic_flag_clear",              "a",   LIT_STORE,            C11(LIT_ON_FLAG)},
    {"atomic_init",                    "av",  LIT_STORE,            .traits = LIT_IS_PLAIN},

    {"atomic_work_item_fence", "fos", LIT_FENCE,   .traits = 0},
    {"fence",                  "fos", LIT_FENCE,   .traits = LIT_IS_FOREIGN},
    {"atomic_thread_fence",    "o",   LIT_FENCE,   .traits = LIT_IS_FOREIGN,     .order = LIT_SEQ_CST, .scope = LIT_DEVICE},
    {"mem_fence",              "f",   LIT_FENCE,   .traits = 0,                  .order = LIT_ACQ_REL, .scope = LIT_WORK_GROUP},
    {"read_mem_fence",         "f",   LIT_FENCE,   .traits = 0,                  .order = LIT_ACQUIRE, .scope = LIT_WORK_GROUP},
    {"write_mem_fence",        "f",   LIT_FENCE,   .traits = 0,                  .order = LIT_RELEASE, .scope = LIT_WORK_GROUP},
    {"barrier",                "f",   LIT_BARRIER, .traits = 0,                  .order = LIT_ACQ_REL, .scope = LIT_WORK_GROUP},
    {"work_group_barrier",     "f",   LIT_BARRIER, .traits = LIT_MAY_TAKE_SCOPE, .order = LIT_ACQ_REL, .scope = LIT_WORK_GROUP},
    {"sub_group_barrier",      "f",   LIT_BARRIER, .traits = LIT_MAY_TAKE_SCOPE, .order = LIT_ACQ_REL, .scope = LIT_SUB_GROUP},

    LEGACY("add",     "av",  LIT_MODIFY,       LIT_OP_ADD),
    LEGACY("sub",     "av",  LIT_MODIFY,       LIT_OP_SUBTRACT),
    LEGACY("inc",     "a",   LIT_MODIFY,       LIT_OP_ADD),
    LEGACY("dec",     "a",   LIT_MODIFY,       LIT_OP_SUBTRACT),
    LEGACY("xchg",    "av",  LIT_MODIFY,       LIT_OP_REPLACE),
    LEGACY("or",      "av",  LIT_MODIFY,       LIT_OP_OR),
    LEGACY("xor",     "av",  LIT_MODIFY,       LIT_OP_XOR),
    LEGACY("and",     "av",  LIT_MODIFY,       LIT_OP_AND),
    LEGACY("min",     "av",  LIT_MODIFY,       LIT_OP_MIN),
    LEGACY("max",     "av",  LIT_MODIFY,       LIT_OP_MAX),
    LEGACY("cmpxchg", "acv", LIT_COMPARE_SWAP, LIT_OP_REPLACE),
    {0},
};
/* clang-format on */

gboolean lit_builtin_takes(const LitBuiltin *builtin, LitType type)
{
    if ((type == LIT_FLAG) != ((builtin->traits & LIT_ON_FLAG) != 0))
        return FALSE;
    if (lit_is_narrow(type))
        return builtin == &lit_plain_load || builtin == &lit_plain_store;
    if (builtin->traits & LIT_IS_LEGACY && g_str_has_prefix(builtin->name, "atomic_"))
        return type <= LIT_UINT || (type == LIT_FLOAT && strcmp(builtin->name, "atomic_xchg") == 0);
    if (builtin->traits & LIT_IS_LEGACY)
        return type <= LIT_LONG || type == LIT_ULONG;
    if (builtin->action == LIT_COMPARE_EXCHANGE)
        return type != LIT_HALF;
    return builtin->action != LIT_MODIFY || type < LIT_HALF || lit_ops[builtin->op].takes_reals;
}

gboolean lit_builtin_compares(const LitBuiltin *builtin)
{
    return builtin->action == LIT_COMPARE_EXCHANGE || builtin->action == LIT_COMPARE_SWAP;
}

const LitBuiltin *lit_builtin_find(const char *name)
{
    for (const LitBuiltin *builtin = lit_builtins; builtin->name; builtin++)
        if (strcmp(builtin->name, name) == 0)
            return builtin;
    return NULL;
}
