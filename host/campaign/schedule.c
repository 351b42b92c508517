#include "campaign/schedule.h"

enum {
    FIRST_SLICE_LAUNCHES = 16,
    GLANCE_LAUNCHES = 6, /* more would delay the tests behind it */
    GROWTH = 4,          /* of a test's time from one pass to the next, at least */
    LAST_PART = 100,     /* this part of the time is not worth another pass */
};

/* A shorter time slice would go on finding settings, and not on using them. */
static const double shortest_slice = 0.1;

LitSchedule lit_schedule_start(const GPtrArray *subjects, gint64 deadline)
{
    gint64 now = g_get_monotonic_time();
    return (LitSchedule){.subjects = subjects, .start = now, .deadline = deadline, .pass_start = now};
}

gboolean lit_schedule_wants_more(const LitSchedule *schedule, guint64 launches, double seconds)
{
    return !schedule->deadline || launches < FIRST_SLICE_LAUNCHES ||
           (seconds < schedule->level && g_get_monotonic_time() < schedule->deadline);
}

gboolean lit_glance_wants_more(const LitResult *result)
{
    return result->launches < GLANCE_LAUNCHES || result->forbidden;
}

gboolean lit_schedule_is_due(const LitSchedule *schedule, const LitSubject *subject)
{
    const LitResult *result = subject->result;
    /* The deadline is left out, so that the answer does not change during a build. */
    return !result->is_finished &&
           (result->seconds < schedule->level || lit_schedule_wants_more(schedule, result->launches, G_MAXDOUBLE));
}

static double seconds_to_reach(const LitSchedule *schedule, double level)
{
    double seconds = 0;
    for (guint s = 0; s < schedule->subjects->len; s++) {
        const LitResult *result = ((const LitSubject *)schedule->subjects->pdata[s])->result;
        seconds += result->is_finished ? 0 : MAX(level - result->seconds, 0);
    }
    return seconds;
}

/* The level that takes this many seconds to reach. */
static double level_for(const LitSchedule *schedule, double seconds)
{
    double low = 0;
    double high = seconds;
    while (seconds_to_reach(schedule, high) < seconds)
        high *= 2;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(seconds_to_reach(schedule, middle) < seconds ? &low : &high) = middle;
    }
    return high;
}

gboolean lit_schedule_next_pass(LitSchedule *schedule)
{
    gint64 now = g_get_monotonic_time();
    if (schedule->deadline - now <= MAX(schedule->deadline - schedule->start, 0) / LAST_PART)
        return FALSE;
    /* Builds, and launches that ran over. The next pass may need as long for those. */
    double overhead = MAX((double)(now - schedule->pass_start) / G_USEC_PER_SEC - schedule->planned, 0);
    double left = (double)(schedule->deadline - now) / G_USEC_PER_SEC;
    double level = level_for(schedule, MAX(left - overhead, left / 2));
    while (level / GROWTH >= MAX(schedule->level * GROWTH, shortest_slice) &&
           seconds_to_reach(schedule, level / GROWTH) > overhead)
        level /= GROWTH;
    schedule->level = level;
    schedule->pass_start = now;
    schedule->planned = seconds_to_reach(schedule, level);
    return TRUE;
}
