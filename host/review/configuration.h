/* configuration.h: all results of one device with one driver build, judged by one model. */
#pragma once

#include "record/read.h"
#include "record/summary.h"

/* The results of one test in several runs. */
typedef struct {
    LitResult *test;       /* their sum */
    GPtrArray *parts;      /* LitResult, one for each run */
    const LitResult *best; /* the one that says most: a failure if there is one */
    char *path;            /* of the file that holds `best` */
} LitRow;

typedef struct {
    LitRun *run;                   /* stands for all of its runs */
    const LitDeviceRecord *device; /* that run's */
    char *name;                    /* short, and unique among the configurations; records give it */
    char *title;                   /* for people: the same, with the platform first */
    GPtrArray *rows;               /* LitRow, in the order of the files */
    GHashTable *by_hash;           /* the same */
    LitSummary summary;            /* `not_run` counts selected tests that did not finish */
    GPtrArray *gaps;               /* char *: a sentence for each missing shard, unfinished run and incident */
    GPtrArray *incidents, *programs;
} LitConfiguration;

/* What tells one configuration from another, as LitLabel, the most important first. A run's label is "label KEY". */
GPtrArray *lit_configuration_identity(const LitRun *run);
gboolean lit_identities_are_equal(const GPtrArray *a, const GPtrArray *b);

/* The runs are LitSavedRun, all of one identity, and none a copy. The name and the title are left to the caller. */
LitConfiguration *lit_configuration_new(const GPtrArray *runs, GError **error);

/* The driver's or the compiler's; "unknown" for a compiler that names none. */
const char *lit_configuration_version(const LitConfiguration *config);

/* That version, and the labels that tell its builds apart: "3.1, commit=1a2b3c". */
char *lit_configuration_build(const LitConfiguration *config);
gboolean lit_is_same_build(const LitConfiguration *earlier, const LitConfiguration *later);

/* A later night keeps what it needs of an earlier one. */
LitConfiguration *lit_configuration_ref(LitConfiguration *config);
void lit_configuration_unref(LitConfiguration *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitConfiguration, lit_configuration_unref)
