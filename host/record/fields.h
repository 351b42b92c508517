/* fields.h: a record is a counted struct with a schema. The schema is one table of key, member and rule for merging,
 * from which the record is written, read, merged and freed.
 *
 * Every string of a record that was read is valid UTF-8 and otherwise as the file has it, so whoever shows one must
 * make it harmless. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define LIT_RECORD_ERROR (lit_record_error_quark())
GQuark lit_record_error_quark(void);

typedef enum {
    LIT_RECORD_ERROR_READ,
    LIT_RECORD_ERROR_DAMAGED,
    LIT_RECORD_ERROR_NEWER,
    LIT_RECORD_ERROR_UNFIT, /* the file is sound, but cannot serve for what was asked */
    LIT_RECORD_ERROR_WRITE,
} LitRecordError;

/* Sets a LIT_RECORD_ERROR, and is FALSE. */
#define LIT_REFUSE(error, CODE, ...) (g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_##CODE, __VA_ARGS__), FALSE)

/* The type of a member. A value of another type in a file counts as absent. */
typedef enum {
    LIT_AS_TEXT,   /* char *, or NULL */
    LIT_AS_WORD,   /* an enum; the number of its words if the file has none of them */
    LIT_AS_FLAG,   /* gboolean */
    LIT_AS_INT,    /* int, from 0 */
    LIT_AS_COUNT,  /* guint64 */
    LIT_AS_REAL,   /* double */
    LIT_AS_JSON,   /* json_t *, or NULL; only this room looks into it */
    LIT_AS_RECORD, /* a pointer to a record, or NULL */
    LIT_AS_LIST,   /* GPtrArray of records */
    LIT_AS_TEXTS,  /* GPtrArray of char * */
    LIT_AS_LABELS, /* GPtrArray of LitLabel */
} LitFieldType;

typedef struct {
    char *key, *value;
} LitLabel;

typedef struct LitSchema LitSchema;

typedef struct {
    const char *key;
    size_t offset;
    void (*merge)(gpointer sum, gconstpointer part); /* of two members; NULL keeps the sum's */
    gboolean (*is_written)(gconstpointer record);    /* NULL for whenever the member is not 0 or empty */
    const char *otherwise;                           /* for a text that the file lacks */
    const LitSchema *schema;                         /* of a record, or of a list's */
    const char *const *words;
    int n_words;
    LitFieldType type;
} LitField;

/* A row of a table, for the struct that RECORD names there. The rule comes after the type, and then other members. */
#define LIT_FIELD(KEY, MEMBER, TYPE, ...)                                                                              \
    {                                                                                                                  \
        .key = (KEY), .offset = offsetof(RECORD, MEMBER), .type = LIT_AS_##TYPE, .merge = __VA_ARGS__                  \
    }
#define LIT_KEEP NULL
#define LIT_ALWAYS .is_written = lit_always
#define LIT_WORDS(WORDS) .words = (WORDS), .n_words = G_N_ELEMENTS(WORDS)
gboolean lit_always(gconstpointer record);

struct LitSchema {
    const char *type; /* the record's `type`, unless it is a part of another or has a field for that */
    size_t size;
    const LitField *fields;         /* ended by a NULL key */
    void (*clear)(gpointer record); /* of the members that are no fields; may be NULL */
};

/* The first member of every record. */
typedef struct {
    const LitSchema *schema;
    json_t *origin;      /* what it was read from, or NULL */
    gboolean is_changed; /* since then */
} LitRecord;

gpointer lit_record_new(const LitSchema *schema);
gpointer lit_record_read(const LitSchema *schema, json_t *json);
GPtrArray *lit_records_new(void);

/* Both take NULL. */
gpointer lit_record_ref(gconstpointer record);
void lit_record_unref(gpointer record);

/* Of a record that was read, this is its origin, in which a change rewrites only the fields that have a rule. So the
 * fields of later releases survive. */
json_t *lit_record_json(gconstpointer data);
gpointer lit_record_copy(gconstpointer record);

/* Applies each field's rule. */
void lit_record_merge(gpointer sum, gconstpointer part);

/* Rules. */
void lit_add_counts(gpointer sum, gconstpointer part);
void lit_add_reals(gpointer sum, gconstpointer part);
void lit_keep_greater(gpointer sum, gconstpointer part); /* of ints */
void lit_unite_texts(gpointer sum, gconstpointer part);
void lit_merge_records(gpointer sum, gconstpointer part);
void lit_set_by_caller(gpointer sum, gconstpointer part); /* the member does not follow from the two alone */

/* Replaces a text by a copy of another, or by NULL. */
void lit_set_text(char **member, const char *text);

void lit_labels_add(GPtrArray *labels, const char *key, const char *value);
GPtrArray *lit_labels_new(void);
const char *lit_label(const GPtrArray *labels, const char *key); /* or NULL */

/* NULL gives an empty array. */
json_t *lit_json_strings(char *const *strings);
json_t *lit_json_texts(const GPtrArray *texts);

/* For this room. NULL or 0 unless the object has a string, or a positive integer, of that name. */
const char *lit_json_text(const json_t *object, const char *key);
guint64 lit_json_count(const json_t *object, const char *key);
