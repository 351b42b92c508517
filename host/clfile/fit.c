/* The search for a smaller launch that can be checked. It runs beside a long analysis, so that a refusal is no later.
 */
#include "clfile/clfile.h"

#include "clfile/origins.h"
#include "syntax/author.h"

enum {
    HASTE = 2,       /* leaves time for clang and the lifter, within two seconds */
    TRIAL_HASTE = 8, /* so what fits in a trial is sure to fit */
    MOST_SIZES = 8   /* 64 work-items, halved down to one */
};
#define PATIENCE (G_TIME_SPAN_SECOND / 3) /* before the search starts unasked */

typedef struct {
    const LitClfile *file;
    LitRules rules;
    GAsyncQueue *start; /* anything in it ends the wait */
    int is_needless;
    LitKernelLaunch fitting; /* without dimensions, if none fits */
} Fit;

/* Takes the largest side down to the power of two below it. */
static void halve(guint size[3])
{
    guint *side = size;
    for (int d = 1; d < 3; d++)
        side = size[d] > *side ? &size[d] : side;
    guint power = 1;
    while (2 * power < *side)
        power *= 2;
    *side = power;
}

/* Two work-groups, and two work-items in each, show most of what more would. */
static gboolean shrink(LitKernelLaunch *launch)
{
    if (lit_volume(launch->groups) > 2 || (lit_volume(launch->groups) > 1 && lit_volume(launch->local) == 1))
        halve(launch->groups);
    else if (lit_volume(launch->local) > 1)
        halve(launch->local);
    else
        return FALSE;
    return TRUE;
}

static gpointer find_fit(gpointer data)
{
    Fit *fit = data;
    g_async_queue_timeout_pop(fit->start, PATIENCE);
    LitKernelLaunch sizes[MOST_SIZES];
    int count = 0;
    for (LitKernelLaunch launch = *lit_clfile_launch(fit->file); count < MOST_SIZES && shrink(&launch);)
        if ((guint64)lit_volume(launch.groups) * lit_volume(launch.local) <= LIT_MAX_THREADS)
            sizes[count++] = launch;
    /* From the smallest up, only the last try is a long one. */
    while (count-- && !g_atomic_int_get(&fit->is_needless)) {
        g_autoptr(GError) error = NULL;
        g_autoptr(LitLifted) lifted = lit_clfile_lift_at(fit->file, sizes[count], NULL, 0, &error);
        g_autoptr(LitAnalysis) analysis = lifted ? lit_analyse(lifted->test, fit->rules, &error) : NULL;
        if (analysis)
            fit->fitting = sizes[count];
        else if (g_error_matches(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG))
            break;
    }
    return NULL;
}

static char *advice_on_size(const LitKernelLaunch *fitting)
{
    if (!fitting->dimensions)
        return g_strdup("no smaller launch was found to fit; give it shorter arrays or fewer rounds, by --arg or -D");
    g_autofree char *groups = lit_size_text(fitting->groups, fitting->dimensions, ",");
    g_autofree char *local = lit_size_text(fitting->local, fitting->dimensions, ",");
    return g_strdup_printf("--groups %s --local %s would fit", groups, local);
}

LitAnalysis *lit_clfile_analyse(const LitClfile *file, LitRules rules, LitLifted **lifted, GError **error)
{
    g_autoptr(GAsyncQueue) start = g_async_queue_new();
    Fit fit = {.file = file, .rules = rules, .start = start};
    fit.rules.haste = TRIAL_HASTE;
    rules.haste = HASTE;
    GThread *thread = g_thread_new("fit", find_fit, &fit);

    g_autoptr(GError) failure = NULL;
    *lifted = lit_clfile_lift(file, NULL, 0, &failure);
    LitAnalysis *analysis = *lifted ? lit_analyse((*lifted)->test, rules, &failure) : NULL;
    gboolean is_too_big = g_error_matches(failure, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG);
    g_atomic_int_set(&fit.is_needless, !is_too_big);
    g_async_queue_push(start, &fit);
    g_thread_join(thread);

    g_autofree char *advice = is_too_big ? advice_on_size(&fit.fitting) : NULL;
    if (is_too_big)
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG, "%s; %s", failure->message, advice);
    else if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return analysis;
}
