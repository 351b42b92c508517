#include "kernel/compile.h"

#include <string.h>

const char *const lit_compile_names[LIT_COMPILE_PATHS] = {"source", "link", "binary", "il"};

LitCompilePath lit_compile_path(const char *name)
{
    LitCompilePath path = 0;
    while (path < LIT_COMPILE_PATHS && strcmp(lit_compile_names[path], name) != 0)
        path++;
    return path;
}

enum { CLANG = LIT_STEP_CLANG, BOTH = CLANG | LIT_STEP_BUILD_IL };

/* By their start. Any other option is a vendor's, which only the driver knows. */
static const struct {
    const char *start;
    int steps;
    gboolean takes_word; /* if it stands alone */
} known_options[] = {
    {"-D", CLANG, TRUE},
    {"-U", CLANG, TRUE},
    {"-I", CLANG, TRUE},
    {"-O", CLANG, FALSE},
    {"-Werror", CLANG, FALSE},
    {"-w", CLANG, FALSE},
    {"-cl-std=", BOTH, FALSE}, /* Intel's CPU runtime takes SPIR-V for OpenCL C 1.2 without it */
    {"-cl-single-precision-constant", CLANG, FALSE},
    {"-cl-fp32-correctly-rounded-divide-sqrt", BOTH, FALSE},
    {"-cl-kernel-arg-info", BOTH, FALSE},
    {"-cl-mad-enable", BOTH, FALSE},
    {"-cl-opt-disable", BOTH, FALSE},
    {"-cl-strict-aliasing", BOTH, FALSE},
    {"-cl-uniform-work-group-size", BOTH, FALSE},
    {"-cl-denorms-are-zero", BOTH, FALSE},
    {"-cl-fast-relaxed-math", BOTH, FALSE},
    {"-cl-finite-math-only", BOTH, FALSE},
    {"-cl-no-signed-zeros", BOTH, FALSE},
    {"-cl-unsafe-math-optimizations", BOTH, FALSE},
    {"", LIT_STEP_BUILD_IL, FALSE},
};

/* As drivers split them: at white space, but not between double quotes. */
static GPtrArray *words_of(const char *options)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const char *c = options; *(c += strspn(c, " \t\r\n"));) {
        const char *start = c;
        for (gboolean is_quoted = FALSE; *c && (is_quoted || !strchr(" \t\r\n", *c)); c++)
            is_quoted ^= *c == '"';
        g_ptr_array_add(words, g_strndup(start, (gsize)(c - start)));
    }
    return words;
}

GStrv lit_step_words(LitCompileStep step, const char *options)
{
    g_autoptr(GPtrArray) words = words_of(options);
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    for (guint w = 0; w < words->len;) {
        size_t k = 0;
        while (!g_str_has_prefix(words->pdata[w], known_options[k].start))
            k++;
        gboolean is_pair = known_options[k].takes_word && strcmp(words->pdata[w], known_options[k].start) == 0;
        for (guint end = MIN(w + 1 + is_pair, words->len); w < end; w++) {
            g_autoptr(GString) word = g_string_new(words->pdata[w]);
            if (step == LIT_STEP_CLANG) /* which gets words, and not a text to split */
                g_string_replace(word, "\"", "", 0);
            if (known_options[k].steps & (int)step)
                g_strv_builder_add(chosen, word->str);
        }
    }
    return g_strv_builder_end(chosen);
}

char *lit_step_options(LitCompileStep step, const char *options)
{
    g_auto(GStrv) words = lit_step_words(step, options);
    return g_strjoinv(" ", words);
}

char *lit_source_in_units(const char *source)
{
    g_autoptr(GRegex) function = g_regex_new("^__attribute__\\(\\(noinline\\)\\) static (void (?:body|interval)_\\d+"
                                             "\\([^)]*\\))(\\n\\{\\n(?:[^}\\n].*\\n|\\n)*+\\}\\n)",
                                             G_REGEX_MULTILINE, 0, NULL);
    const char *kernel = strstr(source, "\nkernel void ");
    if (!kernel || !g_regex_match(function, source, 0, NULL))
        return NULL;
    g_autofree char *functions =
        g_regex_replace(function, source, kernel - source, 0,
                        "#if " LIT_UNIT_MACRO " == 1\n\\1;\n#else\n__attribute__((noinline)) \\1\\2#endif\n", 0, NULL);
    /* rusticl 22.3 links only units that need the same version of SPIR-V, and a signed sum needs its newest. */
    static const char ending[] = "int sum_in_harness(int a) { return a + 1; }\n#else\n"
                                 "int sum_in_tests(int a) { return a + 1; }\n#endif\n";
    return functions ? g_strconcat(functions, "\n#if " LIT_UNIT_MACRO " == 1", kernel, ending, NULL) : NULL;
}
