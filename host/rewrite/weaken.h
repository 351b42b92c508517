/* weaken.h: candidates for a test's control, each as a faulty driver might have compiled it. Each observes the same
 * names. Each function returns NULL if its result would not be a valid test. */
#pragma once

#include "syntax/test.h"

/* Every order is relaxed, fences and barriers are gone, and plain accesses are relaxed atomics. */
LitTest *lit_control_relaxed(const LitTest *test);

/* As relaxed, and each read-modify-write that is a statement of its own is a load and then a store. */
LitTest *lit_control_split(const LitTest *test);

/* The first `n_threads` threads are relaxed, and in them each read-modify-write that is a statement of its own is only
 * a load. An exchange whose result is unused is only a store. */
LitTest *lit_control_demoted(const LitTest *test, int n_threads);

/* Each store of 8 or 16 bits also rewrites the element beside it. Orders, fences and barriers stay. */
LitTest *lit_control_widened(const LitTest *test);

/* As relaxed, and the thread's first two neighbouring accesses to one location have changed places. */
LitTest *lit_control_swapped(const LitTest *test, int thread);

/* The stages run from last to first, and all else is as it was. */
LitTest *lit_control_reversed(const LitTest *test);

/* One of the above, for a device without device-scope atomics. Its relaxed loads and stores of that scope get
 * work-group scope where that is enough, and become atomics of OpenCL 1.x elsewhere. */
LitTest *lit_control_without_device_scope(const LitTest *control);
