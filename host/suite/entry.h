/* entry.h: one selected test and where it came from, or the reason why it could not be read. */
#pragma once

#include "syntax/test.h"

typedef struct {
    char *file;    /* as given, or folder/relative; NULL for a built-in test */
    char *family;  /* the name of the folder that holds it */
    LitTest *test; /* NULL if there is an error */
    GError *error;
} LitEntry;

/* Entries are reference-counted, since a selection shares them with the built-in suite. Takes the test. */
LitEntry *lit_entry_new(const char *file, const char *family, LitTest *test);
LitEntry *lit_entry_ref(LitEntry *entry);
void lit_entry_unref(gpointer entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitEntry, lit_entry_unref)

/* An array that releases its entries. */
GPtrArray *lit_entries_new(void);

/* The file, or the name of a built-in test. */
const char *lit_entry_origin(const LitEntry *entry);

/* The name of the folder that holds a file. */
char *lit_family_of(const char *path);
