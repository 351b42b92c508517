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

const LitShare lit_shares[LIT_SHARES] = {
    {"fail", "failed", "verdict=fail"},
    {"error", "ended in an error", "verdict=error"},
    {"control", "passed, and a control fired", "evidence=control"},
    {"overlap", "passed, on overlap alone", "evidence=overlap"},
    {"single", "passed, with one thread", "evidence=single-thread"},
    {"direct", "passed, with the one right outcome", "evidence=one-outcome"},
    {"inconclusive", "inconclusive", "verdict=inconclusive"},
    {"racy", "racy", "verdict=racy"},
    {"skip", "skipped", "verdict=skip"},
};

guint lit_share_count(const LitTotals *totals, int share)
{
    const guint *verdicts = totals->verdicts;
    const guint *evidence = totals->evidence;
    const guint counts[LIT_SHARES] = {
        verdicts[LIT_FAIL],         verdicts[LIT_ERROR],         evidence[LIT_BY_CONTROL],
        evidence[LIT_BY_OVERLAP],   evidence[LIT_BY_ONE_THREAD], evidence[LIT_BY_ONE_OUTCOME],
        verdicts[LIT_INCONCLUSIVE], verdicts[LIT_RACY],          verdicts[LIT_SKIP],
    };
    return counts[share];
}

void lit_html_bar(GString *page, const LitTotals *totals)
{
    lit_html(page, "<svg class='bar' viewBox='0 0 %u 1' preserveAspectRatio='none' aria-hidden='true'>",
             MAX(totals->tests, 1));
    guint x = 0;
    for (int share = 0; share < LIT_SHARES; share++) {
        guint count = lit_share_count(totals, share);
        if (count)
            lit_html(page, "<rect class='%s' x='%u' width='%u' height='1'/>", lit_shares[share].class, x, count);
        x += count;
    }
    lit_html(page, "</svg>");
}
