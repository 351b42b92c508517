#include "explain/cause/specimen.h"

#include <string.h>

static Rel copy_relation(LitArena *arena, Rel original)
{
    LitRelation *copy = rel_empty(arena);
    memcpy(copy->to, original->to, (size_t)copy->size * sizeof *copy->to);
    return copy;
}

LitSpecimen *lit_specimen_new(const LitModel *model, const LitExecution *x, const LitValues *values,
                              const LitValue *state)
{
    const LitTest *test = x->g->test;
    LitSpecimen *s = g_new0(LitSpecimen, 1);
    s->model = model;
    s->g = lit_graph_new(test);
    for (int t = 0; t < test->n_threads; t++) {
        s->paths[t] = *x->g->paths[t];
        g_array_ref(s->paths[t].events);
        g_array_ref(s->paths[t].terms);
        g_array_ref(s->paths[t].guards);
        s->g->paths[t] = &s->paths[t];
    }
    lit_graph_build(s->g);

    s->x = (LitExecution){s->g, x->version, .is_complete = TRUE, .rf = copy_relation(s->g->arena, x->rf),
                          .mo = copy_relation(s->g->arena, x->mo)};
    lit_derive_communication(&s->x);
    lit_prepare_races(&s->x, model);
    for (int e = 0; e < s->g->n_events; e++) {
        const LitEvent *event = &s->g->events[e];
        s->source[e] = values->source[e];
        s->read[e] = event->read == LIT_NO_TERM ? 0 : values->value[event->read];
        s->written[e] = event->written == LIT_NO_TERM ? 0 : values->value[event->written];
    }
    memcpy(s->state, state, (size_t)test->n_observed * sizeof *state);
    return s;
}

void lit_specimen_free(LitSpecimen *specimen)
{
    for (int t = 0; t < specimen->g->test->n_threads; t++) {
        g_array_unref(specimen->paths[t].events);
        g_array_unref(specimen->paths[t].terms);
        g_array_unref(specimen->paths[t].guards);
    }
    lit_graph_free(specimen->g);
    g_free(specimen);
}
