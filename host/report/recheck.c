#include "report/recheck.h"

#include "syntax/parse/parse.h"

#include <string.h>

LitAnalysis *lit_recheck(const LitResult *saved, LitTest **test, GError **error)
{
    LitRules rules;
    gboolean ok = (lit_run_rules(saved->run, &rules) ||
                   LIT_REFUSE(error, NEWER, "this release does not know the run's model or OpenCL version")) &&
                  (saved->source || LIT_REFUSE(error, DAMAGED, "the record has no source"));
    *test = ok ? lit_parse_text("source", saved->source, error) : NULL;
    return *test ? lit_analyse(*test, rules, error) : NULL;
}

LitAnalysis *lit_recheck_lifted(const LitResult *broken, LitTest **test, GError **error)
{
    LitRules rules = LIT_DEFAULT_RULES;
    rules.version = LIT_CL_3_1;
    gboolean ok = broken->lifted || LIT_REFUSE(error, DAMAGED, "the record has no lifted test");
    *test = ok ? lit_parse_lifted("lifted", broken->lifted, error) : NULL;
    return *test ? lit_analyse(*test, rules, error) : NULL;
}

/* The texts that the allowed states give to the name with which `pair` starts, each once. */
static GPtrArray *allowed_values(const LitAnalysis *analysis, const char *pair, size_t name_length)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    for (guint s = 0; s < analysis->states->len; s++) {
        g_auto(GStrv) pairs = g_strsplit(((const LitState *)analysis->states->pdata[s])->text, " ", -1);
        for (char **other = pairs; *other; other++)
            if (strncmp(*other, pair, name_length) == 0 &&
                !g_ptr_array_find_with_equal_func(values, *other + name_length, g_str_equal, NULL))
                g_ptr_array_add(values, g_strdup(*other + name_length));
    }
    return values;
}

char *lit_wrong_values(const LitAnalysis *analysis, const char *state)
{
    GString *text = g_string_new(NULL);
    g_auto(GStrv) pairs = g_strsplit(state, " ", -1);
    for (char **pair = pairs; *pair; pair++) {
        size_t name_length = strcspn(*pair, "=") + 1;
        g_autoptr(GPtrArray) allowed = allowed_values(analysis, *pair, name_length);
        if (allowed->len == 0 || g_ptr_array_find_with_equal_func(allowed, *pair + name_length, g_str_equal, NULL))
            continue;
        g_ptr_array_add(allowed, NULL);
        g_autofree char *list = g_strjoinv(" or ", (char **)allowed->pdata);
        g_string_append_printf(text, "%s%s (allowed: %s)", text->len ? ", " : "", *pair, list);
    }
    return g_string_free(text, text->len == 0);
}
