#include "campaign/order/order.h"

#include "campaign/order/ranking.h"

#include <string.h>

/* Each program costs pocl a second, whatever it holds. But where work-items run in vectors, each launch may step
 * through every part, and so a large program is slow. */
enum { TESTS_FOR_ONE_WORK_ITEM = 160, TESTS_FOR_SEVERAL = 64, TESTS_FOR_A_BUILDER = 2 };

/* So few are built about as soon as an opening would be, and their order may be the user's. */
enum { SHORT_LIST = 32 };

/* Costs are about the milliseconds that pocl takes to build. Only their ratios count. */
enum { PROGRAM_COST = 700, BODY_COST = 5, CALL_COST = 2, RESULT_COST = 2 };

/* Of the tests in each batch of the opening. The last are for the few built-ins that only another geometry has. */
static const double opening_costs[] = {1350, 1350, 1350, 1350, 200, 200};

/* LitRanked that can share a program: all that are left of a geometry, or those of one batch. */
typedef struct {
    const LitRanked *tests;
    guint length;
    double cost, news; /* of a batch; its program is counted */
    double urgency;    /* the news, for the cost, of all that are built at the same time */
} Part;

static double cost_of(const LitTest *test, gboolean is_opening)
{
    double cost = 0;
    for (int t = 0; t < test->n_threads; t++) {
        int results = lit_observed_registers(test, t);
        double body = BODY_COST + RESULT_COST * results;
        g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[t]->code);
        for (guint n = 0; n < nodes->len; n++)
            body += ((const LitNode *)nodes->pdata[n])->kind == LIT_NODE_CALL ? CALL_COST : 0;
        cost += body * (results > 1 ? LIT_RESULT_ORDERS : 1);
    }
    /* One of several threads mostly has a control. */
    return test->n_threads > 1 && !is_opening ? 2 * cost : cost;
}

static GArray *with_costs(const GPtrArray *subjects, gboolean is_opening)
{
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(LitRanked));
    for (guint s = 0; s < subjects->len; s++) {
        LitSubject *subject = subjects->pdata[s];
        g_array_append_vals(tests, &(LitRanked){.subject = subject, .cost = cost_of(subject->entry->test, is_opening)},
                            1);
    }
    return tests;
}

/* Brings those that can share a program together, keeping them in order. Returns a Part for each geometry. */
static GArray *gather(GArray *tests)
{
    GArray *kinds = g_array_new(FALSE, FALSE, sizeof(Part));
    LitRanked *all = (LitRanked *)tests->data;
    g_autofree LitRanked *others = g_new(LitRanked, tests->len);
    for (guint first = 0, end; first < tests->len; first = end) {
        guint n_others = 0;
        end = first + 1;
        for (guint t = end; t < tests->len; t++)
            *(lit_can_share_program(all[first].subject, all[t].subject) ? &all[end++] : &others[n_others++]) = all[t];
        memcpy(all + end, others, n_others * sizeof *others);
        g_array_append_vals(kinds, &(Part){.tests = all + first, .length = end - first}, 1);
    }
    return kinds;
}

static guint most_tests(Part kind)
{
    LitGeometry geometry = kind.tests->subject->geometry;
    return geometry.slots * geometry.lanes == 1 && !geometry.is_direct ? TESTS_FOR_ONE_WORK_ITEM : TESTS_FOR_SEVERAL;
}

static double cost_of_all(Part kind)
{
    double cost = 0;
    for (guint t = 0; t < kind.length; t++)
        cost += kind.tests[t].cost;
    return cost;
}

/* A batch of its first tests, at least so many, whose cost comes nearest to this. */
static Part head_of(Part kind, guint least, double cost)
{
    Part head = {.tests = kind.tests};
    do {
        head.cost += kind.tests[head.length].cost;
        head.news += kind.tests[head.length++].news;
    } while (head.length < MIN(kind.length, most_tests(kind)) &&
             (head.length < least || head.cost + kind.tests[head.length].cost / 2 <= cost));
    head.cost += PROGRAM_COST;
    return head;
}

static void take(GArray *parts, Part *kind, Part head)
{
    g_array_append_val(parts, head);
    kind->tests += head.length;
    kind->length -= head.length;
}

/* Only from a geometry that has tests to spare. The others are small batches anyway. */
static void take_opening(GArray *parts, GArray *kinds, double cost)
{
    Part *source = NULL;
    Part best = {.cost = 1};
    for (guint k = 0; k < kinds->len; k++) {
        Part *kind = &g_array_index(kinds, Part, k);
        Part head = cost_of_all(*kind) > cost + PROGRAM_COST ? head_of(*kind, 1, cost) : best;
        if (head.news / head.cost > best.news / best.cost) {
            source = kind;
            best = head;
        }
    }
    if (source)
        take(parts, source, best);
}

/* In batches of like cost, and in one for each builder if they are enough to pay. */
static void take_rest(GArray *parts, Part *kind, guint builders)
{
    guint pieces = kind->length ? (kind->length - 1) / most_tests(*kind) + 1 : 0;
    for (pieces = MAX(pieces, MIN(builders, kind->length / TESTS_FOR_A_BUILDER)); kind->length; pieces--) {
        guint for_others = MIN((pieces - 1) * most_tests(*kind), kind->length);
        take(parts, kind, head_of(*kind, kind->length - for_others, cost_of_all(*kind) / pieces));
    }
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    return (int)((const Part *)b)->length - (int)((const Part *)a)->length;
}

/* Those that cost little more than their program are all alike, and go by their news. */
static int costliest_first(gconstpointer a, gconstpointer b)
{
    const Part *x = a;
    const Part *y = b;
    double lead = MAX(x->cost, 2 * PROGRAM_COST) - MAX(y->cost, 2 * PROGRAM_COST);
    lead = lead != 0 ? lead : x->news - y->news;
    return (lead < 0) - (lead > 0);
}

static int most_urgent_first(gconstpointer a, gconstpointer b)
{
    double lead = ((const Part *)a)->urgency - ((const Part *)b)->urgency;
    return (lead < 0) - (lead > 0);
}

/* Those that are built at the same time stay together, and those that leave a builder idle stay last. */
static void sort_by_urgency(GArray *parts, guint builders)
{
    for (guint first = 0; first + builders <= parts->len; first += builders) {
        Part *together = &g_array_index(parts, Part, first);
        double news = 0;
        double cost = 0;
        for (guint b = 0; b < builders; b++) {
            news += together[b].news;
            cost = MAX(cost, together[b].cost);
        }
        for (guint b = 0; b < builders; b++)
            together[b].urgency = news / cost;
    }
    g_array_sort(parts, most_urgent_first);
}

static GArray *batches_of(const GArray *parts, GPtrArray *subjects, gboolean is_opening)
{
    GArray *batches = g_array_new(FALSE, FALSE, sizeof(LitBatch));
    LitSubject **next = (LitSubject **)subjects->pdata;
    for (guint p = 0; p < parts->len; p++) {
        Part part = g_array_index(parts, Part, p);
        g_array_append_vals(batches, &(LitBatch){.subjects = next, .length = part.length, .is_opening = is_opening}, 1);
        for (guint t = 0; t < part.length; t++)
            *next++ = part.tests[t].subject;
    }
    return batches;
}

static GArray *ranked(const GPtrArray *subjects, const LitTarget *target, gboolean is_opening)
{
    GArray *tests = with_costs(subjects, is_opening);
    /* A test of a rare geometry pays for its program nearly alone. */
    g_autoptr(GArray) sharers = gather(tests);
    for (guint k = 0, t = 0; k < sharers->len; k++)
        for (guint n = g_array_index(sharers, Part, k).length, end = t + n; t < end; t++)
            g_array_index(tests, LitRanked, t).overhead = (double)PROGRAM_COST / n;
    lit_rank(tests, target);
    return tests;
}

GArray *lit_batches(GPtrArray *subjects, guint builders)
{
    g_autoptr(GArray) tests = with_costs(subjects, FALSE);
    g_autoptr(GArray) kinds = gather(tests);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_sort(kinds, longest_first);
    for (guint k = 0; k < kinds->len; k++)
        take_rest(parts, &g_array_index(kinds, Part, k), builders);
    return batches_of(parts, subjects, FALSE);
}

GArray *lit_batches_by_news(GPtrArray *subjects, const LitTarget *target, guint builders)
{
    if (subjects->len <= SHORT_LIST)
        return lit_batches(subjects, 1);
    g_autoptr(GArray) tests = ranked(subjects, target, FALSE);
    g_autoptr(GArray) kinds = gather(tests);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (guint k = 0; k < kinds->len; k++)
        take_rest(parts, &g_array_index(kinds, Part, k), 1);
    g_array_sort(parts, costliest_first);
    sort_by_urgency(parts, builders);
    return batches_of(parts, subjects, FALSE);
}

GArray *lit_opening(GPtrArray *subjects, const LitTarget *target)
{
    g_autoptr(GArray) tests = ranked(subjects, target, TRUE);
    g_autoptr(GArray) kinds = gather(tests);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (size_t o = 0; o < G_N_ELEMENTS(opening_costs) && subjects->len > SHORT_LIST; o++)
        take_opening(parts, kinds, opening_costs[o]);
    return batches_of(parts, subjects, TRUE);
}
