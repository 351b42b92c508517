#include "report/terminal/audit/summary.h"

#include "record/error.h"
#include "report/terminal/audit/breakage.h"
#include "report/terminal/histogram.h"
#include "report/terminal/terminal.h"
#include "review/known_bugs.h"
#include "review/plain.h"

#include <string.h>

enum { REASONS_SHOWN = 5, ERRORS_SHOWN = 3, LOG_LINES = 12, NAMES_SHOWN = 30, REASON_LENGTH = 160, INDENT = 7 };

/* Takes the text. */
static void print_heading(LitVerdict verdict, char *text)
{
    g_autofree char *word = g_ascii_strup(lit_audit_verdict_names[verdict], -1);
    lit_paint(lit_verdict_colour(verdict), "%s: ", word);
    lit_print_prose((int)strlen(word) + 2, text);
    g_free(text);
}

static const LitSubject *smallest(const LitAuditGroup *group)
{
    const LitSubject *best = NULL;
    guint least = G_MAXUINT;
    for (guint s = 0; s < group->subjects->len; s++) {
        const LitSubject *subject = group->subjects->pdata[s];
        g_autoptr(GPtrArray) nodes = lit_test_nodes(subject->entry->test);
        best = nodes->len < least ? subject : best;
        least = MIN(least, nodes->len);
    }
    return best;
}

static void print_others(const LitAuditGroup *group, const LitSubject *shown, const char *lead)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;
    for (guint s = 0; s < group->subjects->len; s++) {
        const LitSubject *subject = group->subjects->pdata[s];
        if (subject != shown && ++count <= NAMES_SHOWN)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", subject->result->name);
    }
    if (count > NAMES_SHOWN)
        g_string_append_printf(names, " and %u more", count - NAMES_SHOWN);
    if (count)
        lit_print_paragraph(0, "%s %u other test%s: %s", lead, count, lit_plural(count), names->str);
}

static void print_known_bugs(const LitAuditGroup *group)
{
    g_autofree char *folder = lit_bug_folder();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint s = 0; s < group->subjects->len; s++) {
        const LitResult *result = ((const LitSubject *)group->subjects->pdata[s])->result;
        if (result->known_bug && g_hash_table_add(seen, result->known_bug))
            lit_print_paragraph(0, "%s meets a known bug: read %s/%s/README.md", result->name, folder,
                                result->known_bug);
    }
}

static void print_broken(const LitAuditGroup *group)
{
    const LitSubject *subject = smallest(group);
    const LitResult *result = subject->result;
    print_heading(LIT_BROKEN, g_strdup(group->key));
    lit_print_paragraph(0, "In %s, %s.", result->name, result->reason);
    lit_breakage_print(subject->judgement);
    print_others(group, subject, "The same cause breaks");
    print_known_bugs(group);
    putchar('\n');
}

static void print_error(const LitAuditGroup *group)
{
    const LitSubject *subject = smallest(group);
    const LitResult *result = subject->result;
    print_heading(LIT_ERROR, g_strdup_printf("%s: %s", result->name, result->reason));
    g_auto(GStrv) lines = g_strsplit(result->log ? result->log : "", "\n", LOG_LINES + 1);
    for (int l = 0; lines[l]; l++)
        lit_print_lines(stdout, 2, l < LOG_LINES ? lines[l] : "... (the result file has more)");
    print_others(group, subject, "The same happens to");
    print_known_bugs(group);
    putchar('\n');
}

/* Of an audit of one test. */
static void print_alone(const LitSubject *subject)
{
    const LitResult *result = subject->result;
    const LitJudgement *judgement = subject->judgement;
    print_heading(result->verdict, g_strjoin(": ", result->name, result->reason, NULL));
    if (result->instruction)
        lit_print_lines(stdout, 2, result->instruction);
    if (judgement && judgement->lifted)
        lit_compiled_code_print(judgement);
    else
        putchar('\n');
}

static void print_reasons(const GPtrArray *groups, LitVerdict verdict)
{
    guint shown = 0;
    guint others = 0;
    for (guint g = 0; g < groups->len; g++) {
        const LitAuditGroup *group = groups->pdata[g];
        if (group->verdict != verdict)
            continue;
        if (++shown > REASONS_SHOWN && verdict != LIT_BROKEN) {
            others += group->subjects->len;
            continue;
        }
        const LitResult *result = smallest(group)->result;
        g_autofree char *key = lit_shortened(group->key, REASON_LENGTH);
        g_autofree char *text = g_strdup_printf("%s%s: %s (%s%s)", lit_audit_verdict_names[verdict],
                                                group->is_excused       ? ", as expected"
                                                : verdict == LIT_UNREAD ? ", as litmus cannot model the code"
                                                                        : "",
                                                key, group->subjects->len > 1 ? "as in " : "", result->name);
        printf("%*u ", INDENT - 1, group->subjects->len);
        lit_print_prose(INDENT, text);
        if (result->instruction)
            lit_print_lines(stdout, INDENT + 2, result->instruction);
    }
    if (others)
        printf("%*u %s: for other reasons, which 'litmus report --details' lists\n", INDENT - 1, others,
               lit_audit_verdict_names[verdict]);
}

static void print_totals(const GPtrArray *groups, const LitSummary *summary)
{
    const LitTotals *totals = &summary->claimed;
    printf("%u test%s, %.1f s", totals->tests, lit_plural(totals->tests), summary->seconds);
    const char *separator = ": ";
    for (LitVerdict verdict = 0; verdict < LIT_VERDICTS; verdict++) {
        if (!totals->verdicts[verdict])
            continue;
        printf("%s", separator);
        lit_paint(lit_verdict_colour(verdict), "%u %s", totals->verdicts[verdict], lit_audit_verdict_names[verdict]);
        separator = ", ";
    }
    putchar('\n');
    if (totals->verdicts[LIT_KEPT])
        printf("%*u kept: " LIT_KEPT_CLAUSE "\n", INDENT - 1, totals->verdicts[LIT_KEPT]);
    for (LitVerdict verdict = LIT_BROKEN; verdict < LIT_VERDICTS; verdict++)
        print_reasons(groups, verdict);
}

/* Other errors are those of litmus itself. */
static guint count_compiler_errors(const GPtrArray *groups)
{
    guint count = 0;
    for (guint g = 0; g < groups->len; g++) {
        const LitAuditGroup *group = groups->pdata[g];
        const LitSubject *first = group->subjects->pdata[0];
        if (!group->is_excused && lit_error_break(first->result).kind != LIT_BREAK_NONE)
            count += group->subjects->len;
    }
    return count;
}

static void print_answer(const GPtrArray *groups, const LitJournal *journal)
{
    const LitSummary *summary = &journal->summary;
    guint broken = journal->counts.new_failures;
    guint errors = count_compiler_errors(groups);
    if (journal->gate == LIT_GATE_FAILED)
        lit_paint_line(LIT_RED, "FAILED: the compiler broke %u test%s%s.", broken, lit_plural(broken),
                       summary->known_failures ? " that the expectations do not list" : "");
    else if (summary->not_run)
        lit_paint_line(LIT_RED, "INCOMPLETE: %u test%s not audited.", summary->not_run,
                       summary->not_run == 1 ? " was" : "s were");
    else if (errors)
        lit_paint_line(LIT_RED, "INCOMPLETE: the compiler failed on %u test%s.", errors, lit_plural(errors));
    else if (journal->gate == LIT_GATE_INCOMPLETE)
        lit_paint_line(LIT_RED, "INCOMPLETE: there were errors.");
    else if (journal->gate == LIT_GATE_NOTHING_SHOWN)
        lit_paint_line(LIT_YELLOW, "NOTHING SHOWN: no test was kept or broken.");
    else
        lit_paint_line(LIT_GREEN, "OK: no test that was read is broken%s.",
                       summary->known_failures ? ", but those that the expectations list" : "");
}

void lit_audit_summary_print(const GPtrArray *groups, const LitJournal *journal)
{
    for (guint g = 0; g < groups->len; g++) {
        const LitAuditGroup *group = groups->pdata[g];
        if (group->verdict == LIT_BROKEN && (!group->is_excused || journal->subjects->len == 1))
            print_broken(group);
    }
    for (guint g = 0, errors = 0; g < groups->len; g++) {
        const LitAuditGroup *group = groups->pdata[g];
        if (group->verdict == LIT_ERROR && !group->is_excused && ++errors <= ERRORS_SHOWN)
            print_error(group);
        else if (journal->subjects->len == 1 && group->verdict != LIT_BROKEN)
            print_alone(group->subjects->pdata[0]);
    }
    if (journal->subjects->len != 1)
        print_totals(groups, &journal->summary);
    lit_print_paragraph(0, "Only the IR was read: " LIT_AUDIT_CLAUSE ".");
    print_answer(groups, journal);
}
