/* experiment.h: all that there is to show of one step of a lesson, as data for the terminal and for the site. */
#pragma once

#include "campaign/runner.h"
#include "explain/story.h"
#include "learn/table.h"
#include "suite/lesson.h"

/* Where the experiments run, and what they have come to. */
typedef struct {
    LitRunner *runners[LIT_OTHER_DEVICE]; /* for each side that runs here, with its device chosen; or NULL */
    const char *no_simulator;             /* why there is none, or NULL */
    const LitResultFile *results;         /* another machine's, or NULL */
    LitGateCounts counts;                 /* a gap is an interruption, after which nothing runs */
} LitLab;

/* NULL for a side without a device. */
const LitDeviceInfo *lit_lab_device(const LitLab *lab, LitSide side);

/* The name of that side's device, which says so if it is simulated; or NULL. */
char *lit_lab_label(const LitLab *lab, LitSide side);

typedef struct {
    const LitLessonStep *step;
    LitAnalysis *analysis;
    LitStory *story;

    /* A claim has none of these. */
    LitResult *results[LIT_OTHER_DEVICE];
    LitLessonTable *table;
    LitTrace *trace;        /* NULL without a simulated GPU, or if the model forbids the outcome */
    const char *absence;    /* why the other machine has no column, or NULL */
    gboolean is_unrecorded; /* since its file lacks the test */
} LitExperiment;

/* The step is an experiment or a claim that has passed lit_lessons_check. Returns NULL, and has complained, if the run
 * is interrupted. */
LitExperiment *lit_experiment_new(LitLab *lab, const LitLessonStep *step);
void lit_experiment_free(LitExperiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitExperiment, lit_experiment_free)

/* To offer a race as an answer only where there is one would give it away, so a whole lesson does or does not. */
gboolean lit_lesson_offers_race(const LitLesson *lesson);
