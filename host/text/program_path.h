/* program_path.h: finds the files that are installed with the running program. */
#pragma once

/* The absolute form of a path that starts from the program's folder, whether or not a file is there. The caller owns
 * it. */
char *lit_path_beside_program(const char *relative);
