/* needs.h: what a test asks of a device. */
#pragma once

#include "syntax/test.h"

/* The features beyond the OpenCL 3.0 minimum that a device needs to run the test. */
LitFeatures lit_test_needs(const LitTest *test);
