#include "hunt/findings.h"

#include "hunt/traits.h"
#include "record/error.h"
#include "review/known_bugs.h"
#include "rewrite/shrink/shrink.h"
#include "syntax/parse/parse.h"

/* Below this share of old news, a failure that looks like an earlier one is reduced all the same. */
static const double doubting_share = 0.1;

LitFindings lit_findings_new(const LitReducer *reducer, const char *folder)
{
    return (LitFindings){.reducer = reducer,
                         .journal = reducer->journal,
                         .folder = folder,
                         .causes = lit_causes_new(),
                         .recorded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void lit_findings_clear(LitFindings *findings)
{
    g_ptr_array_unref(findings->causes);
    g_hash_table_unref(findings->recorded);
}

static double share_of_old_news(const LitFindings *findings)
{
    return (double)findings->old_news_time / (double)(g_get_monotonic_time() - findings->journal->request->start);
}

static void save_file(const LitFindings *findings, const LitHuntFinding *finding, const char *text)
{
    g_autofree char *path = g_strdup_printf("%s/%s.litmus", findings->folder, finding->name);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        lit_journal_cannot_save(findings->journal, error);
}

/* Returns the finding that the reduced test belongs to, which may be a new one. */
static LitHuntFinding *file_reduction(LitFindings *findings, const LitReduction *reduction, int round)
{
    LitResult *last = reduction->subject->result;
    g_autofree char *name = g_strdup_printf("new-%.8s", last->hash);
    LitHuntFinding *finding = lit_cause_of_reduced(findings->causes, reduction->failure, name);
    int statements = lit_count_statements(reduction->subject->entry->test);
    if (finding->statements < G_MAXINT && (statements >= finding->statements || !reduction->is_whole))
        return finding;
    finding->statements = statements;
    lit_set_text(&finding->traits, reduction->failure->traits);
    save_file(findings, finding, last->source);
    if (last == reduction->failure && g_hash_table_add(findings->recorded, g_strdup(last->hash))) {
        last->round = round;
        last->is_reduced = TRUE;
        lit_set_text(&last->finding, finding->name);
        lit_journal_adopt(findings->journal, reduction->subject);
    }
    return finding;
}

/* A hunt's launches have a short limit. Returns whether the test only needed longer, and has been finished with that.
 */
static gboolean is_only_slow(LitFindings *findings, const LitSubject *failure, const char *traits)
{
    LitJournal *journal = findings->journal;
    LitRunOptions options = journal->request->options;
    g_autoptr(GPtrArray) bugs = lit_known_bugs_like(journal->header, traits, LIT_EXPECT_ERROR);
    if (options.is_audit || !options.launch_limit || bugs->len || failure->result->forbidden ||
        lit_error_break(failure->result).kind != LIT_BREAK_HANG)
        return FALSE;
    options.launch_limit = 0;
    options.omits_controls = !failure->result->control;
    g_autoptr(LitSubject) again = lit_subject_new(failure->entry, &options, NULL);
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_add(subjects, again);
    lit_tester_sample(findings->reducer->tester, journal, options, subjects, FALSE);
    if (!again->result->is_finished || lit_is_finding(again->result))
        return FALSE;
    again->result->round = failure->result->round;
    lit_journal_adopt(journal, again);
    return TRUE;
}

static LitHuntFinding *reduce(LitFindings *findings, const LitSubject *failure, LitHuntFinding *likely, int round)
{
    const LitResult *result = failure->result;
    if (!likely && lit_journal_has_time(findings->journal))
        lit_note(findings->journal->request, "'%s' %s; reducing its %d statements", result->name,
                 result->cause           ? "is broken"
                 : result->forbidden     ? "fails"
                 : result->run->is_audit ? "breaks the compiler"
                                         : "breaks the driver",
                 lit_count_statements(failure->entry->test));
    g_auto(LitReduction) reduction = lit_reduce(findings->reducer, failure, NULL);
    /* Half a reduction says less than the resemblance did. */
    return likely && !reduction.is_whole ? likely : file_reduction(findings, &reduction, round);
}

/* The test may hold a second bug beside the one that it resembles. If it still fails without what the pattern needs,
 * that one is pursued. */
static LitHuntFinding *find_cause(LitFindings *findings, const LitSubject *failure, int round, gboolean *is_old)
{
    const LitResult *result = failure->result;
    g_autofree char *traits = lit_all_traits(failure->entry->test, result->forbidden < result->instances);
    LitHuntFinding *likely = lit_likely_cause(findings->causes, result, traits);
    const char *pattern = likely ? lit_cause_pattern_for(likely, traits) : NULL;
    g_autoptr(LitSubject) other = pattern ? lit_failure_without(findings->reducer, failure, pattern) : NULL;
    if (other)
        return find_cause(findings, other, round, is_old);
    gboolean is_doubted =
        pattern && share_of_old_news(findings) < doubting_share && lit_journal_has_time(findings->journal);
    LitHuntFinding *finding = !likely || is_doubted ? reduce(findings, failure, likely, round) : likely;
    *is_old = finding == likely || finding->bug;
    return finding;
}

void lit_findings_add(LitFindings *findings, LitSubject *failure)
{
    LitResult *result = failure->result;
    g_autofree char *traits = lit_all_traits(failure->entry->test, TRUE);
    if (!lit_likely_cause(findings->causes, result, traits) && is_only_slow(findings, failure, traits))
        return;
    gint64 start = g_get_monotonic_time();
    gboolean is_old = FALSE;
    const LitHuntFinding *finding = find_cause(findings, failure, result->round, &is_old);
    findings->old_news_time += is_old ? g_get_monotonic_time() - start : 0;
    lit_set_text(&result->finding, finding->name);
    lit_set_text(&result->traits, finding->traits);
    lit_journal_adopt(findings->journal, failure);
}

void lit_findings_recall(LitFindings *findings, const LitResult *result)
{
    gboolean is_reduced = result->is_reduced && result->finding && result->source;
    g_autoptr(LitTest) test = is_reduced ? lit_parse_text(result->name, result->source, NULL) : NULL;
    if (!test)
        return;
    g_hash_table_add(findings->recorded, g_strdup(result->hash));
    LitHuntFinding *finding = lit_cause_of_reduced(findings->causes, result, result->finding);
    finding->statements = lit_count_statements(test);
    lit_set_text(&finding->traits, result->traits);
}
