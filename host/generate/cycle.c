#include "generate/cycle.h"

#include "generate/samples.h"
#include "text/text.h"

typedef enum { EITHER, READ, WRITE } Access;

typedef struct {
    const char *name;
    Access from, to;
    gboolean changes_thread, changes_location;
} Edge;

static const Edge edges[] = {
    {"Po", EITHER, EITHER, FALSE, TRUE}, {"Pos", EITHER, EITHER, FALSE, FALSE}, {"Rfe", WRITE, READ, TRUE, FALSE},
    {"Rfi", WRITE, READ, FALSE, FALSE},  {"Fre", READ, WRITE, TRUE, FALSE},     {"Coe", WRITE, WRITE, TRUE, FALSE},
    {"Rmw", READ, WRITE, FALSE, FALSE},
};

typedef struct {
    const Edge *in, *out;
    Access access;
    int location, value;
} Event;

typedef struct {
    Event events[LIT_MAX_EDGES];
    int n_events, n_locations;
    int n_writes[LIT_MAX_EDGES];
} Cycle;

static const Edge *find_edge(const char *name)
{
    for (size_t e = 0; e < G_N_ELEMENTS(edges); e++)
        if (g_ascii_strcasecmp(edges[e].name, name) == 0)
            return &edges[e];
    return NULL;
}

/* A cycle is quoted in its tests, which may hold no other control characters than these. */
static GStrv split_words(const char *text)
{
    g_autofree char *spaced = g_strdelimit(g_strdup(text), "\t\r\n,", ' ');
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) pieces = g_strsplit(spaced, " ", -1);
    for (char **piece = pieces; *piece; piece++)
        if (**piece)
            g_strv_builder_add(words, *piece);
    return g_strv_builder_end(words);
}

G_GNUC_PRINTF(2, 3) static int refuse(GError **error, const char *format, ...)
{
    LIT_FORMAT_INTO(message, format);
    g_set_error_literal(error, LIT_TEST_ERROR, LIT_TEST_ERROR_MALFORMED, message);
    return 0;
}

int lit_cycle_check(const char *cycle, GError **error)
{
    g_auto(GStrv) words = split_words(cycle);
    guint length = g_strv_length(words);
    int threads = 0;
    int locations = 0;
    for (guint e = 0; e < length; e++) {
        const Edge *edge = find_edge(words[e]);
        if (!edge)
            return refuse(error, "there is no edge '%s'; the edges are Po, Pos, Rfe, Rfi, Fre, Coe and Rmw", words[e]);
        threads += edge->changes_thread;
        locations += edge->changes_location;
    }
    if (length > LIT_MAX_EDGES || threads < 2 || threads > LIT_MAX_CYCLE_THREADS)
        return refuse(error, "a cycle has at most %d edges, of which 2 to %d are Rfe, Fre or Coe", LIT_MAX_EDGES,
                      LIT_MAX_CYCLE_THREADS);
    if (!find_edge(words[length - 1])->changes_thread)
        return refuse(error, "the last edge must lead to another thread; start the cycle after an Rfe, Fre or Coe");
    if (locations == 1)
        return refuse(error, "one Po leaves a location and never returns; write Pos, or add another Po");
    if (threads == (int)length)
        return refuse(error, "no edge stays within a thread, so there is nothing to reorder");
    for (guint e = 0; e < length; e++) {
        const Edge *in = find_edge(words[e]);
        const Edge *out = find_edge(words[(e + 1) % length]);
        if (in->to == EITHER && out->from == EITHER)
            return refuse(error, "nothing says whether the access between %s and %s reads or writes", in->name,
                          out->name);
        if (in->to != EITHER && out->from != EITHER && in->to != out->from)
            return refuse(error, "%s cannot follow %s: one has a read there, and the other a write", out->name,
                          in->name);
        /* The outcome would not tell such a cycle from a violation of coherence. */
        gboolean is_roundabout =
            (in->changes_thread || in == find_edge("Rfi")) && out->changes_thread && out->to == WRITE;
        if (locations > 0 && in == find_edge("Pos"))
            return refuse(error, "Pos is for cycles of one location, which have no Po");
        if (locations > 0 && is_roundabout)
            return refuse(error, "%s and then %s only order two writes, or a read and a write; write one Coe or Fre",
                          in->name, out->name);
    }
    return threads;
}

static Cycle read_cycle(const char *text)
{
    g_auto(GStrv) words = split_words(text);
    Cycle cycle = {.n_events = (int)g_strv_length(words)};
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

/* The value of the write that overwrites the others, or 0 if the cycle does not say which that is. */
static int final_value(const Cycle *cycle, int location)
{
    for (int e = 0; e < cycle->n_events; e++) {
        const Event *event = &cycle->events[e];
        if (event->location == location && event->in == find_edge("Coe") && event->out != event->in)
            return event->value;
    }
    return 0;
}

LitDraft lit_draft_cycle(const char *cycle, const LitVariant *variant)
{
    Cycle c = read_cycle(cycle);
    LitDraft draft = lit_draft_start(variant, c.n_locations);
    for (int e = 0; e < c.n_events; e++) {
        const Event *event = &c.events[e];
        LitValue value = lit_sample(variant->type, event->value);
        if (event->in->changes_thread)
            lit_draft_thread(&draft);
        else if (event->in->changes_location)
            lit_draft_fence(&draft, c.events[e - 1].access == READ, event->access == WRITE);
        if (event->out == find_edge("Rmw"))
            lit_draft_relaxed_exchange(&draft, event->location, lit_sample(variant->type, c.events[++e].value), value);
        else if (event->access == WRITE)
            lit_draft_store(&draft, event->location, value);
        else
            lit_draft_load(&draft, event->location, value);
    }
    for (int l = 0; l < c.n_locations; l++) {
        draft.finals[l].is_observed = c.n_writes[l] > 1;
        draft.finals[l].is_sought = final_value(&c, l) > 0 && (c.n_writes[l] == 2 || c.n_locations == 1);
        draft.finals[l].sought = lit_sample(variant->type, final_value(&c, l));
    }
    return draft;
}
