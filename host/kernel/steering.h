/* steering.h: a steered test as OpenCL C that uses steering.cl, for kernels and reproducers alike. */
#pragma once

#include "kernel/body.h"

extern const char lit_text_steering_cl[];

/* The outlines of all test groups, one after another, for one instance. Around them are `Outline outline`,
 * `Walk walk` and two macros. PLAY(test group, until) lets that group's threads walk, and PLAYS(test group, its
 * first thread) says whether this work-group has it. */
void lit_print_outlines(GString *out, const LitTest *test, int indent);

/* A thread's walk to where `Walk *walk` aims, in place of lit_print_interval. */
void lit_print_walk(LitBody *body, int thread);

/* The expression for the thread's status, once it has ended. */
const char *lit_walk_status(const LitTest *test, int thread);
