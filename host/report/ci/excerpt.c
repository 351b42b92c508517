#include "report/ci/excerpt.h"

#include "report/digest.h"
#include "text/text.h"

char *lit_printable(const char *text)
{
    g_autofree char *harmless = lit_harmless(text);
    GString *out = g_string_new(harmless);
    g_string_replace(out, "\xef\xbf\xbe", "?", 0); /* U+FFFE */
    g_string_replace(out, "\xef\xbf\xbf", "?", 0); /* U+FFFF */
    return g_string_free(out, FALSE);
}

void lit_excerpt_histogram(GString *out, const LitResult *old, const LitResult *new, guint most)
{
    g_autoptr(GArray) outcomes = lit_paired_outcomes(old, new, most);
    if (outcomes->len == 0)
        return;
    if (old)
        g_string_append_printf(out, "%15s ", "before");
    g_string_append_printf(out, "%15s  %-11s  state\n", old ? "now" : "count", "class");
    for (guint o = 0; o < MIN(outcomes->len, most); o++) {
        const LitPairedOutcome *outcome = &g_array_index(outcomes, LitPairedOutcome, o);
        const char *class = outcome->is_forbidden ? "FORBIDDEN" : outcome->class;
        if (old)
            g_string_append_printf(out, "%15s ", lit_grouped(outcome->old).text);
        g_string_append_printf(out, "%15s  %-11s  %s\n", lit_grouped(outcome->new).text, class ? class : "",
                               outcome->state);
    }
    if (outcomes->len > most)
        g_string_append_printf(out, "... and %s more\n", lit_grouped(outcomes->len - most).text);
}

void lit_excerpt_commands(GString *out, const LitFinding *finding)
{
    g_autofree char *rerun = lit_rerun_command(finding);
    g_autofree char *repro = lit_repro_command(finding);
    g_string_append_printf(out, "%s\n", rerun);
    if (repro)
        g_string_append_printf(out, "%s\n", repro);
}
