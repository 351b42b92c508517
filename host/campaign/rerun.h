/* rerun.h: repeats the launches of a replay until the test fails, or has had enough exposure. */
#pragma once

#include "campaign/replay.h"

/* What the failure calls for, or the options' iterations if those are more. */
guint64 lit_rerun_wanted(const LitReplay *replay);

/* Gives the listener the result, unless the test never ran or was interrupted. Returns the instances
 * of the launches in which the failure had a chance. */
guint64 lit_rerun(const LitReplay *replay, LitResult *result, LitWorker *worker, const LitListener *listener);
