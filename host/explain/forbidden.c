/* An outcome that no allowed execution gives: the executions that would, and the rule that each breaks. */
#include "explain/teller.h"

#include "explain/cause/candidates.h"

enum { MAX_SCENES = 3, MAX_PROBES = 8, MAX_LISTED_VALUES = 8 };

/* Finding a cycle takes about the cube of the number of events. */
enum { BREACH_BUDGET = 1 << 23 };

static const struct {
    const char *key, *name, *statement;
} rules[LIT_RULES] = {
    [LIT_RULE_ATOMICITY] = {"atomicity", "atomicity",
                            "an update reads and writes in one indivisible step, so it reads the write just before "
                            "its own, and no other write comes between"},
    [LIT_RULE_COHERENCE] = {"coherence", "coherence",
                            "each location has one history of values, and an access never stands earlier in it than "
                            "an access that happens before it"},
    [LIT_RULE_INTERLEAVING] = {"interleaving", "interleaving",
                               "in this model the threads take turns, one operation at a time, and a load reads the "
                               "latest store"},
    [LIT_RULE_THIN_AIR] = {"no-thin-air", "no-thin-air",
                           "in this model, no chain of program order and reads leads from a load to the store that it "
                           "reads. OpenCL itself has no such rule"},
    [LIT_RULE_SEQ_CST] = {"seq-cst", "seq_cst", NULL},
    [LIT_RULE_SEQ_CST_READS] = {"seq-cst", "seq_cst", NULL},
    [LIT_RULE_VISIBILITY] = {"visibility", "visibility",
                             "a plain load takes its value only from a store that happens before it"},
};

static const char *seq_cst_statement(LitSeqCstRule rule)
{
    return rule == LIT_ORDER_SCOPED || rule == LIT_ORDER_AGREED
               ? "seq_cst operations whose scopes include each other take place in one order, on which their threads "
                 "agree"
               : "all seq_cst operations take place in one order, on which every thread agrees";
}

static const char *steps_named(Teller *t, guint first, guint last)
{
    return first == last ? phrase(t, "step %u", first)
                         : phrase(t, "steps %u %s %u", first, last == first + 1 ? "and" : "to", last);
}

static void conclude_coherence(Teller *t, const GArray *steps)
{
    guint ordered = steps->len;
    while (lit_step_communicates(&g_array_index(steps, LitStep, ordered - 1)))
        ordered--;
    int first = g_array_index(steps, LitStep, 0).from;
    int last = g_array_index(steps, LitStep, ordered - 1).to;
    guint all = t->scene->n_steps;
    guint turn = all - (steps->len - ordered);
    if (ordered == steps->len)
        say(t, "So %s happens before itself.", name_of(t, first));
    else
        say(t, "By %s, %s happens before %s. Yet by %s, they stand the other way round in the history of %s.",
            steps_named(t, 1, turn), name_of(t, first), name_of(t, last), steps_named(t, turn + 1, all),
            event_of(t, first)->location);
}

static void conclude_seq_cst(Teller *t, const LitBreach *breach)
{
    int first = -1;
    LitSet members = LIT_NOTHING;
    for (guint i = 0; i < breach->steps->len; i++) {
        int event = g_array_index(breach->steps, LitStep, i).from;
        first = first < 0 && set_has(t->g->seq_cst, event) ? event : first;
        members |= t->g->seq_cst & set_of(event);
    }
    const char *how = "A load comes before a store that it misses, and a store before one that overwrites it.";
    if (!set_any(members & ~t->g->fences))
        how =
            "One fence comes before another if an access after the first misses, or is overwritten by, a store before "
            "the second.";
    else if (set_any(members & t->g->fences))
        how = "If an access misses a store or is overwritten by it, then that access, or a fence before it, comes "
              "before that store, or a fence after it.";
    say(t,
        "Try to put the seq_cst operations in one order. What happens before comes first. %s So these steps put %s "
        "before itself.",
        how, full_name_of(t, first));
    if (breach->rule == LIT_RULE_SEQ_CST_READS)
        say(t,
            "There is one exception: a load of a value that is not seq_cst may stand after a store that it misses, if "
            "a later store, which its source does not happen before, stands between them. No such order works here "
            "either.");
}

void tell_breach(Teller *t, const LitBreach *breach)
{
    const LitStep *first = &g_array_index(breach->steps, LitStep, 0);
    const char *statement = rules[breach->rule].statement;
    t->scene->rule = rules[breach->rule].key;
    if (breach->rule == LIT_RULE_VISIBILITY) {
        tell_steps(t, breach->steps);
        say(t, "But no chain of program order and synchronisation makes that store happen before that load.");
    } else {
        tell_cycle(t, breach->steps);
    }
    if (breach->rule == LIT_RULE_COHERENCE) {
        conclude_coherence(t, breach->steps);
        if (!lit_step_communicates(first + breach->steps->len - 1))
            statement = "nothing happens before itself";
    } else if (breach->rule == LIT_RULE_ATOMICITY) {
        say(t, "So %s does not read the write just before its own, and that write is lost.",
            name_of(t, first->kind == LIT_STEP_MISSES ? first->from : first->to));
    } else if (!statement) {
        conclude_seq_cst(t, breach);
        statement = seq_cst_statement(t->book->seq_cst);
    } else if (breach->rule != LIT_RULE_VISIBILITY) {
        say(t, "Each step leads from something earlier to something later, so %s comes before itself.",
            name_of(t, first->from));
    }
    say(t, "That breaks the %s rule: %s.", rules[breach->rule].name, statement);
}

/* Two candidates tell the same story if their cycles pass the same operations of the source. */
static gint64 signature_of(const LitSpecimen *specimen, const LitBreach *breach)
{
    guint64 signature = breach->rule;
    for (guint i = 0; i < breach->steps->len; i++) {
        guint64 place = (guint64)specimen->g->events[g_array_index(breach->steps, LitStep, i).from].node->pos + 1;
        signature += place * place * place * 0x9e3779b97f4a7c15;
    }
    return (gint64)signature;
}

typedef struct {
    LitSpecimen *specimen;
    LitBreach breach;
    LitStraying strays;
    gint64 signature;
    int rank; /* the lowest is told first */
} Way;

static void clear_way(gpointer data)
{
    g_array_unref(((Way *)data)->breach.steps);
}

static int by_rank(gconstpointer a, gconstpointer b)
{
    return ((const Way *)a)->rank - ((const Way *)b)->rank;
}

static gboolean crosses_threads(const Way *way)
{
    const LitStep *steps = &g_array_index(way->breach.steps, LitStep, 0);
    for (guint i = 0; i < way->breach.steps->len; i++)
        if (!set_has(way->specimen->g->thd->to[steps[i].from], steps[i].to))
            return TRUE;
    return FALSE;
}

static GArray *find_ways(const LitCandidates *candidates, const LitRulebook *book)
{
    GArray *ways = g_array_new(FALSE, FALSE, sizeof(Way));
    g_array_set_clear_func(ways, clear_way);
    for (LitStraying strays = 0; strays < LIT_STRAYINGS; strays++) {
        int spent = 0;
        for (guint i = 0; i < candidates->kept[strays]->len && spent < BREACH_BUDGET; i++) {
            LitSpecimen *specimen = candidates->kept[strays]->pdata[i];
            int size = specimen->g->n_events;
            spent += size * size * size;
            Way way = {specimen, lit_find_breach(specimen, book), strays};
            g_assert(way.breach.steps);
            way.signature = signature_of(specimen, &way.breach);
            way.rank = ((int)strays * 2 * LIT_MAX_EVENTS + size) * 2 * LIT_MAX_EVENTS + (int)way.breach.steps->len;
            way.rank += way.breach.rule == LIT_RULE_ATOMICITY && strays == LIT_STRAYS_FROM_PROGRAM ? LIT_MAX_EVENTS : 0;
            g_array_append_val(ways, way);
        }
    }
    g_array_sort(ways, by_rank);
    return ways;
}

/* The first way to break each rule, and then other ways that differ from those. Beside a likelier way, one in which
 * a thread defies its own order is seldom worth telling. */
static GPtrArray *choose_ways(GArray *ways)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (int round = 0; round < 2; round++) {
        for (guint i = 0; i < ways->len && chosen->len < MAX_SCENES; i++) {
            Way *way = &g_array_index(ways, Way, i);
            gboolean is_new = way->strays != LIT_STRAYS_FROM_PROGRAM ||
                              g_array_index(ways, Way, 0).strays == way->strays ||
                              (round == 0 && way->breach.rule == LIT_RULE_COHERENCE && crosses_threads(way));
            for (guint c = 0; c < chosen->len; c++) {
                const Way *other = chosen->pdata[c];
                is_new &= round ? other->signature != way->signature : other->breach.rule != way->breach.rule;
            }
            if (is_new)
                g_ptr_array_add(chosen, way);
        }
    }
    return chosen;
}

static void note_values_of(LitStory *story, int observed)
{
    const LitAnalysis *analysis = story->analysis;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint s = 0; s < analysis->states->len; s++) {
        LitValue *value = &((LitState *)analysis->states->pdata[s])->values[observed];
        if (g_hash_table_add(seen, value) && g_hash_table_size(seen) <= MAX_LISTED_VALUES) {
            g_string_append(list, list->len ? " or " : "");
            lit_append_value(list, *value, analysis->test->observed[observed].type);
        }
    }
    if (list->len && g_hash_table_size(seen) <= MAX_LISTED_VALUES)
        add_note(story, "In the outcomes that %s, %s is %s.",
                 lit_analysis_is_incomplete(analysis) ? "were found" : "can happen",
                 analysis->test->observed[observed].name, list->str);
}

/* Drops each part of the outcome without which the rest is still out of reach. */
static void tell_unobtainable(LitStory *story, LitQuestion *question)
{
    g_autoptr(GPtrArray) parts = lit_question_parts(question);
    for (guint i = parts->len, probes = 0; i-- > 0 && parts->len > 1 && probes < MAX_PROBES; probes++) {
        gpointer part = g_ptr_array_remove_index(parts, i);
        if (!lit_is_unobtainable(story->analysis, lit_question_join(question, parts)))
            g_ptr_array_insert(parts, (gint)i, part);
    }
    g_autofree char *words = lit_prop_words(story->analysis->test, lit_question_join(question, parts));
    add_note(story,
             "No rule of ordering is needed to exclude it. Whichever store each load reads, the values and branches "
             "of the code never end with %s%s.",
             words, parts->len > 1 ? " together" : "");
    const LitProp *only = parts->pdata[0];
    if (parts->len == 1 && only->kind == LIT_PROP_EQUALS)
        note_values_of(story, only->observed);
}

void tell_forbidden(LitStory *story, LitQuestion *question)
{
    const LitRulebook *book = lit_lenient_book(story->analysis->rules.model);
    g_autoptr(LitCandidates) candidates = lit_candidates_find(story->analysis, question->goal);
    if (!candidates->count && candidates->is_cut) {
        add_note(story, "No execution that was tried has these values, whether the model allows it or not. There are "
                        "too many to try all that it rejects, so no cycle can be shown.");
        if (question->goal->kind == LIT_PROP_EQUALS)
            note_values_of(story, question->goal->observed);
        return;
    }
    if (!candidates->count) {
        tell_unobtainable(story, question);
        return;
    }

    g_autoptr(GArray) ways = find_ways(candidates, book);
    g_autoptr(GPtrArray) chosen = choose_ways(ways);
    for (guint i = 0; i < chosen->len; i++) {
        const Way *way = chosen->pdata[i];
        g_autoptr(Teller) t = teller_new(story, way->specimen, book);
        t->scene->title =
            g_strdup_printf(i ? "Or, to get %s" : "To get %s, this would have to happen", t->scene->state);
        tell_breach(t, &way->breach);
    }
    guint rest = candidates->count - chosen->len;
    if (rest)
        add_note(story,
                 "%s%u other choice%s of what each load reads and in which order the stores land would give this "
                 "outcome too. %s breaks a rule as well.",
                 candidates->is_cut || candidates->has_loops ? "At least " : "", rest, rest == 1 ? "" : "s",
                 rest == 1 ? "It" : "Each");
    if (g_hash_table_size(story->analysis->waiting_loops))
        add_note(story, "Rounds of a loop that only wait are left out, since they change nothing.");
}
