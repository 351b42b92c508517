#include "report/documents.h"

#include "record/breakage.h"
#include "report/ci/excerpt.h"
#include "report/digest.h"
#include "review/known_bugs.h"

enum { LONGEST_MESSAGE = 500, LONGEST_TEXT = 50000, MOST_OUTCOMES = 64 };

typedef enum { PASSED, FAILED, ERRED, SKIPPED, RESULTS } Result;

static const char *const elements[RESULTS] = {"system-out", "failure", "error", "skipped"};

typedef struct {
    Result result;
    const char *type; /* of a failure or an error; the other elements have none */
    char *message;
} Ruling;

typedef struct {
    guint results[RESULTS];
    double seconds;
} Counts;

typedef struct {
    const LitReview *review;
    GString *suites, *cases; /* the finished suites, and the cases of the open one */
    Counts total, suite;
    GHashTable *names; /* of the cases so far, each with its class */
} Writer;

static char *escaped(const char *text, long most)
{
    g_autofree char *printable = lit_printable(text);
    g_autofree char *start = lit_shortened(printable, most);
    return g_markup_escape_text(start, -1);
}

/* A reader changes tabs and line feeds into spaces, so two names must differ without them. */
static char *attribute_value(const char *text)
{
    return g_strdelimit(escaped(text, LONGEST_MESSAGE), "\t\n", ' ');
}

static void add_attribute(GString *out, const char *name, const char *text)
{
    g_autofree char *value = attribute_value(text);
    g_string_append_printf(out, " %s=\"%s\"", name, value);
}

static void add_time(GString *out, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    add_attribute(out, "time", g_ascii_formatd(text, sizeof text, "%.3f", seconds));
}

static void add_counts(GString *out, const Counts *counts)
{
    const guint *n = counts->results;
    g_string_append_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\"",
                           n[PASSED] + n[FAILED] + n[ERRED] + n[SKIPPED], n[FAILED], n[ERRED], n[SKIPPED]);
    add_time(out, counts->seconds);
}

/* GitLab keeps only one of the cases that share a class and a name. */
static void add_identity(Writer *writer, const char *class, const char *name)
{
    g_autofree char *class_value = attribute_value(class);
    g_autofree char *name_value = attribute_value(name);
    char *identity = g_strdup_printf(" classname=\"%s\" name=\"%s\"", class_value, name_value);
    for (guint copy = 2; g_hash_table_contains(writer->names, identity); copy++) {
        g_free(identity);
        identity = g_strdup_printf(" classname=\"%s\" name=\"%s (%u)\"", class_value, name_value, copy);
    }
    g_string_append(writer->cases, identity);
    g_hash_table_add(writer->names, identity);
}

static void add_case(Writer *writer, const char *class, const char *name, double seconds, Ruling ruling,
                     const char *text)
{
    writer->suite.results[ruling.result]++;
    writer->total.results[ruling.result]++;
    writer->suite.seconds += seconds;
    writer->total.seconds += seconds;

    GString *out = writer->cases;
    g_string_append(out, "    <testcase");
    add_identity(writer, class, name);
    add_time(out, seconds);
    const char *element = elements[ruling.result];
    g_string_append_printf(out, ">\n      <%s", element);
    if (ruling.type)
        add_attribute(out, "type", ruling.type);
    if (ruling.result != PASSED)
        add_attribute(out, "message", ruling.message);
    g_autofree char *body = escaped(text, LONGEST_TEXT);
    g_string_append_printf(out, ">%s</%s>\n    </testcase>\n", body, element);
}

static void add_property(GString *out, const char *prefix, const char *key, const char *value)
{
    g_autofree char *name = g_strconcat(prefix, key, NULL);
    g_string_append(out, "      <property");
    add_attribute(out, "name", name);
    add_attribute(out, "value", value);
    g_string_append(out, "/>\n");
}

static void add_properties(GString *out, const LitConfiguration *config)
{
    g_string_append(out, "    <properties>\n");
    add_property(out, "", "device", config->device->name);
    add_property(out, "", "platform", config->device->platform);
    add_property(out, "", "driver", config->device->driver);
    if (config->device->is_simulated)
        add_property(out, "", "simulated", "true");
    if (config->run->is_audit)
        add_property(out, "", "audit", LIT_AUDIT_CLAUSE);
    if (config->run->compiler)
        add_property(out, "", "compiler", config->run->compiler);
    add_property(out, "", "model", config->run->model);
    for (guint l = 0; l < config->run->labels->len; l++) {
        const LitLabel *label = config->run->labels->pdata[l];
        add_property(out, "label.", label->key, label->value);
    }
    g_string_append(out, "    </properties>\n");
}

/* The configuration may be NULL. */
static void close_suite(Writer *writer, const char *name, const LitConfiguration *config)
{
    GString *out = writer->suites;
    g_string_append(out, "  <testsuite");
    add_attribute(out, "name", name);
    add_counts(out, &writer->suite);
    g_autoptr(GDateTime) started = config ? g_date_time_new_from_iso8601(config->run->started, NULL) : NULL;
    if (started)
        add_attribute(out, "timestamp", config->run->started);
    g_string_append(out, ">\n");
    if (config)
        add_properties(out, config);
    g_string_append_printf(out, "%s  </testsuite>\n", writer->cases->str);
    g_string_truncate(writer->cases, 0);
    writer->suite = (Counts){0};
}

static Ruling ruling_of(Result result, const char *what, const char *why, const char *link)
{
    if (result == FAILED || result == ERRED)
        return (Ruling){.result = result, .type = what, .message = g_strdup(why)};
    return (Ruling){.result = result,
                    .message =
                        link ? g_strdup_printf("%s (%s): %s", what, link, why) : g_strdup_printf("%s: %s", what, why)};
}

static Ruling rule_on(const LitReview *review, const LitFinding *finding)
{
    const LitResult *test = finding->test;
    const char *verdict = lit_verdict_name(test);
    g_autofree char *gist = lit_test_gist(test);
    if (lit_review_rejects(review, finding)) {
        g_autofree char *states = lit_forbidden_text(test);
        g_autofree char *why = states ? g_strconcat(states, ": ", gist, NULL) : g_strdup(gist);
        return ruling_of(FAILED, test->cause ? verdict : "forbidden outcome", why, NULL);
    }
    if (finding->is_new_skip) {
        g_autofree char *why =
            g_strconcat("it ran in the baseline, and went untested now", *gist ? ": " : NULL, gist, NULL);
        return ruling_of(FAILED, lit_change_kinds[LIT_NEW_SKIP].word, why, NULL);
    }
    if (lit_result_is_unclaimed(test)) {
        g_autofree char *why = g_strconcat(verdict, ", ", gist, NULL);
        return ruling_of(SKIPPED, "tried with unclaimed features", why, NULL);
    }
    if (finding->standing.unknown_error) {
        g_autofree char *why = lit_with_bug(finding->standing.unknown_error, test);
        return ruling_of(ERRED, "error", why, NULL);
    }
    if (finding->standing.is_unlisted_failure)
        return ruling_of(SKIPPED, "known failure that no expectation lists", gist, NULL);
    g_autofree char *excuse = lit_standing_excuse(&finding->standing);
    if (test->verdict == LIT_FAIL)
        return ruling_of(SKIPPED, lit_change_kinds[LIT_KNOWN_FAILURE].word, gist, excuse);
    if (test->verdict == LIT_ERROR)
        return ruling_of(SKIPPED, "known error", gist, finding->standing.link);
    /* A CI system would call the failure fixed as soon as its case passed. */
    for (guint c = 0; (finding->changes & 1U << LIT_NOT_SEEN) && c < review->changes->len; c++) {
        const LitChange *change = &g_array_index(review->changes, LitChange, c);
        if (change->kind == LIT_NOT_SEEN && change->new == test)
            return ruling_of(SKIPPED, lit_change_kinds[LIT_NOT_SEEN].word, change->detail, finding->standing.link);
    }
    if (!test->is_finished)
        return ruling_of(SKIPPED, "unfinished", gist, NULL);
    return ruling_of(test->verdict == LIT_PASS ? PASSED : SKIPPED, verdict, gist, finding->standing.link);
}

/* GitLab shows this text and not the message, so it starts with the type and the message. */
static char *text_of(const LitFinding *finding, Ruling ruling)
{
    const LitResult *test = finding->test;
    GString *out = g_string_new(ruling.type);
    g_string_append_printf(out, "%s%s", ruling.type ? ": " : "", ruling.message);
    const char *title = test->known_bug ? lit_known_bug_title(test->known_bug) : NULL;
    if (title)
        g_string_append_printf(out, "\n%s: see " LIT_BUGS_FOLDER "/%s/README.md", title, test->known_bug);
    if (test->verdict == LIT_SKIP && test->is_triable)
        g_string_append(out, "\nWith --try-unclaimed, a run would try it.");
    if (ruling.result == PASSED && lit_result_is_audit(test))
        g_string_append(out, "; " LIT_AUDIT_CLAUSE);
    g_autofree char *dispute = lit_dispute_text(test);
    if (dispute)
        g_string_append_printf(out, "\n%s: %s", lit_disputes_heading, dispute);
    if (ruling.result == PASSED || (ruling.result == SKIPPED && test->verdict != LIT_FAIL))
        return g_string_free(out, FALSE);
    g_string_append(out, "\n\n");
    if (test->description)
        g_string_append_printf(out, "%s\n", test->description);
    if (test->instances > 0)
        lit_excerpt_histogram(out, finding->old, test, MOST_OUTCOMES);
    if (test->cause)
        lit_excerpt_breakage(out, test);
    g_string_append_c(out, '\n');
    lit_excerpt_commands(out, finding);
    if (test->log)
        g_string_append_printf(out, "\nThe %s's log:\n%s\n", lit_words_of(test->run)->culprit, test->log);
    if (test->source)
        g_string_append_printf(out, "\n%s", test->source);
    return g_string_free(out, FALSE);
}

static GHashTable *repeated_names(const GArray *findings)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *repeated = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint f = 0; f < findings->len; f++) {
        gpointer name = (gpointer)g_array_index(findings, LitFinding, f).test->name;
        if (!g_hash_table_add(seen, name))
            g_hash_table_add(repeated, name);
    }
    return repeated;
}

/* A CI system keeps a case's history under these names, so they must not change. */
static void add_config(Writer *writer, const LitConfigurationReview *part)
{
    g_autoptr(GHashTable) repeated = repeated_names(part->findings);
    for (guint f = 0; f < part->findings->len; f++) {
        const LitFinding *finding = &g_array_index(part->findings, LitFinding, f);
        const LitResult *test = finding->test;
        /* Jenkins parts a class at its last dot, and so shows each configuration's families. */
        g_autofree char *class = g_strconcat(part->config->name, ".", test->family, NULL);
        g_autofree char *short_hash = g_utf8_substring(test->hash, 0, MIN(g_utf8_strlen(test->hash, -1), 8));
        g_autofree char *name = g_hash_table_contains(repeated, test->name)
                                    ? g_strdup_printf("%s [%s]", test->name, short_hash)
                                    : g_strdup(test->name);
        Ruling ruling = rule_on(writer->review, finding);
        g_autofree char *text = text_of(finding, ruling);
        add_case(writer, class, name, test->seconds, ruling, text);
        g_free(ruling.message);
    }
    close_suite(writer, part->config->name, part->config);
}

static void add_trouble(Writer *writer, Result result, const char *name, const char *sentence)
{
    Ruling ruling = ruling_of(result, name, sentence, NULL);
    add_case(writer, "litmus.completeness", name, 0, ruling, sentence);
    g_free(ruling.message);
}

static void add_completeness(Writer *writer)
{
    const LitReview *review = writer->review;
    for (guint g = 0; g < review->gaps->len; g++)
        add_trouble(writer, ERRED, "gap in the results", review->gaps->pdata[g]);
    g_autoptr(GPtrArray) losses = lit_review_losses(review);
    for (guint l = 0; l < losses->len; l++)
        add_trouble(writer, review->rules.is_strict ? ERRED : SKIPPED, "lost evidence", losses->pdata[l]);
    if (review->gate < LIT_GATE_UNRESOLVED && writer->total.results[FAILED] + writer->total.results[ERRED] == 0) {
        g_autofree char *name = g_ascii_strdown(lit_gate_word(review->gate), -1);
        g_autofree char *headline = lit_review_headline(review);
        add_trouble(writer, ERRED, name, headline);
    }
    if (writer->cases->len > 0)
        close_suite(writer, "completeness", NULL);
}

char *lit_junit_report(const LitReview *review)
{
    g_autoptr(GString) suites = g_string_new(NULL);
    g_autoptr(GString) cases = g_string_new(NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Writer writer = {.review = review, .suites = suites, .cases = cases, .names = names};
    for (guint s = 0; s < review->configs->len; s++)
        add_config(&writer, &g_array_index(review->configs, LitConfigurationReview, s));
    add_completeness(&writer);

    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"litmus\"");
    add_counts(out, &writer.total);
    g_string_append_printf(out, ">\n%s</testsuites>\n", suites->str);
    return g_string_free(out, FALSE);
}
