/* Checks build options, and tells clang what the device claims. */
#include "icd/program.h"

typedef enum { COMPILER = 1, LINKER = 2, CLANG = 4 /* is passed on; the others permit what need not be done */ } Use;

static const struct {
    const char *name;
    Use uses;
} flags[] = {
    {"-w", COMPILER | CLANG},
    {"-Werror", COMPILER | CLANG},
    {"-g", COMPILER},
    {"-cl-kernel-arg-info", COMPILER},
    {"-cl-single-precision-constant", COMPILER | CLANG},
    {"-cl-fp32-correctly-rounded-divide-sqrt", COMPILER | CLANG},
    {"-cl-opt-disable", COMPILER | CLANG},
    {"-cl-strict-aliasing", COMPILER},
    {"-cl-uniform-work-group-size", COMPILER | CLANG},
    {"-cl-mad-enable", COMPILER | CLANG},
    {"-cl-denorms-are-zero", COMPILER | LINKER},
    {"-cl-no-subgroup-ifp", COMPILER | LINKER},
    {"-cl-no-signed-zeros", COMPILER | LINKER | CLANG},
    {"-cl-unsafe-math-optimizations", COMPILER | LINKER | CLANG},
    {"-cl-finite-math-only", COMPILER | LINKER | CLANG},
    {"-cl-fast-relaxed-math", COMPILER | LINKER | CLANG},
    {"-create-library", LINKER},
    {"-enable-link-options", LINKER},
};

static Use uses_of(const char *word)
{
    for (size_t f = 0; f < G_N_ELEMENTS(flags); f++)
        if (g_str_equal(word, flags[f].name))
            return flags[f].uses;
    return 0;
}

static GStrv split(const char *options, GString *log)
{
    GStrv words = NULL;
    g_autoptr(GError) error = NULL;
    if (g_shell_parse_argv(options, NULL, &words, &error))
        return words;
    if (error->code == G_SHELL_ERROR_EMPTY_STRING)
        return g_new0(char *, 1);
    g_string_append_printf(log, "error: invalid options: %s\n", error->message);
    return NULL;
}

/* Gives 0 for a version that the device does not compile. As real devices do, one that has the memory model of OpenCL C
 * 2.0 compiles that version without listing it. */
static cl_version language_named(const char *name)
{
    static const struct {
        const char *name;
        cl_version version;
        SimClaims needs;
    } languages[] = {
        {"CL1.0", SIM_CL_1_0, 0}, {"CL1.1", SIM_CL_1_1, 0},
        {"CL1.2", SIM_CL_1_2, 0}, {"CL2.0", SIM_CL_2_0, SIM_HAS_SEQ_CST | SIM_HAS_ALL_DEVICES_SCOPE | SIM_HAS_GENERIC},
        {"CL3.0", SIM_CL_3_0, 0},
    };
    for (size_t l = 0; l < G_N_ELEMENTS(languages); l++)
        if (g_str_equal(name, languages[l].name) && sim_has(languages[l].needs) &&
            languages[l].version <= sim_settings()->profile.version)
            return languages[l].version;
    return 0;
}

/* clang knows some of the names, and the others are only macros. */
static void claim(GPtrArray *words, const char *name)
{
    g_ptr_array_add(words, g_strconcat("-cl-ext=+", name, NULL));
    g_ptr_array_add(words, g_strconcat("-D", name, "=1", NULL));
}

static void add_claims(GPtrArray *words, cl_version language)
{
    const SimSettings *settings = sim_settings();
    /* Seeing __SPIR__, clang's header would define the macro of every feature. */
    static const char *const denials[] = {"-cl-ext=-all", "-U__SPIR__", "-U__SPIR64__", "-U__IMAGE_SUPPORT__"};
    for (size_t d = 0; d < G_N_ELEMENTS(denials); d++)
        g_ptr_array_add(words, g_strdup(denials[d]));
    g_ptr_array_add(words, g_strdup_printf("-cl-std=CL%u.%u", CL_VERSION_MAJOR(language), CL_VERSION_MINOR(language)));
    g_ptr_array_add(words, g_strdup_printf("-D__OPENCL_VERSION__=%u00", CL_VERSION_MAJOR(settings->profile.version)));
    if (!sim_has(SIM_HAS_NON_UNIFORM_GROUPS))
        g_ptr_array_add(words, g_strdup("-cl-uniform-work-group-size"));
    for (guint e = 0; e < settings->extensions->len; e++)
        claim(words, g_array_index(settings->extensions, cl_name_version, e).name);
    for (guint f = 0; f < settings->features->len; f++) {
        const char *name = g_array_index(settings->features, cl_name_version, f).name;
        if (language >= (g_str_has_prefix(name, "__opencl_c_ext_") ? SIM_CL_2_0 : SIM_CL_3_0))
            claim(words, name);
    }
}

GStrv sim_compile_options(const char *options, GString *log)
{
    g_auto(GStrv) given = split(options, log);
    if (!given)
        return NULL;
    g_autoptr(GPtrArray) passed = g_ptr_array_new_with_free_func(g_free);
    cl_version language = SIM_CL_1_2;
    for (char **word = given; *word; word++) {
        gboolean takes_value = g_str_has_prefix(*word, "-D") || g_str_has_prefix(*word, "-I");
        gboolean is_valid = TRUE;
        if (takes_value && (*word)[2]) {
            g_ptr_array_add(passed, g_strdup(*word));
        } else if (takes_value && word[1] && *word[1]) {
            g_ptr_array_add(passed, g_strconcat(word[0], word[1], NULL));
            word++;
        } else if (g_str_has_prefix(*word, "-cl-std=")) {
            language = language_named(*word + strlen("-cl-std="));
            is_valid = language != 0;
        } else {
            is_valid = (uses_of(*word) & COMPILER) != 0;
            if (uses_of(*word) & CLANG)
                g_ptr_array_add(passed, g_strdup(*word));
        }
        if (!is_valid) {
            g_string_append_printf(log, "error: the device's compiler has no option '%s'\n", *word);
            return NULL;
        }
    }
    GPtrArray *words = g_ptr_array_new();
    add_claims(words, language);
    g_ptr_array_extend_and_steal(words, g_steal_pointer(&passed));
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

gboolean sim_link_options(const char *options, gboolean *makes_library, GString *log)
{
    g_auto(GStrv) given = split(options, log);
    if (!given)
        return FALSE;
    *makes_library = g_strv_contains((const char *const *)given, "-create-library");
    for (char **word = given; *word; word++)
        if (!(uses_of(*word) & LINKER) || (g_str_equal(*word, "-enable-link-options") && !*makes_library)) {
            g_string_append_printf(log, "error: the device's linker does not take the option '%s'\n", *word);
            return FALSE;
        }
    return TRUE;
}
