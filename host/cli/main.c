#include "cli/cli.h"
#include "explain/caveats.h"
#include "record/write.h"
#include "report/terminal/terminal.h"
#include "suite/suggest.h"
#include "worker/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const Command *const commands[] = {
    &command_devices, &command_list,    &command_show,   &command_check, &command_run,      &command_audit,
    &command_report,  &command_diff,    &command_repro,  &command_hunt,  &command_reduce,   &command_gen,
    &command_explain, &command_compare, &command_advise, &command_learn, &command_exercise, &command_grade};

ExitStatus refuse(const GError *error)
{
    g_autofree char *text = lit_run_error_text(error);
    lit_complain("%s", text);
    gboolean is_trouble =
        error->domain == LIT_RUN_ERROR || g_error_matches(error, LIT_RECORD_ERROR, LIT_RECORD_ERROR_WRITE);
    return is_trouble ? EXIT_TROUBLE : EXIT_USAGE;
}

ExitStatus status_of(LitGate gate)
{
    static const ExitStatus statuses[] = {[LIT_GATE_FAILED] = EXIT_FORBIDDEN,
                                          [LIT_GATE_INCOMPLETE] = EXIT_TROUBLE,
                                          [LIT_GATE_NOTHING_SHOWN] = EXIT_NOTHING_SHOWN,
                                          [LIT_GATE_LOST_EVIDENCE] = EXIT_NOTHING_SHOWN,
                                          [LIT_GATE_OTHER_FAILURE] = EXIT_OTHER_FAILURE,
                                          [LIT_GATE_UNRESOLVED] = EXIT_CLEAN,
                                          [LIT_GATE_LOSS_TOLERATED] = EXIT_CLEAN,
                                          [LIT_GATE_OK] = EXIT_CLEAN};
    return statuses[gate];
}

void warn(const char *text)
{
    lit_complain("warning: %s", text);
}

void complain_of_test(const GError *error)
{
    if (error->domain != LIT_TEST_ERROR || error->code == LIT_TEST_ERROR_NOT_FOUND) {
        lit_complain("%s", error->message);
        return;
    }
    fflush(stdout);
    lit_print_lines(stderr, 0, error->message);
}

void warn_of_test(const LitAnalysis *analysis)
{
    g_auto(GStrv) warnings = lit_explain_warnings(analysis);
    for (char **warning = warnings; *warning; warning++)
        warn(*warning);
}

void print_record(json_t *record)
{
    lit_json_write(stdout, record);
    json_decref(record);
}

void print_records(json_t *array)
{
    for (size_t r = 0; r < json_array_size(array); r++)
        print_record(json_incref(json_array_get(array, r)));
    json_decref(array);
}

/* The man page and the bash completion are made from this text and from each command's. */
static void print_usage(FILE *stream)
{
    fputs("Usage: litmus COMMAND [OPTION...]\n\nTests OpenCL devices against the memory model.\n\nCommands:\n", stream);
    for (size_t c = 0; c < G_N_ELEMENTS(commands); c++)
        fprintf(stream, "  %-8s %s\n", commands[c]->name, commands[c]->summary);
    fputs("\nExamples:\n  litmus run --device 0\n  litmus check my.litmus\n  litmus learn 1\n\n"
          "'litmus help COMMAND' shows a command's options and examples, and 'litmus --version' the version.\n",
          stream);
}

static gboolean asks_for_help(const char *word)
{
    return g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, word);
}

/* Complains if there is none. */
static const Command *find_command(const char *word)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t c = 0; c < G_N_ELEMENTS(commands); c++) {
        if (strcmp(word, commands[c]->name) == 0)
            return commands[c];
        g_ptr_array_add(names, (char *)commands[c]->name);
    }
    g_ptr_array_add(names, "help");
    g_ptr_array_add(names, "--help");
    g_ptr_array_add(names, "--version");
    const char *otherwise = "'litmus --help' lists them";
    if (*word == '-')
        otherwise = "options follow the command, and 'litmus --help' lists the commands";
    else if (g_file_test(word, G_FILE_TEST_IS_REGULAR))
        otherwise = "put one such as 'check' or 'run' before the file";
    g_autofree char *advice = lit_suggestion(word, names, otherwise);
    lit_complain("there is no command '%s'; %s", word, advice);
    return NULL;
}

static ExitStatus dispatch(char **arguments)
{
    const char *word = arguments[0];
    if (!word) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(word, "--version") == 0) {
        puts("litmus " LIT_VERSION);
        return EXIT_CLEAN;
    }
    gboolean wants_help = asks_for_help(word);
    if (wants_help && (!arguments[1] || asks_for_help(arguments[1]))) {
        print_usage(stdout);
        return EXIT_CLEAN;
    }
    const Command *command = find_command(wants_help ? arguments[1] : word);
    if (!command)
        return EXIT_USAGE;
    return command->main(wants_help ? (char *[]){arguments[1], "--help", NULL} : arguments);
}

/* As after `| head`, which is no news to whoever typed it. */
static gboolean reader_has_left(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP));
}

static ExitStatus after_flushing(ExitStatus status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    if (!reader_has_left())
        lit_complain("cannot write to standard output");
    return status == EXIT_USAGE || status == EXIT_FORBIDDEN ? status : EXIT_TROUBLE;
}

/* On a terminal, the help of an option goes on in its own column. */
static void print_help_line(const char *line)
{
    const char *gap = g_str_has_prefix(line, "  -") ? strstr(line + 2, "  ") : NULL;
    int column = gap ? (int)(gap + strspn(gap, " ") - line) : 0;
    printf("%.*s", column, line);
    if (gap)
        lit_print_prose(column, line + column);
    else
        puts(line);
}

/* GLib would convert a command's help to the C locale's ASCII, and exit with 0 even if the text was lost. */
static void print_help(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && (line[1] || **line); line++)
        print_help_line(*line);
    if (after_flushing(EXIT_CLEAN) != EXIT_CLEAN)
        exit(EXIT_TROUBLE);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], LIT_WORKER_COMMAND) == 0)
        lit_worker_serve();
    /* A daemon may have left it ignored. Then no child can be waited for, and a driver's call of its linker fails. */
    signal(SIGCHLD, SIG_DFL);
    /* A closed standard stream would give its number to the result file or the worker's socket. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return EXIT_TROUBLE;
    if (argc == 3 && strcmp(argv[2], LIT_RELAY_COMMAND) == 0) {
        const char *trouble = lit_worker_relay();
        if (trouble)
            lit_complain("%s", trouble);
        return trouble ? EXIT_TROUBLE : EXIT_CLEAN;
    }
    /* A file past its size limit is then a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);
    g_set_print_handler(print_help);
    return (int)after_flushing(dispatch(argv + (argc > 0)));
}
