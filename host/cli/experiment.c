#include "cli/experiment.h"

#include "campaign/load.h"
#include "cli/device_choice.h"

#include <stdlib.h>

/* Long enough for the tuner to find a weak outcome, and short enough for someone who is watching. */
#define TIME_PER_TEST (400 * G_TIME_SPAN_MILLISECOND)

struct Lab {
    LitWorker *worker;
    LitDeviceInfo device;
    LitRunOptions options;
    LitTuner *tuner;
    GPtrArray *subjects; /* results point into them */
};

typedef struct {
    struct sigaction interrupt, terminate;
} Handlers;

static volatile sig_atomic_t stop;

static void on_signal(int number G_GNUC_UNUSED)
{
    stop = TRUE;
}

/* A busy worker may have started a compiler, which only lit_worker_free ends. An idle one dies with the program. */
static Handlers catch_signals(void)
{
    Handlers before;
    struct sigaction stopping = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &stopping, &before.interrupt);
    sigaction(SIGTERM, &stopping, &before.terminate);
    return before;
}

/* Does not return if a signal came. `result` may be NULL. */
static void release_signals(Lab *lab, const Handlers *before, const LitResult *result)
{
    sigaction(SIGINT, &before->interrupt, NULL);
    sigaction(SIGTERM, &before->terminate, NULL);
    if (!stop)
        return;
    g_clear_pointer(&lab->worker, lit_worker_free);
    gboolean has_failed = result && lit_result_forbidden(result) > 0;
    if (has_failed)
        complain("'%s': a forbidden outcome", result->name);
    complain("interrupted");
    exit(has_failed ? EXIT_FORBIDDEN : EXIT_TROUBLE);
}

Lab *lab_open(const char *device, GError **error)
{
    g_autoptr(Lab) lab = g_new0(Lab, 1);
    lab->worker = lit_worker_new(DEFAULT_TIMEOUT, &stop);
    lab->subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free);
    Handlers before = catch_signals();
    gboolean ok = choose_device(lab->worker, device, &lab->device, error);
    release_signals(lab, &before, NULL);
    if (!ok)
        return NULL;
    lab->options = (LitRunOptions){&lab->device, lit_device_target(&lab->device, device_layout(&lab->device)),
                                   .time_per_test = TIME_PER_TEST, .seed = g_random_int()};
    lab->tuner = lit_tuner_new(&lab->options.target, &lab->options.fixed);
    return g_steal_pointer(&lab);
}

ExitStatus lab_open_if_named(const char *device, const char *version, LitRules *rules, Lab **lab)
{
    g_autoptr(GError) error = NULL;
    *lab = device ? lab_open(device, &error) : NULL;
    if (error)
        return refuse_device(error);
    if (*lab && !version)
        rules->version = lab_version(*lab);
    return EXIT_CLEAN;
}

void lab_free(Lab *lab)
{
    g_clear_pointer(&lab->tuner, lit_tuner_free);
    g_ptr_array_unref(lab->subjects);
    lit_worker_free(lab->worker);
    g_free(lab);
}

const LitDeviceInfo *lab_device(const Lab *lab)
{
    return &lab->device;
}

LitClVersion lab_version(const Lab *lab)
{
    return device_version(&lab->device);
}

static void save_nothing(const LitResult *result G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

static void run_subject(Lab *lab, LitSubject *subject, LitResult *result)
{
    static const LitListener deaf = {save_nothing};
    g_auto(LitLoad) load = {{&subject, 1}, lab->worker, &lab->options};
    lit_load(&load, 1);
    if (load.error || !lit_trial_run(load.castings, lab->worker, lab->tuner, &lab->options, &deaf, result, &load.error))
        lit_subject_blame(subject, result, load.error);
}

LitResult *lab_run(Lab *lab, const LitEntry *entry, LitRules rules, GError **error)
{
    lab->options.rules = rules;
    LitSubject *subject = lit_subject_new(entry, &lab->options, error);
    if (!subject)
        return NULL;
    g_ptr_array_add(lab->subjects, subject);
    LitResult *result = lit_subject_result(subject, &lab->options);
    Handlers before = catch_signals();
    if (lit_subject_can_run(subject))
        run_subject(lab, subject, result);
    release_signals(lab, &before, result);
    return result;
}
