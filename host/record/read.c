#include "record/read.h"

#include "record/lines.h"

#include <errno.h>
#include <string.h>

G_DEFINE_QUARK(lit_read_error, lit_read_error)

enum { MAX_LINE_MIB = 16 };

static gboolean damaged(GError **error, const char *cause)
{
    g_set_error_literal(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED, cause);
    return FALSE;
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static gboolean is_count(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static gboolean read_verdict(LitSavedTest *test, GError **error)
{
    const char *verdict = text_of(test->record, "verdict");
    for (test->verdict = 0; test->verdict < LIT_VERDICTS; test->verdict++)
        if (g_strcmp0(verdict, lit_verdict_names[test->verdict]) == 0)
            return TRUE;
    return damaged(error, "the test has no known 'verdict'");
}

static gboolean read_outcomes(LitSavedTest *test, GError **error)
{
    const json_t *outcomes = json_object_get(test->record, "outcomes");
    if (outcomes && !json_is_array(outcomes))
        return damaged(error, "the test's 'outcomes' are not a list");
    for (size_t o = 0; o < json_array_size(outcomes); o++) {
        const json_t *item = json_array_get(outcomes, o);
        const json_t *count = json_object_get(item, "count");
        LitSavedOutcome outcome = {text_of(item, "state"), text_of(item, "class"), (guint64)json_integer_value(count)};
        if (!outcome.state || !is_count(count))
            return damaged(error, "an outcome needs a 'state', and a whole 'count' of 0 or more");
        if (!g_uint64_checked_add(&test->instances, test->instances, outcome.count))
            return damaged(error, "the test's counts are too large");
        g_array_append_val(test->outcomes, outcome);
    }
    const json_t *instances = json_object_get(test->record, "instances");
    if (instances && !(is_count(instances) && (guint64)json_integer_value(instances) == test->instances))
        return damaged(error, "the counts of the test's 'outcomes' do not add up to its 'instances'");
    return TRUE;
}

static gboolean check_device(const json_t *device, GError **error)
{
    return text_of(device, "name") || damaged(error, "the run has no 'device' with a 'name'");
}

LitSavedTest *lit_saved_test_new(json_t *record, json_t *device, GError **error)
{
    g_autoptr(LitSavedTest) test = g_new(LitSavedTest, 1);
    *test = (LitSavedTest){
        json_incref(record),
        json_incref(device),
        .name = text_of(record, "name"),
        .hash = text_of(record, "hash"),
        .reason = text_of(record, "reason"),
        .log = text_of(record, "log"),
        .device_name = text_of(device, "name"),
        .platform = text_of(device, "platform"),
        .is_on_cpu = g_strcmp0(text_of(device, "kind"), "cpu") == 0,
        .is_finished = g_strcmp0(text_of(record, "type"), "progress") != 0,
        .is_unclaimed = json_array_size(json_object_get(record, "unclaimed")) > 0,
        .outcomes = g_array_new(FALSE, FALSE, sizeof(LitSavedOutcome)),
    };
    gboolean ok = ((test->name && test->hash) || damaged(error, "the test lacks its 'name' or its 'hash'")) &&
                  check_device(device, error) && read_verdict(test, error) && read_outcomes(test, error);
    return ok ? g_steal_pointer(&test) : NULL;
}

void lit_saved_test_free(LitSavedTest *test)
{
    json_decref(test->record);
    json_decref(test->device);
    g_array_unref(test->outcomes);
    g_free(test);
}

typedef struct {
    LitResultFile *file;
    GHashTable *unfinished; /* of the current run: a test's hash and name, to its place in the file's tests */
} Reader;

static gboolean add_run(Reader *reader, json_t *record, GError **error)
{
    json_int_t format = json_integer_value(json_object_get(record, "format"));
    if (format < 1)
        return damaged(error, "the run has no valid 'format'");
    if (format > LIT_RECORD_FORMAT) {
        g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_NEWER,
                    "the results have format %" JSON_INTEGER_FORMAT ", which needs a newer litmus; this one reads %d",
                    format, LIT_RECORD_FORMAT);
        return FALSE;
    }
    g_hash_table_remove_all(reader->unfinished);
    json_array_append(reader->file->runs, record);
    return check_device(json_object_get(record, "device"), error);
}

static gboolean add_test(Reader *reader, json_t *record, GError **error)
{
    const json_t *runs = reader->file->runs;
    if (json_array_size(runs) == 0)
        return damaged(error, "a test comes before any 'run' record");
    json_t *device = json_object_get(json_array_get(runs, json_array_size(runs) - 1), "device");
    LitSavedTest *test = lit_saved_test_new(record, device, error);
    if (!test)
        return FALSE;

    GPtrArray *tests = reader->file->tests;
    g_autofree char *key = g_strconcat(test->hash, " ", test->name, NULL);
    gpointer place = NULL;
    if (g_hash_table_lookup_extended(reader->unfinished, key, NULL, &place)) {
        lit_saved_test_free(tests->pdata[GPOINTER_TO_UINT(place)]);
        tests->pdata[GPOINTER_TO_UINT(place)] = test;
    } else {
        place = GUINT_TO_POINTER(tests->len);
        g_ptr_array_add(tests, test);
    }
    if (test->is_finished)
        g_hash_table_remove(reader->unfinished, key);
    else
        g_hash_table_insert(reader->unfinished, g_steal_pointer(&key), place);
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
        return damaged(error, "the file is UTF-16, and must be UTF-8");

    json_error_t cause;
    g_autoptr(json_t) record = json_loadb(line->str + start, line->len - start, 0, &cause);
    if (!record && line->str[line->len - 1] != '\n' && json_array_size(reader->file->runs) > 0) {
        reader->file->warning =
            g_strdup_printf("%s:%u: the last line is cut off, and is left out", reader->file->path, number);
        return TRUE;
    }
    if (!record) {
        g_autofree char *valid = g_utf8_make_valid(cause.text, -1);
        g_autofree char *message = g_strconcat("the line is not a JSON record: ", valid, NULL);
        return damaged(error, message);
    }
    const char *type = text_of(record, "type");
    if (!type)
        return damaged(error, "the record has no 'type'");
    if (strcmp(type, "run") == 0)
        return add_run(reader, record, error);
    return (strcmp(type, "test") != 0 && strcmp(type, "progress") != 0) || add_test(reader, record, error);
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
    g_autoptr(GHashTable) unfinished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {file, unfinished};
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint number = 1; !feof(stream); number++) {
        gboolean ok = read_line(stream, line, error);
        if (ok && ferror(stream))
            return unreadable(file, error);
        if (!ok || !add_line(&reader, line, number, error)) {
            g_prefix_error(error, "%s:%u: ", file->path, number);
            return FALSE;
        }
    }
    if (json_array_size(file->runs) > 0)
        return TRUE;
    g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED,
                "%s:1: the file has no 'run' record; 'litmus run --output FILE' writes a result file", file->path);
    return FALSE;
}

LitResultFile *lit_result_file_read(const char *path, GError **error)
{
    g_autoptr(LitResultFile) file = g_new(LitResultFile, 1);
    *file = (LitResultFile){g_filename_display_name(path), json_array(),
                            g_ptr_array_new_with_free_func((GDestroyNotify)lit_saved_test_free)};
    FILE *stream = fopen(path, "re");
    gboolean ok = stream ? read_stream(file, stream, error) : unreadable(file, error);
    if (stream)
        fclose(stream);
    return ok ? g_steal_pointer(&file) : NULL;
}

void lit_result_file_free(LitResultFile *file)
{
    g_free(file->path);
    json_decref(file->runs);
    g_ptr_array_unref(file->tests);
    g_free(file->warning);
    g_free(file);
}

static gboolean says_more(const LitSavedTest *a, const LitSavedTest *b)
{
    if ((a->verdict == LIT_FAIL) != (b->verdict == LIT_FAIL))
        return a->verdict == LIT_FAIL;
    return a->instances > b->instances;
}

const LitSavedTest *lit_result_file_find(const LitResultFile *file, const char *hash)
{
    const LitSavedTest *best = NULL;
    for (guint t = 0; t < file->tests->len; t++) {
        const LitSavedTest *test = file->tests->pdata[t];
        if (strcmp(test->hash, hash) == 0 && (!best || says_more(test, best)))
            best = test;
    }
    return best;
}
