/* fuzz.h: what the libFuzzer targets share. A target aborts where the product breaks a promise. */
#pragma once

#include "syntax/parse/parse.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* NULL if the bytes are refused, which must come with a message that is safe to print. */
LitTest *fuzz_parse(const uint8_t *data, size_t size);

/* It must be UTF-8, with no control character but tab and line end. */
void fuzz_assert_printable(const char *text);

void fuzz_assert_xml(const char *text);
