/* parse.h: text to a validated test. docs/language.md describes what is accepted.
 * An error reads "file:line:column: cause", then the line and a caret. The caller owns the test. */
#pragma once

#include "syntax/test.h"

LitTest *lit_parse_file(const char *path, GError **error);

/* `path` only names the text in messages. */
LitTest *lit_parse_text(const char *path, const char *text, GError **error);
