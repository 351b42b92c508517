/* instance.h: the memory of one instance of a direct test: its locations, and then a row of results for each
 * work-item. The instances of a launch follow one another in one buffer, which the host fills and reads whole. */
#pragma once

#include "syntax/test.h"

/* The longs of a row. To the first, which starts at 0, the work-item adds the launch's stamp as its last act. */
enum { LIT_ROW_STAMP, LIT_ROW_GAVE_UP, LIT_ROW_REGISTERS };

typedef struct {
    int groups, group_size;
    int row_length;                     /* in longs */
    int rows_at;                        /* this and all below are in bytes */
    int bytes;                          /* of the whole */
    int location_at[LIT_MAX_LOCATIONS]; /* a local one takes its first value from there, and leaves its last */
    int observed_at[LIT_MAX_RUN_OBSERVED];
    guint8 initial[LIT_MAX_RUN_CELLS * sizeof(LitValue)]; /* up to `rows_at` */
} LitInstance;

LitInstance lit_instance_of(const LitTest *test);

/* The place of an observed register in a row. Those of one name and type share it. */
int lit_row_place(const LitTest *test, int observed);

int lit_local_id(const LitTest *test, int thread);
int lit_largest_group(const LitTest *test); /* in threads */
