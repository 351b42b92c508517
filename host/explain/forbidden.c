/* An outcome that no allowed execution gives: the executions that would, and the rule that each breaks. */
#include "explain/scene.h"

#include "explain/cause/candidates.h"

enum { MAX_SCENES = 3, MAX_PROBES = 8, MAX_LISTED_VALUES = 8 };

/* Finding a cycle takes about the cube of the number of events. */
enum { VIOLATION_BUDGET = 1 << 23 };

static const struct {
    const char *key, *name, *statement;
} rules[LIT_RULES] = {
    [LIT_RULE_ATOMICITY] = {"atomicity", "atomicity",
                            "an update reads and writes in one indivisible step, so it reads the write just before "
                            "its own, and no other write comes between"},
    [LIT_RULE_COHERENCE] = {"coherence", "coherence", NULL},
    [LIT_RULE_INTERLEAVING] = {"interleaving", "interleaving",
                               "in this model the threads interleave, one operation at a time, and a load reads the "
                               "latest store"},
    [LIT_RULE_THIN_AIR] = {"no-thin-air", "no-thin-air",
                           "in this model, no chain of program order and reads leads from a load to the store that it "
                           "reads. OpenCL itself has no such rule"},
    [LIT_RULE_SEQ_CST] = {"seq-cst", "seq_cst", NULL},
    [LIT_RULE_SEQ_CST_READS] = {"seq-cst", "seq_cst", NULL},
    [LIT_RULE_VISIBILITY] = {"visibility", "visibility",
                             "a plain load takes its value only from a store that happens before it"},
};

/* Scopes are worth a word only where some are not the whole of the one device. */
static const char *seq_cst_statement(const LitSceneBuilder *s)
{
    gboolean scopes_matter = s->g->test->n_devices > 1;
    SET_EACH (event, s->g->seq_cst)
        scopes_matter |= lit_graph_written_scope(s->g, event) != LIT_DEVICE;
    return scopes_matter && (s->reading->seq_cst == LIT_ORDER_SCOPED || s->reading->seq_cst == LIT_ORDER_AGREED)
               ? "seq_cst operations whose scopes include each other take place in one order, on which their threads "
                 "agree"
               : "all seq_cst operations take place in one order, on which every thread agrees";
}

static const char *steps_named(LitSceneBuilder *s, guint first, guint last)
{
    return first == last ? lit_phrase(s, "step %u", first)
                         : lit_phrase(s, "steps %u %s %u", first, last == first + 1 ? "and" : "to", last);
}

/* Returns the part of the rule that the cycle breaks. */
static const char *conclude_coherence(LitSceneBuilder *s, const GArray *cycle)
{
    /* By whether the cycle takes the first access as a read, and then the second. */
    static const struct {
        const char *finding, *statement;
    } cases[2][2] = {
        {{"the first of these overwrites the second", "a store never overwrites one that it happens before"},
         {"the second of these misses the first", "a load sees a store that happens before it, or else a newer one"}},
        {{"the first of these reads what the second writes, or something newer",
          "a load sees neither a store that it happens before, nor a newer one"},
         {"the second of these reads an older value than the first",
          "a load never sees an older value than a load that happens before it"}},
    };
    const LitStep *steps = &g_array_index(cycle, LitStep, 0);
    guint ordered = cycle->len;
    while (lit_step_communicates(&steps[ordered - 1]))
        ordered--;
    const char *first = lit_name_of(s, steps[0].from);
    if (ordered == cycle->len) {
        lit_say(s, "So %s would have to happen both before and after %s.", first, lit_name_of(s, steps[0].to));
        return "if one operation happens before another, that one does not also happen before the first";
    }
    gboolean first_reads = steps[cycle->len - 1].kind == LIT_EDGE_READS_FROM;
    gboolean second_reads = steps[ordered].kind == LIT_EDGE_MISSES;
    guint all = s->scene->n_steps;
    guint last_ordering = all - (cycle->len - ordered);
    lit_say(s, "By %s, %s happens before %s. Yet by %s, %s.", steps_named(s, 1, last_ordering), first,
            lit_name_of(s, steps[ordered].from), steps_named(s, last_ordering + 1, all),
            cases[first_reads][second_reads].finding);
    return cases[first_reads][second_reads].statement;
}

/* What decides the order of the seq_cst operations on a cycle with these kinds of step, a bit for each. */
static const char *seq_cst_grounds(LitSceneBuilder *s, LitSet members, unsigned kinds)
{
    unsigned ordering = 1U << LIT_EDGE_SYNCHRONISES | 1U << LIT_EDGE_BARRIER | 1U << LIT_EDGE_COMMAND;
    gboolean has_accesses = set_any(set_minus(members, s->g->fences));
    const char *own = kinds & ordering ? "What happens before comes first. "
                      : has_accesses   ? "Those of one thread keep the order of its code. "
                                       : "";
    const char *older = kinds & 1U << LIT_EDGE_OVERWRITTEN ? "an access" : "a load";
    const char *how = kinds & 1U << LIT_EDGE_OVERWRITTEN ? "misses, or is overwritten by," : "misses";
    if (!has_accesses)
        return lit_phrase(s, "%sIf %s after one fence %s a store before another fence, the fences come in that order.",
                          own, older, how);
    gboolean has_fences = set_meets(members, s->g->fences);
    return lit_phrase(s, "%sIf %s %s a store, it comes before that store.%s", own, older, how,
                      has_fences ? " A fence before the one, or after the other, can stand in for it." : "");
}

static void conclude_seq_cst(LitSceneBuilder *s, const LitViolation *violation)
{
    LitSet members = set_none(s->g->arena);
    unsigned kinds = 0;
    const char *chain = "";
    for (guint i = 0; i < violation->steps->len; i++) {
        const LitStep *step = &g_array_index(violation->steps, LitStep, i);
        kinds |= 1U << step->kind;
        if (!set_has(s->g->seq_cst, step->from))
            continue;
        const char *joint = set_size(members) > 1 ? ", which must come before " : *chain ? " must come before " : "";
        chain = lit_phrase(s, "%s%s%s", chain, joint, lit_name_of(s, step->from));
        set_add(members, step->from);
    }
    lit_say(s, "Try to put the seq_cst operations in one order. %s So %s%s", seq_cst_grounds(s, members, kinds), chain,
            set_size(members) == 2 ? ", and also after it. No order can do both."
                                   : ". Yet the last of these must also come before the first. No order can do all that.");
    if (violation->rule == LIT_RULE_SEQ_CST_READS)
        lit_say(
            s,
            "There is one exception: a load of a value that is not seq_cst may stand after a store that it misses, if "
            "a later store, which its source does not happen before, stands between them. No such order works here "
            "either.");
}

void lit_explain_violation(LitSceneBuilder *s, const LitViolation *violation)
{
    const LitStep *first = &g_array_index(violation->steps, LitStep, 0);
    const char *statement = rules[violation->rule].statement;
    s->scene->rule = rules[violation->rule].key;
    if (violation->rule == LIT_RULE_VISIBILITY) {
        lit_explain_steps(s, violation->steps);
        lit_say(s, "But no chain of program order and synchronisation makes that store happen before that load.");
    } else {
        lit_explain_cycle(s, violation->steps);
    }
    if (violation->rule == LIT_RULE_COHERENCE) {
        statement = conclude_coherence(s, violation->steps);
    } else if (violation->rule == LIT_RULE_ATOMICITY) {
        lit_say(s, "So %s does not read the write just before its own, and that write is lost.",
                lit_name_of(s, first->kind == LIT_EDGE_MISSES ? first->from : first->to));
    } else if (!statement) {
        conclude_seq_cst(s, violation);
        statement = seq_cst_statement(s);
    } else if (violation->rule != LIT_RULE_VISIBILITY) {
        lit_say(s,
                "Each step leads from something earlier to something later, yet the last leads back to where the first "
                "began: %s.",
                lit_name_of(s, first->from));
    }
    lit_say(s, "That breaks the %s rule: %s.", rules[violation->rule].name, statement);
}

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
        lit_story_note(story,
                       "%s%u other choice%s of what each load reads and in which order the stores land would give this "
                       "outcome too. %s breaks a rule as well.",
                       candidates->is_cut || candidates->has_loops ? "At least " : "", rest, rest == 1 ? "" : "s",
                       rest == 1 ? "It" : "Each");
    if (g_hash_table_size(story->analysis->waiting_loops))
        lit_story_note(story, "Rounds of a loop that only wait are left out, since they change nothing.");
}
