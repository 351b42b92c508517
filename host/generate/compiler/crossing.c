#include "generate/compiler/crossing.h"

static void choose(const char *const *lists, const char **words, int depth, LitWordsSink sink, gconstpointer data)
{
    if (!lists[depth]) {
        sink(words, data);
        return;
    }
    g_auto(GStrv) list = g_strsplit(lists[depth], " ", -1);
    for (char **word = list; *word; word++) {
        words[depth] = *word;
        choose(lists, words, depth + 1, sink, data);
    }
}

void lit_cross_words(const char *const lists[LIT_MAX_LISTS + 1], LitWordsSink sink, gconstpointer data)
{
    choose(lists, (const char *[LIT_MAX_LISTS]){0}, 0, sink, data);
}
