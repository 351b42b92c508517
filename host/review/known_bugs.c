#include "review/known_bugs.h"

#include "review/expectations.h"

#include <string.h>

static gpointer parse_all(gpointer unused G_GNUC_UNUSED)
{
    LitExpectations *expectations = lit_expectations_new();
    for (const LitKnownBug *bug = lit_known_bugs; bug->id; bug++) {
        g_autoptr(GError) error = NULL;
        lit_expectations_parse(expectations, bug->lines, bug->id, TRUE, &error);
        g_assert_no_error(error);
    }
    return expectations;
}

const char *lit_known_bug_of(const LitSavedTest *test)
{
    static GOnce parsed = G_ONCE_INIT;
    if (test->verdict != LIT_FAIL && test->verdict != LIT_ERROR)
        return NULL;
    const LitExpectations *bugs = g_once(&parsed, parse_all, NULL);
    /* A failure has a reason only if an error cut it short. */
    const LitExpectation *entry = test->reason ? lit_expects_error(bugs, test, test->reason) : NULL;
    if (test->reason && !entry)
        return NULL;
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(test->outcomes, LitSavedOutcome, o);
        if (!outcome->is_forbidden)
            continue;
        entry = lit_expects_state(bugs, test, outcome->state);
        if (!entry)
            return NULL;
    }
    return entry ? entry->source->name : NULL;
}

const char *lit_known_bug_title(const char *id)
{
    const LitKnownBug *bug = lit_known_bugs;
    while (bug->id && strcmp(bug->id, id) != 0)
        bug++;
    return bug->title;
}
