#include "record/fields.h"

#include <string.h>

G_DEFINE_QUARK(lit_record_error, lit_record_error)

#define MEMBER(TYPE) (*(TYPE *)member)

const char *lit_json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

guint64 lit_json_count(const json_t *object, const char *key)
{
    return (guint64)MAX(json_integer_value(json_object_get(object, key)), 0);
}

json_t *lit_json_strings(char *const *strings)
{
    json_t *array = json_array();
    for (char *const *string = strings; string && *string; string++)
        json_array_append_new(array, json_string(*string));
    return array;
}

json_t *lit_json_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (guint t = 0; t < texts->len; t++)
        json_array_append_new(array, json_string(texts->pdata[t]));
    return array;
}

void lit_set_text(char **member, const char *text)
{
    g_autofree char *old = *member;
    *member = g_strcmp0(old, text) == 0 ? g_steal_pointer(&old) : g_strdup(text);
}

static void label_free(gpointer label)
{
    g_free(((LitLabel *)label)->key);
    g_free(((LitLabel *)label)->value);
    g_free(label);
}

GPtrArray *lit_labels_new(void)
{
    return g_ptr_array_new_with_free_func(label_free);
}

void lit_labels_add(GPtrArray *labels, const char *key, const char *value)
{
    g_ptr_array_add(labels, g_memdup2(&(LitLabel){.key = g_strdup(key), .value = g_strdup(value)}, sizeof(LitLabel)));
}

const char *lit_label(const GPtrArray *labels, const char *key)
{
    for (guint l = 0; l < labels->len; l++)
        if (strcmp(((const LitLabel *)labels->pdata[l])->key, key) == 0)
            return ((const LitLabel *)labels->pdata[l])->value;
    return NULL;
}

GPtrArray *lit_records_new(void)
{
    return g_ptr_array_new_with_free_func(lit_record_unref);
}

gpointer lit_record_new(const LitSchema *schema)
{
    LitRecord *record = g_rc_box_alloc0(schema->size);
    record->schema = schema;
    for (const LitField *field = schema->fields; field->key; field++) {
        gpointer member = G_STRUCT_MEMBER_P(record, field->offset);
        if (field->type >= LIT_AS_LIST)
            MEMBER(GPtrArray *) = field->type == LIT_AS_LIST    ? lit_records_new()
                                  : field->type == LIT_AS_TEXTS ? g_ptr_array_new_with_free_func(g_free)
                                                                : lit_labels_new();
    }
    return record;
}

static void clear_record(gpointer data)
{
    LitRecord *record = data;
    for (const LitField *field = record->schema->fields; field->key; field++) {
        gpointer member = G_STRUCT_MEMBER_P(record, field->offset);
        if (field->type == LIT_AS_TEXT)
            g_free(MEMBER(char *));
        else if (field->type == LIT_AS_JSON)
            json_decref(MEMBER(json_t *));
        else if (field->type == LIT_AS_RECORD)
            lit_record_unref(MEMBER(gpointer));
        else if (field->type >= LIT_AS_LIST)
            g_ptr_array_unref(MEMBER(GPtrArray *));
    }
    if (record->schema->clear)
        record->schema->clear(record);
    json_decref(record->origin);
}

gpointer lit_record_ref(gconstpointer record)
{
    return record ? g_rc_box_acquire((gpointer)record) : NULL;
}

void lit_record_unref(gpointer record)
{
    if (record)
        g_rc_box_release_full(record, clear_record);
}

static void read_items(GPtrArray *items, const LitField *field, json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *item = json_array_get(value, i);
        if (field->type == LIT_AS_LIST)
            g_ptr_array_add(items, lit_record_read(field->schema, item));
        else if (field->type == LIT_AS_TEXTS && json_is_string(item))
            g_ptr_array_add(items, g_strdup(json_string_value(item)));
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (field->type == LIT_AS_LABELS && json_is_string(json_object_iter_value(at)))
            lit_labels_add(items, json_object_iter_key(at), json_string_value(json_object_iter_value(at)));
}

static void read_member(gpointer member, const LitField *field, json_t *value)
{
    switch (field->type) {
    case LIT_AS_TEXT:
        MEMBER(char *) = g_strdup(json_is_string(value) ? json_string_value(value) : field->otherwise);
        break;
    case LIT_AS_WORD:
        while (MEMBER(int) < field->n_words && g_strcmp0(field->words[MEMBER(int)], json_string_value(value)) != 0)
            MEMBER(int)++;
        break;
    case LIT_AS_FLAG:
        MEMBER(gboolean) = json_is_true(value);
        break;
    case LIT_AS_INT:
        MEMBER(int) = (int)CLAMP(json_integer_value(value), 0, G_MAXINT);
        break;
    case LIT_AS_COUNT:
        MEMBER(guint64) = (guint64)MAX(json_integer_value(value), 0);
        break;
    case LIT_AS_REAL:
        MEMBER(double) = CLAMP(json_number_value(value), 0, G_MAXINT);
        break;
    case LIT_AS_JSON:
        MEMBER(json_t *) = json_incref(value);
        break;
    case LIT_AS_RECORD:
        MEMBER(gpointer) = json_is_object(value) ? lit_record_read(field->schema, value) : NULL;
        break;
    default:
        read_items(MEMBER(GPtrArray *), field, value);
    }
}

gpointer lit_record_read(const LitSchema *schema, json_t *json)
{
    LitRecord *record = lit_record_new(schema);
    record->origin = json_incref(json);
    for (const LitField *field = schema->fields; field->key; field++)
        read_member(G_STRUCT_MEMBER_P(record, field->offset), field, json_object_get(json, field->key));
    return record;
}

static json_t *json_of_items(const GPtrArray *items, LitFieldType type)
{
    json_t *json = type == LIT_AS_LIST ? json_array() : json_object();
    for (guint i = 0; i < items->len; i++) {
        const LitLabel *label = items->pdata[i];
        if (type == LIT_AS_LIST)
            json_array_append_new(json, lit_record_json(items->pdata[i]));
        else
            json_object_set_new(json, label->key, json_string(label->value));
    }
    return json;
}

/* NULL for a member that is. */
static json_t *json_of_member(gconstpointer member, const LitField *field)
{
    switch (field->type) {
    case LIT_AS_TEXT:
        return json_string(MEMBER(char *const));
    case LIT_AS_WORD:
        return json_string(field->words[MEMBER(const int)]);
    case LIT_AS_FLAG:
        return json_boolean(MEMBER(const gboolean));
    case LIT_AS_INT:
        return json_integer(MEMBER(const int));
    case LIT_AS_COUNT:
        return json_integer((json_int_t)MEMBER(const guint64));
    case LIT_AS_REAL:
        return json_real(MEMBER(const double));
    case LIT_AS_JSON:
        return json_incref(MEMBER(json_t *const));
    case LIT_AS_RECORD:
        return MEMBER(const gpointer) ? lit_record_json(MEMBER(const gpointer)) : NULL;
    case LIT_AS_TEXTS:
        return lit_json_texts(MEMBER(GPtrArray *const));
    default:
        return json_of_items(MEMBER(GPtrArray *const), field->type);
    }
}

static gboolean is_empty(const json_t *value)
{
    return !json_is_true(value) && json_number_value(value) == 0 && json_string_length(value) == 0 &&
           json_array_size(value) == 0 && json_object_size(value) == 0;
}

gboolean lit_always(gconstpointer record G_GNUC_UNUSED)
{
    return TRUE;
}

json_t *lit_record_json(gconstpointer data)
{
    const LitRecord *record = data;
    if (record->origin && !record->is_changed)
        return json_incref(record->origin);
    json_t *json = record->origin ? json_copy(record->origin) : json_pack("{ss*}", "type", record->schema->type);
    for (const LitField *field = record->schema->fields; field->key; field++) {
        if (record->origin && !field->merge)
            continue;
        g_autoptr(json_t) value = json_of_member(G_STRUCT_MEMBER_P(record, field->offset), field);
        /* A count that the file lacks is unknown, and not 0. */
        gboolean is_unknown = record->origin && field->is_written == lit_always && json_is_number(value) &&
                              !json_object_get(json, field->key);
        if (value && (field->is_written && !is_unknown ? field->is_written(record) : !is_empty(value)))
            json_object_set(json, field->key, value);
        else
            json_object_del(json, field->key);
    }
    return json;
}

gpointer lit_record_copy(gconstpointer record)
{
    g_autoptr(json_t) json = lit_record_json(record);
    return lit_record_read(((const LitRecord *)record)->schema, json);
}

void lit_record_merge(gpointer sum, gconstpointer part)
{
    LitRecord *record = sum;
    record->is_changed = TRUE;
    for (const LitField *field = record->schema->fields; field->key; field++)
        if (field->merge)
            field->merge(G_STRUCT_MEMBER_P(sum, field->offset), G_STRUCT_MEMBER_P(part, field->offset));
}

void lit_add_counts(gpointer sum, gconstpointer part)
{
    *(guint64 *)sum = MIN(*(guint64 *)sum + *(const guint64 *)part, G_MAXINT64);
}

void lit_add_reals(gpointer sum, gconstpointer part)
{
    *(double *)sum += *(const double *)part;
}

void lit_keep_greater(gpointer sum, gconstpointer part)
{
    *(int *)sum = MAX(*(int *)sum, *(const int *)part);
}

void lit_unite_texts(gpointer sum, gconstpointer part)
{
    GPtrArray *texts = *(GPtrArray **)sum;
    const GPtrArray *more = *(GPtrArray *const *)part;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint t = 0; t < texts->len; t++)
        g_hash_table_add(listed, texts->pdata[t]);
    for (guint t = 0; t < more->len; t++)
        if (g_hash_table_add(listed, more->pdata[t]))
            g_ptr_array_add(texts, g_strdup(more->pdata[t]));
}

void lit_merge_records(gpointer sum, gconstpointer part)
{
    if (*(gpointer *)sum && *(const gpointer *)part)
        lit_record_merge(*(gpointer *)sum, *(const gpointer *)part);
}

void lit_set_by_caller(gpointer sum G_GNUC_UNUSED, gconstpointer part G_GNUC_UNUSED)
{
}
