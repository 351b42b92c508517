#include "campaign/counter.h"

#include "record/launch.h"

enum { MAX_OUTCOMES = 1000 }; /* beyond the allowed ones */

LitCounter lit_counter_start(const LitLoadedTest *loaded, const LitRunOptions *options, int weak_threads)
{
    LitResult *result = loaded->subject->result;
    LitCounter counter = {
        .loaded = loaded,
        .options = options,
        .result = result,
        .weak_threads = weak_threads,
        .together = result->instances,
        .outcomes = g_hash_table_new(g_str_hash, g_str_equal),
        .by_values = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
    for (guint o = 0; o < result->outcomes->len; o++) {
        LitOutcome *outcome = result->outcomes->pdata[o];
        g_hash_table_insert(counter.outcomes, outcome->state, outcome);
    }
    return counter;
}

void lit_counter_clear(LitCounter *counter)
{
    g_hash_table_unref(counter->outcomes);
    g_hash_table_unref(counter->by_values);
}

static LitOutcome *outcome_by_text(LitCounter *c, const LitValue *values, LitClass class, const LitVolley *volley)
{
    const LitTest *test = c->loaded->test.test;
    g_autofree char *state = lit_state_text(test, values);
    LitOutcome *outcome = g_hash_table_lookup(c->outcomes, state);
    if (outcome)
        return outcome;
    outcome = lit_record_new(&lit_outcome_schema);
    outcome->state = g_steal_pointer(&state);
    outcome->class = g_strdup(lit_class_names[class]);
    outcome->satisfies = lit_state_satisfies(test, values);
    outcome->is_ruled_out = test->quantifier != LIT_EXISTS && lit_state_is_sought(test, values);
    const LitPart *part = &volley->parts[LIT_TEST_PART];
    if (class == LIT_FORBIDDEN)
        outcome->launch = lit_launch_json(test, &part->launch, &volley->choice.settings, &part->sizing);
    g_hash_table_insert(c->outcomes, outcome->state, outcome);
    g_ptr_array_add(c->result->outcomes, outcome);
    return outcome;
}

static LitOutcome *find_outcome(LitCounter *c, const LitValue *values, LitClass class, const LitVolley *volley)
{
    g_autoptr(GBytes) key = g_bytes_new(values, sizeof *values * (size_t)c->loaded->test.test->n_observed);
    LitOutcome *outcome = g_hash_table_lookup(c->by_values, key);
    if (!outcome)
        g_hash_table_insert(c->by_values, g_bytes_ref(key), outcome = outcome_by_text(c, values, class, volley));
    return outcome;
}

gboolean lit_counter_is_full(const LitCounter *c)
{
    return c->result->outcomes->len > c->loaded->subject->analysis->states->len + MAX_OUTCOMES;
}

/* The instances that gave up may be just the contended ones, and a pass must not rest on the others. */
static gboolean is_evidence(const LitCounts *of_test)
{
    return !of_test->gave_up;
}

/* Returns whether a forbidden outcome is new. */
static gboolean add_test_counts(LitCounter *c, const LitVolley *volley, LitYield *yield)
{
    const LitPart *part = &volley->parts[LIT_TEST_PART];
    const LitCounts *counts = part->counts;
    gboolean is_alarming = FALSE;
    const LitAnalysis *analysis = c->loaded->subject->analysis;
    LitResult *result = c->result;
    guint64 by_class[LIT_CLASSES] = {0};
    guint64 overlapping = 0;
    for (guint r = 0; r < counts->n_rows; r++) {
        const LitValue *row = lit_counts_row(counts, r);
        LitClass class = lit_classify(analysis, row + 1);
        if (class >= LIT_WEAK && lit_counter_is_full(c) && (class != LIT_FORBIDDEN || is_alarming))
            continue;
        LitOutcome *outcome = find_outcome(c, row + 1, class, volley);
        is_alarming |= class == LIT_FORBIDDEN && outcome->count == 0;
        outcome->count += (guint64)row[0];
        outcome->launches += !volley->repeats_seed || !outcome->launches;
        by_class[class] += (guint64)row[0];
        yield->instances += (guint64)row[0];
        overlapping += lit_needs_overlap(analysis, row + 1) ? (guint64)row[0] : 0;
    }
    result->repeated += volley->repeats_seed ? yield->instances : 0;
    result->gave_up += counts->gave_up;
    if (is_evidence(counts)) {
        result->overlapping += overlapping;
        result->rendezvous = MAX(result->rendezvous, (int)MIN(counts->most_rendezvous, G_MAXINT));
    }
    result->launches++;
    result->failing_launches += by_class[LIT_FORBIDDEN] > 0;
    /* A work-group counts a rendezvous only if it had to wait, so even a cluster that keeps in step misses some. */
    guint64 enough = ((guint64)part->launch.plan.clusters * part->launch.plan.chunks + 1) / 2;
    c->together += yield->instances * MIN(counts->all_rendezvous, enough) / enough;
    if (result->compute_units < result->work_groups)
        lit_result_count_multiplexing(result, c->loaded->test.test, &part->launch);
    gboolean has_control = c->loaded->control.test != NULL;
    guint64 hits = by_class[LIT_FORBIDDEN] + (has_control ? 0 : by_class[LIT_WEAK] + by_class[LIT_DISPUTED]);
    yield->hits[LIT_PLAIN_HIT] = (LitRatio){(double)hits, !has_control || hits ? (double)yield->instances : 0};
    return is_alarming;
}

/* Of the instances of a control's launch, those that showed what the test forbids. */
static LitRatio targets_in(const LitCounter *c, const LitCounts *counts)
{
    LitRatio targets = {0};
    for (guint r = 0; r < counts->n_rows; r++) {
        const LitValue *row = lit_counts_row(counts, r);
        targets.whole += (double)row[0];
        targets.part += lit_control_is_target(c->loaded->subject->control, row + 1) ? (double)row[0] : 0;
    }
    return targets;
}

static void add_control_counts(LitCounter *c, const LitCounts *counts, const LitCounts *of_test, LitYield *yield)
{
    LitRatio targets = targets_in(c, counts);
    c->result->control->launches++;
    c->result->control->instances += (guint64)targets.whole;
    c->result->control->count += (guint64)targets.part;
    c->result->sightings += targets.part > 0 && is_evidence(of_test);
    yield->hits[LIT_PLAIN_HIT].part += targets.part;
    yield->hits[LIT_PLAIN_HIT].whole += targets.whole;
}

/* `exposed` is the number of the test's instances that ran as these did. A lone hit may be luck, so one is left out. */
static void add_thinned_counts(LitCounter *c, const LitPart *part, guint64 exposed, LitYield *yield)
{
    LitRatio targets = targets_in(c, part->counts);
    /* Its weakened instances cut a long step into pieces, between which a core gives up its lines. The test's own steps
     * have no such pauses, and may show a fault a hundred times less often. */
    gboolean is_like_test = part->launch.plan.parties < 2 || part->launch.plan.step <= LIT_THINNING + 1;
    LitRatio hits = {is_like_test ? MAX(targets.part - 1, 0) : 0, targets.whole * c->weak_threads / LIT_THINNING};
    c->result->chances += hits.part > 0 ? (guint64)((double)exposed * MIN(hits.part / hits.whole, 1)) : 0;
    yield->hits[LIT_THINNED_HIT] = hits;
}

gboolean lit_counter_add(LitCounter *c, const LitVolley *volley, LitYield *yield)
{
    const LitPart *of_test = &volley->parts[LIT_TEST_PART];
    const LitCounts *of_control = volley->parts[LIT_CONTROL_PART].counts;
    const LitCounts *of_thinned = volley->parts[LIT_THINNED_PART].counts;
    yield->seconds = of_test->counts->seconds;
    guint64 together = c->together;
    gboolean is_alarming = add_test_counts(c, volley, yield);
    gboolean needs_rendezvous = c->options->target.is_on_host_cores && of_test->launch.plan.parties > 1;
    guint64 exposed = needs_rendezvous ? c->together - together : yield->instances;
    if (of_thinned)
        add_thinned_counts(c, &volley->parts[LIT_THINNED_PART], is_evidence(of_test->counts) ? exposed : 0, yield);
    if (of_control)
        add_control_counts(c, of_control, of_test->counts, yield);
    lit_result_judge(c->result);
    return is_alarming;
}
