/* difference_lines.h: the lines in which two tests differ. Both are first written in one standard form, so their names,
 * comments, spacing and order of declarations do not count. */
#pragma once

#include "syntax/test.h"

typedef struct {
    int side;      /* 0 or 1: the test that has this line */
    char part[16]; /* "initially", "P0", "commands" or "condition" */
    int line;      /* in that test's source, or 0 */
    char *text;
} LitChangedLine;

/* LitChangedLine, part by part, with the lines of side 0 before those that replace them. Empty if the tests are alike.
 */
GArray *lit_changed_lines(const LitTest *a, const LitTest *b);
