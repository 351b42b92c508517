#include "explain/scene.h"

#include "syntax/listing.h"
#include "text/text.h"

#include <string.h>

const char *const lit_edge_labels[LIT_EDGE_KINDS] = {
    [LIT_EDGE_PROGRAM] = "then",
    [LIT_EDGE_READS_FROM] = "is read by",
    [LIT_EDGE_OVERWRITTEN] = "is overwritten by",
    [LIT_EDGE_MISSES] = "misses",
    [LIT_EDGE_SYNCHRONISES] = "synchronises with",
    [LIT_EDGE_SEQUENCE] = "release sequence",
    [LIT_EDGE_BARRIER] = "barrier",
    [LIT_EDGE_COMMAND] = "next command",
    [LIT_EDGE_RACE] = "races with",
    [LIT_EDGE_MISSING] = "missing link",
};

const char *const lit_fence_flag_words[4] = {"no flag", "global", "local", "global and local"};

static const char *keep(LitScene *scene, char *text)
{
    g_ptr_array_add(scene->strings, text);
    return text;
}

static const char *value_text(LitScene *scene, LitValue value, LitType type)
{
    GString *text = g_string_new(NULL);
    lit_append_value(text, lit_convert(value, type), type);
    return keep(scene, g_string_free(text, FALSE));
}

static void describe_fence(LitSceneBuilder *s, int e, LitStoryEvent *event)
{
    const LitNode *node = s->g->events[e].node;
    gboolean enters = set_has(s->g->releases, e);
    event->spaces = node->flags;
    if (lit_node_does(node, LIT_BARRIER)) {
        event->kind = enters ? "barrier-entry" : "barrier-exit";
        event->action = enters ? "enter barrier" : "leave barrier";
        event->manner = lit_fence_flag_words[node->flags & 3];
    } else {
        event->kind = "fence";
        event->action = "fence";
        event->manner =
            lit_phrase(s, "%s, %s scope, %s", event->order, event->scope, lit_fence_flag_words[node->flags & 3]);
    }
}

static void describe_access(LitSceneBuilder *s, int e, LitStoryEvent *event)
{
    const LitGraph *g = s->g;
    int cell = g->events[e].cell;
    const LitLocation *location = lit_cell_location(g->test, cell);
    event->location = keep(s->scene, lit_cell_name(g->test, cell));
    event->spaces = 1U << location->space;
    if (set_has(g->reads, e))
        event->read = value_text(s->scene, s->snapshot->read[e], location->type);
    if (set_has(g->writes, e)) {
        event->written = value_text(s->scene, s->snapshot->written[e], location->type);
        event->rank =
            set_size(set_and(lit_after(g->loc, e), g->writes)) - 1 - set_size(lit_after(s->snapshot->x.mo, e));
    }

    event->kind = event->thread < 0 ? "initial" : !event->read ? "store" : event->written ? "update" : "load";
    event->has_values = lit_cell_has_values(g->test, cell);
    if (!event->has_values)
        event->action = lit_phrase(s, "%s %s", event->kind, event->location);
    else if (event->thread < 0)
        event->action = lit_phrase(s, "initially %s = %s", event->location, event->written);
    else if (!event->read)
        event->action = lit_phrase(s, "store %s = %s", event->location, event->written);
    else if (!event->written)
        event->action = lit_phrase(s, "load %s: %s", event->location, event->read);
    else
        event->action = lit_phrase(s, "update %s: %s to %s", event->location, event->read, event->written);
    event->manner = event->order        ? lit_phrase(s, "%s, %s scope", event->order, event->scope)
                    : event->thread < 0 ? ""
                                        : "plain";
}

static LitStoryEvent describe(LitSceneBuilder *s, int e)
{
    const LitGraph *g = s->g;
    const LitEvent *original = &g->events[e];
    LitStoryEvent event = {.thread = original->thread, .source = s->snapshot->source[e], .rank = -1};
    LitSet ordered = set_or(set_or(lit_before(g->sb, e), lit_after(g->sb, e)), set_of(g->arena, e));
    LitSet unordered = set_minus(lit_after(g->thd, e), ordered);
    int *others = g_new(int, set_size(unordered));
    g_ptr_array_add(s->scene->strings, others);
    event.unordered = others;
    SET_EACH (other, unordered)
        others[event.n_unordered++] = other;
    if (original->node) {
        event.place = lit_place_at(g->test->source, original->node->pos);
        event.line = event.place ? event.place->line : lit_shown_line(g->test->source, original->node->pos);
        event.where = event.place ? event.place->name : lit_phrase(s, "line %d", event.line);
    }
    if (set_has(set_or(g->atomics, g->fences), e)) {
        event.order = lit_orders[original->order].word;
        event.scope = lit_scopes[lit_graph_written_scope(g, e)].word;
    }
    if (original->node && original->cell < 0)
        describe_fence(s, e, &event);
    else
        describe_access(s, e, &event);
    return event;
}

LitSceneBuilder *lit_scene_builder_new(LitStory *story, LitSnapshot *snapshot, const LitReading *reading)
{
    LitScene *scene = g_new0(LitScene, 1);
    scene->events = g_array_new(FALSE, FALSE, sizeof(LitStoryEvent));
    scene->edges = g_array_new(FALSE, FALSE, sizeof(LitStoryEdge));
    scene->sentences = g_ptr_array_new_with_free_func(g_free);
    scene->missing = g_ptr_array_new();
    scene->strings = g_ptr_array_new_with_free_func(g_free);
    scene->state = snapshot->g->is_unfinished ? NULL : keep(scene, lit_state_text(snapshot->g->test, snapshot->state));
    LitSceneBuilder s = {.snapshot = snapshot,
                         .g = snapshot->g,
                         .reading = reading,
                         .scene = scene,
                         .named = set_none(snapshot->g->arena)};
    for (int e = 0; e < snapshot->g->n_events; e++) {
        LitStoryEvent event = describe(&s, e);
        g_array_append_val(scene->events, event);
    }
    g_ptr_array_add(story->scenes, scene);
    return g_memdup2(&s, sizeof s);
}

void lit_scene_builder_free(LitSceneBuilder *s)
{
    lit_draw_grounds(s);
    SET_EACH (e, s->named)
        g_array_index(s->scene->events, LitStoryEvent, e).is_told = TRUE;
    lit_scene_focus(s);
    SET_EACH (read, s->g->reads)
        lit_draw(s, LIT_EDGE_READS_FROM, s->snapshot->source[read], read, FALSE);
    g_free(s);
}

void lit_scene_free(LitScene *scene)
{
    g_ptr_array_unref(scene->strings);
    g_array_unref(scene->events);
    g_array_unref(scene->edges);
    g_ptr_array_unref(scene->sentences);
    g_ptr_array_unref(scene->missing);
    g_free(scene);
}

const char *lit_phrase(LitSceneBuilder *s, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    return keep(s->scene, g_steal_pointer(&text));
}

void lit_say(LitSceneBuilder *s, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    text[0] = g_ascii_toupper(text[0]);
    g_ptr_array_add(s->scene->sentences, lit_in_authors_words(s->g->test, text));
}

void lit_story_note(LitStory *story, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    g_ptr_array_add(story->notes, lit_in_authors_words(story->analysis->test, text));
}

void lit_draw(LitSceneBuilder *s, LitEdgeKind kind, int from, int to, gboolean is_key)
{
    for (guint i = 0; !is_key && i < s->scene->edges->len; i++) {
        const LitStoryEdge *edge = &g_array_index(s->scene->edges, LitStoryEdge, i);
        if (edge->from == from && edge->to == to && (edge->kind == kind || edge->kind == LIT_EDGE_SYNCHRONISES))
            return;
    }
    set_add(s->named, from);
    set_add(s->named, to);
    LitStoryEdge edge = {.kind = kind, .from = from, .to = to, .is_key = is_key};
    g_array_append_val(s->scene->edges, edge);
}

const LitStoryEvent *lit_event_of(const LitSceneBuilder *s, int event)
{
    return &g_array_index(s->scene->events, LitStoryEvent, event);
}

gboolean lit_is_barrier(const LitSceneBuilder *s, int event)
{
    return s->g->events[event].node && lit_node_does(s->g->events[event].node, LIT_BARRIER);
}

static gboolean is_failed_exchange(const LitSceneBuilder *s, int event)
{
    const LitEvent *e = &s->g->events[event];
    return e->is_atomic && e->written == LIT_NO_TERM && !lit_node_does(e->node, LIT_LOAD);
}

const char *lit_who(LitSceneBuilder *s, int thread)
{
    return keep(s->scene, lit_threads_text(s->g->test, LIT_THREAD(thread)));
}

static const char *name_with(LitSceneBuilder *s, int event, const char *adjective)
{
    const LitStoryEvent *e = lit_event_of(s, event);
    set_add(s->named, event);
    if (e->thread < 0)
        return lit_phrase(s, "the initial value of %s", e->location);
    const char *what = lit_is_barrier(s, event)       ? "barrier"
                       : !e->location                 ? "fence"
                       : is_failed_exchange(s, event) ? lit_phrase(s, "failed compare-exchange of %s", e->location)
                       : !e->written                  ? lit_phrase(s, "load of %s", e->location)
                       : !e->has_values ? lit_phrase(s, "%s %s", e->read ? "update of" : "store to", e->location)
                       : e->read        ? lit_phrase(s, "update of %s to %s", e->location, e->written)
                                        : lit_phrase(s, "store of %s to %s", e->written, e->location);
    gboolean has_adjective = adjective && !lit_is_barrier(s, event);
    g_autofree char *owned =
        lit_owned(s->g->test, e->thread, has_adjective ? lit_phrase(s, "%s %s", adjective, what) : what);
    return lit_phrase(s, "%s (%s)", owned, e->where);
}

const char *lit_full_name_of(LitSceneBuilder *s, int event)
{
    return name_with(s, event, lit_event_of(s, event)->order ? lit_event_of(s, event)->order : "plain");
}

const char *lit_name_of(LitSceneBuilder *s, int event)
{
    return set_has(s->g->atomics, event) ? name_with(s, event, NULL) : lit_full_name_of(s, event);
}

const char *lit_action_of(LitSceneBuilder *s, int event)
{
    const LitStoryEvent *e = lit_event_of(s, event);
    set_add(s->named, event);
    if (lit_is_barrier(s, event))
        return lit_phrase(s, "%s the barrier (%s)", set_has(s->g->releases, event) ? "enters" : "leaves", e->where);
    if (!e->location)
        return lit_phrase(s, "passes %s %s fence (%s)", e->order[0] == 'a' ? "an" : "a", e->order, e->where);
    if (!e->has_values)
        return lit_phrase(s, "%s %s (%s)",
                          !e->written ? "loads"
                          : e->read   ? "updates"
                                      : "stores to",
                          e->location, e->where);
    if (is_failed_exchange(s, event))
        return lit_phrase(s, "finds %s in %s and fails to exchange it%s (%s)", e->read, e->location,
                          s->g->events[event].is_spurious_failure ? ", as the weak form always may" : "", e->where);
    if (!e->written)
        return lit_phrase(s, "loads %s from %s (%s)", e->read, e->location, e->where);
    if (e->read)
        return lit_phrase(s, "updates %s from %s to %s (%s)", e->location, e->read, e->written, e->where);
    return lit_phrase(s, "stores %s to %s (%s)", e->written, e->location, e->where);
}
