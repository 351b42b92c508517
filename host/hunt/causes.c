#include "hunt/causes.h"

#include "record/error.h"
#include "review/known_bugs.h"
#include "review/pattern.h"

#include <string.h>

static void finding_free(gpointer data)
{
    LitHuntFinding *finding = data;
    g_free(finding->name);
    g_free(finding->bug);
    g_free(finding->signature);
    g_free(finding->traits);
    g_ptr_array_unref(finding->patterns);
    g_free(finding);
}

GPtrArray *lit_causes_new(void)
{
    return g_ptr_array_new_with_free_func(finding_free);
}

LitHuntFinding *lit_cause_named(const GPtrArray *causes, const char *name)
{
    for (guint c = 0; c < causes->len; c++)
        if (strcmp(((const LitHuntFinding *)causes->pdata[c])->name, name) == 0)
            return causes->pdata[c];
    return NULL;
}

char *lit_known_cause_name(const char *bug)
{
    return g_strconcat("known-", bug, NULL);
}

char *lit_failure_signature(const LitResult *result)
{
    return result->cause ? g_strdup(result->cause) : result->forbidden ? NULL : lit_error_signature(result);
}

/* What one thread shows, several can. And one fault of a read-modify-write shows with several weak orders, and with
 * fences in their place. */
static char *pattern_of(const char *traits)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^one-thread[, ]| (?!load|store|fence)\\S*\\K,(acquire|release|acq_rel)\\b", 0, 0, NULL);
    return g_regex_replace_literal(regex, traits, -1, 0, "", 0, NULL);
}

const char *lit_cause_pattern_for(const LitHuntFinding *finding, const char *traits)
{
    for (guint p = 0; p < finding->patterns->len; p++)
        if (lit_pattern_matches(finding->patterns->pdata[p], traits))
            return finding->patterns->pdata[p];
    return NULL;
}

static gboolean is_cause_of(const LitHuntFinding *finding, const LitResult *reduced)
{
    if (finding->bug || reduced->known_bug)
        return g_strcmp0(finding->bug, reduced->known_bug) == 0;
    g_autofree char *signature = lit_failure_signature(reduced);
    g_autofree char *telling = signature ? lit_error_telling_line(reduced) : NULL;
    g_autofree char *pattern = reduced->traits ? pattern_of(reduced->traits) : NULL;
    gboolean is_alike = pattern && (lit_cause_pattern_for(finding, reduced->traits) ||
                                    (finding->traits && lit_pattern_matches(pattern, finding->traits)));
    /* An error that needs nothing special of a test has only its signature. */
    gboolean is_bare = signature && !pattern && !finding->traits;
    return g_strcmp0(finding->signature, signature) == 0 && (telling || is_alike || is_bare);
}

static LitHuntFinding *add_finding(GPtrArray *causes, const LitResult *reduced, const char *name)
{
    LitHuntFinding *finding = g_new(LitHuntFinding, 1);
    *finding = (LitHuntFinding){.name = reduced->known_bug ? lit_known_cause_name(reduced->known_bug) : g_strdup(name),
                                .bug = g_strdup(reduced->known_bug),
                                .signature = lit_failure_signature(reduced),
                                .statements = G_MAXINT};
    finding->patterns =
        finding->bug ? lit_known_bug_patterns(reduced->run, finding->bug) : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(causes, finding);
    return finding;
}

LitHuntFinding *lit_cause_of_reduced(GPtrArray *causes, const LitResult *reduced, const char *name)
{
    LitHuntFinding *finding = lit_cause_named(causes, name);
    for (guint c = 0; c < causes->len && !finding; c++)
        finding = is_cause_of(causes->pdata[c], reduced) ? causes->pdata[c] : NULL;
    finding = finding ? finding : add_finding(causes, reduced, name);
    if (reduced->traits && !lit_cause_pattern_for(finding, reduced->traits))
        g_ptr_array_add(finding->patterns, pattern_of(reduced->traits));
    return finding;
}

static LitHuntFinding *finding_with_cause(const GPtrArray *causes, const char *cause)
{
    for (guint c = 0; c < causes->len; c++)
        if (g_strcmp0(((const LitHuntFinding *)causes->pdata[c])->signature, cause) == 0)
            return causes->pdata[c];
    return NULL;
}

/* An audit names its causes, so they need no guess. Several are no news if each has a finding. */
static LitHuntFinding *finding_of_broken(const GPtrArray *causes, const LitResult *broken)
{
    const char *bug = lit_known_bug_of(broken);
    g_autofree char *known = bug ? lit_known_cause_name(bug) : NULL;
    LitHuntFinding *whole = known ? lit_cause_named(causes, known) : finding_with_cause(causes, broken->cause);
    if (whole || known)
        return whole;
    g_auto(GStrv) parts = lit_result_symptoms(broken);
    LitHuntFinding *likely = NULL;
    for (char **part = parts; *part; part++) {
        if (lit_known_bug_with_cause(broken, *part))
            continue;
        likely = finding_with_cause(causes, *part);
        if (!likely)
            break;
    }
    return likely;
}

LitHuntFinding *lit_likely_cause(const GPtrArray *causes, const LitResult *failure, const char *traits)
{
    if (failure->cause)
        return finding_of_broken(causes, failure);
    g_autofree char *signature = lit_failure_signature(failure);
    LitHuntFinding *likely = NULL;
    /* One that is new comes first, so that no catalogued bug excuses it. */
    for (guint c = 0; c < causes->len && (!likely || likely->bug); c++) {
        LitHuntFinding *finding = causes->pdata[c];
        gboolean takes_any_test = signature && !finding->patterns->len;
        if (g_strcmp0(finding->signature, signature) == 0 && (takes_any_test || lit_cause_pattern_for(finding, traits)))
            likely = finding;
    }
    return likely;
}
