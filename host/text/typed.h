/* typed.h: what people type, or paste from a browser, a mail or herd. All texts are UTF-8. */
#pragma once

#include <glib.h>

/* For finding what was meant: in lower case, with plain spaces and dashes, and without invisible characters, curly
 * quotes, or spaces at its ends. */
char *lit_loosened(const char *text);

/* Names the first character of those kinds, as in "a no-break space (U+00A0)". NULL if there is none. */
char *lit_pasted_character(const char *text);

/* The words of a state, each NAME=VALUE if it is sound. It may be written as a report does, as herd does, which is
 * "0:r0=1; [x]=2;", or as a conjunction. */
GStrv lit_state_words(const char *text);
