#include "record/read.h"

#include "record/lines.h"
#include "record/shard.h"

#include <errno.h>
#include <string.h>

enum { MAX_LINE_MIB = 16 };

typedef struct {
    LitResultFile *file;
    LitSavedRun *run;   /* the current one */
    GHashTable *places; /* of its tests, by hash and name */
} Reader;

static void run_free(gpointer data)
{
    LitSavedRun *run = data;
    json_decref(run->record);
    json_decref(run->summary);
    json_decref(run->incidents);
    json_decref(run->programs);
    g_ptr_array_unref(run->tests);
    g_free(run);
}

static gboolean lists_strings(const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!json_is_string(json_array_get(array, i)))
            return FALSE;
    return !array || json_is_array(array);
}

static gboolean lists_parts(const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!lit_json_text(json_array_get(array, i), "id"))
            return FALSE;
    return !array || json_array_size(array) > 0;
}

static gboolean add_run(Reader *reader, json_t *record, GError **error)
{
    guint64 format = lit_json_count(record, "format");
    if (format < 1)
        return lit_damaged(error, "the run has no valid 'format'");
    if (format > LIT_RECORD_FORMAT) {
        g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_NEWER,
                    "the results have format %" G_GUINT64_FORMAT ", which needs a newer litmus; this one reads %d",
                    format, LIT_RECORD_FORMAT);
        return FALSE;
    }
    if (!lit_json_text(json_object_get(record, "device"), "name"))
        return lit_damaged(error, "the run has no 'device' with a 'name'");
    if (!lists_strings(json_object_get(record, "hashes")))
        return lit_damaged(error, "the run's 'hashes' are not a list of strings");
    if (!lists_parts(json_object_get(record, "parts")))
        return lit_damaged(error, "the run's 'parts' are not a list of runs, each with an 'id'");
    LitShard shard;
    const json_t *shard_text = json_object_get(record, "shard");
    if (shard_text && !json_is_null(shard_text) && !lit_shard_parse(json_string_value(shard_text), &shard))
        return lit_damaged(error, "the run's 'shard' is not of the form I/N");
    g_hash_table_remove_all(reader->places);
    reader->run = g_new(LitSavedRun, 1);
    *reader->run = (LitSavedRun){json_incref(record), NULL, json_array(), json_array(),
                                 g_ptr_array_new_with_free_func((GDestroyNotify)lit_saved_test_unref)};
    g_ptr_array_add(reader->file->runs, reader->run);
    return TRUE;
}

static gboolean add_test(Reader *reader, json_t *record, GError **error)
{
    if (!reader->run)
        return lit_damaged(error, "a test comes before any 'run' record");
    g_autoptr(LitSavedTest) test = lit_saved_test_new(record, reader->run->record, error);
    if (!test)
        return FALSE;
    g_clear_pointer(&reader->run->summary, json_decref);

    GPtrArray *tests = reader->run->tests;
    g_autofree char *key = g_strconcat(test->hash, " ", test->name, NULL);
    gpointer place = NULL;
    if (!g_hash_table_lookup_extended(reader->places, key, NULL, &place)) {
        g_hash_table_insert(reader->places, g_steal_pointer(&key), GUINT_TO_POINTER(tests->len));
        g_ptr_array_add(tests, g_steal_pointer(&test));
        return TRUE;
    }
    LitSavedTest *earlier = tests->pdata[GPOINTER_TO_UINT(place)];
    if (earlier->is_finished)
        return lit_damaged(error, "the run already has a 'test' record for this test");
    /* Records are cumulative, but nothing takes a failure back. */
    if (earlier->verdict == LIT_FAIL && test->verdict != LIT_FAIL)
        return lit_damaged(error, "the record lacks a forbidden outcome that an earlier one of this test has");
    tests->pdata[GPOINTER_TO_UINT(place)] = g_steal_pointer(&test);
    lit_saved_test_unref(earlier);
    return TRUE;
}

static gboolean add_record(Reader *reader, json_t *record, GError **error)
{
    const char *type = lit_json_text(record, "type");
    if (!type)
        return lit_damaged(error, "the record has no 'type'");
    if (strcmp(type, "run") == 0)
        return add_run(reader, record, error);
    if (strcmp(type, "test") == 0 || strcmp(type, "progress") == 0)
        return add_test(reader, record, error);
    if (reader->run && strcmp(type, "incident") == 0)
        json_array_append(reader->run->incidents, record);
    if (reader->run && strcmp(type, "program") == 0)
        json_array_append(reader->run->programs, record);
    if (reader->run && strcmp(type, "summary") == 0) {
        json_decref(reader->run->summary);
        reader->run->summary = json_incref(record);
    }
    return TRUE;
}

/* A run that is killed may leave half a record, which then has no line end. */
static gboolean add_line(Reader *reader, const GString *line, guint number, GError **error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t start = g_str_has_prefix(line->str, byte_order_mark) ? sizeof byte_order_mark - 1 : 0;
    if (start + strspn(line->str + start, " \t\r\n") == line->len)
        return TRUE;
    if (number == 1 && (g_str_has_prefix(line->str, "\xff\xfe") || g_str_has_prefix(line->str, "\xfe\xff")))
        return lit_damaged(error, "the file is UTF-16, and must be UTF-8");

    json_error_t cause;
    g_autoptr(json_t) record = json_loadb(line->str + start, line->len - start, 0, &cause);
    if (!record && line->str[line->len - 1] != '\n' && reader->run) {
        reader->file->warning =
            g_strdup_printf("%s:%u: the last line is cut off, and is left out", reader->file->path, number);
        return TRUE;
    }
    if (!record) {
        g_autofree char *valid = g_utf8_make_valid(cause.text, -1);
        g_autofree char *message = g_strconcat("the line is not a JSON record: ", valid, NULL);
        return lit_damaged(error, message);
    }
    return add_record(reader, record, error);
}

/* With its line end. Unlike getline, it has a limit. At the end of the stream, the line is empty. */
static gboolean read_line(FILE *stream, GString *line, GError **error)
{
    g_string_truncate(line, 0);
    for (int c = 0; c != '\n' && (c = getc_unlocked(stream)) != EOF;) {
        if (line->len >= (gsize)MAX_LINE_MIB << 20) {
            g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED, "a line may hold at most %d MiB", MAX_LINE_MIB);
            return FALSE;
        }
        g_string_append_c(line, (char)c);
    }
    return TRUE;
}

static gboolean unreadable(const LitResultFile *file, GError **error)
{
    g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_FILE, "cannot read results from '%s': %s", file->path,
                g_strerror(errno));
    return FALSE;
}

static gboolean read_stream(LitResultFile *file, FILE *stream, GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {file, NULL, places};
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint number = 1; !feof(stream); number++) {
        gboolean ok = read_line(stream, line, error);
        if (ok && ferror(stream))
            return unreadable(file, error);
        if (!ok || !add_line(&reader, line, number, error)) {
            g_prefix_error(error, "%s:%u: ", file->path, number);
            return FALSE;
        }
        if (line->len > 0 && !file->warning) {
            file->whole_bytes += (gint64)line->len;
            file->lacks_line_end = line->str[line->len - 1] != '\n';
        }
    }
    if (reader.run)
        return TRUE;
    g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED,
                "%s:1: the file has no 'run' record; 'litmus run --output FILE' writes a result file", file->path);
    return FALSE;
}

LitResultFile *lit_result_file_read(const char *path, GError **error)
{
    g_autoptr(LitResultFile) file = g_new(LitResultFile, 1);
    *file = (LitResultFile){g_filename_display_name(path), g_ptr_array_new_with_free_func(run_free)};
    FILE *stream = fopen(path, "re");
    gboolean ok = stream ? read_stream(file, stream, error) : unreadable(file, error);
    if (stream)
        fclose(stream);
    return ok ? g_steal_pointer(&file) : NULL;
}

void lit_result_file_free(LitResultFile *file)
{
    g_free(file->path);
    g_ptr_array_unref(file->runs);
    g_free(file->warning);
    g_free(file);
}

static gboolean says_more(const LitSavedTest *a, const LitSavedTest *b)
{
    if ((a->verdict == LIT_FAIL) != (b->verdict == LIT_FAIL))
        return a->verdict == LIT_FAIL;
    return a->instances > b->instances;
}

static GPtrArray *all_tests(const LitResultFile *file)
{
    GPtrArray *tests = g_ptr_array_new();
    for (guint r = 0; r < file->runs->len; r++)
        g_ptr_array_extend(tests, ((LitSavedRun *)file->runs->pdata[r])->tests, NULL, NULL);
    return tests;
}

const LitSavedTest *lit_result_file_find(const LitResultFile *file, const char *hash)
{
    g_autoptr(GPtrArray) tests = all_tests(file);
    const LitSavedTest *best = NULL;
    for (guint t = 0; t < tests->len; t++) {
        const LitSavedTest *test = tests->pdata[t];
        if (strcmp(test->hash, hash) == 0 && (!best || says_more(test, best)))
            best = test;
    }
    return best;
}

const LitSavedTest *lit_result_file_named(const LitResultFile *file, const char *name, GError **error)
{
    g_autoptr(GPtrArray) tests = all_tests(file);
    const char *hash = NULL;
    for (guint t = 0; t < tests->len; t++) {
        const LitSavedTest *test = tests->pdata[t];
        if (strcmp(test->name, name) != 0 && !lit_hash_starts_with(test->hash, name))
            continue;
        if (hash && strcmp(hash, test->hash) != 0) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        "'%s' is ambiguous in '%s'; give the start of a hash, such as %.12s or %.12s", name, file->path,
                        hash, test->hash);
            return NULL;
        }
        hash = test->hash;
    }
    if (!hash)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "'%s' has no test called '%s'", file->path, name);
    return hash ? lit_result_file_find(file, hash) : NULL;
}
