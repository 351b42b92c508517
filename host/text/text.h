/* text.h: numbers and foreign text, for people. */
#pragma once

#include <glib.h>

typedef struct {
    char text[32];
} LitNumber;

/* "1,234,567" */
LitNumber lit_grouped(guint64 number);

/* The ending of a plural. */
const char *lit_plural(guint64 number);

/* Each adds to a list with commas, unless the count is 0: "3 inconclusive", and "3 gaps in the results". */
void lit_list_share(GString *list, guint count, const char *words);
void lit_list_count(GString *list, guint count, const char *noun, const char *rest);

/* Valid UTF-8, with "?" for each control character but tab and newline. */
char *lit_harmless(const char *text);

/* The same on one line, and without direction characters, so that foreign text cannot pass for ours. */
char *lit_harmless_line(const char *text);

/* The word as a shell takes it, in quotes only if it needs them. */
char *lit_shell_word(const char *word);

/* At most that many characters, with "..." for the rest. */
char *lit_shortened(const char *text, long most);

/* In a function whose last named parameter is `format`, declares `text` as the formatted rest. */
#define LIT_FORMAT_INTO(text, format)                                                                                  \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    g_autofree char *(text) = g_strdup_vprintf(format, arguments);                                                     \
    va_end(arguments)

/* For sorting a GPtrArray of strings, and for a GTree whose keys are strings. */
int lit_compare_texts(gconstpointer a, gconstpointer b);
int lit_compare_keys(gconstpointer a, gconstpointer b, gpointer unused);
