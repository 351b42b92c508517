#include "explain/hang.h"

#include "explain/scene.h"

enum { MOST_NAMED = 3 }; /* threads, in one sentence */

static LitName loop_line(const LitGraph *g, int thread)
{
    return lit_line_name(g->test->source, g->paths[thread]->last_loop->pos);
}

/* Of the thread's events, the first of its last round and the one after its last. */
static void find_last_round(const LitGraph *g, int thread, int *first, int *end)
{
    *first = g->first_event[thread] + g->paths[thread]->last_round;
    *end = g->first_event[thread + 1];
}

/* "b stays 1 and c stays 0", or "" if the loop reads nothing. */
static char *values_awaited(const LitSnapshot *witness, int thread)
{
    const LitGraph *g = witness->g;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    GString *out = g_string_new(NULL);
    int e, end;
    for (find_last_round(g, thread, &e, &end); e < end; e++) {
        int cell = g->events[e].cell;
        if (cell < 0 || !lit_cell_has_values(g->test, cell) || !g_hash_table_add(named, GINT_TO_POINTER(cell)))
            continue;
        g_autofree char *name = lit_cell_name(g->test, cell);
        LitType type = lit_cell_location(g->test, cell)->type;
        g_string_append_printf(out, "%s%s stays ", out->len ? " and " : "", name);
        lit_append_value(out, lit_convert(witness->read[e], type), type);
    }
    return g_string_free(out, FALSE);
}

static LitThreads threads_that(const LitGraph *g, LitEnding ending)
{
    LitThreads threads = 0;
    for (int t = 0; t < g->test->n_threads; t++)
        threads |= g->paths[t]->ending == ending ? LIT_THREAD(t) : 0;
    return threads;
}

static const char *verb_ending(LitThreads threads)
{
    return threads & (threads - 1) ? "" : "s";
}

static void append_waiters(GString *out, const LitSnapshot *witness)
{
    const LitGraph *g = witness->g;
    LitThreads looping = threads_that(g, LIT_PATH_WAITS);
    for (int named = 0; looping && named < MOST_NAMED; named++, looping &= looping - 1) {
        int t = lit_first_thread(looping);
        g_autofree char *values = values_awaited(witness, t);
        g_string_append_printf(out, "%s%s waits for ever in the loop at %s%s%s", named ? "; " : "",
                               lit_thread_name(g->test, t).text, loop_line(g, t).text, *values ? ", where " : "",
                               values);
    }
    LitThreads blocked = threads_that(g, LIT_PATH_BLOCKS);
    g_autofree char *more = lit_threads_text(g->test, looping);
    g_autofree char *held = lit_threads_text(g->test, blocked);
    if (looping)
        g_string_append_printf(out, "; %s wait%s likewise", more, verb_ending(looping));
    if (blocked)
        g_string_append_printf(out, "; %s wait%s at a barrier", held, verb_ending(blocked));
}

char *lit_hang_text(const LitAnalysis *analysis)
{
    if (!analysis->hang)
        return NULL;
    g_autoptr(LitSnapshot) witness = lit_witness_of_hang(analysis);
    GString *out = g_string_new("a deadlock that no scheduler can end: ");
    if (witness)
        append_waiters(out, witness);
    else
        g_string_append_printf(out, "a thread waits for ever in the loop at %s",
                               lit_line_name(analysis->test->source, analysis->hang->pos).text);
    return g_string_free(out, FALSE);
}

static void mark_last_round(LitSceneBuilder *s, int thread)
{
    int e, end;
    for (find_last_round(s->g, thread, &e, &end); e < end; e++) {
        LitStoryEvent *event = &g_array_index(s->scene->events, LitStoryEvent, e);
        event->repeats = TRUE;
        event->manner = lit_phrase(s, "%s; repeats for ever", event->manner);
    }
}

static void explain_loop(LitSceneBuilder *s, int thread)
{
    g_autofree char *values = values_awaited(s->snapshot, thread);
    lit_say(s, "%s goes round the loop at %s again and again%s%s.", lit_who(s, thread), loop_line(s->g, thread).text,
            *values ? ", since " : "", values);
    s->scene->threads |= LIT_THREAD(thread);
    int e, end;
    for (find_last_round(s->g, thread, &e, &end); e < end; e++) {
        const LitStoryEvent *event = lit_event_of(s, e);
        set_add(s->named, e);
        if (event->source >= 0 && !s->scene->cycle_length)
            lit_draw(s, LIT_EDGE_READS_FROM, event->source, e, TRUE);
    }
}

static void explain_standstill(LitSceneBuilder *s)
{
    LitThreads looping = threads_that(s->g, LIT_PATH_WAITS);
    for (LitThreads left = looping; left; left &= left - 1)
        mark_last_round(s, lit_first_thread(left));
    for (int told = 0; looping && told < LIT_MOST_ALIKE; told++, looping &= looping - 1)
        explain_loop(s, lit_first_thread(looping));
    g_autofree char *more = lit_threads_text(s->g->test, looping);
    if (looping)
        lit_say(s, "%s wait%s likewise.", more, verb_ending(looping));
    LitThreads blocked = threads_that(s->g, LIT_PATH_BLOCKS);
    LitThreads ended = threads_that(s->g, LIT_PATH_FINISHES);
    g_autofree char *held = lit_threads_text(s->g->test, blocked);
    g_autofree char *gone = lit_threads_text(s->g->test, ended);
    if (blocked)
        lit_say(s, "%s wait%s at a barrier, for a thread that never gets there.", held, verb_ending(blocked));
    if (ended)
        lit_say(s, "%s %s ended.", gone, *verb_ending(ended) ? "has" : "have");
    lit_say(s, "No thread is left to write another value, so this is a deadlock: it lasts however fairly the threads "
               "are scheduled, and even if every work-group makes progress.");
}

void lit_explain_hang(LitStory *story)
{
    g_autoptr(LitSnapshot) witness = lit_witness_of_hang(story->analysis);
    if (!witness) {
        lit_story_note(story, "The search ran out of steps before it met again the execution that hangs.");
        return;
    }
    g_autoptr(LitSceneBuilder) s =
        lit_scene_builder_new(story, witness, lit_lenient_reading(story->analysis->rules.model));
    s->scene->title = "An execution that hangs";
    s->scene->hangs = TRUE;
    if (lit_is_interleaving(&witness->x))
        lit_explain_interleaving(s);
    else
        lit_explain_weakness(s);
    explain_standstill(s);
}
