#include "cli/cli.h"
#include "cli/options/exercise_choice.h"
#include "learn/exercise_view.h"
#include "suite/select.h"

typedef struct {
    const LitExercise *exercise;
    gboolean must_be_minimal;
    LitFormat format;
    guint graded, passed;
    gboolean lacks_a_file;
} Grader;

static void grade_entry(Grader *grader, const LitEntry *entry)
{
    g_autoptr(GError) too_big = NULL;
    g_autoptr(LitGrading) grading = entry->test ? lit_grade(grader->exercise, entry->test, &too_big) : NULL;
    LitSubmission submission = {
        .exercise = grader->exercise,
        .file = entry->file,
        .grading = grading,
        .error = too_big ? too_big : entry->error,
        .has_passed = grading && grading->mark <= (grader->must_be_minimal ? LIT_MARK_RIGHT : LIT_MARK_TOO_STRONG)};
    if (grader->format == LIT_FORMAT_JSON) {
        print_record(lit_submission_record(&submission));
    } else {
        fputs(grader->graded ? "\n" : "", stdout);
        lit_submission_print(&submission);
    }
    grader->graded++;
    grader->passed += submission.has_passed;
    grader->lacks_a_file |=
        entry->error && (entry->error->domain != LIT_TEST_ERROR || entry->error->code == LIT_TEST_ERROR_NOT_FOUND);
}

static ExitStatus grade_main(char **arguments)
{
    g_autofree char *course = NULL;
    g_autofree char *format_name = NULL;
    Grader grader = {0};
    const GOptionEntry options[] = {
        EXERCISES_OPTION(&course),
        FLAG_OPTION("minimal", &grader.must_be_minimal, "Fail a repair that is stronger than it needs to be"),
        TEXT_OPTION("format", &format_name, "text or json", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_grade, arguments, options);
    if (!operands || !parse_format(format_name, LIT_FORMAT_JSON, &grader.format))
        return EXIT_USAGE;
    if (!*operands || g_str_has_suffix(*operands, ".litmus"))
        return bad_usage("name the exercise first, as in 'litmus grade 3 mine.litmus'");
    g_autoptr(GPtrArray) exercises = select_exercise(course, *operands, &grader.exercise);
    if (!exercises)
        return EXIT_USAGE;
    g_autofree char *usual = lit_exercise_file(grader.exercise);
    if (!operands[1] && !g_file_test(usual, G_FILE_TEST_EXISTS)) {
        g_autofree char *command = lit_exercise_command(grader.exercise, "exercise");
        return bad_usage("there is no '%s' here; name your file, or start with '%s'", usual, command);
    }

    g_autoptr(GPtrArray) entries = lit_select_files(operands[1] ? operands + 1 : (char *[]){usual, NULL});
    for (guint e = 0; e < entries->len; e++)
        grade_entry(&grader, entries->pdata[e]);
    if (grader.format == LIT_FORMAT_TEXT && grader.graded > 1)
        printf("\n%u of %u files pass.\n", grader.passed, grader.graded);
    return grader.lacks_a_file ? EXIT_USAGE : grader.passed < grader.graded ? EXIT_FORBIDDEN : EXIT_CLEAN;
}

const Command command_grade = {
    .name = "grade",
    .operands = "EXERCISE [FILE...]",
    .summary = "Say whether a repair of an exercise is right, and no stronger than it needs to be",
    .examples = "A FILE may be a folder. Without one, it is the file that 'litmus exercise' wrote.\n"
                "The exit status is 0 if all pass, 1 if one fails, and 2 if a file or the exercise is missing.\n\n"
                "Examples:\n  litmus grade 3\n  litmus grade lock handed-in --minimal --format json\n",
    .main = grade_main,
};
