/* rerun.h: repeats the launches of a replay until the test fails, breaks the driver, or has had enough exposure. */
#pragma once

#include "campaign/journal.h"
#include "campaign/replay.h"

/* Takes an open journal of the replay's subject from its beginning to its end. The test stays open if it never ran or
 * was interrupted. */
void lit_rerun(const LitReplay *replay, LitJournal *journal, LitWorker *worker);
