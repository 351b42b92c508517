/* row.h: the results of one test in several runs on one station, added up. */
#pragma once

#include "record/saved.h"

typedef struct {
    LitSavedTest *test; /* all its runs added up. Its `run` is the station's */
    LitSavedTest *best; /* the one run's record that says most: a failure if there is one */
    char *path;         /* of the file that holds `best` */
    GPtrArray *errors;  /* const char *: the reason of each error, even one that cut a failing test short */
    GPtrArray *parts;   /* LitSavedTest, one for each run */
} LitRow;

LitRow *lit_row_new(void);
void lit_row_free(LitRow *row);
void lit_row_add(LitRow *row, LitSavedTest *part, const char *path);

/* Makes `test`, after the last part. Fails if the sums are too large. */
gboolean lit_row_add_up(LitRow *row, json_t *station_run, GError **error);
