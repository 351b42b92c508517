/* Why seq_cst does not forbid a cycle that releases and acquires cannot. */
#include "explain/cause/flaw_view.h"

/* A part of a cycle that program order, barriers and working links already put in order. */
typedef struct {
    LitFlaw flaw; /* LIT_GAP_NO_LINK if seq_cst covers it; `release` and `acquire` then stand for its two ends */
    guint next;   /* the step after it */
} Stretch;

static LitFlaw stretch_flaw(const View *v, int first, int second)
{
    const LitGraph *g = v->x->g;
    Rel order = rel_transitive(rel_or(v->x->hb, rel_or(g->sb, g->bar)));
    LitSet between = order->to[first] & rel_inverse(order)->to[second] & g->fences;
    LitSet covering = v->ordering.region[region_for(v, lit_space_of(g, first))] &
                      v->ordering.region[region_for(v, lit_space_of(g, second))];
    LitSet fences = between & g->seq_cst;
    LitFlaw flaw = {LIT_GAP_NO_LINK, first, second, -1, -1, first, second};
    gboolean are_seq_cst = set_has(g->seq_cst, first) && set_has(g->seq_cst, second);
    if (are_seq_cst && set_has(covering, first) && set_has(covering, second))
        return flaw;
    flaw.release = flaw.acquire = any_of(set_any(fences & covering) ? fences & covering
                                         : set_any(fences)          ? fences
                                                                    : between);
    SET_EACH (last, fences & covering & g->events[second].before)
        flaw.acquire = last;
    if (!set_any(fences & covering))
        flaw.gap = are_seq_cst || set_any(fences) ? LIT_GAP_SEQ_CST_REGION : LIT_GAP_NO_SEQ_CST;

    /* Only RC11 lets a fence stand for another thread's access. */
    for (int end = 0; end < 2 && flaw.gap == LIT_GAP_NO_LINK && v->book->seq_cst != LIT_ORDER_PARTIAL; end++) {
        int access = end ? second : first;
        if (!set_any((set_of(access) & g->seq_cst) | (fences & g->thd->to[access])))
            flaw = (LitFlaw){LIT_GAP_SEQ_CST_END, first, second, -1, access, -1, -1};
    }
    return flaw;
}

static GArray *find_stretches(const View *v, const GArray *cycle)
{
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (guint i = 0; i < cycle->len; i++) {
        if (lit_step_communicates(STEP(cycle, i)))
            continue;
        int first = STEP(cycle, i)->from;
        for (guint next = i + 1; next < cycle->len; i = next++) {
            if (!lit_step_communicates(STEP(cycle, next)))
                continue;
            if (STEP(cycle, next)->kind != LIT_STEP_READS_FROM)
                break;
            LitFlaw link = lit_link_at(v, cycle, cycle->len, &next);
            if (next + 1 == cycle->len || lit_step_communicates(STEP(cycle, next + 1)) ||
                !lit_link_holds(v, lit_space_of(v->x->g, first), &link))
                break;
        }
        Stretch stretch = {stretch_flaw(v, first, STEP(cycle, i)->to), i + 1};
        g_array_append_val(stretches, stretch);
    }
    return stretches;
}

static void add_stretch_flaw(GArray *flaws, const View *v, LitFlaw flaw)
{
    if (flaw.gap == LIT_GAP_NO_LINK && v->book->has_regions &&
        !set_has(v->x->incl[lit_space_of(v->x->g, flaw.first)]->to[flaw.release], flaw.acquire))
        flaw.gap = LIT_GAP_SEQ_CST_SCOPE;
    if (flaw.gap != LIT_GAP_NO_LINK)
        add_flaw(flaws, flaw);
}

/* What keeps seq_cst from ordering one stretch before the next. */
static void add_joint_flaws(GArray *flaws, const View *v, const GArray *cycle, const Stretch *one, const LitFlaw *next)
{
    const LitGraph *g = v->x->g;
    gboolean are_covered = one->flaw.gap == LIT_GAP_NO_LINK && next->gap == LIT_GAP_NO_LINK;
    int from = one->flaw.acquire;
    if (are_covered && v->book->has_regions &&
        !set_has(v->x->incl[lit_space_of(g, next->first)]->to[from], next->release))
        add_flaw(flaws, (LitFlaw){LIT_GAP_SEQ_CST_SCOPE, one->flaw.second, next->first, -1, -1, from, next->release});

    const LitStep *step = STEP(cycle, one->next);
    gboolean may_be_fences = (one->flaw.gap != LIT_GAP_NO_LINK || set_has(g->fences, from)) &&
                             (next->gap != LIT_GAP_NO_LINK || set_has(g->fences, next->release));
    if (step->kind != LIT_STEP_READS_FROM && step->to != next->first && !set_has(g->seq_cst, step->to) &&
        !(v->book->seq_cst == LIT_ORDER_PARTIAL && may_be_fences))
        add_flaw(flaws, (LitFlaw){LIT_GAP_SEQ_CST_DETOUR, step->to, next->first, -1, -1, -1, -1});
}

/* Starts at the earliest event that follows a store that is missed or overwritten, so that no link is cut in two. */
static void turn_to_break(GArray *cycle)
{
    guint best = 0;
    int earliest = G_MAXINT;
    gboolean follows_break = FALSE;
    for (guint i = 0; i < 2 * cycle->len; i++) {
        const LitStep *step = STEP(cycle, i % cycle->len);
        if (follows_break && !lit_step_communicates(step) && step->from < earliest) {
            best = i % cycle->len;
            earliest = step->from;
        }
        follows_break = lit_step_communicates(step) && (follows_break || step->kind != LIT_STEP_READS_FROM);
    }
    lit_cycle_rotate(cycle, best);
}

GArray *lit_seq_cst_flaws(const View *v, GArray *cycle)
{
    turn_to_break(cycle);
    GArray *flaws = g_array_new(FALSE, FALSE, sizeof(LitFlaw));
    g_autoptr(GArray) stretches = find_stretches(v, cycle);
    const Stretch *all = &g_array_index(stretches, Stretch, 0);
    for (guint i = 0; i < stretches->len; i++)
        add_stretch_flaw(flaws, v, all[i].flaw);
    for (guint i = 0; i < stretches->len; i++)
        add_joint_flaws(flaws, v, cycle, &all[i], &all[(i + 1) % stretches->len].flaw);
    if (!flaws->len)
        add_flaw(flaws, (LitFlaw){LIT_GAP_SEQ_CST_RULE, -1, -1, -1, -1, -1, -1});
    return flaws;
}
