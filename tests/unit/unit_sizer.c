#include "campaign/sizer.h"

#include <math.h>

enum { KIB = 1 << 10, MIB = 1 << 20, SUITE = 2 * MIB, LARGEST_BATCH = 300 * KIB };

static const gint64 minute = G_TIME_SPAN_MINUTE, second = G_TIME_SPAN_SECOND;

typedef struct {
    double harness, largest; /* the seconds for a program with no test, and those that the largest batch adds */
    double power;
} Compiler;

typedef struct {
    guint programs, timeouts;
} Cost;

static Cost build_suite(LitSizer *sizer, Compiler compiler)
{
    Cost cost = {0};
    for (gsize done = 0; done < SUITE; cost.programs++) {
        gsize size = MIN(MAX(sizer->limit, KIB), LARGEST_BATCH);
        double seconds = compiler.harness + compiler.largest * pow((double)size / LARGEST_BATCH, compiler.power);
        gint64 time = (gint64)(seconds * G_USEC_PER_SEC);
        if (time > sizer->timeout) {
            cost.timeouts++;
            lit_sizer_timed_out(sizer, size);
        } else {
            done += size;
            lit_sizer_built(sizer, size, time);
        }
    }
    return cost;
}

static void a_slow_compiler_never_meets_the_timeout(void)
{
    for (int power = 1; power <= 3; power++) {
        for (int largest = 10; largest <= 400; largest += 13) {
            LitSizer sizer = lit_sizer_start(minute, FALSE);
            Cost cost = build_suite(&sizer, (Compiler){.harness = 1, .largest = largest, .power = power});
            g_assert_cmpuint(cost.timeouts, ==, 0);
            g_assert_cmpuint(cost.programs, <=, SUITE / (32 * KIB));
        }
    }
}

static void a_quick_compiler_soon_gets_whole_batches(void)
{
    LitSizer sizer = lit_sizer_start(minute, FALSE);
    Cost cost = build_suite(&sizer, (Compiler){.harness = 0.5, .largest = 4, .power = 1});
    g_assert_cmpuint(cost.programs, <=, SUITE / LARGEST_BATCH + 3);
}

static void noise_does_not_change_a_cpu_s_programs(void)
{
    LitSizer sizer = lit_sizer_start(minute, TRUE);
    for (gint64 time = 0; time <= minute / 2; time += second) {
        g_assert_cmpuint(sizer.limit, >=, MIB);
        lit_sizer_built(&sizer, time % (2 * second) ? KIB : LARGEST_BATCH, time);
    }
}

static void a_near_miss_shrinks_the_programs(void)
{
    LitSizer sizer = lit_sizer_start(minute, TRUE);
    lit_sizer_built(&sizer, LARGEST_BATCH, 50 * second);
    g_assert_cmpuint(sizer.limit, ==, (gsize)64 * KIB);
}

static void a_slow_harness_does_not_part_all_tests(void)
{
    LitSizer sizer = lit_sizer_start(minute, TRUE);
    Cost cost = build_suite(&sizer, (Compiler){.harness = 40, .largest = 4, .power = 1});
    g_assert_cmpuint(cost.programs, <=, SUITE / (32 * KIB));
}

static void a_timeout_is_remembered_but_not_for_ever(void)
{
    LitSizer sizer = lit_sizer_start(minute, TRUE);
    lit_sizer_timed_out(&sizer, (gsize)20 * KIB);
    for (gint64 spent = 0; spent < 10 * minute; spent += second) {
        g_assert_cmpuint(sizer.limit, ==, (gsize)8 * KIB);
        lit_sizer_built(&sizer, sizer.limit, second);
    }
    g_assert_cmpuint(sizer.limit, ==, (gsize)16 * KIB);
}

static void any_timeout_gives_a_size(void)
{
    LitSizer hasty = lit_sizer_start(1, FALSE);
    LitSizer patient = lit_sizer_start(G_MAXINT64, FALSE);
    lit_sizer_built(&hasty, 0, 0);
    lit_sizer_built(&patient, 0, 0);
    g_assert_cmpuint(hasty.limit, ==, (gsize)32 * KIB);
    g_assert_cmpuint(patient.limit, >, SUITE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sizer/slow", a_slow_compiler_never_meets_the_timeout);
    g_test_add_func("/sizer/quick", a_quick_compiler_soon_gets_whole_batches);
    g_test_add_func("/sizer/noise", noise_does_not_change_a_cpu_s_programs);
    g_test_add_func("/sizer/near-miss", a_near_miss_shrinks_the_programs);
    g_test_add_func("/sizer/slow-harness", a_slow_harness_does_not_part_all_tests);
    g_test_add_func("/sizer/timeout", a_timeout_is_remembered_but_not_for_ever);
    g_test_add_func("/sizer/extremes", any_timeout_gives_a_size);
    return g_test_run();
}
