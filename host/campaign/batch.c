#include "campaign/batch.h"

#include <string.h>

static gboolean can_share_program(const LitSubject *a, const LitSubject *b)
{
    return memcmp(&a->shape, &b->shape, sizeof a->shape) == 0 && a->unclaimed == b->unclaimed;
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
        if (!can_share_program(subjects[0], subject))
            continue;
        memmove(subjects + gathered + 1, subjects + gathered, (s - gathered) * sizeof(gpointer));
        subjects[gathered++] = subject;
    }
    return gathered;
}

GArray *lit_batches(GPtrArray *subjects, guint limit)
{
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(LitBatch));
    LitSubject **all = (LitSubject **)subjects->pdata;
    for (guint first = 0; first < subjects->len;) {
        LitBatch kind = {all + first, gather(all + first, subjects->len - first)};
        g_array_append_val(kinds, kind);
        first += kind.length;
    }
    g_array_sort(kinds, by_length);

    GArray *batches = g_array_new(FALSE, FALSE, sizeof(LitBatch));
    for (guint k = 0; k < kinds->len; k++) {
        LitBatch rest = g_array_index(kinds, LitBatch, k);
        for (guint pieces = (rest.length - 1) / limit + 1; pieces > 0; pieces--) {
            LitBatch batch = {rest.subjects, rest.length / pieces};
            g_array_append_val(batches, batch);
            rest = (LitBatch){rest.subjects + batch.length, rest.length - batch.length};
        }
    }
    return batches;
}

static gboolean build(LitLoad *load, const LitProgram *program)
{
    const LitDeviceInfo *device = load->options->device;
    g_autofree char *source = lit_program_source(program);
    if (lit_worker_build(load->worker, device, source, device->language, &load->error))
        return TRUE;
    /* A 3.0 compiler hides what its device does not claim, but may show it as OpenCL C 2.0. */
    if (load->batch.subjects[0]->unclaimed && load->error->code == LIT_RUN_ERROR_BUILD &&
        lit_worker_build(load->worker, device, source, 2, NULL))
        g_clear_error(&load->error);
    return !load->error;
}

static gpointer load_one(gpointer data)
{
    LitLoad *load = data;
    gint64 start = g_get_monotonic_time();
    LitShape shape = load->batch.subjects[0]->shape;
    g_autoptr(LitProgram) program = lit_program_new(shape, &load->options->target);
    load->castings = g_new0(LitCasting, load->batch.length);
    for (guint s = 0; s < load->batch.length; s++) {
        const LitSubject *subject = load->batch.subjects[s];
        load->castings[s] = (LitCasting){subject, lit_program_add(program, subject->entry->test)};
        if (subject->twin)
            load->castings[s].twin = lit_program_add(program, subject->twin);
    }
    LitLaunch idle;
    lit_launch_plan_idle(&idle, shape);
    if (build(load, program))
        g_free(lit_worker_launch(load->worker, &idle, NULL, &load->error));
    load->time_taken = g_get_monotonic_time() - start;
    return NULL;
}

void lit_load(LitLoad *loads, int count)
{
    /* A worker dies with the thread that started it. */
    gboolean has_thread = count > 1 && lit_worker_start(loads->worker, &loads->error);
    GThread *thread = has_thread ? g_thread_new("load", load_one, loads) : NULL;
    if (count > 1)
        lit_load(loads + 1, count - 1);
    else
        load_one(loads);
    if (thread)
        g_thread_join(thread);
}

void lit_load_clear(LitLoad *load)
{
    g_free(load->castings);
    g_clear_error(&load->error);
}
