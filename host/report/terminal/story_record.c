/* A story as JSON, with each execution in full, so that a reader can check it. */
#include "record/fields.h"
#include "report/terminal/kernel.h"
#include "report/terminal/story.h"

static const char *const edge_keys[LIT_EDGE_KINDS] = {
    [LIT_EDGE_PROGRAM] = "program",           [LIT_EDGE_READS_FROM] = "reads-from",
    [LIT_EDGE_OVERWRITTEN] = "overwritten",   [LIT_EDGE_MISSES] = "misses",
    [LIT_EDGE_SYNCHRONISES] = "synchronises", [LIT_EDGE_BARRIER] = "barrier",
    [LIT_EDGE_COMMAND] = "command",           [LIT_EDGE_RACE] = "race",
    [LIT_EDGE_MISSING] = "missing",           [LIT_EDGE_SEQUENCE] = "release-sequence",
};

static json_t *unless_negative(int number)
{
    return number < 0 ? NULL : json_integer(number);
}

static json_t *event_record(const LitStoryEvent *event)
{
    json_t *spaces = json_array();
    for (LitSpace space = 0; space < LIT_SPACES; space++)
        if (event->spaces >> space & 1)
            json_array_append_new(spaces, json_string(lit_spaces[space].name));
    json_t *unordered = event->n_unordered ? json_array() : NULL;
    for (int u = 0; u < event->n_unordered; u++)
        json_array_append_new(unordered, json_integer(event->unordered[u]));
    return json_pack("{ss so* ss* so* ss* ss* ss* so* so* ss* ss* so so* so*}", "kind", event->kind, "thread",
                     unless_negative(event->thread), "file", event->place ? event->place->path : NULL, "line",
                     unless_negative(event->line ? event->line : -1), "location", event->location, "read",
                     event->has_values ? event->read : NULL, "written", event->has_values ? event->written : NULL,
                     "source", unless_negative(event->source), "rank", unless_negative(event->rank), "order",
                     event->order, "scope", event->scope, "spaces", spaces, "unordered", unordered, "repeats",
                     event->repeats ? json_true() : NULL);
}

static json_t *scene_record(const LitScene *scene)
{
    json_t *events = json_array();
    for (guint e = 0; e < scene->events->len; e++)
        json_array_append_new(events, event_record(&g_array_index(scene->events, LitStoryEvent, e)));
    json_t *cycle = json_array();
    json_t *edges = json_array();
    for (guint e = 0; e < scene->edges->len; e++) {
        const LitStoryEdge *edge = &g_array_index(scene->edges, LitStoryEdge, e);
        json_array_append_new(
            e < scene->cycle_length ? cycle : edges,
            json_pack("{ss si si}", "kind", edge_keys[edge->kind], "from", edge->from, "to", edge->to));
    }
    return json_pack("{ss so* ss* ss* ss* so so so so so}", "title", scene->title, "hangs",
                     scene->hangs ? json_true() : NULL, "state", scene->state, "rule", scene->rule, "reading",
                     scene->reading, "missing", lit_json_texts(scene->missing), "events", events, "cycle", cycle,
                     "edges", edges, "sentences", lit_json_texts(scene->sentences));
}

static json_t *threads_record(const LitTest *test)
{
    json_t *threads = json_array();
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        json_array_append_new(threads, json_pack("{si si si si sb}", "sub_group", thread->sub_group, "work_group",
                                                 thread->work_group, "device", thread->device, "command", thread->stage,
                                                 "host", thread->on_host));
        if (test->source->author)
            lit_work_item_extend_record(json_array_get(threads, (size_t)t), test->source->author, t);
    }
    return threads;
}

json_t *lit_story_record(const LitStory *story, const char *file)
{
    const LitRules *rules = &story->analysis->rules;
    json_t *scenes = json_array();
    for (guint s = 0; s < story->scenes->len; s++)
        json_array_append_new(scenes, scene_record(story->scenes->pdata[s]));
    json_t *terms = json_object();
    for (guint i = 0; i < story->terms->len; i++) {
        const LitGlossaryEntry *term = story->terms->pdata[i];
        json_object_set_new(terms, term->word, json_string(term->meaning));
    }
    json_t *record = json_pack("{ss ss ss ss ss* ss ss sb ss so so so so}", "type", "explain", "file", file, "name",
                               story->analysis->test->name, "model", rules->model->name, "cl_version",
                               lit_rules_version(*rules), "outcome", story->outcome, "answer",
                               lit_answer_names[story->answer], "hangs", story->analysis->hang != NULL, "headline",
                               story->headline, "threads", threads_record(story->analysis->test), "scenes", scenes,
                               "notes", lit_json_texts(story->notes), "terms", terms);
    if (story->analysis->test->source->author)
        lit_kernel_extend_record(record, story->analysis);
    return record;
}
