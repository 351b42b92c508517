/* remedies.h: what to write in place of OpenCL C that a test cannot hold. */
#pragma once

/* NULL for an ordinary token. */
const char *lit_remedy_for_token(const char *token);

/* For a call of a function that the language lacks. Never NULL. */
const char *lit_remedy_for_call(const char *name);
