#include "cli/cli.h"
#include "cli/options/exercise_choice.h"
#include "learn/exercise_view.h"
#include "report/save.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* To make the file first, and only if it is new, leaves no moment in which another could be replaced. */
static ExitStatus write_start(const LitExercise *exercise, const char *path)
{
    g_autofree char *text = lit_exercise_start(exercise);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0 && errno == EEXIST) {
        g_autoptr(LitSource) old = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? lit_source_read(path, NULL) : NULL;
        return old && g_str_equal(old->text, text)
                   ? EXIT_CLEAN
                   : bad_usage("'%s' exists, and is left as it is; for a fresh copy, add --output and another name",
                               path);
    }
    g_autoptr(GError) error = NULL;
    if (fd >= 0 && close(fd) == 0 && lit_save_document(path, text, &error))
        return EXIT_CLEAN;
    lit_complain("cannot write '%s': %s", path, error ? error->message : g_strerror(errno));
    if (fd >= 0)
        unlink(path);
    return EXIT_TROUBLE;
}

static ExitStatus exercise_main(char **arguments)
{
    g_autofree char *course = NULL;
    g_autofree char *output = NULL;
    g_autofree char *format_name = NULL;
    const GOptionEntry options[] = {
        EXERCISES_OPTION(&course),
        TEXT_OPTION("output", &output, "Write this file, and not NAME.litmus; none is ever replaced", "FILE"),
        TEXT_OPTION("format", &format_name, "text, or json for the exercises as data; that writes no file", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_exercise, arguments, options);
    LitFormat format = LIT_FORMAT_TEXT;
    if (!operands || !parse_format(format_name, LIT_FORMAT_JSON, &format))
        return EXIT_USAGE;
    if (g_strv_length(operands) > 1)
        return bad_usage("exercise takes one number or name; 'litmus grade' takes your files");
    if (output && (!*operands || format == LIT_FORMAT_JSON))
        return bad_usage("--output needs an exercise, and does not go with --format json");
    const LitExercise *exercise = NULL;
    g_autoptr(GPtrArray) exercises = select_exercise(course, *operands, &exercise);
    if (!exercises)
        return EXIT_USAGE;

    if (format == LIT_FORMAT_JSON) {
        for (guint e = 0; e < exercises->len; e++)
            if (!exercise || exercise == exercises->pdata[e])
                print_record(lit_exercise_record(exercises->pdata[e]));
        return EXIT_CLEAN;
    }
    if (!exercise) {
        lit_exercises_print(exercises);
        return EXIT_CLEAN;
    }
    g_autofree char *path = output ? g_strdup(output) : lit_exercise_file(exercise);
    ExitStatus status = write_start(exercise, path);
    g_autofree char *shown = g_filename_display_name(path);
    if (status == EXIT_CLEAN)
        lit_exercise_print(exercise, shown);
    return status;
}

const Command command_exercise = {
    .name = "exercise",
    .operands = "[EXERCISE]",
    .summary = "List the exercises, or write out a broken test to repair",
    .examples = "An EXERCISE is a number or a name. 'litmus grade' grades your repair.\n\n"
                "Examples:\n  litmus exercise\n  litmus exercise 3\n  litmus exercise lock --output again.litmus\n",
    .main = exercise_main,
};
