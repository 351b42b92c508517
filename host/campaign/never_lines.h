/* never_lines.h: a `never` line with a slip in it lets the test through that takes the machine down. */
#pragma once

#include "campaign/journal.h"

/* Warns of each such line that is meant for the journal's device, and names neither one of the selected LitEntry nor a
 * built-in test. */
void lit_warn_of_never_lines(const LitJournal *journal, const GPtrArray *selection);
