/* schedule.h: how long each test runs before the next. Without a deadline there is one pass, in which a test runs until
 * it is done. With one, each pass gives it a time slice: the first a few launches, and each later one enough to bring
 * all tests up to one and the same time, several times the last. */
#pragma once

#include "campaign/subject.h"

typedef struct {
    const GPtrArray *subjects; /* whose results may already have counts */
    gint64 start, deadline;
    double level; /* the seconds that each test has at the end of this pass */
    gint64 pass_start;
    double planned; /* the seconds that this pass is to add, over all tests */
} LitSchedule;

LitSchedule lit_schedule_start(const GPtrArray *subjects, gint64 deadline);

/* Whether a test that has had this much gets more in this pass. */
gboolean lit_schedule_wants_more(const LitSchedule *schedule, guint64 launches, double seconds);
gboolean lit_schedule_is_due(const LitSchedule *schedule, const LitSubject *subject);

/* The same for a first glance, which is enough for a fault that is not rare. A test that fails in it runs on. */
gboolean lit_glance_wants_more(const LitResult *result);

/* Some test must be open. Returns FALSE if no further pass is worth its cost. */
gboolean lit_schedule_next_pass(LitSchedule *schedule);
