#include "campaign/subject.h"

#include "explain/caveats.h"
#include "explain/race_text.h"
#include "kernel/direct/source.h"
#include "kernel/launch.h"
#include "syntax/hash.h"
#include "syntax/needs.h"

#include <string.h>

static char *describe_lack(LitFeatures missing, const char *remark)
{
    g_autofree char *features = lit_features_text(missing);
    return g_strdup_printf("the device lacks %s%s", features, remark);
}

/* Where the host leaves the device one work-group, a rendezvous with it shows nothing about what only work-groups
 * share. */
static gboolean shares_with_host(const LitTest *test)
{
    for (int l = 0; l < test->n_locations; l++)
        if (lit_threads_span(test, test->locations[l].accessors) == LIT_ALL_DEVICES)
            return TRUE;
    return FALSE;
}

/* Stages follow one another, so they can share a work-group without being multiplexed. */
static gboolean stages_fit(const LitTest *test, LitClusterSize size)
{
    int groups[LIT_MAX_THREADS] = {0};
    gboolean fits = test->n_stages > 1;
    for (int group = 0; group < test->n_work_groups; group++)
        fits &= ++groups[lit_group_leader(test, group)->stage] <= size.groups;
    return fits;
}

static void describe_test(LitResult *result, const LitEntry *entry, const LitRunOptions *options)
{
    const LitTest *test = entry->test;
    result->name = g_strdup(test->name);
    result->hash = lit_test_hash(test);
    result->family = g_strdup(entry->family);
    result->description = g_strdup(test->description);
    result->source = g_strdup(test->source->text);
    result->file = g_strdup(entry->file);
    result->threads = test->n_threads;
    result->work_groups = test->n_work_groups;
    LitClusterSize size = lit_cluster_size(test, &options->target);
    result->is_direct = test->is_direct;
    result->spans_groups = !test->is_direct && lit_test_spans_groups(test) &&
                           (size.groups > 1 || !size.host_groups || shares_with_host(test));
    gboolean has_one_core = options->device->is_cpu && options->device->host_cores == 1;
    result->compute_units = has_one_core             ? 1
                            : stages_fit(test, size) ? test->n_work_groups
                                                     : size.groups + size.host_groups;
}

static char *describe_deadlock(const LitAnalysis *analysis)
{
    if (!analysis->hang)
        return NULL;
    return g_strdup_printf("the test can deadlock on any device: some execution never leaves the loop at line %d",
                           lit_source_line(analysis->test->source, analysis->hang->pos));
}

static void find_obstacles(LitSubject *subject, const LitRunOptions *options)
{
    LitResult *result = subject->result;
    const LitTest *test = subject->entry->test;
    int group_size = test->is_direct ? lit_largest_group(test) : subject->geometry.slots;
    LitFeatures missing = lit_test_needs(test) & ~options->device->features;
    gboolean fits = group_size <= options->target.max_group_size;
    gboolean is_triable = missing && fits && !(missing & ~LIT_TRIABLE_FEATURES);
    if (is_triable && options->tries_unclaimed)
        subject->unclaimed = missing;
    else if (missing)
        result->lack = describe_lack(missing, "");
    else if (!fits)
        result->lack = g_strdup_printf("the device lacks work-groups of %d work-items", group_size);
    result->is_triable = is_triable && !options->tries_unclaimed && !lit_harness_obstacle(test);
    lit_add_feature_keys(result->unclaimed, subject->unclaimed);
    subject->obstacle = result->lack ? NULL : lit_harness_obstacle(test);
    subject->can_run = !result->lack && !subject->obstacle;
    /* Such a test cannot pass, and its kernel might never end. */
    if (subject->can_run && test->is_direct && (result->race || result->hangs || result->is_incomplete))
        subject->can_run = !lit_direct_trusts_a_loop(test);
    /* A racy test allows everything, so no verdict is lost by not running it. */
    result->error = result->race ? NULL : g_strdup(subject->obstacle);
}

void lit_subject_seek_control(LitSubject *subject, const LitRunOptions *options)
{
    if (!subject->awaits_control)
        return;
    subject->awaits_control = FALSE;
    LitResult *result = subject->result;
    LitFeatures tried = subject->unclaimed ? subject->unclaimed | LIT_FEATURE(ATOMIC_DEVICE) : 0;
    LitControl *control = subject->control;
    lit_control_seek(control, options->device->features | tried);
    result->forbids = control->forbids;
    const LitTest *test = subject->entry->test;
    result->is_determined =
        test->is_direct && subject->analysis->states->len == 1 && !lit_test_spans_groups(test) && !control->test;
    /* One core plays the threads one after another, and no control may vouch for that. */
    gboolean can_overlap = options->target.concurrent_groups > 1 || !options->device->is_cpu || result->threads == 1;
    if (!control->test || !can_overlap)
        return;
    /* It shares the test's program, which has room for one outline of barriers. */
    GQuark barriers = lit_geometry_of(control->test, &options->target).barriers;
    if (barriers && barriers != subject->geometry.barriers)
        return;
    if (test->is_direct && (lit_harness_obstacle(control->test) ||
                            ((control->analysis->hang || lit_analysis_is_incomplete(control->analysis)) &&
                             lit_direct_trusts_a_loop(control->test))))
        return;
    result->control = lit_record_new(&lit_control_schema);
    result->control->kind = g_strdup(control->kind);
    result->control_fires_anywhere = strcmp(control->kind, "reversed") == 0;
}

static void start_control(LitSubject *subject, const LitRunOptions *options)
{
    subject->control = lit_control_new(subject->analysis);
    subject->awaits_control = TRUE;
    subject->result->needs_overlap = !subject->control->needs_no_overlap;
    subject->result->forbids = subject->control->forbids;
    /* Then only a weakened copy can tell whether it forbids anything. */
    if (!subject->result->forbids)
        lit_subject_seek_control(subject, options);
}

LitSubject *lit_subject_check(LitEntry *entry, const LitRunOptions *options, GError **error)
{
    LitAnalysis *analysis = options->omits_analysis ? NULL : lit_analyse(entry->test, options->rules, error);
    if (!analysis && !options->omits_analysis)
        return NULL;
    LitSubject *subject = g_new(LitSubject, 1);
    *subject = (LitSubject){.entry = lit_entry_ref(entry),
                            .analysis = analysis,
                            .geometry = lit_geometry_of(entry->test, &options->target),
                            .result = options->is_audit ? lit_audit_result_new() : lit_result_new()};
    describe_test(subject->result, entry, options);
    if (analysis) {
        subject->result->is_incomplete = lit_analysis_is_incomplete(analysis);
        subject->result->race = lit_race_text(analysis);
        subject->result->deadlock = describe_deadlock(analysis);
        subject->result->hangs = analysis->hang != NULL;
    }
    if (options->is_audit) {
        /* The auditor finds what stands in the way, and any test forbids a race. */
        subject->can_run = subject->result->forbids = TRUE;
    } else {
        find_obstacles(subject, options);
        /* The search checks several copies of the test, which would make the refusal of a large one slow. */
        if (!lit_harness_obstacle(entry->test) && !options->omits_controls)
            start_control(subject, options);
    }
    lit_result_judge(subject->result);
    return subject;
}

LitSubject *lit_subject_new(LitEntry *entry, const LitRunOptions *options, GError **error)
{
    LitSubject *subject = lit_subject_check(entry, options, error);
    if (subject)
        lit_subject_seek_control(subject, options);
    return subject;
}

void lit_subject_start_over(LitSubject *subject, const LitRunOptions *options)
{
    g_autoptr(LitSubject) other = lit_subject_check(subject->entry, options, NULL);
    if (!other)
        return;
    other->result->run = lit_record_ref(subject->result->run);
    other->has_run_before = TRUE;
    other->is_cut_off = subject->is_cut_off;
    LitSubject old = *subject;
    *subject = *other;
    *other = old;
}

void lit_subject_free(LitSubject *subject)
{
    g_clear_pointer(&subject->control, lit_control_free);
    g_clear_pointer(&subject->analysis, lit_analysis_free);
    lit_record_unref(subject->result);
    lit_record_unref(subject->program);
    lit_entry_unref(subject->entry);
    g_free(subject);
}

static void expect_values(LitDictionary *dictionary, const LitAnalysis *analysis)
{
    /* Truth values come first, since a column of low codes makes a small table. */
    lit_dictionary_add(dictionary, 0);
    lit_dictionary_add(dictionary, 1);
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        for (int v = 0; v < state->n_values; v++)
            lit_dictionary_add(dictionary, state->values[v]);
    }
}

LitDictionary lit_subject_dictionary(const LitSubject *subject)
{
    LitDictionary dictionary = {0};
    expect_values(&dictionary, subject->analysis);
    if (subject->result->control)
        expect_values(&dictionary, subject->control->analysis);
    return dictionary;
}

void lit_subject_exclude(LitSubject *subject, const char *link)
{
    subject->can_run = subject->result->is_triable = FALSE;
    lit_set_text(&subject->result->excluded, link);
    lit_set_text(&subject->result->error, NULL);
}

void lit_subject_qualify_failure(LitSubject *subject)
{
    LitResult *result = subject->result;
    if (!result->forbidden || result->caveat || subject->is_qualified)
        return;
    subject->is_qualified = TRUE;
    result->caveat = lit_explain_failure_caveat(subject->analysis);
}

void lit_subject_keep_program(LitSubject *subject, const LitProgramRecord *program)
{
    if (!program || subject->result->program)
        return;
    subject->program = lit_record_ref(program);
    subject->result->program = g_strdup(program->hash);
}

void lit_subject_blame(LitSubject *subject, const LitProgramRecord *program, const GError *error)
{
    LitResult *result = subject->result;
    if (subject->unclaimed && error->code == LIT_RUN_ERROR_BUILD) {
        result->lack = describe_lack(subject->unclaimed, ", and does not compile the test");
    } else if (error->code == LIT_RUN_ERROR_TOOL) {
        g_free(result->lack);
        result->lack = g_strconcat("the driver never got the test, as no SPIR-V could be made: ", error->message, NULL);
    } else if (result->race && (error->code == LIT_RUN_ERROR_CRASH || error->code == LIT_RUN_ERROR_TIMEOUT)) {
        g_autofree char *race = result->race;
        result->race = g_strdup_printf("%s. That is undefined, so it is no fault that %s", race, error->message);
    } else {
        lit_set_text(error->code == LIT_RUN_ERROR_LACK ? &result->lack : &result->error, error->message);
    }
    lit_set_text(&result->log, lit_run_error_log(error));
    if (result->error)
        lit_subject_keep_program(subject, program);
}
