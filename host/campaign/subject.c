#include "campaign/subject.h"

#include "explain/race_text.h"
#include "kernel/launch.h"
#include "syntax/hash.h"
#include "syntax/needs.h"

#include <string.h>

/* Orders and scopes can be tried by compiling them. The rest need support outside the compiler. */
static const LitFeatures open_to_trial = LIT_FEATURE(ATOMIC_ACQ_REL) | LIT_FEATURE(ATOMIC_SEQ_CST) |
                                         LIT_FEATURE(ATOMIC_DEVICE) | LIT_FEATURE(ATOMIC_ALL_DEVICES) |
                                         LIT_FEATURE(FENCE_SEQ_CST) | LIT_FEATURE(FENCE_DEVICE) |
                                         LIT_FEATURE(FENCE_ALL_DEVICES);

static char *describe_lack(LitFeatures missing, const char *remark)
{
    g_autofree char *features = lit_features_text(missing);
    return g_strdup_printf("the device lacks %s%s", features, remark);
}

LitSubject *lit_subject_new(const LitEntry *entry, const LitRunOptions *options, GError **error)
{
    LitAnalysis *analysis = lit_analyse(entry->test, options->rules, error);
    if (!analysis)
        return NULL;
    LitSubject *subject = g_new(LitSubject, 1);
    *subject = (LitSubject){entry, lit_test_hash(entry->test), analysis};
    subject->shape = lit_geometry_of(entry->test, &options->target);

    LitFeatures missing = lit_test_needs(entry->test) & ~options->device->features;
    if (missing && options->tries_unclaimed && !(missing & ~open_to_trial))
        subject->unclaimed = missing;
    else if (missing)
        subject->lack = describe_lack(missing, "");
    else if (subject->shape.slots > options->target.max_group_size)
        subject->lack = g_strdup_printf("the device lacks work-groups of %d work-items", subject->shape.slots);
    subject->obstacle = subject->lack ? NULL : lit_harness_obstacle(entry->test);

    LitFeatures for_twin = subject->unclaimed ? subject->unclaimed | LIT_FEATURE(ATOMIC_DEVICE) : 0;
    subject->control = lit_control_find(analysis, options->device->features | for_twin);
    /* One core plays every thread in turn, and no twin may vouch for that. */
    gboolean can_overlap =
        options->target.concurrent_groups > 1 || !options->device->is_cpu || entry->test->n_threads == 1;
    subject->twin = can_overlap ? subject->control->test : NULL;
    return subject;
}

void lit_subject_free(LitSubject *subject)
{
    lit_control_free(subject->control);
    lit_analysis_free(subject->analysis);
    g_free(subject->hash);
    g_free(subject->lack);
    g_free(subject);
}

gboolean lit_subject_can_run(const LitSubject *subject)
{
    return !subject->lack && !subject->obstacle && !subject->excluded;
}

/* Where the host leaves the device one unit, meeting it shows nothing about what only work-groups share. */
static gboolean shares_with_host(const LitTest *test)
{
    for (int l = 0; l < test->n_locations; l++)
        if (lit_threads_span(test, test->locations[l].accessors) == LIT_ALL_DEVICES)
            return TRUE;
    return FALSE;
}

/* Stages follow one another, so they can share a unit without being folded. */
static gboolean stages_fit(const LitTest *test, LitClusterSize units)
{
    int groups[LIT_MAX_THREADS] = {0};
    gboolean fits = test->n_stages > 1;
    for (int group = 0; group < test->n_work_groups; group++)
        fits &= ++groups[lit_group_leader(test, group)->stage] <= units.groups;
    return fits;
}

LitResult *lit_subject_result(const LitSubject *subject, const LitRunOptions *options)
{
    const LitTest *test = subject->entry->test;
    LitResult *result = lit_result_new();
    result->name = test->name;
    result->hash = subject->hash;
    result->family = subject->entry->family;
    result->description = test->description;
    result->source = test->source->text;
    result->file = subject->entry->file;
    result->threads = test->n_threads;
    result->work_groups = test->n_work_groups;
    LitClusterSize units = lit_cluster_size(test, &options->target);
    result->spans_groups =
        lit_test_spans_groups(test) && (units.groups > 1 || !units.host_groups || shares_with_host(test));
    gboolean has_one_core = options->device->is_cpu && options->device->host_cores == 1;
    result->units = has_one_core ? 1 : stages_fit(test, units) ? test->n_work_groups : units.groups + units.host_groups;
    result->forbids = subject->control->forbids;
    result->needs_overlap = !subject->control->needs_no_overlap;
    result->is_incomplete = lit_analysis_is_incomplete(subject->analysis);
    result->unclaimed = subject->unclaimed ? lit_features_keys(subject->unclaimed) : NULL;
    result->race = lit_race_text(subject->analysis);
    result->lack = g_strdup(subject->lack);
    result->excluded = g_strdup(subject->excluded);
    /* A racy test allows everything, so no verdict is lost by not running it. */
    result->error = result->race || subject->excluded ? NULL : g_strdup(subject->obstacle);
    result->control.kind = subject->twin ? subject->control->kind : NULL;
    result->control.fires_anywhere = g_strcmp0(result->control.kind, "reversed") == 0;
    return result;
}

static void expect_values(LitDictionary *palette, const LitAnalysis *analysis)
{
    /* Truth values come first, since a column of low codes makes a small table. */
    lit_dictionary_add(palette, 0);
    lit_dictionary_add(palette, 1);
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        for (int v = 0; v < state->n_values; v++)
            lit_dictionary_add(palette, state->values[v]);
    }
}

LitDictionary lit_subject_palette(const LitSubject *subject)
{
    LitDictionary palette = {0};
    expect_values(&palette, subject->analysis);
    if (subject->twin)
        expect_values(&palette, subject->control->analysis);
    return palette;
}

void lit_subject_blame(const LitSubject *subject, LitResult *result, const GError *error)
{
    if (subject->unclaimed && error->code == LIT_RUN_ERROR_BUILD)
        result->lack = describe_lack(subject->unclaimed, ", and does not compile the test");
    else if (error->code == LIT_RUN_ERROR_LACK)
        result->lack = g_strdup(error->message);
    else
        result->error = g_strdup(error->message);
    if (lit_run_error_log(error))
        result->log = g_strdup(lit_run_error_log(error));
}
