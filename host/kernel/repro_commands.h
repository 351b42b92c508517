/* repro_commands.h: the blanks of a reproducer's program for its memory, its commands and its host threads. */
#pragma once

#include "kernel/repro_launch.h"

void lit_repro_add_commands(LitBlanks *blanks, const LitTest *test, const LitLaunch *launch);
