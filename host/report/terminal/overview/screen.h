/* screen.h: lines that are gathered before they are printed, so that their writer can see whether they fit a screen. */
#pragma once

#include "report/terminal/terminal.h"

typedef GArray LitScreen;

LitScreen *lit_screen_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitScreen, g_array_unref)

/* Prose, which a terminal gets broken between words. */
void lit_screen_say(LitScreen *screen, LitColour colour, int indent, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Prose after a count in the margin. */
void lit_screen_count(LitScreen *screen, LitColour colour, guint count, const char *text);

/* A command or a path, which stays whole so that it can be copied. */
void lit_screen_quote(LitScreen *screen, int indent, const char *format, ...) G_GNUC_PRINTF(3, 4);

void lit_screen_space(LitScreen *screen);

/* Whether a terminal of 80 by 24 shows all of it, and the shell's prompt. */
gboolean lit_screen_fits(const LitScreen *screen);
void lit_screen_print(const LitScreen *screen);
