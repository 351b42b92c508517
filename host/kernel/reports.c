#include "kernel/reports.h"

#define global
#define ROLLED
#include "kernel/digest.cl"

G_STATIC_ASSERT(sizeof(Digest) == LIT_DIGEST_WORDS * sizeof(guint32));

gboolean lit_fail_misrun(GError **error, const char *cause)
{
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "the kernel did not run as launched: %s", cause);
    return FALSE;
}

static gboolean is_kernel(const LitLaunch *launch, int stage)
{
    return stage == launch->n_stages || !launch->stages[stage].host_threads;
}

static guint items_of(const LitLaunch *launch, int stage)
{
    return is_kernel(launch, stage) ? (guint)(lit_launch_groups(launch, stage) * launch->group_size) : 0;
}

/* The reports of earlier stages come only as digests. */
static int first_stage_read(const LitLaunch *launch)
{
    return launch->plan.n_digests ? launch->n_stages : 0;
}

static const Digest *digests_of(const LitLaunch *launch, const guint32 *read_back)
{
    return (const Digest *)(read_back + (launch->plan.digests_at - launch->read_at));
}

gboolean lit_reports_have_escapes(const LitLaunch *launch, const guint32 *read_back)
{
    guint32 escaped = 0;
    for (guint d = 0; d < launch->plan.n_digests; d++)
        escaped |= digests_of(launch, read_back)[d].findings & LIT_FOUND_ESCAPE;
    for (int stage = first_stage_read(launch); stage < lit_launch_plans(launch); stage++) {
        const guint32 *reports = read_back + (lit_launch_reports_at(launch, stage) - launch->read_at);
        for (size_t item = 0, items = items_of(launch, stage); item < items; item++)
            escaped |= reports[item * LIT_REPORT_WORDS + LIT_REPORT_ESCAPED];
    }
    return escaped != 0;
}

static Digest digest_all(const LitLaunch *launch, const guint32 *read_back)
{
    Digest sum = {0};
    const Digest *digests = digests_of(launch, read_back);
    for (const Digest *part = digests; part < digests + launch->plan.n_digests; part++) {
        sum.findings |= part->findings;
        sum.reports += part->reports;
        sum.finished += part->finished;
        sum.all_rendezvous += part->all_rendezvous;
        sum.most_rendezvous = MAX(sum.most_rendezvous, part->most_rendezvous);
    }
    for (int stage = first_stage_read(launch); stage < lit_launch_plans(launch); stage++) {
        const LitPlan plan = lit_launch_stage_plan(launch, stage);
        const guint32 *report = read_back + (plan.reports_at - launch->read_at);
        for (guint id = 0, items = items_of(launch, stage); id < items; id++, report += LIT_REPORT_WORDS)
            digest_report(&sum, &plan, report, (guint)launch->slots, (guint)launch->lanes, id);
    }
    return sum;
}

/* Each thread on the device finishes each instance. */
static gboolean adds_up(const LitLaunch *launch, const Digest *sum)
{
    guint reports = 0;
    for (int stage = 0; stage < lit_launch_plans(launch); stage++)
        reports += items_of(launch, stage);
    guint threads = 0;
    for (int row = 0; row < LIT_MAX_RUN_THREADS; row++)
        for (int slot = 0; slot < launch->slots; slot++)
            threads += launch->plan.bodies[row][slot] != 0;
    return sum->reports == reports && sum->finished == threads * launch->plan.count;
}

gboolean lit_reports_check(LitReports *reports, const LitLaunch *launch, const guint32 *read_back, GError **error)
{
    Digest sum = digest_all(launch, read_back);
    *reports = (LitReports){.is_short = (sum.findings & LIT_FOUND_SHORT) != 0,
                            .is_misplaced = launch->packs_slots && sum.findings & LIT_FOUND_MISPLACED,
                            .most_rendezvous = sum.most_rendezvous,
                            .all_rendezvous = sum.all_rendezvous};
    if (sum.findings & LIT_FOUND_ABSENT)
        return lit_fail_misrun(error, "the driver reported success, but a work-item never ran");
    if (sum.findings & LIT_FOUND_TWICE)
        return lit_fail_misrun(error, "a work-item ran twice, or the driver did not reset its memory");
    return reports->is_short || adds_up(launch, &sum) ||
           lit_fail_misrun(error, "the reports of its work-items do not add up");
}
