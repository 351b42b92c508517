/* stories.h: what `litmus explain` says of the forbidden states that were seen, made from the records alone. */
#pragma once

#include "report/html/pool.h"
#include "review/review.h"

typedef struct {
    json_t *all;            /* each has `state`, and either `error` or the story's parts, as numbers of the pool */
    GHashTable *of_finding; /* const LitFinding * to a JSON array of places in `all` */
} LitStories;

/* Devices share a story. Past a limit, the least pressing failures of `groups` get none. */
LitStories *lit_stories_new(const GArray *groups, LitPool *pool);
void lit_stories_free(LitStories *stories);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitStories, lit_stories_free)
