/* greeting.h: the line of text with which a relay names itself. Structures cross the link as they are, so only the same
 * code on the same kind of machine will do. The line keeps its form in every release. Not for use outside worker/. */
#pragma once

#include "device/info.h"

/* For this program, with its line end. */
char *lit_greeting(void);

/* Whether the text holds a whole greeting, among whatever else a login prints. */
gboolean lit_has_greeting(const char *text);

/* Fills in the host and its architecture, and returns NULL; or says, as a clause, why that relay will not do. */
char *lit_greeting_read(const char *text, LitFarEnd *far);

/* What a text without a greeting shows to be in the way, as a clause, or NULL. */
char *lit_greeting_obstacle(const char *text);
