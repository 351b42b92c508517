/* The cycle of a rejected execution, and the rule that it breaks, in sentences. */
#include "explain/scene.h"

#include <string.h>

static const struct {
    const char *key, *name, *statement;
} rules[LIT_RULES] = {
    [LIT_RULE_ATOMICITY] = {"atomicity", "atomicity",
                            "an update loads and stores in one indivisible step, so no other store to its location can "
                            "come between the two"},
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
               ? "seq_cst operations whose scopes are inclusive take place in one sequence, the same for all their "
                 "threads"
               : "all seq_cst operations take place in one sequence, the same for every thread";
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
        const char *verb, *rest, *statement;
    } cases[2][2] = {
        {{"overwrites", "", "a store never overwrites one that it happens before"},
         {"misses", "", "a load sees a store that happens before it, or else a newer one"}},
        {{"reads what", " writes, or something newer",
          "a load sees neither a store that it happens before, nor a newer one"},
         {"reads an older value than", "", "a load never sees an older value than a load that happens before it"}},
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
    const char *kinds[] = {lit_event_of(s, steps[0].from)->kind, lit_event_of(s, steps[ordered].from)->kind};
    gboolean are_alike = g_str_equal(kinds[0], kinds[1]);
    const char *ends[] = {lit_phrase(s, "%s %s", are_alike ? "the first" : "that", kinds[0]),
                          lit_phrase(s, "%s %s", are_alike ? "the second" : "that", kinds[1])};
    lit_say(s, "By %s, %s happens before %s. Yet in %s, %s %s %s%s.", steps_named(s, 1, last_ordering), first,
            lit_name_of(s, steps[ordered].from), steps_named(s, last_ordering + 1, all), ends[second_reads],
            cases[first_reads][second_reads].verb, ends[!second_reads], cases[first_reads][second_reads].rest);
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
        return lit_phrase(
            s,
            "%sIf %s %s a store, a fence before that %s must be earlier in the sequence than a fence after that store.",
            own, older, how, strchr(older, ' ') + 1);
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
    lit_say(s, "Try to put the seq_cst operations in one sequence. %s So %s%s", seq_cst_grounds(s, members, kinds),
            chain,
            set_size(members) == 2
                ? ", and also after it. No sequence can do both."
                : ". Yet the last of these must also come before the first. No sequence can do all that.");
    if (violation->rule == LIT_RULE_SEQ_CST_READS)
        lit_say(
            s,
            "There is one exception: a load of a value that is not seq_cst may stand after a store that it misses, if "
            "a later store, which its source does not happen before, stands between them. No such sequence works here "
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
        lit_say(s, "So %s falls between the two halves of %s, and is lost.",
                lit_name_of(s, first->kind == LIT_EDGE_MISSES ? first->to : first->from),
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
    lit_say(s, "That breaks a rule of the model, called %s: %s.", rules[violation->rule].name, statement);
}
