/* merge.h: many runs as one set of results. Counts are added only for the same test, model, device and driver build,
 * and no run counts twice. */
#pragma once

#include "record/read.h"
#include "record/summary.h"

/* One test on one station. */
typedef struct {
    LitSavedTest *test; /* all its runs added up. Its `run` is the station's */
    LitSavedTest *best; /* the one run's record that says most: a failure if there is one */
    char *path;         /* of the file that holds `best` */
    GPtrArray *errors;  /* const char *: the reason of each error, even one that cut a failing test short */
    GPtrArray *parts;   /* LitSavedTest, one for each run */
} LitRow;

/* One device with one driver build, judged by one model. */
typedef struct {
    json_t *run;                                  /* a `run` record that stands for all of its runs */
    char *title;                                  /* short, and unique among the stations */
    const char *name, *platform, *driver, *model; /* never NULL */
    const char *started;                          /* the earliest; "" if unknown */
    json_t *labels;                               /* an object. Values that differ between runs are joined by ", " */
    GPtrArray *rows;                              /* LitRow, in the order of the files */
    GHashTable *by_hash;                          /* the same */
    LitSummary summary;                           /* `not_run` counts selected tests that did not finish */
    GPtrArray *gaps; /* char *: a sentence for each missing shard, unfinished run and incident */
    json_t *incidents;
} LitStation;

typedef struct {
    GPtrArray *stations; /* LitStation; never empty */
    GPtrArray *warnings; /* char *: cut lines, and runs that were given twice */
} LitMerged;

/* A folder stands for the .jsonl files directly in it. Fails with LIT_READ_ERROR. */
LitMerged *lit_merge(const char *const *paths, GError **error);
void lit_merged_free(LitMerged *merged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitMerged, lit_merged_free)

/* Stations and rows are reference-counted, so that a later night can keep what it needs of an earlier one. */
LitStation *lit_station_ref(LitStation *station);
void lit_station_unref(LitStation *station);
