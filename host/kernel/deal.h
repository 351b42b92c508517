/* deal.h: who plays which thread in a launch, and who meets whom. For launch.c. */
#pragma once

#include "kernel/launch.h"

/* Deals the test's work-groups to the plan's units, and its host threads to the host's. */
void lit_deal_threads(LitLaunch *launch, const LitCompiledTest *compiled, int host_groups, GRand *random);

/* Chooses a permutation of the launch's work-groups, once their number is known. */
void lit_deal_shuffle(LitLaunch *launch, GRand *random);
