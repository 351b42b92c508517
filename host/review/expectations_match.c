/* Which line of the expectations is for a device, a test, and its failure or error. */
#include "review/expectations.h"

#include "record/error.h"
#include "review/pattern.h"
#include "text/typed.h"

#include <string.h>

/* A pattern may have been written from a name that an early release had cut. */
static gboolean matches_name(const char *pattern, const char *name)
{
    g_autofree char *cut = lit_name_as_cut(name);
    return g_pattern_match_simple(pattern, name) || g_pattern_match_simple(pattern, cut);
}

static gboolean matches_loosely(const char *pattern, const char *name)
{
    g_autofree char *loose_pattern = lit_loosened(pattern);
    g_autofree char *loose_name = lit_loosened(name);
    return matches_name(loose_pattern, loose_name);
}

static gboolean is_for(const LitExpectation *entry, const LitRun *run,
                       gboolean (*matches)(const char *pattern, const char *name))
{
    const LitDevicePattern *pattern = entry->device;
    const LitDeviceRecord *device = run->device;
    if (entry->source->is_bug && device->is_simulated)
        return FALSE;
    if (!pattern)
        return TRUE;
    if (pattern->is_of_audits != run->is_audit)
        return FALSE;
    if (!pattern->any)
        return matches(pattern->platform, device->platform) && matches(pattern->driver, device->driver) &&
               (!pattern->name || matches(pattern->name, device->name));
    gboolean found = matches(pattern->any, device->name) || matches(pattern->any, device->platform) ||
                     matches(pattern->any, device->driver) || (run->compiler && matches(pattern->any, run->compiler));
    for (guint l = 0; l < run->labels->len && !found; l++) {
        const LitLabel *label = run->labels->pdata[l];
        g_autofree char *text = g_strconcat(label->key, "=", label->value, NULL);
        found = matches(pattern->any, text);
    }
    return found;
}

gboolean lit_expectation_is_for(const LitExpectation *entry, const LitRun *run)
{
    return is_for(entry, run, matches_name);
}

gboolean lit_expectation_is_nearly_for(const LitExpectation *entry, const LitRun *run)
{
    return is_for(entry, run, matches_loosely);
}

gboolean lit_expectation_covers_all(const LitExpectation *entry)
{
    return entry->kind == LIT_EXPECT_FAIL && !entry->is_like && !entry->detail;
}

gboolean lit_expectation_has_detail(const LitExpectation *entry, const char *detail)
{
    if (!entry->detail)
        return TRUE;
    if (entry->kind != LIT_EXPECT_FAIL)
        return strstr(detail, entry->detail) != NULL;
    return entry->is_broken ? g_pattern_match_simple(entry->detail, detail) : strcmp(detail, entry->detail) == 0;
}

gboolean lit_expectation_names(const LitExpectation *entry, const LitResult *result)
{
    gboolean is_for_both = entry->kind != LIT_EXPECT_FAIL || (lit_expectation_covers_all(entry) && !entry->is_broken);
    if (!is_for_both && entry->is_broken != lit_result_is_audit(result))
        return FALSE;
    gboolean is_named = entry->is_like ? result->traits && lit_pattern_matches(entry->test, result->traits)
                                       : g_pattern_match_simple(entry->test, result->name) ||
                                             lit_hash_starts_with(result->hash, entry->test);
    return is_named && lit_expectation_is_for(entry, result->run);
}

const LitExpectation *lit_expectation_of(const LitExpectations *expectations, const LitResult *result,
                                         LitExpectKind kind, const char *detail)
{
    for (guint e = 0; expectations && e < expectations->entries->len; e++) {
        const LitExpectation *entry = &g_array_index(expectations->entries, LitExpectation, e);
        if (entry->kind != kind)
            continue;
        gboolean has_detail = lit_expectation_has_detail(entry, detail);
        /* A pattern is broad, so its line may ask for the driver's own words too. */
        g_autofree char *signature =
            !has_detail && entry->is_like && result->traits ? lit_error_signature(result) : NULL;
        has_detail |= signature && strstr(signature, entry->detail);
        if (has_detail && lit_expectation_names(entry, result))
            return entry;
    }
    return NULL;
}
