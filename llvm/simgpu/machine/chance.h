/* chance.h: the machine's only source of chance. GRand would cost more than the access that it decides. */
#pragma once

#include <glib.h>

static inline guint64 sim_mix(guint64 bits)
{
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}

static inline guint64 sim_draw(guint64 *state)
{
    return sim_mix(*state += 0x9e3779b97f4a7c15U);
}

static inline guint sim_draw_below(guint64 *state, guint bound)
{
    return (guint)((sim_draw(state) >> 32) * bound >> 32);
}
