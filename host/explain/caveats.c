#include "explain/caveats.h"

#include "explain/impossible.h"
#include "model/axioms.h"
#include "syntax/author.h"
#include "syntax/parse/parse.h"
#include "syntax/real.h"

static void take(GStrvBuilder *sentences, char *sentence)
{
    g_strv_builder_add(sentences, sentence);
    g_free(sentence);
}

static const char *why_inexact(const LitNode *node)
{
    return node && !lit_is_real(node->type) ? "is not exact: the number is out of the integer's range, or a NaN, and a "
                                              "device may give anything for it"
                                            : "is not exact, and a device may give another";
}

int lit_find_blind_spots(const LitAnalysis *analysis, LitBlindSpot spots[LIT_MAX_BLIND_SPOTS])
{
    const LitBlindSpot all[LIT_MAX_BLIND_SPOTS] = {
        {analysis->cut_loop, "loop", "does more than wait, and only its first rounds were followed"},
        {analysis->thin_air, "load",
         "can read a value that depends on itself, and only the test's own numbers were tried"},
        {analysis->stray_address, "index", "can lie outside its array"},
        {analysis->inexact, "result", why_inexact(analysis->inexact)},
    };
    int count = 0;
    for (int s = 0; s < LIT_MAX_BLIND_SPOTS; s++)
        if (all[s].node)
            spots[count++] = all[s];
    return count;
}

GStrv lit_explain_warnings(const LitAnalysis *analysis)
{
    const LitTest *test = analysis->test;
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    if (test->source->author) /* it lists no states, and its blind spots are among its defects */
        return g_strv_builder_end(warnings);
    for (guint w = 0; w < test->warnings->len; w++)
        g_strv_builder_add(warnings, test->warnings->pdata[w]);
    LitBlindSpot spots[LIT_MAX_BLIND_SPOTS];
    for (int s = 0, count = lit_find_blind_spots(analysis, spots); s < count; s++) {
        g_autofree char *text =
            g_strdup_printf("this %s %s; the list of states may be incomplete", spots[s].subject, spots[s].cause);
        take(warnings, lit_source_locate(test->source, spots[s].node->pos, text));
    }
    if (analysis->ends_at_fault)
        take(warnings, lit_source_locate(test->source, test->threads[0]->pos,
                                         "the search ended at the race; the list of states may be incomplete"));
    LitImpossible impossible = lit_find_impossible(analysis);
    if (impossible.cause)
        take(warnings, lit_source_locate(test->source, impossible.pos, impossible.cause));
    g_free(impossible.cause);
    return g_strv_builder_end(warnings);
}

/* The distance to the furthest other thread that writes what the loop accesses. */
static LitScope awaited_distance(const LitTest *test, int thread, const LitNode *loop)
{
    LitNode alone = *loop;
    alone.next = NULL;
    guint64 watched = 0;
    g_autoptr(GPtrArray) nodes = lit_nodes(&alone);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (node->kind == LIT_NODE_ADDRESS)
            watched |= 1ULL << node->index;
    }
    LitScope distance = LIT_WORK_ITEM;
    for (int other = 0; other < test->n_threads; other++)
        if (watched & lit_written_locations(test->threads[other]->code))
            distance = MAX(distance, lit_threads_distance(test, thread, other));
    return distance;
}

GStrv lit_explain_waits(const LitAnalysis *analysis)
{
    static const char *const awaited[LIT_SCOPES] = {
        [LIT_SUB_GROUP] = "another work-item of its sub-group",
        [LIT_WORK_GROUP] = "another work-item of its work-group",
        [LIT_DEVICE] = "another work-group",
        [LIT_ALL_DEVICES] = "the host or another device",
    };
    const LitTest *test = analysis->test;
    g_autoptr(GStrvBuilder) waits = g_strv_builder_new();
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int t = 0; t < test->n_threads; t++) {
        g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[t]->code);
        for (guint n = 0; n < nodes->len; n++) {
            const LitNode *loop = nodes->pdata[n];
            const char *whom =
                g_hash_table_contains(analysis->waiting_loops, loop) ? awaited[awaited_distance(test, t, loop)] : NULL;
            if (!whom)
                continue;
            /* A kernel's work-items share their loops. */
            g_autofree char *owner = test->source->author ? g_strdup("the") : g_strdup_printf("P%d's", t);
            char *wait = g_strdup_printf("%s loop at %s relies on %s making progress, which OpenCL does not promise",
                                         owner, lit_line_name(test->source, loop->pos).text, whom);
            if (g_hash_table_add(said, wait) || !test->source->author)
                g_strv_builder_add(waits, wait);
        }
    }
    return g_strv_builder_end(waits);
}

/* The versions differ only in what they make of unequal scopes, and in the scope that 2.0 asks of seq_cst. */
static gboolean may_differ(const LitTest *test, LitClVersion a, LitClVersion b)
{
    unsigned scopes = 0;
    unsigned of_seq_cst = 0;
    for (int t = 0; t < test->n_threads; t++) {
        g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[t]->code);
        for (guint n = 0; n < nodes->len; n++) {
            const LitNode *node = nodes->pdata[n];
            if (node->kind != LIT_NODE_CALL || node->builtin->traits & LIT_IS_PLAIN)
                continue;
            unsigned scope = 1U << lit_call_scope(test->threads[t], node);
            scopes |= scope;
            of_seq_cst |= node->order == LIT_SEQ_CST ? scope : 0;
        }
    }
    return (scopes & (scopes - 1)) != 0 ||
           ((a == LIT_CL_2_0 || b == LIT_CL_2_0) && of_seq_cst & ~(1U << lit_seq_cst_scope_of_2_0(test)));
}

/* The first state of `listed` that the two analyses class differently. */
static const LitState *first_difference(const LitAnalysis *listed, const LitAnalysis *other)
{
    for (guint s = 0; s < listed->states->len; s++) {
        const LitState *state = listed->states->pdata[s];
        if (lit_classify(other, state->values) != state->class)
            return state;
    }
    return NULL;
}

static char *describe_difference(const LitAnalysis *ours, const LitAnalysis *theirs)
{
    static const char *const answers[LIT_ANSWERS] = {
        [LIT_ANSWER_NO_CONDITION] = "the test has no race",
        [LIT_ANSWER_NEVER] = "the test has no race, and what it asks about cannot happen",
        [LIT_ANSWER_REACHABLE] = "the test has no race, and what it asks about can happen",
        [LIT_ANSWER_DISPUTED] = "what the test asks about is disputed",
        [LIT_ANSWER_RACY] = "the test is racy",
        [LIT_ANSWER_NEVER_ENDS] = "no execution ends",
    };
    gboolean adds_hang = theirs->hang && lit_answer(theirs) < LIT_ANSWER_RACY;
    if (lit_answer(ours) != lit_answer(theirs))
        return g_strconcat(answers[lit_answer(theirs)], adds_hang ? ", but the test can deadlock" : "", NULL);
    if (lit_analysis_is_racy(ours))
        return NULL;
    if (!ours->hang != !theirs->hang)
        return g_strdup(theirs->hang ? "the test can deadlock" : "the test cannot deadlock");
    const LitState *state = first_difference(ours, theirs);
    state = state ? state : first_difference(theirs, ours);
    return state ? g_strdup_printf("%s is %s", state->text, lit_class_names[lit_classify(theirs, state->values)])
                 : NULL;
}

static gboolean is_legacy_atomic(const LitNode *node)
{
    return lit_node_is_access(node) && node->builtin->traits & LIT_IS_LEGACY;
}

/* The first one whose scope can matter: it meets another work-group, or an atomic of C11 that has a scope to match. */
static const LitNode *scoped_legacy_atomic(const LitAnalysis *analysis)
{
    const LitTest *test = analysis->test;
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    guint64 with_c11 = 0;
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (lit_node_is_atomic_access(node) && !is_legacy_atomic(node))
            with_c11 |= 1ULL << node->address->index;
    }
    for (guint n = 0; n < nodes->len && analysis->rules.model->has_scopes; n++) {
        const LitNode *node = nodes->pdata[n];
        if (!is_legacy_atomic(node))
            continue;
        const LitLocation *location = &test->locations[node->address->index];
        LitScope span = lit_threads_span(test, location->accessors);
        if (span > LIT_WORK_GROUP ||
            (span > LIT_WORK_ITEM && location->space == LIT_GLOBAL && with_c11 >> node->address->index & 1))
            return node;
    }
    return NULL;
}

static char *describe_legacy_scope(const LitTest *test, const LitNode *atomic)
{
    return g_strdup_printf("%s at %s is taken to have device scope, as kernels assume; the text of OpenCL C 3.0 "
                           "and 3.1 promises only work-group scope",
                           atomic->builtin->name, lit_line_name(test->source, atomic->pos).text);
}

char *lit_explain_failure_caveat(const LitAnalysis *analysis)
{
    const LitNode *legacy = scoped_legacy_atomic(analysis);
    if (!legacy)
        return NULL;
    const LitSource *source = analysis->test->source;
    g_autoptr(LitTest) narrowed = lit_parse_text(source->path, source->text, NULL);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(narrowed);
    for (guint n = 0; n < nodes->len; n++)
        if (is_legacy_atomic(nodes->pdata[n]))
            ((LitNode *)nodes->pdata[n])->scope = LIT_WORK_GROUP;
    g_autoptr(LitAnalysis) other = lit_analyse(narrowed, analysis->rules, NULL);
    gboolean forbids_as_much = other && !lit_analysis_is_racy(other) && !first_difference(other, analysis);
    return forbids_as_much ? NULL : describe_legacy_scope(analysis->test, legacy);
}

GStrv lit_explain_versions(const LitAnalysis *analysis)
{
    g_autoptr(GStrvBuilder) differences = g_strv_builder_new();
    /* A kernel's search is long, and another version is of interest only as a way out of a race. */
    gboolean compares = analysis->rules.model->follows_version &&
                        (!analysis->test->source->author || analysis->race.kind == LIT_RACE_SCOPES ||
                         analysis->race.kind == LIT_RACE_PLAIN);
    for (LitClVersion version = 0; compares && version < LIT_CL_VERSIONS; version++) {
        if (version == analysis->rules.version || !may_differ(analysis->test, version, analysis->rules.version))
            continue;
        g_autoptr(LitAnalysis) other = lit_analyse(
            analysis->test,
            (LitRules){.model = analysis->rules.model, .version = version, .haste = analysis->rules.haste}, NULL);
        g_autofree char *difference =
            other ? describe_difference(analysis, other) : g_strdup("the test is too big to check");
        if (!difference)
            continue;
        g_autofree char *sentence = g_strdup_printf("under OpenCL %s, %s", lit_cl_version_names[version], difference);
        take(differences, lit_in_authors_words(analysis->test, sentence));
    }
    const LitNode *legacy = scoped_legacy_atomic(analysis);
    if (legacy)
        take(differences, describe_legacy_scope(analysis->test, legacy));
    return g_strv_builder_end(differences);
}
