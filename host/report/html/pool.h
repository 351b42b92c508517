/* pool.h: the page's strings, each stored once and made printable. Devices share their tests, and tests and
 * pictures share most of their lines. Each function returns a new JSON number, and 0 stands for NULL. */
#pragma once

#include "record/result.h"

typedef struct {
    json_t *strings; /* the array that lit_pool_string's numbers index */
    json_t *texts;   /* the same for lit_pool_text. Each is an array of strings' numbers, to be joined */
    GHashTable *string_numbers, *text_numbers;
} LitPool;

LitPool *lit_pool_new(void);
void lit_pool_free(LitPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitPool, lit_pool_free)

json_t *lit_pool_string(LitPool *pool, const char *string);

/* Stores the text in pieces, each of which ends with one of the characters of `ends`. */
json_t *lit_pool_text(LitPool *pool, const char *text, const char *ends);
