/* parse.h: text to a validated test. docs/language.md describes what is accepted.
 * An error reads "file:line:column: cause", then the line and a caret. The caller owns the test. */
#pragma once

#include "syntax/test.h"

/* Takes the source. NULL stands for one that could not be made, and leaves its error as it is. */
LitTest *lit_parse_source(LitSource *source, GError **error);

LitTest *lit_parse_file(const char *path, GError **error);

/* `path` only names the text in messages. */
LitTest *lit_parse_text(const char *path, const char *text, GError **error);

/* The same for the text of a lifted test. */
LitTest *lit_parse_lifted(const char *path, const char *text, GError **error);
