/* The tests that a command line names. */
#include "cli/cli.h"
#include "suite/select.h"

void choice_clear(Choice *choice)
{
    g_free(choice->suite);
    g_strfreev(choice->families);
    g_strfreev(choice->features);
}

gboolean narrow_tests(GPtrArray *entries, const Choice *choice)
{
    g_autoptr(GError) error = NULL;
    if (lit_filter(entries, choice->families, choice->features, &error))
        return TRUE;
    all_readable(entries);
    return reject("%s", error->message);
}

GPtrArray *select_tests(char *const *operands, const Choice *choice)
{
    LitSuite suite = *operands ? LIT_NO_SUITE : LIT_CORE_SUITE;
    g_autoptr(GPtrArray) entries = parse_suite(choice->suite, &suite) ? lit_select(operands, suite) : NULL;
    return entries && narrow_tests(entries, choice) ? g_steal_pointer(&entries) : NULL;
}

GPtrArray *select_one(char *operand)
{
    g_autoptr(GPtrArray) entries = select_tests((char *[]){operand, NULL}, &(Choice){0});
    if (!entries || !all_readable(entries))
        return NULL;
    if (entries->len == 1)
        return g_steal_pointer(&entries);
    lit_complain("'%s' is ambiguous: it names %u tests, which 'litmus list' can show", operand, entries->len);
    return NULL;
}

gboolean all_readable(const GPtrArray *entries)
{
    gboolean ok = TRUE;
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        if (entry->error)
            complain_of_test(entry->error);
        ok &= !entry->error;
    }
    return ok;
}
