#include "record/shard.h"

gboolean lit_shard_parse(const char *text, LitShard *shard)
{
    g_auto(GStrv) numbers = g_strsplit(text ? text : "", "/", 2);
    guint64 index = 0;
    guint64 count = 0;
    gboolean ok = g_strv_length(numbers) == 2 &&
                  g_ascii_string_to_unsigned(numbers[1], 10, 1, LIT_MAX_SHARDS, &count, NULL) &&
                  g_ascii_string_to_unsigned(numbers[0], 10, 1, count, &index, NULL);
    *shard = ok ? (LitShard){(guint)index, (guint)count} : (LitShard){1, 1};
    return ok;
}

gboolean lit_shard_holds(LitShard shard, const char *hash)
{
    g_autofree char *start = g_strndup(hash, 8);
    return g_ascii_strtoull(start, NULL, 16) % shard.count == shard.index - 1;
}
