#include "report/terminal/herd.h"

#include "syntax/hash.h"
#include "syntax/print.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const LitTest *test;
    char *name;
    guint64 satisfying, others;
} Log;

static Log open_log(const LitTest *test)
{
    static const char *const kinds[] = {[LIT_NO_CONDITION] = "Required",
                                        [LIT_EXISTS] = "Allowed",
                                        [LIT_NOT_EXISTS] = "Forbidden",
                                        [LIT_FORALL] = "Required"};
    /* mcompare7 skips, in silence, a test whose name has any other character. */
    Log log = {.test = test,
               .name = g_strcanon(g_strdup(test->name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_/.-+[]:", '_')};
    printf("Test %s %s\n", log.name, kinds[test->quantifier]);
    return log;
}

static void print_state(const char *state)
{
    g_auto(GStrv) bindings = g_strsplit(state, " ", -1);
    for (char **binding = bindings; *binding; binding++) {
        g_auto(GStrv) sides = g_strsplit(*binding, "=", 2);
        gboolean is_bare = strpbrk(sides[0], ":[") != NULL;
        printf(is_bare ? "%s%s=%s;" : "%s[%s]=%s;", binding == bindings ? "" : " ", sides[0], sides[1]);
    }
    putchar('\n');
}

static gboolean is_validated(const Log *log)
{
    LitQuantifier quantifier = log->test->quantifier;
    return quantifier == LIT_EXISTS ? log->satisfying > 0
                                    : (quantifier == LIT_NOT_EXISTS ? log->satisfying : log->others) == 0;
}

static void print_witnesses(const Log *log, const char *separator)
{
    gboolean is_negated = log->test->quantifier == LIT_NOT_EXISTS;
    printf("Witnesses\nPositive: %" G_GUINT64_FORMAT "%s Negative: %" G_GUINT64_FORMAT "\n",
           is_negated ? log->others : log->satisfying, separator, is_negated ? log->satisfying : log->others);
}

static void print_condition(const Log *log, const char *ending)
{
    g_autofree char *condition = lit_print_condition(log->test);
    printf("Condition %s%s\n", condition ? condition : "forall (true)", ending);
}

/* Our hash is not herd's, and two different hashes for one name would stop mcompare7. */
static void print_hash(const Log *log)
{
    g_autofree char *hash = lit_test_hash(log->test);
    printf("Hash=NOHASH\nLitmusHash=%s\n", hash);
}

static void print_observation(const Log *log, double seconds)
{
    printf("Observation %s %s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\nTime %s %.2f\n", log->name,
           !log->satisfying ? "Never"
           : log->others    ? "Sometimes"
                            : "Always",
           log->satisfying, log->others, log->name, seconds);
}

void lit_herd_print_states(const LitAnalysis *analysis, double seconds)
{
    Log log = open_log(analysis->test);
    printf("States %u\n", analysis->states->len);
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        *(lit_state_satisfies(log.test, state->values) ? &log.satisfying : &log.others) += 1;
        print_state(state->text);
    }
    gboolean is_racy = lit_analysis_is_racy(analysis);
    printf("%s%s\n", analysis->cut_loop ? "Loop " : "", is_racy ? "Undef" : is_validated(&log) ? "Ok" : "No");
    print_witnesses(&log, "");
    if (is_racy)
        puts("Flag *undef*");
    if (analysis->hang)
        puts("Flag hangs");
    print_condition(&log, "");
    print_observation(&log, seconds);
    print_hash(&log);
    putchar('\n');
    g_free(log.name);
}

void lit_herd_print_histogram(const LitTest *test, const LitResult *result)
{
    Log log = open_log(test);
    printf("Histogram (%u states)\n", result->outcomes->len);
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        *(outcome->satisfies ? &log.satisfying : &log.others) += outcome->count;
        gboolean is_marked = test->proposition && outcome->satisfies != (test->quantifier == LIT_FORALL);
        printf("%-6" G_GUINT64_FORMAT "%c>", outcome->count, is_marked ? '*' : ':');
        print_state(outcome->state);
    }
    printf("%s\n\n", is_validated(&log) ? "Ok" : "No");
    print_witnesses(&log, ",");
    print_condition(&log, is_validated(&log) ? " is validated" : " is NOT validated");
    print_hash(&log);
    printf("Verdict=%s\n", lit_verdict_names[result->verdict]);
    if (result->run->device->is_simulated)
        puts("Device=simulated");
    print_observation(&log, result->seconds);
    putchar('\n');
    g_free(log.name);
}
