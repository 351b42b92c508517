#include "hunt/tester.h"

#include "audit/ledger.h"
#include "campaign/signals.h"

struct LitTester {
    LitRunner *runner; /* or else all that follows */
    LitCompiler *compiler;
    LitAudited audited;
    gint64 timeout;
    gint64 deadline; /* of the sample that is being audited, or 0 */
};

LitTester *lit_tester_new(const char *device, const char *via, const char *command, gint64 timeout, GError **error)
{
    g_autoptr(LitTester) tester = g_new0(LitTester, 1);
    tester->timeout = timeout;
    tester->audited.command = command;
    if (command)
        tester->compiler = lit_command_compiler_new(command, error);
    else
        tester->runner = lit_runner_new(device, via, timeout);
    return tester->runner || tester->compiler ? g_steal_pointer(&tester) : NULL;
}

void lit_tester_free(LitTester *tester)
{
    g_clear_pointer(&tester->runner, lit_runner_free);
    g_clear_pointer(&tester->audited.auditor, lit_auditor_free);
    g_clear_pointer(&tester->compiler, lit_compiler_free);
    g_free(tester);
}

static gboolean must_end(gconstpointer data)
{
    gint64 deadline = ((const LitTester *)data)->deadline;
    return lit_stop || (deadline && g_get_monotonic_time() >= deadline);
}

gboolean lit_tester_prepare(LitTester *tester, LitRunRequest *request, GError **error)
{
    if (tester->runner)
        return lit_runner_prepare(tester->runner, request, error) &&
               lit_runner_takes_options(tester->runner, &request->options, error);
    LitAuditOptions options = {.rules = request->options.rules,
                               .limits = {.timeout = tester->timeout, .must_end = must_end, .data = tester}};
    LitAuditor *auditor = tester->audited.auditor = lit_auditor_new(tester->compiler, options, error);
    const GError *trouble = auditor ? lit_auditor_trouble(auditor) : NULL;
    if (trouble)
        g_propagate_error(error, g_error_copy(trouble));
    if (!auditor || trouble)
        return FALSE;
    lit_audit_prepare(&tester->audited, request);
    LitFeatures all = ((1U << LIT_FEATURES) - 1) & ~LIT_FEATURE(SEVERAL_DEVICES);
    tester->audited.device.features = all & ~lit_auditor_lacks(auditor, all);
    return TRUE;
}

void lit_tester_sample(LitTester *tester, LitJournal *whole, LitRunOptions options, const GPtrArray *subjects,
                       gboolean counts)
{
    if (tester->runner) {
        lit_runner_sample(tester->runner, whole, options, subjects, counts);
        return;
    }
    LitRunRequest request = {.options = options};
    g_auto(LitJournal) part = {0};
    lit_journal_begin_sample(&part, whole, &request, subjects, counts);
    tester->deadline = options.deadline;
    lit_auditor_set_timeout(tester->audited.auditor,
                            options.build_limit ? MIN(options.build_limit, tester->timeout) : tester->timeout);
    g_ptr_array_unref(lit_audit_subjects(tester->audited.auditor, &part));
    for (guint s = 0; s < subjects->len; s++)
        ((LitSubject *)subjects->pdata[s])->judgement = NULL;
}

void lit_tester_restart(LitTester *tester)
{
    if (tester->runner)
        lit_runner_restart(tester->runner);
}
