#include "report/html/pool.h"

#include "report/html/text.h"

#include <string.h>

LitPool *lit_pool_new(void)
{
    LitPool *pool = g_new(LitPool, 1);
    *pool = (LitPool){.strings = json_pack("[s]", ""),
                      .texts = json_pack("[[]]"),
                      .string_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .text_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return pool;
}

void lit_pool_free(LitPool *pool)
{
    json_decref(pool->strings);
    json_decref(pool->texts);
    g_hash_table_unref(pool->string_numbers);
    g_hash_table_unref(pool->text_numbers);
    g_free(pool);
}

static guint number_of(GHashTable *numbers, const char *key)
{
    return key ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key)) : 0;
}

static guint add(GHashTable *numbers, const char *key, json_t *array, json_t *value)
{
    guint number = (guint)json_array_size(array);
    json_array_append_new(array, value);
    g_hash_table_insert(numbers, g_strdup(key), GUINT_TO_POINTER(number));
    return number;
}

json_t *lit_pool_string(LitPool *pool, const char *string)
{
    guint number = number_of(pool->string_numbers, string);
    if (string && !number) {
        g_autofree char *printable = lit_html_printable(string);
        number = add(pool->string_numbers, string, pool->strings, json_string(printable));
    }
    return json_integer(number);
}

json_t *lit_pool_text(LitPool *pool, const char *text, const char *ends)
{
    guint number = number_of(pool->text_numbers, text);
    if (text && !number) {
        json_t *pieces = json_array();
        for (const char *rest = text; *rest;) {
            size_t length = strcspn(rest, ends);
            length += rest[length] != '\0';
            g_autofree char *piece = g_strndup(rest, length);
            json_array_append_new(pieces, lit_pool_string(pool, piece));
            rest += length;
        }
        number = add(pool->text_numbers, text, pool->texts, pieces);
    }
    return json_integer(number);
}
