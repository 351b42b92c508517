/* breakage.h: what a compiler made of a broken test, as plain text. The text is foreign, so escape it. */
#pragma once

#include "record/result.h"

/* Appends each access that changed, as the test and the compiled code have it, and then the lifted test. */
void lit_excerpt_breakage(GString *out, const LitResult *broken);
