/* launch.h: the launch that a reproducer repeats, and the blanks that its two files share. */
#pragma once

#include "repro/repro.h"
#include "repro/template.h"

/* In the small form, each of the plan's bodies is a thread's number plus 1, and the harness buffer has only arrivals
 * and reports. */
void lit_repro_launch(LitLaunch *launch, const LitRepro *repro, LitReproForm form);

LitBlanks *lit_repro_blanks(const LitRepro *repro, const LitLaunch *launch, LitReproForm form);

/* The program's blanks for its memory, its commands and its host threads. */
void lit_repro_add_commands(LitBlanks *blanks, const LitTest *test, const LitLaunch *launch);
