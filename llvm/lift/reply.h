/* reply.h: a lifted test, from the walk of each thread to the reply. */
#pragma once

#include "code/print.h"
#include "walk/walk.h"

typedef struct {
    LLVMModuleRef module;
    GVariant *request;
    GPtrArray *bodies;                    /* Body */
    GPtrArray *declarations, *cell_names; /* texts */
    GPtrArray *assertions;                /* Site */
    GString *is_valueless;                /* a byte for each cell */
    const char *kernel;
} Lifting;

/* Each fills a Lifting in, from its module and its request. */
void lift_test(gpointer data);
void lift_launch(gpointer data);

/* Ends a walk's code with the assignment of an observed register. */
void lift_observe(Walk *w, const char *name, const char *type_name, Value *value);

/* Adds a Body for each Code, whose objects have these locations. */
void lift_finish(Lifting *lifting, const GPtrArray *threads, const GPtrArray *locations, gboolean for_audit);

/* Does the work as one job. */
GVariant *lift_reply(void (*work)(gpointer lifting), LLVMModuleRef module, GVariant *request);
