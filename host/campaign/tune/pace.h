/* pace.h: how one test's time is spent: how big a launch is, whether the control plays, and when it is enough. */
#pragma once

#include "campaign/subject.h"
#include "campaign/tune/policy.h"
#include "campaign/tune/tuner.h"

typedef struct {
    const LitRunOptions *options;
    const LitResult *result;
    LitPolicy policy;
    gboolean can_thin; /* the control */
    gint64 start;
    guint64 together;     /* instances of launches in which the work-groups kept their rendezvous */
    guint64 launches_due; /* set once the test has had its share */
} LitPace;

typedef struct {
    guint64 instances, most_instances, timed_instances; /* as in LitSizing */
    guint64 of_control, of_thinned;                     /* the instances wished for; 0 if it does not play */
    gboolean proves_overlap;
} LitPaceRound;

double lit_pace_enough_hits(const LitPace *pace);
LitPaceRound lit_pace_round(const LitPace *pace, const LitChoice *choice);
double lit_pace_seconds(const LitPace *pace);
double lit_pace_share_done(const LitPace *pace); /* from 0 to 1 */
gboolean lit_pace_is_done(LitPace *pace);
