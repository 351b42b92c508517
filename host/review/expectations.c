#include "review/expectations.h"

#include "record/error.h"
#include "review/pattern.h"
#include "text/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MIB = 4 };

const char *const lit_expect_words[LIT_EXPECT_KINDS + 1] = {"fail", "error", "never", "like"};

static const struct {
    guint least_words, most_words; /* after the first */
    const char *form;
} forms[LIT_EXPECT_KINDS + 1] = {
    {3, 3, "fail TEST 'STATE' LINK"},
    {2, 3, "error TEST ['PART OF THE REASON'] LINK"},
    {2, 2, "never TEST LINK"},
    {2, 3, "like 'TRAITS' ['PART OF THE REASON'] LINK"},
};

static int by_name(const void *a, const void *b)
{
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    g_autofree char *first_name = g_strndup(first, strcspn(first, "="));
    g_autofree char *second_name = g_strndup(second, strcspn(second, "="));
    return strcmp(first_name, second_name);
}

/* As records have it, whatever the order and the spacing of its pairs. NULL if the text is no state. */
static char *canonical_state(const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    if (!g_regex_match_simple("^([^\\s=*?]+=[^\\s=*?]+(\\s+|$))+$", stripped, 0, 0))
        return NULL;
    g_auto(GStrv) pairs = g_regex_split_simple("\\s+", stripped, 0, 0);
    qsort(pairs, g_strv_length(pairs), sizeof *pairs, by_name);
    return g_strjoinv(" ", pairs);
}

static void clear_entry(gpointer data)
{
    LitExpectation *entry = data;
    g_free(entry->test);
    g_free(entry->detail);
    g_free(entry->link);
}

static gboolean add_entry(GArray *entries, LitExpectation entry, char **words, GError **error)
{
    guint count = g_strv_length(words);
    if (count < forms[entry.kind].least_words || count > forms[entry.kind].most_words || !*words[count - 1])
        return LIT_REFUSE(error, DAMAGED, "the line has %u words after '%s'; write: %s", count,
                          lit_expect_words[entry.kind], forms[entry.kind].form);
    /* Without its link, a line's last word is a reason or the end of a state. */
    if (g_regex_match_simple("\\s|^[\\w:\\[\\]]+=\\S+$", words[count - 1], 0, 0))
        return LIT_REFUSE(error, DAMAGED, "'%s' is no link; write: %s", words[count - 1], forms[entry.kind].form);
    if (entry.kind == LIT_EXPECT_LIKE && !lit_pattern_is_valid(words[0]))
        return LIT_REFUSE(error, DAMAGED, "'%s' is no pattern of traits, such as 'ordering min|max,!seq_cst'",
                          words[0]);
    char *detail = entry.kind == LIT_EXPECT_FAIL ? canonical_state(words[1]) : count == 3 ? g_strdup(words[1]) : NULL;
    if (entry.kind == LIT_EXPECT_FAIL && !detail)
        return LIT_REFUSE(error, DAMAGED, "'%s' is no state; give one whole outcome, such as '0:r0=0 1:r0=0'",
                          words[1]);
    entry.is_like = entry.kind == LIT_EXPECT_LIKE;
    entry.kind = !entry.is_like ? entry.kind : detail ? LIT_EXPECT_ERROR : LIT_EXPECT_FAIL;
    entry.test = g_strdup(words[0]);
    entry.detail = detail;
    entry.link = g_strdup(words[count - 1]);
    g_array_append_val(entries, entry);
    return TRUE;
}

static void free_device(gpointer data)
{
    LitDevicePattern *device = data;
    g_free(device->any);
    g_free(device->platform);
    g_free(device->driver);
    g_free(device->name);
    g_free(device);
}

static void free_source(gpointer source)
{
    g_free(((LitExpectationSource *)source)->name);
    g_free(source);
}

static gboolean set_device(LitExpectations *expectations, LitExpectation *next, LitDevicePattern pattern)
{
    LitDevicePattern *device = g_memdup2(&pattern, sizeof pattern);
    g_ptr_array_add(expectations->devices, device);
    next->device = device;
    return TRUE;
}

/* `next` holds what an entry takes from its place in the text. */
static gboolean add_line(LitExpectations *expectations, char *line, LitExpectation *next, GError **error)
{
    if (!*g_strstrip(line) || *line == '#')
        return TRUE;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(g_strdelimit(line, "\t", ' '), NULL, &words, NULL))
        return LIT_REFUSE(error, DAMAGED, "the line has a quote that is not closed, or ends in a backslash");
    guint count = g_strv_length(words);
    if (g_ascii_strcasecmp(*words, "device") == 0) {
        if (count != 2)
            return LIT_REFUSE(error, DAMAGED, "'device' takes one pattern; quote it if it has spaces");
        return set_device(expectations, next, (LitDevicePattern){.any = g_strdup(words[1])});
    }
    if (g_ascii_strcasecmp(*words, "driver") == 0) {
        if (count != 3 && count != 4)
            return LIT_REFUSE(error, DAMAGED,
                              "'driver' takes two or three patterns; write: driver 'PLATFORM' 'VERSION' ['DEVICE']");
        return set_device(expectations, next,
                          (LitDevicePattern){.platform = g_strdup(words[1]),
                                             .driver = g_strdup(words[2]),
                                             .name = g_strdup(words[3])});
    }
    for (next->kind = 0; next->kind <= LIT_EXPECT_LIKE; next->kind++)
        if (g_ascii_strcasecmp(*words, lit_expect_words[next->kind]) == 0)
            return add_entry(expectations->entries, *next, words + 1, error);
    return LIT_REFUSE(error, DAMAGED,
                      "a line starts with 'fail', 'error', 'never', 'like', 'device' or 'driver', not '%s'", *words);
}

LitExpectations *lit_expectations_new(void)
{
    LitExpectations *expectations = g_new(LitExpectations, 1);
    *expectations = (LitExpectations){.entries = g_array_new(FALSE, FALSE, sizeof(LitExpectation)),
                                      .sources = g_ptr_array_new_with_free_func(free_source),
                                      .devices = g_ptr_array_new_with_free_func(free_device)};
    g_array_set_clear_func(expectations->entries, clear_entry);
    return expectations;
}

gboolean lit_expectations_parse(LitExpectations *expectations, const char *text, const char *name, gboolean is_bug,
                                GError **error)
{
    LitExpectationSource *source = g_new(LitExpectationSource, 1);
    *source = (LitExpectationSource){.name = g_strdup(name), .is_bug = is_bug};
    g_ptr_array_add(expectations->sources, source);
    g_auto(GStrv) lines = g_strsplit(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text, "\n", -1);
    for (LitExpectation next = {.source = source, .line = 1}; lines[next.line - 1]; next.line++) {
        if (!add_line(expectations, lines[next.line - 1], &next, error)) {
            g_prefix_error(error, "%s:%u: ", name, next.line);
            return FALSE;
        }
    }
    return TRUE;
}

static char *read_text(const char *path, const char *shown, GError **error)
{
    size_t limit = (size_t)MAX_MIB << 20;
    g_autofree char *text = g_malloc0(limit + 2);
    FILE *stream = fopen(path, "re");
    size_t length = stream ? fread(text, 1, limit + 1, stream) : 0;
    int cause = !stream || ferror(stream) ? errno : 0;
    if (stream)
        fclose(stream);
    const char *end = NULL;
    if (cause || length > limit) {
        g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_READ, "cannot read expectations from '%s': %s", shown,
                    cause ? g_strerror(cause) : "the file may hold at most 4 MiB");
    } else if (!g_utf8_validate_len(text, length, &end)) {
        guint line = 1;
        for (const char *c = text; c < end; c++)
            line += *c == '\n';
        g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_DAMAGED, "%s:%u: the file is not UTF-8 text", shown,
                    line);
    } else {
        return g_steal_pointer(&text);
    }
    return NULL;
}

static gboolean read_file(LitExpectations *expectations, const char *path, gboolean is_bug, GError **error)
{
    g_autofree char *shown = g_filename_display_name(path);
    g_autofree char *text = read_text(path, shown, error);
    return text && lit_expectations_parse(expectations, text, shown, is_bug, error);
}

static void add_if_there(GPtrArray *paths, const char *folder, const char *bug)
{
    g_autofree char *path = g_build_filename(folder, bug, LIT_BUG_LINES, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, g_steal_pointer(&path));
}

static gboolean read_folder(LitExpectations *expectations, const char *folder, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return FALSE;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    add_if_there(paths, folder, "");
    for (const char *name = NULL; (name = g_dir_read_name(dir));)
        if (name[0] != '.')
            add_if_there(paths, folder, name);
    g_ptr_array_sort(paths, lit_compare_texts);
    for (guint p = 0; p < paths->len; p++)
        if (!read_file(expectations, paths->pdata[p], TRUE, error))
            return FALSE;
    g_autofree char *shown = g_filename_display_name(folder);
    return paths->len > 0 || LIT_REFUSE(error, READ, "there is no " LIT_BUG_LINES " in '%s' or its folders", shown);
}

LitExpectations *lit_expectations_read(const char *const *paths, GError **error)
{
    g_autoptr(LitExpectations) expectations = lit_expectations_new();
    for (const char *const *path = paths; *path; path++)
        if (!(g_file_test(*path, G_FILE_TEST_IS_DIR) ? read_folder(expectations, *path, error)
                                                     : read_file(expectations, *path, FALSE, error)))
            return NULL;
    return g_steal_pointer(&expectations);
}

void lit_expectations_free(LitExpectations *expectations)
{
    g_array_unref(expectations->entries);
    g_ptr_array_unref(expectations->sources);
    g_ptr_array_unref(expectations->devices);
    g_free(expectations);
}

/* A pattern may have been written from a name that an early release had cut. */
static gboolean matches_name(const char *pattern, const char *name)
{
    g_autofree char *cut = lit_name_as_cut(name);
    return g_pattern_match_simple(pattern, name) || g_pattern_match_simple(pattern, cut);
}

static gboolean is_for_device(const LitDevicePattern *pattern, const LitRun *run)
{
    const LitDeviceRecord *device = run->device;
    if (!pattern->any)
        return matches_name(pattern->platform, device->platform) && matches_name(pattern->driver, device->driver) &&
               (!pattern->name || matches_name(pattern->name, device->name));
    gboolean found = matches_name(pattern->any, device->name) || matches_name(pattern->any, device->platform) ||
                     matches_name(pattern->any, device->driver);
    for (guint l = 0; l < run->labels->len && !found; l++) {
        const LitLabel *label = run->labels->pdata[l];
        g_autofree char *text = g_strconcat(label->key, "=", label->value, NULL);
        found = g_pattern_match_simple(pattern->any, text);
    }
    return found;
}

gboolean lit_expectation_is_for(const LitExpectation *entry, const LitRun *run)
{
    if (entry->source->is_bug && run->device->is_simulated)
        return FALSE;
    return !entry->device || is_for_device(entry->device, run);
}

gboolean lit_expectation_names(const LitExpectation *entry, const LitResult *result)
{
    gboolean is_named = entry->is_like ? result->traits && lit_pattern_matches(entry->test, result->traits)
                                       : g_pattern_match_simple(entry->test, result->name) ||
                                             lit_hash_starts_with(result->hash, entry->test);
    return is_named && lit_expectation_is_for(entry, result->run);
}

const LitExpectation *lit_expectation_of(const LitExpectations *expectations, const LitResult *result,
                                         LitExpectKind kind, const char *detail)
{
    for (guint e = 0; expectations && e < expectations->entries->len; e++) {
        const LitExpectation *entry = &g_array_index(expectations->entries, LitExpectation, e);
        if (entry->kind != kind)
            continue;
        gboolean has_detail = !entry->detail || (kind == LIT_EXPECT_FAIL ? strcmp(detail, entry->detail) == 0
                                                                         : strstr(detail, entry->detail) != NULL);
        /* A pattern is broad, so its line may ask for the driver's own words too. */
        g_autofree char *signature =
            !has_detail && entry->is_like && result->traits ? lit_error_signature(result) : NULL;
        has_detail |= signature && strstr(signature, entry->detail);
        if (has_detail && lit_expectation_names(entry, result))
            return entry;
    }
    return NULL;
}
