#include "audit/auditor.h"

#include "audit/judge.h"
#include "audit/probe.h"
#include "audit/source.h"
#include "device/affinity.h"
#include "explain/race_text.h"
#include "kernel/run_error.h"
#include "record/error.h"
#include "syntax/parse/parse.h"

enum {
    MAX_JOBS = 8, /* each may take the memory that the limits allow a test */
    PROGRAM_TESTS = 48,
    FEWEST_TESTS = 8, /* that are worth starting a compiler of their own */
    LINK_TRIES = 3,
    PARTS = 4, /* of a program that failed */
};

struct LitAuditor {
    LitCompiler *compiler;
    LitAuditOptions options;
    GMutex serial;
    gboolean has_tried;
    GError *trouble;
    GError *dead_link; /* set once, under `serial` */
    LitMaker maker;
    LitFeatures probed, lacks;
};

LitAuditor *lit_auditor_new(LitCompiler *compiler, LitAuditOptions options, GError **error)
{
    if (!lit_lifter_is_installed(error))
        return NULL;
    LitAuditor *auditor = g_new(LitAuditor, 1);
    *auditor =
        (LitAuditor){.compiler = compiler, .options = options, .probed = compiler->lacks, .lacks = compiler->lacks};
    g_mutex_init(&auditor->serial);
    return auditor;
}

void lit_auditor_free(LitAuditor *auditor)
{
    g_clear_error(&auditor->trouble);
    g_clear_error(&auditor->dead_link);
    lit_maker_clear(&auditor->maker);
    g_mutex_clear(&auditor->serial);
    g_free(auditor);
}

void lit_auditor_set_timeout(LitAuditor *auditor, gint64 timeout)
{
    auditor->options.limits.timeout = timeout;
}

static gboolean must_end(const LitAuditor *auditor)
{
    return auditor->options.limits.must_end(auditor->options.limits.data);
}

static GThreadPool *jobs_new(GFunc work, gpointer data)
{
    return g_thread_pool_new(work, data, MIN(lit_affinity_own_cpus(), MAX_JOBS), FALSE, NULL);
}

static GBytes *compile(LitAuditor *auditor, const char *source, GError **error)
{
    LitCompiler *compiler = auditor->compiler;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = compiler->is_serial ? g_mutex_locker_new(&auditor->serial) : NULL;
    for (int tries = 1; !must_end(auditor) && !auditor->dead_link; tries++) {
        g_autoptr(GError) failure = NULL;
        GBytes *module = compiler->compile(compiler, source, &auditor->options.limits, &failure);
        if (module)
            return module;
        if (!lit_is_link_error(failure->code)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
        if (failure->code == LIT_RUN_ERROR_NO_LINK || tries == LINK_TRIES)
            auditor->dead_link = g_steal_pointer(&failure);
    }
    lit_run_error_set(error, LIT_RUN_ERROR_INTERRUPTED, "interrupted", NULL);
    return NULL;
}

static void fail_as_other_code(const LitLifted *lifted, GError **error)
{
    lit_run_error_set(error, LIT_RUN_ERROR_BUILD,
                      LIT_COMPILER_FAILED ": what it wrote is not the kernel that it was given", lifted->unread);
}

/* A LitLifted for each. */
static GPtrArray *compile_and_lift(LitAuditor *auditor, const LitTest *const *tests, guint n_tests, GError **error)
{
    g_autoptr(GStringChunk) prefixes = g_string_chunk_new(256);
    g_autofree LitTestKernels *kernels = g_new(LitTestKernels, n_tests);
    for (guint t = 0; t < n_tests; t++) {
        g_autofree char *prefix = g_strdup_printf("test%.0u", t);
        kernels[t] = (LitTestKernels){.test = tests[t], .prefix = g_string_chunk_insert(prefixes, prefix)};
    }
    g_autofree char *source = lit_audit_source(kernels, n_tests);
    g_autoptr(GBytes) module = compile(auditor, source, error);
    if (!module)
        return NULL;
    if (!auditor->has_tried && !auditor->maker.target)
        auditor->maker = lit_lift_maker(module, &auditor->options.limits);
    g_autoptr(GError) failure = NULL;
    GPtrArray *lifted = lit_lift_tests(module, kernels, n_tests, &auditor->options.limits, &failure);
    g_autofree char *log = failure ? lit_run_error_text(failure) : NULL;
    if (g_error_matches(failure, LIT_RUN_ERROR, LIT_RUN_ERROR_UNREADABLE))
        lit_run_error_set(error, LIT_RUN_ERROR_TOOL, LIT_COMPILER_FAILED ": what it wrote cannot be read", log);
    else if (g_error_matches(failure, LIT_RUN_ERROR, LIT_RUN_ERROR_TOOL))
        lit_run_error_set(error, LIT_RUN_ERROR_TOOL, "litmus's own reader of compiled code failed, not the compiler",
                          log);
    else if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    for (guint t = 0; lifted && t < n_tests; t++) {
        const LitLifted *one = lifted->pdata[t];
        if (one->is_absent) {
            fail_as_other_code(one, error);
            g_clear_pointer(&lifted, g_ptr_array_unref);
        }
    }
    return lifted;
}

const GError *lit_auditor_dead_link(const LitAuditor *auditor)
{
    return auditor->dead_link;
}

const GError *lit_auditor_trouble(LitAuditor *auditor)
{
    if (auditor->has_tried)
        return auditor->trouble;
    g_clear_error(&auditor->trouble);
    g_autoptr(LitTest) empty = lit_parse_text("empty", "OpenCL empty\n{ x = 0; }\nP0 (global int *x) {}\n", NULL);
    g_autoptr(GPtrArray) lifted = compile_and_lift(auditor, (const LitTest *[]){empty}, 1, &auditor->trouble);
    const LitLifted *first = lifted ? lifted->pdata[0] : NULL;
    if (first && !first->test && !first->culprit)
        fail_as_other_code(first, &auditor->trouble);
    auditor->has_tried = !g_error_matches(auditor->trouble, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED);
    return auditor->trouble;
}

static gboolean accepts(LitAuditor *auditor, LitFeatures features, GError **error)
{
    g_autofree char *source = lit_probe_source(features);
    g_autoptr(GBytes) module = compile(auditor, source, error);
    return module != NULL;
}

/* A compiler that crashes or hangs has denied nothing, and the tests then show that as an error. */
static void probe(gpointer feature, gpointer data)
{
    LitAuditor *auditor = data;
    g_autoptr(GError) error = NULL;
    if (!accepts(auditor, GPOINTER_TO_UINT(feature), &error) &&
        g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_BUILD))
        g_atomic_int_or(&auditor->lacks, GPOINTER_TO_UINT(feature));
}

const LitMaker *lit_auditor_maker(LitAuditor *auditor)
{
    lit_auditor_trouble(auditor);
    return &auditor->maker;
}

LitFeatures lit_auditor_lacks(LitAuditor *auditor, LitFeatures wanted)
{
    LitFeatures unknown = wanted & lit_probed_features() & ~auditor->probed;
    if (unknown && !lit_auditor_trouble(auditor) && !accepts(auditor, unknown, NULL)) {
        GThreadPool *jobs = jobs_new(probe, auditor);
        for (LitFeatures left = unknown; left; left &= left - 1)
            g_thread_pool_push(jobs, GUINT_TO_POINTER(left & -left), NULL);
        g_thread_pool_free(jobs, FALSE, TRUE);
    }
    auditor->probed |= must_end(auditor) ? 0 : unknown;
    return wanted & auditor->lacks;
}

/* One test on its way. It belongs to one job at a time, and to the caller's thread once it is in `done`. */
typedef struct {
    const LitTest *test;
    LitAnalysis *analysis;
    LitJudgement *judgement;
    gboolean is_done; /* the caller's thread has seen it */
} Case;

typedef struct {
    LitAuditor *auditor;
    GThreadPool *jobs; /* each takes a GPtrArray of Case, for one program */
    GAsyncQueue *done;
} Audit;

/* NULL after an interruption. */
static void finish(Audit *audit, Case *c, LitJudgement *judgement)
{
    c->judgement = judgement;
    g_clear_pointer(&c->analysis, lit_analysis_free);
    g_async_queue_push(audit->done, c);
}

static LitJudgement *judgement_of_failure(const LitTest *test, const GError *error)
{
    if (g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED))
        return NULL;
    if (g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK))
        return lit_judgement_new(test, LIT_JUDGED_UNREAD, g_strdup(error->message));
    LitJudgement *judgement = lit_judgement_new(test, LIT_JUDGED_ERROR, g_strdup(error->message));
    judgement->error = g_error_copy(error);
    return judgement;
}

/* Whether the test is still worth compiling. */
static gboolean check(Audit *audit, Case *c)
{
    if (must_end(audit->auditor)) {
        finish(audit, c, NULL);
        return FALSE;
    }
    if (!c->analysis)
        c->analysis = lit_analyse(c->test, audit->auditor->options.rules, NULL);
    if (c->analysis && !lit_analysis_is_racy(c->analysis))
        return TRUE;
    finish(audit, c,
           c->analysis ? lit_judgement_new(c->test, LIT_JUDGED_RACY, lit_race_text(c->analysis))
                       : lit_judgement_new(c->test, LIT_JUDGED_UNREAD, g_strdup("the test is too big to check")));
    return FALSE;
}

static void divide(Audit *audit, const GPtrArray *cases, guint parts)
{
    for (guint p = 0, c = 0; p < parts; p++) {
        GPtrArray *part = g_ptr_array_new();
        for (; c < (guint64)cases->len * (p + 1) / parts; c++)
            g_ptr_array_add(part, cases->pdata[c]);
        g_thread_pool_push(audit->jobs, part, NULL);
    }
}

static void audit_program(gpointer job, gpointer data)
{
    Audit *audit = data;
    g_autoptr(GPtrArray) given = job;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (guint i = 0; i < given->len; i++) {
        Case *c = given->pdata[i];
        if (!check(audit, c))
            continue;
        g_ptr_array_add(cases, c);
        g_ptr_array_add(tests, (gpointer)c->test);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) lifted =
        tests->len ? compile_and_lift(audit->auditor, (const LitTest *const *)tests->pdata, tests->len, &error) : NULL;
    /* Each further division would wait out the timeout once more. */
    gboolean hangs = g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_TIMEOUT);
    if (error && cases->len > 1 && !g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK)) {
        divide(audit, cases, hangs ? cases->len : MIN(cases->len, PARTS));
        return;
    }
    for (guint i = 0; i < cases->len; i++) {
        Case *c = cases->pdata[i];
        if (error)
            finish(audit, c, judgement_of_failure(c->test, error));
        else if (must_end(audit->auditor))
            finish(audit, c, NULL);
        else
            finish(audit, c, lit_judge_lifted(c->analysis, g_ptr_array_steal_index(lifted, 0)));
    }
}

static LitJudgement *skip(const LitTest *test, LitFeatures lacks)
{
    g_autofree char *features = lit_compiler_features_text(lacks);
    LitJudgement *judgement = lit_judgement_new(test, LIT_JUDGED_SKIP,
                                                lacks ? g_strconcat("the compiler lacks ", features, NULL)
                                                      : g_strdup("no thread runs on a device"));
    judgement->lacks = lacks & ~LIT_FEATURE_C11;
    return judgement;
}

/* Finishes those that need no compiling, and returns the rest. */
static GPtrArray *sift(Audit *audit, Case *cases, guint n_cases)
{
    LitFeatures wanted = 0;
    for (guint c = 0; c < n_cases; c++)
        wanted |= lit_compiler_needs(cases[c].test);
    LitFeatures lacks = lit_auditor_lacks(audit->auditor, wanted);
    const GError *trouble = n_cases ? lit_auditor_trouble(audit->auditor) : NULL;
    GPtrArray *open = g_ptr_array_new();
    for (Case *c = cases; c < cases + n_cases; c++) {
        LitFeatures missing = lit_compiler_needs(c->test) & lacks;
        if (missing || lit_test_hosts(c->test) == c->test->n_threads)
            finish(audit, c, skip(c->test, missing));
        else if (trouble)
            finish(audit, c, judgement_of_failure(c->test, trouble));
        else
            g_ptr_array_add(open, c);
    }
    return open;
}

GPtrArray *lit_audit(LitAuditor *auditor, const LitTest *const *tests, guint n_tests, LitJudgementWatcher watcher,
                     gpointer data)
{
    g_autofree Case *cases = g_new0(Case, n_tests);
    for (guint t = 0; t < n_tests; t++)
        cases[t].test = tests[t];
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Audit audit = {.auditor = auditor, .done = done};
    audit.jobs = jobs_new(audit_program, &audit);
    g_autoptr(GPtrArray) open = sift(&audit, cases, n_tests);
    guint abreast = MIN((guint)g_thread_pool_get_max_threads(audit.jobs), open->len / FEWEST_TESTS);
    divide(&audit, open,
           MAX((open->len + PROGRAM_TESTS - 1) / PROGRAM_TESTS, auditor->compiler->is_serial ? 0 : abreast));

    GPtrArray *judgements = g_ptr_array_new_with_free_func((GDestroyNotify)lit_judgement_free);
    for (guint t = 0; t < n_tests; t++) {
        while (!cases[t].is_done)
            ((Case *)g_async_queue_pop(done))->is_done = TRUE;
        g_ptr_array_add(judgements, cases[t].judgement);
        if (watcher && cases[t].judgement)
            watcher(cases[t].judgement, t, data);
    }
    g_thread_pool_free(audit.jobs, FALSE, TRUE);
    return judgements;
}
