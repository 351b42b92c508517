#include "campaign/recovery.h"

static const LitFailure crash = {.cause = LIT_RUN_ERROR_CRASH, .place = LIT_IN_FIRST_LAUNCH, .tests = 8};

static void a_crash_is_narrowed_down_step_by_step(void)
{
    LitFailure failure = crash;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_PROBE_DEVICE);
    failure.device = LIT_PROBE_WORKED;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_PROBE_HARNESS);
    failure.harness = LIT_PROBE_WORKED;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_HALVE);
    failure.are_halves_done = TRUE;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_REPORT_INCIDENT);
    failure.is_explained = TRUE;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_MOVE_ON);
}

static void a_silent_device_costs_one_test(void)
{
    LitFailure failure = crash;
    failure.device = LIT_PROBE_FAILED;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_BLAME_FIRST);
}

static void a_failing_harness_is_not_halved(void)
{
    LitFailure failure = {.cause = LIT_RUN_ERROR_BUILD, .tests = 8};
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_PROBE_HARNESS);
    failure.harness = LIT_PROBE_FAILED;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_BLAME_ALL);
}

static void a_half_is_halved_without_a_probe(void)
{
    g_assert_cmpint(lit_recovery_step(&(LitFailure){.cause = LIT_RUN_ERROR_BUILD, .tests = 2, .is_half = TRUE}), ==,
                    LIT_HALVE);
}

static void only_a_launch_counts_as_a_loss(void)
{
    LitFailure failure = {.cause = LIT_RUN_ERROR_CRASH, .place = LIT_IN_BUILD, .tests = 1, .is_last_test = TRUE};
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_BLAME_ALL);
    failure.place = LIT_IN_FIRST_LAUNCH;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_BLAME_FIRST);
    failure = crash;
    failure.place = LIT_IN_TEST;
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_BLAME_FIRST);
}

static void a_sound_driver_gets_no_incident(void)
{
    static const struct {
        LitRunError cause;
        gboolean is_unclaimed;
        LitRecoveryStep step;
    } cases[] = {
        {LIT_RUN_ERROR_TIMEOUT, FALSE, LIT_BUILD_SMALLER}, {LIT_RUN_ERROR_TIMEOUT, TRUE, LIT_BUILD_SMALLER},
        {LIT_RUN_ERROR_LACK, FALSE, LIT_MOVE_ON},          {LIT_RUN_ERROR_CRASH, FALSE, LIT_REPORT_INCIDENT},
        {LIT_RUN_ERROR_BUILD, TRUE, LIT_MOVE_ON},          {LIT_RUN_ERROR_BUILD, FALSE, LIT_REPORT_INCIDENT},
        {LIT_RUN_ERROR_DRIVER, TRUE, LIT_REPORT_INCIDENT},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        LitFailure failure = crash;
        failure.are_halves_done = TRUE;
        failure.cause = cases[c].cause;
        failure.is_unclaimed = cases[c].is_unclaimed;
        g_assert_cmpint(lit_recovery_step(&failure), ==, cases[c].step);
    }
}

static void a_test_that_hangs_says_nothing_of_size(void)
{
    LitFailure failure = {.cause = LIT_RUN_ERROR_TIMEOUT, .tests = 8, .are_halves_done = TRUE, .is_explained = TRUE};
    g_assert_cmpint(lit_recovery_step(&failure), ==, LIT_MOVE_ON);
}

/* Follows the steps as the queue does, with either result of each probe. */
static void assert_ends(LitFailure failure, int steps_left)
{
    g_assert_cmpint(steps_left, >, 0);
    LitRecoveryStep step = lit_recovery_step(&failure);
    g_assert_true((step == LIT_STOP) == (failure.cause == LIT_RUN_ERROR_INTERRUPTED));
    if (step == LIT_HALVE) {
        g_assert_cmpuint(failure.tests, >, 1);
        failure.are_halves_done = TRUE;
        assert_ends(failure, steps_left - 1);
    }
    for (LitProbe result = LIT_PROBE_WORKED; result <= LIT_PROBE_FAILED; result++) {
        *(step == LIT_PROBE_DEVICE ? &failure.device : &failure.harness) = result;
        if (step == LIT_PROBE_DEVICE || step == LIT_PROBE_HARNESS)
            assert_ends(failure, steps_left - 1);
    }
}

static void every_recovery_ends(void)
{
    for (LitRunError cause = 0; cause <= LIT_RUN_ERROR_LACK; cause++)
        for (LitFailurePlace place = 0; place <= LIT_IN_TEST; place++)
            for (guint bits = 0; bits < 16; bits++)
                assert_ends((LitFailure){.cause = cause,
                                         .place = place,
                                         .tests = 1 + (bits & 1),
                                         .is_last_test = (bits & 2) != 0,
                                         .is_half = (bits & 4) != 0,
                                         .is_unclaimed = (bits & 8) != 0},
                            4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/recovery/steps", a_crash_is_narrowed_down_step_by_step);
    g_test_add_func("/recovery/silent-device", a_silent_device_costs_one_test);
    g_test_add_func("/recovery/harness", a_failing_harness_is_not_halved);
    g_test_add_func("/recovery/half", a_half_is_halved_without_a_probe);
    g_test_add_func("/recovery/loss", only_a_launch_counts_as_a_loss);
    g_test_add_func("/recovery/incident", a_sound_driver_gets_no_incident);
    g_test_add_func("/recovery/hang", a_test_that_hangs_says_nothing_of_size);
    g_test_add_func("/recovery/ends", every_recovery_ends);
    return g_test_run();
}
