#include "cli/run_resume.h"

#include "cli/run_record.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Whether a run was stopped before its first record was whole. */
static gboolean holds_no_record(const char *path)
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

static ExitStatus cut_file(const Output *out, gint64 bytes, gboolean lacks_line_end)
{
    if (ftruncate(fileno(out->file), bytes) == 0 && (!lacks_line_end || fputc('\n', out->file) != EOF))
        return EXIT_CLEAN;
    complain("cannot save results to '%s': %s", out->path, g_strerror(errno));
    return EXIT_TROUBLE;
}

/* Returns the name of a saved test that is none of the subjects, or NULL. */
static const char *match_tests(Past *past, const GPtrArray *subjects)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint s = 0; s < subjects->len; s++) {
        LitSubject *subject = subjects->pdata[s];
        g_hash_table_insert(by_key, g_strconcat(subject->hash, " ", subject->entry->test->name, NULL), subject);
    }
    past->tests = g_hash_table_new(NULL, NULL);
    for (guint t = 0; t < past->run->tests->len; t++) {
        LitSavedTest *saved = past->run->tests->pdata[t];
        g_autofree char *key = g_strconcat(saved->hash, " ", saved->name, NULL);
        if (!g_hash_table_contains(by_key, key))
            return saved->name;
        g_hash_table_insert(past->tests, g_hash_table_lookup(by_key, key), saved);
    }
    return NULL;
}

static char *find_obstacle(Past *past, const json_t *header, const GPtrArray *subjects)
{
    if (past->file->runs->len > 1)
        return g_strdup("it holds several runs");
    if (json_object_get(past->run->record, "replay"))
        return g_strdup("it holds a replay");
    char *difference = run_difference(past->run->record, header);
    const char *stranger = difference ? NULL : match_tests(past, subjects);
    return stranger ? g_strdup_printf("it has another selection: its test '%s' now has another name", stranger)
                    : difference;
}

static gboolean is_finished(const Past *past, const GPtrArray *subjects)
{
    guint finished = 0;
    for (guint t = 0; t < past->run->tests->len; t++)
        finished += ((const LitSavedTest *)past->run->tests->pdata[t])->is_finished != 0;
    return finished == subjects->len && past->run->summary && !lit_json_count(past->run->summary, "not_run");
}

ExitStatus past_recall(Past *past, Output *out, const GPtrArray *subjects)
{
    if (!g_file_test(out->path, G_FILE_TEST_IS_REGULAR))
        return EXIT_CLEAN;
    if (holds_no_record(out->path))
        return cut_file(out, 0, FALSE);
    g_autoptr(GError) error = NULL;
    past->file = lit_result_file_read(out->path, &error);
    if (!past->file) {
        complain("%s", error->message);
        return EXIT_USAGE;
    }
    past->run = past->file->runs->pdata[0];
    g_autofree char *obstacle = find_obstacle(past, out->header, subjects);
    if (obstacle) {
        complain("cannot resume '%s': %s", past->file->path, obstacle);
        return EXIT_USAGE;
    }
    if (past->file->warning)
        complain("warning: %s", past->file->warning);
    past->resume = is_finished(past, subjects) ? NULL : resume_record(out->header);
    json_decref(out->header);
    out->header = json_incref(past->run->record);
    out->is_recalling = TRUE;
    return past->resume || past->file->warning ? cut_file(out, past->file->whole_bytes, past->file->lacks_line_end)
                                               : EXIT_CLEAN;
}

void past_clear(Past *past)
{
    g_clear_pointer(&past->file, lit_result_file_free);
    g_clear_pointer(&past->tests, g_hash_table_unref);
    json_decref(past->resume);
}

const LitSavedTest *past_test(const Past *past, const LitSubject *subject)
{
    return past->tests ? g_hash_table_lookup(past->tests, subject) : NULL;
}

void past_end_recall(const Past *past, Output *out)
{
    if (!past->run)
        return;
    for (size_t i = 0; i < json_array_size(past->run->incidents); i++, out->summary.incidents++)
        output_emit(out, json_incref(json_array_get(past->run->incidents, i)));
    for (size_t p = 0; p < json_array_size(past->run->programs); p++) {
        json_t *program = json_array_get(past->run->programs, p);
        const char *hash = lit_json_text(program, "hash");
        if (hash && g_hash_table_add(out->programs, g_strdup(hash)))
            output_emit(out, json_incref(program));
    }
    /* A run that was killed has no summary, and only its tests tell of its time. */
    for (guint t = 0; t < past->run->tests->len; t++) {
        const LitSavedTest *saved = past->run->tests->pdata[t];
        out->summary.seconds += json_number_value(json_object_get(saved->record, "seconds"));
        if (!saved->is_finished)
            output_emit(out, json_incref(saved->record));
    }
    double stated = json_number_value(json_object_get(past->run->summary, "seconds"));
    out->summary.seconds = CLAMP(MAX(out->summary.seconds, stated), 0, G_MAXINT);
    out->is_recalling = !past->resume;
    if (past->resume)
        output_emit(out, json_incref(past->resume));
    else
        complain("the run is finished already, and its file stays as it is");
}
