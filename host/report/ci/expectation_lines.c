#include "report/documents.h"

#include "record/error.h"
#include "report/ci/excerpt.h"
#include "review/known_bugs.h"

#include <string.h>

enum { HASH_DIGITS = 16 };

/* In a pattern, the "?" that takes a control character's place also matches it. */
static char *one_line(const char *text)
{
    return g_strdelimit(lit_printable(text), "\t\n", '?');
}

static void add_word(GString *out, const char *text)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-./";
    g_autofree char *line = one_line(text);
    g_autofree char *quoted = *line && !line[strspn(line, plain)] ? g_strdup(line) : g_shell_quote(line);
    g_string_append_printf(out, " %s", quoted);
}

static void add_line(GString *out, LitExpectKind kind, const LitResult *test, const char *detail)
{
    g_autofree char *hash = g_utf8_substring(test->hash, 0, MIN(g_utf8_strlen(test->hash, -1), HASH_DIGITS));
    g_autofree char *link =
        test->known_bug ? g_strconcat(LIT_BUGS_FOLDER "/", test->known_bug, NULL) : g_strdup("untriaged");
    g_autofree char *name = one_line(test->traits && test->finding ? test->finding : test->name);
    g_autoptr(GString) line = g_string_new(lit_expect_words[test->traits ? LIT_EXPECT_LIKE : kind]);
    add_word(line, test->traits ? test->traits : hash);
    if (!test->traits || kind == LIT_EXPECT_ERROR)
        add_word(line, detail);
    add_word(line, link);
    /* A pattern stands for all the tests of its finding. */
    if (!test->traits || !strstr(out->str, line->str))
        g_string_append_printf(out, "%s # %s\n", line->str, name);
}

/* A reason is no pattern, so it is cut where it cannot be written. */
static char *writable_start(const char *reason)
{
    g_autofree char *line = one_line(reason);
    size_t length = 0;
    while (reason[length] && reason[length] == line[length])
        length++;
    return g_strndup(reason, length);
}

static void add_row(GString *out, const LitExpectations *listed, const LitRow *row)
{
    const LitResult *test = row->test;
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitOutcome *outcome = test->outcomes->pdata[o];
        if (outcome->is_forbidden && !lit_expectation_of(listed, test, LIT_EXPECT_FAIL, outcome->state))
            add_line(out, LIT_EXPECT_FAIL, test, outcome->state);
    }
    g_autofree char *signature = test->traits ? lit_error_signature(test) : NULL;
    for (guint e = 0; e < test->errors->len; e++) {
        g_autofree char *reason = writable_start(signature ? signature : test->errors->pdata[e]);
        if (!lit_expectation_of(listed, test, LIT_EXPECT_ERROR, test->errors->pdata[e]))
            add_line(out, LIT_EXPECT_ERROR, test, reason);
    }
}

char *lit_expectation_lines(const LitReview *review)
{
    GString *out = g_string_new(NULL);
    for (guint s = 0; s < review->configs->len; s++) {
        const LitConfiguration *config = g_array_index(review->configs, LitConfigurationReview, s).config;
        g_autoptr(GString) lines = g_string_new(NULL);
        for (guint r = 0; r < config->rows->len; r++)
            add_row(lines, review->expectations, config->rows->pdata[r]);
        if (!lines->len)
            continue;
        g_string_append_printf(out, "%s%sdriver", out->len ? "\n" : "",
                               config->device->is_simulated ? "# " LIT_SIMULATED_CLAUSE "\n" : "");
        add_word(out, config->device->platform);
        add_word(out, config->device->driver);
        g_string_append_printf(out, "\n%s", lines->str);
    }
    return g_string_free(out, FALSE);
}
