/* The one text of the rendezvous, as C11, against another party that follows a script. */
#include "kernel/plan.h"

enum { BUDGET = 1000, REFILL = 100, LAG = 160, NEVER = G_MAXINT };

static uint arrivals[2 * LIT_LINE_WORDS];
static uint peeks, delay, ahead;

/* The other party arrives after `delay` looks, and is then `ahead` chunks further than this one. */
static uint peek(const uint *arrival)
{
    g_assert_true(arrival == arrivals + LIT_LINE_WORDS);
    return peeks++ < delay ? 0 : arrivals[0] + ahead;
}

#define global
#define PEEK(p) peek(p)
#define POST(p, v) (*(p) = (v))
#include "kernel/budget.cl"
#include "kernel/rendezvous.cl"

static Party first_of_two(void)
{
    return (Party){.arrivals = arrivals,
                   .parties = 2,
                   .spin_budget = BUDGET,
                   .most_spins = BUDGET,
                   .refill = REFILL,
                   .most_lag = LAG};
}

static uint wait_for(Party *me, uint chunk, uint its_delay, uint its_lead)
{
    peeks = 0;
    delay = its_delay;
    ahead = its_lead;
    return rendezvous(me, chunk);
}

static void only_a_wait_that_ends_at_the_same_chunk_counts(void)
{
    Party me = first_of_two();
    wait_for(&me, 0, 0, 0);
    wait_for(&me, 1, 5, 1);
    wait_for(&me, 2, NEVER, 0);
    g_assert_cmpuint(me.count, ==, 0);
    wait_for(&me, 3, 5, 0);
    g_assert_cmpuint(me.count, ==, 1);
}

static void good_waits_save_nothing_up_for_a_bad_one(void)
{
    Party me = first_of_two();
    for (uint chunk = 0; chunk < 100; chunk++)
        wait_for(&me, chunk, 1, 0);
    wait_for(&me, 100, NEVER, 0);
    g_assert_cmpuint(peeks, ==, BUDGET);
    wait_for(&me, 101, NEVER, 0);
    g_assert_cmpuint(peeks, ==, allowance(0));
}

static void a_slow_party_that_comes_is_always_waited_for(void)
{
    Party me = first_of_two();
    for (uint chunk = 0; chunk < 100; chunk++)
        wait_for(&me, chunk, REFILL, 0);
    g_assert_cmpuint(me.count, ==, 100);
}

static void only_the_last_to_arrive_lags_and_by_varied_rounds(void)
{
    Party me = first_of_two();
    uint least = LAG;
    uint most = 0;
    for (uint chunk = 0; chunk < 8; chunk++) {
        uint rounds = wait_for(&me, chunk, 0, 0);
        least = MIN(least, rounds);
        most = MAX(most, rounds);
    }
    g_assert_cmpuint(most, ==, LAG);
    g_assert_true(least >= LAG / 2 && least < LAG * 3 / 4);
    g_assert_cmpuint(wait_for(&me, 8, 5, 0), ==, 0);
}

static void each_thread_leads_by_varied_distances(void)
{
    enum { MASK = 7 };
    guint distances = 0;
    for (uint chunk = 0; chunk < 1024; chunk++)
        distances |= 1U << (MASK + skew(chunk, 0, MASK) - skew(chunk, 1, MASK));
    for (int lead = -MASK / 2; lead <= MASK / 2; lead++)
        g_assert_true(distances >> (MASK + lead) & 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rendezvous/counts", only_a_wait_that_ends_at_the_same_chunk_counts);
    g_test_add_func("/rendezvous/cap", good_waits_save_nothing_up_for_a_bad_one);
    g_test_add_func("/rendezvous/refill", a_slow_party_that_comes_is_always_waited_for);
    g_test_add_func("/rendezvous/lag", only_the_last_to_arrive_lags_and_by_varied_rounds);
    g_test_add_func("/rendezvous/skew", each_thread_leads_by_varied_distances);
    return g_test_run();
}
