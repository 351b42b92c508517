#include "review/expectations.h"

#include "review/pattern.h"
#include "text/text.h"
#include "text/typed.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MIB = 64 };

const char *const lit_expect_words[LIT_EXPECT_BROKEN + 1] = {"fail", "error", "never", "like", "broken"};

static const struct {
    guint least_words, most_words; /* after the first */
    const char *form;
} forms[LIT_EXPECT_BROKEN + 1] = {
    {3, 3, "fail TEST 'STATE' LINK, where the state is '" LIT_ALL_OUTCOMES "' for all outcomes"},
    {2, 3, "error TEST ['PART OF THE REASON'] LINK"},
    {2, 2, "never TEST LINK"},
    {2, 3, "like 'TRAITS' ['PART OF THE REASON'] LINK"},
    {3, 3, "broken TEST 'CAUSE' LINK, where the cause is '" LIT_ALL_OUTCOMES "' for all causes"},
};

static int by_name(const void *a, const void *b)
{
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    g_autofree char *first_name = g_strndup(first, strcspn(first, "="));
    g_autofree char *second_name = g_strndup(second, strcspn(second, "="));
    return strcmp(first_name, second_name);
}

static gboolean is_pair(const char *word)
{
    size_t name = strcspn(word, "=*?");
    const char *value = word + name + 1;
    return name > 0 && word[name] == '=' && *value && !strpbrk(value, "=*?") && g_str_is_ascii(word);
}

char *lit_canonical_state(const char *text)
{
    g_auto(GStrv) pairs = lit_state_words(text);
    for (char **pair = pairs; *pair; pair++)
        if (!is_pair(*pair))
            return NULL;
    qsort(pairs, g_strv_length(pairs), sizeof *pairs, by_name);
    return *pairs ? g_strjoinv(" ", pairs) : NULL;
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
        return LIT_REFUSE(error, DAMAGED, "the line has %u word%s after '%s'; write: %s", count, lit_plural(count),
                          lit_expect_words[entry.kind], forms[entry.kind].form);
    /* Without its link, a line's last word is a reason or the end of a state. */
    if (g_regex_match_simple("\\s|^[\\w:\\[\\]]+=\\S+$", words[count - 1], 0, 0))
        return LIT_REFUSE(error, DAMAGED, "'%s' is no link; write: %s", words[count - 1], forms[entry.kind].form);
    if (entry.kind == LIT_EXPECT_LIKE && !lit_pattern_is_valid(words[0]))
        return LIT_REFUSE(error, DAMAGED, "'%s' is no pattern of traits, such as 'ordering min|max,!seq_cst'",
                          words[0]);
    entry.is_broken = entry.kind == LIT_EXPECT_BROKEN;
    if (entry.is_broken && strstr(words[1], LIT_CAUSE_SEPARATOR))
        return LIT_REFUSE(error, DAMAGED, "'%s' is several causes; give each a line of its own", words[1]);
    if (entry.is_broken && entry.device && !entry.device->is_of_audits)
        return LIT_REFUSE(error, DAMAGED, "a 'broken' line is for audits; put a 'compiler' line above it");
    if (entry.kind == LIT_EXPECT_FAIL && entry.device && entry.device->is_of_audits)
        return LIT_REFUSE(error, DAMAGED, "a 'fail' line is for runs; below a 'compiler' line, write: %s",
                          forms[LIT_EXPECT_BROKEN].form);
    char *detail = entry.kind == LIT_EXPECT_FAIL ? lit_canonical_state(words[1])
                   : count == 3 && !(entry.is_broken && strcmp(words[1], LIT_ALL_OUTCOMES) == 0) ? g_strdup(words[1])
                                                                                                 : NULL;
    if (entry.kind == LIT_EXPECT_FAIL && !detail && strcmp(words[1], LIT_ALL_OUTCOMES) != 0)
        return LIT_REFUSE(error, DAMAGED,
                          "'%s' is no state; give one whole outcome, such as '0:r0=0 1:r0=0', or '" LIT_ALL_OUTCOMES
                          "' for all",
                          words[1]);
    entry.is_like = entry.kind == LIT_EXPECT_LIKE;
    if (entry.kind >= LIT_EXPECT_KINDS)
        entry.kind = entry.is_like && detail ? LIT_EXPECT_ERROR : LIT_EXPECT_FAIL;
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

static const struct {
    const char *word;
    guint least, most; /* patterns */
    gboolean is_of_audits;
    const char *complaint;
} headings[] = {
    {"device", 1, 1, FALSE, "'device' takes one pattern; quote it if it has spaces"},
    {"driver", 2, 3, FALSE, "'driver' takes two or three patterns; write: driver 'PLATFORM' 'VERSION' ['DEVICE']"},
    {"compiler", 1, 3, TRUE, "'compiler' takes one pattern, or two or three: compiler 'NAME' 'VERSION' ['TARGET']"},
};

static gboolean set_device(LitExpectations *expectations, LitExpectation *next, size_t heading, char **patterns,
                           GError **error)
{
    guint count = g_strv_length(patterns);
    if (count < headings[heading].least || count > headings[heading].most)
        return LIT_REFUSE(error, DAMAGED, "%s", headings[heading].complaint);
    LitDevicePattern *device = g_new(LitDevicePattern, 1);
    *device = count == 1 ? (LitDevicePattern){.any = g_strdup(patterns[0])}
                         : (LitDevicePattern){.platform = g_strdup(patterns[0]),
                                              .driver = g_strdup(patterns[1]),
                                              .name = g_strdup(patterns[2])};
    device->is_of_audits = headings[heading].is_of_audits;
    g_ptr_array_add(expectations->devices, device);
    next->device = device;
    return TRUE;
}

/* `next` holds what an entry takes from its place in the text. */
static gboolean add_line(LitExpectations *expectations, char *line, LitExpectation *next, GError **error)
{
    g_autofree char *visible = lit_loosened(line);
    if (!*visible || *visible == '#')
        return TRUE;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(g_strdelimit(g_strstrip(line), "\t", ' '), NULL, &words, NULL))
        return LIT_REFUSE(error, DAMAGED, "the line has a quote that is not closed, or ends in a backslash");
    for (size_t h = 0; h < G_N_ELEMENTS(headings); h++)
        if (g_ascii_strcasecmp(*words, headings[h].word) == 0)
            return set_device(expectations, next, h, words + 1, error);
    for (next->kind = 0; next->kind <= LIT_EXPECT_BROKEN; next->kind++)
        if (g_ascii_strcasecmp(*words, lit_expect_words[next->kind]) == 0)
            return add_entry(expectations->entries, *next, words + 1, error);
    return LIT_REFUSE(
        error, DAMAGED,
        "a line starts with 'fail', 'error', 'never', 'like', 'broken', 'device', 'driver' or 'compiler', not '%s'",
        *words);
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

/* Lines end in LF, CRLF or CR. Returns where the next one starts. */
static const char *skip_line(const char *line)
{
    const char *end = line + strcspn(line, "\r\n");
    return end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
}

static void place_error(GError **error, const char *line, const LitExpectation *entry)
{
    g_autofree char *pasted = lit_pasted_character(line);
    if (pasted)
        g_prefix_error(error, "the line holds %s: ", pasted);
    g_prefix_error(error, "%s:%u: ", entry->source->name, entry->line);
}

gboolean lit_expectations_parse(LitExpectations *expectations, const char *text, const char *name, gboolean is_bug,
                                GError **error)
{
    LitExpectationSource *source = g_new(LitExpectationSource, 1);
    *source = (LitExpectationSource){.name = g_strdup(name), .is_bug = is_bug};
    g_ptr_array_add(expectations->sources, source);
    for (LitExpectation next = {.source = source, .line = 1}; *text; text = skip_line(text), next.line++) {
        /* Files that were joined have a byte order mark in the middle. */
        text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        g_autofree char *line = g_strndup(text, strcspn(text, "\r\n"));
        if (!add_line(expectations, line, &next, error)) {
            place_error(error, line, &next);
            return FALSE;
        }
    }
    return TRUE;
}

/* The path may name a pipe or a device, so this stops once it is past the limit. Returns 0 or an errno. */
static int read_bytes(const char *path, GString *bytes, gsize limit)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return errno;
    char block[BUFSIZ];
    while (bytes->len <= limit && !feof(stream) && !ferror(stream))
        g_string_append_len(bytes, block, (gssize)fread(block, 1, sizeof block, stream));
    int cause = ferror(stream) ? errno : 0;
    fclose(stream);
    return cause;
}

static char *read_text(const char *path, const char *shown, GError **error)
{
    gsize limit = (gsize)MAX_MIB << 20;
    g_autoptr(GString) text = g_string_new(NULL);
    int cause = read_bytes(path, text, limit);
    const char *end = NULL;
    if (cause || text->len > limit) {
        g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_READ, "cannot read expectations from '%s': %s", shown,
                    cause ? g_strerror(cause) : "the file may hold at most 64 MiB");
    } else if (!g_utf8_validate_len(text->str, text->len, &end)) {
        guint line = 1;
        for (const char *c = text->str; c < end; c++)
            line += *c == '\n' || (*c == '\r' && c[1] != '\n');
        g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_DAMAGED,
                    "%s:%u: the file is not UTF-8 text; save it as UTF-8", shown, line);
    } else {
        return g_string_free(g_steal_pointer(&text), FALSE);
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
    expectations->paths = g_strdupv((char **)paths);
    return g_steal_pointer(&expectations);
}

void lit_expectations_free(LitExpectations *expectations)
{
    g_array_unref(expectations->entries);
    g_ptr_array_unref(expectations->sources);
    g_ptr_array_unref(expectations->devices);
    g_strfreev(expectations->paths);
    g_free(expectations);
}
