/* launch.h: the launch that a reproducer repeats, and the blanks that its two files share. */
#pragma once

#include "repro/repro.h"
#include "repro/template.h"

/* In the small form, each of the plan's parts is a thread's number plus 1, and the harness has only arrivals and
 * reports.
 */
void lit_repro_launch(LitLaunch *launch, const LitRepro *repro, LitReproForm form);

LitBlanks *lit_repro_blanks(const LitRepro *repro, const LitLaunch *launch, LitReproForm form);
