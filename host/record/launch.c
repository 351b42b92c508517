#include "record/launch.h"

enum { MAX_LISTED_SETTINGS = 16 };

static char *describe_multiplexing(const LitTest *test, const LitLaunch *launch)
{
    GString *text = g_string_new(NULL);
    guint32 listed = 0;
    for (int first = 0; first < test->n_threads; first++) {
        const char *separator = listed ? " | " : "";
        int group = launch->group_of[test->threads[first]->work_group];
        for (int thread = first; thread < test->n_threads; thread++) {
            if (listed >> thread & 1 || launch->group_of[test->threads[thread]->work_group] != group)
                continue;
            g_string_append_printf(text, "%sP%d", separator, thread);
            separator = " ";
            listed |= 1U << thread;
        }
    }
    return g_string_free(text, FALSE);
}

static json_t *json_of_settings(const LitSettings *settings)
{
    json_t *json = json_object();
    for (const LitSettingInfo *info = lit_setting_infos; info < lit_setting_infos + LIT_SETTINGS; info++) {
        int value = lit_setting_get(info, settings);
        json_object_set_new(json, info->name, lit_setting_is_flag(info) ? json_boolean(value) : json_integer(value));
    }
    return json;
}

json_t *lit_launch_json(const LitTest *test, const LitLaunch *launch, const LitSettings *settings,
                        const LitSizing *sizing)
{
    g_autofree char *multiplexing = describe_multiplexing(test, launch);
    g_autoptr(json_t) size =
        json_pack("{si sI sI so* so* so* si ss sb}", "rotation", launch->plan.rotation, "launch_seed",
                  (json_int_t)sizing->seed, "instances", (json_int_t)launch->plan.count, "most_instances",
                  sizing->most_instances ? json_integer((json_int_t)sizing->most_instances) : NULL, "timed_instances",
                  sizing->is_unbounded ? NULL : json_integer((json_int_t)sizing->timed_instances), "proves_overlap",
                  sizing->proves_overlap ? json_true() : NULL, "halvings", sizing->halvings, "fold", multiplexing,
                  "reverses_results", launch->order != LIT_RESULTS_IN_ORDER);
    json_t *json = json_of_settings(settings);
    json_object_update(json, size);
    if (launch->plan.cells_at)
        json_object_set_new(json, "place", json_integer(sizing->place));
    return json;
}

void lit_launch_read(const json_t *json, LitSettings *settings, LitSizing *sizing)
{
    /* The first result files lack this setting, and then every core tested. */
    *settings = (LitSettings){.occupancy = 100};
    for (const LitSettingInfo *info = lit_setting_infos; info < lit_setting_infos + LIT_SETTINGS; info++) {
        const json_t *field = json_object_get(json, info->name);
        int value = !field                ? lit_setting_get(info, settings)
                    : json_is_true(field) ? TRUE
                                          : (int)MIN(lit_json_count(json, info->name), G_MAXINT);
        lit_setting_set(info, settings, info->values[lit_setting_rank(info, value)]);
    }
    *sizing = (LitSizing){.instances = MAX(lit_json_count(json, "instances"), 1),
                          .most_instances = lit_json_count(json, "most_instances"),
                          .timed_instances = lit_json_count(json, "timed_instances"),
                          .is_unbounded = !json_object_get(json, "timed_instances"),
                          .proves_overlap = json_is_true(json_object_get(json, "proves_overlap")),
                          .halvings = (int)MIN(lit_json_count(json, "halvings"), LIT_MAX_HALVINGS),
                          .seed = (guint32)lit_json_count(json, "launch_seed"),
                          .place = (guint32)lit_json_count(json, "place"),
                          .rotation = (guint32)lit_json_count(json, "rotation")};
}

static void add_to_count(json_t *object, const char *key, guint64 more)
{
    guint64 count = lit_json_count(object, key);
    lit_add_counts(&count, &more);
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

void lit_add_multiplexings(gpointer sum, gconstpointer part)
{
    json_t *more = *(json_t *const *)part;
    if (!json_object_size(more))
        return;
    g_autoptr(json_t) before = *(json_t **)sum;
    json_t *all = *(json_t **)sum = json_is_object(before) ? json_copy(before) : json_object();
    for (void *at = json_object_iter(more); at; at = json_object_iter_next(more, at))
        add_to_count(all, json_object_iter_key(at), lit_json_count(more, json_object_iter_key(at)));
}

void lit_result_count_multiplexing(LitResult *result, const LitTest *test, const LitLaunch *launch)
{
    g_autofree char *multiplexing = describe_multiplexing(test, launch);
    g_autoptr(json_t) one = json_pack("{si}", multiplexing, 1);
    lit_add_multiplexings(&result->multiplexings, &one);
}

static gboolean are_same_settings(json_t *a, const json_t *b)
{
    for (void *at = json_object_iter(a); at; at = json_object_iter_next(a, at)) {
        const char *key = json_object_iter_key(at);
        if (!g_str_equal(key, "launches") && !json_equal(json_object_iter_value(at), json_object_get(b, key)))
            return FALSE;
    }
    return json_object_size(a) == json_object_size(b);
}

/* Keeps the most used first. */
static void add_use(json_t *uses, json_t *use)
{
    size_t place = 0;
    while (place < json_array_size(uses) && !are_same_settings(use, json_array_get(uses, place)))
        place++;
    json_t *total = json_copy(use);
    add_to_count(total, "launches", lit_json_count(json_array_get(uses, place), "launches"));
    json_array_remove(uses, place);
    while (place > 0 && lit_json_count(json_array_get(uses, place - 1), "launches") < lit_json_count(total, "launches"))
        place--;
    json_array_insert_new(uses, place, total);
}

void lit_add_settings(gpointer sum, gconstpointer part)
{
    const json_t *more = *(json_t *const *)part;
    if (!json_array_size(more))
        return;
    g_autoptr(json_t) before = *(json_t **)sum;
    json_t *all = *(json_t **)sum = json_is_array(before) ? json_copy(before) : json_array();
    for (size_t u = 0; u < MIN(json_array_size(more), MAX_LISTED_SETTINGS); u++)
        add_use(all, json_array_get(more, u));
    while (json_array_size(all) > MAX_LISTED_SETTINGS)
        json_array_remove(all, json_array_size(all) - 1);
}

void lit_count_settings(json_t **settings, const LitSettings *used, guint64 launches)
{
    g_autoptr(json_t) one = json_pack("[o]", json_of_settings(used));
    add_to_count(json_array_get(one, 0), "launches", launches);
    lit_add_settings(settings, &one);
}
