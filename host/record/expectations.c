#include "record/expectations.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MIB = 4 };

const char *const lit_expect_words[LIT_EXPECT_KINDS] = {"fail", "error", "never"};

static const struct {
    guint least_words, most_words; /* after the first */
    const char *form;
} forms[LIT_EXPECT_KINDS] = {
    {3, 3, "fail TEST 'STATE' LINK"},
    {2, 3, "error TEST ['PART OF THE REASON'] LINK"},
    {2, 2, "never TEST LINK"},
};

#define REFUSE(error, ...) (g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED, __VA_ARGS__), FALSE)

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
    g_free(entry->device);
    g_free(entry->test);
    g_free(entry->detail);
    g_free(entry->link);
}

static gboolean add_entry(GArray *entries, LitExpectation entry, char **words, GError **error)
{
    guint count = g_strv_length(words);
    if (count < forms[entry.kind].least_words || count > forms[entry.kind].most_words || !*words[count - 1])
        return REFUSE(error, "the line has %u words after '%s'; write: %s", count, lit_expect_words[entry.kind],
                      forms[entry.kind].form);
    /* Without its link, a line's last word is a reason or the end of a state. */
    if (g_regex_match_simple("\\s|^[\\w:\\[\\]]+=\\S+$", words[count - 1], 0, 0))
        return REFUSE(error, "'%s' is no link; write: %s", words[count - 1], forms[entry.kind].form);
    char *detail = entry.kind == LIT_EXPECT_FAIL ? canonical_state(words[1]) : count == 3 ? g_strdup(words[1]) : NULL;
    if (entry.kind == LIT_EXPECT_FAIL && !detail)
        return REFUSE(error, "'%s' is no state; give one whole outcome, such as '0:r0=0 1:r0=0'", words[1]);
    entry = (LitExpectation){entry.kind, g_strdup(entry.device),     g_strdup(words[0]),
                             detail,     g_strdup(words[count - 1]), entry.line};
    g_array_append_val(entries, entry);
    return TRUE;
}

static gboolean add_line(GArray *entries, char *line, guint number, char **device, GError **error)
{
    if (!*g_strstrip(line) || *line == '#')
        return TRUE;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(g_strdelimit(line, "\t", ' '), NULL, &words, NULL))
        return REFUSE(error, "the line has a quote that is not closed, or ends in a backslash");
    if (g_ascii_strcasecmp(*words, "device") == 0) {
        if (g_strv_length(words) != 2)
            return REFUSE(error, "'device' takes one pattern; quote it if it has spaces");
        g_free(*device);
        *device = g_strdup(words[1]);
        return TRUE;
    }
    for (LitExpectKind kind = 0; kind < LIT_EXPECT_KINDS; kind++)
        if (g_ascii_strcasecmp(*words, lit_expect_words[kind]) == 0)
            return add_entry(entries, (LitExpectation){kind, *device, .line = number}, words + 1, error);
    return REFUSE(error, "a line starts with 'fail', 'error', 'never' or 'device', not '%s'", *words);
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
        g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_FILE, "cannot read expectations from '%s': %s", shown,
                    cause ? g_strerror(cause) : "the file may hold at most 4 MiB");
    } else if (!g_utf8_validate_len(text, length, &end)) {
        guint line = 1;
        for (const char *c = text; c < end; c++)
            line += *c == '\n';
        g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED, "%s:%u: the file is not UTF-8 text", shown, line);
    } else {
        return g_steal_pointer(&text);
    }
    return NULL;
}

LitExpectations *lit_expectations_read(const char *path, GError **error)
{
    g_autoptr(LitExpectations) expectations = g_new(LitExpectations, 1);
    *expectations = (LitExpectations){g_filename_display_name(path), g_array_new(FALSE, FALSE, sizeof(LitExpectation))};
    g_array_set_clear_func(expectations->entries, clear_entry);
    g_autofree char *text = read_text(path, expectations->path, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text, "\n", -1);
    g_autofree char *device = NULL;
    for (guint l = 0; lines[l]; l++) {
        if (!add_line(expectations->entries, lines[l], l + 1, &device, error)) {
            g_prefix_error(error, "%s:%u: ", expectations->path, l + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&expectations);
}

void lit_expectations_free(LitExpectations *expectations)
{
    g_free(expectations->path);
    g_array_unref(expectations->entries);
    g_free(expectations);
}

static gboolean matches(const char *pattern, const char *text)
{
    return text && g_pattern_match_simple(pattern, text);
}

static gboolean is_for_device(const char *pattern, const json_t *run)
{
    const json_t *device = json_object_get(run, "device");
    gboolean found = matches(pattern, lit_json_text(device, "name")) ||
                     matches(pattern, lit_json_text(device, "platform")) ||
                     matches(pattern, lit_json_text(device, "driver"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(run, "labels"), key, value)
    {
        g_autofree char *label = g_strconcat(key, "=", json_string_value(value), NULL);
        found |= matches(pattern, label);
    }
    return found;
}

gboolean lit_expectation_names(const LitExpectation *entry, const json_t *run, const char *name, const char *hash)
{
    return (matches(entry->test, name) || lit_hash_starts_with(hash, entry->test)) &&
           (!entry->device || is_for_device(entry->device, run));
}

static const LitExpectation *find(const LitExpectations *expectations, LitExpectKind kind, const json_t *run,
                                  const char *name, const char *hash, const char *detail)
{
    for (guint e = 0; expectations && e < expectations->entries->len; e++) {
        const LitExpectation *entry = &g_array_index(expectations->entries, LitExpectation, e);
        if (entry->kind != kind)
            continue;
        gboolean has_detail = !entry->detail || (kind == LIT_EXPECT_FAIL ? strcmp(detail, entry->detail) == 0
                                                                         : strstr(detail, entry->detail) != NULL);
        if (has_detail && lit_expectation_names(entry, run, name, hash))
            return entry;
    }
    return NULL;
}

const LitExpectation *lit_expects_never(const LitExpectations *expectations, const json_t *run, const char *name,
                                        const char *hash)
{
    return find(expectations, LIT_EXPECT_NEVER, run, name, hash, "");
}

const LitExpectation *lit_expects_state(const LitExpectations *expectations, const LitSavedTest *test,
                                        const char *state)
{
    return find(expectations, LIT_EXPECT_FAIL, test->run, test->name, test->hash, state);
}

const LitExpectation *lit_expects_error(const LitExpectations *expectations, const LitSavedTest *test,
                                        const char *reason)
{
    return find(expectations, LIT_EXPECT_ERROR, test->run, test->name, test->hash, reason ? reason : "");
}

gboolean lit_expects_failure(const LitExpectations *expectations, const LitSavedTest *test)
{
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(test->outcomes, LitSavedOutcome, o);
        if (outcome->is_forbidden && !lit_expects_state(expectations, test, outcome->state))
            return FALSE;
    }
    return test->forbidden > 0;
}
