#include "derive/cycle.h"

#include <string.h>

enum { MAX_EDGES = 12 };

typedef enum { EITHER, READ, WRITE } Access;

typedef struct {
    const char *name;
    Access from, to;
    gboolean changes_thread, changes_location;
} Edge;

static const Edge edges[] = {
    {"Po", EITHER, EITHER, FALSE, TRUE}, {"Pos", EITHER, EITHER, FALSE, FALSE}, {"Rfe", WRITE, READ, TRUE, FALSE},
    {"Rfi", WRITE, READ, FALSE, FALSE},  {"Fre", READ, WRITE, TRUE, FALSE},     {"Coe", WRITE, WRITE, TRUE, FALSE},
};

typedef struct {
    const Edge *in, *out;
    Access access;
    int location, value;
} Event;

typedef struct {
    Event events[MAX_EDGES];
    int n_events, n_locations;
    int n_writes[MAX_EDGES];
} Cycle;

static const Edge *find_edge(const char *name)
{
    for (size_t e = 0; e < G_N_ELEMENTS(edges); e++)
        if (strcmp(edges[e].name, name) == 0)
            return &edges[e];
    g_error("no edge is called '%s'", name);
}

static Cycle read_cycle(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    Cycle cycle = {.n_events = (int)g_strv_length(words)};
    g_assert(cycle.n_events <= MAX_EDGES);
    for (int e = 0; e < cycle.n_events; e++) {
        Event *event = &cycle.events[e];
        event->in = find_edge(words[(e + cycle.n_events - 1) % cycle.n_events]);
        event->out = find_edge(words[e]);
        event->access = MAX(event->in->to, event->out->from);
        event->location = cycle.n_locations;
        cycle.n_locations += event->out->changes_location;
    }
    cycle.n_locations = MAX(cycle.n_locations, 1);
    for (int e = 0; e < cycle.n_events; e++) {
        Event *event = &cycle.events[e];
        event->location %= cycle.n_locations;
        if (event->access == WRITE)
            event->value = ++cycle.n_writes[event->location];
    }
    /* A read that no edge reads from keeps the initial value. */
    for (int e = 0; e < cycle.n_events; e++)
        if (cycle.events[e].out->to == READ)
            cycle.events[(e + 1) % cycle.n_events].value = cycle.events[e].value;
    return cycle;
}

/* The value of the write that overwrites the others, or -1 if the cycle does not say which that is. */
static int final_value(const Cycle *cycle, int location)
{
    for (int e = 0; e < cycle->n_events; e++) {
        const Event *event = &cycle->events[e];
        if (event->location == location && event->in == find_edge("Coe") && event->out != event->in)
            return event->value;
    }
    return -1;
}

LitDraft *lit_draft_cycle(const char *cycle, const LitStyle *style, const LitPlacement *placement)
{
    Cycle c = read_cycle(cycle);
    LitDraft *draft = lit_draft_new(style, placement, c.n_locations);
    for (int e = 0; e < c.n_events; e++) {
        const Event *event = &c.events[e];
        if (event->in->changes_thread)
            lit_draft_thread(draft);
        else if (event->in->changes_location)
            lit_draft_fence(draft, c.events[e - 1].access == READ, event->access == WRITE);
        if (event->access == WRITE)
            lit_draft_store(draft, event->location, event->value);
        else
            lit_draft_load(draft, event->location, event->value);
    }
    for (int l = 0; l < c.n_locations; l++)
        if (c.n_writes[l] > 1)
            lit_draft_final(draft, l, final_value(&c, l));
    return draft;
}
