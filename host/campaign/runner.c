#include "campaign/runner.h"

#include "campaign/checks.h"
#include "campaign/device_choice.h"
#include "campaign/never_lines.h"
#include "campaign/passes.h"
#include "campaign/rerun.h"
#include "campaign/resume.h"
#include "campaign/signals.h"

#include <string.h>

/* Long enough for the tuner to find a weak outcome, and short enough for someone who is watching. */
static const gint64 time_per_try = 400 * G_TIME_SPAN_MILLISECOND;

/* A bug that shows in one of ten thousand instances does so within a second, even on a busy machine. */
static const gint64 time_per_search = 5 * G_TIME_SPAN_SECOND;
enum { FAILURES_PER_SEARCH = 5 };

/* Instances. A simulated GPU is slow, but shows a weak outcome in one of a hundred. */
enum { SIMULATED_TRY = 10000 };

struct LitRunner {
    LitWorker *worker, *second; /* which only builds beside the first */
    LitTuner *tuner;            /* made for the first run, so that each try starts from the best settings of the last */
    LitSizer sizer;             /* likewise */
    gint64 timeout;
    const char *wanted;
    gboolean has_device;
    LitDeviceInfo device;
};

static gboolean may_go_on(GError **error)
{
    if (lit_stop)
        lit_run_error_set(error, LIT_RUN_ERROR_INTERRUPTED, "interrupted", NULL);
    return !lit_stop;
}

LitRunner *lit_runner_new(const char *device, const char *via, gint64 timeout)
{
    LitRunner runner = {.worker = lit_worker_new(via, timeout, &lit_stop),
                        .second = lit_worker_new(via, timeout, &lit_stop),
                        .timeout = timeout,
                        .wanted = device};
    return g_memdup2(&runner, sizeof runner);
}

void lit_runner_restart(LitRunner *runner)
{
    lit_worker_stop(runner->worker);
    lit_worker_stop(runner->second);
}

void lit_runner_free(LitRunner *runner)
{
    g_clear_pointer(&runner->tuner, lit_tuner_free);
    lit_worker_free(runner->worker);
    lit_worker_free(runner->second);
    g_free(runner);
}

const LitDeviceInfo *lit_runner_device(LitRunner *runner, GError **error)
{
    G_GNUC_UNUSED g_auto(LitSignals) signals = lit_signals_catch();
    if (!runner->has_device)
        runner->has_device = lit_choose_device(runner->worker, runner->wanted, &runner->device, error);
    return runner->has_device && may_go_on(error) ? &runner->device : NULL;
}

gboolean lit_runner_prepare(LitRunner *runner, LitRunRequest *request, GError **error)
{
    LitRunOptions *options = &request->options;
    const LitDeviceInfo *device = options->device = lit_runner_device(runner, error);
    if (!device || !lit_worker_has_path(runner->worker, device, options->compile, options->build_options, error))
        return FALSE;
    LitLayout own_layout = device->is_cpu ? LIT_LAYOUT_CPU : LIT_LAYOUT_GPU;
    options->target = lit_device_target(device, request->layout == LIT_LAYOUTS ? own_layout : request->layout);
    options->rules.version = request->follows_version ? lit_device_version(device) : options->rules.version;
    if (!runner->tuner) {
        runner->tuner = lit_tuner_new(&options->target, &options->fixed);
        runner->sizer = lit_sizer_start(runner->timeout, device->is_cpu);
    }
    return TRUE;
}

gboolean lit_runner_takes_options(LitRunner *runner, const LitRunOptions *options, GError **error)
{
    LitBuild trial = {.source = lit_least_kernel,
                      .compile = options->compile,
                      .language = options->device->language,
                      .options = options->build_options};
    if (!options->build_options || lit_worker_build(runner->worker, options->device, trial, error))
        return TRUE;
    if (!lit_is_link_error((*error)->code))
        g_prefix_error(error, "cannot use these --build-options: ");
    return FALSE;
}

void lit_runner_sample(LitRunner *runner, LitJournal *whole, LitRunOptions options, const GPtrArray *subjects,
                       gboolean counts)
{
    LitRunRequest request = {.options = options};
    request.options.is_one_pass = TRUE;
    g_auto(LitJournal) part = {0};
    lit_journal_begin_sample(&part, whole, &request, subjects, counts);
    /* What is too large for a shortened timeout need not be for the whole one. */
    LitSizer hasty = runner->sizer;
    hasty.timeout = MIN(hasty.timeout, options.build_limit);
    lit_run_passes(
        &part, (LitRig){runner->worker, runner->second, runner->tuner, options.build_limit ? &hasty : &runner->sizer});
}

/* Returns the subjects, with their results. Without a view, `error` tells of a dead link all the same. */
static GPtrArray *run_tests(LitRunner *runner, LitRunRequest request, const GPtrArray *entries, LitGate *gate,
                            GError **error)
{
    G_GNUC_UNUSED g_auto(LitSignals) signals = lit_signals_catch();
    if (!lit_runner_prepare(runner, &request, error))
        return NULL;
    g_autoptr(GPtrArray) subjects = lit_check_tests(&request, entries, error);
    if (subjects && request.resumes && g_file_test(request.output, G_FILE_TEST_IS_REGULAR))
        lit_seek_controls((LitSubject **)subjects->pdata, subjects->len, &request.options);
    g_auto(LitJournal) journal = {.request = &request, .subjects = subjects};
    if (!subjects || !may_go_on(error) || !lit_journal_open(&journal, entries, error))
        return NULL;
    lit_warn_of_never_lines(&journal, entries);
    if (request.resumes && !lit_resume(&journal, NULL, error))
        return NULL;
    if (!subjects->len)
        lit_note(&request, "shard %u/%u holds none of the selected tests", request.shard.index, request.shard.count);
    if (!request.resumes)
        lit_journal_begin(&journal);
    lit_run_passes(&journal, (LitRig){runner->worker, runner->second, runner->tuner, &runner->sizer});
    lit_journal_end(&journal);
    *gate = journal.gate;
    if (journal.dead_link && !request.view)
        g_propagate_error(error, g_steal_pointer(&journal.dead_link));
    return g_steal_pointer(&subjects);
}

gboolean lit_runner_run(LitRunner *runner, LitRunRequest request, const GPtrArray *entries, LitGate *gate,
                        GError **error)
{
    g_autoptr(GPtrArray) subjects = run_tests(runner, request, entries, gate, error);
    return subjects != NULL;
}

static LitResult *run_briefly(LitRunner *runner, const LitEntry *entry, LitRules rules, gboolean seeks_bug,
                              GError **error)
{
    gboolean is_simulated = runner->has_device && runner->device.is_simulated;
    LitRunRequest request = {.options = {.rules = rules,
                                         .iterations = is_simulated ? SIMULATED_TRY : 0,
                                         .time_per_test = is_simulated ? 0
                                                          : seeks_bug  ? time_per_search
                                                                       : time_per_try,
                                         .enough_failures = seeks_bug ? FAILURES_PER_SEARCH : 0,
                                         .seed = g_random_int()},
                             .layout = LIT_LAYOUTS,
                             .shard = {.index = 1, .count = 1}};
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_ptr_array_add(entries, (gpointer)entry);
    g_autoptr(GPtrArray) subjects = run_tests(runner, request, entries, &(LitGate){0}, error);
    const LitResult *result = subjects ? ((const LitSubject *)subjects->pdata[0])->result : NULL;
    return result && ((!*error && may_go_on(error)) || result->forbidden) ? lit_record_ref(result) : NULL;
}

LitResult *lit_runner_try(LitRunner *runner, const LitEntry *entry, LitRules rules, GError **error)
{
    return run_briefly(runner, entry, rules, FALSE, error);
}

LitResult *lit_runner_seek_bug(LitRunner *runner, const LitEntry *entry, LitRules rules, GError **error)
{
    return run_briefly(runner, entry, rules, TRUE, error);
}

LitTrace *lit_runner_trace(LitRunner *runner, const LitAnalysis *analysis, const char *outcome, GError **error)
{
    const LitDeviceInfo *device = lit_runner_device(runner, error);
    G_GNUC_UNUSED g_auto(LitSignals) signals = lit_signals_catch();
    return device ? lit_trace_new(runner->worker, device, analysis, outcome, error) : NULL;
}

static gboolean run_replay(LitRunner *runner, LitRunRequest request, LitReplay *replay, LitGate *gate, GError **error)
{
    replay->options.iterations = request.options.iterations;
    replay->options.time_per_test = request.options.time_per_test;
    replay->options.deadline = request.options.deadline;
    if (request.options.build_options)
        replay->options.build_options = request.options.build_options;
    request.options = replay->options;
    if (!lit_worker_has_path(runner->worker, &replay->device, request.options.compile, request.options.build_options,
                             error))
        return FALSE;

    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_add(entries, (gpointer)replay->subject->entry);
    g_ptr_array_add(subjects, replay->subject);
    g_auto(LitJournal) journal = {.request = &request, .subjects = subjects};
    if (!lit_journal_open(&journal, entries, error))
        return FALSE;
    const LitDeviceRecord *then = replay->failure->run->device;
    if (!lit_is_same_name(then->name, replay->device.name) || !lit_is_same_name(then->driver, replay->device.driver))
        lit_note(&request, "the failure was on '%s', driver '%s'; this is '%s', driver '%s'", then->name, then->driver,
                 replay->device.name, replay->device.driver);
    if (then->via && then->host && !lit_worker_is_remote(runner->worker))
        lit_note(&request, "the failure was on the machine '%s'; without --via, this replay is on this one",
                 then->host);
    if (replay->warning)
        lit_note(&request, "warning: %s", replay->warning);
    if (replay->error.kind == LIT_BREAK_HANG && !request.is_timeout_stated)
        lit_worker_wait_at_least(runner->worker, (gint64)(replay->error.number * G_TIME_SPAN_SECOND));
    lit_rerun(replay, &journal, runner->worker);
    *gate = journal.gate;
    return TRUE;
}

gboolean lit_runner_replay(LitRunner *runner, LitRunRequest request, const char *path, const char *name, LitGate *gate,
                           GError **error)
{
    G_GNUC_UNUSED g_auto(LitSignals) signals = lit_signals_catch();
    g_autoptr(LitResultFile) file = lit_result_file_read(path, error);
    const LitResult *failure = file ? lit_result_file_named(file, name, error) : NULL;
    /* Bad input is refused before a driver is loaded. */
    g_autoptr(LitReplay) as_saved = failure ? lit_replay_new(file, failure, NULL, error) : NULL;
    if (!as_saved)
        return FALSE;
    if (file->warning)
        lit_note(&request, "warning: %s", file->warning);
    if (runner->wanted ? !lit_runner_device(runner, error)
                       : !lit_choose_device_like(runner->worker, failure->run->device, &runner->device, error))
        return FALSE;
    g_autoptr(LitReplay) replay = lit_replay_new(file, failure, &runner->device, error);
    return replay && run_replay(runner, request, replay, gate, error);
}
