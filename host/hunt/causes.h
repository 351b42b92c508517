/* causes.h: the findings of a hunt so far, and which of them a test belongs to. */
#pragma once

#include "record/result.h"

typedef struct {
    char *name;          /* "known-ID" or "new-DIGITS", which its file has too */
    char *bug;           /* or NULL */
    char *signature;     /* of an error, or the cause of a broken test */
    char *traits;        /* of the test in its file; NULL if they would match too much or too little */
    int statements;      /* of that test */
    GPtrArray *patterns; /* the catalogue's, or one for each reduced test that it holds */
} LitHuntFinding;

GPtrArray *lit_causes_new(void); /* of LitHuntFinding */
LitHuntFinding *lit_cause_named(const GPtrArray *causes, const char *name);

/* The name that the finding of a catalogued bug has. */
char *lit_known_cause_name(const char *bug);

/* NULL for a forbidden outcome. */
char *lit_failure_signature(const LitResult *result);

/* The finding of a reduced test, which gains its pattern. One is made if need be, under `name` unless it is a
 * catalogued bug. */
LitHuntFinding *lit_cause_of_reduced(GPtrArray *causes, const LitResult *reduced, const char *name);

/* The finding's pattern that matches, or NULL. */
const char *lit_cause_pattern_for(const LitHuntFinding *finding, const char *traits);

/* The finding that would account for a failure with these lit_all_traits, or NULL. */
LitHuntFinding *lit_likely_cause(const GPtrArray *causes, const LitResult *failure, const char *traits);
