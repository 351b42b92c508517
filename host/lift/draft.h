/* draft.h: runs the lifter, and makes a test of what it answers. Not for use outside lift/. */
#pragma once

#include "lift/lifter.h"
#include "lift/protocol.h"

/* The module as LLVM reads it, as the first part of a request. */
GVariant *lit_lifter_module(GBytes *module, const LitToolLimits *limits, GError **error);

/* Takes the request. Gives an array of `count` replies. */
GVariant *lit_lifter_ask(const char *command, GVariant *request, gsize count, const LitToolLimits *limits,
                         GError **error);

/* The text of a lifted test as it grows. */
typedef struct {
    LitLifted *lifted;
    LiftStatus status;
    GString *text;
    gsize counted; /* each line before this offset has its place among the origins */
    GVariant *origins, *bodies, *assertions;
    const char *kernel; /* in the reply */
    GStrv declarations;
    GArray *crossing_lines; /* those with an atomic that orders both address spaces */
} LitLiftDraft;

/* If the status is not LIFT_READ, there is nothing to add. */
LitLiftDraft lit_lift_draft(GVariant *reply);

/* Adds " (parameters) { code }". */
void lit_lift_add_thread(LitLiftDraft *draft, int thread);

/* Parses the text, and frees the rest of the draft. */
LitLifted *lit_lift_finish(LitLiftDraft *draft, const char *name);
