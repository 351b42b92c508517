#include "explain/cause/snapshot.h"

#include <string.h>

LitSnapshot *lit_snapshot_new(const LitModel *model, const LitExecution *x, const LitValues *values,
                              const LitValue *state)
{
    const LitTest *test = x->g->test;
    LitSnapshot *s = g_new0(LitSnapshot, 1);
    s->model = model;
    s->g = lit_graph_new(test);
    for (int t = 0; t < test->n_threads; t++)
        s->g->paths[t] = lit_path_copy(x->g->paths[t]);
    lit_graph_build(s->g);
    s->source = g_new(int, s->g->n_events);
    s->read = g_new(LitValue, s->g->n_events);
    s->written = g_new(LitValue, s->g->n_events);

    s->x = (LitExecution){.g = s->g,
                          .version = x->version,
                          .is_complete = TRUE,
                          .rf = lit_rel_copy(s->g->arena, x->rf),
                          .mo = lit_rel_copy(s->g->arena, x->mo)};
    lit_derive_communication(&s->x);
    lit_prepare_races(&s->x, model);
    for (int e = 0; e < s->g->n_events; e++) {
        const LitEvent *event = &s->g->events[e];
        s->source[e] = values->source[e];
        s->read[e] = event->read == LIT_NO_TERM ? 0 : values->value[event->read];
        s->written[e] = event->written == LIT_NO_TERM ? 0 : values->value[event->written];
    }
    for (int t = 0; t < test->n_threads; t++)
        if (s->g->paths[t]->stray_address)
            s->stray_index[t] = values->value[s->g->first_term[t] + s->g->paths[t]->stray_index];
    memcpy(s->state, state, (size_t)test->n_observed * sizeof *state);
    return s;
}

void lit_snapshot_free(LitSnapshot *snapshot)
{
    for (int t = 0; t < snapshot->g->test->n_threads; t++)
        lit_path_free((LitPath *)snapshot->g->paths[t]);
    g_free(snapshot->source);
    g_free(snapshot->read);
    g_free(snapshot->written);
    lit_graph_free(snapshot->g);
    g_free(snapshot);
}

unsigned lit_accepting_readings(const LitModel *model, LitExecution *x)
{
    unsigned accepting = 0;
    for (int r = 0; r < LIT_MAX_READINGS && model->readings[r]; r++)
        accepting |= (unsigned)(lit_obeys(x, model->readings[r]) != FALSE) << r;
    return accepting;
}

const LitReading *lit_lenient_reading(const LitModel *model)
{
    return model->readings[model->readings[1] != NULL];
}
