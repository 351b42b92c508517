/* From a choice of steps to each site's grade, and from there to changes in the text. */
#include "advise/lattice.h"

static const unsigned order_grades[LIT_ORDERS] = {
    [LIT_ACQUIRE] = LIT_GRADE_ACQUIRE,
    [LIT_RELEASE] = LIT_GRADE_RELEASE,
    [LIT_ACQ_REL] = LIT_GRADE_ACQUIRE | LIT_GRADE_RELEASE,
    [LIT_SEQ_CST] = LIT_GRADE_ORDER,
};

unsigned lit_grade_of_scope(LitScope scope)
{
    return (scope >= LIT_WORK_GROUP ? LIT_GRADE_WORK_GROUP : 0) | (scope >= LIT_DEVICE ? LIT_GRADE_DEVICE : 0) |
           (scope >= LIT_ALL_DEVICES ? LIT_GRADE_ALL_DEVICES : 0);
}

unsigned lit_grade_as_written(const LitNode *call)
{
    if (call->builtin->traits & LIT_IS_PLAIN)
        return 0;
    unsigned order = order_grades[call->order];
    order &= lit_node_does(call, LIT_LOAD)    ? ~LIT_GRADE_RELEASE
             : lit_node_does(call, LIT_STORE) ? ~LIT_GRADE_ACQUIRE
                                              : ~0;
    unsigned failure = call->failure_order == LIT_SEQ_CST   ? LIT_GRADE_FAILURE
                       : call->failure_order == LIT_ACQUIRE ? LIT_GRADE_FAILURE_ACQUIRE
                                                            : 0;
    return order | failure | lit_grade_of_scope(call->scope) |
           (call->address ? LIT_GRADE_ATOMIC : call->flags * LIT_GRADE_GLOBAL);
}

static LitStrength strength_of(unsigned grade)
{
    LitStrength strength = {.scope = LIT_SUB_GROUP + __builtin_popcount(grade & LIT_GRADE_SCOPE),
                            .flags = (grade & LIT_GRADE_FLAGS) / LIT_GRADE_GLOBAL};
    for (LitOrder order = LIT_RELAXED; order < LIT_SEQ_CST; order++)
        strength.order = order_grades[order] == (grade & LIT_GRADE_ORDER) ? order : strength.order;
    if (grade & LIT_GRADE_SEQ_CST)
        strength.order = LIT_SEQ_CST;
    if (grade & LIT_GRADE_FAILURE)
        strength.failure_order = grade & LIT_GRADE_FAILURE_SEQ_CST ? LIT_SEQ_CST : LIT_ACQUIRE;
    return strength;
}

static gboolean is_access(const LitSite *site)
{
    return !lit_site_is_new(site) && site->change.node->address;
}

static unsigned chosen_grade(const LitLattice *lattice, guint site, const LitSteps *choice)
{
    const LitSite *leader = LIT_SITE(lattice, LIT_SITE(lattice, site)->leader);
    unsigned grade = leader->floor;
    for (guint step = leader->first_step; step < leader->end_step; step++)
        grade |= steps_have(choice, step) ? LIT_STEP(lattice, step)->grade : 0;
    return grade;
}

unsigned lit_lattice_grade(const LitLattice *lattice, guint site, const LitSteps *choice)
{
    unsigned grade = chosen_grade(lattice, site, choice);
    if (is_access(LIT_SITE(lattice, site)))
        return grade & LIT_GRADE_ATOMIC ? grade : 0;
    return grade & LIT_GRADE_ORDER && (grade & LIT_GRADE_FLAGS || !lattice->rules.model->has_scopes) ? grade : 0;
}

static int by_thread(gconstpointer a, gconstpointer b)
{
    return ((const LitCodeChange *)a)->thread - ((const LitCodeChange *)b)->thread;
}

GArray *lit_lattice_changes(const LitLattice *lattice, const LitSteps *choice, const LitSteps *spread)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(LitCodeChange));
    for (guint s = 0; s < lattice->sites->len; s++) {
        const LitSite *site = LIT_SITE(lattice, s);
        LitCodeChange change = site->change;
        unsigned grade = chosen_grade(lattice, s, choice);
        gboolean is_void = !lit_lattice_grade(lattice, s, choice);
        if (lit_site_is_new(site) ? is_void
                                  : grade == lit_grade_as_written(change.node) || (is_void && is_access(site)))
            continue;
        change.to = strength_of(grade);
        for (guint step = site->first_step; spread && step < site->end_step; step++)
            if (steps_have(spread, step) && steps_have(choice, step))
                change.more_scopes |=
                    1U << strength_of(site->floor).scope | 1U << strength_of(LIT_STEP(lattice, step)->grade).scope;
        /* A barrier without flags has only to go if those that it matches do. */
        gboolean is_kept = lit_node_does(change.node, LIT_BARRIER) && grade & LIT_GRADE_ORDER;
        if (is_void && !is_kept && lit_call_is_removable(change.node))
            change.kind = LIT_CHANGE_REMOVE;
        g_array_append_val(changes, change);
    }
    if (lattice->barriers) {
        g_array_append_vals(changes, lattice->barriers->data, lattice->barriers->len);
        g_array_sort(changes, by_thread);
    }
    return changes;
}

int lit_lattice_cost(const LitLattice *lattice, const LitSteps *choice)
{
    /* For each bit of a grade. */
    static const int costs[] = {3, 2, 2, 5, 1, 2, 1, 1, 1, 1, 1};
    enum { OF_FENCE = 2, OF_FENCE_IN_LOOP = 3, OF_NEW_BARRIER = 8, OF_WIDE_BARRIER = 5 };
    int cost = 0;
    for (guint s = 0; s < lattice->sites->len; s++) {
        unsigned grade = lit_lattice_grade(lattice, s, choice);
        for (size_t bit = 0; bit < G_N_ELEMENTS(costs); bit++)
            cost += grade >> bit & 1 ? costs[bit] : 0;
        if (grade && !is_access(LIT_SITE(lattice, s)))
            cost += OF_FENCE + OF_FENCE_IN_LOOP * LIT_SITE(lattice, s)->change.loops;
        /* To order work-groups through a barrier's fence is roundabout, and hides what was missing. */
        if (lit_site_is_barrier(LIT_SITE(lattice, s)) && grade & LIT_GRADE_DEVICE)
            cost += OF_WIDE_BARRIER;
        if (grade && LIT_SITE(lattice, s)->change.is_barrier)
            cost += OF_NEW_BARRIER;
        if (chosen_grade(lattice, s, choice) != LIT_SITE(lattice, s)->floor)
            cost += LIT_SITE(lattice, s)->surcharge;
    }
    for (guint b = 0; lattice->barriers && b < lattice->barriers->len; b++)
        cost += OF_NEW_BARRIER + OF_FENCE_IN_LOOP * g_array_index(lattice->barriers, LitCodeChange, b).loops;
    return cost;
}

LitTest *lit_lattice_test(const LitLattice *lattice, const LitSteps *choice, const LitSteps *spread)
{
    g_autoptr(GArray) changes = lit_lattice_changes(lattice, choice, spread);
    return lit_lattice_changed_test(lattice, changes);
}

LitTest *lit_lattice_changed_test(const LitLattice *lattice, const GArray *changes)
{
    const LitRewriter *rewriter = lattice->rewriter;
    return rewriter ? rewriter->changed_test(rewriter, changes) : lit_changed_test(lattice->test, changes);
}
