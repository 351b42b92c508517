#include "report/documents.h"

#include "record/error.h"
#include "report/answer.h"
#include "report/ci/excerpt.h"
#include "review/known_bugs.h"
#include "review/pattern.h"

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

/* The lines for one configuration. */
typedef struct {
    const LitExpectations *listed;
    GString *text;
    GString *wider;    /* comments, each with a line for all tests of a cause */
    GHashTable *lines; /* so far, without their comments: a pattern stands for all the tests of its finding */
} Draft;

static gboolean goes_by_traits(const LitResult *test)
{
    return test->traits && lit_pattern_is_valid(test->traits);
}

/* `tests` is NULL for this one. */
static char *line_for(LitExpectKind kind, const char *tests, const LitResult *test, const char *detail)
{
    gboolean is_like = goes_by_traits(test) && kind != LIT_EXPECT_BROKEN;
    g_autofree char *hash = g_utf8_substring(test->hash, 0, MIN(g_utf8_strlen(test->hash, -1), HASH_DIGITS));
    g_autofree char *link =
        test->known_bug ? g_strconcat(LIT_BUGS_FOLDER "/", test->known_bug, NULL) : g_strdup("untriaged");
    GString *line = g_string_new(lit_expect_words[is_like ? LIT_EXPECT_LIKE : kind]);
    add_word(line, tests ? tests : is_like ? test->traits : lit_hash_starts_with(test->hash, hash) ? hash : test->name);
    if (!is_like || kind == LIT_EXPECT_ERROR)
        add_word(line, detail);
    add_word(line, link);
    return g_string_free(line, FALSE);
}

/* Returns whether the line is new. */
static gboolean add_line(Draft *draft, LitExpectKind kind, const LitResult *test, const char *detail)
{
    char *line = line_for(kind, NULL, test, detail);
    g_autofree char *name = one_line(goes_by_traits(test) && test->finding ? test->finding : test->name);
    if (!g_hash_table_contains(draft->lines, line))
        g_string_append_printf(draft->text, "%s # %s\n", line, name);
    return g_hash_table_add(draft->lines, line);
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

/* Returns how many lines it adds. A failure that a line cannot spell out gets one for all outcomes. */
static guint add_failure(Draft *draft, const LitResult *test)
{
    if (test->verdict == LIT_FAIL && !test->forbidden && !lit_expectation_of(draft->listed, test, LIT_EXPECT_FAIL, ""))
        return add_line(draft, LIT_EXPECT_FAIL, test, LIT_ALL_OUTCOMES);
    guint added = 0;
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitOutcome *outcome = test->outcomes->pdata[o];
        if (!outcome->is_forbidden || lit_expectation_of(draft->listed, test, LIT_EXPECT_FAIL, outcome->state))
            continue;
        g_autofree char *written = one_line(outcome->state);
        g_autofree char *read = lit_canonical_state(written);
        added += add_line(draft, LIT_EXPECT_FAIL, test, g_strcmp0(read, outcome->state) == 0 ? read : LIT_ALL_OUTCOMES);
    }
    return added;
}

/* A hunt never meets the same test twice, so what it finds goes by the cause alone. */
static void add_causes(Draft *draft, const LitResult *test)
{
    g_auto(GStrv) causes = lit_result_symptoms(test);
    for (char **cause = causes; *cause; cause++) {
        if (lit_expectation_of(draft->listed, test, LIT_EXPECT_FAIL, *cause))
            continue;
        g_autofree char *line = line_for(LIT_EXPECT_BROKEN, "*", test, *cause);
        if (!test->round)
            add_line(draft, LIT_EXPECT_BROKEN, test, *cause);
        if (g_hash_table_add(draft->lines, g_strdup(line)))
            g_string_append_printf(test->round ? draft->text : draft->wider, "%s%s\n", test->round ? "" : "# ", line);
    }
}

static void add_errors(Draft *draft, const LitResult *test)
{
    g_autofree char *signature = goes_by_traits(test) ? lit_error_signature(test) : NULL;
    for (guint e = 0; e < test->errors->len; e++) {
        g_autofree char *reason = writable_start(signature ? signature : test->errors->pdata[e]);
        if (!lit_expectation_of(draft->listed, test, LIT_EXPECT_ERROR, test->errors->pdata[e]))
            add_line(draft, LIT_EXPECT_ERROR, test, reason);
    }
}

/* Run by run, as the gate judges, since a line that is there may be for one machine alone. */
static void add_row(Draft *draft, const LitRow *row)
{
    guint outcomes = 0;
    for (guint p = 0; p < row->parts->len; p++) {
        if (lit_result_is_audit(row->test))
            add_causes(draft, row->parts->pdata[p]);
        else
            outcomes += add_failure(draft, row->parts->pdata[p]);
    }
    if (outcomes > 1 && !goes_by_traits(row->test)) {
        g_autofree char *line = line_for(LIT_EXPECT_FAIL, NULL, row->test, LIT_ALL_OUTCOMES);
        g_string_append_printf(draft->text, "# Or, if one bug gives these %u outcomes and may give more: %s\n",
                               outcomes, line);
    }
    for (guint p = 0; p < row->parts->len; p++)
        add_errors(draft, row->parts->pdata[p]);
}

static void add_config(GString *out, const LitExpectations *listed, const LitConfiguration *config)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) wider = g_string_new(NULL);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint r = 0; r < config->rows->len; r++)
        add_row(&(Draft){.listed = listed, .text = text, .wider = wider, .lines = lines}, config->rows->pdata[r]);
    if (!text->len)
        return;
    g_string_append_printf(out, "%s%s%s", out->len ? "\n" : "",
                           config->device->is_simulated ? "# " LIT_SIMULATED_CLAUSE "\n" : "",
                           lit_words_of(config->run)->culprit);
    add_word(out, config->device->platform);
    add_word(out, config->device->driver);
    add_word(out, config->device->name);
    g_string_append_printf(out, "\n%s", text->str);
    if (wider->len)
        g_string_append_printf(out, "# Or, for all tests of a cause:\n%s", wider->str);
}

static void add_inexcusable(GString *out, const GPtrArray *sentences)
{
    for (guint s = 0; s < sentences->len; s++) {
        g_autofree char *sentence = one_line(sentences->pdata[s]);
        g_string_append_printf(out, "# No line excuses this: %s\n", sentence);
    }
}

char *lit_expectation_lines(const LitReview *review)
{
    GString *out = g_string_new(NULL);
    for (guint s = 0; s < review->configs->len; s++)
        add_config(out, review->expectations, g_array_index(review->configs, LitConfigurationReview, s).config);
    g_autoptr(GPtrArray) losses = lit_review_losses(review);
    add_inexcusable(out, review->gaps);
    add_inexcusable(out, losses);
    return g_string_free(out, FALSE);
}
