/* source.h: tests as the OpenCL C that an audit compiles, with a kernel for each thread as lift/lifter.h lays down. */
#pragma once

#include "lift/lifter.h"

char *lit_audit_source(const LitTestKernels *tests, guint n_tests);

/* The same for one test, as a compiler's author would want it. */
char *lit_audit_source_of(const LitTest *test);
