/* handover.h: the text of a reduced test, with all that someone who gets the file alone must know. */
#pragma once

#include "record/result.h"
#include "syntax/test.h"

/* `failure` is how it failed; its own caveat is made to fit the new text. `traits` and `caveat` may be NULL. */
char *lit_handover_text(const LitTest *test, const char *name, LitResult *failure, const char *traits,
                        const char *caveat);

/* Makes that text the source of the test's result, whose lines then count the comments too. */
void lit_result_move_source(LitResult *result, const char *text);
