#include "repro/reproduce.h"

#include "campaign/replay.h"
#include "syntax/needs.h"
#include "text/text.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_SECONDS = 5,
    MOST_SECONDS = 300,
    SIGHTINGS_TO_WAIT_FOR = 20, /* at the run's rate */
    RELIABLE_LAUNCHES = 3,      /* with fewer, the next run of the small form could well show nothing */
};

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
    const char *const obstacles[] = {subject->result->lack, subject->obstacle,
                                     why_not_forbidden(subject->analysis, state),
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

static LitRepro describe(const LitReplay *replay, const LitFailingLaunch *launch)
{
    const LitSubject *subject = replay->subject;
    const LitResult *failure = replay->failure;
    double wait = SIGHTINGS_TO_WAIT_FOR * failure->seconds / (double)MAX(failure->failing_launches, 1);
    return (LitRepro){.source = replay->source,
                      .compiled = replay->loaded.test,
                      .target = replay->options.target,
                      .settings = launch->settings,
                      .sizing = launch->sizing,
                      .analysis = subject->analysis,
                      .device = &replay->device,
                      .build_options = replay->options.build_options,
                      .needs = lit_test_needs(subject->entry->test) & ~subject->unclaimed,
                      .is_unclaimed = subject->unclaimed != 0,
                      .seconds = (int)CLAMP(ceil(wait), FEWEST_SECONDS, MOST_SECONDS)};
}

G_GNUC_PRINTF(3, 4) static void tell(const LitReproRequest *request, GString *account, const char *format, ...)
{
    LIT_FORMAT_INTO(line, format);
    g_string_append_printf(account, "%s\n", line);
    request->say(line);
}

/* Returns the launches that showed a forbidden outcome, or -1 if it was not tried. */
static gint64 try_form(const LitReproRequest *request, const LitRepro *repro, LitReproForm form, GString *account)
{
    LitReproTry attempt =
        lit_repro_try(repro, form, request->time ? (double)request->time / G_TIME_SPAN_SECOND : repro->seconds);
    tell(request, account, "The %s form was %s: %s.", lit_repro_form_names[form],
         attempt.was_tried ? "tried" : "not tried", attempt.words);
    g_free(attempt.words);
    return attempt.was_tried ? (gint64)attempt.failing_launches : -1;
}

static LitReproForm choose_form(const LitReproRequest *request, const LitRepro *repro, GString *account)
{
    LitReproForm form = request->form == LIT_REPRO_FORMS ? LIT_REPRO_SMALL : request->form;
    if (request->skips_try)
        tell(request, account, "The %s form was not tried.", lit_repro_form_names[form]);
    gint64 seen = request->skips_try ? -1 : try_form(request, repro, form, account);
    if (request->form == LIT_REPRO_FORMS && seen >= 0 && seen < RELIABLE_LAUNCHES) {
        gint64 by_original = try_form(request, repro, LIT_REPRO_ORIGINAL, account);
        form = seen == 0 || by_original > seen ? LIT_REPRO_ORIGINAL : LIT_REPRO_SMALL;
        seen = MAX(seen, by_original);
    }
    if (seen == 0)
        tell(request, account, "The failure was NOT reproduced. It may be rare, or the driver may have changed.");
    if (seen < 0 && form == LIT_REPRO_SMALL)
        tell(request, account,
             "If it shows nothing, 'litmus repro --form original' writes the very program that failed.");
    return form;
}

static gboolean write_reproducer(const LitReproRequest *request, const LitReplay *replay, GError **error)
{
    const LitFailingLaunch *launch = &g_array_index(replay->launches, LitFailingLaunch, 0);
    const char *obstacle = obstacle_of(replay, launch->state);
    g_autoptr(GError) cause = NULL;
    g_autoptr(LitStory) story = obstacle ? NULL : lit_story_new(replay->subject->analysis, launch->state, &cause);
    if (!story)
        return LIT_REFUSE(error, UNFIT, "cannot write a reproducer of '%s': %s", replay->failure->name,
                          obstacle ? obstacle : cause->message);
    g_auto(GStrv) caveats = list_caveats(replay);
    for (char **caveat = caveats; *caveat; caveat++)
        request->warn(*caveat);

    LitRepro repro = describe(replay, launch);
    g_autoptr(GString) account = g_string_new(NULL);
    LitReproForm form = choose_form(request, &repro, account);
    if (form == LIT_REPRO_ORIGINAL && replay->warning)
        tell(request, account, "But %s.", replay->warning);
    g_autofree char *program = lit_repro_program(&repro, form);
    g_autofree char *kernel = lit_repro_kernel(&repro, form);
    g_autofree char *note = lit_repro_note(&(LitReproNote){.failure = replay->failure,
                                                           .story = story,
                                                           .form = form_sentences[form],
                                                           .tries = account->str,
                                                           .caveats = caveats,
                                                           .seconds = repro.seconds});
    if (!lit_repro_folder_write(request->folder, (const char *[]){program, kernel, note}, error))
        return FALSE;
    tell(request, account, "Wrote the %s form to '%s'. In that folder, run: cc repro.c -lOpenCL && ./a.out",
         lit_repro_form_names[form], request->folder);
    return TRUE;
}

gboolean lit_reproduce(const LitReproRequest *request, const char *path, const char *name, GError **error)
{
    g_autoptr(LitResultFile) file = lit_result_file_read(path, error);
    if (file && file->warning)
        request->warn(file->warning);
    const LitResult *failure = file ? lit_result_file_named(file, name, error) : NULL;
    g_autoptr(LitReplay) replay = failure ? lit_replay_new(file, failure, NULL, error) : NULL;
    return replay && lit_repro_folder_is_free(request->folder, error) && write_reproducer(request, replay, error);
}
