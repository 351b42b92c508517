#include "review/gate.h"

#include "text/text.h"

/* Run by run, since a line may be for one machine alone. NULL unless each run with that trouble has a line. */
static const LitExpectation *excuse_of(const LitResult *sum, const GPtrArray *parts,
                                       const LitExpectations *expectations, LitExpectKind kind, const char *detail)
{
    const LitExpectation *entry = NULL;
    for (guint p = 0; parts && p < parts->len; p++) {
        const LitResult *part = parts->pdata[p];
        if (kind == LIT_EXPECT_FAIL ? !lit_result_shows(part, detail) : g_strcmp0(part->reason, detail) != 0)
            continue;
        entry = lit_expectation_of(expectations, part, kind, detail);
        if (!entry)
            return NULL;
    }
    return entry ? entry : lit_expectation_of(expectations, sum, kind, detail);
}

LitStanding lit_standing(const LitResult *result, const GPtrArray *parts, GHashTable *earlier_states,
                         const LitExpectations *expectations)
{
    LitStanding standing = {.link = result->verdict == LIT_SKIP ? result->excluded : NULL};
    if (lit_result_is_unclaimed(result))
        return standing;
    g_auto(GStrv) symptoms = lit_result_symptoms(result);
    if (result->verdict == LIT_FAIL && !*symptoms) {
        const LitExpectation *entry = lit_expectation_of(expectations, result, LIT_EXPECT_FAIL, "");
        standing.link = entry ? entry->link : NULL;
        standing.is_unlisted_failure = !entry;
        standing.is_new_failure = !entry && !earlier_states;
    }
    /* One by one, so that a known failure masks no other. */
    for (char **symptom = symptoms; *symptom && !standing.is_new_failure; symptom++) {
        const LitExpectation *entry = excuse_of(result, parts, expectations, LIT_EXPECT_FAIL, *symptom);
        standing.link = entry ? entry->link : standing.link;
        standing.covered += entry && !result->cause && lit_expectation_covers_all(entry);
        standing.is_unlisted_failure |= !entry;
        standing.is_new_failure = !entry && !(earlier_states && g_hash_table_contains(earlier_states, *symptom));
        standing.new_outcome = standing.is_new_failure ? lit_result_outcome(result, *symptom) : NULL;
    }
    for (guint e = 0; e < result->errors->len && !standing.unknown_error; e++) {
        const LitExpectation *entry =
            excuse_of(result, parts, expectations, LIT_EXPECT_ERROR, result->errors->pdata[e]);
        standing.unknown_error = entry ? NULL : result->errors->pdata[e];
        standing.link = entry && !standing.link ? entry->link : standing.link;
    }
    return standing;
}

char *lit_standing_excuse(const LitStanding *standing)
{
    if (!standing->covered)
        return g_strdup(standing->link);
    return g_strdup_printf("%s, whose line covers %s outcome%s", standing->link, lit_grouped(standing->covered).text,
                           lit_plural(standing->covered));
}

void lit_gate_count(LitGateCounts *counts, const LitResult *result, const LitStanding *standing)
{
    if (lit_result_is_unclaimed(result))
        return;
    counts->new_failures += standing->is_new_failure;
    counts->known_failures += result->verdict == LIT_FAIL && !standing->is_new_failure;
    counts->unknown_errors += standing->unknown_error != NULL;
    counts->known_errors += result->errors->len > 0 && !standing->unknown_error;
}

LitGate lit_gate(const LitGateCounts *counts, LitGateRules rules)
{
    if (counts->new_failures || (rules.is_strict && counts->unresolved))
        return LIT_GATE_FAILED;
    guint errors = rules.is_difference && !rules.is_strict ? counts->new_errors : counts->unknown_errors;
    if (errors || counts->new_skips || counts->gaps)
        return LIT_GATE_INCOMPLETE;
    if (counts->empty)
        return LIT_GATE_NOTHING_SHOWN;
    if (counts->losses && rules.is_strict)
        return LIT_GATE_LOST_EVIDENCE;
    if (counts->unresolved || counts->unresolved_unseen)
        return LIT_GATE_UNRESOLVED;
    return counts->losses ? LIT_GATE_LOSS_TOLERATED : LIT_GATE_OK;
}
