#include "campaign/sizer.h"

#include <math.h>

enum {
    /* The first program's size, for each second of the timeout. The CPU drivers' compilers are known to be quick, and
     * each further program costs them a second. */
    FIRST_ON_CPU = 32 << 10,
    FIRST_ELSEWHERE = 1 << 10,
    /* About ten tests. A smaller program's time is mostly the harness's, which no split would save. */
    SMALL = 32 << 10,
    LARGEST = 1 << 30,
    MOST_GROWTH = 4,
    TIMEOUTS_TO_FORGET = 10,
};

/* Shares of the timeout. Code of the same size can take three times as long. */
static const double aim = 1.0 / 3, too_slow = 1.0 / 2;

static gsize power_of_two_within(double size)
{
    return (gsize)1 << (g_bit_storage((gulong)CLAMP(size, 1, LARGEST)) - 1);
}

LitSizer lit_sizer_start(gint64 timeout, gboolean is_cpu)
{
    double first = (is_cpu ? FIRST_ON_CPU : FIRST_ELSEWHERE) * (double)timeout / G_USEC_PER_SEC;
    return (LitSizer){.timeout = timeout, .limit = power_of_two_within(MAX(first, SMALL)), .ceiling = LARGEST};
}

void lit_sizer_built(LitSizer *sizer, gsize size, gint64 time)
{
    /* The size may not have been the cause, and a run can last all night. */
    sizer->clean_time += time;
    if (sizer->clean_time / TIMEOUTS_TO_FORGET >= sizer->timeout) {
        sizer->ceiling = MIN(2 * sizer->ceiling, LARGEST);
        sizer->clean_time = 0;
    }

    /* To be safe both ways, time is taken to rise with the square of the size, but to fall only in proportion. */
    double share = (double)MAX(time, 1) / (double)sizer->timeout;
    if (share > too_slow) {
        gsize smaller = power_of_two_within(MAX((double)size * aim / share, SMALL));
        sizer->limit = MIN(sizer->limit, smaller);
    } else {
        gsize larger = power_of_two_within((double)size * MIN(sqrt(aim / share), MOST_GROWTH));
        sizer->limit = CLAMP(larger, sizer->limit, sizer->ceiling);
    }
}

void lit_sizer_timed_out(LitSizer *sizer, gsize size)
{
    gsize half = power_of_two_within((double)size / 2);
    sizer->ceiling = MIN(sizer->ceiling, half);
    sizer->limit = MIN(sizer->limit, half);
    sizer->clean_time = 0;
}
