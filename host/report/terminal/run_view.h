/* run_view.h: a run on the terminal, as text, records or a herd log. */
#pragma once

#include "campaign/journal.h"

typedef enum { LIT_FORMAT_TEXT, LIT_FORMAT_JSON, LIT_FORMAT_HERD } LitFormat;

/* The details are those of overview.h. */
LitRunView lit_terminal_view(LitFormat format, gboolean is_detailed);
void lit_terminal_view_clear(LitRunView *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitRunView, lit_terminal_view_clear)
