#include "cli/run_replay.h"

#include "campaign/rerun.h"
#include "cli/device_choice.h"
#include "cli/run_output.h"
#include "cli/run_record.h"
#include "report/terminal/terminal.h"
#include "review/exposure.h"

static ExitStatus refuse(const GError *error)
{
    complain("%s", error->message);
    return EXIT_USAGE;
}

static void note_differences(const LitReplay *replay)
{
    const LitSavedTest *failure = replay->failure;
    const char *driver = lit_json_text(json_object_get(failure->run, "device"), "driver");
    if (g_strcmp0(failure->device_name, replay->device.name) != 0 || g_strcmp0(driver, replay->device.driver) != 0)
        complain("the failure was on '%s', driver '%s'; this is '%s', driver '%s'", failure->device_name,
                 driver ? driver : "", replay->device.name, replay->device.driver);
    if (replay->warning)
        complain("warning: %s", replay->warning);
}

static ExitStatus conclude(const Output *out, const LitReplay *replay, const LitResult *result, guint64 exposed)
{
    g_autoptr(json_t) record = lit_result_record(result, "test");
    g_autoptr(LitSavedTest) later = lit_saved_test_new(record, out->header, NULL);
    guint64 clean = MIN(lit_clean_instances(replay->failure, later), exposed);
    guint64 wanted = lit_rerun_wanted(replay);
    ExitStatus status = lit_result_forbidden(result)                                ? EXIT_FORBIDDEN
                        : result->error || out->summary.not_run || out->write_error ? EXIT_TROUBLE
                        : clean < wanted                                            ? EXIT_NOTHING_SHOWN
                                                                                    : EXIT_CLEAN;
    g_autofree char *counts = g_strdup_printf("%s clean instances in which it had a chance, of %s needed",
                                              lit_grouped(clean).text, lit_grouped(wanted).text);
    if (out->run->format != FORMAT_TEXT) {
        if (status == EXIT_NOTHING_SHOWN)
            complain("inconclusive: the failure did not show, but there were only %s", counts);
        return status;
    }
    lit_overview_print_bugs(out->overview);
    if (status == EXIT_FORBIDDEN)
        lit_paint(LIT_RED, "FAILED: the test fails again.");
    else if (status == EXIT_TROUBLE)
        lit_paint(LIT_RED, "INCOMPLETE: the replay did not run to its end.");
    else if (status == EXIT_NOTHING_SHOWN)
        lit_paint(LIT_YELLOW, "INCONCLUSIVE: the failure did not show, but there were only %s.", counts);
    else
        lit_paint(LIT_GREEN, "OK: the failure did not show in %s.", counts);
    putchar('\n');
    return status;
}

static ExitStatus play(Run run, LitReplay *replay, LitWorker *worker)
{
    replay->options.iterations = run.options.iterations;
    replay->options.time_per_test = run.options.time_per_test;
    replay->options.deadline = run.options.deadline;
    if (run.options.build_options)
        replay->options.build_options = run.options.build_options;
    run.options = replay->options;

    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_add(entries, (gpointer)replay->subject->entry);
    g_ptr_array_add(subjects, replay->subject);
    g_autofree char *selection = selection_digest(entries);
    run.selection = selection;
    json_t *header = run_record(&run, subjects);
    json_object_set_new(header, "replay",
                        json_pack("{ss* sI}", "run", lit_json_text(replay->failure->run, "id"), "instances_needed",
                                  (json_int_t)lit_rerun_wanted(replay)));
    g_auto(Output) out = {0};
    ExitStatus refusal = output_open(&out, &run, header);
    if (refusal != EXIT_CLEAN)
        return refusal;
    note_differences(replay);
    output_begin(&out, subjects);
    out.progress = lit_progress_start(1);
    g_autoptr(LitResult) result = lit_subject_result(replay->subject, &replay->options);
    guint64 exposed = lit_rerun(replay, result, worker, &out.listener);
    output_end(&out);
    return conclude(&out, replay, result, exposed);
}

ExitStatus run_replay(Run run, const char *path, const char *name, const char *device, LitWorker *worker)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitResultFile) file = lit_result_file_read(path, &error);
    const LitSavedTest *failure = file ? lit_result_file_named(file, name, &error) : NULL;
    /* Bad input is refused before a driver is loaded. */
    g_autoptr(LitReplay) as_saved = failure ? lit_replay_new(file, failure, NULL, &error) : NULL;
    if (!as_saved)
        return refuse(error);
    if (file->warning)
        complain("warning: %s", file->warning);

    LitDeviceInfo chosen;
    if (device ? !choose_device(worker, device, &chosen, &error)
               : !choose_device_like(worker, failure->run, &chosen, &error))
        return refuse_device(error);
    g_autoptr(LitReplay) replay = lit_replay_new(file, failure, &chosen, &error);
    return replay ? play(run, replay, worker) : refuse(error);
}
