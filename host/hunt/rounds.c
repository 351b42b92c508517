#include "hunt/rounds.h"

#include "campaign/batch.h"
#include "campaign/signals.h"
#include "device/affinity.h"
#include "generate/random/random.h"
#include "review/known_bugs.h"
#include "rewrite/mutate.h"
#include "suite/builtin.h"
#include "syntax/hash.h"
#include "syntax/needs.h"
#include "syntax/parse/parse.h"
#include "syntax/print.h"

#include <string.h>

enum {
    MOST_CHECKERS = 4,
    CHECKER_HASTE = 40, /* a test may take about as long to check as to build */
    TRIES_FOR_A_TEST = 12,
    REMEMBERED = 1 << 18, /* hashes; a new one pushes an old one out, so that memory stays flat */
    LEAST_IN_PROGRAM = 8,
    ROUND_SECONDS = 20,
    WHOLE_SHARE = 1000,
    FIRST_SHARE = 250,
    LEAST_SHARE = 50,
};

typedef struct {
    const char *family;
    LitRandomKind kind;
    gboolean is_from_suite;
    int rewritten_percent;
    guint tests;
} Kind;

/* The numbers of tests make each round take some seconds on a CPU. */
static const Kind synchronisation = {"hunt-synchronisation", LIT_RANDOM_SYNCHRONISATION, FALSE, 35, 256};
static const Kind rewrites = {"hunt-rewrites", LIT_RANDOM_SYNCHRONISATION, TRUE, 100, 192};
static const Kind values = {"hunt-values", LIT_RANDOM_VALUES, FALSE, 0, 128};
static const Kind direct = {"hunt-direct", LIT_RANDOM_DIRECT, FALSE, 0, 56};
static const Kind barriers = {"hunt-barriers", LIT_RANDOM_BARRIERS, FALSE, 0, 24};
static const Kind commands = {"hunt-commands", LIT_RANDOM_COMMANDS, FALSE, 0, 32};

/* A prime number of them, so that each shard meets all, unless there are 13 shards or a multiple of that. */
static const Kind *const turns[] = {&synchronisation, &values,          &rewrites,        &direct, &synchronisation,
                                    &barriers,        &rewrites,        &synchronisation, &direct, &values,
                                    &commands,        &synchronisation, &direct};

struct LitRounds {
    LitRunOptions options;
    LitFeatures features;
    GPtrArray *suite; /* LitEntry; NULL until it is needed */
    guint64 *seen;
    GHashTable *shares; /* by Kind: the thousandths of its tests that a round should have */
    guint least_share;  /* of those, for a kind that has had no round yet */
};

typedef struct {
    const LitRounds *rounds;
    const Kind *kind;
    int number;
    guint32 outline_seed;
    GPtrArray *originals; /* LitTest of the suite, to rewrite */
} Round;

typedef struct {
    guint index;
    LitSubject *subject; /* NULL if the test is of no use */
} Try;

LitRounds *lit_rounds_new(const LitRunOptions *options)
{
    LitRounds rounds = {.options = *options,
                        .features = options->device->features | (options->tries_unclaimed ? LIT_TRIABLE_FEATURES : 0),
                        .seen = g_new0(guint64, REMEMBERED),
                        .shares = g_hash_table_new(NULL, NULL),
                        .least_share = FIRST_SHARE};
    rounds.options.rules.haste = CHECKER_HASTE;
    return g_memdup2(&rounds, sizeof rounds);
}

void lit_rounds_free(LitRounds *rounds)
{
    g_clear_pointer(&rounds->suite, g_ptr_array_unref);
    g_free(rounds->seen);
    g_hash_table_unref(rounds->shares);
    g_free(rounds);
}

static GRand *dice_for(const LitRounds *rounds, int round, guint index)
{
    guint64 seed = rounds->options.seed;
    return g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32), (guint32)round, index}, 4);
}

/* The core suite's tests that the device can run, less those that are there for a known bug. */
static GPtrArray *suite_for(const LitRounds *rounds)
{
    GPtrArray *entries = lit_built_in_tests(LIT_CORE_SUITE, "*");
    for (guint e = entries->len; e-- > 0;) {
        const LitTest *test = ((const LitEntry *)entries->pdata[e])->test;
        g_autofree char *hash = lit_test_hash(test);
        if (lit_test_needs(test) & ~rounds->features || lit_is_known_bug_test(hash))
            g_ptr_array_remove_index(entries, e);
    }
    return entries;
}

/* One at random, and all that share its geometry. */
static GPtrArray *choose_originals(LitRounds *rounds, GRand *dice)
{
    rounds->suite = rounds->suite ? rounds->suite : suite_for(rounds);
    GPtrArray *originals = g_ptr_array_new();
    const LitEntry *const *entries = (const LitEntry *const *)rounds->suite->pdata;
    const LitTarget *target = &rounds->options.target;
    LitGeometry chosen = lit_geometry_of(entries[g_rand_int_range(dice, 0, (gint32)rounds->suite->len)]->test, target);
    for (guint e = 0; e < rounds->suite->len; e++) {
        LitGeometry geometry = lit_geometry_of(entries[e]->test, target);
        if (memcmp(&geometry, &chosen, sizeof chosen) == 0)
            g_ptr_array_add(originals, entries[e]->test);
    }
    return originals;
}

/* What a computation gives in every execution, as a condition. NULL if nothing is certain. */
static char *certain_values(const LitTest *test, LitRules rules)
{
    g_autoptr(LitAnalysis) analysis = lit_analyse(test, rules, NULL);
    if (!analysis || !analysis->states->len || lit_analysis_is_racy(analysis) || lit_analysis_is_incomplete(analysis))
        return NULL;
    GString *parts = g_string_new(NULL);
    const LitState *const *states = (const LitState *const *)analysis->states->pdata;
    for (int o = 0; o < test->n_observed; o++) {
        guint s = 1;
        while (s < analysis->states->len && states[s]->values[o] == states[0]->values[o])
            s++;
        if (s < analysis->states->len)
            continue;
        g_string_append_printf(parts, "%s%s=", parts->len ? " /\\ " : "", test->observed[o].name);
        lit_append_value(parts, states[0]->values[o], test->observed[o].type);
    }
    return g_string_free(parts, !parts->len);
}

static LitTest *draw_test(const Round *round, GRand *dice, const char *name)
{
    const LitRounds *rounds = round->rounds;
    const Kind *kind = round->kind;
    LitRandomWish wish = {.kind = kind->kind,
                          .features = rounds->features,
                          .is_for_cpu = rounds->options.device->is_cpu,
                          .outline_seed = kind->kind == LIT_RANDOM_DIRECT ? g_rand_int(dice) : round->outline_seed,
                          .seed = g_rand_int(dice)};
    g_autofree char *drawn = kind->is_from_suite ? NULL : lit_random_test(name, wish);
    g_autoptr(LitTest) fresh = drawn ? lit_parse_text(name, drawn, NULL) : NULL;
    const LitTest *original =
        drawn ? fresh : round->originals->pdata[g_rand_int_range(dice, 0, (gint32)round->originals->len)];
    g_autoptr(LitTest) test = original && g_rand_int_range(dice, 0, 100) < kind->rewritten_percent
                                  ? lit_mutate(original, rounds->features, dice)
                                  : g_steal_pointer(&fresh);
    gboolean computes = kind->kind != LIT_RANDOM_SYNCHRONISATION;
    g_autofree char *certain = test && computes ? certain_values(test, rounds->options.rules) : NULL;
    if (!test || (computes && !certain))
        return NULL;
    test->name = name;
    if (!drawn)
        test->description = lit_test_own(
            test, g_strconcat("From ", original->name, ". ", g_strrstr(test->description, "Rewrites:"), NULL));
    g_autofree char *printed = lit_print_test(test);
    g_autofree char *text = g_strconcat(printed, certain ? "forall (" : NULL, certain, ")\n", NULL);
    return lit_parse_text(name, text, NULL);
}

static gboolean is_worth_running(const Round *round, const LitSubject *subject, GRand *dice)
{
    enum { ONE_BLIND_TEST_IN = 6 };
    const LitResult *result = subject->result;
    if (!subject->can_run || result->race || result->is_incomplete || result->hangs || !result->forbids)
        return FALSE;
    /* A CPU shows the others only if its compiler moves an access. */
    gboolean may_be_blind =
        round->kind == &synchronisation && round->rounds->options.device->is_cpu && result->spans_groups;
    return !may_be_blind || subject->control->shows_on_x86 || g_rand_int_range(dice, 0, ONE_BLIND_TEST_IN) == 0;
}

/* It doubles the time to build and to run. On a CPU the tuner's profiles serve without one, and an overlap is evidence.
 */
static void spare_control(const Round *round, LitResult *result, GRand *dice)
{
    enum { ONE_CONTROL_IN = 8 };
    gboolean has_other_evidence =
        result->threads == 1 || (result->spans_groups && round->rounds->options.device->is_cpu);
    /* A direct one is a kernel of its own, whose crash would be laid at the door of the wrong code. */
    if (result->is_direct || (has_other_evidence && g_rand_int_range(dice, 0, ONE_CONTROL_IN) != 0))
        g_clear_pointer(&result->control, lit_record_unref);
}

static void make_try(gpointer item, gpointer data)
{
    Try *try = item;
    const Round *round = data;
    const LitRunOptions *options = &round->rounds->options;
    g_autoptr(GRand) dice = dice_for(round->rounds, round->number, try->index);
    g_autofree char *name =
        g_strdup_printf("hunt-%" G_GUINT64_FORMAT "-%d-%u", options->seed, round->number, try->index);
    LitTest *test = lit_stop ? NULL : draw_test(round, dice, name);
    g_autoptr(LitEntry) entry = test ? lit_entry_new(NULL, round->kind->family, test) : NULL;
    g_autoptr(LitSubject) subject = entry ? lit_subject_new(entry, options, NULL) : NULL;
    try->subject = subject && is_worth_running(round, subject, dice) ? g_steal_pointer(&subject) : NULL;
    if (try->subject)
        spare_control(round, try->subject->result, dice);
}

static gboolean is_new(LitRounds *rounds, const char *hash)
{
    g_autofree char *start = g_strndup(hash, 16);
    guint64 number = g_ascii_strtoull(start, NULL, 16);
    gboolean is_new = rounds->seen[number % REMEMBERED] != number;
    rounds->seen[number % REMEMBERED] = number;
    return is_new;
}

/* Returns the tries that it made. */
static guint add_tests(LitRounds *rounds, Round *round, guint first, GPtrArray *subjects)
{
    guint count = round->kind->tests - subjects->len + LEAST_IN_PROGRAM;
    g_autofree Try *tries = g_new0(Try, count);
    GThreadPool *pool = g_thread_pool_new(make_try, round, MIN(lit_affinity_own_cpus(), MOST_CHECKERS), FALSE, NULL);
    for (guint t = 0; t < count; t++) {
        tries[t].index = first + t;
        g_thread_pool_push(pool, &tries[t], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    for (guint t = 0; t < count; t++) {
        g_autoptr(LitSubject) subject = tries[t].subject;
        if (subject && subjects->len < round->kind->tests && is_new(rounds, subject->result->hash)) {
            subject->result->round = round->number;
            g_ptr_array_add(subjects, g_steal_pointer(&subject));
        }
    }
    return count;
}

/* A program costs as much as many tests, so a round has only one that is nearly empty. */
static void drop_stragglers(GPtrArray *subjects)
{
    const LitSubject *spared = NULL;
    for (guint s = 0; s < subjects->len;) {
        const LitSubject *subject = subjects->pdata[s];
        guint sharers = 0;
        for (guint other = 0; other < subjects->len; other++)
            sharers += lit_can_share_program(subject, subjects->pdata[other]);
        spared = spared || sharers >= LEAST_IN_PROGRAM ? spared : subject;
        if (sharers >= LEAST_IN_PROGRAM || subject->entry->test->is_direct || lit_can_share_program(subject, spared))
            s++;
        else
            g_ptr_array_remove_index(subjects, s);
    }
}

/* A CPU runs the threads of one work-group in turn, so their tests show only wrong values. */
static void thin_out_serial(GPtrArray *subjects)
{
    enum { MOST_SERIAL = 48 };
    for (guint s = 0, serial = 0; s < subjects->len;) {
        const LitResult *result = ((const LitSubject *)subjects->pdata[s])->result;
        if (result->threads > 1 && result->work_groups == 1 && ++serial > MOST_SERIAL)
            g_ptr_array_remove_index(subjects, s);
        else
            s++;
    }
}

static const Kind *kind_of(int round)
{
    return turns[(guint)(round - 1) % G_N_ELEMENTS(turns)];
}

static guint share_of(const LitRounds *rounds, const Kind *kind)
{
    guint share = GPOINTER_TO_UINT(g_hash_table_lookup(rounds->shares, kind));
    return share ? share : rounds->least_share;
}

void lit_rounds_took(LitRounds *rounds, int round, gint64 time)
{
    gint64 fitting = share_of(rounds, kind_of(round)) * (ROUND_SECONDS * G_TIME_SPAN_SECOND) / MAX(time, 1);
    guint share = (guint)CLAMP(fitting, LEAST_SHARE, WHOLE_SHARE);
    rounds->least_share = g_hash_table_size(rounds->shares) ? MIN(share, rounds->least_share) : share;
    g_hash_table_insert(rounds->shares, (gpointer)kind_of(round), GUINT_TO_POINTER(share));
}

GPtrArray *lit_rounds_make(LitRounds *rounds, int number)
{
    g_autoptr(GRand) dice = dice_for(rounds, number, 0);
    Round round = {.rounds = rounds, .kind = kind_of(number), .number = number, .outline_seed = g_rand_int(dice)};
    g_autoptr(GPtrArray) originals = round.kind->is_from_suite ? choose_originals(rounds, dice) : NULL;
    round.originals = originals;
    GPtrArray *subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free);
    for (guint next = 1; subjects->len < round.kind->tests && next < TRIES_FOR_A_TEST * round.kind->tests && !lit_stop;)
        next += add_tests(rounds, &round, next, subjects);
    if (!rounds->options.is_audit)
        drop_stragglers(subjects);
    if (rounds->options.device->is_cpu)
        thin_out_serial(subjects);
    g_ptr_array_set_size(subjects,
                         (int)((subjects->len * share_of(rounds, round.kind) + WHOLE_SHARE - 1) / WHOLE_SHARE));
    return subjects;
}
