/* A race in one sentence. */
#include "model/analysis.h"

static int line_of(const LitTest *test, const LitRacer *racer)
{
    return lit_source_line(test->source, racer->node->pos);
}

static void append_access(GString *out, const LitTest *test, const LitRacer *racer)
{
    g_string_append_printf(out, "P%d's %s %s (line %d)", racer->thread, racer->is_atomic ? "atomic" : "plain",
                           racer->writes ? "write" : "read", line_of(test, racer));
}

static void append_scopes(GString *out, const LitTest *test, const LitRacer racers[2])
{
    LitScope distance = lit_threads_distance(test, racers[0].thread, racers[1].thread);
    LitScope first = lit_call_scope(test->threads[racers[0].thread], racers[0].node);
    LitScope second = lit_call_scope(test->threads[racers[1].thread], racers[1].node);
    if (MIN(first, second) < distance)
        g_string_append_printf(out, "%s scope does not reach the other thread, which takes %s scope; and ",
                               lit_scopes[MIN(first, second)].word, lit_scopes[distance].word);
    else
        g_string_append_printf(out, "their scopes, %s and %s, are not inclusive; and ", lit_scopes[first].word,
                               lit_scopes[second].word);
}

static void append_gap(GString *out, const LitTest *test, const LitRace *race)
{
    static const char *const causes[] = {
        [LIT_GAP_NO_ORDER] = "that write is no release and that read no acquire, and no fence stands in for them",
        [LIT_GAP_NO_RELEASE] = "that write is no release and follows no release fence",
        [LIT_GAP_NO_ACQUIRE] = "that read is no acquire and no acquire fence follows it",
        [LIT_GAP_SCOPE] = "the scopes of the release and the acquire are not inclusive",
        [LIT_GAP_REGION] = "that synchronisation does not cover this address space; check the fence flags",
    };
    const LitRacer *link = race->link;
    if (race->racers[0].thread == race->racers[1].thread)
        g_string_append(out, "they are operands of one expression, which C evaluates in no set order");
    else if (race->gap == LIT_GAP_BARRIER)
        g_string_append_printf(out, "the barrier at line %d lies between them, but lacks the flag %s",
                               line_of(test, link), lit_spaces[lit_cell_location(test, race->cell)->space].fence_flag);
    else if (race->gap == LIT_GAP_NO_LINK)
        g_string_append(out, "both can run with no barrier or chain of releases and acquires between them");
    else
        g_string_append_printf(out, "P%d reads at line %d what P%d wrote at line %d, but %s", link[1].thread,
                               line_of(test, &link[1]), link[0].thread, line_of(test, &link[0]), causes[race->gap]);
}

char *lit_race_text(const LitAnalysis *analysis)
{
    const LitTest *test = analysis->test;
    const LitRace *race = &analysis->race;
    if (race->kind == LIT_NO_RACE)
        return NULL;
    if (race->kind == LIT_RACE_INDEX)
        return g_strdup_printf("the index at line %d can lie outside its array", line_of(test, race->racers));
    if (race->kind == LIT_RACE_BARRIER)
        return g_strdup_printf("the barrier at line %d is not run alike by every thread of its group",
                               line_of(test, race->racers));

    g_autofree char *cell = lit_cell_name(test, race->cell);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "data race on %s between ", cell);
    append_access(out, test, &race->racers[0]);
    g_string_append(out, " and ");
    append_access(out, test, &race->racers[1]);
    g_string_append(out, ": ");
    if (race->kind == LIT_RACE_SCOPES)
        append_scopes(out, test, race->racers);
    append_gap(out, test, race);
    return g_string_free(out, FALSE);
}
