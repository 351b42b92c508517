/* Why no change is enough, in sentences. */
#include "advise/kernel/mend.h"

#include "syntax/author.h"

static char *line_of(const LitKernelProbe *probe, const LitProbeSite *site)
{
    LitStretch place = lit_first_call(site)->place;
    return place.file ? lit_line_words(probe->request.tree, place.file, place.span.from) : g_strdup("an unknown line");
}

/* The name of the macro that gives the site, or NULL. */
static char *macro_of(const LitKernelProbe *probe, const LitProbeSite *site)
{
    const LitSyntaxTree *tree = probe->request.tree;
    LitStretch place = lit_first_call(site)->place;
    for (guint c = 0; place.file && c < tree->codes->len; c++) {
        const LitSyntax *code = LIT_SYNTAX(tree, c);
        LitPos from = code->first.used.span.from;
        if (code->first.is_from_macro && code->first.used.file == place.file && from == place.span.from &&
            (lit_code_is_access(code) || lit_code_builtin(code)))
            return g_strndup(place.file->text + from, (gsize)(lit_skip_token(place.file->text, from) - from));
    }
    return NULL;
}

static const LitProbeSite *removed_barrier(const LitKernelProbe *probe)
{
    for (guint s = 0; s < probe->sites->len; s++)
        if (((const LitProbeSite *)probe->sites->pdata[s])->is_removed)
            return probe->sites->pdata[s];
    return NULL;
}

static char *of_barrier(const LitKernelProbe *probe, const LitProbeSite *barrier)
{
    g_autofree char *line = line_of(probe, barrier);
    return g_strdup_printf("Not all work-items of a group reach the barrier at %s, and no place that they all reach "
                           "does its work. Put the accesses under the condition, and not the barrier: no work-item "
                           "may return before it, or leave a loop around it sooner than the others.",
                           line);
}

static char *remedy_for_race(const LitKernelProbe *probe, const LitProbeSite *const racers[2])
{
    for (int r = 0; r < 2; r++) {
        g_autofree char *macro = macro_of(probe, racers[r]);
        if (macro)
            return g_strdup_printf("Advice adds nothing within a macro, so the change must go into the definition of "
                                   "%s: a barrier between the two accesses, or an atomic in their place. Make it a "
                                   "function to get a diff.",
                                   macro);
    }
    for (int r = 0; r < 2; r++) {
        const LitSyntax *code = racers[r]->edit.code;
        if (code && lit_code_is_access(code) && lit_update_around(code))
            return g_strdup("OpenCL has no atomic for that update. Use a loop around a compare-exchange, or give each "
                            "work-item a place of its own and combine those afterwards.");
    }
    if (lit_node_is_atomic_access(racers[0]->edit.change.node) &&
        lit_node_is_atomic_access(racers[1]->edit.change.node))
        return g_strdup("Their scope is too narrow, and is passed in from elsewhere: widen it there.");
    return g_strdup("No barrier fits between them, and they cannot be made atomic: only scalars of 32 and 64 bits can. "
                    "Give each work-item a place of its own. Between work-groups, use two kernels.");
}

static char *of_race(const LitKernelProbe *probe, const LitProbeSite *const racers[2])
{
    if (!racers[0] || !racers[1])
        return g_strdup("A race stays with every barrier, fence and order.");
    g_autofree char *first = line_of(probe, racers[0]);
    g_autofree char *second = line_of(probe, racers[1]);
    g_autofree char *remedy = remedy_for_race(probe, racers);
    gboolean is_one_line = g_str_equal(first, second);
    return g_strdup_printf("The accesses at %s%s%s race even with every barrier, fence and order. %s", first,
                           is_one_line ? "" : " and ", is_one_line ? "" : second, remedy);
}

char *lit_mending_obstacle(const LitMending *mending)
{
    const LitKernelProbe *probe = mending->probe;
    LitProbeVerdict left = mending->extreme;
    if (left.race == LIT_RACE_INDEX) {
        g_autofree char *line = left.racers[0] ? line_of(probe, left.racers[0]) : g_strdup("some line");
        return g_strdup_printf("The index at %s leaves its array even with every barrier, fence and order. Mend the "
                               "index, or the size of the array or of its --arg.",
                               line);
    }
    if (removed_barrier(probe))
        return of_barrier(probe, removed_barrier(probe));
    if (left.race == LIT_RACE_BARRIER)
        return left.racers[0] ? of_barrier(probe, left.racers[0])
                              : g_strdup("The work-items of a group do not all run the same barriers.");
    if (left.race)
        return of_race(probe, left.racers);
    if (left.hangs || left.rightness == LIT_ENDLESS)
        return g_strdup("It hangs even with every order and fence, which only rule out reordering. Every wait needs a "
                        "write that is sure to come: take locks in one order in all work-items, release them on every "
                        "path, and hold none at a barrier.");
    if (left.fails_assertion)
        return g_strdup("An assertion fails even with every barrier, fence and order, which only rule out reordering. "
                        "Either it is wrong, or the code needs a wait, a lock or a read-modify-write.");
    return g_strdup("No choice of orders, scopes, flags, fences and barriers makes the kernel right.");
}
