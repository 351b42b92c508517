/* commands.h: the blanks of a reproducer's program for its memory, its commands and its host threads. */
#pragma once

#include "repro/launch.h"

void lit_repro_add_commands(LitBlanks *blanks, const LitTest *test, const LitLaunch *launch);
