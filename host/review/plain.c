#include "review/plain.h"

#include <string.h>

const LitWorthWords lit_worths[LIT_WORTHS] = {
    [LIT_STRONG_EVIDENCE] = {"strong evidence", "with strong evidence", "a weakened copy of the test did go wrong"},
    [LIT_WEAK_EVIDENCE] = {"weak evidence", "with weak evidence", "nothing shows that a fault would be noticed"},
    [LIT_VALUES_ALONE] = {"values alone", "on values alone", "no ordering between threads was put to the test"},
    [LIT_UNKNOWN_EVIDENCE] = {"unknown evidence", "with unknown evidence", "the result file does not give it"},
};

LitWorth lit_worth_of(LitEvidence evidence)
{
    static const LitWorth worths[LIT_EVIDENCES] = {[LIT_NO_EVIDENCE] = LIT_UNKNOWN_EVIDENCE,
                                                   [LIT_BY_CONTROL] = LIT_STRONG_EVIDENCE,
                                                   [LIT_BY_OVERLAP] = LIT_WEAK_EVIDENCE,
                                                   [LIT_BY_ONE_THREAD] = LIT_VALUES_ALONE,
                                                   [LIT_BY_ONE_OUTCOME] = LIT_VALUES_ALONE};
    return worths[evidence];
}

const char *lit_pass_reason(const LitResult *result)
{
    switch (result->evidence) {
    case LIT_BY_OVERLAP:
        if (!result->control && !result->launches) /* such a record does not say whether there was one */
            return lit_worths[LIT_WEAK_EVIDENCE].meaning;
        return result->control
                   ? "the threads ran at once, but even a weakened copy of the test did not go wrong, so this device "
                     "may hide a fault"
                   : "the threads ran at once, but there is no weakened copy to show that a fault would be noticed";
    case LIT_BY_ONE_THREAD:
        return "the test has one thread, so no ordering between threads was put to the test";
    case LIT_BY_ONE_OUTCOME:
        return "the kernel gave its one right outcome, which tests the compiler, but no ordering between threads";
    default:
        return lit_worths[lit_worth_of(result->evidence)].meaning;
    }
}

typedef struct {
    const char *recorded, *plain;
} Gloss;

static const char *glossed(const Gloss *glosses, const char *text)
{
    for (const Gloss *gloss = glosses; text && gloss->recorded; gloss++)
        if (strcmp(text, gloss->recorded) == 0)
            return gloss->plain;
    return text;
}

const char *lit_plain_reason(const LitResult *result)
{
    /* Those of record/verdict.c. */
    static const Gloss reasons[] = {
        {"no outcome shows that work-items of one work-group overlapped",
         "no sign that a work-group's work-items ever ran at once"},
        {"only one compute unit was available, so the threads never overlapped",
         "only one compute unit was available, so the threads never ran at once"},
        {"too few instances ran to show that the work-groups overlapped",
         "too few instances ran to show that the work-groups ran at once"},
        {"no outcome shows that the threads overlapped, and a direct kernel does not start them together",
         "no sign that the threads ran at once, and this test's kernel does nothing to start them together"},
        {"no control shows that a wrong order of the commands would have been noticed",
         "nothing shows that a wrong order of the commands would have been noticed"},
        {"every instance gave up a wait", "in every instance a thread spun for too long, and was stopped"},
        {"every instance gave up a wait; a work-item that spins may starve others of its work-group",
         "in every instance a thread spun for too long, and was stopped; a work-item that spins may starve others of "
         "its work-group"},
        {"some instances gave up a wait, and they may be just those in which the threads met",
         "some instances were stopped when a thread spun for too long, and they may be just those in which the "
         "threads ran at once"},
        {0},
    };
    return glossed(reasons, result->reason);
}

const char *lit_weakening_of(const LitResult *result)
{
    /* Those of rewrite/control.h. */
    static const Gloss kinds[] = {
        {"relaxed", "with no orders, fences or barriers"},
        {"demoted", "with read-modify-writes cut down to a relaxed load or store"},
        {"split", "with each read-modify-write split into a load and a store"},
        {"widened", "in which a narrow store also rewrites the element beside it"},
        {"reversed", "with its commands in reverse order"},
        {"swapped", "with two accesses to one location swapped"},
        {0},
    };
    return result->control ? glossed(kinds, result->control->kind) : NULL;
}
