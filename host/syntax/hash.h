/* hash.h: the identity of a test. docs/records.md specifies the encoding; changing it changes every hash,
 * and with that which saved results can be compared. */
#pragma once

#include "syntax/test.h"

char *lit_test_encode(const LitTest *test);

/* The SHA-256 of the encoding, in hexadecimal. */
char *lit_test_hash(const LitTest *test);
