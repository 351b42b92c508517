#include "grade/surplus.h"

#include "advise/advice.h"

typedef struct {
    const LitLattice *lattice;
    LitIsEnough is_enough;
    const GPtrArray *demands;
    LitSteps kept;
    GError *error;
} Descent;

/* Two scopes may have to be equal, and can then only be narrowed together. */
typedef enum { ALONE, WITH_ONE_OTHER, WITH_ITS_KIND, WITH_ALL, COMPANIES } Company;

/* The location of an access, or -1 for a fence or a barrier. */
static int kind_of(const LitLattice *lattice, const LitLatticeStep *step)
{
    const LitNode *address = LIT_SITE(lattice, step->site)->change.node->address;
    return address ? address->index : -1;
}

/* An atomic whose scope leaves out a thread that uses its location is as good as plain, and atomics stay atomic. */
static gboolean may_go(const Descent *d, guint index)
{
    const LitTest *test = d->lattice->test;
    const LitLatticeStep *step = LIT_STEP(d->lattice, index);
    int location = step->is_scope ? kind_of(d->lattice, step) : -1;
    return steps_have(&d->kept, index) &&
           (location < 0 || step->grade & LIT_GRADE_SCOPE &
                                ~lit_grade_of_scope(lit_threads_span(test, test->locations[location].accessors)));
}

static gboolean do_without(Descent *d, const LitSteps *steps)
{
    LitSteps choice = steps_minus(d->kept, steps);
    if (d->error || steps_within(&d->kept, &choice))
        return FALSE;
    g_autoptr(LitTest) test = lit_lattice_test(d->lattice, &choice, NULL);
    g_autoptr(LitAnalysis) analysis = test ? lit_analyse(test, d->lattice->rules, &d->error) : NULL;
    if (!analysis || !d->is_enough(analysis, d->demands, &d->error))
        return FALSE;
    d->kept = choice;
    return TRUE;
}

static gboolean step_down(Descent *d, guint index, Company company)
{
    const LitLatticeStep *step = LIT_STEP(d->lattice, index);
    if (!may_go(d, index) || (company != ALONE && !step->is_scope))
        return FALSE;
    LitSteps steps = step->implying;
    for (guint o = index + 1; o < d->lattice->steps->len && company != ALONE; o++) {
        const LitLatticeStep *other = LIT_STEP(d->lattice, o);
        if (!may_go(d, o) || !other->is_scope || (other->grade & LIT_GRADE_SCOPE) != (step->grade & LIT_GRADE_SCOPE) ||
            (company == WITH_ITS_KIND && kind_of(d->lattice, other) != kind_of(d->lattice, step)))
            continue;
        steps = steps_or(company == WITH_ONE_OTHER ? step->implying : steps, &other->implying);
        if (company == WITH_ONE_OTHER && do_without(d, &steps))
            return TRUE;
    }
    return company != WITH_ONE_OTHER && do_without(d, &steps);
}

static gboolean descend(Descent *d, Company company)
{
    gboolean has_moved = FALSE;
    for (guint step = 0; step < d->lattice->steps->len; step++)
        has_moved |= step_down(d, step, company);
    return has_moved;
}

static void clear_weakening(gpointer data)
{
    g_free(((LitWeakening *)data)->words);
}

GArray *lit_find_surplus(const LitAnalysis *analysis, LitIsEnough is_enough, const GPtrArray *demands, GError **error)
{
    g_autoptr(LitLattice) lattice = lit_lattice_new(analysis, FALSE, 0, error);
    if (!lattice)
        return NULL;
    Descent d = {.lattice = lattice, .is_enough = is_enough, .demands = demands, .kept = lattice->all};
    for (Company company = ALONE; company < COMPANIES;)
        company = descend(&d, company) ? ALONE : company + 1;
    if (d.error) {
        g_propagate_error(error, d.error);
        return NULL;
    }

    g_autoptr(GArray) changes = lit_lattice_changes(lattice, &d.kept, NULL);
    GArray *weakenings = g_array_new(FALSE, FALSE, sizeof(LitWeakening));
    g_array_set_clear_func(weakenings, clear_weakening);
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        LitWeakening weakening = {.thread = change->thread,
                                  .line = lit_change_line(analysis->test, change),
                                  .words = lit_change_words(analysis->test, change)};
        g_array_append_val(weakenings, weakening);
    }
    return weakenings;
}
