#include "campaign/order/ranking.h"

#include "campaign/order/aspects.h"

/* A test that has an aspect may still miss a fault of it, so the next one keeps this share of the weight. */
static const float repeated = 0.1F;

typedef struct {
    LitRanked test;
    guint place;     /* in the selection, which settles ties */
    GArray *aspects; /* LitAspect, each with its index in the ledger for a key */
} Candidate;

/* How much of each aspect's weight has been had. */
typedef struct {
    float best;  /* weight so far */
    float share; /* of that, which a further test gets */
} Account;

static GArray *numbered_aspects(const LitSubject *subject, const LitTarget *target, GHashTable *numbers)
{
    GArray *aspects = lit_aspects(subject, target);
    for (guint a = 0; a < aspects->len; a++) {
        guint64 *key = &g_array_index(aspects, LitAspect, a).key;
        if (!g_hash_table_contains(numbers, key))
            g_hash_table_insert(numbers, g_memdup2(key, sizeof *key), GUINT_TO_POINTER(g_hash_table_size(numbers)));
        *key = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    }
    return aspects;
}

static double news_of(const Candidate *candidate, const Account *ledger)
{
    double news = 0;
    for (guint a = 0; a < candidate->aspects->len; a++) {
        LitAspect aspect = g_array_index(candidate->aspects, LitAspect, a);
        Account account = ledger[aspect.key];
        news += MAX(aspect.weight - account.best, 0) + MIN(aspect.weight, account.best) * account.share;
    }
    return news;
}

static void book(const Candidate *candidate, Account *ledger)
{
    for (guint a = 0; a < candidate->aspects->len; a++) {
        LitAspect aspect = g_array_index(candidate->aspects, LitAspect, a);
        Account *account = &ledger[aspect.key];
        account->share = aspect.weight > account->best ? repeated : account->share * repeated;
        account->best = MAX(account->best, aspect.weight);
    }
}

static int best_first(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    const Candidate *x = a;
    const Candidate *y = b;
    double lead = x->test.news / (x->test.cost + x->test.overhead) - y->test.news / (y->test.cost + y->test.overhead);
    return lead != 0 ? (lead < 0) - (lead > 0) : (int)x->place - (int)y->place;
}

void lit_rank(GArray *tests, const LitTarget *target)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autofree Candidate *candidates = g_new(Candidate, tests->len);
    g_autoptr(GSequence) waiting = g_sequence_new(NULL);
    for (guint t = 0; t < tests->len; t++) {
        LitRanked test = g_array_index(tests, LitRanked, t);
        candidates[t] =
            (Candidate){.test = test, .place = t, .aspects = numbered_aspects(test.subject, target, numbers)};
    }
    g_autofree Account *ledger = g_new0(Account, g_hash_table_size(numbers) + 1);
    for (guint t = 0; t < tests->len; t++)
        if (candidates[t].test.subject->has_run_before)
            book(&candidates[t], ledger);
    for (guint t = 0; t < tests->len; t++) {
        candidates[t].test.news = news_of(&candidates[t], ledger);
        g_sequence_insert_sorted(waiting, &candidates[t], best_first, NULL);
    }
    /* News grows stale, so the best need be weighed again only until one stays in front. */
    for (guint ranked = 0; ranked < tests->len;) {
        GSequenceIter *first = g_sequence_get_begin_iter(waiting);
        Candidate *best = g_sequence_get(first);
        best->test.news = news_of(best, ledger);
        g_sequence_sort_changed(first, best_first, NULL);
        if (!g_sequence_iter_is_begin(first))
            continue;
        g_sequence_remove(first);
        book(best, ledger);
        g_array_unref(best->aspects);
        g_array_index(tests, LitRanked, ranked++) = best->test;
    }
}
