#include "suite/select.h"

#include "suite/builtin.h"
#include "suite/lesson.h"
#include "suite/suggest.h"
#include "syntax/parse/parse.h"
#include "text/text.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    GPtrArray *entries;
    GHashTable *built_in; /* the names of those selected */
    LitCatalogue *catalogue;
    GHashTable *beyond_core; /* or NULL */
} Selection;

static LitEntry *add_entry(Selection *selection, const char *path)
{
    g_autofree char *family = lit_family_of(path);
    LitEntry *entry = lit_entry_new(path, family, NULL);
    g_ptr_array_add(selection->entries, entry);
    return entry;
}

static gboolean has_extension(const char *path, const char *wanted)
{
    const char *extension = strrchr(path, '.');
    return extension && g_ascii_strcasecmp(extension, wanted) == 0;
}

static gboolean is_test_file(const char *path)
{
    return has_extension(path, ".litmus");
}

gboolean lit_is_clfile(const char *path)
{
    return has_extension(path, ".cl");
}

static void add_file(Selection *selection, const char *path)
{
    LitEntry *entry = add_entry(selection, path);
    if (lit_is_clfile(path))
        g_set_error(&entry->error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND,
                    "'%s' is a kernel, which only check, explain and advise take; to make a test of one launch, use "
                    "'litmus check FILE.cl --groups 2 --local 2 --output FILE.litmus'",
                    entry->file);
    else
        entry->test = lit_parse_file(path, &entry->error);
}

static void add_missing(Selection *selection, const char *argument, const char *complaint, const char *advice)
{
    LitEntry *entry = add_entry(selection, argument);
    g_set_error(&entry->error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "%s '%s'; %s", complaint, entry->file, advice);
}

/* Adds the paths that differ from this one in their last part only. */
static void add_near_paths(const char *path, GPtrArray *names)
{
    const char *slash = strrchr(path, '/');
    const char *last = slash ? slash + 1 : path;
    g_autofree char *folder = g_strndup(path, last - path);
    g_autoptr(GDir) dir = g_dir_open(slash ? folder : ".", 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *other = g_strconcat(folder, name, NULL);
        if (lit_is_near(last, name) && (is_test_file(name) || g_file_test(other, G_FILE_TEST_IS_DIR)))
            g_ptr_array_add(names, g_steal_pointer(&other));
    }
}

static void add_unknown(Selection *selection, const char *argument)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    add_near_paths(argument, names);
    lit_catalogue_add_near(selection->catalogue, argument, names);
    g_autoptr(GPtrArray) of_lessons = lit_lesson_tests("*");
    for (guint e = 0; e < of_lessons->len; e++)
        g_ptr_array_add(names, g_strdup(((const LitEntry *)of_lessons->pdata[e])->test->name));
    g_ptr_array_add(names, g_strdup(LIT_LESSON_FAMILY));
    g_autofree char *advice = lit_suggestion(argument, names, "'litmus list' shows the built-in ones");
    add_missing(selection, argument, "no file, folder or built-in test is called", advice);
}

/* The search of one folder and all below it. */
typedef struct {
    GHashTable *visited; /* folders, by device and inode, since links can lead to one twice, or in a circle */
    GPtrArray *links;    /* to folders. They wait, so that a folder's own name is its tests' family */
} FolderWalk;

static gboolean is_first_visit(FolderWalk *walk, const char *folder)
{
    struct stat status;
    if (stat(folder, &status) != 0)
        return TRUE; /* opening it will say why */
    return g_hash_table_add(walk->visited,
                            g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
}

static void add_folder(Selection *selection, FolderWalk *walk, const char *folder)
{
    if (!is_first_visit(walk, folder))
        return;
    GError *error = NULL;
    g_autoptr(GDir) dir = g_dir_open(folder, 0, &error);
    if (!dir) {
        add_entry(selection, folder)->error = error;
        return;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(dir));)
        if (name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, lit_compare_texts);

    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (is_folder && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add(walk->links, g_strdup(path));
        else if (is_folder)
            add_folder(selection, walk, path);
        else if (is_test_file(path))
            add_file(selection, path);
    }
}

static void add_tree(Selection *selection, const char *root)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    FolderWalk walk = {.visited = visited, .links = links};
    add_folder(selection, &walk, root);
    for (guint l = 0; l < links->len; l++)
        add_folder(selection, &walk, links->pdata[l]);
}

/* Takes the entries. Returns whether there is any, even one that is selected already. */
static gboolean add_built_in(Selection *selection, GPtrArray *entries)
{
    g_autoptr(GPtrArray) matches = entries;
    for (guint i = 0; i < matches->len; i++) {
        LitEntry *entry = matches->pdata[i];
        if (g_hash_table_add(selection->built_in, g_strdup(entry->test->name)))
            g_ptr_array_add(selection->entries, lit_entry_ref(entry));
    }
    return matches->len > 0;
}

static gboolean add_of_suite(Selection *selection, LitSuite suite, const char *pattern)
{
    guint before = selection->entries->len;
    gboolean is_found = add_built_in(selection, lit_catalogue_tests(selection->catalogue, suite, pattern));
    if (suite != LIT_FULL_SUITE || !selection->beyond_core)
        return is_found;
    g_autoptr(GPtrArray) core = lit_catalogue_tests(selection->catalogue, LIT_CORE_SUITE, pattern);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint e = 0; e < core->len; e++)
        g_hash_table_add(names, (char *)((const LitEntry *)core->pdata[e])->test->name);
    for (guint e = before; e < selection->entries->len; e++)
        if (!g_hash_table_contains(names, ((const LitEntry *)selection->entries->pdata[e])->test->name))
            g_hash_table_add(selection->beyond_core, selection->entries->pdata[e]);
    return is_found;
}

static void add_path(Selection *selection, const char *path)
{
    guint before = selection->entries->len;
    (g_file_test(path, G_FILE_TEST_IS_DIR) ? add_tree : add_file)(selection, path);
    if (selection->entries->len == before)
        add_missing(selection, path, "no .litmus file in the folder",
                    "a file with another ending must be named itself");
}

static void add_argument(Selection *selection, const char *argument, LitSuite first)
{
    g_autofree char *pattern = g_filename_display_name(argument);
    if (g_file_test(argument, G_FILE_TEST_EXISTS)) {
        add_path(selection, argument);
        return;
    }
    for (LitSuite suite = first; suite <= LIT_FULL_SUITE; suite++)
        if (add_of_suite(selection, suite, pattern))
            return;
    if (!add_built_in(selection, lit_lesson_tests(pattern)))
        add_unknown(selection, argument);
}

/* Every family has a test in the core suite. */
static void add_core_and_families(Selection *selection, char *const *families)
{
    g_autoptr(GPtrArray) core = lit_catalogue_tests(selection->catalogue, LIT_CORE_SUITE, "*");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint e = 0; e < core->len; e++) {
        char *family = ((const LitEntry *)core->pdata[e])->family;
        for (char *const *glob = families; glob && *glob; glob++)
            if (g_pattern_match_simple(*glob, family) && g_hash_table_add(seen, family))
                add_of_suite(selection, LIT_FULL_SUITE, family);
    }
    add_built_in(selection, g_steal_pointer(&core));
}

GPtrArray *lit_select_widely(char *const *arguments, LitSuite suite, char *const *families, GHashTable *beyond_core)
{
    g_autoptr(GHashTable) built_in = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(LitCatalogue) catalogue = lit_catalogue_new();
    Selection selection = {
        .entries = lit_entries_new(), .built_in = built_in, .catalogue = catalogue, .beyond_core = beyond_core};
    gboolean is_wide = beyond_core && suite == LIT_NO_SUITE;
    if (suite != LIT_NO_SUITE)
        add_of_suite(&selection, suite, "*");
    else if (is_wide && !*arguments)
        add_core_and_families(&selection, families);
    for (char *const *argument = arguments; argument && *argument; argument++)
        add_argument(&selection, *argument, is_wide ? LIT_FULL_SUITE : LIT_CORE_SUITE);
    return selection.entries;
}

GPtrArray *lit_select(char *const *arguments, LitSuite suite)
{
    return lit_select_widely(arguments, suite, NULL, NULL);
}

GPtrArray *lit_select_files(char *const *arguments)
{
    Selection selection = {.entries = lit_entries_new()};
    for (char *const *argument = arguments; *argument; argument++)
        add_path(&selection, *argument);
    return selection.entries;
}
