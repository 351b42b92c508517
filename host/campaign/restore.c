#include "campaign/restore.h"

#include "model/analysis.h"

json_t *lit_program_of(const LitResultFile *file, const LitSavedTest *test)
{
    const char *hash = lit_json_text(test->record, "program");
    for (guint r = 0; hash && r < file->runs->len; r++) {
        const json_t *programs = ((const LitSavedRun *)file->runs->pdata[r])->programs;
        for (size_t p = 0; p < json_array_size(programs); p++)
            if (g_strcmp0(lit_json_text(json_array_get(programs, p), "hash"), hash) == 0)
                return json_array_get(programs, p);
    }
    return NULL;
}

static void restore_outcomes(LitResult *result, const LitSavedTest *saved)
{
    for (guint o = 0; o < saved->outcomes->len; o++) {
        const LitSavedOutcome *seen = &g_array_index(saved->outcomes, LitSavedOutcome, o);
        const json_t *record = json_array_get(json_object_get(saved->record, "outcomes"), o);
        LitClass class = LIT_DISPUTED;
        for (LitClass known = 0; known < LIT_CLASSES; known++)
            class = g_strcmp0(seen->class, lit_class_names[known]) == 0 ? known : class;
        LitOutcome outcome = {g_strdup(seen->state),
                              lit_class_names[class],
                              class == LIT_FORBIDDEN,
                              json_is_true(json_object_get(record, "satisfies")),
                              seen->count,
                              seen->launches,
                              json_incref(json_object_get(record, "settings"))};
        g_ptr_array_add(result->outcomes, g_memdup2(&outcome, sizeof outcome));
    }
}

static void replace(char **target, const char *text)
{
    g_free(*target);
    *target = g_strdup(text);
}

static void restore_ending(LitResult *result, const LitSavedTest *saved)
{
    const char *reason = saved->reason ? saved->reason : "the record gives no reason";
    replace(&result->error, saved->verdict == LIT_ERROR ? reason : saved->verdict == LIT_FAIL ? saved->reason : NULL);
    replace(&result->lack, saved->verdict == LIT_SKIP ? reason : NULL);
    replace(&result->excluded, saved->excluded);
    replace(&result->log, saved->log);
    result->units = (int)MIN(lit_json_count(saved->record, "units"), G_MAXINT);
}

void lit_result_restore(LitResult *result, const LitResultFile *file, const LitSavedTest *saved)
{
    const json_t *record = saved->record;
    const json_t *control = json_object_get(record, "control");
    json_t *settings = json_object_get(record, "settings");
    json_t *folds = json_object_get(record, "folds");
    restore_outcomes(result, saved);
    result->program = json_incref(lit_program_of(file, saved));
    result->instances = saved->instances;
    result->failing_launches = saved->failing_launches;
    result->repeated = lit_json_count(record, "repeated_instances");
    result->gave_up = lit_json_count(record, "gave_up");
    result->launches = lit_json_count(record, "launches");
    result->short_launches = lit_json_count(record, "short_launches");
    result->overlapping = MAX(lit_json_count(record, "overlapping"), saved->evidence == LIT_BY_OVERLAP);
    result->meetings = (guint)lit_json_count(record, "meetings");
    result->seconds = CLAMP(json_number_value(json_object_get(record, "seconds")), 0, G_MAXINT);
    result->settings = json_is_array(settings) ? json_incref(settings) : NULL;
    result->folds = json_is_object(folds) ? json_copy(folds) : NULL;
    result->control.instances = lit_json_count(control, "instances");
    result->control.launches = lit_json_count(control, "launches");
    result->control.count = lit_json_count(control, "count");
    result->control.sightings = lit_json_count(record, "sightings");
    if (saved->is_finished)
        restore_ending(result, saved);
}
