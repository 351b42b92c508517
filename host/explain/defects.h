/* defects.h: what is wrong with one launch of a kernel, in its author's terms. The test must have an author. */
#pragma once

#include "model/analysis.h"
#include "syntax/author.h"

typedef enum {
    LIT_DEFECT_RACE,
    LIT_DEFECT_BARRIER,
    LIT_DEFECT_INDEX,
    LIT_DEFECT_HANG,
    LIT_DEFECT_ASSERTION,
    LIT_DEFECT_UNKNOWN, /* the search left something out, so any of the others may be there */
    LIT_DEFECT_NONE,
    LIT_DEFECT_KINDS,
} LitDefectKind;

extern const char *const lit_defect_names[LIT_DEFECT_KINDS];

typedef struct {
    const LitPlace *place; /* NULL if the site is not used */
    int thread;            /* -1 if it is not one in particular */
} LitDefectSite;

typedef struct {
    LitDefectKind kind;
    char *text;
    LitDefectSite sites[2];
} LitDefect;

/* The kind of the first of lit_defects, at no cost. */
LitDefectKind lit_worst_defect(const LitAnalysis *analysis);

/* "has a data race" */
const char *lit_defects_headline(const LitAnalysis *analysis);

/* LitDefect, the worst first. A race, mismatched barriers or a bad index come alone, since anything may follow. */
GArray *lit_defects(const LitAnalysis *analysis);

/* "2 work-groups of 4 work-items, with n=8; the answer holds only for this size and these arguments" */
char *lit_launch_caveat(const LitTest *test);
