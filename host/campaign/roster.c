#include "campaign/roster.h"

enum {
    FIRST_TURN_LAUNCHES = 16,
    GROWTH = 4,      /* of a test's time from one pass to the next, at least */
    LAST_PART = 100, /* this part of the time is not worth another pass */
};

/* A shorter turn would go on finding settings, and not on using them. */
static const double shortest_turn = 0.1;

struct LitRoster {
    const GPtrArray *subjects;
    const LitListener *listener;
    GHashTable *open;   /* LitSubject to LitResult */
    GHashTable *errors; /* the finished subjects that ended in one */
    gint64 start, deadline;
    double level; /* the seconds that each test has at the end of this pass */
    gint64 pass_start;
    double planned; /* the seconds that this pass is to add, over all tests */
};

LitRoster *lit_roster_new(const GPtrArray *subjects, const GPtrArray *results, gint64 deadline,
                          const LitListener *listener)
{
    gint64 now = g_get_monotonic_time();
    LitRoster *roster = g_new(LitRoster, 1);
    *roster = (LitRoster){subjects, listener,         g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), now,
                          deadline, .pass_start = now};
    for (guint s = 0; s < subjects->len; s++)
        g_hash_table_insert(roster->open, subjects->pdata[s], results->pdata[s]);
    return roster;
}

void lit_roster_free(LitRoster *roster)
{
    g_hash_table_unref(roster->open);
    g_hash_table_unref(roster->errors);
    g_free(roster);
}

guint lit_roster_open(const LitRoster *roster)
{
    return g_hash_table_size(roster->open);
}

LitResult *lit_roster_result(const LitRoster *roster, const LitSubject *subject)
{
    return g_hash_table_lookup(roster->open, subject);
}

gboolean lit_roster_wants_more(const LitRoster *roster, guint64 launches, double seconds)
{
    return !roster->deadline || launches < FIRST_TURN_LAUNCHES ||
           (seconds < roster->level && g_get_monotonic_time() < roster->deadline);
}

gboolean lit_roster_is_due(const LitRoster *roster, const LitSubject *subject)
{
    const LitResult *result = lit_roster_result(roster, subject);
    /* The deadline is left out, so that the answer does not change during a build. */
    return result && (result->seconds < roster->level || lit_roster_wants_more(roster, result->launches, G_MAXDOUBLE));
}

guint lit_roster_first_due(const LitRoster *roster, LitBatch batch)
{
    guint s = 0;
    while (s < batch.length && !lit_roster_is_due(roster, batch.subjects[s]))
        s++;
    return s;
}

GPtrArray *lit_roster_without_errors(const LitRoster *roster, LitBatch batch)
{
    GPtrArray *members = g_ptr_array_sized_new(batch.length);
    for (guint s = 0; s < batch.length; s++)
        if (!g_hash_table_contains(roster->errors, batch.subjects[s]))
            g_ptr_array_add(members, batch.subjects[s]);
    return members;
}

static double seconds_to_reach(const LitRoster *roster, double level)
{
    double seconds = 0;
    for (guint s = 0; s < roster->subjects->len; s++) {
        const LitResult *result = lit_roster_result(roster, roster->subjects->pdata[s]);
        seconds += result ? MAX(level - result->seconds, 0) : 0;
    }
    return seconds;
}

/* The level that takes this many seconds to reach. */
static double level_for(const LitRoster *roster, double seconds)
{
    double low = 0;
    double high = seconds;
    while (seconds_to_reach(roster, high) < seconds)
        high *= 2;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(seconds_to_reach(roster, middle) < seconds ? &low : &high) = middle;
    }
    return high;
}

gboolean lit_roster_next_pass(LitRoster *roster)
{
    gint64 now = g_get_monotonic_time();
    if (!lit_roster_open(roster) || roster->deadline - now <= MAX(roster->deadline - roster->start, 0) / LAST_PART)
        return FALSE;
    /* Builds, and launches that ran over. The next pass may need as long for those. */
    double overhead = MAX((double)(now - roster->pass_start) / G_USEC_PER_SEC - roster->planned, 0);
    double left = (double)(roster->deadline - now) / G_USEC_PER_SEC;
    double level = level_for(roster, MAX(left - overhead, left / 2));
    while (level / GROWTH >= MAX(roster->level * GROWTH, shortest_turn) &&
           seconds_to_reach(roster, level / GROWTH) > overhead)
        level /= GROWTH;
    roster->level = level;
    roster->pass_start = now;
    roster->planned = seconds_to_reach(roster, level);
    return TRUE;
}

void lit_roster_finish(LitRoster *roster, const LitSubject *subject)
{
    const LitResult *result = lit_roster_result(roster, subject);
    g_hash_table_remove(roster->open, subject);
    if (result->error)
        g_hash_table_add(roster->errors, (gpointer)subject);
    roster->listener->result(subject, result, roster->listener->data);
}

void lit_roster_close(LitRoster *roster, gboolean has_had_time)
{
    for (guint s = 0; s < roster->subjects->len; s++) {
        const LitResult *result = lit_roster_result(roster, roster->subjects->pdata[s]);
        if (result && (lit_result_forbidden(result) || (has_had_time && result->launches)))
            lit_roster_finish(roster, roster->subjects->pdata[s]);
    }
}
