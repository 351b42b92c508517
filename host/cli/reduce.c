#include "cli/options/run_options.h"
#include "hunt/reduce_test.h"
#include "review/known_bugs.h"
#include "rewrite/shrink/shrink.h"

#include <errno.h>
#include <unistd.h>

static void on_step(int statements)
{
    static int least = G_MAXINT;
    if (statements < least)
        lit_complain("it still fails with %d statement%s", statements, lit_plural((guint64)statements));
    least = MIN(least, statements);
}

/* Before the work, which may be long. */
static gboolean can_create(const char *path)
{
    g_autofree char *shown = g_filename_display_name(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return reject("'%s' exists, and is not overwritten", shown);
    return access(inside, W_OK) == 0 || reject("cannot write '%s': %s", shown, g_strerror(errno));
}

static ExitStatus nothing_to_reduce(const LitResult *result)
{
    if (!result->is_finished)
        lit_complain("'%s' had not failed when the time was up or a signal came", result->name);
    else if (lit_result_is_audit(result))
        lit_complain("'%s' is not broken, so there is nothing to reduce; its verdict is '%s'%s%s", result->name,
                     lit_verdict_name(result), result->reason ? ": " : "", result->reason ? result->reason : "");
    else if (result->instances && result->verdict != LIT_RACY)
        lit_complain("'%s' did not fail in %s instances, so there is nothing to reduce; --time-per-test looks longer",
                     result->name, lit_grouped(result->instances).text);
    else
        lit_complain("'%s' cannot fail here, so there is nothing to reduce: %s", result->name, result->reason);
    return !result->is_finished || result->verdict == LIT_ERROR ? EXIT_TROUBLE : EXIT_NOTHING_SHOWN;
}

static ExitStatus hand_over(const LitReduction *small, const LitTest *original, const char *path)
{
    const LitResult *result = small->subject->result;
    g_autofree char *shown = g_filename_display_name(path);
    g_autoptr(GError) error = NULL;
    fputs(result->source, stdout);
    if (!g_file_set_contents(path, result->source, -1, &error)) {
        lit_complain("%s", error->message);
        return EXIT_TROUBLE;
    }
    lit_complain("%d of %d statements are left, in %s", lit_count_statements(small->subject->entry->test),
                 lit_count_statements(original), shown);
    const char *bug = small->failure->known_bug;
    if (bug)
        lit_complain("this looks like the known bug %s: %s", bug, lit_known_bug_title(bug));
    if (!small->is_whole)
        lit_complain("the reduction is not finished, as the file's comments say; reduce that file to go on");
    else if (small->failure != result)
        warn("the reduced test did not fail in a last run, so its failure is rare");
    return small->is_whole ? EXIT_CLEAN : EXIT_TROUBLE;
}

static ExitStatus reduce_main(char **arguments)
{
    g_auto(RunOptions) run = {.timeout = DEFAULT_TIMEOUT, .request.options.time_per_test = 10 * G_TIME_SPAN_SECOND};
    RunTexts *texts = &run.texts;
    const GOptionEntry entries[] = {
        DEVICE_OPTION(&run),
        COMPILER_OPTION(&run),
        TEXT_OPTION("output", &texts->output, "Write the reduced test to this new file", "FILE"),
        TEXT_OPTION("budget", &texts->budget, "Stop after this long, with the smallest test so far", "T"),
        TEXT_OPTION("time-per-test", &texts->time_per_test, "How long to wait for TEST to fail (default 10s)", "T"),
        TEXT_OPTION("timeout", &texts->timeout, "The limit for one build or launch (default 60s)", "T"),
        TEXT_OPTION("seed", &texts->seed, "Seed the random choice of launch sizes and timing (default random)", "N"),
        HARNESS_OPTIONS(&run),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_reduce, arguments, entries);
    if (!operands)
        return EXIT_USAGE;
    ExitStatus status = parse_run_options(&run, 0, LIT_FORMAT_TEXT);
    if (status != EXIT_CLEAN)
        return status;
    if (g_strv_length(operands) != 1 || !texts->output || !*texts->output)
        return bad_usage(
            "reduce takes one test and a new file, as in 'litmus reduce big.litmus --output small.litmus'");
    g_autoptr(GPtrArray) tests = select_one(operands[0]);
    if (!tests || !can_create(texts->output))
        return EXIT_USAGE;
    spare_the_driver_cache();
    LitEntry *entry = tests->pdata[0];
    g_auto(LitReduced) reduced = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(LitTester) tester = lit_tester_new(texts->device, texts->via, texts->compiler, run.timeout, &error);
    if (tester && lit_reduce_test(tester, run.request, entry, on_step, &reduced, &error)) {
        if (reduced.first->run->device->is_simulated)
            lit_complain(LIT_SIMULATED_CLAUSE);
        if (reduced.dead_link)
            refuse(reduced.dead_link);
        return reduced.small.subject ? hand_over(&reduced.small, entry->test, texts->output)
                                     : nothing_to_reduce(reduced.first);
    }
    if (error->domain != LIT_TEST_ERROR)
        return refuse(error);
    complain_of_test(error);
    return EXIT_USAGE;
}

const Command command_reduce = {
    .name = "reduce",
    .operands = "TEST",
    .summary = "Shrink a test that fails, or that breaks the driver",
    .examples = "Examples:\n  litmus reduce big.litmus --device 0 --output small.litmus\n"
                "  litmus reduce rare.litmus --time-per-test 1m --budget 1h --output small.litmus\n"
                "  litmus reduce big.litmus --compiler './build.sh {in} {out}' --output small.litmus\n",
    .main = reduce_main,
};
