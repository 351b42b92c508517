#include "campaign/tune/pace.h"

#include "generate/compiler/compiler_tests.h"
#include "generate/series.h"
#include "kernel/launch.h"

enum {
    MIN_LAUNCHES = 16,
    BRIEF_LAUNCHES = 4,
    BRIEF_LAUNCH = 1 << 10,     /* instances */
    DETERMINED_LAUNCH = 1 << 5, /* instances */
    SMALL_LAUNCH = 1 << 13,     /* instances */
    UNTIMED_LAUNCH = 1 << 17,   /* the most instances on a GPU, with settings whose speed is unknown */
    LARGE_LAUNCHES = 8,         /* that the iterations are spread over, if they fit */
    ENOUGH_SIGHTINGS = 12,
    EVENTS_FOR_A_SIGHTING = 8,  /* expected in a launch; they come in bursts */
    LEAST_HITS = 40000,         /* in which a fault that strikes one time in a thousand shows dozens of times */
    INSTANCES_FOR_A_HIT = 50,   /* beyond those */
    EXTRA_LAUNCHES = 48,        /* for a test that is short of evidence */
    EXTRA_SHRINKING = 4,        /* of those launches */
    MOST_EFFORT = 8,            /* times the iterations, with the control and all that gave up */
    MOST_EFFORT_FOR_PROOFS = 5, /* the rest is kept for the launches that are still due */
    HOPELESS_WAITS = 32, /* stop once this many times the wanted instances, or this many launches, only gave up */
};

/* Whether its threads take turns, whatever the settings. */
static gboolean is_serial(const LitPace *pace)
{
    return pace->result->threads == 1 || (pace->policy.is_cpu && pace->result->work_groups == 1);
}

/* These tests ask about a compiler, not about timing, and an instance of theirs costs as much as dozens of others. */
static gboolean is_brief(const LitPace *pace)
{
    const LitResult *result = pace->result;
    gboolean is_of_values = result->threads == 1 && g_strcmp0(result->family, LIT_VALUES_FAMILY) == 0;
    return !pace->options->is_effort_stated &&
           (is_of_values || result->is_direct || (result->round && is_serial(pace)));
}

static gboolean has_enough_sightings(const LitPace *pace)
{
    double wanted = pace->options->confidence;
    return wanted > 0 ? pace->result->confidence >= wanted : pace->result->sightings >= ENOUGH_SIGHTINGS;
}

static guint64 iterations_of(const LitPace *pace)
{
    gboolean is_series = g_strcmp0(pace->result->family, LIT_SERIES_FAMILY) == 0;
    return pace->options->iterations / (is_series && !pace->options->is_effort_stated ? pace->policy.series_part : 1);
}

double lit_pace_enough_hits(const LitPace *pace)
{
    if (pace->options->time_per_test)
        return G_MAXDOUBLE;
    return is_serial(pace) ? 0 : MAX((double)iterations_of(pace) / INSTANCES_FOR_A_HIT, LEAST_HITS);
}

/* Whether so many more rounds of one instance keep the test within this many times its iterations. */
static gboolean affords(const LitPace *pace, guint64 more, guint64 times)
{
    const LitResult *result = pace->result;
    guint64 played = (result->instances + result->gave_up + more) * (result->control ? 2 : 1);
    return pace->options->time_per_test || played / times < iterations_of(pace);
}

static gboolean affords_proof(const LitPace *pace)
{
    return iterations_of(pace) / MIN_LAUNCHES >= LIT_CHUNKS_FOR_OVERLAP ||
           affords(pace, LIT_CHUNKS_FOR_OVERLAP, MOST_EFFORT_FOR_PROOFS);
}

/* The control has sightings to give, as far as is known. */
static gboolean awaits_sightings(const LitPace *pace)
{
    gboolean may_fire = pace->result->sightings > 0 || !pace->policy.is_cpu || pace->options->confidence > 0;
    return pace->result->control && may_fire && !has_enough_sightings(pace);
}

/* Sets the test's size, and what a launch must keep within, whatever its settings would make of the wish. */
static LitPaceRound sized_round(const LitPace *pace, const LitChoice *choice, gboolean is_small, guint64 small)
{
    guint64 iterations = iterations_of(pace);
    guint64 in_time = (guint64)(choice->instances_per_second * pace->policy.longest_launch);
    guint64 large = in_time ? MAX(in_time, SMALL_LAUNCH) : UNTIMED_LAUNCH;
    LitPaceRound round = {.most_instances = pace->policy.is_cpu ? 0 : large, .timed_instances = in_time};
    if (!pace->options->time_per_test) {
        guint64 most = iterations / (is_small ? pace->policy.small_part : LARGE_LAUNCHES) + 1;
        guint64 left = iterations - MIN(pace->result->instances, iterations);
        round.most_instances = MIN(most, pace->policy.is_cpu ? most : large);
        large = left ? MIN((guint64)((double)most * choice->size) + small, left) : most / EXTRA_SHRINKING + 1;
    }
    round.instances = MIN(is_small ? small : large, round.most_instances ? round.most_instances : G_MAXUINT64);
    return round;
}

LitPaceRound lit_pace_round(const LitPace *pace, const LitChoice *choice)
{
    const LitResult *result = pace->result;
    if (is_brief(pace)) {
        LitPaceRound round = sized_round(pace, choice, TRUE, result->is_determined ? DETERMINED_LAUNCH : BRIEF_LAUNCH);
        round.of_control = result->is_direct && result->control ? round.instances : 0;
        return round;
    }
    gboolean is_starting = result->launches < MIN_LAUNCHES;
    gboolean is_small = choice->is_probe || is_starting;
    /* In a launch of microseconds, the cost of launching hides how fast the settings are. Given time, probes grow. */
    guint64 small = !pace->options->time_per_test ? MIN(iterations_of(pace) / pace->policy.small_part + 1, SMALL_LAUNCH)
                    : is_starting                 ? SMALL_LAUNCH
                                                  : EXTRA_SHRINKING * SMALL_LAUNCH;
    LitPaceRound round = sized_round(pace, choice, is_small, small);
    round.proves_overlap =
        result->spans_groups && result->rendezvous < LIT_RENDEZVOUS_FOR_OVERLAP && affords_proof(pace);
    /* A proof may take shorter chunks than those that were timed. */
    round.timed_instances = round.proves_overlap ? 0 : round.timed_instances;

    /* Sightings are counted by the launch, so they are gathered in small ones if those can show the outcome. */
    gboolean is_rare = awaits_sightings(pace) && choice->hit_share * (double)small < EVENTS_FOR_A_SIGHTING;
    gboolean guides_tuner = is_small && choice->seeks_hits && !result->chances;
    gboolean may_yet_fire = !result->sightings && !is_serial(pace);
    if (result->control && (is_starting || guides_tuner || may_yet_fire || awaits_sightings(pace)))
        round.of_control = MIN(result->chances ? small / EXTRA_SHRINKING + 1
                               : is_rare       ? G_MAXUINT64
                                               : small,
                               round.instances);
    /* A small run can afford only one of the two. */
    if (pace->can_thin && result->sightings && (choice->seeks_hits || is_small) &&
        (small >= SMALL_LAUNCH || has_enough_sightings(pace))) {
        round.of_thinned = MIN(MAX(round.instances / LARGE_LAUNCHES, small), round.instances);
        round.of_control = small >= SMALL_LAUNCH ? round.of_control : 0;
    }
    return round;
}

double lit_pace_seconds(const LitPace *pace)
{
    return (double)(g_get_monotonic_time() - pace->start) / G_USEC_PER_SEC;
}

double lit_pace_share_done(const LitPace *pace)
{
    const LitRunOptions *options = pace->options;
    if (is_brief(pace))
        return MIN((double)pace->result->launches / BRIEF_LAUNCHES, 1);
    guint64 least_launches = options->time_per_test ? MIN_LAUNCHES : MIN(iterations_of(pace) / 2 + 1, MIN_LAUNCHES);
    double share = MIN((double)pace->result->launches / (double)least_launches, 1);
    if (iterations_of(pace))
        share = MIN(share, (double)pace->result->instances / (double)iterations_of(pace));
    if (options->time_per_test && !(options->confidence > 0 && has_enough_sightings(pace)))
        share = MIN(share, lit_pace_seconds(pace) * G_USEC_PER_SEC / (double)options->time_per_test);
    return share;
}

/* Whether more launches would buy any. Work-groups that could overlap, but hardly have, may have struck a busy moment.
 */
static gboolean lacks_evidence(const LitPace *pace)
{
    const LitResult *result = pace->result;
    gboolean has_rendezvous = result->compute_units > 1 && result->spans_groups;
    gboolean awaits_overlap =
        has_rendezvous && affords_proof(pace) && result->verdict == LIT_INCONCLUSIVE && !lit_result_evidence(result);
    return awaits_sightings(pace) || awaits_overlap ||
           (has_rendezvous && pace->policy.is_cpu && pace->together < iterations_of(pace) / 2);
}

gboolean lit_pace_is_done(LitPace *pace)
{
    const LitRunOptions *options = pace->options;
    const LitResult *result = pace->result;
    gboolean mostly_gives_up = iterations_of(pace) && result->gave_up / HOPELESS_WAITS > iterations_of(pace);
    if (result->launches >= HOPELESS_WAITS && (!result->instances || mostly_gives_up))
        return TRUE;
    if (!affords(pace, 0, MOST_EFFORT))
        return TRUE;
    if (options->enough_failures && result->failing_launches >= options->enough_failures)
        return TRUE;
    if (options->most_seconds > 0 && result->launches >= BRIEF_LAUNCHES &&
        lit_pace_seconds(pace) > options->most_seconds)
        return TRUE;
    if (lit_pace_share_done(pace) < 1)
        return FALSE;
    /* A stated time is kept to. */
    if (!pace->launches_due)
        pace->launches_due = result->launches + (options->time_per_test ? 0 : EXTRA_LAUNCHES);
    return result->launches >= pace->launches_due || !lacks_evidence(pace);
}
