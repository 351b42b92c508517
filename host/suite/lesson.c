#include "suite/lesson.h"

#include "suite/builtin.h"
#include "syntax/listing.h"

#include <string.h>

const char *const lit_lesson_step_names[LIT_LESSON_STEP_KINDS] = {"prose", "pause", "experiment", "claim"};

static void lesson_free(gpointer data)
{
    LitLesson *lesson = data;
    g_free(lesson->name);
    g_array_unref(lesson->steps);
    g_free(lesson);
}

static int index_of(const char *word, const char *const *names, int n_names)
{
    for (int n = 0; n < n_names; n++)
        if (g_strcmp0(word, names[n]) == 0)
            return n;
    g_error("a lesson has the unknown word '%s'", word);
}

static const char *one_line(const char *text)
{
    g_autofree char *line = g_strdelimit(g_strdup(text ? text : ""), "\n", ' ');
    return g_intern_string(line);
}

/* @pause | @unseen | @experiment TEST ANSWER STATE | @claim TEST ANSWER [VERSION], and then lines of text */
static void add_directive(GArray *steps, const char *paragraph)
{
    g_auto(GStrv) parts = g_strsplit(paragraph + 1, "\n", 2);
    g_auto(GStrv) words = g_strsplit(parts[0], " ", 4);
    if (g_strcmp0(words[0], "unseen") == 0) {
        LitLessonStep *last = steps->len ? &g_array_index(steps, LitLessonStep, steps->len - 1) : NULL;
        g_assert(last && last->kind == LIT_LESSON_EXPERIMENT && !last->unseen);
        last->unseen = one_line(parts[1]);
        return;
    }
    LitLessonStep step = {.kind = index_of(words[0], lit_lesson_step_names, LIT_LESSON_STEP_KINDS),
                          .text = one_line(parts[1])};
    if (step.kind == LIT_LESSON_EXPERIMENT || step.kind == LIT_LESSON_CLAIM) {
        g_assert_cmpuint(g_strv_length(words), >=, step.kind == LIT_LESSON_EXPERIMENT ? 4 : 3);
        step.test = g_intern_string(words[1]);
        step.claimed = g_intern_string(words[2]);
    }
    if (step.kind == LIT_LESSON_EXPERIMENT)
        step.outcome = g_intern_string(words[3]);
    if (step.kind == LIT_LESSON_CLAIM)
        step.version = g_intern_string(words[3]);
    g_array_append_val(steps, step);
}

/* The file is called NN-NAME.txt, and its first paragraph is the title. */
static LitLesson *parse_lesson(const LitEmbedded *file, int number)
{
    const char *name = strchr(file->path, '-');
    g_assert(name);
    LitLesson *lesson = g_new0(LitLesson, 1);
    lesson->number = number;
    lesson->name = g_strndup(name + 1, strcspn(name + 1, "."));
    lesson->steps = g_array_new(FALSE, FALSE, sizeof(LitLessonStep));

    g_autoptr(GString) text = g_string_new(file->text);
    g_string_replace(text, "\r\n", "\n", 0);
    g_auto(GStrv) paragraphs = g_strsplit(text->str, "\n\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        g_strstrip(*paragraph);
        if (!lesson->title)
            lesson->title = one_line(*paragraph);
        else if (**paragraph == '@')
            add_directive(lesson->steps, *paragraph);
        else if (**paragraph)
            g_array_append_vals(lesson->steps, &(LitLessonStep){.kind = LIT_LESSON_PROSE, .text = one_line(*paragraph)},
                                1);
    }
    return lesson;
}

GPtrArray *lit_lessons_new(void)
{
    GPtrArray *lessons = g_ptr_array_new_with_free_func(lesson_free);
    for (const LitEmbedded *file = lit_embedded_lessons; file->path; file++)
        g_ptr_array_add(lessons, parse_lesson(file, (int)lessons->len + 1));
    return lessons;
}

static GPtrArray *own_tests(const char *pattern)
{
    GPtrArray *entries = lit_entries_new();
    for (const LitEmbedded *file = lit_embedded_lesson_tests; file->path; file++) {
        g_autoptr(LitTest) test = lit_parse_built_in(file->path, file->text);
        if (g_pattern_match_simple(pattern, test->name))
            g_ptr_array_add(entries, lit_entry_new(NULL, LIT_LESSON_FAMILY, g_steal_pointer(&test)));
    }
    return entries;
}

GPtrArray *lit_lesson_step_test(const LitLessonStep *step)
{
    GPtrArray *entries = own_tests(step->test);
    for (LitSuite suite = LIT_CORE_SUITE; suite <= LIT_FULL_SUITE && entries->len == 0; suite++)
        g_ptr_array_extend_and_steal(entries, lit_built_in_tests(suite, step->test));
    if (entries->len != 1)
        g_error("a lesson names '%s', which is not one test", step->test);
    lit_test_make_listing(((LitEntry *)entries->pdata[0])->test);
    return entries;
}

GPtrArray *lit_lesson_tests(const char *pattern)
{
    if (strcmp(pattern, LIT_LESSON_FAMILY) != 0)
        return own_tests(pattern);
    GPtrArray *entries = lit_entries_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) lessons = lit_lessons_new();
    for (guint l = 0; l < lessons->len; l++) {
        const GArray *steps = ((const LitLesson *)lessons->pdata[l])->steps;
        for (guint s = 0; s < steps->len; s++) {
            const LitLessonStep *step = &g_array_index(steps, LitLessonStep, s);
            if (step->kind == LIT_LESSON_EXPERIMENT && g_hash_table_add(names, (char *)step->test))
                g_ptr_array_extend_and_steal(entries, lit_lesson_step_test(step));
        }
    }
    return entries;
}
