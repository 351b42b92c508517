#include "kernel/settings.h"

#include <string.h>

G_DEFINE_QUARK(lit_settings_error, lit_settings_error)

static const int flag[] = {FALSE, TRUE};
static const int lengths[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096};
static const int strides[] = {1, 2, 4, 8, 16, 32};
static const int rounds[] = {0, 1, 2, 4, 16, 64, 256};
static const int delays[] = {0, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};
static const int lines[] = {1, 2, 4, 16, 64};
static const int patterns[] = {0, 1, 2, 3};
static const int shares[] = {25, 50, 100, 200, 400, 800};

#define SETTING(member, values) #member, offsetof(LitSettings, member), values, G_N_ELEMENTS(values)

/* clang-format off */
const LitSettingInfo lit_setting_infos[LIT_SETTINGS] = {
    /*                                    CPU layout  GPU layout */
    {SETTING(chunk, lengths),           {{2, 4096},  {1, 16}}},
    {SETTING(step, lengths),            {{1, 4096},  {1, 4}}},
    {SETTING(stride, strides),          {{1, 16},    {1, 32}}},
    {SETTING(shares_lines, flag),       {{0, 1},     {0, 1}}},
    {SETTING(preloads, flag),           {{0, 1},     {0, 1}}},
    {SETTING(contends, flag),           {{0, 1},     {0, 1}}},
    {SETTING(trades, flag),             {{0, 1},     {0, 0}}},
    {SETTING(lag, delays),              {{0, 512},   {0, 64}}},
    {SETTING(skew, delays),             {{0, 256},   {0, 64}}},
    {SETTING(stress, rounds),           {{0, 256},   {0, 256}}},
    {SETTING(pre_stress, rounds),       {{0, 4},     {0, 64}}},
    {SETTING(stress_lines, lines),      {{1, 64},    {1, 64}}},
    {SETTING(stress_pattern, patterns), {{0, 3},     {0, 3}}},
    {SETTING(occupancy, shares),        {{25, 100},  {100, 800}}},
    {SETTING(spreads, flag),            {{0, 1},     {0, 1}}},
    {SETTING(shuffles, flag),           {{1, 1},     {0, 1}}},
};
/* clang-format on */

gboolean lit_settings_are_all_fixed(const LitFixedSettings *fixed)
{
    return fixed->mask == (1U << LIT_SETTINGS) - 1;
}

int lit_setting_get(const LitSettingInfo *setting, const LitSettings *settings)
{
    return G_STRUCT_MEMBER(const int, settings, setting->offset);
}

void lit_setting_set(const LitSettingInfo *setting, LitSettings *settings, int value)
{
    G_STRUCT_MEMBER(int, settings, setting->offset) = value;
}

int lit_setting_rank(const LitSettingInfo *setting, int value)
{
    int rank = 0;
    while (rank + 1 < setting->n_values && setting->values[rank] < value)
        rank++;
    return rank;
}

gboolean lit_setting_is_flag(const LitSettingInfo *setting)
{
    return setting->values == flag;
}

static const LitSettingInfo *find_setting(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const LitSettingInfo *setting = lit_setting_infos; setting < lit_setting_infos + LIT_SETTINGS; setting++) {
        if (strcmp(setting->name, name) == 0)
            return setting;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", setting->name);
    }
    g_set_error(error, LIT_SETTINGS_ERROR, LIT_SETTINGS_ERROR_NAME, "there is no setting '%s'; the settings are %s",
                name, known->str);
    return NULL;
}

static gboolean parse_value(const LitSettingInfo *setting, const char *text, LitSettings *settings, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (int v = 0; v < setting->n_values; v++) {
        g_autofree char *number = g_strdup_printf("%d", setting->values[v]);
        const char *word = !lit_setting_is_flag(setting) ? number : v ? "true" : "false";
        if (g_ascii_strcasecmp(text, word) == 0 || strcmp(text, number) == 0) {
            lit_setting_set(setting, settings, setting->values[v]);
            return TRUE;
        }
        g_string_append_printf(known, "%s%s", v == 0 ? "" : v + 1 < setting->n_values ? ", " : " or ", word);
    }
    g_set_error(error, LIT_SETTINGS_ERROR, LIT_SETTINGS_ERROR_VALUE, "the setting '%s' takes %s, not '%s'",
                setting->name, known->str, text);
    return FALSE;
}

gboolean lit_settings_parse(const char *text, LitFixedSettings *fixed, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit(text, ",", 0);
    for (char **pair = pairs; *pair; pair++) {
        char *value = *pair + strcspn(*pair, "=");
        if (*value)
            *value++ = '\0';
        const LitSettingInfo *setting = find_setting(g_strstrip(*pair), error);
        if (!setting || !parse_value(setting, g_strstrip(value), &fixed->values, error))
            return FALSE;
        fixed->mask |= 1U << (setting - lit_setting_infos);
    }
    return TRUE;
}
