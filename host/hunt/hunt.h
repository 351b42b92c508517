/* hunt.h: runs random tests until the deadline, and reduces each failure. */
#pragma once

#include "hunt/tester.h"

/* The results and the findings go into `folder`, which is made if need be. Fails only before the hunt has begun. */
gboolean lit_hunt(LitTester *tester, LitRunRequest request, const char *folder, LitGate *gate, GError **error);
