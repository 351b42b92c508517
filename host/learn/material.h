/* material.h: a course as it is loaded from its folder, with nothing malformed or false in it. */
#pragma once

#include "grade/exercise.h"
#include "suite/lesson.h"

typedef struct {
    LitCourseFolder *folder;
    LitLesson *about;
    GPtrArray *lessons;   /* LitLesson, which have passed lit_lessons_check. There may be none */
    GPtrArray *exercises; /* LitExercise */
    guint first, end;     /* the lessons to teach; at first all */
    gboolean is_narrowed; /* one lesson was named, though it may be the only one */
} LitCourse;

/* NULL stands for the built-in course. */
LitCourse *lit_course_load(const char *path, GError **error);
void lit_course_free(LitCourse *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitCourse, lit_course_free)
