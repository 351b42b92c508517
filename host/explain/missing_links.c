/* The missing links, in sentences. */
#include "explain/scene.h"

#include "explain/race_text.h"

static const char *const gap_keys[LIT_GAPS] = {
    [LIT_GAP_SCOPE] = "scope",
    [LIT_GAP_REGION] = "fence-flag",
    [LIT_GAP_BARRIER_SCOPE] = "scope",
    [LIT_GAP_BARRIER] = "barrier-flag",
    [LIT_GAP_UNJOINED] = "unjoined",
    [LIT_GAP_NO_SEQ_CST] = "no-seq-cst",
    [LIT_GAP_SEQ_CST_SCOPE] = "scope",
    [LIT_GAP_SEQ_CST_REGION] = "fence-flag",
    [LIT_GAP_SEQ_CST_DETOUR] = "no-seq-cst",
    [LIT_GAP_SEQ_CST_END] = "no-seq-cst",
    [LIT_GAP_SEQ_CST_RULE] = "seq-cst-rule",
};

static void lacks(LitSceneBuilder *s, const char *key)
{
    if (key && !g_ptr_array_find_with_equal_func(s->scene->missing, key, g_str_equal, NULL))
        g_ptr_array_add(s->scene->missing, (gpointer)key);
}

const char *lit_scope_mismatch(LitSceneBuilder *s, int a, int b)
{
    g_autofree char *text = lit_scopes_text(s->snapshot, a, lit_full_name_of(s, a), b, lit_full_name_of(s, b));
    return lit_phrase(s, "%s", text);
}

static const char *lines_of(LitSceneBuilder *s, int a, int b)
{
    const LitStoryEvent *first = lit_event_of(s, a);
    const LitStoryEvent *second = lit_event_of(s, b);
    return first->place ? lit_phrase(s, "%s and %s", first->where, second->where)
                        : lit_phrase(s, "lines %d and %d", first->line, second->line);
}

/* What looks like the missing release or acquire of `access`, and is not. */
static void explain_near_miss(LitSceneBuilder *s, const LitMissingLink *link, gboolean of_release)
{
    const LitGraph *g = s->g;
    int access = of_release ? link->write : link->read;
    int from = of_release ? link->first : link->read;
    int to = of_release ? link->write : link->second;
    LitSet able = of_release ? g->releases : g->acquires;
    LitSet between = set_and(lit_after(g->sb, from), lit_before(g->sb, to));
    SET_EACH (fence, set_and(g->fences, between)) {
        int threads[] = {g->events[link->write].thread, g->events[link->read].thread};
        if (lit_is_barrier(s, fence))
            lit_say(s, "%s cannot serve as %s: its %s scope does not hold both %s and %s.", lit_name_of(s, fence),
                    of_release ? "this release" : "this acquire", lit_scopes[lit_graph_written_scope(g, fence)].word,
                    lit_who(s, threads[0]), lit_who(s, threads[1]));
        else
            lit_say(s, "%s is in the right place, but is no %s.", lit_full_name_of(s, fence),
                    of_release ? "release" : "acquire");
        return;
    }
    SET_EACH (other, set_and(able, between)) {
        lit_say(s, "%s does not help: %s on an access counts only for %s.", lit_full_name_of(s, other),
                of_release ? "a release" : "an acquire",
                !of_release ? "the write that this very access reads"
                : lit_relates(g->loc, other, access)
                    ? "a read of that write, or of its release sequence, which does not "
                      "take in the later store here"
                    : "a thread that reads that location");
        return;
    }
    SET_EACH (fence, from == to ? set_none(g->arena) : set_and3(g->fences, able, lit_after(g->thd, access))) {
        if (lit_is_barrier(s, fence))
            continue;
        /* One that works both ways may be needed where it is. */
        if (set_has(set_and(g->releases, g->acquires), fence))
            lit_say(s, "%s cannot serve as %s from where it stands. That takes a fence between %s.",
                    lit_full_name_of(s, fence), of_release ? "this release" : "this acquire", lines_of(s, from, to));
        else
            lit_say(s, "%s is in the wrong place: it has to stand between %s.", lit_full_name_of(s, fence),
                    lines_of(s, from, to));
        return;
    }
}

static void explain_missing_order(LitSceneBuilder *s, const LitMissingLink *link)
{
    if (link->release < 0) {
        lacks(s, "no-release");
        lit_say(s, "The code needs a release. %s is not a release, and %s.", lit_full_name_of(s, link->write),
                link->first == link->write
                    ? "it would have to be"
                    : lit_phrase(s, "no release fence stands between it and %s", lit_name_of(s, link->first)));
        explain_near_miss(s, link, TRUE);
    }
    if (link->acquire < 0) {
        lacks(s, "no-acquire");
        lit_say(s, "The code needs an acquire. %s is not an acquire, and %s.", lit_full_name_of(s, link->read),
                link->second == link->read
                    ? "it would have to be"
                    : lit_phrase(s, "no acquire fence stands between it and %s", lit_name_of(s, link->second)));
        explain_near_miss(s, link, FALSE);
    }
}

static const char *flags_text(LitSceneBuilder *s, unsigned spaces)
{
    return spaces == 3 ? lit_phrase(s, "%s and %s", lit_spaces[LIT_GLOBAL].fence_flag, lit_spaces[LIT_LOCAL].fence_flag)
                       : lit_spaces[spaces >> 1].fence_flag;
}

static const char *whereabouts(LitSceneBuilder *s, int a, int b)
{
    const char *first = lit_spaces[lit_space_of(s->g, a)].name;
    if (lit_event_of(s, a)->spaces != lit_event_of(s, b)->spaces)
        return lit_phrase(s, "%s is in %s memory and %s in %s memory", lit_event_of(s, a)->location, first,
                          lit_event_of(s, b)->location, lit_spaces[lit_space_of(s->g, b)].name);
    if (lit_relates(s->g->loc, a, b))
        return lit_phrase(s, "%s is in %s memory", lit_event_of(s, a)->location, first);
    return lit_phrase(s, "%s and %s are in %s memory", lit_event_of(s, a)->location, lit_event_of(s, b)->location,
                      first);
}

static gboolean lacks_memory(LitSceneBuilder *s, const LitMissingLink *link, int data)
{
    unsigned needed = lit_event_of(s, data)->spaces | lit_event_of(s, link->write)->spaces;
    return (needed & ~(lit_event_of(s, link->release)->spaces & lit_event_of(s, link->acquire)->spaces)) != 0;
}

static void explain_wrong_memory(LitSceneBuilder *s, const LitMissingLink *link, int data)
{
    unsigned needed = lit_event_of(s, data)->spaces | lit_event_of(s, link->write)->spaces;
    lit_say(s, "The code orders the wrong memory. Global and local memory are ordered separately, and %s.",
            whereabouts(s, data, link->write));
    const int ends[] = {link->release, link->acquire};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        unsigned lacking = needed & ~lit_event_of(s, ends[i])->spaces;
        if (lacking && set_has(s->g->fences, ends[i]))
            lit_say(s, "%s lacks %s.", lit_full_name_of(s, ends[i]), flags_text(s, lacking));
        else if (lacking)
            lit_say(s, "%s orders only %s memory. It takes a fence with both flags to order the other too.",
                    lit_full_name_of(s, ends[i]), lit_spaces[lit_space_of(s->g, ends[i])].name);
    }
}

static void explain_unordered_stretch(LitSceneBuilder *s, const LitMissingLink *link)
{
    const char *pair = lit_phrase(s, "%s and %s", lit_full_name_of(s, link->first), lit_full_name_of(s, link->second));
    unsigned needed = lit_event_of(s, link->first)->spaces | lit_event_of(s, link->second)->spaces;
    gboolean has_fence = link->release >= 0;
    if (link->gap == LIT_GAP_NO_SEQ_CST)
        lit_say(s, "The code needs seq_cst. %s are not both seq_cst, and %s.", pair,
                has_fence ? lit_phrase(s, "%s between them is not seq_cst", lit_full_name_of(s, link->release))
                          : "no seq_cst fence stands between them");
    else if (has_fence && set_has(s->g->seq_cst, link->release))
        lit_say(s, "The code needs a fence flag. %s lacks %s, and %s.", lit_full_name_of(s, link->release),
                flags_text(s, needed & ~lit_event_of(s, link->release)->spaces),
                whereabouts(s, link->first, link->second));
    else
        lit_say(
            s,
            "The code needs an order across the two memories. Even seq_cst does not keep %s in order, because %s. That "
            "takes a seq_cst fence with both flags between them.",
            pair, whereabouts(s, link->first, link->second));
}

static void explain_loose_rule(LitSceneBuilder *s)
{
    lit_say(s, "The code needs seq_cst throughout. The cycle passes through seq_cst operations, but where those mix "
               "with weaker "
               "ones, this model's rule does not turn every step into an order between them.");
    for (guint i = 0; s->reading->seq_cst != LIT_ORDER_PARTIAL && i < s->scene->cycle_length; i++) {
        const LitStoryEdge *edge = &g_array_index(s->scene->edges, LitStoryEdge, i);
        int source = s->snapshot->source[edge->from];
        if (edge->kind == LIT_EDGE_MISSES && set_has(s->g->seq_cst, edge->from) &&
            !set_has(set_or(s->g->seq_cst, s->g->initial), source))
            lit_say(s,
                    "%s takes its value from %s, which is not seq_cst. Such a load need not come before every store "
                    "that it misses.",
                    lit_full_name_of(s, edge->from), lit_full_name_of(s, source));
    }
}

static void explain_missing_link(LitSceneBuilder *s, const LitMissingLink *link, int data)
{
    lacks(s, gap_keys[link->gap]);
    switch (link->gap) {
    case LIT_GAP_SCOPE:
    case LIT_GAP_SEQ_CST_SCOPE:
        lit_say(s, "The code needs inclusive scopes. %s.", lit_scope_mismatch(s, link->release, link->acquire));
        if (link->gap == LIT_GAP_SCOPE && lacks_memory(s, link, data)) {
            lacks(s, gap_keys[LIT_GAP_REGION]);
            explain_wrong_memory(s, link, data);
        }
        break;
    case LIT_GAP_REGION:
        explain_wrong_memory(s, link, data);
        break;
    case LIT_GAP_BARRIER:
        lit_say(s, "The code needs a barrier flag. %s makes the threads wait, but lacks %s, and %s.",
                lit_name_of(s, link->release), flags_text(s, lit_event_of(s, data)->spaces),
                whereabouts(s, data, data));
        break;
    case LIT_GAP_BARRIER_SCOPE:
        lit_say(
            s,
            "The code needs a wider scope. %s makes the threads wait, but has %s scope, and %s and %s are in different "
            "sub-groups. For global memory it needs work-group scope.",
            lit_name_of(s, link->release), lit_scopes[lit_graph_written_scope(s->g, link->release)].word,
            lit_who(s, lit_event_of(s, link->release)->thread), lit_who(s, lit_event_of(s, link->acquire)->thread));
        break;
    case LIT_GAP_UNJOINED:
        lit_say(s,
                "The code needs one unbroken chain. Each link holds, but they do not join up. A thread that passes the "
                "order "
                "on must acquire first and release afterwards%s.",
                s->reading->has_regions
                    ? lit_phrase(s, ", both for %s memory", lit_spaces[lit_space_of(s->g, data)].name)
                    : "");
        break;
    case LIT_GAP_SEQ_CST_END:
        lit_say(s,
                "The code needs seq_cst. %s is not seq_cst, and no seq_cst fence on the cycle stands %s it in its own "
                "thread.",
                lit_full_name_of(s, link->read), link->read == link->first ? "after" : "before");
        break;
    case LIT_GAP_SEQ_CST_DETOUR:
        lit_say(s,
                "The code needs seq_cst on %s. The cycle passes through that store, and as it stands, it has no place "
                "in the "
                "order of the seq_cst operations.%s",
                lit_full_name_of(s, link->first),
                s->reading->seq_cst == LIT_ORDER_PARTIAL
                    ? ""
                    : " In this model, fences in the threads that read it do not make up for that.");
        break;
    case LIT_GAP_SEQ_CST_RULE:
        explain_loose_rule(s);
        break;
    case LIT_GAP_NO_SEQ_CST:
    case LIT_GAP_SEQ_CST_REGION:
        explain_unordered_stretch(s, link);
        break;
    default:
        explain_missing_order(s, link);
    }
}

void lit_explain_missing_links(LitSceneBuilder *s, const LitDiagnosis *diagnosis)
{
    int data = g_array_index(diagnosis->steps, LitStep, 0).from;
    for (guint f = 0; f < diagnosis->links->len; f++) {
        const LitMissingLink *link = &g_array_index(diagnosis->links, LitMissingLink, f);
        explain_missing_link(s, link, data);
        int from = link->release >= 0 ? link->release : link->write;
        int to = link->acquire >= 0 ? link->acquire : link->read;
        /* Where the link would run along a step that is drawn already, one arrow says enough. */
        if (link->write >= 0 && (from != link->write || s->snapshot->source[to] != from))
            lit_draw(s, LIT_EDGE_MISSING, from, to, TRUE);
    }
}

void lit_explain_idle_fences(LitSceneBuilder *s)
{
    const LitGraph *g = s->g;
    SET_EACH (fence, set_and(g->fences, set_or(g->releases, g->acquires))) {
        LitSet after = set_and(lit_after(g->sb, fence), g->atomics);
        LitSet before = set_and(lit_before(g->sb, fence), g->atomics);
        gboolean releases = set_has(g->releases, fence);
        gboolean acquires = set_has(g->acquires, fence);
        if (lit_is_barrier(s, fence) || (releases && set_meets(after, g->writes)) ||
            (acquires && set_meets(before, g->reads)) ||
            (set_has(g->seq_cst, fence) && set_any(after) && set_any(before)))
            continue;
        gboolean is_first = !g_ptr_array_find_with_equal_func(s->scene->missing, "no-carrier", g_str_equal, NULL);
        lacks(s, "no-carrier");
        lit_say(s, "%s has no atomic to borrow a location from: there is %s%s%s.%s", lit_full_name_of(s, fence),
                releases ? "no atomic store after it" : "", releases && acquires ? " and " : "",
                acquires ? "no atomic load before it" : "",
                is_first ? " A fence has no location, so it synchronises only through an atomic store that another "
                           "thread's atomic load reads."
                         : "");
    }
}
