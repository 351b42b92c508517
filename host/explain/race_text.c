#include "explain/race_text.h"

#include "explain/cause/missing_link.h"

static int line_of(const LitGraph *g, int event)
{
    return lit_source_line(g->test->source, g->events[event].node->pos);
}

/* Replaces `nearest` with any barrier or read that comes nearer to ordering `first` before `second`. */
static void find_nearest_link(const LitExecution *x, int first, int second, LitMissingLink *nearest)
{
    const LitGraph *g = x->g;
    LitSpace space = lit_space_of(g, first);
    SET_EACH (entry, lit_after(g->sb, first)) {
        LitSet exits = set_and(lit_after(g->bar, entry), lit_before(g->sb, second));
        if (set_any(exits) && !set_has(g->region[space], entry))
            *nearest = (LitMissingLink){.gap = LIT_GAP_BARRIER, .release = entry};
        else if (space == LIT_GLOBAL && set_any(set_minus(exits, lit_after(g->bar_in_scope, entry))))
            *nearest = (LitMissingLink){.gap = LIT_GAP_BARRIER_SCOPE, .release = entry};
    }
    SET_EACH (write, g->writes) {
        if (!set_has(g->atomics, write) || (write != first && !lit_relates(g->sb, first, write)))
            continue;
        SET_EACH (read, lit_after(x->rf, write)) {
            if (!set_has(g->atomics, read) || (read != second && !lit_relates(g->sb, read, second)))
                continue;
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

char *lit_scopes_text(const LitSnapshot *snapshot, int a, const char *name_of_a, int b, const char *name_of_b)
{
    static const char *const apart[LIT_SCOPES] = {
        [LIT_SUB_GROUP] = "are different work-items",
        [LIT_WORK_GROUP] = "are in different sub-groups",
        [LIT_DEVICE] = "are in different work-groups",
        [LIT_ALL_DEVICES] = "are not on one device",
    };
    const LitGraph *g = snapshot->g;
    int threads[] = {g->events[a].thread, g->events[b].thread};
    LitScope distance = lit_threads_distance(g->test, threads[0], threads[1]);
    LitScope scopes[] = {lit_graph_written_scope(g, a), lit_graph_written_scope(g, b)};
    g_autofree char *both =
        scopes[0] == scopes[1]
            ? g_strdup_printf("%s and %s both use %s scope", name_of_a, name_of_b, lit_scopes[scopes[0]].word)
            : g_strdup_printf("%s has %s scope and %s has %s scope", name_of_a, lit_scopes[scopes[0]].word, name_of_b,
                              lit_scopes[scopes[1]].word);
    if (MIN(scopes[0], scopes[1]) < distance)
        return g_strdup_printf("%s, but P%d and P%d %s, so both need %s scope", both, threads[0], threads[1],
                               apart[distance], lit_scopes[distance].word);
    if (scopes[0] == scopes[1] || (snapshot->model->follows_version && snapshot->x.version == LIT_CL_3_1))
        return g_strdup_printf("%s, but the memory that they act on does not reach from P%d to P%d", both, threads[0],
                               threads[1]);
    return g_strdup_printf("%s; each is wide enough, but %s the two must be the same", both,
                           snapshot->model->follows_version ? "before OpenCL 3.1" : "in this model");
}

static void append_scopes(GString *out, const LitSnapshot *witness, int a, const char *noun_of_a, int b,
                          const char *noun_of_b)
{
    const LitGraph *g = witness->g;
    g_autofree char *first = g_strdup_printf("the %s at line %d", noun_of_a, line_of(g, a));
    g_autofree char *second = g_strdup_printf("the %s at line %d", noun_of_b, line_of(g, b));
    g_autofree char *text = lit_scopes_text(witness, a, first, b, second);
    g_string_append(out, text);
}

static void append_gap(GString *out, const LitSnapshot *witness, int a, int b)
{
    static const char *const causes[] = {
        [LIT_GAP_NO_ORDER] = "that write is no release and that read no acquire, and no fence stands in for them",
        [LIT_GAP_NO_RELEASE] = "that write is no release and follows no release fence",
        [LIT_GAP_NO_ACQUIRE] = "that read is no acquire and no acquire fence follows it",
        [LIT_GAP_SCOPE] = "the scopes of the release and the acquire are not inclusive: ",
        [LIT_GAP_REGION] = "that synchronisation does not cover this address space; check the fence flags",
    };
    const LitExecution *x = &witness->x;
    const LitGraph *g = x->g;
    LitMissingLink link = {.gap = LIT_GAP_NO_LINK};
    find_nearest_link(x, a, b, &link);
    find_nearest_link(x, b, a, &link);
    if (lit_relates(g->thd, a, b))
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
    if (link.gap == LIT_GAP_SCOPE && !lit_relates(g->thd, a, b))
        append_scopes(out, witness, link.release, "release", link.acquire, "acquire");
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
    LitScope narrower = MIN(lit_graph_written_scope(g, earlier), lit_graph_written_scope(g, later));
    if (race->kind == LIT_RACE_SCOPES &&
        narrower < lit_threads_distance(g->test, g->events[earlier].thread, g->events[later].thread))
        g_string_append_printf(out, "%s scope does not reach the other thread; ", lit_scopes[narrower].word);
    if (race->kind == LIT_RACE_SCOPES)
        append_scopes(out, witness, earlier, "atomic", later, "one");
    else
        append_gap(out, witness, race->events[0], race->events[1]);
    if (set_has(g->atomics, earlier) != set_has(g->atomics, later))
        g_string_append(out, "; a plain access races even with an atomic one");
    return g_string_free(out, FALSE);
}
