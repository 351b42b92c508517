#include "explain/race_text.h"

#include "explain/cause/missing_link.h"
#include "explain/cause/snapshot.h"

static int line_of(const LitGraph *g, int event)
{
    return lit_source_line(g->test->source, g->events[event].node->pos);
}

/* Replaces `nearest` with any barrier or read that comes nearer to ordering `first` before `second`. */
static void find_nearest_link(const LitExecution *x, int first, int second, LitMissingLink *nearest)
{
    const LitGraph *g = x->g;
    LitSpace space = lit_space_of(g, first);
    SET_EACH (entry, g->sb->to[first]) {
        LitSet exits = g->bar->to[entry] & g->events[second].before;
        if (set_any(exits) && !set_has(g->region[space], entry))
            *nearest = (LitMissingLink){.gap = LIT_GAP_BARRIER, .release = entry};
        else if (space == LIT_GLOBAL && set_any(exits & ~g->bar_in_scope->to[entry]))
            *nearest = (LitMissingLink){.gap = LIT_GAP_BARRIER_SCOPE, .release = entry};
    }
    SET_EACH (write, g->sb->to[first] & g->writes & g->atomics) {
        SET_EACH (read, x->rf->to[write] & g->events[second].before & g->atomics) {
            LitMissingLink link = lit_missing_link(x, first, write, read, second);
            *nearest = link.gap > nearest->gap ? link : *nearest;
        }
    }
}

static void append_access(GString *out, const LitGraph *g, int event)
{
    g_string_append_printf(out, "P%d's %s %s (line %d)", g->events[event].thread,
                           set_has(g->atomics, event) ? "atomic" : "plain",
                           set_has(g->writes, event) ? "write" : "read", line_of(g, event));
}

static void append_scopes(GString *out, const LitGraph *g, int a, int b)
{
    LitScope distance = lit_threads_distance(g->test, g->events[a].thread, g->events[b].thread);
    LitScope first = lit_graph_written_scope(g, a);
    LitScope second = lit_graph_written_scope(g, b);
    if (MIN(first, second) < distance)
        g_string_append_printf(out, "%s scope does not reach the other thread, which takes %s scope; and ",
                               lit_scopes[MIN(first, second)].word, lit_scopes[distance].word);
    else
        g_string_append_printf(out, "their scopes, %s and %s, are not inclusive; and ", lit_scopes[first].word,
                               lit_scopes[second].word);
}

static void append_gap(GString *out, const LitExecution *x, int a, int b)
{
    static const char *const causes[] = {
        [LIT_GAP_NO_ORDER] = "that write is no release and that read no acquire, and no fence stands in for them",
        [LIT_GAP_NO_RELEASE] = "that write is no release and follows no release fence",
        [LIT_GAP_NO_ACQUIRE] = "that read is no acquire and no acquire fence follows it",
        [LIT_GAP_SCOPE] = "the scopes of the release and the acquire are not inclusive",
        [LIT_GAP_REGION] = "that synchronisation does not cover this address space; check the fence flags",
    };
    const LitGraph *g = x->g;
    LitMissingLink link = {.gap = LIT_GAP_NO_LINK};
    find_nearest_link(x, a, b, &link);
    find_nearest_link(x, b, a, &link);
    if (set_has(g->thd->to[a], b))
        g_string_append(out, "they are operands of one expression, which C evaluates in no set order");
    else if (link.gap == LIT_GAP_BARRIER)
        g_string_append_printf(out, "the barrier at line %d lies between them, but lacks the flag %s",
                               line_of(g, link.release), lit_spaces[lit_space_of(g, a)].fence_flag);
    else if (link.gap == LIT_GAP_BARRIER_SCOPE)
        g_string_append_printf(out,
                               "the barrier at line %d lies between them, but its %s scope does not hold both threads",
                               line_of(g, link.release), lit_scopes[lit_graph_written_scope(g, link.release)].word);
    else if (link.gap == LIT_GAP_NO_LINK)
        g_string_append(out, "both can run with no barrier or chain of releases and acquires between them");
    else
        g_string_append_printf(out, "P%d reads at line %d what P%d wrote at line %d, but %s",
                               g->events[link.read].thread, line_of(g, link.read), g->events[link.write].thread,
                               line_of(g, link.write), causes[link.gap]);
}

char *lit_race_text(const LitAnalysis *analysis)
{
    const LitRace *race = &analysis->race;
    if (race->kind == LIT_NO_RACE)
        return NULL;
    if (race->node)
        return g_strdup_printf(race->kind == LIT_RACE_INDEX
                                   ? "the index at line %d can lie outside its array"
                                   : "the barrier at line %d is not run alike by every thread of its group",
                               lit_source_line(analysis->test->source, race->node->pos));
    g_autoptr(LitSnapshot) witness = lit_witness_of_race(analysis);
    const LitGraph *g = witness->g;
    int earlier = MIN(race->events[0], race->events[1]);
    int later = MAX(race->events[0], race->events[1]);
    g_autofree char *cell = lit_cell_name(g->test, g->events[earlier].cell);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "data race on %s between ", cell);
    append_access(out, g, earlier);
    append_access(g_string_append(out, " and "), g, later);
    g_string_append(out, ": ");
    if (race->kind == LIT_RACE_SCOPES)
        append_scopes(out, g, earlier, later);
    append_gap(out, &witness->x, race->events[0], race->events[1]);
    return g_string_free(out, FALSE);
}
