#include "cli/options/exercise_choice.h"

#include "cli/cli.h"
#include "syntax/parse/parse.h"

#include <string.h>

GPtrArray *select_exercise(const char *course, const char *word, const LitExercise **chosen)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitCourseFolder) folder = lit_course_folder_open(course, &error);
    g_autoptr(GPtrArray) exercises = folder ? lit_exercises_load(folder, &error) : NULL;
    if (exercises && !exercises->len) {
        lit_complain("'%s' has no exercise: that is a pair of files such as exercises/01-lock.txt and "
                     "exercises/01-lock.litmus in it",
                     course);
        return NULL;
    }
    *chosen = exercises && word ? lit_exercise_find(exercises, word, &error) : NULL;
    if (error)
        complain_of_test(error);
    return error ? NULL : g_steal_pointer(&exercises);
}

/* value = kind (":" argument)? */
static gboolean add_demand(GPtrArray *demands, const char *value)
{
    g_autofree char *name = g_strndup(value, strcspn(value, ":"));
    const char *argument = value[strlen(name)] ? value + strlen(name) + 1 : NULL;
    int kind = 0;
    if (!parse_choice("expect", name, lit_demand_names, LIT_DEMAND_KINDS, &kind))
        return FALSE;
    gboolean compares = kind == LIT_DEMAND_SAME_CODE || kind == LIT_DEMAND_SAME_EFFECT;
    if (compares && (!argument || !*argument))
        return reject("--expect %s needs the original test, as in '%s:start.litmus'", name, name);
    if (argument && !compares && kind != LIT_DEMAND_NEVER && kind != LIT_DEMAND_REACHABLE)
        return reject("--expect %s takes nothing after it, but has ':%s'", name, argument);

    LitDemand demand = {.kind = (LitDemandKind)kind};
    g_autoptr(GError) error = NULL;
    if (compares) {
        g_autoptr(GPtrArray) entries = select_one((char *)argument);
        if (!entries)
            return FALSE;
        demand.original = lit_parse_text(argument, ((const LitEntry *)entries->pdata[0])->test->source->text, &error);
    } else if (argument) {
        demand.source = lit_source_new("--expect", value, strlen(value), &error);
        demand.from = (LitPos)(argument - value);
    }
    if (error)
        complain_of_test(error);
    lit_demands_add(demands, demand);
    return !error;
}

GPtrArray *parse_demands(char *const *values)
{
    g_autoptr(GPtrArray) demands = lit_demands_new();
    unsigned kinds = 0;
    for (char *const *value = values; value && *value; value++) {
        if (!add_demand(demands, *value))
            return NULL;
        kinds |= 1U << ((const LitDemand *)demands->pdata[demands->len - 1])->kind;
    }
    /* With nothing to prevent, no synchronisation would be needed. */
    if (kinds & 1U << LIT_DEMAND_MINIMAL && !(kinds & (1U << LIT_DEMAND_NEVER | 1U << LIT_DEMAND_RACE_FREE)))
        lit_demands_add(demands, (LitDemand){.kind = LIT_DEMAND_NEVER});
    return g_steal_pointer(&demands);
}
