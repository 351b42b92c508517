/* launch.h: the launch that a reproducer repeats, and the blanks that its two files share. */
#pragma once

#include "kernel/interval.h"
#include "repro/repro.h"
#include "text/template.h"

/* In the small form, each of the plan's bodies is a thread's number plus 1, and the harness buffer has only arrivals
 * and reports. */
void lit_repro_launch(LitLaunch *launch, const LitRepro *repro, LitReproForm form);

LitBlanks *lit_repro_blanks(const LitRepro *repro, const LitLaunch *launch, LitReproForm form);

/* commands.c: the program's blanks for its memory, its commands and its host threads. */
void lit_repro_add_commands(LitBlanks *blanks, const LitTest *test, const LitLaunch *launch);

/* thread.c: a thread as a function that reads like the test: OpenCL C, or C11 for a host thread. Adds it to the blank
 * THREADS or HOST_THREADS, and what it needs to HELPERS. Returns a call that plays instance `i`. The registers of
 * thread 0 cross a barrier in `me->p0`, whose type P0_registers comes with the first interval. */
char *lit_repro_thread(LitBlanks *blanks, const LitTest *test, LitInterval interval);

/* The same for a thread of a steered test, which goes as far as `Walk *walk` says. */
char *lit_repro_walking_thread(LitBlanks *blanks, const LitTest *test, int thread);

/* Names such as x and r0 clash with nothing, and so can stay as they are. */
gboolean lit_repro_has_short_names(const LitTest *test, const LitThread *thread);

/* kernel.c: the blank EXTENSIONS, for the code in THREADS. */
void lit_repro_enable_extensions(LitBlanks *blanks, LitFeatures needs);

/* driver.c: the program's blank DRIVER_CALLS, which finds the device and builds the kernel. For an error also WATCH,
 * whose `main` calls `attempt` in a child process. */
void lit_repro_add_driver(LitBlanks *blanks, const LitRepro *repro);

/* program.c: the blanks that say what is sought, for how long, and on which driver. */
void lit_repro_add_question(LitBlanks *blanks, const LitRepro *repro);

/* Adds the observed name, which the expression `value` gives, to the state that the program judges and prints. */
void lit_repro_add_observed(LitBlanks *blanks, const LitTest *test, int index, const char *value);
void lit_repro_print_value(GString *out, LitValue value, gboolean is_bits);
const char *lit_repro_cell_type(LitType type); /* on the host */

/* direct.c */
char *lit_repro_direct_program(const LitRepro *repro, LitReproForm form);
char *lit_repro_direct_kernel(const LitRepro *repro, LitReproForm form);

/* bare.c */
char *lit_repro_bare_program(const LitRepro *repro);
char *lit_repro_bare_kernel(const LitRepro *repro);
