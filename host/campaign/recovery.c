#include "campaign/recovery.h"

/* Some programs may be too big for a sound driver, or use what it need not compile. */
static gboolean is_excusable(const LitFailure *failure)
{
    return failure->cause == LIT_RUN_ERROR_LACK || failure->cause == LIT_RUN_ERROR_TOOL ||
           (failure->is_unclaimed && failure->cause != LIT_RUN_ERROR_DRIVER);
}

LitRecoveryStep lit_recovery_step(const LitFailure *failure)
{
    if (failure->cause == LIT_RUN_ERROR_INTERRUPTED)
        return LIT_STOP;
    if (lit_is_link_error(failure->cause))
        return LIT_RECONNECT;
    if (failure->are_halves_done && failure->cause == LIT_RUN_ERROR_TIMEOUT)
        return failure->is_explained ? LIT_MOVE_ON : LIT_BUILD_SMALLER;
    if (failure->are_halves_done)
        return failure->is_explained || is_excusable(failure) ? LIT_MOVE_ON : LIT_REPORT_INCIDENT;
    /* While the device is silent, halving would find nothing, so only the next test pays for it. */
    if (failure->place == LIT_IN_TEST || failure->device == LIT_PROBE_FAILED)
        return LIT_BLAME_FIRST;
    /* A compiler that gave a log has shown that the device still answers, and a tool never reached it. */
    gboolean may_be_lost = failure->cause != LIT_RUN_ERROR_BUILD && failure->cause != LIT_RUN_ERROR_TOOL;
    if (failure->device == LIT_PROBE_UNTRIED && may_be_lost && !failure->is_last_test)
        return LIT_PROBE_DEVICE;
    if (failure->tests == 1)
        return failure->place == LIT_IN_FIRST_LAUNCH ? LIT_BLAME_FIRST : LIT_BLAME_ALL;
    if (failure->harness == LIT_PROBE_UNTRIED && !failure->is_half)
        return LIT_PROBE_HARNESS;
    return failure->harness == LIT_PROBE_FAILED ? LIT_BLAME_ALL : LIT_HALVE;
}
