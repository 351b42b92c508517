#include "suite/entry.h"

LitEntry *lit_entry_new(const char *file, const char *family, LitTest *test)
{
    LitEntry *entry = g_rc_box_new0(LitEntry);
    entry->file = file ? g_filename_display_name(file) : NULL;
    entry->family = g_strdup(family);
    entry->test = test;
    return entry;
}

LitEntry *lit_entry_ref(LitEntry *entry)
{
    return g_rc_box_acquire(entry);
}

static void clear(gpointer data)
{
    LitEntry *entry = data;
    g_free(entry->file);
    g_free(entry->family);
    g_clear_pointer(&entry->test, lit_test_free);
    g_clear_error(&entry->error);
}

void lit_entry_unref(gpointer entry)
{
    g_rc_box_release_full(entry, clear);
}

GPtrArray *lit_entries_new(void)
{
    return g_ptr_array_new_with_free_func(lit_entry_unref);
}

const char *lit_entry_origin(const LitEntry *entry)
{
    return entry->file ? entry->file : entry->test->name;
}

char *lit_family_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    /* "." and ".." are no names. */
    g_autofree char *absolute = g_str_has_suffix(folder, ".") ? g_canonicalize_filename(folder, NULL) : NULL;
    return g_filename_display_basename(absolute ? absolute : folder);
}
