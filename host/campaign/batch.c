#include "campaign/batch.h"

#include <string.h>

/* Each program costs pocl a second, whatever it holds. But where work-items run in vectors, each launch may step
 * through every part, and so a large program is slow. */
enum { TESTS_FOR_ONE_WORK_ITEM = 160, TESTS_FOR_SEVERAL = 64, TESTS_FOR_A_BUILDER = 2 };

gboolean lit_can_share_program(const LitSubject *a, const LitSubject *b)
{
    return memcmp(&a->geometry, &b->geometry, sizeof a->geometry) == 0 && a->unclaimed == b->unclaimed;
}

static int by_length(gconstpointer a, gconstpointer b)
{
    return (int)((const LitBatch *)b)->length - (int)((const LitBatch *)a)->length;
}

/* Moves those that can share a program with the first to the front, keeping all in order. Returns their number. */
static guint gather(LitSubject **subjects, guint length)
{
    guint gathered = 1;
    for (guint s = 1; s < length; s++) {
        LitSubject *subject = subjects[s];
        if (!lit_can_share_program(subjects[0], subject))
            continue;
        memmove(subjects + gathered + 1, subjects + gathered, (s - gathered) * sizeof(gpointer));
        subjects[gathered++] = subject;
    }
    return gathered;
}

GArray *lit_batches(GPtrArray *subjects, guint builders)
{
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(LitBatch));
    LitSubject **all = (LitSubject **)subjects->pdata;
    for (guint first = 0; first < subjects->len;) {
        LitBatch kind = {.subjects = all + first, .length = gather(all + first, subjects->len - first)};
        g_array_append_val(kinds, kind);
        first += kind.length;
    }
    g_array_sort(kinds, by_length);

    GArray *batches = g_array_new(FALSE, FALSE, sizeof(LitBatch));
    for (guint k = 0; k < kinds->len; k++) {
        LitBatch rest = g_array_index(kinds, LitBatch, k);
        LitGeometry geometry = rest.subjects[0]->geometry;
        guint limit =
            geometry.slots * geometry.lanes == 1 && !geometry.is_direct ? TESTS_FOR_ONE_WORK_ITEM : TESTS_FOR_SEVERAL;
        guint least = MIN(builders, rest.length / TESTS_FOR_A_BUILDER);
        for (guint pieces = MAX((rest.length - 1) / limit + 1, least); pieces > 0; pieces--) {
            LitBatch batch = {.subjects = rest.subjects, .length = rest.length / pieces};
            g_array_append_val(batches, batch);
            rest = (LitBatch){.subjects = rest.subjects + batch.length, .length = rest.length - batch.length};
        }
    }
    return batches;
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
    if (rest.length)
        g_array_insert_val(batches, index + 1, rest);
}
