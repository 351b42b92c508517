/* template.h: fills in the texts of a kernel or a reproducer. In a template, @KEY@ stands for a value, and the
 * lines "@if KEY", "@else" and "@end" keep or drop those between them, by whether the value is empty. A value is
 * never searched for keys. */
#pragma once

#include <glib.h>

typedef GHashTable LitBlanks;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitBlanks, g_hash_table_unref)

LitBlanks *lit_blanks_new(void);

/* The value of a key, which starts empty. The key must outlive the blanks. */
GString *lit_blank(LitBlanks *blanks, const char *key);

void lit_blank_add(LitBlanks *blanks, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
void lit_blank_flag(LitBlanks *blanks, const char *key, gboolean holds);

/* These two add foreign text: as a C string with its quotes, and as words that can stand in a C comment. */
void lit_blank_string(LitBlanks *blanks, const char *key, const char *text);
void lit_blank_remark(LitBlanks *blanks, const char *key, const char *text);

char *lit_template_fill(const char *template, LitBlanks *blanks);
