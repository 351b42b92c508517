/* simulator.h: the simulated GPU as a driver: what --device calls it, where its library is, and how it is seeded. */
#pragma once

#include <glib.h>

#define LIT_SIMULATOR "sim"

/* What may follow "sim:", up to a NULL. The default profile is the empty text. */
extern const char *const lit_simulator_profiles[];

/* The profile in a word such as "sim" or "sim:mali", which may be unknown; NULL for any other word, or for none. */
const char *lit_simulator_profile_in(const char *word);

/* The converse. The caller frees it. */
char *lit_simulator_word(const char *profile);

/* Where its library belongs, beside this program. The caller frees it. */
char *lit_simulator_library(void);

/* Fails with LIT_RUN_ERROR, naming the packages, if its library or its clang is missing. Loads nothing. */
gboolean lit_simulator_is_installed(GError **error);

/* Makes it the only driver that the loader will find. For a worker process, before its first call of OpenCL. */
gboolean lit_simulator_load(const char *profile, GError **error);
