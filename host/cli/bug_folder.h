/* bug_folder.h: where the reports of the known bugs lie on this machine. */
#pragma once

/* Relative if it is below the current folder. If the program was copied without them, their place in the source. */
char *find_bug_folder(void);
