/* events.h: the record of what the machine does, for a launch that has a log. It changes nothing, and draws no chance.
 */
#pragma once

#include "extension.h"
#include "machine/memory.h"

extern SimLog *sim_log;

/* Fills in the running work-item, and the offset of `word` unless that is NULL. */
void sim_log_event(SimEvent event, const guint64 *word);

/* Without a log, its arguments cost nothing. */
#define SIM_LOG(word, ...) (G_UNLIKELY(sim_log) ? sim_log_event((SimEvent){__VA_ARGS__}, word) : (void)0)
