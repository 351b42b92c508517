/* An outcome that no allowed execution gives: which of the executions that would are worth a scene. */
#include "explain/scene.h"

#include "explain/cause/candidates.h"

enum { MAX_SCENES = 3, MAX_PROBES = 8, MAX_LISTED_VALUES = 8 };

/* Finding a cycle takes about the cube of the number of events. */
enum { VIOLATION_BUDGET = 1 << 23 };

/* Two candidates tell the same story if their cycles pass the same operations of the source. */
static gint64 signature_of(const LitSnapshot *snapshot, const LitViolation *violation)
{
    guint64 signature = violation->rule;
    for (guint i = 0; i < violation->steps->len; i++) {
        guint64 place = (guint64)snapshot->g->events[g_array_index(violation->steps, LitStep, i).from].node->pos + 1;
        signature += place * place * place * 0x9e3779b97f4a7c15;
    }
    return (gint64)signature;
}

typedef struct {
    LitSnapshot *snapshot;
    LitViolation violation;
    LitAnomaly anomaly;
    gint64 signature;
    int rank; /* the lowest is shown first */
} Rejected;

static void clear_rejected(gpointer data)
{
    g_array_unref(((Rejected *)data)->violation.steps);
}

static int by_rank(gconstpointer a, gconstpointer b)
{
    return ((const Rejected *)a)->rank - ((const Rejected *)b)->rank;
}

static gboolean crosses_threads(const Rejected *rejected)
{
    const LitStep *steps = &g_array_index(rejected->violation.steps, LitStep, 0);
    for (guint i = 0; i < rejected->violation.steps->len; i++)
        if (!lit_relates(rejected->snapshot->g->thd, steps[i].from, steps[i].to))
            return TRUE;
    return FALSE;
}

static GArray *find_rejected(const LitCandidates *candidates, const LitReading *reading)
{
    GArray *all_rejected = g_array_new(FALSE, FALSE, sizeof(Rejected));
    g_array_set_clear_func(all_rejected, clear_rejected);
    for (LitAnomaly anomaly = 0; anomaly < LIT_ANOMALIES; anomaly++) {
        int spent = 0;
        for (guint i = 0; i < candidates->kept[anomaly]->len && spent < VIOLATION_BUDGET; i++) {
            LitSnapshot *snapshot = candidates->kept[anomaly]->pdata[i];
            int size = snapshot->g->n_events;
            int followed = MIN(size, LIT_MAX_CHAINED_EVENTS);
            spent += followed * followed * followed;
            Rejected rejected = {
                .snapshot = snapshot, .violation = lit_find_violation(snapshot, reading), .anomaly = anomaly};
            g_assert(rejected.violation.steps || size > LIT_MAX_CHAINED_EVENTS);
            if (!rejected.violation.steps)
                continue;
            rejected.signature = signature_of(snapshot, &rejected.violation);
            rejected.rank =
                ((int)anomaly * 2 * LIT_MAX_EVENTS + size) * 2 * LIT_MAX_EVENTS + (int)rejected.violation.steps->len;
            rejected.rank +=
                rejected.violation.rule == LIT_RULE_ATOMICITY && anomaly == LIT_ANOMALY_ORDER ? LIT_MAX_EVENTS : 0;
            g_array_append_val(all_rejected, rejected);
        }
    }
    g_array_sort(all_rejected, by_rank);
    return all_rejected;
}

/* The first candidate to break each rule, and then others that differ from those. Beside a likelier one, one in which
 * a thread defies its own order is seldom worth a scene. */
static GPtrArray *choose_rejected(GArray *all_rejected)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (int round = 0; round < 2; round++) {
        for (guint i = 0; i < all_rejected->len && chosen->len < MAX_SCENES; i++) {
            Rejected *rejected = &g_array_index(all_rejected, Rejected, i);
            gboolean is_new =
                rejected->anomaly != LIT_ANOMALY_ORDER ||
                g_array_index(all_rejected, Rejected, 0).anomaly == rejected->anomaly ||
                (round == 0 && rejected->violation.rule == LIT_RULE_COHERENCE && crosses_threads(rejected));
            for (guint c = 0; c < chosen->len; c++) {
                const Rejected *other = chosen->pdata[c];
                is_new &=
                    round ? other->signature != rejected->signature : other->violation.rule != rejected->violation.rule;
            }
            if (is_new)
                g_ptr_array_add(chosen, rejected);
        }
    }
    return chosen;
}

static void note_values_of(LitStory *story, int observed)
{
    const LitAnalysis *analysis = story->analysis;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint s = 0; s < analysis->states->len && !analysis->test->source->author; s++) {
        LitValue *value = &((LitState *)analysis->states->pdata[s])->values[observed];
        if (g_hash_table_add(seen, value) && g_hash_table_size(seen) <= MAX_LISTED_VALUES) {
            g_string_append(list, list->len ? " or " : "");
            lit_append_value(list, *value, analysis->test->observed[observed].type);
        }
    }
    if (list->len && g_hash_table_size(seen) <= MAX_LISTED_VALUES)
        lit_story_note(story, "In the outcomes that %s, %s is %s.",
                       lit_analysis_may_miss_executions(analysis) || analysis->is_inexact[observed] ? "were found"
                                                                                                    : "can happen",
                       analysis->test->observed[observed].name, list->str);
}

/* Drops each part of the outcome without which the rest is still out of reach. */
static void explain_unobtainable(LitStory *story, LitQuestion *question)
{
    if (story->analysis->test->source->author) {
        lit_story_note(story, "The assertions need no rule of ordering: they hold whichever store each load reads.");
        return;
    }
    g_autoptr(GPtrArray) parts = lit_prop_parts(question->goal);
    for (guint i = parts->len, probes = 0; i-- > 0 && parts->len > 1 && probes < MAX_PROBES; probes++) {
        gpointer part = g_ptr_array_remove_index(parts, i);
        if (!lit_is_unobtainable(story->analysis, lit_question_join(question, parts)))
            g_ptr_array_insert(parts, (gint)i, part);
    }
    g_autofree char *all_words = lit_prop_words(story->analysis->test, lit_question_join(question, parts));
    g_autofree char *words = lit_abridged(all_words);
    lit_story_note(
        story,
        "No rule of ordering is needed to exclude it. Whichever store each load reads, the values and branches "
        "of the code never end with %s%s.",
        words, parts->len > 1 ? " together" : "");
    const LitProp *only = parts->pdata[0];
    if (parts->len == 1 && only->kind == LIT_PROP_EQUALS)
        note_values_of(story, only->observed);
}

void lit_explain_forbidden(LitStory *story, LitQuestion *question)
{
    const LitReading *reading = lit_lenient_reading(story->analysis->rules.model);
    g_autoptr(LitCandidates) candidates = lit_candidates_find(story->analysis, question->goal);
    if (!candidates->count && candidates->is_cut) {
        lit_story_note(story,
                       "No execution that was tried has these values, whether the model allows it or not. There are "
                       "too many to try all that it rejects, so no cycle can be shown.");
        if (question->goal->kind == LIT_PROP_EQUALS)
            note_values_of(story, question->goal->observed);
        return;
    }
    if (!candidates->count) {
        explain_unobtainable(story, question);
        return;
    }

    g_autoptr(GArray) all_rejected = find_rejected(candidates, reading);
    g_autoptr(GPtrArray) chosen = choose_rejected(all_rejected);
    for (guint i = 0; i < chosen->len; i++) {
        const Rejected *rejected = chosen->pdata[i];
        g_autoptr(LitSceneBuilder) s = lit_scene_builder_new(story, rejected->snapshot, reading);
        s->scene->title = lit_phrase(s, i ? "Or, to get %s" : "To get %s, this would have to happen",
                                     lit_state_in_short(s, story->analysis));
        lit_explain_violation(s, &rejected->violation);
    }
    guint rest = candidates->count - chosen->len;
    if (!chosen->len)
        lit_story_note(story,
                       "The executions that would give this outcome are too large for their cycles to be shown.");
    else if (rest)
        lit_story_note(story, "There %s %s%u other way%s to get this outcome. %s breaks a rule too.",
                       rest == 1 ? "is" : "are", candidates->is_cut || candidates->has_loops ? "at least " : "", rest,
                       rest == 1 ? "" : "s", rest == 1 ? "It" : "Each");
    if (g_hash_table_size(story->analysis->waiting_loops))
        lit_story_note(story, "Rounds of a loop that only wait are left out, since they change nothing.");
}
