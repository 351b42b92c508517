/* files.h: the files of a site, and their way into a folder that may hold others. A list in the folder has the digest
 * of each file that an export wrote. Only those are ever replaced or removed, and only while they are unchanged. */
#pragma once

#include <glib.h>

typedef struct LitSiteFiles LitSiteFiles;

/* Makes the folder if need be. */
LitSiteFiles *lit_site_files_open(const char *folder, GError **error);
void lit_site_files_free(LitSiteFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSiteFiles, lit_site_files_free)

/* The words, as a name that any file system, server and shell takes as it is. */
char *lit_site_name(const char *words);

/* Whether an earlier export wrote the file, and it is still there. */
gboolean lit_site_files_has(const LitSiteFiles *files, const char *name);

/* Fails if writing the file would destroy something. */
gboolean lit_site_files_may_write(const LitSiteFiles *files, const char *name, GError **error);

/* Takes the name, which is "NAME.ENDING" or "FOLDER/NAME.ENDING" of such names, and the text. Returns the name that
 * the file gets, which differs if another text has taken it. */
const char *lit_site_files_add(LitSiteFiles *files, char *name, char *text);

/* Writes nothing unless it may write all. A whole site takes the place of the earlier export; a part joins it. */
gboolean lit_site_files_save(const LitSiteFiles *files, gboolean is_whole, GError **error);
