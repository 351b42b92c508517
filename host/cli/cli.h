/* cli.h: what the commands share. They alone print errors and choose the exit status. */
#pragma once

#include "device/info.h"
#include "generate/generate.h"
#include "model/analysis.h"
#include "record/result.h"
#include "suite/entry.h"

typedef enum { EXIT_CLEAN, EXIT_FORBIDDEN, EXIT_USAGE, EXIT_TROUBLE, EXIT_NOTHING_SHOWN } ExitStatus;

typedef struct {
    const char *name, *operands, *summary, *examples;
    ExitStatus (*main)(char **arguments); /* the first is the command's name */
} Command;

extern const Command command_check, command_devices, command_gen, command_list, command_run, command_show;
extern const Command command_advise, command_compare, command_explain, command_learn;
extern const Command command_diff, command_report, command_repro;

/* Prints "litmus: " and the message on standard error. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints a test's own error or warning, which starts with its position. */
void complain_of_test(const GError *error);
void warn_of_test(const LitAnalysis *analysis);

void print_record(json_t *record); /* takes it */
void print_records(json_t *array); /* takes it */

/* options.c. Each of these complains, and then returns FALSE or NULL. A NULL text leaves the value as it is. */
typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_HERD } Format;

/* Texts are taken as bytes, whatever the locale. */
#define TEXT_OPTION(name, target, help, placeholder)                                                                   \
    {                                                                                                                  \
        name, 0, 0, G_OPTION_ARG_FILENAME, target, help, placeholder                                                   \
    }
#define FLAG_OPTION(name, target, help)                                                                                \
    {                                                                                                                  \
        name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL                                                              \
    }
#define LIST_OPTION(name, target, help, placeholder)                                                                   \
    {                                                                                                                  \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, placeholder                                             \
    }
#define NARROWING_OPTIONS(choice)                                                                                      \
    LIST_OPTION("family", &(choice)->families, "Keep only this family; repeat it for several", "NAME"),                \
        LIST_OPTION("feature", &(choice)->features, "Keep only tests that use this word of 'list --coverage'", "WORD")
#define CHOICE_OPTIONS(choice)                                                                                         \
    TEXT_OPTION("suite", &(choice)->suite, "Add a built-in suite: core (the default without TEST) or full", "S"),      \
        NARROWING_OPTIONS(choice)
#define EXPECTATIONS_OPTION(target)                                                                                    \
    LIST_OPTION("expectations", target, "Known failures and errors: a file, or a folder of bugs; may be repeated",     \
                "PATH")
#define MODEL_OPTION(target)                                                                                           \
    TEXT_OPTION("model", target, "opencl (the default), opencl-scoped-sc, c11, rc11 or sc", "M")

/* Returns the operands. */
GStrv parse_options(const Command *command, char **arguments, const GOptionEntry *entries);
gboolean parse_choice(const char *option, const char *text, const char *const *names, int n_names, int *choice);
gboolean parse_format(const char *text, Format last, Format *format);
gboolean parse_rules(const char *model, const char *version, LitRules *rules);
gboolean parse_count(const char *option, const char *text, guint64 *count);
gboolean parse_time(const char *option, const char *text, gint64 *microseconds);
gboolean parse_suite(const char *text, LitSuite *suite);

/* The options that choose tests. */
typedef struct {
    char *suite;
    GStrv families, features;
} Choice;

void choice_clear(Choice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

/* LitEntry, some perhaps with errors. */
GPtrArray *select_tests(char *const *operands, const Choice *choice);
GPtrArray *select_one(char *operand); /* exactly one, and readable */
gboolean narrow_tests(GPtrArray *entries, const Choice *choice);

/* Complains of each entry with an error, and returns whether there was none. */
gboolean all_readable(const GPtrArray *entries);

/* devices.c */
#define DEFAULT_TIMEOUT (60 * G_TIME_SPAN_SECOND)
json_t *device_record(const LitDeviceInfo *device);
