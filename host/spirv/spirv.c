#include "spirv/spirv.h"

#include "kernel/run_error.h"
#include "spirv/tool.h"

#include <string.h>

/* Of LLVM: the first whose clang knows OpenCL C 3.0, and a bound on the search. */
enum { OLDEST_RELEASE = 14, NEWEST_RELEASE = 40 };
enum { NEWEST_SPIRV = 14 /* that all those translators can write */, SPIRV_MAGIC = 0x07230203, HEADER_WORDS = 5 };

typedef enum { CLANG, TRANSLATOR, TOOLS } Tool;

static const struct {
    const char *name, *variable;
} tools[TOOLS] = {{"clang", "LITMUS_CLANG"}, {"llvm-spirv", "LITMUS_LLVM_SPIRV"}};

/* What the kernel's text may use, by the feature that the device must claim for it. */
static const struct {
    LitFeature feature;
    const char *name;
} claims[] = {
    {LIT_FEATURE_ATOMIC_ACQ_REL, "__opencl_c_atomic_order_acq_rel"},
    {LIT_FEATURE_ATOMIC_SEQ_CST, "__opencl_c_atomic_order_seq_cst"},
    {LIT_FEATURE_FENCE_SEQ_CST, "__opencl_c_atomic_order_seq_cst"},
    {LIT_FEATURE_ATOMIC_DEVICE, "__opencl_c_atomic_scope_device"},
    {LIT_FEATURE_FENCE_DEVICE, "__opencl_c_atomic_scope_device"},
    {LIT_FEATURE_ATOMIC_ALL_DEVICES, "__opencl_c_atomic_scope_all_devices"},
    {LIT_FEATURE_FENCE_ALL_DEVICES, "__opencl_c_atomic_scope_all_devices"},
    {LIT_FEATURE_GENERIC, "__opencl_c_generic_address_space"},
    {LIT_FEATURE_SUB_GROUPS, "__opencl_c_subgroups"},
    {LIT_FEATURE_SUB_GROUPS, "cl_khr_subgroups"},
    {LIT_FEATURE_ATOMIC_64, "cl_khr_int64_base_atomics"},
    {LIT_FEATURE_ATOMIC_64, "cl_khr_int64_extended_atomics"},
    {LIT_FEATURE_DOUBLE, "__opencl_c_fp64"},
    {LIT_FEATURE_DOUBLE, "cl_khr_fp64"},
    {LIT_FEATURE_HALF, "cl_khr_fp16"},
};

static const char *chosen_by_user(Tool tool)
{
    const char *name = g_getenv(tools[tool].variable);
    return name && *name ? name : NULL;
}

static gboolean is_installed(const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);
    return path != NULL;
}

/* The tool's name in the newest release that has both, or in that of `partner` if one is given. NULL if none has. */
static char *name_in_pair(Tool tool, const char *partner)
{
    for (int release = NEWEST_RELEASE; release >= OLDEST_RELEASE; release--) {
        g_autofree char *name = g_strdup_printf("%s-%d", tools[tool].name, release);
        g_autofree char *other = g_strdup_printf("%s-%d", tools[TOOLS - 1 - tool].name, release);
        if (is_installed(name) && (partner ? g_str_has_suffix(partner, other) : is_installed(other)))
            return g_steal_pointer(&name);
    }
    return NULL;
}

/* A translator may read only the bitcode of its own release. */
static char *name_of(Tool tool)
{
    if (chosen_by_user(tool))
        return g_strdup(chosen_by_user(tool));
    char *name = name_in_pair(tool, chosen_by_user(TOOLS - 1 - tool));
    name = name ? name : name_in_pair(tool, NULL);
    return name ? name : g_strdup(tools[tool].name);
}

gboolean lit_spirv_find_tools(GError **error)
{
    for (Tool tool = 0; tool < TOOLS; tool++) {
        g_autofree char *name = name_of(tool);
        if (is_installed(name))
            continue;
        g_autofree char *message =
            chosen_by_user(tool)
                ? g_strdup_printf("%s names '%s', which is no program", tools[tool].variable, name)
                : g_strdup_printf("clang and llvm-spirv of one release were not found; install both, such as the "
                                  "packages clang-15 and llvm-spirv-15, or name them in %s and %s",
                                  tools[CLANG].variable, tools[TRANSLATOR].variable);
        lit_run_error_set(error, LIT_RUN_ERROR_TOOL, message, NULL);
        return FALSE;
    }
    return TRUE;
}

char *lit_spirv_tool_names(void)
{
    g_autofree char *clang = name_of(CLANG);
    g_autofree char *translator = name_of(TRANSLATOR);
    g_autofree char *names = g_strjoin(", ", clang, translator, NULL);
    return g_utf8_make_valid(names, -1);
}

static GStrvBuilder *command_of(Tool tool)
{
    g_autofree char *name = name_of(tool);
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, name);
    return command;
}

/* Adds the macros of cl_ext_float_atomics if there is a command. Returns whether the device has any. */
static gboolean claim_real_atomics(GStrvBuilder *command, LitFeatures features)
{
    static const char *const kinds[LIT_REAL_ATOMICS] = {"load_store", "add", "min_max"};
    gboolean has_any = FALSE;
    for (LitType type = LIT_HALF; type <= LIT_DOUBLE; type++)
        for (LitSpace space = 0; space < LIT_SPACES; space++)
            for (LitRealAtomics kind = 0; kind < LIT_REAL_ATOMICS; kind++) {
                if (!(features & lit_real_atomics_feature(type, space, kind)))
                    continue;
                g_autofree char *macro =
                    g_strdup_printf("-D__opencl_c_ext_fp%d_%s_atomic_%s", 8 * lit_types[type].bytes,
                                    space == LIT_LOCAL ? "local" : "global", kinds[kind]);
                has_any = TRUE;
                if (command)
                    g_strv_builder_add(command, macro);
            }
    return has_any;
}

static GStrv clang_command(const LitDeviceInfo *device, const char *options)
{
    g_autoptr(GStrvBuilder) command = command_of(CLANG);
    /* For a SPIR target, clang's header would claim every feature. */
    g_strv_builder_add_many(command, "-x", "cl", "-c", "-emit-llvm", "-fno-crash-diagnostics", "-target",
                            device->features & LIT_FEATURE(ADDRESS_64) ? "spir64" : "spir", "-U__SPIR__", NULL);
    g_autoptr(GString) extensions =
        g_string_new("-cl-ext=-all,+cl_khr_byte_addressable_store,+cl_khr_global_int32_base_atomics,"
                     "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"
                     "+cl_khr_local_int32_extended_atomics");
    for (size_t c = 0; c < G_N_ELEMENTS(claims); c++) {
        if (!(device->features >> claims[c].feature & 1) || strstr(extensions->str, claims[c].name))
            continue;
        g_string_append_printf(extensions, ",+%s", claims[c].name);
        /* Some features are only macros, which -cl-ext does not define. */
        g_autofree char *macro = g_strconcat("-D", claims[c].name, NULL);
        if (g_str_has_prefix(claims[c].name, "__opencl_c_atomic"))
            g_strv_builder_add(command, macro);
    }
    if (claim_real_atomics(command, device->features))
        g_strv_builder_add(command, "-Dcl_ext_float_atomics");
    g_auto(GStrv) words = lit_step_words(LIT_STEP_CLANG, options);
    /* The translator is made for code that is not optimised, and fails on most that is. -O0 would also forbid the
     * driver to inline and optimise. */
    gboolean optimises = FALSE;
    for (char **word = words; *word; word++)
        optimises |= g_str_has_prefix(*word, "-O");
    if (!optimises)
        g_strv_builder_add_many(command, "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers",
                                NULL);
    g_strv_builder_add_many(command, "-Xclang", extensions->str, "-o", "-", "-", NULL);
    g_strv_builder_addv(command, (const char **)words);
    return g_strv_builder_end(command);
}

static GStrv translator_command(const LitDeviceInfo *device)
{
    g_autoptr(GStrvBuilder) command = command_of(TRANSLATOR);
    g_autofree char *version = g_strdup_printf("--spirv-max-version=1.%d", CLAMP(device->spirv, 10, NEWEST_SPIRV) % 10);
    g_strv_builder_add_many(command, version, "-o", "-", "-", NULL);
    if (claim_real_atomics(NULL, device->features))
        g_strv_builder_add(command,
                           "--spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max");
    return g_strv_builder_end(command);
}

/* For an atomic whose order or scope is no constant, llvm-spirv-15 writes a type of linkage that only it knows. */
static gboolean has_invalid_linkage(const guint32 *words, size_t count)
{
    enum { OP_DECORATE = 71, LINKAGE_ATTRIBUTES = 41, LAST_LINKAGE_TYPE = 2 };
    for (size_t at = HEADER_WORDS, length = 0; at < count; at += length) {
        length = CLAMP(words[at] >> 16, 1, count - at);
        if ((words[at] & 0xffff) == OP_DECORATE && length > 3 && words[at + 2] == LINKAGE_ATTRIBUTES &&
            words[at + length - 1] > LAST_LINKAGE_TYPE)
            return TRUE;
    }
    return FALSE;
}

gboolean lit_is_spirv(GBytes *module)
{
    size_t size = 0;
    const void *bytes = g_bytes_get_data(module, &size);
    return size > HEADER_WORDS * sizeof(guint32) && size % sizeof(guint32) == 0 &&
           memcmp(bytes, &(guint32){SPIRV_MAGIC}, sizeof(guint32)) == 0;
}

GBytes *lit_spirv_to_llvm(GBytes *module, const LitToolLimits *limits, GError **error)
{
    g_autofree char *name = name_of(TRANSLATOR);
    if (is_installed(name))
        return lit_tool_run((char *[]){name, "-r", "--spirv-target-env=SPV-IR", "-o", "-", "/dev/stdin", NULL}, module,
                            limits, error);
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                "reading SPIR-V needs the Khronos translator; install it with its clang, such as the packages "
                "llvm-spirv-15 and clang-15, or name it in %s",
                tools[TRANSLATOR].variable);
    return NULL;
}

GBytes *lit_spirv_translate(const LitDeviceInfo *device, const char *source, const char *options,
                            const LitToolLimits *limits, GError **error)
{
    g_auto(GStrv) clang = clang_command(device, options);
    g_auto(GStrv) translator = translator_command(device);
    g_autoptr(GBytes) text = g_bytes_new_static(source, strlen(source));
    g_autoptr(GBytes) bitcode = lit_tool_run(clang, text, limits, error);
    g_autoptr(GBytes) module = bitcode ? lit_tool_run(translator, bitcode, limits, error) : NULL;
    if (!module)
        return NULL;
    size_t size = 0;
    const guint32 *words = g_bytes_get_data(module, &size);
    gboolean is_spirv = lit_is_spirv(module);
    if (is_spirv && !has_invalid_linkage(words, size / sizeof *words))
        return g_steal_pointer(&module);
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_TOOL, "'%s' wrote %s", translator[0],
                is_spirv ? "SPIR-V with an invalid type of linkage" : "no SPIR-V");
    return NULL;
}

static void add_quoted(GString *line, char *const *words)
{
    for (char *const *word = words; *word; word++) {
        g_autofree char *quoted = g_shell_quote(*word);
        gboolean is_plain = **word && !(*word)[strspn(*word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=,./")];
        g_string_append_printf(line, "%s%s", word == words ? "" : " ", is_plain ? *word : quoted);
    }
}

char *lit_spirv_pipeline(const LitDeviceInfo *device, const char *options)
{
    g_auto(GStrv) clang = clang_command(device, options);
    g_auto(GStrv) translator = translator_command(device);
    GString *line = g_string_new(NULL);
    add_quoted(line, clang);
    add_quoted(g_string_append(line, " | "), translator);
    return g_string_free(line, FALSE);
}
