/* Writes COUNT mutants of core tests into FOLDER, as ORIGINAL~NUMBER. With `minimal`, they may need no more features
 * than their originals. */
#include "rewrite/mutate.h"
#include "suite/builtin.h"
#include "syntax/print.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 4) {
        g_printerr("usage: mutants FOLDER COUNT SEED [minimal]\n");
        return 2;
    }
    g_autoptr(GPtrArray) core = lit_built_in_tests(LIT_CORE_SUITE, "*");
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)strtoul(argv[3], NULL, 10));
    for (long left = strtol(argv[2], NULL, 10); left > 0;) {
        const LitEntry *entry = core->pdata[g_rand_int_range(random, 0, (int)core->len)];
        g_autoptr(LitTest) mutant = lit_mutate(entry->test, argc > 4 ? 0 : ~(LitFeatures)0, random);
        if (!mutant)
            continue;
        g_autofree char *name = g_strdup_printf("%s~%ld", mutant->name, left);
        g_autofree char *path = g_strdup_printf("%s/%ld.litmus", argv[1], left--);
        mutant->name = name;
        g_autofree char *text = lit_print_test(mutant);
        g_autoptr(GError) error = NULL;
        if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, &error)) {
            g_printerr("%s\n", error->message);
            return 2;
        }
    }
    return 0;
}
