/* The properties that need the library, on the files named: under every model the pruned search equals the naive
 * one, and printing and reparsing changes nothing. Aborts at the first that fails. */
#include "model/analysis.h"
#include "syntax/hash.h"
#include "syntax/parse/parse.h"
#include "syntax/print.h"

#include <stdio.h>

static char *describe(const LitTest *test, LitRules rules)
{
    GError *error = NULL;
    g_autoptr(LitAnalysis) analysis = lit_analyse(test, rules, &error);
    g_assert_no_error(error);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s under %s: racy %d", test->source->path, rules.model->name,
                    lit_analysis_is_racy(analysis));
    if (!lit_analysis_is_racy(analysis))
        g_string_append_printf(text, ", hangs %d, %u loops wait, %u calls are made", analysis->hang != NULL,
                               g_hash_table_size(analysis->waiting_loops), g_hash_table_size(analysis->reached_calls));
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        g_string_append_printf(text, "; %s %s", state->text, lit_class_names[state->class]);
    }
    return g_string_free(text, FALSE);
}

static void cross_check(const char *path)
{
    GError *error = NULL;
    g_autoptr(LitTest) test = lit_parse_file(path, &error);
    g_assert_no_error(error);
    g_autofree char *printed = lit_print_test(test);
    g_autoptr(LitTest) reparsed = lit_parse_text(path, printed, &error);
    g_assert_no_error(error);
    g_autofree char *encoding = lit_test_encode(test);
    g_autofree char *encoding_again = lit_test_encode(reparsed);
    g_assert_cmpstr(encoding, ==, encoding_again);

    for (const LitModel *model = lit_models; model->name; model++) {
        g_autofree char *pruned = describe(test, (LitRules){.model = model, .version = LIT_CL_3_0});
        g_autofree char *naive =
            describe(reparsed, (LitRules){.model = model, .version = LIT_CL_3_0, .is_naive = TRUE});
        g_autofree char *eager = describe(test, (LitRules){.model = model, .version = LIT_CL_3_0, .is_eager = TRUE});
        g_assert_cmpstr(pruned, ==, naive);
        g_assert_cmpstr(eager, ==, naive);
    }
}

int main(int argc, char **argv)
{
    for (int a = 1; a < argc; a++)
        cross_check(argv[a]);
    printf("%d agree\n", argc - 1);
    return 0;
}
