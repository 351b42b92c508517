/* question.h: the outcome that a story is about. It points into the test. */
#pragma once

#include "syntax/test.h"

typedef struct {
    const LitProp *goal; /* what the final state must satisfy; NULL if the test has no condition */
    char *words;
    GPtrArray *allocations;
} LitQuestion;

/* `outcome` is "0:r0=1 x=2", or NULL for the states that the test's condition asks about. */
LitQuestion *lit_question_new(const LitTest *test, const char *outcome, GError **error);
void lit_question_free(LitQuestion *question);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitQuestion, lit_question_free)

/* The LitProp that must all hold for this one to. NULL has none. */
GPtrArray *lit_prop_parts(const LitProp *prop);

/* All of these LitProp at once. The question owns the result. */
const LitProp *lit_question_join(LitQuestion *question, const GPtrArray *parts);

/* "0:r0=1 and (x=2 or x=3)" */
char *lit_prop_words(const LitTest *test, const LitProp *prop);
