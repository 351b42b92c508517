/* What the steps of a scene rest on. A fence has no location, so an arrow between two fences means nothing without the
 * store and the load that carry it. */
#include "explain/scene.h"

enum { MOST_UPDATES = 4 }; /* of a release sequence, drawn one by one */

/* An arrow that is there already only becomes a key one. */
static void draw_ground(LitSceneBuilder *s, LitEdgeKind kind, int from, int to)
{
    if (from == to)
        return;
    lit_draw(s, kind, from, to, FALSE);
    for (guint i = 0; i < s->scene->edges->len; i++) {
        LitStoryEdge *edge = &g_array_index(s->scene->edges, LitStoryEdge, i);
        edge->is_key |= edge->kind == kind && edge->from == from && edge->to == to;
    }
}

/* A short run of updates is drawn by what each reads. One arrow stands for a long run, or for a step by a store. */
static void draw_release_sequence(LitSceneBuilder *s, int head, int last)
{
    const int *source = s->snapshot->source;
    int write = last;
    for (int n = 0; n < MOST_UPDATES && write != head && source[write] >= 0; n++)
        write = source[write];
    int first = write == head || source[write] < 0 ? write : last;
    if (first != head && !lit_relates(s->snapshot->x.mo, head, first))
        first = last;
    draw_ground(s, LIT_EDGE_SEQUENCE, head, first);
    for (write = last; write != first; write = source[write])
        draw_ground(s, LIT_EDGE_READS_FROM, source[write], write);
}

static void draw_carriers(LitSceneBuilder *s, const LitStep *step)
{
    LitCarriers carriers = lit_find_carriers(s->snapshot, s->reading, step);
    int source = s->snapshot->source[carriers.read];
    draw_ground(s, LIT_EDGE_PROGRAM, step->from, carriers.write);
    draw_release_sequence(s, carriers.write, source);
    draw_ground(s, LIT_EDGE_READS_FROM, source, carriers.read);
    draw_ground(s, LIT_EDGE_PROGRAM, carriers.read, step->to);
}

/* The entry to a barrier and the exit from it are one statement. A thread that is held there has no exit. */
static void draw_whole_barrier(LitSceneBuilder *s, int half)
{
    const LitGraph *g = s->g;
    int entry = set_has(g->releases, half) ? half : half - 1;
    if (lit_is_barrier(s, half) && entry + 1 < g->first_event[g->events[half].thread + 1])
        draw_ground(s, LIT_EDGE_PROGRAM, entry, entry + 1);
}

void lit_draw_grounds(LitSceneBuilder *s)
{
    for (guint i = 0, count = s->scene->edges->len; i < count; i++) {
        LitStoryEdge edge = g_array_index(s->scene->edges, LitStoryEdge, i);
        int source = s->snapshot->source[edge.from];
        if (edge.kind == LIT_EDGE_SYNCHRONISES)
            draw_carriers(s, &(LitStep){edge.kind, edge.from, edge.to});
        if (edge.kind == LIT_EDGE_MISSES && !set_has(s->g->initial, source))
            draw_ground(s, LIT_EDGE_READS_FROM, source, edge.from);
        if (edge.kind != LIT_EDGE_PROGRAM) {
            draw_whole_barrier(s, edge.from);
            draw_whole_barrier(s, edge.to);
        }
    }
}
