/* lesson.h: the lessons of a course, as steps, with the tests that they name. docs/teaching.md has their format.
 * Whether what a lesson claims is true is for learn/claims.h to say. */
#pragma once

#include "suite/course_folder.h"
#include "suite/entry.h"

/* The family of the built-in lessons' own tests. As a TEST, it stands for every experiment. */
#define LIT_LESSON_FAMILY "lessons"

typedef enum {
    LIT_LESSON_PROSE,
    LIT_LESSON_CODE,
    LIT_LESSON_PAUSE,
    LIT_LESSON_EXPERIMENT,
    LIT_LESSON_CLAIM,
    LIT_LESSON_STEP_KINDS
} LitLessonStepKind;

extern const char *const lit_lesson_step_names[LIT_LESSON_STEP_KINDS];

/* Its texts last as long as the program. */
typedef struct {
    LitLessonStepKind kind;
    LitPos pos;       /* in the lesson's source */
    const char *text; /* a paragraph, an experiment's question or a claim's sentence, as one line; or lines of code */

    /* Of an experiment or a claim. */
    const char *test;    /* as the lesson names it */
    LitEntry *entry;     /* it has a file only if that lies in a user's folder */
    const char *claimed; /* the answer that the text relies on */
    const char *version; /* the one OpenCL version that a claim is about, or NULL for all */

    /* Of an experiment. */
    const char *outcome; /* a whole state that meets the test's condition */
    const char *unseen;  /* why a device may not show it, or NULL */
    const char *primer;  /* what comes between the answer and its explanation, a line for each paragraph; or NULL */
    const char *bug;     /* the ID of the catalogued driver bug that it looks for, or NULL */
} LitLessonStep;

typedef struct {
    int number;
    char *name;
    const char *title;
    LitSource *source;
    GArray *steps; /* LitLessonStep */
} LitLesson;

void lit_lesson_free(LitLesson *lesson);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitLesson, lit_lesson_free)

/* The course's title and its opening words, from about.txt if it has one. The steps are prose and code. */
LitLesson *lit_course_about(const LitCourseFolder *folder, GError **error);

/* LitLesson, by number; perhaps none. An error names the file and the line. */
GPtrArray *lit_lessons_load(const LitCourseFolder *folder, GError **error);

/* A lesson's name as it is listed, from what stands in its file's name or was typed. */
char *lit_lesson_name(const char *typed);

/* Fails with a message that points at the step. Returns FALSE. */
gboolean lit_lesson_fail(const LitLesson *lesson, LitPos pos, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* lesson_tests.c. Gives each step that names a test its entry: the folder's file of that name, or its test of that
 * name, or else the built-in one. */
gboolean lit_lessons_find_tests(const GPtrArray *lessons, const LitCourseFolder *folder, GError **error);

/* LitEntry: the test of each experiment, once. */
GPtrArray *lit_experiment_tests(const GPtrArray *lessons);

/* LitEntry: the built-in lessons' own tests whose name matches the glob, or all experiments for LIT_LESSON_FAMILY. */
GPtrArray *lit_lesson_tests(const char *pattern);
