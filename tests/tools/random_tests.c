/* random_tests KIND COUNT FEATURES: prints that many random tests as a JSON list, for a device with these bits. */
#include "generate/random/random.h"

#include <jansson.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    json_t *texts = json_array();
    for (guint32 seed = 0; seed < g_ascii_strtoull(argv[2], NULL, 0); seed++) {
        g_autofree char *name = g_strdup_printf("t%u", seed);
        g_autofree char *text =
            lit_random_test(name, (LitRandomWish){.kind = (LitRandomKind)g_ascii_strtoull(argv[1], NULL, 0),
                                                  .features = (LitFeatures)g_ascii_strtoull(argv[3], NULL, 0),
                                                  .is_for_cpu = seed % 2,
                                                  .outline_seed = ~seed,
                                                  .seed = seed});
        json_array_append_new(texts, json_string(text));
    }
    int status = json_dumpf(texts, stdout, 0);
    json_decref(texts);
    return status != 0;
}
