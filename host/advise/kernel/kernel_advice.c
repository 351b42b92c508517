/* A check that passes is slow in a large launch, so the search starts with a small one. It goes on to a larger one
 * unless all that it found holds at the launch that was asked about. */
#include "advise/kernel/kernel_advice.h"

#include "advise/kernel/mend.h"
#include "explain/defects.h"
#include "syntax/needs.h"

#include <string.h>

typedef struct {
    LitAdviceList *list;
    LitProbeRequest request;
    const GArray *calls;
    gint64 deadline;
    GHashTable *verdicts; /* a diff to its Verified */
    char *refusal;        /* why the first piece of advice that failed did so */
    guint n_too_big;      /* pieces of advice that made the launch too big to check */
} Adviser;

typedef struct {
    gboolean is_right;
    LitFeatures needs;
} Verified;

/* A lifted test writes the atomics of OpenCL 1.x, which every device has, with device scope. */
static LitFeatures needs_of(const LitTest *test, const LitMending *mending, const GArray *edits)
{
    LitFeatures scoped = 0;
    for (guint s = 0; s < mending->probe->sites->len; s++) {
        const LitProbeSite *site = mending->probe->sites->pdata[s];
        const LitNode *node = site->edit.change.node;
        gboolean is_c11 = lit_node_is_atomic_access(node) && !lit_site_is_legacy(site);
        LitScope scope = node->scope;
        for (guint e = 0; edits && e < edits->len; e++) {
            const LitKernelEdit *edit = &g_array_index(edits, LitKernelEdit, e);
            if (edit->change.node != node || !node->address)
                continue;
            is_c11 = edit->kind != LIT_EDIT_UPDATE || edit->change.to.order != LIT_RELAXED;
            scope = edit->change.to.scope;
        }
        scoped |= is_c11 ? lit_scopes[scope].atomic_needs : 0;
    }
    return lit_test_needs(test) & (scoped | ~LIT_FEATURE(ATOMIC_DEVICE));
}

static Verified verify(Adviser *a, const LitMending *mending, const GArray *edits, const GPtrArray *files)
{
    const LitProbeRequest *request = &a->request;
    g_autoptr(GError) error = NULL;
    g_autoptr(LitLifted) lifted = lit_lift_edited(request->file, request->launch, request->tree, files, &error);
    LitFault fault = {0};
    LitRightness rightness = lifted ? lit_find_fault(lifted->test, request->rules, &fault) : LIT_WRONG;
    g_free(fault.state);
    if (rightness == LIT_RIGHT && !fault.is_incomplete)
        return (Verified){TRUE, needs_of(lifted->test, mending, edits)};
    if (rightness == LIT_UNCHECKED || g_error_matches(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG))
        a->n_too_big++;
    else if (error && !a->refusal)
        a->refusal = g_strdup_printf("The change that it needs does not compile as OpenCL C %s: %.*s",
                                     a->list->analysis->test->source->author->standard,
                                     (int)strcspn(error->message, "\n"), error->message);
    else if (rightness == LIT_RIGHT && !a->refusal)
        a->refusal = g_strdup("A change removes the faults that were found, but the checker cannot then follow every "
                              "execution, so it vouches for none. A loop that may not end is the usual cause.");
    return (Verified){0};
}

static gboolean is_own_size(const Adviser *a, const LitKernelLaunch *launch)
{
    return memcmp(launch->groups, a->request.launch.groups, sizeof launch->groups) == 0 &&
           memcmp(launch->local, a->request.launch.local, sizeof launch->local) == 0;
}

/* Adds it to `kept` if the device can run it. Returns whether it holds. */
static gboolean try_advice(Adviser *a, const LitMending *mending, const LitAdvice *advice, GPtrArray *kept)
{
    g_autoptr(GArray) edits = lit_mending_edits(mending, advice);
    if (!edits->len)
        return a->list->weakens;
    g_autoptr(GPtrArray) files = lit_kernel_edits(a->request.tree, edits, TRUE);
    g_autoptr(LitPatch) patch =
        lit_mending_patch(mending, advice, files, is_own_size(a, &mending->probe->request.launch));
    if (!g_hash_table_contains(a->verdicts, patch->diff)) {
        Verified verdict = verify(a, mending, edits, files);
        g_hash_table_insert(a->verdicts, g_strdup(patch->diff), g_memdup2(&verdict, sizeof verdict));
    }
    const Verified *verified = g_hash_table_lookup(a->verdicts, patch->diff);
    if (verified->is_right && !lit_advice_leave_out(a->list, verified->needs & a->request.lacking)) {
        LitAdvice *piece = g_new(LitAdvice, 1);
        *piece = (LitAdvice){.needs = verified->needs, .cost = advice->cost, .patch = g_steal_pointer(&patch)};
        g_ptr_array_add(kept, piece);
    }
    return verified->is_right;
}

/* Makes what holds the list's advice, if there is any. Returns whether all holds. */
static gboolean take_advice(Adviser *a, const LitMending *mending)
{
    LitAdviceList *list = a->list;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)lit_advice_free);
    gboolean is_final = is_own_size(a, &mending->probe->request.launch);
    gboolean all_hold = mending->advice->len > 0;
    list->left_out = 0;
    for (guint i = 0; i < mending->advice->len && (all_hold || is_final) && !a->n_too_big; i++) {
        if (kept->len == LIT_MAX_KERNEL_ADVICE || (i && lit_processor_time() > a->deadline)) {
            list->cut = kept->len == LIT_MAX_KERNEL_ADVICE ? LIT_CUT_TO_THE_BEST : LIT_CUT_BY_TIME;
            break;
        }
        all_hold &= try_advice(a, mending, mending->advice->pdata[i], kept);
    }
    list->cut = a->n_too_big ? LIT_CUT_BY_CHECKER : list->cut;
    if (kept->len) {
        g_ptr_array_unref(list->advice);
        list->advice = g_steal_pointer(&kept);
    }
    return all_hold;
}

static LitKernelLaunch shrunk(LitKernelLaunch launch, guint most_groups, guint most_items)
{
    for (guint d = 0; d < launch.dimensions; d++) {
        launch.groups[d] = MIN(launch.groups[d], most_groups);
        launch.local[d] = MIN(launch.local[d], most_items);
    }
    return launch;
}

static guint size_of(const LitKernelLaunch *launch)
{
    guint size = 1;
    for (guint d = 0; d < launch->dimensions; d++)
        size *= launch->groups[d] * launch->local[d];
    return size;
}

static void conclude(Adviser *a, const LitMending *mending)
{
    LitAdviceList *list = a->list;
    LitProbeVerdict left = mending->extreme;
    if (g_error_matches(mending->error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG))
        list->cut = LIT_CUT_BY_CHECKER;
    if (a->n_too_big && !list->advice->len && !is_own_size(a, &mending->probe->request.launch))
        list->note =
            g_strdup_printf("A fix was found for %s, but cannot be verified here. Ask about that launch to see it.",
                            mending->probe->lifted->test->source->author->launch);
    if (list->advice->len || list->cut)
        return;
    if (list->left_out) {
        list->finding = LIT_ADVICE_UNSUPPORTED;
        return;
    }
    list->finding = left.race || mending->error     ? LIT_ADVICE_NO_HELP
                    : left.hangs                    ? LIT_ADVICE_DEADLOCK
                    : left.fails_assertion          ? LIT_ADVICE_INTERLEAVING
                    : left.rightness == LIT_ENDLESS ? LIT_ADVICE_NEVER_ENDS
                                                    : LIT_ADVICE_NO_HELP;
    if (mending->error)
        list->note = g_strdup_printf("No change could be tried: with a barrier between its statements, the kernel "
                                     "gives this error: %.*s",
                                     (int)strcspn(mending->error->message, "\n"), mending->error->message);
    else
        list->note = mending->advice->len && a->refusal ? g_strdup(a->refusal) : lit_mending_obstacle(mending);
}

/* An assertion may speak of the launch's own size, and then fails in any other. */
static LitMending *mend_at(const Adviser *a, LitKernelLaunch launch)
{
    LitProbeRequest request = a->request;
    request.launch = launch;
    g_autoptr(LitMending) mending = lit_mend(request, a->calls, FALSE, a->deadline);
    gboolean is_beside_the_point = mending->extreme.fails_assertion && !mending->advice->len &&
                                   !is_own_size(a, &launch) && lit_analysis_is_racy(a->list->analysis);
    return is_beside_the_point ? lit_mend(request, a->calls, TRUE, a->deadline) : g_steal_pointer(&mending);
}

static gboolean is_trouble(const LitMending *mending, GError **error)
{
    if (!mending->error || mending->error->domain == LIT_TEST_ERROR)
        return FALSE;
    g_propagate_error(error, g_error_copy(mending->error));
    return TRUE;
}

static gboolean strengthen(Adviser *a, GError **error)
{
    static const guint limits[][2] = {{2, 2}, {2, 4}, {3, 8}, {G_MAXUINT, G_MAXUINT}};
    guint last_size = 0;
    for (size_t l = 0; l < G_N_ELEMENTS(limits); l++) {
        LitKernelLaunch launch = shrunk(a->request.launch, limits[l][0], limits[l][1]);
        if (size_of(&launch) == last_size)
            continue;
        last_size = size_of(&launch);
        g_autoptr(LitMending) mending = mend_at(a, launch);
        if (is_trouble(mending, error))
            return FALSE;
        a->list->cut = mending->cut;
        gboolean all_hold = mending->advice->len && take_advice(a, mending);
        /* What is too big to check stays so in a larger launch. */
        gboolean is_hopeless = a->n_too_big || (mending->cut == LIT_CUT_BY_CHECKER && !mending->advice->len);
        if (all_hold || is_hopeless || a->list->cut == LIT_CUT_BY_TIME || is_own_size(a, &launch)) {
            conclude(a, mending);
            break;
        }
    }
    return TRUE;
}

static gboolean weaken(Adviser *a, GError **error)
{
    LitAdviceList *list = a->list;
    g_autoptr(LitMending) mending = lit_mend(a->request, a->calls, FALSE, a->deadline);
    if (is_trouble(mending, error))
        return FALSE;
    list->cut = mending->error ? LIT_CUT_BY_CHECKER : mending->cut;
    if (!list->cut && mending->extreme.rightness == LIT_RIGHT && !list->analysis->test->proposition) {
        list->finding = LIT_ADVICE_NO_CONDITION;
        list->note = g_strdup("No race shows what its atomics and the barriers between them are needed for. Add an "
                              "assert() of what it must compute, to learn what it can do without.");
        return TRUE;
    }
    if (mending->advice->len)
        take_advice(a, mending);
    list->finding = list->advice->len || list->cut ? LIT_ADVICE_WEAKEN : LIT_ADVICE_MINIMAL;
    if (list->advice->len)
        list->note = g_strdup("Each change keeps this one launch free of faults. Another size, other arguments or "
                              "another kernel that shares the code may need what it takes away, and values that no "
                              "assertion tests may change.");
    else if (mending->keeps_barriers)
        list->note = g_strdup("Barriers for memory that has atomics were left as they are, since only an assertion "
                              "could show that they are needed.");
    return TRUE;
}

/* Whether the device lacks something that the kernel uses. */
static gboolean is_unsupported(Adviser *a)
{
    const LitTest *test = a->list->analysis->test;
    if (!(lit_test_needs(test) & a->request.lacking))
        return FALSE;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    LitProbeRequest request = a->request;
    request.updates = none;
    g_autoptr(LitKernelProbe) probe = lit_probe_new(&request, NULL);
    return !probe || needs_of(test, &(LitMending){.probe = probe}, NULL) & a->request.lacking;
}

/* A #line or a byte-order mark shifts the origins of the kernel as written, which is then lifted once more. */
static GArray *calls_as_written(const LitClfile *file, const LitLifted *lifted, const LitSyntaxTree *tree,
                                LitLifted **again, GError **error)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(LitKernelEdit));
    g_autoptr(GPtrArray) files = lit_kernel_edits(tree, none, FALSE);
    gboolean is_shifted = FALSE;
    for (guint f = 0; f < files->len; f++)
        is_shifted |=
            !lit_edits_are_empty(files->pdata[f]) || ((const LitSource *)tree->files->pdata[f])->bytes[0] == '\xef';
    if (is_shifted)
        lifted = *again = lit_lift_edited(file, *lit_clfile_launch(file), tree, files, error);
    return lifted ? lit_lifted_calls(lifted, tree, files) : NULL;
}

LitAdviceList *lit_advise_kernel(const LitClfile *file, const LitLifted *lifted, const LitAnalysis *analysis,
                                 LitFeatures lacking, gint64 microseconds, GError **error)
{
    g_autoptr(LitAdviceList) list = lit_advice_list_new(analysis, microseconds);
    LitDefectKind defect = lit_worst_defect(analysis);
    if (defect == LIT_DEFECT_UNKNOWN || !analysis->rules.model->has_races) {
        list->finding = LIT_ADVICE_NO_HELP;
        list->note = g_strdup("The kernel cannot be checked in full, so no change to it can be vouched for.");
        return g_steal_pointer(&list);
    }
    gint64 deadline = lit_processor_time() + microseconds;
    g_autoptr(LitSyntaxTree) tree = lit_syntax_tree_new(file, error);
    g_autoptr(LitLifted) again = NULL;
    g_autoptr(GArray) calls = tree ? calls_as_written(file, lifted, tree, &again, error) : NULL;
    if (!calls)
        return NULL;
    g_autoptr(GHashTable) verdicts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Adviser a = {.list = list,
                 .request = {.file = file,
                             .tree = tree,
                             .launch = *lit_clfile_launch(file),
                             .rules = analysis->rules,
                             .lacking = lacking},
                 .calls = calls,
                 .deadline = deadline,
                 .verdicts = verdicts};
    list->weakens = defect == LIT_DEFECT_NONE && !is_unsupported(&a);
    a.request.goes_up = !list->weakens;
    gboolean is_done = list->weakens ? weaken(&a, error) : strengthen(&a, error);
    g_free(a.refusal);
    return is_done ? g_steal_pointer(&list) : NULL;
}
