/* export.h: tests to files, as FOLDER/FAMILY/NAME.litmus. */
#pragma once

#include "suite/entry.h"

/* Writes each LitEntry. Fails with LIT_TEST_ERROR_DIFFERS, before it writes any, if a file is there with another text,
 * since someone may have edited it. Otherwise it fails with G_FILE_ERROR. */
gboolean lit_export_tests(const GPtrArray *entries, const char *folder, GError **error);
