#include "grade/exercise.h"

#include "suite/suggest.h"
#include "syntax/parse/parse.h"
#include "syntax/print.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

static void exercise_free(LitExercise *exercise)
{
    g_free(exercise->name);
    g_free(exercise->title);
    g_ptr_array_unref(exercise->task);
    g_ptr_array_unref(exercise->hints);
    g_clear_pointer(&exercise->test, lit_test_free);
    g_ptr_array_unref(exercise->demands);
    g_free(exercise->course_option);
    g_free(exercise);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitExercise, exercise_free)

typedef struct {
    LitExercise *exercise;
    const LitSource *source;
    GPtrArray *paragraphs; /* the task or the hints: where the next line of prose goes */
    gboolean is_open;      /* that line goes on with the last paragraph */
} Reader;

static gboolean fail(const LitSource *source, LitPos pos, const char *message, GError **error)
{
    lit_source_fail(source, pos, message, error);
    return FALSE;
}

static void add_prose(Reader *r, const char *line)
{
    g_autofree char *start = r->is_open ? g_ptr_array_steal_index(r->paragraphs, r->paragraphs->len - 1) : NULL;
    g_ptr_array_add(r->paragraphs, start ? g_strjoin(" ", start, line, NULL) : g_strdup(line));
    r->is_open = TRUE;
}

/* The demand keeps the file up to the end of its line, so that an error in the condition has its place. */
static gboolean add_condition(Reader *r, LitDemandKind kind, LitSpan condition, GError **error)
{
    LitDemand demand = {.kind = kind,
                        .source = lit_condition_source(r->source, g_strndup(r->source->text, (gsize)condition.to)),
                        .from = condition.from};
    lit_demands_add(r->exercise->demands, demand);
    g_autoptr(LitTest) asking = lit_demand_ask(&demand, r->exercise->test, error);
    return asking != NULL;
}

/* directive = "@reachable" condition | "@never" condition | "@rewrite" | "@hint" prose */
static gboolean read_directive(Reader *r, const char *line, LitPos pos, GError **error)
{
    g_autofree char *word = g_strndup(line, strcspn(line, " \t"));
    const char *rest = line + strlen(word) + strspn(line + strlen(word), " \t");
    LitSpan argument = {pos + (LitPos)(rest - line), pos + (LitPos)strlen(line)};
    gboolean is_hint = strcmp(word, "@hint") == 0;
    r->paragraphs = is_hint ? r->exercise->hints : r->exercise->task;
    r->is_open = FALSE;
    if (is_hint) {
        if (*rest)
            add_prose(r, rest);
        return TRUE;
    }
    if (strcmp(word, "@rewrite") == 0) {
        r->exercise->is_rewrite = TRUE;
        return !*rest || fail(r->source, argument.from, "nothing follows @rewrite on its line", error);
    }
    gboolean is_never = strcmp(word, "@never") == 0;
    if (!is_never && strcmp(word, "@reachable") != 0)
        return fail(r->source, pos, "an exercise knows only @reachable, @never, @rewrite and @hint", error);
    return *rest ? add_condition(r, is_never ? LIT_DEMAND_NEVER : LIT_DEMAND_REACHABLE, argument, error)
                 : fail(r->source, argument.from, "expected an outcome on this line, such as '1:r0=1 x=2'", error);
}

static gboolean has_good_outcome(const LitExercise *exercise)
{
    for (guint d = 0; d < exercise->demands->len; d++)
        if (((const LitDemand *)exercise->demands->pdata[d])->kind == LIT_DEMAND_REACHABLE)
            return TRUE;
    return FALSE;
}

static gboolean read_task(LitExercise *exercise, const LitSource *source, GError **error)
{
    Reader r = {.exercise = exercise, .source = source, .paragraphs = exercise->task};
    for (const char *at = source->text; *at; at += strcspn(at, "\n"), at += *at == '\n') {
        at += strspn(at, " \t");
        g_autofree char *line = g_strchomp(g_strndup(at, strcspn(at, "\n")));
        if (*line == '@' && !read_directive(&r, line, (LitPos)(at - source->text), error))
            return FALSE;
        if (*line && *line != '@')
            add_prose(&r, line);
        r.is_open &= *line != '\0';
    }
    if (exercise->task->len < 2)
        return fail(source, 0, "an exercise starts with its title, an empty line and its task", error);
    exercise->title = g_ptr_array_steal_index(exercise->task, 0);
    return has_good_outcome(exercise) ||
           fail(source, 0, "name an outcome that must stay possible, in a line such as '@reachable 1:r0=1'", error);
}

/* A changed program is named before its outcomes, but a rewritten one's own outcome says more than a trial of it. */
static void frame_demands(LitExercise *exercise)
{
    const LitSource *source = exercise->test->source;
    g_autoptr(GPtrArray) stated = g_steal_pointer(&exercise->demands);
    GPtrArray *demands = exercise->demands = lit_demands_new();
    LitDemand likeness = {.kind = exercise->is_rewrite ? LIT_DEMAND_SAME_EFFECT : LIT_DEMAND_SAME_CODE,
                          .original = lit_parse_text(source->path, source->text, NULL)};
    if (!exercise->is_rewrite)
        lit_demands_add(demands, likeness);
    char *bad = lit_print_condition(exercise->test);
    lit_demands_add(demands, (LitDemand){.kind = LIT_DEMAND_NEVER, .source = lit_condition_source(source, bad)});
    g_ptr_array_extend_and_steal(demands, g_steal_pointer(&stated));
    if (exercise->is_rewrite)
        lit_demands_add(demands, likeness);
    /* A student cannot be blamed for writing as the exercise does. */
    if (!exercise->test->liberty)
        lit_demands_add(demands, (LitDemand){.kind = LIT_DEMAND_OPENCL_C});
    lit_demands_add(demands, (LitDemand){.kind = LIT_DEMAND_MINIMAL});
}

static const char *rule_of(const LitExercise *exercise)
{
    return exercise->is_rewrite
               ? "You may rewrite the threads, but each must still make the same change as now, whatever the "
                 "initial values. Keep the test's name, its initial values and its condition."
               : "Change only how the threads synchronise. Keep what they load, store and compute, "
                 "and the test's name, its initial values and its condition.";
}

static gboolean read_file_name(LitExercise *exercise, const char *file, const LitSource *source, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(\\d{1,4})-([A-Za-z][\\w+-]*)\\.\\w+$", file, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3)
        return fail(source, 0,
                    "an exercise's file has a number and a name of letters, digits and '-', as in '01-lock.txt'",
                    error);
    exercise->number = (int)strtol(parts[1], NULL, 10);
    exercise->name = g_strdup(parts[2]);
    return TRUE;
}

static gboolean is_new(const GPtrArray *earlier, const LitExercise *exercise, const LitSource *source, GError **error)
{
    for (guint e = 0; e < earlier->len; e++) {
        const LitExercise *other = earlier->pdata[e];
        if (other->number == exercise->number || g_ascii_strcasecmp(other->name, exercise->name) == 0) {
            g_autofree char *message =
                g_strdup_printf("exercise %d, '%s', has the same number or name", other->number, other->name);
            return fail(source, 0, message, error);
        }
    }
    return TRUE;
}

static LitExercise *load(const LitCourseFolder *folder, const char *name, const GPtrArray *earlier, GError **error)
{
    g_autoptr(LitExercise) exercise = g_new(LitExercise, 1);
    *exercise = (LitExercise){.task = g_ptr_array_new_with_free_func(g_free),
                              .hints = g_ptr_array_new_with_free_func(g_free),
                              .demands = lit_demands_new(),
                              .course_option = lit_course_option(folder)};
    g_autofree char *file = g_path_get_basename(name);
    g_autoptr(LitSource) source = lit_course_folder_read(folder, name, error);
    if (!source || !read_file_name(exercise, file, source, error) || !is_new(earlier, exercise, source, error))
        return NULL;
    g_autofree char *of_test = g_strdup_printf("%.*s.litmus", (int)(strrchr(name, '.') - name), name);
    const LitTest *test = exercise->test = lit_course_folder_test(folder, of_test, error);
    if (test && !test->proposition)
        lit_source_fail(test->source, test->threads[test->n_threads - 1]->body.to,
                        "after the threads, name the outcome to forbid, as in 'exists (1:r0=0)'", error);
    if (!test || !test->proposition || !read_task(exercise, source, error))
        return NULL;
    g_ptr_array_add(exercise->task, g_strdup(rule_of(exercise)));
    frame_demands(exercise);
    return lit_exercise_is_sound(exercise, source, error) ? g_steal_pointer(&exercise) : NULL;
}

static int by_number(gconstpointer a, gconstpointer b)
{
    return (*(const LitExercise *const *)a)->number - (*(const LitExercise *const *)b)->number;
}

GPtrArray *lit_exercises_load(const LitCourseFolder *folder, GError **error)
{
    g_autoptr(GPtrArray) names = lit_course_folder_list(folder, "exercises", ".txt", error);
    g_autoptr(GPtrArray) exercises = g_ptr_array_new_with_free_func((GDestroyNotify)exercise_free);
    for (guint n = 0; names && n < names->len; n++) {
        g_autofree char *file = g_path_get_basename(names->pdata[n]);
        if (!g_ascii_isdigit(*file))
            continue;
        LitExercise *exercise = load(folder, names->pdata[n], exercises, error);
        if (!exercise)
            return NULL;
        g_ptr_array_add(exercises, exercise);
    }
    g_ptr_array_sort(exercises, by_number);
    return names ? g_steal_pointer(&exercises) : NULL;
}

const LitExercise *lit_exercise_numbered(const GPtrArray *exercises, int number)
{
    for (guint e = 0; e < exercises->len; e++)
        if (((const LitExercise *)exercises->pdata[e])->number == number)
            return exercises->pdata[e];
    return NULL;
}

const LitExercise *lit_exercise_find(const GPtrArray *exercises, const char *word, GError **error)
{
    gint64 number = -1;
    g_ascii_string_to_signed(word, 10, 0, G_MAXINT, &number, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint e = 0; e < exercises->len; e++) {
        const LitExercise *exercise = exercises->pdata[e];
        if (exercise->number == number || g_ascii_strcasecmp(word, exercise->name) == 0)
            return exercise;
        g_ptr_array_add(names, exercise->name);
    }
    const char *option = exercises->len ? ((const LitExercise *)exercises->pdata[0])->course_option : "";
    g_autofree char *listed = g_strdup_printf("'litmus exercise%s' lists them", option);
    g_autofree char *advice = lit_suggestion(word, names, listed);
    g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "there is no exercise '%s'; %s", word, advice);
    return NULL;
}

char *lit_exercise_file(const LitExercise *exercise)
{
    return g_strconcat(exercise->name, ".litmus", NULL);
}

char *lit_exercise_command(const LitExercise *exercise, const char *command)
{
    return g_strdup_printf("litmus %s %d%s", command, exercise->number, exercise->course_option);
}

static void append_comment(GString *out, const char *paragraph)
{
    enum { WIDTH = 79 };
    g_autofree char *line = lit_harmless_line(paragraph);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    long used = 0;
    for (char **word = words; *word; word++) {
        long length = 1 + g_utf8_strlen(*word, -1);
        if (!used || used + length > WIDTH) {
            g_string_append(out, used ? "\n//" : "//");
            used = 2;
        }
        g_string_append_printf(out, " %s", *word);
        used += length;
    }
    g_string_append(out, "\n//\n");
}

char *lit_exercise_start(const LitExercise *exercise)
{
    GString *out = g_string_new(NULL);
    g_autofree char *heading = g_strdup_printf("Exercise %d: %s", exercise->number, exercise->title);
    append_comment(out, heading);
    for (guint p = 0; p < exercise->task->len; p++)
        append_comment(out, exercise->task->pdata[p]);
    g_autofree char *command = lit_exercise_command(exercise, "grade");
    g_autofree char *line = lit_harmless_line(command);
    g_autofree char *test = g_strchomp(g_strdup(exercise->test->source->text));
    g_string_append_printf(out, "// To have it graded: %s %s.litmus\n\n%s\n", line, exercise->name, test);
    return g_string_free(out, FALSE);
}
