/* lesson.h: the lessons of litmus/lessons/, as steps, and the tests that they name. docs/learn.md has their format.
 * They are part of the program, so a malformed one is a bug and not an error. */
#pragma once

#include "suite/entry.h"

/* The family of the lessons' own tests. As a TEST, it stands for every experiment. */
#define LIT_LESSON_FAMILY "lessons"

typedef enum {
    LIT_LESSON_PROSE,
    LIT_LESSON_PAUSE,
    LIT_LESSON_EXPERIMENT,
    LIT_LESSON_CLAIM,
    LIT_LESSON_STEP_KINDS
} LitLessonStepKind;

extern const char *const lit_lesson_step_names[LIT_LESSON_STEP_KINDS];

/* Its texts last as long as the program. */
typedef struct {
    LitLessonStepKind kind;
    const char *text; /* one line: a paragraph, an experiment's question, or a claim's sentence */

    /* Of an experiment or a claim. */
    const char *test;
    const char
        *claimed; /* the answer that the text relies on. A learner is shown the checker's answer, never this one */
    const char *version; /* the one OpenCL version that a claim is about, or NULL for all */

    /* Of an experiment. */
    const char *outcome; /* a whole state that meets the test's condition */
    const char *unseen;  /* why a device may not show it, or NULL */
} LitLessonStep;

typedef struct {
    int number;
    char *name;
    const char *title;
    GArray *steps; /* LitLessonStep */
} LitLesson;

/* LitLesson, in order. */
GPtrArray *lit_lessons_new(void);

/* An array of one LitEntry: the lessons' own or the built-in test that a step names. */
GPtrArray *lit_lesson_step_test(const LitLessonStep *step);

/* LitEntry: the lessons' own tests whose name matches the glob, or all experiments for LIT_LESSON_FAMILY. */
GPtrArray *lit_lesson_tests(const char *pattern);
