/* passes.h: runs a journal's open tests: the opening, and then one pass over all, or several under a deadline. */
#pragma once

#include "campaign/queue.h"

/* Tests that never ran stay open, and after an interruption, the loss of the device or a stop by --fail-fast, so do the
 * others that have not failed. */
void lit_run_passes(LitJournal *journal, LitRig rig);
