/* configuration.h: all results of one device with one driver build, judged by one model. */
#pragma once

#include "record/row.h"
#include "record/summary.h"
#include "review/parts.h"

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
    json_t *incidents, *programs;
} LitStation;

/* Labels that say where and when a run took place, which differs between the shards of one night. Ends in NULL. */
extern const char *const lit_passing_labels[];

/* What tells one station from another: an object of strings, the most telling first. Labels are "label KEY". */
json_t *lit_station_identity(const json_t *run);

/* The runs are LitFiledRun, all of one identity, and none a copy. The title is left to the caller. */
LitStation *lit_station_new(const GArray *runs, GError **error);

/* The driver's version, and the labels that tell its builds apart: "3.1, commit=1a2b3c". */
char *lit_station_build(const LitStation *station);

/* A later night keeps what it needs of an earlier one. */
LitStation *lit_station_ref(LitStation *station);
void lit_station_unref(LitStation *station);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitStation, lit_station_unref)
