#include "clfile/origins.h"

#include "syntax/author.h"
#include "text/text.h"

#include <string.h>

enum { LONGEST_FILE_NAME = 40, LONGEST_ARGUMENT = 60, LONGEST_LINE = 400 };

typedef struct {
    const char *path; /* of the kernel's own file */
    const LitClfileEdit *edits;
    guint n_edits;
    GHashTable *files;  /* the lines of each, by its path */
    GHashTable *places; /* by position */
    LitAuthor *author;
} Reader;

static Reader reader_new(const LitCompilation *compilation, const LitClfileEdit *edits, guint n_edits)
{
    return (Reader){compilation->path,
                    edits,
                    n_edits,
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    lit_author_new()};
}

static void reader_clear(Reader *reader)
{
    g_hash_table_unref(reader->files);
    g_hash_table_unref(reader->places);
    g_clear_pointer(&reader->author, lit_author_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static gboolean are_one_file(const char *a, const char *b)
{
    g_autofree char *first = g_canonicalize_filename(a, NULL);
    g_autofree char *second = g_canonicalize_filename(b, NULL);
    return g_str_equal(first, second);
}

/* Empty if there is no such file, as after a #line. */
static GBytes *contents_of(const Reader *reader, const char *path)
{
    for (guint e = 0; e < reader->n_edits; e++)
        if (are_one_file(reader->edits[e].path, path))
            return g_bytes_ref(reader->edits[e].bytes);
    char *bytes = NULL;
    gsize size = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &bytes, &size, NULL);
    return g_bytes_new_take(bytes, size);
}

/* Counted as clang counts them. */
static GPtrArray *split_lines(GBytes *contents)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(contents, &size);
    gsize start = size >= 3 && memcmp(bytes, byte_order_mark, 3) == 0 ? 3 : 0;
    for (gsize at = start; size && at <= size; at++) {
        if (at < size && bytes[at] != '\n' && bytes[at] != '\r')
            continue;
        g_ptr_array_add(lines, g_strndup(bytes + start, at - start));
        at += at + 1 < size && bytes[at] == '\r' && bytes[at + 1] == '\n';
        start = at + 1;
    }
    return lines;
}

static char *code_at(const Reader *reader, const char *path, int line)
{
    GPtrArray *lines = g_hash_table_lookup(reader->files, path);
    if (!lines) {
        g_autoptr(GBytes) contents = contents_of(reader, path);
        lines = split_lines(contents);
        g_hash_table_insert(reader->files, g_strdup(path), lines);
    }
    g_autofree char *code = lit_harmless(line >= 1 && line <= (int)lines->len ? lines->pdata[line - 1] : "");
    return lit_shortened(g_strchomp(code), LONGEST_LINE);
}

static const LitPlace *place_of(const Reader *reader, const LitOrigin *origin)
{
    if (!origin || !origin->file || !origin->line)
        return NULL;
    g_autofree char *key =
        g_strdup_printf("%d:%d:%d:%s", origin->line, origin->column, origin->kernel_line, origin->file);
    LitPlace *place = g_hash_table_lookup(reader->places, key);
    if (place)
        return place;
    g_autofree char *own = g_utf8_make_valid(reader->path, -1); /* as the lifter would give it */
    gboolean is_own = are_one_file(origin->file, own);
    const char *included = origin->file + (g_str_has_prefix(origin->file, "./") ? 2 : 0);
    place = g_new(LitPlace, 1);
    *place = (LitPlace){.path = lit_harmless_line(is_own ? reader->path : included),
                        .line = origin->line,
                        .column = MAX(origin->column, 1),
                        .code = code_at(reader, is_own ? reader->path : origin->file, origin->line)};
    g_autofree char *base = g_path_get_basename(place->path);
    g_autofree char *file = lit_shortened(base, LONGEST_FILE_NAME);
    place->name = g_strdup_printf("line %d%s%s", place->line, is_own ? "" : " of ", is_own ? "" : file);
    g_ptr_array_add(reader->author->places, place);
    g_hash_table_insert(reader->places, g_steal_pointer(&key), place);
    if (origin->kernel_line &&
        (origin->kernel_line != origin->line || g_strcmp0(origin->kernel_file, origin->file) != 0))
        place->caller = place_of(reader, &(LitOrigin){.file = origin->kernel_file, .line = origin->kernel_line});
    return place;
}

/* A line without an origin counts as part of the one before it. */
static void place_lines(const Reader *reader, const LitLifted *lifted)
{
    const char *text = lifted->test->source->text;
    const char *line = text;
    for (guint l = 0; line && l < lifted->origins->len; l++) {
        LitPlacedText placed = {(LitPos)(line - text), place_of(reader, lifted->origins->pdata[l])};
        if (placed.place)
            g_array_append_val(reader->author->texts, placed);
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
}

char *lit_size_text(const guint size[3], guint dimensions, const char *separator)
{
    GString *text = g_string_new(NULL);
    for (guint d = 0; d < dimensions; d++)
        g_string_append_printf(text, "%s%u", d ? separator : "", size[d]);
    return g_string_free(text, FALSE);
}

static void append_words(GString *text, const char *prefix, char *const *words, gboolean *has_any)
{
    for (char *const *word = words; word && *word; word++) {
        g_autofree char *harmless = lit_harmless_line(*word);
        g_autofree char *shown = lit_shortened(harmless, LONGEST_ARGUMENT);
        g_string_append_printf(text, "%s %s%s", *has_any ? "" : ", with", prefix, shown);
        *has_any = TRUE;
    }
}

static char *launch_text(const LitKernelLaunch *launch, char *const *defines)
{
    g_autofree char *groups = lit_size_text(launch->groups, launch->dimensions, "x");
    g_autofree char *local = lit_size_text(launch->local, launch->dimensions, "x");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s work-group%s of %s work-item%s", groups, lit_plural(lit_volume(launch->groups)), local,
                    lit_plural(lit_volume(launch->local)));
    if (launch->sub_group)
        g_string_append_printf(text, " in sub-groups of %u", launch->sub_group);
    gboolean has_any = FALSE;
    append_words(text, "", launch->arguments, &has_any);
    append_words(text, "-D", defines, &has_any);
    return g_string_free(text, FALSE);
}

void lit_name_author(LitLifted *lifted, const LitCompilation *compilation, const LitKernelLaunch *launch,
                     const LitClfileEdit *edits, guint n_edits)
{
    g_auto(Reader) reader = reader_new(compilation, edits, n_edits);
    LitAuthor *author = reader.author;
    author->path = lit_harmless_line(compilation->path);
    author->launch = launch_text(launch, compilation->options.defines);
    author->arguments = g_strdupv((char **)launch->arguments);
    for (char **argument = author->arguments; *argument; argument++) {
        g_autofree char *typed = *argument;
        *argument = lit_harmless_line(typed);
    }
    author->standard = compilation->options.standard;
    author->dimensions = launch->dimensions;
    memcpy(author->groups, launch->groups, sizeof author->groups);
    memcpy(author->local, launch->local, sizeof author->local);
    place_lines(&reader, lifted);
    for (guint a = 0; a < lifted->assertions->len; a++)
        g_ptr_array_add(author->assertions, (gpointer)place_of(&reader, lifted->assertions->pdata[a]));
    for (int cell = 0; cell < lifted->test->n_cells; cell++) {
        g_ptr_array_add(author->cells, lit_harmless_line(lifted->cell_names[cell]));
        author->is_valueless[cell] = ((const guint8 *)g_bytes_get_data(lifted->is_valueless, NULL))[cell];
    }
    lifted->test->source->author = g_steal_pointer(&reader.author);
}

void lit_fail_unread(const LitLifted *lifted, const LitCompilation *compilation, const LitClfileEdit *edits,
                     guint n_edits, GError **error)
{
    g_auto(Reader) reader = reader_new(compilation, edits, n_edits);
    const LitPlace *place = place_of(&reader, lifted->culprit);
    g_autofree char *path = lit_harmless_line(compilation->path);
    g_autoptr(GString) message = g_string_new(place ? place->path : path);
    if (place)
        g_string_append_printf(message, ":%d:%d", place->line, place->column);
    g_string_append_printf(message, ": %s: %s",
                           lifted->is_too_big ? "the launch is too big to check" : "cannot follow the kernel",
                           lifted->unread);
    if (place && !lifted->is_too_big)
        g_string_append_printf(message, "\n%s", place->code);
    if (place && !lifted->is_too_big && place->caller)
        g_string_append_printf(message, "\n%s:%d: called from here\n%s", place->caller->path, place->caller->line,
                               place->caller->code);
    g_set_error_literal(error, LIT_TEST_ERROR, lifted->is_too_big ? LIT_TEST_ERROR_TOO_BIG : LIT_TEST_ERROR_MALFORMED,
                        message->str);
}
