#include "kernel/settings.h"

#include <string.h>

static const int flag[] = {FALSE, TRUE};
static const int lengths[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096};
static const int strides[] = {1, 2, 4, 8, 16, 32};
static const int rounds[] = {0, 1, 2, 4, 16, 64, 256};
static const int delays[] = {0, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};
static const int lines[] = {1, 2, 4, 16, 64};
static const int patterns[] = {0, 1, 2, 3};
static const int shares[] = {25, 50, 100, 200, 400, 800};

#define KNOB(member, values) #member, offsetof(LitSettings, member), values, G_N_ELEMENTS(values)

/* clang-format off */
const LitKnob lit_knobs[LIT_KNOBS] = {
    /*                                 CPU layout  GPU layout */
    {KNOB(chunk, lengths),           {{32, 4096}, {1, 16}}},
    {KNOB(step, lengths),            {{1, 4096},  {1, 4}}},
    {KNOB(stride, strides),          {{1, 16},    {1, 32}}},
    {KNOB(shares_lines, flag),       {{0, 1},     {0, 1}}},
    {KNOB(preloads, flag),           {{0, 1},     {0, 1}}},
    {KNOB(contends, flag),           {{0, 1},     {0, 1}}},
    {KNOB(trades, flag),             {{0, 1},     {0, 0}}},
    {KNOB(lag, delays),              {{0, 2048},  {0, 64}}},
    {KNOB(skew, delays),             {{0, 1024},  {0, 64}}},
    {KNOB(stress, rounds),           {{0, 256},   {0, 256}}},
    {KNOB(pre_stress, rounds),       {{0, 4},     {0, 64}}},
    {KNOB(stress_lines, lines),      {{1, 64},    {1, 64}}},
    {KNOB(stress_pattern, patterns), {{0, 3},     {0, 3}}},
    {KNOB(occupancy, shares),        {{25, 100},  {100, 800}}},
    {KNOB(spreads, flag),            {{0, 1},     {0, 1}}},
    {KNOB(shuffles, flag),           {{1, 1},     {0, 1}}},
};
/* clang-format on */

gboolean lit_settings_are_all_fixed(const LitFixedSettings *fixed)
{
    return fixed->knobs == (1U << LIT_KNOBS) - 1;
}

int lit_knob_get(const LitKnob *knob, const LitSettings *settings)
{
    return G_STRUCT_MEMBER(const int, settings, knob->offset);
}

void lit_knob_set(const LitKnob *knob, LitSettings *settings, int value)
{
    G_STRUCT_MEMBER(int, settings, knob->offset) = value;
}

int lit_knob_rank(const LitKnob *knob, int value)
{
    int rank = 0;
    while (rank + 1 < knob->n_values && knob->values[rank] < value)
        rank++;
    return rank;
}

gboolean lit_knob_is_flag(const LitKnob *knob)
{
    return knob->values == flag;
}

static const LitKnob *find_knob(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const LitKnob *knob = lit_knobs; knob < lit_knobs + LIT_KNOBS; knob++) {
        if (strcmp(knob->name, name) == 0)
            return knob;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", knob->name);
    }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "there is no setting '%s'; the settings are %s", name,
                known->str);
    return NULL;
}

static gboolean parse_value(const LitKnob *knob, const char *text, LitSettings *settings, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (int v = 0; v < knob->n_values; v++) {
        g_autofree char *number = g_strdup_printf("%d", knob->values[v]);
        const char *word = !lit_knob_is_flag(knob) ? number : v ? "true" : "false";
        if (g_ascii_strcasecmp(text, word) == 0 || strcmp(text, number) == 0) {
            lit_knob_set(knob, settings, knob->values[v]);
            return TRUE;
        }
        g_string_append_printf(known, "%s%s", v == 0 ? "" : v + 1 < knob->n_values ? ", " : " or ", word);
    }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "the setting '%s' takes %s, not '%s'", knob->name,
                known->str, text);
    return FALSE;
}

gboolean lit_settings_parse(const char *text, LitFixedSettings *fixed, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit(text, ",", 0);
    for (char **pair = pairs; *pair; pair++) {
        char *value = *pair + strcspn(*pair, "=");
        if (*value)
            *value++ = '\0';
        const LitKnob *knob = find_knob(g_strstrip(*pair), error);
        if (!knob || !parse_value(knob, g_strstrip(value), &fixed->values, error))
            return FALSE;
        fixed->knobs |= 1U << (knob - lit_knobs);
    }
    return TRUE;
}
