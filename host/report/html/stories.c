#include "report/html/sections.h"

#include "report/groups.h"
#include "report/picture/picture.h"
#include "report/recheck.h"

enum { MOST_STORIES = 1500, MOST_OF_ONE_TEST = 3 };

typedef struct {
    json_t *stories;
    GHashTable *of_finding;
    LitPool *pool;
    GHashTable *places; /* of the stories told so far, by rules, state and source */
} Collector;

/* The page sets the sentences itself, so that they wrap and can be copied. */
static char *picture_without_prose(const LitStory *story)
{
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    g_autoptr(GPtrArray) scenes = g_ptr_array_new_with_free_func(g_free);
    for (guint s = 0; s < story->scenes->len; s++) {
        LitScene *scene = g_memdup2(story->scenes->pdata[s], sizeof *scene);
        scene->sentences = nothing;
        g_ptr_array_add(scenes, scene);
    }
    LitStory bare = *story;
    bare.headline = "";
    bare.scenes = scenes;
    bare.notes = bare.terms = nothing;
    return scenes->len ? lit_picture_svg(&bare) : NULL;
}

static json_t *pooled(LitPool *pool, const GPtrArray *strings, guint from, guint to)
{
    json_t *numbers = json_array();
    for (guint s = from; s < to; s++)
        json_array_append_new(numbers, lit_pool_string(pool, strings->pdata[s]));
    return numbers;
}

static json_t *story_data(LitPool *pool, const LitStory *story, const char *state)
{
    json_t *scenes = json_array();
    for (guint s = 0; s < story->scenes->len; s++) {
        const LitScene *scene = story->scenes->pdata[s];
        const GPtrArray *sentences = scene->sentences;
        json_array_append_new(scenes, json_pack("{so so so}", "title", lit_pool_string(pool, scene->title), "steps",
                                                pooled(pool, sentences, 0, scene->n_steps), "ending",
                                                pooled(pool, sentences, scene->n_steps, sentences->len)));
    }
    json_t *terms = json_array();
    for (guint t = 0; t < story->terms->len; t++) {
        const LitGlossaryEntry *term = story->terms->pdata[t];
        json_array_append_new(
            terms, json_pack("[oo]", lit_pool_string(pool, term->word), lit_pool_string(pool, term->meaning)));
    }
    g_autofree char *picture = picture_without_prose(story);
    return json_pack("{so so so so so so}", "state", lit_pool_string(pool, state), "headline",
                     lit_pool_string(pool, story->headline), "scenes", scenes, "notes",
                     pooled(pool, story->notes, 0, story->notes->len), "terms", terms, "picture",
                     lit_pool_text(pool, picture, "\n"));
}

static json_t *tell(LitPool *pool, const LitFinding *finding, const char *state)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitTest) test = NULL;
    const LitResult *saved = finding->test;
    g_autoptr(LitAnalysis) analysis = (saved->cause ? lit_recheck_lifted : lit_recheck)(saved, &test, &error);
    g_autoptr(LitStory) story =
        analysis ? lit_story_new(analysis, saved->cause ? saved->outcome : state, &error) : NULL;
    if (story)
        return story_data(pool, story, state);
    return json_pack("{so so}", "state", lit_pool_string(pool, state), "error", lit_pool_string(pool, error->message));
}

/* States that the baseline lacks come first, and then the most frequent. */
static int compare_outcomes(gconstpointer left, gconstpointer right, gpointer old)
{
    const LitOutcome *a = *(const LitOutcome *const *)left;
    const LitOutcome *b = *(const LitOutcome *const *)right;
    int by_age = old ? (lit_result_outcome(old, a->state) != NULL) - (lit_result_outcome(old, b->state) != NULL) : 0;
    return by_age ? by_age : (a->count < b->count) - (a->count > b->count);
}

static const char *forbidden_state(const LitFinding *finding, guint rank)
{
    const LitResult *test = finding->test;
    if (test->cause)
        return rank > 0 ? NULL : test->outcome ? test->outcome : test->novelty;
    g_autoptr(GPtrArray) forbidden = g_ptr_array_new();
    for (guint o = 0; o < finding->test->outcomes->len; o++) {
        LitOutcome *outcome = finding->test->outcomes->pdata[o];
        if (outcome->is_forbidden)
            g_ptr_array_add(forbidden, outcome);
    }
    g_ptr_array_sort_with_data(forbidden, compare_outcomes, (gpointer)finding->old);
    return rank < forbidden->len ? ((const LitOutcome *)forbidden->pdata[rank])->state : NULL;
}

static void explain(const Collector *collector, const LitFinding *finding, guint rank)
{
    const char *state = forbidden_state(finding, rank);
    if (!state)
        return;
    g_autoptr(json_t) subject = json_pack("[s s? s s?]", finding->config->run->model, finding->config->run->cl_version,
                                          state, finding->test->cause ? finding->test->lifted : finding->test->source);
    g_autofree char *key = json_dumps(subject, JSON_COMPACT);
    gpointer place = NULL;
    if (!g_hash_table_lookup_extended(collector->places, key, NULL, &place)) {
        if (json_array_size(collector->stories) == MOST_STORIES)
            return;
        place = GSIZE_TO_POINTER(json_array_size(collector->stories));
        json_array_append_new(collector->stories, tell(collector->pool, finding, state));
        g_hash_table_insert(collector->places, g_steal_pointer(&key), place);
    }
    if (!g_hash_table_contains(collector->of_finding, finding))
        g_hash_table_insert(collector->of_finding, (gpointer)finding, json_array());
    json_array_append_new(g_hash_table_lookup(collector->of_finding, finding), json_integer(GPOINTER_TO_INT(place)));
}

json_t *lit_html_stories(const GArray *groups, LitPool *pool, GHashTable *of_finding)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Collector collector = {.stories = json_array(), .of_finding = of_finding, .pool = pool, .places = places};

    /* The groups alternate, so that the limit cannot fall on the head of one. */
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (guint place = 0, before = G_MAXUINT; queue->len != before; place++) {
        before = queue->len;
        for (guint g = 0; g < groups->len; g++) {
            const GPtrArray *findings = g_array_index(groups, LitFailureGroup, g).findings;
            if (place < findings->len)
                g_ptr_array_add(queue, findings->pdata[place]);
        }
    }
    for (guint rank = 0; rank < MOST_OF_ONE_TEST; rank++)
        for (guint f = 0; f < queue->len; f++)
            explain(&collector, queue->pdata[f], rank);
    return collector.stories;
}
