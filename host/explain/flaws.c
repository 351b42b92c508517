/* The missing links, in sentences. */
#include "explain/teller.h"

static const char *const gap_keys[LIT_GAPS] = {
    [LIT_GAP_SCOPE] = "scope",
    [LIT_GAP_REGION] = "fence-flag",
    [LIT_GAP_BARRIER] = "barrier-flag",
    [LIT_GAP_UNJOINED] = "unjoined",
    [LIT_GAP_NO_SEQ_CST] = "no-seq-cst",
    [LIT_GAP_SEQ_CST_SCOPE] = "scope",
    [LIT_GAP_SEQ_CST_REGION] = "fence-flag",
    [LIT_GAP_SEQ_CST_DETOUR] = "no-seq-cst",
    [LIT_GAP_SEQ_CST_END] = "no-seq-cst",
    [LIT_GAP_SEQ_CST_RULE] = "seq-cst-rule",
};

static void lacks(Teller *t, const char *key)
{
    if (key && !g_ptr_array_find_with_equal_func(t->scene->missing, key, g_str_equal, NULL))
        g_ptr_array_add(t->scene->missing, (gpointer)key);
}

const char *scope_trouble(Teller *t, int a, int b)
{
    static const char *const apart[LIT_SCOPES] = {
        [LIT_SUB_GROUP] = "are different work-items",
        [LIT_WORK_GROUP] = "are in different sub-groups",
        [LIT_DEVICE] = "are in different work-groups",
        [LIT_ALL_DEVICES] = "are not on one device",
    };
    int threads[] = {event_of(t, a)->thread, event_of(t, b)->thread};
    LitScope distance = lit_threads_distance(t->g->test, threads[0], threads[1]);
    LitScope scopes[] = {lit_graph_written_scope(t->g, a), lit_graph_written_scope(t->g, b)};
    const char *both =
        scopes[0] == scopes[1]
            ? phrase(t, "%s and %s have %s scope", full_name_of(t, a), full_name_of(t, b), lit_scopes[scopes[0]].word)
            : phrase(t, "%s has %s scope and %s has %s scope", full_name_of(t, a), lit_scopes[scopes[0]].word,
                     full_name_of(t, b), lit_scopes[scopes[1]].word);
    if (MIN(scopes[0], scopes[1]) < distance)
        return phrase(t, "%s, but P%d and P%d %s, so both need %s scope", both, threads[0], threads[1], apart[distance],
                      lit_scopes[distance].word);
    if (scopes[0] == scopes[1] || (t->specimen->model->follows_version && t->specimen->x.version == LIT_CL_3_1))
        return phrase(t, "%s, but the memory that they act on does not reach from P%d to P%d", both, threads[0],
                      threads[1]);
    return phrase(t, "%s. Each is wide enough, but %s the two must be the same", both,
                  t->specimen->model->follows_version ? "before OpenCL 3.1" : "in this model");
}

/* What looks like the missing release or acquire of `access`, and is not. */
static void tell_near_miss(Teller *t, const LitFlaw *flaw, gboolean of_release)
{
    const LitGraph *g = t->g;
    int access = of_release ? flaw->write : flaw->read;
    int from = of_release ? flaw->first : flaw->read;
    int to = of_release ? flaw->write : flaw->second;
    LitSet able = of_release ? g->releases : g->acquires;
    LitSet between = g->sb->to[from] & g->events[to].before;
    SET_EACH (fence, g->fences & between) {
        say(t, "%s is in the right place, but is no %s.", full_name_of(t, fence), of_release ? "release" : "acquire");
        return;
    }
    SET_EACH (other, able & between) {
        say(t, "%s does not help: %s on an access counts only for %s.", full_name_of(t, other),
            of_release ? "a release" : "an acquire",
            !of_release                          ? "the write that this very access reads"
            : set_has(g->loc->to[other], access) ? "a read of that write, or of its release sequence, which does not "
                                                   "take in the later store here"
                                                 : "a thread that reads that location");
        return;
    }
    SET_EACH (fence, from == to ? LIT_NOTHING : g->fences & able & g->thd->to[access]) {
        if (is_barrier(t, fence))
            continue;
        /* One that works both ways may be needed where it is. */
        if (set_has(g->releases & g->acquires, fence))
            say(t, "%s cannot serve as %s from where it stands. That takes a fence between lines %d and %d.",
                full_name_of(t, fence), of_release ? "this release" : "this acquire", event_of(t, from)->line,
                event_of(t, to)->line);
        else
            say(t, "%s is in the wrong place: it has to stand between lines %d and %d.", full_name_of(t, fence),
                event_of(t, from)->line, event_of(t, to)->line);
        return;
    }
}

static void tell_missing_order(Teller *t, const LitFlaw *flaw)
{
    if (flaw->release < 0) {
        lacks(t, "no-release");
        say(t, "Missing: a release. %s is not one, and %s.", full_name_of(t, flaw->write),
            flaw->first == flaw->write
                ? "it would have to be"
                : phrase(t, "no release fence stands between it and %s", name_of(t, flaw->first)));
        tell_near_miss(t, flaw, TRUE);
    }
    if (flaw->acquire < 0) {
        lacks(t, "no-acquire");
        say(t, "Missing: an acquire. %s is not one, and %s.", full_name_of(t, flaw->read),
            flaw->second == flaw->read
                ? "it would have to be"
                : phrase(t, "no acquire fence stands between it and %s", name_of(t, flaw->second)));
        tell_near_miss(t, flaw, FALSE);
    }
}

static const char *flags_text(Teller *t, unsigned spaces)
{
    return spaces == 3 ? phrase(t, "%s and %s", lit_spaces[LIT_GLOBAL].fence_flag, lit_spaces[LIT_LOCAL].fence_flag)
                       : lit_spaces[spaces >> 1].fence_flag;
}

static const char *whereabouts(Teller *t, int a, int b)
{
    const char *first = lit_spaces[lit_space_of(t->g, a)].name;
    if (event_of(t, a)->spaces != event_of(t, b)->spaces)
        return phrase(t, "%s is in %s memory and %s in %s memory", event_of(t, a)->location, first,
                      event_of(t, b)->location, lit_spaces[lit_space_of(t->g, b)].name);
    if (set_has(t->g->loc->to[a], b))
        return phrase(t, "%s is in %s memory", event_of(t, a)->location, first);
    return phrase(t, "%s and %s are in %s memory", event_of(t, a)->location, event_of(t, b)->location, first);
}

static gboolean lacks_memory(Teller *t, const LitFlaw *flaw, int data)
{
    unsigned needed = event_of(t, data)->spaces | event_of(t, flaw->write)->spaces;
    return (needed & ~(event_of(t, flaw->release)->spaces & event_of(t, flaw->acquire)->spaces)) != 0;
}

static void tell_wrong_memory(Teller *t, const LitFlaw *flaw, int data)
{
    unsigned needed = event_of(t, data)->spaces | event_of(t, flaw->write)->spaces;
    say(t, "Missing: an order for the right memory. Global and local memory are ordered apart, and %s.",
        whereabouts(t, data, flaw->write));
    const int ends[] = {flaw->release, flaw->acquire};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        unsigned lacking = needed & ~event_of(t, ends[i])->spaces;
        if (lacking && set_has(t->g->fences, ends[i]))
            say(t, "%s lacks %s.", full_name_of(t, ends[i]), flags_text(t, lacking));
        else if (lacking)
            say(t, "%s orders only %s memory. It takes a fence with both flags to order the other too.",
                full_name_of(t, ends[i]), lit_spaces[lit_space_of(t->g, ends[i])].name);
    }
}

static void tell_unordered_stretch(Teller *t, const LitFlaw *flaw)
{
    const char *pair = phrase(t, "%s and %s", full_name_of(t, flaw->first), full_name_of(t, flaw->second));
    unsigned needed = event_of(t, flaw->first)->spaces | event_of(t, flaw->second)->spaces;
    gboolean has_fence = flaw->release >= 0;
    if (flaw->gap == LIT_GAP_NO_SEQ_CST)
        say(t, "Missing: seq_cst. %s are not both seq_cst, and %s.", pair,
            has_fence ? phrase(t, "%s between them is not seq_cst", full_name_of(t, flaw->release))
                      : "no seq_cst fence stands between them");
    else if (has_fence && set_has(t->g->seq_cst, flaw->release))
        say(t, "Missing: a fence flag. %s lacks %s, and %s.", full_name_of(t, flaw->release),
            flags_text(t, needed & ~event_of(t, flaw->release)->spaces), whereabouts(t, flaw->first, flaw->second));
    else
        say(t,
            "Missing: an order across the two memories. Even seq_cst does not keep %s in order, because %s. That "
            "takes a seq_cst fence with both flags between them.",
            pair, whereabouts(t, flaw->first, flaw->second));
}

static void tell_loose_rule(Teller *t)
{
    say(t, "Missing: seq_cst throughout. The cycle passes through seq_cst operations, but where those mix with weaker "
           "ones, this model's rule does not turn every step into an order between them.");
    for (guint i = 0; t->book->seq_cst != LIT_ORDER_PARTIAL && i < t->scene->cycle_length; i++) {
        const LitStoryEdge *edge = &g_array_index(t->scene->edges, LitStoryEdge, i);
        int source = t->specimen->source[edge->from];
        if (edge->kind == LIT_EDGE_MISSES && set_has(t->g->seq_cst, edge->from) &&
            !set_has(t->g->seq_cst | t->g->initial, source))
            say(t,
                "%s takes its value from %s, which is not seq_cst. Such a load need not come before every store "
                "that it misses.",
                full_name_of(t, edge->from), full_name_of(t, source));
    }
}

static void tell_flaw(Teller *t, const LitFlaw *flaw, int data)
{
    lacks(t, gap_keys[flaw->gap]);
    switch (flaw->gap) {
    case LIT_GAP_SCOPE:
    case LIT_GAP_SEQ_CST_SCOPE:
        say(t, "Missing: scopes that include each other. %s.", scope_trouble(t, flaw->release, flaw->acquire));
        if (flaw->gap == LIT_GAP_SCOPE && lacks_memory(t, flaw, data)) {
            lacks(t, gap_keys[LIT_GAP_REGION]);
            tell_wrong_memory(t, flaw, data);
        }
        break;
    case LIT_GAP_REGION:
        tell_wrong_memory(t, flaw, data);
        break;
    case LIT_GAP_BARRIER:
        say(t, "Missing: a barrier flag. %s makes the threads wait, but lacks %s, and %s.", name_of(t, flaw->release),
            flags_text(t, event_of(t, data)->spaces), whereabouts(t, data, data));
        break;
    case LIT_GAP_UNJOINED:
        say(t,
            "Missing: one unbroken chain. Each link holds, but they do not join up. A thread that passes the order "
            "on must acquire first and release afterwards%s.",
            t->book->has_regions ? phrase(t, ", both for %s memory", lit_spaces[lit_space_of(t->g, data)].name) : "");
        break;
    case LIT_GAP_SEQ_CST_END:
        say(t, "Missing: seq_cst. %s is not seq_cst, and no seq_cst fence on the cycle stands %s it in its own thread.",
            full_name_of(t, flaw->read), flaw->read == flaw->first ? "after" : "before");
        break;
    case LIT_GAP_SEQ_CST_DETOUR:
        say(t,
            "Missing: seq_cst on %s. The cycle passes through that store, and as it stands, it has no place in the "
            "order of the seq_cst operations.%s",
            full_name_of(t, flaw->first),
            t->book->seq_cst == LIT_ORDER_PARTIAL
                ? ""
                : " In this model, fences in the threads that read it do not make up for that.");
        break;
    case LIT_GAP_SEQ_CST_RULE:
        tell_loose_rule(t);
        break;
    case LIT_GAP_NO_SEQ_CST:
    case LIT_GAP_SEQ_CST_REGION:
        tell_unordered_stretch(t, flaw);
        break;
    default:
        tell_missing_order(t, flaw);
    }
}

void tell_flaws(Teller *t, const LitDiagnosis *diagnosis)
{
    int data = g_array_index(diagnosis->steps, LitStep, 0).from;
    for (guint f = 0; f < diagnosis->flaws->len; f++) {
        const LitFlaw *flaw = &g_array_index(diagnosis->flaws, LitFlaw, f);
        tell_flaw(t, flaw, data);
        int from = flaw->release >= 0 ? flaw->release : flaw->write;
        int to = flaw->acquire >= 0 ? flaw->acquire : flaw->read;
        /* Where the link would run along a step that is drawn already, one arrow says enough. */
        if (flaw->write >= 0 && (from != flaw->write || t->specimen->source[to] != from))
            draw(t, LIT_EDGE_MISSING, from, to, TRUE);
    }
}

void tell_idle_fences(Teller *t)
{
    const LitGraph *g = t->g;
    SET_EACH (fence, g->fences & (g->releases | g->acquires)) {
        LitSet after = g->sb->to[fence] & g->atomics;
        LitSet before = g->events[fence].before & g->atomics;
        gboolean releases = set_has(g->releases, fence);
        gboolean acquires = set_has(g->acquires, fence);
        if (is_barrier(t, fence) || (releases && set_any(after & g->writes)) ||
            (acquires && set_any(before & g->reads)) ||
            (set_has(g->seq_cst, fence) && set_any(after) && set_any(before)))
            continue;
        gboolean is_first = !g_ptr_array_find_with_equal_func(t->scene->missing, "no-carrier", g_str_equal, NULL);
        lacks(t, "no-carrier");
        say(t, "%s has no atomic to carry it: there is %s%s%s.%s", full_name_of(t, fence),
            releases ? "no atomic store after it" : "", releases && acquires ? " and " : "",
            acquires ? "no atomic load before it" : "",
            is_first ? " A fence has no location, so it synchronises only through an atomic store that another "
                       "thread's atomic load reads."
                     : "");
    }
}
