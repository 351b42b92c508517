/* save.h: a document goes to its file whole or not at all, so a full disk costs neither the old one nor leaves a part
 * that passes for the new. */
#pragma once

#include <glib.h>

/* A link is followed, and a file keeps its mode. What cannot be replaced, such as a pipe, is written in place. The
 * error's message is the cause alone. */
gboolean lit_save_document(const char *path, const char *text, GError **error);
