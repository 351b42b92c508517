/* models.h: the memory models that a user can choose. */
#pragma once

#include <glib.h>

typedef enum { LIT_CL_2_0, LIT_CL_3_0, LIT_CL_3_1, LIT_CL_VERSIONS } LitClVersion;

extern const char *const lit_cl_version_names[LIT_CL_VERSIONS];

typedef struct LitExecution LitExecution;

/* One reading of a model: whether it finds an execution consistent (see axioms.h). */
typedef gboolean (*LitReading)(LitExecution *x);

enum { LIT_MAX_READINGS = 2 };

typedef struct {
    const char *name;
    LitReading readings[LIT_MAX_READINGS]; /* the second may be NULL */
    gboolean has_races;
    gboolean has_scopes;
    gboolean follows_version; /* and with it effective scopes, rather than written ones */
} LitModel;

/* Ends with a NULL name. The first is the default. */
extern const LitModel lit_models[];
