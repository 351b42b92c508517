#include "campaign/volley.h"

LitVolley *lit_volley_new(LitChoice choice)
{
    LitVolley *volley = g_new0(LitVolley, 1);
    volley->choice = choice;
    return volley;
}

void lit_volley_free(LitVolley *volley)
{
    for (int p = 0; p < LIT_PARTS; p++)
        g_free(volley->parts[p].counts);
    g_free(volley);
}

void lit_volley_plan(LitVolley *volley, LitPartName name, const LitCompiledTest *code, const LitTarget *target,
                     LitSizing sizing)
{
    LitPart *part = &volley->parts[name];
    part->test = code->test;
    part->sizing = sizing;
    lit_launch_plan(&part->launch, code, target, &volley->choice.settings, sizing);
}

/* In the CPU layout, counting beside a kernel would take a core from the test. A remote worker counts for itself, and
 * would otherwise wait for the link after each launch. */
void lit_volley_post(LitVolley *volley, LitWorker *worker, const LitTarget *target)
{
    const LitPart *of_test = &volley->parts[LIT_TEST_PART];
    volley->is_posted = target->layout == LIT_LAYOUT_GPU && of_test->launch.plan.count >= LIT_LARGE_GPU_LAUNCH &&
                        !of_test->launch.direct_kernel && !lit_test_hosts(of_test->test);
    for (int p = 0; p < LIT_PARTS && volley->is_posted; p++)
        volley->is_posted = !volley->parts[p].test || lit_worker_can_post(&volley->parts[p].launch);
    volley->is_posted |= lit_worker_is_remote(worker);
    for (int p = 0; p < LIT_PARTS && volley->is_posted; p++)
        if (volley->parts[p].test)
            lit_worker_post(worker, &volley->parts[p].launch, volley->parts[p].test);
}

gboolean lit_volley_run(LitVolley *volley, LitWorker *worker, GError **error)
{
    for (LitPart *part = volley->parts; part < volley->parts + LIT_PARTS; part++) {
        if (!part->test || (!volley->is_posted && (volley->is_short || volley->is_misplaced)))
            continue;
        g_autofree LitCounts *counts = volley->is_posted ? lit_worker_collect(worker, &part->launch, error)
                                                         : lit_worker_launch(worker, &part->launch, part->test, error);
        if (!counts) {
            volley->failed = part;
            return FALSE;
        }
        volley->is_short |= counts->is_short;
        volley->is_misplaced |= counts->is_misplaced;
        part->counts = counts->is_short || counts->is_misplaced ? NULL : g_steal_pointer(&counts);
    }
    return TRUE;
}
