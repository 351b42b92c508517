#include "campaign/batch.h"

#include <string.h>

gboolean lit_can_share_program(const LitSubject *a, const LitSubject *b)
{
    return memcmp(&a->geometry, &b->geometry, sizeof a->geometry) == 0 && a->unclaimed == b->unclaimed;
}

void lit_batch_drop_errors(LitBatch *batch)
{
    guint kept = 0;
    for (guint s = 0; s < batch->length; s++)
        if (!batch->subjects[s]->result->error)
            batch->subjects[kept++] = batch->subjects[s];
    batch->length = kept;
}

char *lit_batch_source(LitBatch batch, LitGeometry geometry, const LitTarget *target, LitLoadedTest *tests)
{
    g_autoptr(LitProgram) program = lit_program_new(lit_geometry_within(geometry, target->max_group_size), target);
    for (guint s = 0; s < batch.length; s++) {
        LitSubject *subject = batch.subjects[s];
        tests[s] = (LitLoadedTest){.subject = subject, .test = lit_program_add(program, subject->entry->test)};
        if (subject->result->control) {
            tests[s].control = lit_program_add(program, subject->control->test);
            lit_compiled_pair(&tests[s].test, &tests[s].control);
        }
    }
    return lit_program_source(program);
}

gsize lit_batch_size(LitBatch batch, const LitTarget *target)
{
    g_autofree LitLoadedTest *tests = g_new(LitLoadedTest, batch.length);
    g_autofree char *whole = lit_batch_source(batch, batch.subjects[0]->geometry, target, tests);
    g_autofree char *harness = lit_batch_source((LitBatch){0}, batch.subjects[0]->geometry, target, NULL);
    return strlen(whole) - MIN(strlen(harness), strlen(whole));
}

guint lit_batch_fitting(LitBatch batch, const LitTarget *target, gsize size)
{
    /* Even parts leave no remnant, which would cost a build of its own. */
    for (gsize bytes; batch.length > 1 && (bytes = lit_batch_size(batch, target)) > size;)
        batch.length = MAX(batch.length / (guint)((bytes - 1) / size + 1), 1);
    return batch.length;
}

void lit_batches_fit(GArray *batches, guint index, const LitTarget *target, gsize size)
{
    LitBatch *batch = &g_array_index(batches, LitBatch, index);
    guint fitting = lit_batch_fitting(*batch, target, size);
    LitBatch rest = {.subjects = batch->subjects + fitting, .length = batch->length - fitting};
    batch->length = fitting;
    if (rest.length && !batch->is_opening)
        g_array_insert_val(batches, index + 1, rest);
}
