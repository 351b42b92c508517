#include "report/repro.h"
#include "campaign/replay.h"
#include "cli/cli.h"
#include "cli/repro_folder.h"
#include "cli/repro_try.h"
#include "report/terminal/terminal.h"
#include "syntax/needs.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_SECONDS = 5,
    MOST_SECONDS = 300,
    SIGHTINGS_TO_WAIT_FOR = 20, /* at the run's rate */
    RELIABLE_LAUNCHES = 3,      /* with fewer, the next run of the small form could well show nothing */
    ANY_FORM = -1,
};

typedef struct {
    const char *folder;
    int form;
    gint64 time; /* of each try; 0 for the program's own */
    gboolean skips_trial;
} Request;

static const char *const form_sentences[LIT_REPRO_FORMS] = {
    "kernel.cl holds this test alone.",
    "kernel.cl is the whole program that failed, with any other tests that it held, since the code around a test "
    "changes how it is compiled.",
};

/* An edited file, or one from a release with another model, must not lead to a false accusation. */
static const char *why_not_forbidden(const LitAnalysis *analysis, const char *state)
{
    if (lit_analysis_is_racy(analysis))
        return "it has a data race, so every outcome is allowed";
    if (lit_analysis_is_incomplete(analysis) || analysis->states->len == 0)
        return "the checker cannot list its allowed outcomes";
    for (guint s = 0; s < analysis->states->len; s++)
        if (strcmp(((const LitState *)analysis->states->pdata[s])->text, state) == 0)
            return "the model allows the outcome that the file calls forbidden";
    return NULL;
}

static const char *obstacle_of(const LitReplay *replay, const char *state)
{
    const LitSubject *subject = replay->subject;
    const char *const obstacles[] = {subject->lack, subject->obstacle, why_not_forbidden(subject->analysis, state),
                                     lit_repro_obstacle(subject->entry->test)};
    for (size_t o = 0; o < G_N_ELEMENTS(obstacles); o++)
        if (obstacles[o])
            return obstacles[o];
    return NULL;
}

static GStrv list_caveats(const LitReplay *replay)
{
    g_autoptr(GStrvBuilder) caveats = g_strv_builder_new();
    if (replay->options.rules.model != lit_models)
        g_strv_builder_add(caveats, "the run was judged by another model than OpenCL's own, so a sound driver may "
                                    "show this outcome");
    if (replay->subject->unclaimed)
        g_strv_builder_add(caveats, "the test uses an order or a scope that the device does not claim");
    return g_strv_builder_end(caveats);
}

static int seconds_to_look(const LitSavedTest *failure)
{
    double seconds = json_number_value(json_object_get(failure->record, "seconds"));
    double wait = SIGHTINGS_TO_WAIT_FOR * seconds / (double)MAX(failure->failing_launches, 1);
    return (int)CLAMP(ceil(wait), FEWEST_SECONDS, MOST_SECONDS);
}

static LitRepro describe(const LitReplay *replay, const LitFailingLaunch *launch, GPtrArray *allowed)
{
    const LitSubject *subject = replay->subject;
    for (guint s = 0; s < subject->analysis->states->len; s++)
        g_ptr_array_add(allowed, ((LitState *)subject->analysis->states->pdata[s])->values);
    return (LitRepro){replay->source,
                      replay->casting.test,
                      replay->options.target,
                      launch->settings,
                      launch->sizing,
                      allowed,
                      replay->options.rules.model->name,
                      replay->device.name,
                      replay->device.platform,
                      replay->device.driver,
                      replay->device.language,
                      replay->options.build_options,
                      lit_test_needs(subject->entry->test) & ~subject->unclaimed,
                      subject->unclaimed != 0,
                      seconds_to_look(replay->failure)};
}

static void tell(GString *account, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void tell(GString *account, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(account, "%s\n", line);
    lit_print_prose(0, line);
    fflush(stdout);
}

/* Returns the launches that showed a forbidden outcome, or -1 if it was not tried. */
static gint64 try_form(const Request *request, const LitRepro *repro, LitReproForm form, GString *account)
{
    ReproTrial trial =
        repro_try(repro, form, request->time ? (double)request->time / G_TIME_SPAN_SECOND : repro->seconds);
    tell(account, "The %s form was %s: %s.", lit_repro_form_names[form], trial.was_tried ? "tried" : "not tried",
         trial.words);
    g_free(trial.words);
    return trial.was_tried ? (gint64)trial.failing_launches : -1;
}

static LitReproForm choose_form(const Request *request, const LitRepro *repro, GString *account)
{
    LitReproForm form = request->form == ANY_FORM ? LIT_REPRO_SMALL : (LitReproForm)request->form;
    if (request->skips_trial)
        tell(account, "The %s form was not tried.", lit_repro_form_names[form]);
    gint64 seen = request->skips_trial ? -1 : try_form(request, repro, form, account);
    if (request->form == ANY_FORM && seen >= 0 && seen < RELIABLE_LAUNCHES) {
        gint64 by_original = try_form(request, repro, LIT_REPRO_ORIGINAL, account);
        form = seen == 0 || by_original > seen ? LIT_REPRO_ORIGINAL : LIT_REPRO_SMALL;
        seen = MAX(seen, by_original);
    }
    if (seen == 0)
        tell(account, "The failure was NOT reproduced. It may be rare, or the driver may have changed.");
    if (seen < 0 && form == LIT_REPRO_SMALL)
        tell(account, "If it shows nothing, 'litmus repro --form original' writes the very program that failed.");
    return form;
}

static ExitStatus write_reproducer(const Request *request, const LitReplay *replay)
{
    const LitFailingLaunch *launch = &g_array_index(replay->launches, LitFailingLaunch, 0);
    const char *obstacle = obstacle_of(replay, launch->state);
    g_autoptr(GError) error = NULL;
    g_autoptr(LitStory) story = obstacle ? NULL : lit_story_new(replay->subject->analysis, launch->state, &error);
    if (!story) {
        complain("cannot write a reproducer of '%s': %s", replay->failure->name, obstacle ? obstacle : error->message);
        return EXIT_USAGE;
    }
    g_auto(GStrv) caveats = list_caveats(replay);
    for (char **caveat = caveats; *caveat; caveat++)
        complain("warning: %s", *caveat);

    g_autoptr(GPtrArray) allowed = g_ptr_array_new();
    LitRepro repro = describe(replay, launch, allowed);
    g_autoptr(GString) account = g_string_new(NULL);
    LitReproForm form = choose_form(request, &repro, account);
    if (form == LIT_REPRO_ORIGINAL && replay->warning)
        tell(account, "But %s.", replay->warning);
    g_autofree char *program = lit_repro_program(&repro, form);
    g_autofree char *kernel = lit_repro_kernel(&repro, form);
    g_autofree char *note = lit_repro_note(
        &(LitReproNote){replay->failure, story, form_sentences[form], account->str, caveats, repro.seconds});
    if (!repro_folder_write(request->folder, (const char *[]){program, kernel, note}, &error)) {
        complain("%s", error->message);
        return EXIT_TROUBLE;
    }
    lit_print_paragraph(0, "Wrote the %s form to '%s'. In that folder, run: cc repro.c -lOpenCL && ./a.out",
                        lit_repro_form_names[form], request->folder);
    return EXIT_CLEAN;
}

static ExitStatus reproduce(const Request *request, const char *path, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitResultFile) file = lit_result_file_read(path, &error);
    if (file && file->warning)
        complain("warning: %s", file->warning);
    const LitSavedTest *failure = file ? lit_result_file_named(file, name, &error) : NULL;
    g_autoptr(LitReplay) replay = failure ? lit_replay_new(file, failure, NULL, &error) : NULL;
    if (replay && repro_folder_is_free(request->folder, &error))
        return write_reproducer(request, replay);
    complain("%s", error->message);
    return EXIT_USAGE;
}

static ExitStatus repro_main(char **arguments)
{
    g_autofree char *folder = NULL;
    g_autofree char *form = NULL;
    g_autofree char *time = NULL;
    Request request = {.form = ANY_FORM};
    const GOptionEntry options[] = {
        TEXT_OPTION("output", &folder, "The folder to write to", "DIR"),
        TEXT_OPTION("form", &form, "small or original; by default, small unless it shows nothing", "F"),
        TEXT_OPTION("time", &time, "How long to try each form; by default, as the failure's rate suggests", "T"),
        FLAG_OPTION("no-try", &request.skips_trial, "Write the folder without building or running anything"),
        {NULL},
    };
    g_auto(GStrv) operands = parse_options(&command_repro, arguments, options);
    if (!operands || !parse_choice("form", form, lit_repro_form_names, LIT_REPRO_FORMS, &request.form) ||
        !parse_time("time", time, &request.time))
        return EXIT_USAGE;
    if (g_strv_length(operands) != 2 || !folder || !*folder) {
        complain("repro takes a result file, a test that failed and a folder, as in "
                 "'litmus repro night.jsonl SB+sc --output bug'");
        return EXIT_USAGE;
    }
    request.folder = folder;
    return reproduce(&request, operands[0], operands[1]);
}

const Command command_repro = {
    "repro",
    "RESULTS NAME",
    "Write a stand-alone reproducer of a failure, for a bug tracker",
    "Examples:\n  litmus repro night.jsonl SB+sc --output bug\n"
    "  litmus repro night.jsonl 3f9a01c2 --output bug --form original --time 1m\n",
    repro_main,
};
