#include "explain/race_text.h"

#include "explain/cause/missing_link.h"

static LitName line_of(const LitGraph *g, int event)
{
    return lit_line_name(g->test->source, g->events[event].node->pos);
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
    g_autofree char *access = g_strconcat(set_has(g->atomics, event) ? "atomic " : "plain ",
                                          set_has(g->writes, event) ? "write" : "read", NULL);
    g_autofree char *owned = lit_owned(g->test, g->events[event].thread, access);
    g_string_append_printf(out, "%s (%s)", owned, line_of(g, event).text);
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
        return g_strdup_printf("%s, but %s and %s %s, so both need %s scope", both,
                               lit_thread_name(g->test, threads[0]).text, lit_thread_name(g->test, threads[1]).text,
                               apart[distance], lit_scopes[distance].word);
    if (scopes[0] == scopes[1] || (snapshot->model->follows_version && snapshot->x.version == LIT_CL_3_1))
        return g_strdup_printf("%s, but the memory that they act on does not reach from %s to %s", both,
                               lit_thread_name(g->test, threads[0]).text, lit_thread_name(g->test, threads[1]).text);
    return g_strdup_printf("%s; each is wide enough, but %s the two must be the same", both,
                           snapshot->model->follows_version ? "before OpenCL 3.1" : "in this model");
}

static void append_scopes(GString *out, const LitSnapshot *witness, int a, const char *noun_of_a, int b,
                          const char *noun_of_b)
{
    const LitGraph *g = witness->g;
    g_autofree char *first = g_strdup_printf("the %s at %s", noun_of_a, line_of(g, a).text);
    g_autofree char *second = g_strdup_printf("the %s at %s", noun_of_b, line_of(g, b).text);
    g_autofree char *text = lit_scopes_text(witness, a, first, b, second);
    g_string_append(out, text);
}

static void append_flag(GString *out, const LitGraph *g, const LitMissingLink *link, const char *fault)
{
    g_autofree char *flag = lit_cell_name(g->test, g->events[link->write].cell);
    g_string_append_printf(out, "the flag %s, stored at %s and loaded at %s, %s", flag, line_of(g, link->write).text,
                           line_of(g, link->read).text, fault);
}

static void append_gap(GString *out, const LitSnapshot *witness, int a, int b)
{
    static const char *const causes[] = {
        [LIT_GAP_NO_ORDER] = "has no release and no acquire",
        [LIT_GAP_NO_RELEASE] = "has no release, on that store or on a fence before it",
        [LIT_GAP_NO_ACQUIRE] = "has no acquire, on that load or on a fence after it",
        [LIT_GAP_SCOPE] = "has a release and an acquire whose scopes are not inclusive: ",
        [LIT_GAP_REGION] = "does not cover this address space; check the fence flags",
    };
    const LitExecution *x = &witness->x;
    const LitGraph *g = x->g;
    LitMissingLink link = {.gap = LIT_GAP_NO_LINK};
    find_nearest_link(x, a, b, &link);
    find_nearest_link(x, b, a, &link);
    if (lit_relates(g->thd, a, b))
        g_string_append(out, "they are operands of one expression, which C evaluates in no set order");
    else if (link.gap == LIT_GAP_BARRIER)
        g_string_append_printf(out, "the barrier at %s lies between them, but lacks the flag %s",
                               line_of(g, link.release).text, lit_spaces[lit_space_of(g, a)].fence_flag);
    else if (link.gap == LIT_GAP_BARRIER_SCOPE)
        g_string_append_printf(out, "the barrier at %s lies between them, but its %s scope does not hold both threads",
                               line_of(g, link.release).text,
                               lit_scopes[lit_graph_written_scope(g, link.release)].word);
    else if (link.gap == LIT_GAP_NO_LINK)
        g_string_append(out, "both can run with no barrier or chain of releases and acquires between them");
    else
        append_flag(out, g, &link, causes[link.gap]);
    if (link.gap == LIT_GAP_SCOPE && !lit_relates(g->thd, a, b))
        append_scopes(out, witness, link.release, "release", link.acquire, "acquire");
}

static LitRaceReport report_index(const LitSnapshot *witness)
{
    const LitGraph *g = witness->g;
    int t = 0;
    while (!g->paths[t]->stray_address)
        t++;
    const LitNode *address = g->paths[t]->stray_address;
    const LitLocation *location = &g->test->locations[address->index];
    g_autofree char *first = lit_cell_name(g->test, location->first_cell);
    g_autofree char *last = lit_cell_name(g->test, location->first_cell + location->length - 1);
    g_autofree char *stray = lit_stray_name(g->test, address->index, witness->stray_index[t]);
    LitName who = lit_thread_name(g->test, t);
    LitName line = lit_line_name(g->test->source, address->pos);
    char *text = stray ? g_strdup_printf("%s accesses %s at %s, but there is only %s%s%s", who.text, stray, line.text,
                                         first, location->length > 1 ? " to " : "", location->length > 1 ? last : "")
                       : g_strdup_printf("%s accesses memory outside %.*s at %s", who.text, (int)strcspn(first, "."),
                                         first, line.text);
    return (LitRaceReport){text, {address}, {t}};
}

/* The next entry of the thread, from `event` on, to a barrier that joins threads this far apart; or -1. */
static int next_barrier(const LitGraph *g, int thread, int event, LitScope distance)
{
    for (int e = event; e < g->first_event[thread + 1]; e++)
        if (lit_node_does(g->events[e].node, LIT_BARRIER) && set_has(g->releases, e) &&
            g->events[e].node->builtin->scope >= distance)
            return e;
    return -1;
}

/* "the barrier at line 3", and the call that led there if two could be confused. */
static char *barrier_name(const LitGraph *g, int entry, int other)
{
    const LitPlace *place = lit_place_at(g->test->source, g->events[entry].node->pos);
    gboolean is_ambiguous = other >= 0 && place->caller && g_str_equal(place->name, line_of(g, other).text);
    return g_strdup_printf("the barrier at %s%s%s", place->name, is_ambiguous ? " by way of " : "",
                           is_ambiguous ? place->caller->name : "");
}

static LitRaceReport report_mismatch(const LitGraph *g, int entry, int b, int partner)
{
    int a = g->events[entry].thread;
    const LitNode *mine = g->events[entry].node;
    const LitNode *theirs = partner < 0 ? NULL : g->events[partner].node;
    g_autofree char *first = barrier_name(g, entry, partner);
    g_autofree char *second = theirs ? barrier_name(g, partner, entry) : NULL;
    const char *instead = !theirs                       ? "ends without it"
                          : !g_str_equal(first, second) ? "reaches "
                          : g_strcmp0(mine->label, theirs->label) == 0
                              ? "gives it other flags or another scope"
                              : "reaches it in another round, or by another way";
    char *text =
        g_strdup_printf("%s reaches %s, but %s %s%s", lit_thread_name(g->test, a).text, first,
                        lit_thread_name(g->test, b).text, instead, theirs && !g_str_equal(first, second) ? second : "");
    return (LitRaceReport){text, {mine, theirs}, {a, b}};
}

/* The first place at which two threads part. */
static LitRaceReport report_barrier(const LitGraph *g)
{
    for (int a = 0; a < g->test->n_threads; a++) {
        for (int b = 0; b < g->test->n_threads; b++) {
            LitScope distance = lit_threads_distance(g->test, a, b);
            int partner = next_barrier(g, b, g->first_event[b], distance);
            for (int entry = g->first_event[a]; (entry = next_barrier(g, a, entry, distance)) >= 0; entry++) {
                if (partner < 0 || !lit_barriers_match(g->events[entry].node, g->events[partner].node))
                    return report_mismatch(g, entry, b, partner);
                partner = next_barrier(g, b, partner + 1, distance);
            }
        }
    }
    g_assert_not_reached();
}

static LitRaceReport report_pair(const LitSnapshot *witness, const LitRace *race)
{
    const LitGraph *g = witness->g;
    int earlier = MIN(race->events[0], race->events[1]);
    int later = MAX(race->events[0], race->events[1]);
    g_autofree char *cell = lit_cell_name(g->test, g->events[earlier].cell);
    g_autoptr(GString) out = g_string_new(NULL);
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
    return (LitRaceReport){lit_in_authors_words(g->test, out->str),
                           {g->events[earlier].node, g->events[later].node},
                           {g->events[earlier].thread, g->events[later].thread}};
}

LitRaceReport lit_race_report(const LitAnalysis *analysis)
{
    const LitRace *race = &analysis->race;
    const LitSource *source = analysis->test->source;
    /* In a test, unlike a kernel, the line says which thread it is. */
    if (race->node && !source->author)
        return (LitRaceReport){g_strdup_printf(race->kind == LIT_RACE_INDEX
                                                   ? "the index at %s can lie outside its array"
                                                   : "the barrier at %s is not run alike by every thread of its group",
                                               lit_line_name(source, race->node->pos).text),
                               {race->node},
                               {-1}};
    g_autoptr(LitSnapshot) witness = lit_witness_of_race(analysis, NULL);
    return race->kind == LIT_RACE_INDEX     ? report_index(witness)
           : race->kind == LIT_RACE_BARRIER ? report_barrier(witness->g)
                                            : report_pair(witness, race);
}

char *lit_race_text(const LitAnalysis *analysis)
{
    return lit_analysis_is_racy(analysis) ? lit_race_report(analysis).text : NULL;
}
