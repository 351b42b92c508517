/* cli.h: what the commands share. They alone choose the exit status. */
#pragma once

#include "campaign/runner.h"
#include "clfile/clfile.h"
#include "generate/generate.h"
#include "report/terminal/run_view.h"
#include "report/terminal/terminal.h"
#include "review/review.h"
#include "suite/entry.h"

typedef enum {
    EXIT_CLEAN,
    EXIT_FORBIDDEN,
    EXIT_USAGE,
    EXIT_TROUBLE,
    EXIT_NOTHING_SHOWN,
    EXIT_OTHER_FAILURE
} ExitStatus;

typedef struct {
    const char *name, *operands, *summary, *examples;
    ExitStatus (*main)(char **arguments); /* the first is the command's name */
} Command;

extern const Command command_check, command_devices, command_gen, command_list, command_run, command_show;
extern const Command command_advise, command_compare, command_explain, command_learn, command_exercise, command_grade;
extern const Command command_diff, command_report, command_repro, command_hunt, command_reduce, command_audit;

/* Each complains, and is what a command or a parser of options then returns. */
#define bad_usage(...) (lit_complain(__VA_ARGS__), EXIT_USAGE)
#define reject(...) (lit_complain(__VA_ARGS__), FALSE)

/* Complains, and gives the status for a command that could not start. */
ExitStatus refuse(const GError *error);
ExitStatus status_of(LitGate gate);
void warn(const char *text);

/* Prints a test's own error or warning, which starts with its position. */
void complain_of_test(const GError *error);
void warn_of_test(const LitAnalysis *analysis);

void print_record(json_t *record); /* takes it */
void print_records(json_t *array); /* takes it */

/* options.c. Each of these complains, and then returns FALSE or NULL. A NULL text leaves the value as it is. */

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
    LIST_OPTION("family", &(choice)->families,                                                                         \
                "Keep only this family of tests, as 'litmus list' heads them; repeat it for several", "NAME"),         \
        LIST_OPTION("feature", &(choice)->features,                                                                    \
                    "Keep only tests that use this feature; 'litmus list --coverage' names them", "WORD")
#define CHOICE_OPTIONS(choice)                                                                                         \
    TEXT_OPTION("suite", &(choice)->suite, "Add a built-in suite: core (the default without TEST) or full", "S"),      \
        NARROWING_OPTIONS(choice)
#define EXPECTATIONS_OPTION(target)                                                                                    \
    LIST_OPTION(                                                                                                       \
        "expectations", target,                                                                                        \
        "Accept the failures and errors listed in this file, or in a folder such as results/bugs; may be repeated",    \
        "PATH")
#define STRICT_OPTION(rules)                                                                                           \
    FLAG_OPTION(                                                                                                       \
        "strict", &(rules)->is_strict,                                                                                 \
        "Also fail on old failures that --expectations does not list, and if most earlier passes are lost or weaker")
#define DETAILS_OPTION(target)                                                                                         \
    FLAG_OPTION("details", target,                                                                                     \
                "Also list each family of tests, and every reason for a skip, an error or an inconclusive test")
#define MODEL_OPTION(target)                                                                                           \
    TEXT_OPTION("model", target, "The memory model: opencl (the default), opencl-scoped-sc, c11, rc11 or sc", "M")

/* Returns the operands. */
GStrv parse_options(const Command *command, char **arguments, const GOptionEntry *entries);
gboolean parse_choice(const char *option, const char *text, const char *const *names, int n_names, int *choice);
gboolean parse_format(const char *text, LitFormat last, LitFormat *format);
gboolean parse_rules(const char *model, const char *version, LitRules *rules);
gboolean parse_count(const char *option, const char *text, guint64 *count);
gboolean parse_time(const char *option, const char *text, gint64 *microseconds);
gboolean parse_suite(const char *text, LitSuite *suite);

/* The formats of a command that can draw its answer. */
typedef enum { AS_TEXT, AS_JSON, AS_SVG, AS_SLIDE, FORMS } Form;
#define FORM_OPTION(target)                                                                                            \
    TEXT_OPTION("format", target, "text, json, svg or slide (an SVG in 16:9 with no prose)", "F")
gboolean parse_form(const char *text, Form *form);

gboolean parse_via(const char *text);
gboolean suits_details(gboolean is_detailed, gboolean is_text);

#define VIA_OPTION(target)                                                                                             \
    TEXT_OPTION("via", target, "Use a device of another machine, where this starts litmus, such as 'ssh lab3 litmus'", \
                "COMMAND")
#define DEVICE_WORDS "an index, part of a name, or sim[:PROFILE]"

/* For an optional --device, without which the runner is NULL. The rules take the device's OpenCL version unless the
 * user gave a `version`. Returns EXIT_CLEAN, or complains. */
ExitStatus follow_device(LitRunner *runner, const char *version, LitRules *rules, const LitDeviceInfo **device);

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

/* The options that describe a launch of a .cl file. */
typedef struct {
    char *kernel, *groups, *local, *sub_group, *standard;
    GStrv arguments, defines, include_folders;
} KernelChoice;

#define KERNEL_OPTIONS(choice)                                                                                         \
    TEXT_OPTION("kernel", &(choice)->kernel, "The kernel, if a .cl file has several", "K"),                            \
        TEXT_OPTION("groups", &(choice)->groups, "The number of work-groups: N or X,Y[,Z]", "G"),                      \
        TEXT_OPTION("local", &(choice)->local, "The size of a work-group: N or X,Y[,Z]", "L"),                         \
        TEXT_OPTION("sub-group-size", &(choice)->sub_group, "For a kernel that uses sub-groups", "N"),                 \
        LIST_OPTION("arg", &(choice)->arguments, "An argument: n=8, 'part[4]' (zeroed) or 'in={1,2,3}'", "A"),         \
        {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &(choice)->defines, "Define a macro", "NAME[=V]"},             \
        {"include-dir", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &(choice)->include_folders, "Seek headers here", "DIR"},  \
        TEXT_OPTION("cl-std", &(choice)->standard, "OpenCL C: 1.2, 2.0 or 3.0; by default the newest that compiles",   \
                    "V")

void kernel_choice_clear(KernelChoice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelChoice, kernel_choice_clear)

/* Says whether the operands name a .cl file, and if so fills in `options`, which point into the choice. Complains and
 * returns FALSE if the file has company or lacks a size, or if there are such options and no file. */
gboolean parse_kernel_choice(char *const *operands, const KernelChoice *choice, gboolean *is_kernel,
                             LitClfileOptions *options);

/* Compiles, lifts and analyses a .cl file. The caller owns `*lifted`, which may be set though this fails. */
LitAnalysis *analyse_kernel(const char *path, const LitClfileOptions *options, LitRules rules, LitLifted **lifted,
                            GError **error);

/* Prints the record of a command that could not take a file. */
void print_error_record(const char *type, const char *file, const GError *error);

/* Complains of an error of clfile.h, and gives the status. */
ExitStatus refuse_kernel(const GError *error);

#define DEFAULT_TIMEOUT (60 * G_TIME_SPAN_SECOND)

/* report.c: prints the warnings, and complains of a failure. */
LitReview *read_review(const LitReviewPaths *paths, LitGateRules rules);
