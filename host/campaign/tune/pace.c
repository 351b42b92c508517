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
    IDLE_CONTROL_ONE_IN = 7,    /* rounds; odd, so that it gets every rotation of the slots */
    EXTRA_LAUNCHES = 48,        /* for a test that is short of evidence */
    EXTRA_SHRINKING = 4,        /* of those launches */
    MOST_EFFORT = 8,            /* times the iterations, with the control and all that gave up */
    MOST_EFFORT_FOR_PROOFS = 5, /* the rest is kept for the launches that are still due */
    HOPELESS_WAITS = 32, /* stop once this many times the wanted instances, or this many launches, only gave up */
};

/* Far below the two seconds after which the strictest display watchdogs reset a GPU. */
static const double longest_launch = 0.01;
static const double longest_probe = 0.002, probe_share = 0.001; /* seconds, and of a test's time */

/* Hits: enough to give a fault that strikes one time in a thousand twenty chances. */
static const double least_hits = 20000, least_hit_share = 0.01;

/* These tests ask about a compiler, not about timing, and an instance of theirs costs as much as dozens of others. */
static gboolean is_brief(const LitPace *pace)
{
    const LitResult *result = pace->result;
    gboolean is_of_values = result->threads == 1 && g_strcmp0(result->family, LIT_VALUES_FAMILY) == 0;
    /* On a CPU, only work-groups overlap. */
    gboolean is_serial = result->threads == 1 || (pace->options->device->is_cpu && result->work_groups == 1);
    return !pace->options->is_effort_stated && (is_of_values || result->is_direct || (result->round && is_serial));
}

static gboolean has_enough_sightings(const LitPace *pace)
{
    double wanted = pace->options->confidence;
    return wanted > 0 ? pace->result->confidence >= wanted : pace->result->sightings >= ENOUGH_SIGHTINGS;
}

LitGoal lit_pace_goal(const LitPace *pace)
{
    const LitRunOptions *options = pace->options;
    if (options->time_per_test)
        return (LitGoal){.is_timed = TRUE};
    return (LitGoal){.enough_share = MAX(least_hits / (double)options->iterations, least_hit_share)};
}

/* An instance of a series costs as much as several others, and a CPU can seldom show what it asks about. */
static guint64 iterations_of(const LitPace *pace)
{
    const LitRunOptions *options = pace->options;
    gboolean is_series = g_strcmp0(pace->result->family, LIT_SERIES_FAMILY) == 0;
    gboolean gets_fewer = is_series && !options->is_effort_stated && options->device->is_cpu;
    return options->iterations / (gets_fewer ? LIT_SERIES_ROUNDS : 1);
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

static guint64 least_launches(const LitPace *pace)
{
    return pace->options->time_per_test ? MIN_LAUNCHES : MIN(iterations_of(pace) / 2 + 1, MIN_LAUNCHES);
}

/* A CPU that can show a weakness at all shows it within the first launches. */
static gboolean control_may_fire(const LitPace *pace)
{
    return pace->result->control &&
           (pace->result->sightings > 0 || !pace->options->device->is_cpu || pace->options->confidence > 0);
}

/* Most of a GPU's profiles are slow with stress, so they get only half of the iterations. */
static guint64 most_for_small_launch(const LitPace *pace)
{
    return iterations_of(pace) / (pace->options->device->is_cpu ? MIN_LAUNCHES : 2 * MIN_LAUNCHES) + 1;
}

/* In a launch of microseconds, the cost of launching hides how fast the settings are. Given time, probes grow. */
static guint64 small_launch(const LitPace *pace)
{
    const LitRunOptions *options = pace->options;
    if (!options->time_per_test)
        return MIN(most_for_small_launch(pace), SMALL_LAUNCH);
    double rate = (double)pace->result->instances / MAX(lit_pace_seconds(pace), 1e-6);
    double share = probe_share * (double)options->time_per_test / G_USEC_PER_SEC;
    double seconds = options->confidence > 0 ? 0 : MIN(share, longest_probe);
    return MAX((guint64)(rate * seconds), 2ULL * SMALL_LAUNCH);
}

/* Sets what the launch must keep within, whatever its settings would make of the wish. */
static LitPaceRound limited(const LitPace *pace, const LitChoice *choice, LitPaceRound round)
{
    const LitRunOptions *options = pace->options;
    if (!options->time_per_test)
        round.most_instances = round.is_small ? most_for_small_launch(pace) : iterations_of(pace) / LARGE_LAUNCHES + 1;
    if (options->device->is_cpu)
        return round;
    guint64 in_time = (guint64)(choice->instances_per_second * longest_launch);
    guint64 most = in_time ? MAX(in_time, SMALL_LAUNCH) : UNTIMED_LAUNCH;
    round.most_instances = round.most_instances ? MIN(round.most_instances, most) : most;
    round.instances = MIN(round.instances, round.most_instances);
    /* A proof may take shorter chunks than those that were timed. */
    round.timed_instances = round.proves_overlap ? 0 : in_time;
    return round;
}

static LitPaceRound wished_round(const LitPace *pace, const LitChoice *choice)
{
    const LitRunOptions *options = pace->options;
    const LitResult *result = pace->result;
    if (is_brief(pace))
        return (LitPaceRound){.instances = result->is_determined ? DETERMINED_LAUNCH : BRIEF_LAUNCH,
                              .is_small = TRUE,
                              .has_control = result->is_direct && result->control};
    guint64 left = iterations_of(pace) - MIN(result->instances, iterations_of(pace));
    guint64 large = iterations_of(pace) / LARGE_LAUNCHES + 1;
    large = options->time_per_test ? G_MAXUINT32 : left ? MIN(left, large) : large / EXTRA_SHRINKING + 1;
    guint64 small = small_launch(pace);

    /* Sightings are counted by the launch, so they are gathered in small ones if those can show the outcome. */
    gboolean gathers_sightings = control_may_fire(pace) && !has_enough_sightings(pace) &&
                                 choice->hit_share * (double)small >= EVENTS_FOR_A_SIGHTING &&
                                 result->launches < MIN_LAUNCHES + EXTRA_LAUNCHES;
    LitPaceRound round = {.is_small = choice->is_probe || result->launches < MIN_LAUNCHES || gathers_sightings};
    round.proves_overlap =
        result->spans_groups && result->rendezvous < LIT_RENDEZVOUS_FOR_OVERLAP && affords_proof(pace);
    round.instances = round.is_small ? small : large;
    gboolean is_due = control_may_fire(pace) || (result->spans_groups && result->launches % IDLE_CONTROL_ONE_IN == 0);
    round.has_control = result->control && (round.is_small || (is_due && !has_enough_sightings(pace)));
    return round;
}

LitPaceRound lit_pace_round(const LitPace *pace, const LitChoice *choice)
{
    return limited(pace, choice, wished_round(pace, choice));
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
    double share = MIN((double)pace->result->launches / (double)least_launches(pace), 1);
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
    return (control_may_fire(pace) && !has_enough_sightings(pace)) || awaits_overlap ||
           (has_rendezvous && pace->options->device->is_cpu && pace->together < iterations_of(pace) / 2);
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
