#include "learn/site/files.h"

#include "record/read.h"
#include "report/save.h"
#include "text/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 60, DIGEST_LENGTH = 64 };

/* Its lines are those of sha256sum. One counts only for a name that an export could have written. */
static const char list_name[] = ".litmus-site";
static const char list_line[] = "^[0-9a-f]{64}  (index\\.html|(exercise-)?[0-9]+-[a-z0-9-]+\\.html|"
                                "slides/[0-9]+-[a-z0-9-]+\\.svg|(tests|exercises)/[0-9]+-[a-z0-9-]+\\.litmus)$";

struct LitSiteFiles {
    char *folder;
    GHashTable *earlier; /* the name of each unchanged file of an earlier export, and its line in the list */
    GTree *texts;        /* by name */
};

static char *path_of(const LitSiteFiles *files, const char *name)
{
    return g_build_filename(files->folder, name, NULL);
}

static char *line_of(const char *name, const char *text, gsize length)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, (gssize)length);
    return g_strdup_printf("%s  %s", digest, name);
}

/* The kind of what has that name, such as S_IFLNK, or 0 if nothing has. */
static mode_t kind_of(const LitSiteFiles *files, const char *name)
{
    g_autofree char *path = path_of(files, name);
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/* NULL unless it is a regular file that can be read, and that no link leads to. */
static char *read_file(const LitSiteFiles *files, const char *name, gsize *length)
{
    g_autofree char *path = path_of(files, name);
    g_autofree char *parent = g_path_get_dirname(name);
    char *text = NULL;
    if (kind_of(files, parent) == S_IFDIR && kind_of(files, name) == S_IFREG)
        g_file_get_contents(path, &text, length, NULL);
    return text;
}

static gboolean cannot_write(const char *path, const char *cause, GError **error)
{
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_WRITE, "cannot write '%s': %s", shown, cause);
    return FALSE;
}

static gboolean make_folder(const char *path, GError **error)
{
    return (g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK) == 0) ||
           cannot_write(path, g_strerror(errno), error);
}

static gboolean is_absent_or(const LitSiteFiles *files, const char *name, mode_t kind, GError **error)
{
    mode_t found = kind_of(files, name);
    if (!found || found == kind)
        return TRUE;
    g_autofree char *path = path_of(files, name);
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                "'%s' is in the way: litmus did not write it, or it has been changed since; move it, or choose another "
                "--output",
                shown);
    return FALSE;
}

LitSiteFiles *lit_site_files_open(const char *folder, GError **error)
{
    if (!make_folder(folder, error))
        return NULL;
    g_autoptr(LitSiteFiles) files = g_new0(LitSiteFiles, 1);
    files->folder = g_strdup(folder);
    files->earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    files->texts = g_tree_new_full(lit_compare_keys, NULL, g_free, g_free);
    if (!is_absent_or(files, list_name, S_IFREG, error))
        return NULL;
    g_autofree char *list = read_file(files, list_name, NULL);
    g_auto(GStrv) lines = g_strsplit_set(list ? list : "", "\r\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_regex_match_simple(list_line, *line, G_REGEX_RAW, 0))
            continue;
        const char *name = *line + DIGEST_LENGTH + 2;
        gsize length = 0;
        g_autofree char *text = read_file(files, name, &length);
        g_autofree char *now = text ? line_of(name, text, length) : NULL;
        if (g_strcmp0(now, *line) == 0)
            g_hash_table_insert(files->earlier, g_strdup(name), g_steal_pointer(&now));
    }
    return g_steal_pointer(&files);
}

void lit_site_files_free(LitSiteFiles *files)
{
    g_free(files->folder);
    g_hash_table_unref(files->earlier);
    g_tree_unref(files->texts);
    g_free(files);
}

char *lit_site_name(const char *words)
{
    g_autofree char *ascii = g_str_to_ascii(words, "C");
    GString *name = g_string_new(NULL);
    for (const char *c = ascii; *c && name->len < LONGEST_NAME; c++) {
        if (!g_ascii_isalnum(*c))
            continue;
        if (name->len && !g_ascii_isalnum(c[-1]))
            g_string_append_c(name, '-');
        g_string_append_c(name, g_ascii_tolower(*c));
    }
    return g_string_free(name->len ? name : g_string_append_c(name, 'x'), FALSE);
}

gboolean lit_site_files_has(const LitSiteFiles *files, const char *name)
{
    return g_hash_table_contains(files->earlier, name);
}

gboolean lit_site_files_may_write(const LitSiteFiles *files, const char *name, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(name);
    return is_absent_or(files, parent, S_IFDIR, error) &&
           (lit_site_files_has(files, name) || is_absent_or(files, name, 0, error));
}

const char *lit_site_files_add(LitSiteFiles *files, char *name, char *text)
{
    g_autofree char *wanted = name;
    const char *ending = strrchr(wanted, '.');
    for (int copy = 1;; copy++) {
        g_autofree char *tried =
            copy == 1 ? g_strdup(wanted) : g_strdup_printf("%.*s-%d%s", (int)(ending - wanted), wanted, copy, ending);
        GTreeNode *node = g_tree_lookup_node(files->texts, tried);
        if (!node)
            return g_tree_node_key(g_tree_insert_node(files->texts, g_steal_pointer(&tried), text));
        if (strcmp(g_tree_node_value(node), text) == 0) {
            g_free(text);
            return g_tree_node_key(node);
        }
    }
}

static gboolean save_file(const LitSiteFiles *files, const char *name, const char *text, GError **error)
{
    g_autofree char *path = path_of(files, name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) cause = NULL;
    return make_folder(folder, error) &&
           (lit_save_document(path, text, &cause) || cannot_write(path, cause->message, error));
}

static void remove_the_rest(const LitSiteFiles *files)
{
    g_autoptr(GList) names = g_hash_table_get_keys(files->earlier);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = path_of(files, name->data);
        if (!g_tree_lookup(files->texts, name->data))
            unlink(path);
    }
}

gboolean lit_site_files_save(const LitSiteFiles *files, gboolean is_whole, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(files->texts); node; node = g_tree_node_next(node)) {
        if (!lit_site_files_may_write(files, g_tree_node_key(node), error))
            return FALSE;
        g_autofree char *line =
            line_of(g_tree_node_key(node), g_tree_node_value(node), strlen(g_tree_node_value(node)));
        g_string_append_printf(list, "%s\n", line);
    }
    /* The list comes first and has the earlier files too, so an export that is cut short can be repeated. */
    g_autoptr(GString) both = g_string_new(list->str);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(files->earlier), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const char *line = g_hash_table_lookup(files->earlier, name->data);
        g_string_append_printf(both, "%s\n", line);
        if (!is_whole && !g_tree_lookup(files->texts, name->data))
            g_string_append_printf(list, "%s\n", line);
    }
    gboolean ok = save_file(files, list_name, both->str, error);
    for (GTreeNode *node = g_tree_node_first(files->texts); ok && node; node = g_tree_node_next(node))
        ok = save_file(files, g_tree_node_key(node), g_tree_node_value(node), error);
    if (ok && is_whole)
        remove_the_rest(files);
    return ok && save_file(files, list_name, list->str, error);
}
