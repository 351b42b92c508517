/* For each fault of a call that is named, prints "FAULT TEST" if the layer would rewrite a call in a function that this
 * test of the full suite is the first to have. A fault that is never printed cannot be caught by the suite. */
#include "../layer/pieces.h"
#include "kernel/program.h"
#include "suite/builtin.h"

#include <stdio.h>

static gboolean strikes(const Source *source, GArray **pieces, const CallFault *fault)
{
    Span span = {.end = (int)strlen(source->text)};
    for (Call call; find_call(source, span, &call); span.start = call.arguments[0].start) {
        if (!matches_whole(fault->builtins, call.name))
            continue;
        *pieces = *pieces ? *pieces : split_pieces(source);
        if (stands_at(*pieces, &call, fault->place))
            return TRUE;
    }
    return FALSE;
}

static void search_function(const char *text, char **names, const LitTest *test)
{
    g_autofree char *closed = g_strconcat(text, "\n}\n", NULL);
    g_auto(Source) source = source_open(closed);
    g_autoptr(GArray) pieces = NULL;
    for (char **name = names; *name; name++)
        if (strikes(&source, &pieces, &fault_find(*name)->call))
            printf("%s %s\n", *name, test->name);
}

int main(int argc, char **argv)
{
    for (int a = 1; a < argc; a++) {
        if (!fault_find(argv[a]) || !fault_find(argv[a])->call.builtins) {
            fprintf(stderr, "fault_sites: '%s' is no fault of a call\n", argv[a]);
            return 2;
        }
    }
    LitTarget target = {.has_device_scope = TRUE, .max_group_size = G_MAXINT, .local_bytes = G_MAXINT};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) full = lit_built_in_tests(LIT_FULL_SUITE, "*");
    for (guint e = 0; e < full->len; e++) {
        const LitTest *test = ((const LitEntry *)full->pdata[e])->test;
        if (lit_harness_obstacle(test))
            continue;
        g_autoptr(LitProgram) program = lit_program_new(lit_geometry_of(test, &target), &target);
        lit_program_add(program, test);
        g_autofree char *text = lit_program_source(program);
        g_auto(GStrv) functions = g_strsplit(text, "\n}\n", -1);
        for (char **function = functions; *function; function++)
            if (g_hash_table_add(seen, g_strdup(*function)))
                search_function(*function, argv + 1, test);
    }
    return fflush(stdout) != 0;
}
