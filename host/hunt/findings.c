#include "hunt/findings.h"

#include "hunt/traits.h"
#include "record/error.h"
#include "review/known_bugs.h"
#include "review/pattern.h"
#include "rewrite/shrink/shrink.h"
#include "syntax/hash.h"
#include "syntax/parse/parse.h"

#include <string.h>

/* Time that goes to old news: to catalogued bugs, and to failures that look like an earlier one. Below the first share
 * of the hunt's time such a failure is reduced all the same, since some have another cause. Above the second, tests
 * that look like a catalogued bug that is still to be met are left out. */
static const double doubting_share = 0.1, old_news_share = 0.2;
static const gint64 time_to_reduce = 2 * G_TIME_SPAN_MINUTE;

typedef struct {
    char *name;      /* "known-ID" or "new-DIGITS", which its file has too */
    char *bug;       /* or NULL */
    char *signature; /* of an error */
    char *traits;
    GPtrArray *patterns; /* of each reduced test that it holds */
    int statements;      /* of the test in its file */
    gboolean is_whole;
} Finding;

/* How often the tests that resemble one error have had it. */
typedef struct {
    guint64 tried, failed;
    guint in_round;
} Odds;

struct LitFindings {
    const LitReducer *reducer;
    LitJournal *journal;
    char *folder;
    GPtrArray *all;
    GHashTable *odds;     /* by a finding's name */
    GHashTable *recorded; /* the hashes of the reduced tests that the journal has */
    gint64 old_news_time;
};

static void finding_free(gpointer data)
{
    Finding *finding = data;
    g_free(finding->name);
    g_free(finding->bug);
    g_free(finding->signature);
    g_free(finding->traits);
    g_ptr_array_unref(finding->patterns);
    g_free(finding);
}

LitFindings *lit_findings_new(const LitReducer *reducer, const char *folder)
{
    LitFindings findings = {.reducer = reducer,
                            .journal = reducer->journal,
                            .folder = g_strdup(folder),
                            .all = g_ptr_array_new_with_free_func(finding_free),
                            .odds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                            .recorded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&findings, sizeof findings);
}

void lit_findings_free(LitFindings *findings)
{
    g_free(findings->folder);
    g_ptr_array_unref(findings->all);
    g_hash_table_unref(findings->odds);
    g_hash_table_unref(findings->recorded);
    g_free(findings);
}

static char *signature_of(const LitResult *result)
{
    return result->forbidden ? NULL : lit_error_signature(result);
}

/* One fault of a read-modify-write shows with several weak orders, and with fences in their place. */
static char *pattern_of(const char *traits)
{
    g_autoptr(GRegex) regex = g_regex_new(" (?!load|store|fence)\\S*\\K,(acquire|release|acq_rel)\\b", 0, 0, NULL);
    return g_regex_replace_literal(regex, traits, -1, 0, "", 0, NULL);
}

static gboolean has_pattern_for(const Finding *finding, const char *traits)
{
    for (guint p = 0; p < finding->patterns->len; p++)
        if (lit_pattern_matches(finding->patterns->pdata[p], traits))
            return TRUE;
    return FALSE;
}

static gboolean resembles(const LitFindings *findings, const Finding *finding, const char *traits)
{
    LitExpectKind kind = finding->signature ? LIT_EXPECT_ERROR : LIT_EXPECT_FAIL;
    g_autoptr(GPtrArray) bugs = lit_known_bugs_like(findings->journal->header, traits, kind);
    return has_pattern_for(finding, traits) ||
           (finding->bug && g_ptr_array_find_with_equal_func(bugs, finding->bug, g_str_equal, NULL));
}

/* The finding that would account for a test that is not reduced. One that is new comes first, so that no catalogued
 * bug excuses it. */
static Finding *likely_cause(const LitFindings *findings, const char *traits, const char *signature)
{
    Finding *likely = NULL;
    for (guint f = 0; f < findings->all->len && (!likely || likely->bug); f++) {
        Finding *finding = findings->all->pdata[f];
        if (g_strcmp0(finding->signature, signature) == 0 && resembles(findings, finding, traits))
            likely = finding;
    }
    return likely;
}

static gboolean is_cause_of(const Finding *finding, const LitResult *reduced)
{
    g_autofree char *signature = signature_of(reduced);
    g_autofree char *telling = signature ? lit_error_telling_line(reduced) : NULL;
    g_autofree char *pattern = pattern_of(reduced->traits);
    if (finding->bug || reduced->known_bug)
        return g_strcmp0(finding->bug, reduced->known_bug) == 0;
    return g_strcmp0(finding->signature, signature) == 0 &&
           (telling || has_pattern_for(finding, reduced->traits) || lit_pattern_matches(pattern, finding->traits));
}

static Finding *add_finding(LitFindings *findings, const char *name, const LitResult *result)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.name = g_strdup(name),
                         .bug = g_strdup(result->known_bug),
                         .signature = signature_of(result),
                         .traits = g_strdup(result->traits),
                         .patterns = g_ptr_array_new_with_free_func(g_free),
                         .statements = G_MAXINT};
    g_ptr_array_add(findings->all, finding);
    return finding;
}

static void add_pattern(Finding *finding, const char *traits)
{
    if (!has_pattern_for(finding, traits))
        g_ptr_array_add(finding->patterns, pattern_of(traits));
}

static void save_file(const LitFindings *findings, const Finding *finding, const char *text)
{
    g_autofree char *path = g_strdup_printf("%s/%s.litmus", findings->folder, finding->name);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        lit_journal_cannot_save(findings->journal, error);
}

/* Returns the finding that the reduced test belongs to, which may be a new one. */
static Finding *file_reduction(LitFindings *findings, const LitReduction *reduction, const LitResult *failure)
{
    LitSubject *subject = reduction->subject;
    /* A test that did not fail again stands in for the failure all the same. */
    g_autoptr(LitResult) reduced = lit_record_copy(reduction->recurs ? subject->result : failure);
    lit_set_text(&reduced->traits, reduction->traits);
    lit_set_text(&reduced->error, (reduction->recurs ? subject->result : failure)->error);
    reduced->run = lit_record_ref(findings->journal->header);
    lit_result_total(reduced);
    lit_set_text(&reduced->known_bug, reduction->is_whole ? lit_known_bug_of(reduced) : NULL);
    Finding *finding = NULL;
    for (guint f = 0; f < findings->all->len && !finding; f++)
        finding = is_cause_of(findings->all->pdata[f], reduced) ? findings->all->pdata[f] : NULL;
    g_autofree char *name = reduced->known_bug ? g_strconcat("known-", reduced->known_bug, NULL)
                                               : g_strdup_printf("new-%.8s", subject->result->hash);
    finding = finding ? finding : add_finding(findings, name, reduced);
    add_pattern(finding, reduction->traits);

    int statements = lit_count_statements(subject->entry->test);
    if (statements >= finding->statements || (!reduction->recurs && finding->statements < G_MAXINT))
        return finding;
    finding->statements = statements;
    finding->is_whole = reduction->is_whole;
    lit_set_text(&finding->traits, reduction->traits);
    save_file(findings, finding, subject->result->source);
    if (reduction->recurs && g_hash_table_add(findings->recorded, g_strdup(subject->result->hash))) {
        subject->result->round = failure->round;
        subject->result->is_reduced = TRUE;
        lit_set_text(&subject->result->finding, finding->name);
        lit_set_text(&subject->result->traits, reduction->is_whole ? reduction->traits : NULL);
        lit_journal_adopt(findings->journal, subject);
    }
    return finding;
}

static Odds *odds_of(LitFindings *findings, const char *name)
{
    if (!g_hash_table_contains(findings->odds, name))
        g_hash_table_insert(findings->odds, g_strdup(name), g_new0(Odds, 1));
    return g_hash_table_lookup(findings->odds, name);
}

static double share_of_old_news(const LitFindings *findings)
{
    return (double)findings->old_news_time / (double)(g_get_monotonic_time() - findings->journal->request->start);
}

void lit_findings_add(LitFindings *findings, LitSubject *failure)
{
    LitResult *result = failure->result;
    g_autofree char *traits = lit_traits(failure->entry->test, LIT_ALL_THREADS, TRUE);
    g_autofree char *signature = signature_of(result);
    Finding *finding = likely_cause(findings, traits, signature);
    gint64 start = g_get_monotonic_time();
    gboolean was_likely = finding != NULL;
    gboolean may_doubt = share_of_old_news(findings) < doubting_share;
    if (!finding || (may_doubt && lit_journal_has_time(findings->journal))) {
        if (!finding && lit_journal_has_time(findings->journal))
            lit_note(findings->journal->request, "'%s' %s; reducing its %d statements", result->name,
                     signature ? "breaks the driver" : "fails", lit_count_statements(failure->entry->test));
        g_auto(LitReduction) reduction = lit_reduce(findings->reducer, result, NULL);
        /* Half a reduction says less than the resemblance did. */
        finding = finding && !(reduction.is_whole && reduction.recurs) ? finding
                                                                       : file_reduction(findings, &reduction, result);
    }
    findings->old_news_time += was_likely || finding->bug ? g_get_monotonic_time() - start : 0;
    odds_of(findings, finding->name)->failed++;
    lit_set_text(&result->finding, finding->name);
    lit_set_text(&result->traits, finding->is_whole ? finding->traits : NULL);
    lit_journal_adopt(findings->journal, failure);
}

static Finding *find(const LitFindings *findings, const char *name)
{
    for (guint f = 0; f < findings->all->len; f++)
        if (strcmp(((const Finding *)findings->all->pdata[f])->name, name) == 0)
            return findings->all->pdata[f];
    return NULL;
}

void lit_findings_recall(LitFindings *findings, const LitResult *result)
{
    if (!result->finding)
        return;
    Finding *finding = find(findings, result->finding);
    g_autoptr(LitTest) test =
        result->is_reduced && result->source ? lit_parse_text(result->name, result->source, NULL) : NULL;
    if (test)
        g_hash_table_add(findings->recorded, g_strdup(result->hash));
    if (!test || !result->traits)
        return;
    finding = finding ? finding : add_finding(findings, result->finding, result);
    finding->statements = lit_count_statements(test);
    finding->is_whole = TRUE;
    lit_set_text(&finding->traits, result->traits);
    add_pattern(finding, result->traits);
}

/* The names of the findings, made or to come, whose error the test may have. */
static GPtrArray *errors_like(const LitFindings *findings, const char *traits)
{
    g_autoptr(GPtrArray) bugs = lit_known_bugs_like(findings->journal->header, traits, LIT_EXPECT_ERROR);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint b = 0; b < bugs->len; b++)
        g_ptr_array_add(names, g_strconcat("known-", bugs->pdata[b], NULL));
    for (guint f = 0; f < findings->all->len; f++) {
        const Finding *finding = findings->all->pdata[f];
        if (finding->signature && !finding->bug && has_pattern_for(finding, traits))
            g_ptr_array_add(names, g_strdup(finding->name));
    }
    return names;
}

/* Only a whole reduction can tell that a failure is a catalogued bug. Without one it would be reported as new. */
static gboolean lacks_time_for(const LitFindings *findings, const char *traits)
{
    const LitRunRequest *request = findings->journal->request;
    gint64 reserve = MIN((request->options.deadline - request->start) / 3, time_to_reduce);
    gboolean lacks_time =
        g_get_monotonic_time() > request->options.deadline - reserve || share_of_old_news(findings) > old_news_share;
    for (LitExpectKind kind = LIT_EXPECT_FAIL; kind <= LIT_EXPECT_ERROR && lacks_time; kind++) {
        g_autoptr(GPtrArray) bugs = lit_known_bugs_like(findings->journal->header, traits, kind);
        for (guint b = 0; b < bugs->len; b++) {
            g_autofree char *name = g_strconcat("known-", bugs->pdata[b], NULL);
            if (!find(findings, name))
                return TRUE;
        }
    }
    return FALSE;
}

gboolean lit_findings_admit(LitFindings *findings, const LitTest *test)
{
    enum { ROUNDS_FOR_AN_ERROR = 4 };
    g_autofree char *traits = lit_traits(test, LIT_ALL_THREADS, TRUE);
    g_autoptr(GPtrArray) names = errors_like(findings, traits);
    if (lacks_time_for(findings, traits))
        return FALSE;
    for (guint n = 0; n < names->len; n++) {
        const Odds *odds = odds_of(findings, names->pdata[n]);
        /* Until the error has shown, their number doubles with each round. */
        guint64 earlier = odds->tried - odds->in_round;
        if (odds->in_round >= (odds->failed ? earlier / (ROUNDS_FOR_AN_ERROR * odds->failed) : earlier + 1))
            return FALSE;
    }
    for (guint n = 0; n < names->len; n++) {
        odds_of(findings, names->pdata[n])->tried++;
        odds_of(findings, names->pdata[n])->in_round++;
    }
    return TRUE;
}

void lit_findings_next_round(LitFindings *findings)
{
    g_autoptr(GList) all = g_hash_table_get_values(findings->odds);
    for (const GList *odds = all; odds; odds = odds->next)
        ((Odds *)odds->data)->in_round = 0;
}
