/* listing.h: a test as a learner reads it. That is OpenCL C which compiles, with a function for each thread. */
#pragma once

#include "syntax/test.h"

struct LitListing {
    GPtrArray *lines; /* char *, from line 1. With their numbers they fit 80 columns, if they can be broken */
    int first_lines[LIT_MAX_THREADS]; /* of each thread */
    GArray *anchors;                  /* where the source's expressions went */
};

/* Gives the test's source a listing, unless it has one. From then on, sentences and pictures name its lines. */
void lit_test_make_listing(LitTest *test);
void lit_listing_free(LitListing *listing);

/* The line at which the statement starts in the listing. Without one, the line in the source. */
int lit_shown_line(const LitSource *source, LitPos pos);

/* "Initially x=0, y=0 (local)." */
char *lit_initial_text(const LitTest *test);
