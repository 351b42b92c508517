/* random_tests KIND COUNT FEATURES: prints that many random tests, for a device with these bits, as a JSON list of
 * each one's text and what it uses. */
#include "generate/random/random.h"
#include "syntax/parse/parse.h"
#include "syntax/uses.h"

#include <jansson.h>
#include <stdio.h>

static json_t *uses_of(const char *text)
{
    g_autoptr(LitTest) test = lit_parse_text("random", text, NULL);
    g_auto(GStrv) words = test ? lit_test_uses(test) : NULL;
    json_t *uses = json_array();
    for (char **word = words; word && *word; word++)
        json_array_append_new(uses, json_string(*word));
    return uses;
}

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
                                                  .is_for_cpu = seed % 2 == 1,
                                                  .outline_seed = ~seed,
                                                  .seed = seed});
        json_array_append_new(texts, json_pack("{ss so}", "text", text, "uses", uses_of(text)));
    }
    int status = json_dumpf(texts, stdout, 0);
    json_decref(texts);
    return status != 0;
}
