/* What a reader is shown of an execution that is too big to take in. */
#include "explain/scene.h"

#include <string.h>

enum { MOST_THREADS = 6, MOST_EVENTS = 64, MOST_VALUES = 8, LONGEST_TEXT = 160 };

#define EVENT(scene, e) (&g_array_index((scene)->events, LitStoryEvent, e))

static gboolean is_shown(const LitScene *scene, const LitStoryEvent *event)
{
    return event->thread >= 0 && scene->threads & LIT_THREAD(event->thread);
}

static void keep_initial_values(LitScene *scene)
{
    for (guint e = 0; e < scene->events->len; e++) {
        const LitStoryEvent *event = EVENT(scene, e);
        if (!event->is_left_out && event->source >= 0 && EVENT(scene, event->source)->thread < 0)
            EVENT(scene, event->source)->is_left_out = FALSE;
    }
}

void lit_scene_focus(LitSceneBuilder *s)
{
    LitScene *scene = s->scene;
    LitThreads all = LIT_ALL_THREADS >> (LIT_MAX_THREADS - s->g->test->n_threads);
    SET_EACH (e, set_minus(s->named, s->g->initial))
        scene->threads |= LIT_THREAD(EVENT(scene, e)->thread);
    if (s->g->test->n_threads <= MOST_THREADS)
        scene->threads = all;
    if (scene->threads == all && scene->events->len <= MOST_EVENTS)
        return;
    int in_threads = 0;
    for (guint e = 0; e < scene->events->len; e++)
        in_threads += is_shown(scene, EVENT(scene, e));
    for (guint e = 0; e < scene->events->len; e++)
        EVENT(scene, e)->is_left_out =
            !set_has(s->named, (int)e) && !(in_threads <= MOST_EVENTS / 2 && is_shown(scene, EVENT(scene, e)));
    keep_initial_values(scene);
}

LitThreads lit_story_threads(const LitStory *story)
{
    LitThreads threads = 0;
    for (guint s = 0; s < story->scenes->len; s++)
        threads |= ((const LitScene *)story->scenes->pdata[s])->threads;
    int count = story->analysis->test->n_threads;
    return threads ? threads : LIT_THREAD(count <= MOST_THREADS ? count : 2) - 1;
}

char *lit_abridged(const char *text)
{
    if (strlen(text) <= LONGEST_TEXT)
        return g_strdup(text);
    const char *end = g_strrstr_len(text, LONGEST_TEXT / 2, " ");
    return end ? g_strdup_printf("%.*s ...%s", (int)(end - text), text, strrchr(text, ' ')) : g_strdup(text);
}

const char *lit_state_in_short(LitSceneBuilder *s, const LitAnalysis *analysis)
{
    const LitTest *test = analysis->test;
    if (strlen(s->scene->state) <= LONGEST_TEXT || test->n_observed <= MOST_VALUES || test->source->author)
        return s->scene->state;
    const LitValue *state = s->snapshot->state;
    const LitState *usual = NULL;
    for (guint i = 0; i < analysis->states->len; i++)
        if (!usual || ((const LitState *)analysis->states->pdata[i])->class < usual->class)
            usual = analysis->states->pdata[i];
    g_autoptr(GString) text = g_string_new(NULL);
    int named = 0;
    for (int is_usual = FALSE; is_usual <= TRUE && !named; is_usual++) {
        for (int o = 0; o < test->n_observed && named < MOST_VALUES; o++) {
            if ((!usual || usual->values[o] == state[o]) != is_usual)
                continue;
            g_string_append_printf(text, "%s%s=", named++ ? " " : "", test->observed[o].name);
            lit_append_value(text, state[o], test->observed[o].type);
        }
    }
    return lit_phrase(s, "%s (%d of %d values)", text->str, named, test->n_observed);
}
