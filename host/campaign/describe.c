#include "campaign/describe.h"

#include "record/saved.h"

#include <string.h>

enum { MAX_LISTED_SETTINGS = 16 };

char *lit_describe_fold(const LitTest *test, const LitLaunch *launch)
{
    GString *fold = g_string_new(NULL);
    guint32 listed = 0;
    for (int first = 0; first < test->n_threads; first++) {
        const char *separator = listed ? " | " : "";
        int unit = launch->group_of[test->threads[first]->work_group];
        for (int thread = first; thread < test->n_threads; thread++) {
            if (listed >> thread & 1 || launch->group_of[test->threads[thread]->work_group] != unit)
                continue;
            g_string_append_printf(fold, "%sP%d", separator, thread);
            separator = " ";
            listed |= 1U << thread;
        }
    }
    return g_string_free(fold, FALSE);
}

static json_t *describe_settings(const LitSettings *settings)
{
    json_t *description = json_object();
    for (const LitSettingInfo *knob = lit_setting_infos; knob < lit_setting_infos + LIT_SETTINGS; knob++) {
        int value = lit_setting_get(knob, settings);
        json_object_set_new(description, knob->name,
                            lit_setting_is_flag(knob) ? json_boolean(value) : json_integer(value));
    }
    return description;
}

static LitSettings read_settings(const json_t *description)
{
    /* The first result files lack this setting, and then every core tested. */
    LitSettings settings = {.occupancy = 100};
    for (const LitSettingInfo *knob = lit_setting_infos; knob < lit_setting_infos + LIT_SETTINGS; knob++) {
        const json_t *field = json_object_get(description, knob->name);
        int value = !field                ? lit_setting_get(knob, &settings)
                    : json_is_true(field) ? TRUE
                                          : (int)MIN(lit_json_count(description, knob->name), G_MAXINT);
        lit_setting_set(knob, &settings, knob->values[lit_setting_rank(knob, value)]);
    }
    return settings;
}

json_t *lit_describe_launch(const LitTest *test, const LitLaunch *launch, const LitSettings *settings,
                            const LitSizing *sizing)
{
    g_autofree char *fold = lit_describe_fold(test, launch);
    g_autoptr(json_t) size =
        json_pack("{si sI sI so* so* si ss sb}", "rotation", launch->plan.rotation, "launch_seed",
                  (json_int_t)sizing->seed, "instances", (json_int_t)launch->plan.count, "most_instances",
                  sizing->most_instances ? json_integer((json_int_t)sizing->most_instances) : NULL, "proves_overlap",
                  sizing->proves_overlap ? json_true() : NULL, "halvings", sizing->halvings, "fold", fold,
                  "reverses_results", launch->order != LIT_RESULTS_IN_ORDER);
    json_t *description = describe_settings(settings);
    json_object_update(description, size);
    return description;
}

void lit_read_launch(const json_t *description, LitSettings *settings, LitSizing *sizing)
{
    *settings = read_settings(description);
    *sizing = (LitSizing){MAX(lit_json_count(description, "instances"), 1),
                          lit_json_count(description, "most_instances"),
                          json_is_true(json_object_get(description, "proves_overlap")),
                          (int)MIN(lit_json_count(description, "halvings"), LIT_MAX_HALVINGS),
                          (guint32)lit_json_count(description, "launch_seed"),
                          (guint32)lit_json_count(description, "rotation")};
}

void lit_uses_add(json_t *uses, const LitSettings *settings, guint64 launches)
{
    size_t place = 0;
    for (; place < json_array_size(uses); place++) {
        LitSettings listed = read_settings(json_array_get(uses, place));
        if (memcmp(&listed, settings, sizeof listed) == 0)
            break;
    }
    launches += lit_json_count(json_array_get(uses, place), "launches");
    json_array_remove(uses, place);
    while (place > 0 && lit_json_count(json_array_get(uses, place - 1), "launches") < launches)
        place--;
    json_t *use = describe_settings(settings);
    json_object_set_new(use, "launches", json_integer((json_int_t)launches));
    json_array_insert_new(uses, place, use);
}

json_t *lit_describe_uses(const json_t *uses, const LitTuner *tuner)
{
    json_t *all = json_deep_copy(uses);
    g_autoptr(GArray) tuned = lit_tuner_uses(tuner);
    for (guint u = 0; u < MIN(tuned->len, MAX_LISTED_SETTINGS); u++)
        lit_uses_add(all, &g_array_index(tuned, LitSettingsUse, u).settings,
                     g_array_index(tuned, LitSettingsUse, u).launches);
    while (json_array_size(all) > MAX_LISTED_SETTINGS)
        json_array_remove(all, MAX_LISTED_SETTINGS);
    return all;
}
