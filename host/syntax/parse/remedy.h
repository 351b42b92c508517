/* remedy.h: what to write in place of OpenCL C that a test cannot hold. For the parser alone. */
#pragma once

/* For one token. NULL if nothing is known of it. */
const char *lit_remedy(const char *token);
