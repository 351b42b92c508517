/* shard.h: which part of a selection a test belongs to. Its hash alone decides, so adding tests moves none. */
#pragma once

#include <glib.h>

enum { LIT_MAX_SHARDS = 10000 };

typedef struct {
    guint index, count; /* the index is from 1 */
} LitShard;

/* Reads "I/N". The text may be NULL, which is no shard. */
gboolean lit_shard_parse(const char *text, LitShard *shard);

gboolean lit_shard_holds(LitShard shard, const char *hash);
