#include "report/account.h"

#include "report/digest.h"
#include "review/plain.h"
#include "syntax/language.h"
#include "text/text.h"

#include <string.h>

/* So that no line of a brief account needs more than two of a terminal. */
enum { LACKS_LENGTH = 100, REASON_LENGTH = 85 };

static const char lacks[] = "the device lacks ";

typedef struct {
    char *name;
    LitTotals totals;
} Family;

struct LitAccount {
    gboolean is_audit;
    LitTotals totals;
    GArray *families;
    GHashTable *reasons[LIT_VERDICTS]; /* each text, and the number of its tests */
};

static GHashTable *counts_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static guint count_of(GHashTable *counts, const char *text)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, text));
}

static void count_up(GHashTable *counts, const char *text, guint more)
{
    g_hash_table_insert(counts, g_strdup(text), GUINT_TO_POINTER(count_of(counts, text) + more));
}

static int by_count(gconstpointer a, gconstpointer b, gpointer counts)
{
    int lead = (int)count_of(counts, b) - (int)count_of(counts, a);
    return lead ? lead : strcmp(a, b);
}

static GList *commonest_first(GHashTable *counts)
{
    return g_list_sort_with_data(g_hash_table_get_keys(counts), by_count, counts);
}

static void clear_family(gpointer family)
{
    g_free(((Family *)family)->name);
}

LitAccount *lit_account_new(gboolean is_audit)
{
    LitAccount *account = g_new(LitAccount, 1);
    *account = (LitAccount){.is_audit = is_audit, .families = g_array_new(FALSE, FALSE, sizeof(Family))};
    g_array_set_clear_func(account->families, clear_family);
    for (LitVerdict verdict = 0; verdict < LIT_VERDICTS; verdict++)
        account->reasons[verdict] = counts_new();
    return account;
}

void lit_account_free(LitAccount *account)
{
    g_array_unref(account->families);
    for (LitVerdict verdict = 0; verdict < LIT_VERDICTS; verdict++)
        g_hash_table_unref(account->reasons[verdict]);
    g_free(account);
}

static Family *find_family(LitAccount *account, const char *name)
{
    guint f = 0;
    while (f < account->families->len && strcmp(g_array_index(account->families, Family, f).name, name) != 0)
        f++;
    if (f == account->families->len)
        g_array_append_vals(account->families, &(Family){.name = g_strdup(name)}, 1);
    return &g_array_index(account->families, Family, f);
}

void lit_account_expect(LitAccount *account, const char *family)
{
    find_family(account, family);
}

guint lit_account_add(LitAccount *account, const LitResult *result)
{
    lit_totals_add(&account->totals, result);
    lit_totals_add(&find_family(account, result->family)->totals, result);
    if (result->verdict == LIT_PASS || result->verdict == LIT_FAIL)
        return 0;
    const char *reason = result->verdict == LIT_RACY ? "a data race allows any outcome"
                         : result->reason            ? lit_plain_reason(result)
                                                     : "no reason is recorded";
    count_up(account->reasons[result->verdict], reason, 1);
    return count_of(account->reasons[result->verdict], reason) - 1;
}

static guint passes_of(const LitTotals *totals, LitWorth worth)
{
    guint passes = 0;
    for (LitEvidence evidence = 0; evidence < LIT_EVIDENCES; evidence++)
        passes += lit_worth_of(evidence) == worth ? totals->evidence[evidence] : 0;
    return passes;
}

/* The many features of cl_ext_float_atomics count as one. */
static const char *broadly(const char *feature)
{
    for (int f = LIT_FEATURE_REAL_ATOMICS; f < LIT_FEATURES; f++)
        if (strcmp(feature, lit_features[f].text) == 0)
            return "some floating-point atomics";
    return feature;
}

/* One reason for all that name missing features: those that keep the most tests from running. */
static char *main_lacks(GHashTable *reasons)
{
    g_autoptr(GHashTable) features = counts_new();
    g_autoptr(GList) texts = g_hash_table_get_keys(reasons);
    for (const GList *text = texts; text; text = text->next) {
        if (!g_str_has_prefix(text->data, lacks))
            continue;
        g_auto(GStrv) names = g_strsplit((const char *)text->data + strlen(lacks), ", ", -1);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        for (char **name = names; *name; name++)
            if (g_hash_table_add(seen, (char *)broadly(*name)))
                count_up(features, broadly(*name), count_of(reasons, text->data));
    }
    g_autoptr(GList) ranked = commonest_first(features);
    GString *list = g_string_new(lacks);
    GList *feature = ranked;
    for (; feature && (feature == ranked || list->len + strlen(feature->data) < LACKS_LENGTH); feature = feature->next)
        g_string_append_printf(list, "%s%s",
                               feature == ranked ? ""
                               : feature->next   ? ", "
                                                 : " and ",
                               (const char *)feature->data);
    guint others = g_list_length(feature);
    if (others)
        g_string_append_printf(list, " and %u other feature%s", others, lit_plural(others));
    return g_string_free(list, FALSE);
}

/* The commonest reason, and how many of the tests had another. */
static char *main_reason(GHashTable *reasons, guint tests)
{
    g_autofree char *all_lacks = main_lacks(reasons);
    g_autoptr(GHashTable) joined = counts_new();
    g_autoptr(GList) texts = g_hash_table_get_keys(reasons);
    for (const GList *text = texts; text; text = text->next) {
        g_autofree char *shortened = lit_shortened(text->data, REASON_LENGTH);
        count_up(joined, g_str_has_prefix(text->data, lacks) ? all_lacks : shortened, count_of(reasons, text->data));
    }
    g_autoptr(GList) ranked = commonest_first(joined);
    guint others = tests - count_of(joined, ranked->data);
    return others ? g_strdup_printf("%s (%s for another reason)", (char *)ranked->data, lit_grouped(others).text)
                  : g_strdup(ranked->data);
}

static void clear_line(gpointer line)
{
    g_free(((LitAccountLine *)line)->text);
}

static void add_line(GArray *lines, LitVerdict verdict, guint tests, const char *what, const char *why)
{
    if (tests)
        g_array_append_vals(lines, &(LitAccountLine){verdict, tests, g_strconcat(what, ": ", why, NULL)}, 1);
}

static void add_reasons(GArray *lines, const LitAccount *account, LitVerdict verdict, gboolean is_detailed)
{
    const char *what = verdict == LIT_SKIP    ? "skipped"
                       : verdict == LIT_ERROR ? "ended in an error"
                                              : lit_words(account->is_audit)->verdicts[verdict];
    GHashTable *reasons = account->reasons[verdict];
    guint tests = account->totals.verdicts[verdict];
    if (!is_detailed && tests) {
        g_autofree char *why = main_reason(reasons, tests);
        add_line(lines, verdict, tests, what, why);
        return;
    }
    g_autoptr(GList) texts = commonest_first(reasons);
    for (const GList *text = texts; text; text = text->next)
        add_line(lines, verdict, count_of(reasons, text->data), what, text->data);
}

GArray *lit_account_lines(const LitAccount *account, gboolean is_detailed)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(LitAccountLine));
    g_array_set_clear_func(lines, clear_line);
    const guint *verdicts = account->totals.verdicts;
    if (account->is_audit) {
        add_line(lines, LIT_KEPT, verdicts[LIT_KEPT], "kept", LIT_KEPT_CLAUSE);
        add_line(lines, LIT_BROKEN, verdicts[LIT_BROKEN], "broken",
                 "the compiled code allows something that the source does not");
    } else {
        for (LitWorth worth = 0; worth < LIT_WORTHS; worth++) {
            g_autofree char *what = g_strconcat("passed ", lit_worths[worth].how, NULL);
            add_line(lines, LIT_PASS, passes_of(&account->totals, worth), what, lit_worths[worth].meaning);
        }
        add_line(lines, LIT_FAIL, verdicts[LIT_FAIL], "failed",
                 "the device gave an outcome that the memory model forbids");
    }
    for (LitVerdict verdict = LIT_INCONCLUSIVE; verdict < LIT_VERDICTS; verdict++)
        add_reasons(lines, account, verdict, is_detailed);
    return lines;
}

GPtrArray *lit_account_families(const LitAccount *account)
{
    const Family *families = (const Family *)account->families->data;
    long width = 0;
    for (guint f = 0; f < account->families->len; f++)
        width = MAX(width, g_utf8_strlen(families[f].name, -1));
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint f = 0; f < account->families->len; f++) {
        g_autofree char *verdicts = lit_verdicts_text(&families[f].totals, account->is_audit);
        GString *line = g_string_new(families[f].name);
        g_string_append_printf(line, "%*s  %s", (int)(width - g_utf8_strlen(line->str, -1)), "", verdicts);
        guint strong = passes_of(&families[f].totals, LIT_STRONG_EVIDENCE);
        if (strong)
            g_string_append_printf(line, "; %s %s", lit_grouped(strong).text, lit_worths[LIT_STRONG_EVIDENCE].how);
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
    return lines;
}

static void add_remark(GPtrArray *remarks, guint passes, const char *what)
{
    if (passes)
        g_ptr_array_add(remarks, g_strdup_printf("In %s of the passes, %s.", lit_grouped(passes).text, what));
}

GPtrArray *lit_pass_remarks(const LitTotals *totals)
{
    G_STATIC_ASSERT(LIT_RARE_FAULT == 1000);
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    add_remark(remarks, totals->sensitive,
               "the weakened copy's fault would have been caught even if it struck once in 1,000 instances");
    add_remark(remarks, totals->multiplexed, LIT_MULTIPLEXED_CLAUSE);
    add_remark(remarks, totals->forbid_nothing, LIT_FORBIDS_NOTHING_CLAUSE);
    return remarks;
}

char *lit_passes_text(const LitTotals *totals)
{
    GString *list = g_string_new(NULL);
    for (LitWorth worth = 0; worth < LIT_WORTHS; worth++) {
        g_autofree char *words = g_strdup_printf("%s (%s)", lit_worths[worth].how, lit_worths[worth].meaning);
        lit_list_share(list, passes_of(totals, worth), words);
    }
    return g_string_free(list, FALSE);
}
