/* author.h: how messages name the parts of a test. One that was lifted from a kernel has an author, whose lines,
 * work-items and arrays stand in for the test's own. */
#pragma once

#include "syntax/test.h"

/* The texts are safe to show. */
typedef struct LitPlace LitPlace;
struct LitPlace {
    char *path;
    int line, column;
    char *name;             /* "line 12", or "line 3 of util.h" */
    char *code;             /* the whole line */
    const LitPlace *caller; /* if it is in a function that the kernel calls, the line of that call */
};

typedef struct {
    LitPos from;
    const LitPlace *place;
} LitPlacedText;

struct LitAuthor {
    char *path;
    char *launch; /* "2 work-groups of 4 work-items, with n=8" */
    GStrv arguments;
    const char *standard;
    guint dimensions, groups[3], local[3];

    GPtrArray *places;                    /* owns each LitPlace */
    GArray *texts;                        /* LitPlacedText, in the order of the test's text */
    GPtrArray *assertions;                /* the LitPlace of each bit of the observed values */
    GPtrArray *cells;                     /* the name of each */
    gboolean is_valueless[LIT_MAX_CELLS]; /* its values were left out, since nothing depends on them */
};

LitAuthor *lit_author_new(void);
void lit_author_free(LitAuthor *author);

/* The product of the three, or G_MAXUINT if that is less. */
guint lit_volume(const guint size[3]);

/* NULL if the source has no author, or the test does nothing. */
const LitPlace *lit_place_at(const LitSource *source, LitPos pos);

typedef struct {
    char text[256];
} LitName;

/* "line 12" or "line 3 of util.h" */
LitName lit_line_name(const LitSource *source, LitPos pos);

/* "P3", or "work-item 3 of work-group 1" */
LitName lit_thread_name(const LitTest *test, int thread);

/* "work-item (3,0)" and "work-group 1". Only for a test with an author. */
LitName lit_work_item_name(const LitAuthor *author, int thread);
LitName lit_work_group_name(const LitAuthor *author, int thread);

/* "work-group 0, sub-group 1", and after a separator each, its device and command if the test has several. */
char *lit_thread_place(const LitTest *test, int t, const char *separator);

/* The id of a thread in its work-group, and that of the work-group. */
void lit_work_item_ids(const LitAuthor *author, int thread, guint local[3], guint group[3]);

/* "P3's load", or "the load by work-item 3 of work-group 1" */
char *lit_owned(const LitTest *test, int thread, const char *thing);

/* "P0, P2 and P4 to P7", or "work-items 0 to 3 of work-group 1" */
char *lit_threads_text(const LitTest *test, LitThreads threads);

/* The author's name for what would be this element of a location, though it lies outside. NULL if the author's
 * variable is no array. */
char *lit_stray_name(const LitTest *test, int location, LitValue element);

gboolean lit_cell_has_values(const LitTest *test, int cell);

/* The threads in which the assertion has failed, in a state of a test with an author. */
LitThreads lit_failing_threads(const LitTest *test, const LitValue *state, guint assertion);

/* With an author, turns a sentence's "thread" and "the test" into "work-item" and "the kernel", and gives a name
 * its capital after a full stop. */
char *lit_in_authors_words(const LitTest *test, const char *sentence);
