#include "learn/material.h"

#include "learn/claims.h"

LitCourse *lit_course_load(const char *path, GError **error)
{
    g_autoptr(LitCourse) course = g_new0(LitCourse, 1);
    if (!(course->folder = lit_course_folder_open(path, error)) ||
        !(course->about = lit_course_about(course->folder, error)) ||
        !(course->lessons = lit_lessons_load(course->folder, error)) || !lit_lessons_check(course->lessons, error) ||
        !(course->exercises = lit_exercises_load(course->folder, error)))
        return NULL;
    course->end = course->lessons->len;
    return g_steal_pointer(&course);
}

void lit_course_free(LitCourse *course)
{
    g_clear_pointer(&course->exercises, g_ptr_array_unref);
    g_clear_pointer(&course->lessons, g_ptr_array_unref);
    g_clear_pointer(&course->about, lit_lesson_free);
    g_clear_pointer(&course->folder, lit_course_folder_free);
    g_free(course);
}
