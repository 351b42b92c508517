/* markdown_text.h: foreign text in Markdown. It can make no markup, link or mention, and stays readable in a mail. */
#pragma once

#include <glib.h>

/* Appends the text on the current line, which may be in a list, a heading or a table. Long text is cut. */
void lit_markdown_text(GString *out, const char *text);

/* The same, but an http or https address becomes a link. */
void lit_markdown_link(GString *out, const char *text);

/* Appends an empty line and a code block. */
void lit_markdown_block(GString *out, const char *text);
