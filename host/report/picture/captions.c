#include "report/picture/captions.h"

#include "explain/difference.h"
#include "report/terminal/story.h"

static gboolean is_barrier(const LitStoryEvent *event)
{
    return g_str_has_prefix(event->kind, "barrier");
}

gboolean lit_is_barrier_exit(const LitStoryEvent *event)
{
    return g_str_equal(event->kind, "barrier-exit");
}

static gboolean has_unusual_scope(const LitStoryEvent *event)
{
    return event->scope && !g_str_equal(event->scope, lit_scopes[is_barrier(event) ? LIT_WORK_GROUP : LIT_DEVICE].word);
}

static gboolean has_unusual_memory(const LitStoryEvent *event)
{
    return event->spaces != 1U << LIT_GLOBAL;
}

static gboolean scene_has(const LitScene *scene, gboolean (*holds)(const LitStoryEvent *))
{
    for (guint e = 0; e < scene->events->len; e++)
        if (holds(LIT_EVENT(scene, e)))
            return TRUE;
    return FALSE;
}

static gboolean picture_has(const LitView *view, gboolean (*holds)(const LitStoryEvent *))
{
    return scene_has(view->scene, holds) || (view->other && scene_has(view->other->scene, holds));
}

const char *lit_event_title(const LitView *view, const LitStoryEvent *event)
{
    return view->look->is_terse && is_barrier(event) ? "barrier" : event->action;
}

/* Scopes and fence flags are named only in a picture where some are not the usual ones. A slide has no listing for a
 * line number to point into, but the author of a kernel has the file. */
static char *terse_detail(const LitView *view, const LitStoryEvent *event)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!is_barrier(event))
        g_strv_builder_add(builder, event->order ? event->order : "plain");
    if (event->scope && picture_has(view, has_unusual_scope))
        g_strv_builder_add(builder, event->scope);
    if (!event->location && picture_has(view, has_unusual_memory))
        g_strv_builder_add(builder, lit_fence_flag_words[event->spaces & 3]);
    if (event->repeats)
        g_strv_builder_add(builder, "for ever");
    if (event->place)
        g_strv_builder_add(builder, event->where);
    g_auto(GStrv) parts = g_strv_builder_end(builder);
    return g_strjoinv(", ", parts);
}

char *lit_event_detail(const LitView *view, const LitStoryEvent *event)
{
    if (view->look->is_terse)
        return terse_detail(view, event);
    if (is_barrier(event) && has_unusual_scope(event))
        return g_strdup_printf("%s scope, %s\n%s", event->scope, event->manner, event->where);
    return g_strdup_printf("%s\n%s", event->manner, event->where);
}

char *lit_thread_title(const LitView *view, int thread)
{
    const LitAuthor *author = view->test->source->author;
    return author ? g_strdup(lit_work_item_name(author, thread).text)
                  : g_strdup_printf("%sP%d", view->look->is_terse ? "" : "Thread ", thread);
}

const char *lit_edge_caption(const LitView *view, LitEdgeKind kind)
{
    static const char *const terse[LIT_EDGE_KINDS] = {
        [LIT_EDGE_PROGRAM] = "",
        [LIT_EDGE_READS_FROM] = "read by",
        [LIT_EDGE_OVERWRITTEN] = "overwritten by",
        [LIT_EDGE_SYNCHRONISES] = "synchronises",
        [LIT_EDGE_RACE] = "race",
    };
    return view->look->is_terse && terse[kind] ? terse[kind] : lit_edge_labels[kind];
}

char *lit_initial_caption(const LitView *view, const gboolean *is_shown)
{
    GString *text = g_string_new(NULL);
    for (LitSpace space = 0; space < LIT_SPACES; space++) {
        gsize start = text->len;
        for (guint e = 0; e < view->scene->events->len; e++) {
            const LitStoryEvent *event = LIT_EVENT(view->scene, e);
            if (event->thread >= 0 || !is_shown[e] || event->spaces != 1U << space)
                continue;
            const char *opening = space == LIT_GLOBAL ? "Initially "
                                  : start             ? "; in local memory "
                                                      : "Initially, in local memory, ";
            g_string_append_printf(text, "%s%s=%s", text->len > start ? ", " : opening, event->location,
                                   event->has_values ? event->written : "?");
        }
    }
    return g_string_free(text, !text->len);
}

/* What the code asks of each of a thread's events, and the number of the first. */
static GPtrArray *list_operations(const LitScene *scene, int thread, guint *first)
{
    GPtrArray *operations = g_ptr_array_new_with_free_func(g_free);
    for (guint e = 0; e < scene->events->len; e++) {
        const LitStoryEvent *event = LIT_EVENT(scene, e);
        if (event->thread != thread)
            continue;
        *first = e - operations->len;
        g_ptr_array_add(operations,
                        g_strdup_printf("%s %s %s %s %u", event->kind, event->read ? event->location : event->action,
                                        event->order ? event->order : "", event->order ? event->scope : "",
                                        event->location ? 0 : event->spaces));
    }
    return operations;
}

/* A location that only one test has shows well enough in the boxes that use it. */
static gboolean starts_otherwise(const LitStoryEvent *initial, const LitScene *other)
{
    for (guint e = 0; e < other->events->len; e++) {
        const LitStoryEvent *event = LIT_EVENT(other, e);
        if (event->thread < 0 && g_str_equal(event->location, initial->location))
            return event->spaces != initial->spaces || !g_str_equal(event->written, initial->written);
    }
    return FALSE;
}

gboolean *lit_differing_events(const LitView *view)
{
    const LitScene *scene = view->scene;
    gboolean *differs = g_new0(gboolean, scene->events->len + 1);
    if (!view->other)
        return differs;
    for (guint e = 0; e < scene->events->len; e++)
        differs[e] = LIT_EVENT(scene, e)->thread < 0 && starts_otherwise(LIT_EVENT(scene, e), view->other->scene);
    /* Both views ask in one order, so that they settle a tie alike. */
    g_autofree gboolean *unused = g_new0(gboolean, view->other->scene->events->len + 1);
    for (int t = 0; t < view->test->n_threads; t++) {
        guint first = 0;
        guint other_first = 0;
        g_autoptr(GPtrArray) own = list_operations(scene, t, &first);
        g_autoptr(GPtrArray) others = list_operations(view->other->scene, t, &other_first);
        if (view->is_second)
            lit_mark_unmatched(others, own, unused + other_first, differs + first);
        else
            lit_mark_unmatched(own, others, differs + first, unused + other_first);
    }
    return differs;
}

gboolean lit_thread_differs(const LitView *view, int thread)
{
    if (!view->other || thread >= view->other->test->n_threads)
        return view->other != NULL;
    g_autofree char *own = lit_thread_place(view->test, thread, ", ");
    g_autofree char *other = lit_thread_place(view->other->test, thread, ", ");
    return !g_str_equal(own, other);
}
