#include "suite/lesson.h"

#include "suite/builtin.h"
#include "suite/suggest.h"
#include "syntax/listing.h"

#include <string.h>

static const LitCourseFolder built_in_course = {0};

/* LitEntry, for each test file beside the lessons. */
static GPtrArray *own_tests(const LitCourseFolder *folder, GError **error)
{
    g_autoptr(GPtrArray) files = lit_course_folder_list(folder, "", ".litmus", error);
    g_autoptr(GPtrArray) entries = files ? lit_entries_new() : NULL;
    for (guint f = 0; files && f < files->len; f++) {
        LitTest *test = lit_course_folder_test(folder, files->pdata[f], error);
        if (!test)
            return NULL;
        g_autofree char *path = lit_course_folder_path(folder, files->pdata[f]);
        g_autofree char *family = lit_family_of(path);
        g_ptr_array_add(entries, lit_entry_new(folder->path ? path : NULL, family, test));
    }
    return g_steal_pointer(&entries);
}

static const char *file_name(const LitEntry *entry)
{
    return strrchr(entry->test->source->path, G_DIR_SEPARATOR) + 1;
}

/* Where a test is sought, in this order. */
typedef struct {
    GPtrArray *own, *of_built_in_course;
    LitCatalogue *catalogue;
} Shelves;

/* Takes the entries, and adds those that the word names to `found`. */
static void keep_named(GPtrArray *found, GPtrArray *entries, const char *word)
{
    g_autoptr(GPtrArray) candidates = entries;
    for (guint e = 0; e < candidates->len; e++) {
        LitEntry *entry = candidates->pdata[e];
        if (strcmp(word, entry->test->name) == 0 || (entry->file && strcmp(word, file_name(entry)) == 0))
            g_ptr_array_add(found, lit_entry_ref(entry));
    }
}

static char *suggest_test(const char *word, const GPtrArray *own, LitCatalogue *catalogue)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint e = 0; e < own->len; e++) {
        const LitEntry *entry = own->pdata[e];
        g_ptr_array_add(names, g_strdup(entry->test->name));
        g_ptr_array_add(names, g_strdup(file_name(entry)));
    }
    lit_catalogue_add_near(catalogue, word, names);
    /* The word may be a family, which a lesson cannot name. */
    for (guint n = 0; g_ptr_array_find_with_equal_func(names, word, g_str_equal, &n);)
        g_ptr_array_remove_index(names, n);
    return lit_suggestion(word, names, "'litmus list --suite full' shows the built-in ones");
}

static gboolean find_test(const LitLesson *lesson, LitLessonStep *step, const Shelves *shelves, GError **error)
{
    g_autoptr(GPtrArray) found = lit_entries_new();
    keep_named(found, g_ptr_array_ref(shelves->own), step->test);
    if (!found->len)
        keep_named(found, g_ptr_array_ref(shelves->of_built_in_course), step->test);
    if (!found->len)
        keep_named(found, lit_catalogue_files(shelves->catalogue, step->test), step->test);
    for (LitSuite suite = LIT_CORE_SUITE; suite <= LIT_FULL_SUITE && !found->len; suite++)
        keep_named(found, lit_catalogue_tests(shelves->catalogue, suite, step->test), step->test);

    if (found->len > 1)
        return lit_lesson_fail(lesson, step->pos, error,
                               "the tests in '%s' and '%s' are both called '%s'; name the file",
                               file_name(found->pdata[0]), file_name(found->pdata[1]), step->test);
    if (!found->len) {
        g_autofree char *advice = suggest_test(step->test, shelves->own, shelves->catalogue);
        return lit_lesson_fail(lesson, step->pos, error, "no test beside the lesson or built in is called '%s'; %s",
                               step->test, advice);
    }
    step->entry = lit_entry_ref(found->pdata[0]);
    lit_test_make_listing(step->entry->test);
    return TRUE;
}

gboolean lit_lessons_find_tests(const GPtrArray *lessons, const LitCourseFolder *folder, GError **error)
{
    g_autoptr(LitCatalogue) catalogue = lit_catalogue_new();
    g_autoptr(GPtrArray) own = own_tests(folder, error);
    g_autoptr(GPtrArray) built_in = own_tests(&built_in_course, NULL);
    Shelves shelves = {.own = own, .of_built_in_course = built_in, .catalogue = catalogue};
    for (guint l = 0; own && l < lessons->len; l++) {
        const LitLesson *lesson = lessons->pdata[l];
        for (guint s = 0; s < lesson->steps->len; s++) {
            LitLessonStep *step = &g_array_index(lesson->steps, LitLessonStep, s);
            if (step->test && !find_test(lesson, step, &shelves, error))
                return FALSE;
        }
    }
    return own != NULL;
}

GPtrArray *lit_experiment_tests(const GPtrArray *lessons)
{
    GPtrArray *entries = lit_entries_new();
    g_autoptr(GHashTable) origins = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint l = 0; l < lessons->len; l++) {
        const GArray *steps = ((const LitLesson *)lessons->pdata[l])->steps;
        for (guint s = 0; s < steps->len; s++) {
            const LitLessonStep *step = &g_array_index(steps, LitLessonStep, s);
            if (step->kind == LIT_LESSON_EXPERIMENT && g_hash_table_add(origins, (char *)lit_entry_origin(step->entry)))
                g_ptr_array_add(entries, lit_entry_ref(step->entry));
        }
    }
    return entries;
}

/* The built-in course is part of the program, so a mistake in it is a bug. */
GPtrArray *lit_lesson_tests(const char *pattern)
{
    GError *error = NULL;
    if (strcmp(pattern, LIT_LESSON_FAMILY) == 0) {
        g_autoptr(GPtrArray) lessons = lit_lessons_load(&built_in_course, &error);
        g_assert_no_error(error);
        return lit_experiment_tests(lessons);
    }
    GPtrArray *entries = own_tests(&built_in_course, &error);
    g_assert_no_error(error);
    for (guint e = entries->len; e-- > 0;)
        if (!g_pattern_match_simple(pattern, ((const LitEntry *)entries->pdata[e])->test->name))
            g_ptr_array_remove_index(entries, e);
    return entries;
}
