/* probe.h: what a test asks of a compiler, and source that only a compiler with those features accepts. A probe asks
 * what the compiler claims, so one that claims a core feature and then fails on it gives an error, not a skip. */
#pragma once

#include "syntax/test.h"

/* Beside the features of a device: the atomics, fences and barriers that came with OpenCL C 2.0. */
#define LIT_FEATURE_C11 ((LitFeatures)1 << LIT_FEATURES)

LitFeatures lit_compiler_needs(const LitTest *test);

/* Those that a probe can tell. The others are a device's alone. */
LitFeatures lit_probed_features(void);

char *lit_probe_source(LitFeatures features);

/* As lit_features_text. */
char *lit_compiler_features_text(LitFeatures features);
