/* models.h: the memory models that a user can choose. */
#pragma once

#include <glib.h>

typedef enum { LIT_CL_2_0, LIT_CL_3_0, LIT_CL_3_1, LIT_CL_VERSIONS } LitClVersion;

extern const char *const lit_cl_version_names[LIT_CL_VERSIONS];

typedef enum { LIT_SEQUENCE_C11, LIT_SEQUENCE_RMW, LIT_SEQUENCE_RC11 } LitSequenceRule;
typedef enum { LIT_ORDER_TOTAL, LIT_ORDER_SCOPED, LIT_ORDER_AGREED, LIT_ORDER_PARTIAL } LitSeqCstRule;

/* One reading of a model: the axioms that it holds an execution to (see axioms.h). */
typedef struct {
    const char *name; /* NULL for a model's only reading */
    LitSequenceRule sequence;
    LitSeqCstRule seq_cst;
    gboolean has_regions;      /* global and local memory each have their own happens-before */
    gboolean seq_cst_crosses;  /* synchronisation between seq_cst events counts in both regions */
    gboolean scopes_barriers;  /* a barrier orders global memory only for the threads that its memory scope holds */
    gboolean races_unseen;     /* a plain read of a write that is not visible to it is a race, and not impossible */
    gboolean forbids_thin_air; /* in place of the rule for plain reads */
    gboolean interleaves;      /* in place of all the above */
} LitReading;

enum { LIT_MAX_READINGS = 2 };

typedef struct {
    const char *name;
    const LitReading *readings[LIT_MAX_READINGS]; /* the second may be NULL; it is the more lenient */
    gboolean has_races;
    gboolean has_scopes;
    gboolean follows_version; /* and with it effective scopes, rather than written ones */
} LitModel;

/* Ends with a NULL name. The first is the default. */
extern const LitModel lit_models[];

/* The default model with each of its readings alone. */
extern const LitModel lit_opencl_readings[LIT_MAX_READINGS];

/* NULL if there is no such model. */
const LitModel *lit_model_find(const char *name);
