/* difference.h: how two tests differ in their lines and their outcomes, and why. Side 0 is A and side 1 is B.
 * A difference owns its parts, and points into the two analyses, which must outlive it. */
#pragma once

#include "explain/story.h"

typedef struct {
    int side;      /* 0 or 1: the test that has this line */
    char part[16]; /* "initially", "P0", "commands" or "condition" */
    int line;      /* in that test's source, or 0 */
    char *text;
} LitChangedLine;

/* An outcome over the names that both tests observe. */
typedef struct {
    char *state;
    LitClass classes[2]; /* the least surprising of the states that have these values; meaningless in a racy test */
    gboolean is_sought;  /* a condition asks about it */
    gboolean differs;
} LitContrast;

/* What each side says about one question. */
typedef struct {
    const char *state;    /* NULL for each test's own condition, or its race */
    LitStory *stories[2]; /* NULL where there is nothing to tell, such as for a value that the type cannot hold */
} LitReason;

typedef struct {
    const LitAnalysis *sides[2];
    GArray *changes;     /* LitChangedLine */
    GStrv shared_names;  /* observed by both */
    GStrv own_names[2];  /* observed by that side alone */
    GPtrArray *outcomes; /* LitContrast that either side allows or asks about, by state. Empty without shared names */
    guint n_differing;
    GArray *reasons;     /* LitReason, for the few differences that matter most */
    guint n_unexplained; /* differing outcomes beyond those */
} LitDifference;

LitDifference *lit_difference_new(const LitAnalysis *a, const LitAnalysis *b);
void lit_difference_free(LitDifference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitDifference, lit_difference_free)

/* The part of either side's state that has the shared names. */
char *lit_difference_project(const LitDifference *difference, const char *state);

/* An outcome of the shared names that neither side lists. The caller owns the state. */
LitContrast lit_difference_unlisted(const LitDifference *difference, char *state);

/* The name of the class, or "racy". */
const char *lit_contrast_class(const LitDifference *difference, const LitContrast *outcome, int side);

/* What each side says about the difference that matters most, or failing that about its own condition. */
typedef struct {
    const LitStory *sides[2];
    LitStory *owned[2];
} LitStoryPair;

LitStoryPair lit_difference_stories(const LitDifference *difference);
void lit_story_pair_clear(LitStoryPair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitStoryPair, lit_story_pair_clear)

/* difference_lines.c: LitChangedLine, part by part, with the lines of side 0 before those that replace them. Both tests
 * are first written in one standard form, so their names, comments, spacing and order of declarations do not count. */
GArray *lit_changed_lines(const LitTest *a, const LitTest *b);

/* Sets a flag for each text of either list that is outside a longest common subsequence. */
void lit_mark_unmatched(const GPtrArray *a, const GPtrArray *b, gboolean *is_only_in_a, gboolean *is_only_in_b);
