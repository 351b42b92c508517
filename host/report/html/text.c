#include "report/html/text.h"

#include <string.h>

enum { REPLACEMENT = 0xFFFD };

char *lit_html_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_sized_new(strlen(valid));
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        if (g_ascii_isprint(*c) || *c == '\n' || *c == '\t')
            g_string_append_c(out, *c);
        else if (*c != '\r' || c[1] != '\n')
            g_string_append_unichar(out, g_unichar_isprint(character) ? character : REPLACEMENT);
    }
    return g_string_free(out, FALSE);
}

void lit_html(GString *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *printable = lit_html_printable(markup);

    /* GLib has written each control character, and nothing else, as a hexadecimal reference. */
    const char *rest = printable;
    for (const char *control; (control = strstr(rest, "&#x")); rest = strchr(control, ';') + 1) {
        g_string_append_len(page, rest, control - rest);
        g_string_append_unichar(page, REPLACEMENT);
    }
    g_string_append(page, rest);
}

void lit_html_link(GString *page, const char *text)
{
    if (g_regex_match_simple("^https?://\\S+\\z", text, G_REGEX_CASELESS, 0))
        lit_html(page, "<a href='%s' rel='noreferrer'>%s</a>", text, text);
    else
        lit_html(page, "%s", text);
}

char *lit_html_parameter(const char *key, const char *value)
{
    g_autofree char *printable = lit_html_printable(value);
    g_autofree char *escaped = g_uri_escape_string(printable, NULL, FALSE);
    return g_strconcat(key, "=", escaped, NULL);
}

static void add_filter(GString *fragment, const char *key, const char *value)
{
    g_autofree char *parameter = value ? lit_html_parameter(key, value) : NULL;
    if (parameter)
        g_string_append_printf(fragment, "%s%s", fragment->len ? "&" : "", parameter);
}

void lit_html_results_link(GString *page, const char *class, LitFilters filters)
{
    g_autoptr(GString) fragment = g_string_new(NULL);
    add_filter(fragment, "device", filters.device);
    add_filter(fragment, "verdict", filters.verdict);
    add_filter(fragment, "status", filters.status);
    add_filter(fragment, "family", filters.family);
    add_filter(fragment, "feature", filters.feature);
    add_filter(fragment, "reason", filters.reason);
    lit_html(page, "<a class='%s' href='#%s'>", class, fragment->str);
}

gboolean lit_html_says_driver(const char *reason, const char *how)
{
    g_autofree char *words = g_strdup_printf("the driver %s while ", how);
    g_autofree char *of_compiler = g_strconcat("the compiler ", how, NULL);
    return reason && (strstr(reason, words) || g_str_has_prefix(reason, of_compiler));
}

gboolean lit_html_broke_driver(const LitResult *test, const char *how)
{
    gboolean did = FALSE;
    for (guint e = 0; e < test->errors->len; e++)
        did |= lit_html_says_driver(test->errors->pdata[e], how);
    return did && !lit_result_is_unclaimed(test);
}

const char *lit_html_standing(const LitReview *review, const LitFinding *finding)
{
    const LitResult *test = finding->test;
    if (lit_result_is_unclaimed(test))
        return "unclaimed";
    if (!review->has_baseline && !review->expectations)
        return NULL;
    if (finding->standing.is_new_failure || finding->changes & 1U << LIT_NEW_ERROR || finding->is_new_skip)
        return "new";
    if (finding->standing.is_unlisted_failure ? review->rules.is_strict
                                              : finding->standing.unknown_error && test->verdict != LIT_FAIL)
        return "again";
    return test->verdict == LIT_FAIL || test->verdict == LIT_ERROR ? "known" : NULL;
}

const char *const lit_share_classes[LIT_SHARES] = {"fail", "error", "pass", "overlap", "inconclusive", "racy", "skip"};

guint lit_share_count(const LitTotals *totals, int share)
{
    const guint *verdicts = totals->verdicts;
    guint by_overlap = totals->evidence[LIT_BY_OVERLAP];
    const guint counts[LIT_SHARES] = {
        verdicts[LIT_FAIL], verdicts[LIT_ERROR],        verdicts[LIT_PASS] - by_overlap,
        by_overlap,         verdicts[LIT_INCONCLUSIVE], verdicts[LIT_RACY],
        verdicts[LIT_SKIP],
    };
    return counts[share];
}

void lit_html_bar(GString *page, const LitTotals *totals, guint absent)
{
    lit_html(page, "<svg class='bar' viewBox='0 0 %u 1' preserveAspectRatio='none' aria-hidden='true'>",
             MAX(totals->tests + absent, 1));
    guint x = 0;
    for (int share = 0; share < LIT_SHARES; share++) {
        guint count = lit_share_count(totals, share);
        if (count)
            lit_html(page, "<rect class='%s' x='%u' width='%u' height='1'/>", lit_share_classes[share], x, count);
        x += count;
    }
    lit_html(page, "</svg>");
}
