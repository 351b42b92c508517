#include "repro/reproduce.h"

#include "campaign/replay.h"
#include "explain/caveats.h"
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
    "kernel.cl holds no harness: a thread of the test is a kernel, in which each work-item writes to memory of its "
    "own.",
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

static const char *why_not_broken(const LitReplay *replay)
{
    return lit_error_shows_outside(replay->failure) || replay->subject->entry->test->is_direct
               ? NULL
               : "only the harness's own checks tell this error; 'litmus run --replay' repeats it";
}

static const char *obstacle_of(const LitReplay *replay, LitReproForm form, const char *state)
{
    const LitSubject *subject = replay->subject;
    gboolean may_be_bare = !state && (form == LIT_REPRO_BARE || form == LIT_REPRO_FORMS);
    const char *const obstacles[] = {
        subject->result->lack,
        subject->obstacle,
        state ? why_not_forbidden(subject->analysis, state) : why_not_broken(replay),
        subject->can_run ? NULL : "the checker cannot vouch that its direct kernel ends",
        form == LIT_REPRO_BARE && subject->entry->test->is_direct ? "a direct test has no harness, and so no bare form"
                                                                  : NULL,
        state && form == LIT_REPRO_BARE ? "the bare form runs no threads together, so it shows only errors" : NULL,
        may_be_bare ? NULL : lit_repro_obstacle(subject->entry->test)};
    for (size_t o = 0; o < G_N_ELEMENTS(obstacles); o++)
        if (obstacles[o])
            return obstacles[o];
    return NULL;
}

static GStrv list_caveats(const LitReplay *replay)
{
    g_autoptr(GStrvBuilder) caveats = g_strv_builder_new();
    if (replay->device.is_simulated)
        g_strv_builder_add(caveats, LIT_SIMULATED_CLAUSE);
    if (!replay->error.kind && replay->options.rules.model != lit_models)
        g_strv_builder_add(caveats, "the run was judged by another model than OpenCL's own, so a sound driver may "
                                    "show this outcome");
    g_autofree char *of_scope = replay->error.kind ? NULL : lit_explain_failure_caveat(replay->subject->analysis);
    if (of_scope)
        g_strv_builder_add(caveats, of_scope);
    if (replay->subject->unclaimed)
        g_strv_builder_add(caveats, "the test uses an order or a scope that the device does not claim");
    if (replay->error.kind == LIT_BREAK_HANG)
        g_strv_builder_add(caveats, "a driver that is only slower than the run's timeout looks hung too");
    if (replay->failure->run->device->via)
        g_strv_builder_add(caveats, "the run reached its device by --via, but litmus tries a reproducer only on the "
                                    "machine where it is written");
    if (lit_run_caveat(replay->failure->run))
        g_strv_builder_add(caveats, lit_run_caveat(replay->failure->run));
    return g_strv_builder_end(caveats);
}

static LitRepro describe(const LitReplay *replay, const LitFailingLaunch *launch)
{
    const LitSubject *subject = replay->subject;
    const LitResult *failure = replay->failure;
    double wait = SIGHTINGS_TO_WAIT_FOR * failure->seconds / (double)MAX(failure->failing_launches, 1);
    /* A build that has ended well will not fail in a later launch. */
    int seconds = replay->error.is_in_build ? 0 : (int)CLAMP(ceil(wait), FEWEST_SECONDS, MOST_SECONDS);
    return (LitRepro){.source = replay->source,
                      .compiled = replay->loaded.test,
                      .target = replay->options.target,
                      .settings = launch->settings,
                      .sizing = launch->sizing,
                      .broken = replay->error.kind ? failure : NULL,
                      .bare_threads = LIT_ALL_THREADS,
                      .analysis = subject->analysis,
                      .device = &replay->device,
                      .compile = replay->options.compile,
                      .build_options = replay->options.build_options,
                      .needs = lit_test_needs(subject->entry->test) & ~subject->unclaimed,
                      .is_unclaimed = subject->unclaimed != 0,
                      .seconds = seconds};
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

/* Most errors of a compiler need only one thread's code. */
static void keep_one_thread(const LitReproRequest *request, LitRepro *repro, GString *account)
{
    const LitTest *test = repro->compiled.test;
    for (int t = 0; t < test->n_threads && test->n_threads - lit_test_hosts(test) > 1; t++) {
        if (test->threads[t]->on_host)
            continue;
        repro->bare_threads = LIT_THREAD(t);
        LitReproTry attempt = lit_repro_try(repro, LIT_REPRO_BARE, 0);
        g_free(attempt.words);
        if (attempt.failing_launches) {
            tell(request, account, "The thread P%d shows it alone, so the others are left out.", t);
            return;
        }
    }
    repro->bare_threads = LIT_ALL_THREADS;
}

static LitReproForm choose_error_form(const LitReproRequest *request, LitRepro *repro, GString *account)
{
    static const LitReproForm by_size[] = {LIT_REPRO_BARE, LIT_REPRO_SMALL, LIT_REPRO_ORIGINAL};
    gboolean is_given = request->form != LIT_REPRO_FORMS;
    size_t first = repro->compiled.direct_kernel ? 1 : 0;
    size_t n_forms = is_given || lit_repro_obstacle(repro->compiled.test) ? 1 : G_N_ELEMENTS(by_size) - first;
    const LitReproForm *forms = is_given ? &request->form : by_size + first;
    gint64 seen = -1;
    size_t f = 0;
    while (!request->skips_try && (seen = try_form(request, repro, forms[f], account)) == 0 && f + 1 < n_forms)
        f++;
    /* One launch is unlikely to show what came after others had gone well. */
    if (seen < 0 && repro->broken->launches)
        f = n_forms - 1;
    if (request->skips_try)
        tell(request, account, "The %s form was not tried.", lit_repro_form_names[forms[f]]);

    if (seen > 0 && forms[f] == LIT_REPRO_BARE)
        keep_one_thread(request, repro, account);
    else if (seen > 0 && f > 0 && !first)
        tell(request, account,
             "The bare kernel does not show the error, so this one has litmus's own code around the test.");
    else if (seen == 0)
        tell(request, account, "The error was NOT reproduced. It may be rare, or the driver may have changed.");
    else if (seen < 0 && forms[f] != LIT_REPRO_ORIGINAL)
        tell(request, account,
             "If it shows nothing, 'litmus repro --form original' writes the very program that failed.");
    return forms[f];
}

static gboolean write_reproducer(const LitReproRequest *request, const LitReplay *replay, GError **error)
{
    const LitFailingLaunch *launch = &g_array_index(replay->launches, LitFailingLaunch, 0);
    const char *obstacle = obstacle_of(replay, request->form, launch->state);
    g_autoptr(GError) cause = NULL;
    g_autoptr(LitStory) story =
        obstacle || !launch->state ? NULL : lit_story_new(replay->subject->analysis, launch->state, &cause);
    if (obstacle || cause)
        return LIT_REFUSE(error, UNFIT, "cannot write a reproducer of '%s': %s", replay->failure->name,
                          obstacle ? obstacle : cause->message);
    g_auto(GStrv) caveats = list_caveats(replay);
    for (char **caveat = caveats; *caveat; caveat++)
        request->warn(*caveat);

    LitRepro repro = describe(replay, launch);
    g_autoptr(GString) account = g_string_new(NULL);
    LitReproForm form =
        repro.broken ? choose_error_form(request, &repro, account) : choose_form(request, &repro, account);
    if (form == LIT_REPRO_ORIGINAL && replay->warning)
        tell(request, account, "But %s.", replay->warning);
    g_autofree char *program = lit_repro_program(&repro, form);
    g_autofree char *kernel = lit_repro_kernel(&repro, form);
    g_autofree char *note = lit_repro_note(&(LitReproNote){.failure = replay->failure,
                                                           .test = repro.compiled.test,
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
    if (failure && failure->run->is_audit)
        return lit_reproduce_audited(request, failure, error);
    g_autoptr(LitReplay) replay = failure ? lit_replay_new(file, failure, NULL, error) : NULL;
    return replay && lit_repro_folder_is_free(request->folder, error) && write_reproducer(request, replay, error);
}
