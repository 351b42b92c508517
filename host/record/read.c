#include "record/read.h"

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
    lit_record_unref(run->header);
    g_ptr_array_unref(run->results);
    g_ptr_array_unref(run->incidents);
    g_ptr_array_unref(run->programs);
    g_ptr_array_unref(run->parts);
    g_free(run);
}

static gboolean add_run(Reader *reader, json_t *record, GError **error)
{
    LitRun *header = lit_run_read(record, error);
    if (!header)
        return FALSE;
    g_hash_table_remove_all(reader->places);
    reader->run = g_new(LitSavedRun, 1);
    *reader->run = (LitSavedRun){.header = header,
                                 .path = reader->file->path,
                                 .results = lit_records_new(),
                                 .incidents = lit_records_new(),
                                 .programs = lit_records_new(),
                                 .parts = lit_records_new()};
    g_ptr_array_add(reader->file->runs, reader->run);
    return TRUE;
}

/* NULL takes it back. */
static void set_summary(LitSavedRun *run, const json_t *summary)
{
    run->has_summary = summary != NULL;
    run->not_run = lit_json_count(summary, "not_run");
    run->seconds = CLAMP(json_number_value(json_object_get(summary, "seconds")), 0, G_MAXINT);
}

static gboolean add_result(Reader *reader, json_t *record, GError **error)
{
    if (!reader->run)
        return LIT_REFUSE(error, DAMAGED, "a test comes before any 'run' record");
    g_autoptr(LitResult) result = lit_result_read(record, reader->run->header, error);
    if (!result)
        return FALSE;
    set_summary(reader->run, NULL);

    GPtrArray *results = reader->run->results;
    g_autofree char *key = g_strconcat(result->hash, " ", result->name, NULL);
    gpointer place = NULL;
    if (!g_hash_table_lookup_extended(reader->places, key, NULL, &place)) {
        g_hash_table_insert(reader->places, g_steal_pointer(&key), GUINT_TO_POINTER(results->len));
        g_ptr_array_add(results, g_steal_pointer(&result));
        return TRUE;
    }
    LitResult *earlier = results->pdata[GPOINTER_TO_UINT(place)];
    if (earlier->is_finished)
        return LIT_REFUSE(error, DAMAGED, "the run already has %s record for this test",
                          lit_result_is_audit(result) ? "an 'audit'" : "a 'test'");
    /* Records are cumulative, but nothing takes a failure back. */
    if (earlier->verdict == LIT_FAIL && result->verdict != LIT_FAIL)
        return LIT_REFUSE(error, DAMAGED, "the record lacks a forbidden outcome that an earlier one of this test has");
    results->pdata[GPOINTER_TO_UINT(place)] = g_steal_pointer(&result);
    lit_record_unref(earlier);
    return TRUE;
}

static gboolean add_record(Reader *reader, json_t *record, GError **error)
{
    const char *type = lit_json_text(record, "type");
    if (!type)
        return LIT_REFUSE(error, DAMAGED, "the record has no 'type'");
    if (strcmp(type, "run") == 0)
        return add_run(reader, record, error);
    gboolean is_audit = strcmp(type, "audit") == 0;
    gboolean is_final = is_audit || strcmp(type, "test") == 0;
    gboolean is_result = is_final || strcmp(type, "progress") == 0;
    if (is_final && reader->run && is_audit != reader->run->header->is_audit)
        return LIT_REFUSE(error, DAMAGED, "the result is %s, but the 'run' record before it is not",
                          is_audit ? "an audit's" : "a device's");
    if (is_result && json_is_true(json_object_get(record, "simulated")) && reader->run &&
        !reader->run->header->device->is_simulated)
        return LIT_REFUSE(error, DAMAGED, "the result is simulated, but the run before it was on a real device");
    if (is_result)
        return add_result(reader, record, error);
    if (reader->run && strcmp(type, "incident") == 0)
        g_ptr_array_add(reader->run->incidents, lit_record_read(&lit_incident_schema, record));
    if (reader->run && strcmp(type, "program") == 0)
        g_ptr_array_add(reader->run->programs, lit_record_read(&lit_program_schema, record));
    if (reader->run && strcmp(type, "summary") == 0)
        set_summary(reader->run, record);
    return TRUE;
}

static gboolean has_finished(const LitSavedRun *run)
{
    g_autoptr(GHashTable) finished = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < run->results->len; r++) {
        const LitResult *result = run->results->pdata[r];
        if (!result->is_finished)
            return FALSE;
        g_hash_table_add(finished, result->hash);
    }
    for (guint h = 0; h < run->header->hashes->len; h++)
        if (!g_hash_table_contains(finished, run->header->hashes->pdata[h]))
            return FALSE;
    return run->has_summary && run->not_run == 0;
}

static void list_parts(gpointer data, gpointer unused G_GNUC_UNUSED)
{
    LitSavedRun *run = data;
    const LitRun *header = run->header;
    for (guint p = 0; p < header->parts->len; p++) {
        LitRunPart *part = lit_record_copy(header->parts->pdata[p]);
        /* The merged file may itself have been cut short. */
        part->is_finished &= run->has_summary;
        part->record.is_changed = TRUE;
        g_ptr_array_add(run->parts, part);
    }
    if (run->parts->len)
        return;
    g_autofree char *whole = header->id ? NULL : json_dumps(header->record.origin, JSON_SORT_KEYS);
    LitRunPart *part = lit_record_new(&lit_run_part_schema);
    part->id = whole ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1) : g_strdup(header->id);
    part->shard = g_strdup(header->shard);
    part->selection = g_strdup(header->selection);
    part->is_finished = has_finished(run);
    g_ptr_array_add(run->parts, part);
}

/* A run that is killed may leave half a record, which then has no line end. */
static gboolean add_line(Reader *reader, const GString *line, guint number, GError **error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t start = g_str_has_prefix(line->str, byte_order_mark) ? sizeof byte_order_mark - 1 : 0;
    if (start + strspn(line->str + start, " \t\r\n") == line->len)
        return TRUE;
    if (number == 1 && (g_str_has_prefix(line->str, "\xff\xfe") || g_str_has_prefix(line->str, "\xfe\xff")))
        return LIT_REFUSE(error, DAMAGED, "the file is UTF-16, and must be UTF-8");

    json_error_t cause;
    g_autoptr(json_t) record = json_loadb(line->str + start, line->len - start, 0, &cause);
    if (!record && line->str[line->len - 1] != '\n' && reader->run) {
        reader->file->warning =
            g_strdup_printf("%s:%u: the last line is cut off, and is left out", reader->file->path, number);
        return TRUE;
    }
    if (!record) {
        g_autofree char *valid = g_utf8_make_valid(cause.text, -1);
        return LIT_REFUSE(error, DAMAGED, "the line is not a JSON record: %s", valid);
    }
    return add_record(reader, record, error);
}

static gboolean is_next(FILE *stream, int wanted)
{
    return ungetc(getc_unlocked(stream), stream) == wanted;
}

/* With its line end, which is LF for a lone CR too. Unlike getline, it has a limit. At the end of the stream, the line
 * is empty. */
static gboolean read_line(FILE *stream, GString *line, GError **error)
{
    g_string_truncate(line, 0);
    for (int c = 0; c != '\n' && (c = getc_unlocked(stream)) != EOF;) {
        if (line->len >= (gsize)MAX_LINE_MIB << 20)
            return LIT_REFUSE(error, DAMAGED, "a line may hold at most %d MiB", MAX_LINE_MIB);
        c = c == '\r' && !is_next(stream, '\n') ? '\n' : c;
        g_string_append_c(line, (char)c);
    }
    return TRUE;
}

static gboolean unreadable(const LitResultFile *file, GError **error)
{
    return LIT_REFUSE(error, READ, "cannot read results from '%s': %s", file->path, g_strerror(errno));
}

static gboolean read_stream(LitResultFile *file, FILE *stream, GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.file = file, .places = places};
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
    g_ptr_array_foreach(file->runs, list_parts, NULL);
    return reader.run ||
           LIT_REFUSE(error, DAMAGED,
                      "%s:1: the file has no 'run' record; 'litmus run --output FILE' writes a result file",
                      file->path);
}

LitResultFile *lit_result_file_read(const char *path, GError **error)
{
    g_autoptr(LitResultFile) file = g_new(LitResultFile, 1);
    *file = (LitResultFile){.path = g_filename_display_name(path), .runs = g_ptr_array_new_with_free_func(run_free)};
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

gboolean lit_is_result_file(const char *path)
{
    g_autoptr(json_t) first = json_load_file(path, JSON_DISABLE_EOF_CHECK, NULL);
    gboolean starts_with_run = g_strcmp0(lit_json_text(first, "type"), "run") == 0;
    g_autoptr(LitResultFile) file = starts_with_run ? NULL : lit_result_file_read(path, NULL);
    return starts_with_run || file;
}

gboolean lit_result_file_is_blank(const char *path)
{
    static const char start[] = "{\"type\":\"run\",";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return FALSE;
    const char *text = g_mapped_file_get_contents(file);
    size_t length = g_mapped_file_get_length(file);
    g_autoptr(json_t) whole = length ? json_loadb(text, length, 0, NULL) : NULL;
    return !length ||
           (!whole && !memchr(text, '\n', length) && memcmp(text, start, MIN(length, sizeof start - 1)) == 0);
}

static gboolean says_more(const LitResult *a, const LitResult *b)
{
    if ((a->verdict == LIT_FAIL) != (b->verdict == LIT_FAIL))
        return a->verdict == LIT_FAIL;
    if ((a->verdict == LIT_ERROR) != (b->verdict == LIT_ERROR))
        return a->verdict == LIT_ERROR;
    return a->instances > b->instances;
}

static GPtrArray *all_tests(const LitResultFile *file)
{
    GPtrArray *tests = g_ptr_array_new();
    for (guint r = 0; r < file->runs->len; r++)
        g_ptr_array_extend(tests, ((LitSavedRun *)file->runs->pdata[r])->results, NULL, NULL);
    return tests;
}

const LitResult *lit_result_file_find(const LitResultFile *file, const char *hash)
{
    g_autoptr(GPtrArray) tests = all_tests(file);
    const LitResult *best = NULL;
    for (guint t = 0; t < tests->len; t++) {
        const LitResult *test = tests->pdata[t];
        if (strcmp(test->hash, hash) == 0 && (!best || says_more(test, best)))
            best = test;
    }
    return best;
}

const LitResult *lit_result_file_named(const LitResultFile *file, const char *name, GError **error)
{
    g_autoptr(GPtrArray) tests = all_tests(file);
    const char *hash = NULL;
    for (guint t = 0; t < tests->len; t++) {
        const LitResult *test = tests->pdata[t];
        if (strcmp(test->name, name) != 0 && !lit_hash_starts_with(test->hash, name))
            continue;
        if (hash && strcmp(hash, test->hash) != 0) {
            g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_UNFIT,
                        "'%s' is ambiguous in '%s'; give the start of a hash, such as %.12s or %.12s", name, file->path,
                        hash, test->hash);
            return NULL;
        }
        hash = test->hash;
    }
    if (!hash)
        g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_UNFIT, "'%s' has no test called '%s'", file->path, name);
    return hash ? lit_result_file_find(file, hash) : NULL;
}

const LitProgramRecord *lit_result_file_program(const LitResultFile *file, const LitResult *result)
{
    for (guint r = 0; result->program && r < file->runs->len; r++) {
        const GPtrArray *programs = ((const LitSavedRun *)file->runs->pdata[r])->programs;
        for (guint p = 0; p < programs->len; p++)
            if (g_strcmp0(((const LitProgramRecord *)programs->pdata[p])->hash, result->program) == 0)
                return programs->pdata[p];
    }
    return NULL;
}
