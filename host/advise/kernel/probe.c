#include "advise/kernel/probe.h"

#include "syntax/parse/parse.h"

#define SITE(probe, index) ((LitProbeSite *)(probe)->sites->pdata[index])

static void site_free(gpointer site)
{
    g_ptr_array_unref(((LitProbeSite *)site)->calls);
    g_free(site);
}

void lit_probe_free(LitKernelProbe *probe)
{
    g_clear_pointer(&probe->lattice, lit_lattice_free);
    g_clear_pointer(&probe->calls, g_array_unref);
    g_clear_pointer(&probe->lifted, lit_lifted_free);
    g_ptr_array_unref(probe->sites);
    g_hash_table_unref(probe->site_of_node);
    g_free(probe);
}

const LitProbeSite *lit_probe_site_of(const LitKernelProbe *probe, const LitNode *node)
{
    return g_hash_table_lookup(probe->site_of_node, node);
}

/* What stands for a marker: the fences of the changes at its site, and then their barrier. */
static char *marker_text(const LitKernelProbe *probe, const LitNode *marker, const GArray *changes)
{
    GString *text = g_string_new(NULL);
    for (guint c = 0; c < changes->len; c++) {
        const LitCodeChange *change = &g_array_index(changes, LitCodeChange, c);
        if (change->node != marker)
            continue;
        g_autofree char *added = lit_added_text(probe->lifted->test->is_opencl, change);
        if (change->is_barrier && marker->label)
            g_string_append_printf(text, "%s: ", marker->label);
        g_string_append(text, added);
    }
    return g_string_free(text, FALSE);
}

/* Every line stays where it is. */
static LitTest *changed_test(const LitRewriter *rewriter, const GArray *changes)
{
    const LitKernelProbe *probe = (const LitKernelProbe *)rewriter;
    const LitTest *test = probe->lifted->test;
    g_autoptr(GArray) of_calls = g_array_new(FALSE, FALSE, sizeof(LitCodeChange));
    g_autoptr(GHashTable) texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint c = 0; c < changes->len; c++) {
        LitCodeChange change = g_array_index(changes, LitCodeChange, c);
        const LitProbeSite *site = lit_probe_site_of(probe, change.node);
        if (change.kind != LIT_CHANGE_CALL)
            g_hash_table_insert(texts, (gpointer)site,
                                lit_change_adds(&change) ? marker_text(probe, change.node, changes) : g_strdup(""));
        for (guint i = 0; change.kind == LIT_CHANGE_CALL && i < site->calls->len; i++) {
            change.node = ((const LitLiftedCall *)site->calls->pdata[i])->node;
            g_array_append_val(of_calls, change);
        }
    }
    g_autoptr(LitEdits) edits = lit_edits_new(test->source);
    lit_change_calls(edits, test, of_calls);
    for (guint c = 0; c < probe->calls->len; c++) {
        const LitNode *node = g_array_index(probe->calls, LitLiftedCall, c).node;
        const LitProbeSite *site = lit_probe_site_of(probe, node);
        const char *text = g_hash_table_lookup(texts, site);
        if (text || site->is_removed || lit_edit_adds(&site->edit))
            lit_edits_replace(edits, node->spelling.statement, "%s", text ? text : "");
    }
    g_autofree char *text = lit_edits_file(edits);
    LitTest *changed = lit_parse_text(test->source->path, text, NULL);
    if (changed && probe->ignores_assertions) {
        changed->proposition = NULL;
        changed->quantifier = LIT_NO_CONDITION;
    }
    return changed;
}

/* The updates, and then the markers. An edit's tag is its place in the list, from 1. */
static GArray *tagged_edits(const LitProbeRequest *request)
{
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(LitKernelEdit));
    for (guint u = 0; u < request->updates->len; u++) {
        LitKernelEdit edit = {.kind = LIT_EDIT_UPDATE, .code = request->updates->pdata[u], .tag = edits->len + 1};
        edit.change.to = (LitStrength){.order = LIT_RELAXED, .scope = LIT_DEVICE};
        g_array_append_val(edits, edit);
    }
    for (guint p = 0; request->places && p < request->places->len; p++) {
        LitKernelEdit edit = g_array_index(request->places, LitKernelPlace, p).edit;
        edit.tag = edits->len + 1;
        g_array_append_val(edits, edit);
    }
    return edits;
}

/* An update in a macro loses its tag, which is not at the macro's use. */
static const LitSyntax *update_at(const LitKernelProbe *probe, const LitLiftedCall *call)
{
    const LitSyntaxTree *tree = probe->request.tree;
    LitLiftedCall store = *call;
    store.node = &(LitNode){.kind = LIT_NODE_CALL,
                            .builtin = &lit_plain_store,
                            .address = call->node->address,
                            .operand = call->node->operand};
    const LitSyntax *code = lit_node_is_update(call->node) ? lit_code_of_call(tree, &store) : NULL;
    for (guint u = 0; code && u < probe->request.updates->len; u++)
        if (lit_codes_share_text(code, probe->request.updates->pdata[u]))
            return code;
    return NULL;
}

static LitProbeSite *new_site(LitKernelProbe *probe, const LitLiftedCall *call, const GArray *edits)
{
    LitProbeSite *site = g_new(LitProbeSite, 1);
    *site = (LitProbeSite){.calls = g_ptr_array_new(), .is_signal = TRUE};
    guint n_updates = probe->request.updates->len;
    if (call->tag && call->tag <= edits->len) {
        site->edit = g_array_index(edits, LitKernelEdit, call->tag - 1);
        site->edit.tag = 0;
    } else {
        site->edit.code = lit_code_of_call(probe->request.tree, call);
    }
    if (!site->edit.code && update_at(probe, call))
        site->edit = (LitKernelEdit){.kind = LIT_EDIT_UPDATE, .code = update_at(probe, call)};
    site->edit.change.node = call->node;
    site->edit.change.thread = call->thread;
    if (lit_edit_adds(&site->edit)) {
        const LitKernelPlace *place = &g_array_index(probe->request.places, LitKernelPlace, call->tag - 1 - n_updates);
        site->takes_barrier = place->takes_barrier;
        site->takes_fence = place->takes_fence;
        site->edit.change.kind = site->edit.kind == LIT_EDIT_BEFORE ? LIT_CHANGE_ADD_BEFORE : LIT_CHANGE_ADD_AFTER;
    }
    g_ptr_array_add(probe->sites, site);
    return site;
}

static int text_order(const LitKernelEdit *edit)
{
    if (!edit->code)
        return -1;
    gboolean is_late = edit->kind == LIT_EDIT_AFTER || edit->kind == LIT_EDIT_AMID;
    return is_late ? 4 * (int)edit->code->end - 2 + (edit->kind == LIT_EDIT_AFTER)
                   : 4 * (int)edit->code->index + (edit->kind != LIT_EDIT_BEFORE);
}

static int by_text(gconstpointer a, gconstpointer b)
{
    return text_order(&(*(const LitProbeSite *const *)a)->edit) - text_order(&(*(const LitProbeSite *const *)b)->edit);
}

static void find_sites(LitKernelProbe *probe, const GArray *edits)
{
    g_autoptr(GHashTable) by_place = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint c = 0; c < probe->calls->len; c++) {
        LitLiftedCall *call = &g_array_index(probe->calls, LitLiftedCall, c);
        g_autofree char *key = g_strdup_printf("%u %p %d %s", call->tag, (const void *)call->place.file,
                                               call->place.span.from, call->node->builtin->name);
        LitProbeSite *site = g_hash_table_lookup(by_place, key);
        if (!site) {
            site = new_site(probe, call, edits);
            g_hash_table_insert(by_place, g_steal_pointer(&key), site);
        }
        site->is_signal &= call->is_signal;
        g_ptr_array_add(site->calls, call);
        g_hash_table_insert(probe->site_of_node, (gpointer)call->node, site);
    }
    g_ptr_array_sort(probe->sites, by_text);
}

LitKernelProbe *lit_probe_new(const LitProbeRequest *request, GError **error)
{
    g_autoptr(LitKernelProbe) probe = g_new(LitKernelProbe, 1);
    *probe = (LitKernelProbe){.rewriter = {changed_test},
                              .request = *request,
                              .sites = g_ptr_array_new_with_free_func(site_free),
                              .site_of_node = g_hash_table_new(NULL, NULL)};
    g_autoptr(GArray) edits = tagged_edits(request);
    g_autoptr(GPtrArray) files = lit_kernel_edits(request->tree, edits, FALSE);
    probe->lifted = lit_lift_edited(request->file, request->launch, request->tree, files, error);
    if (!probe->lifted)
        return NULL;
    probe->calls = lit_lifted_calls(probe->lifted, request->tree, files);
    find_sites(probe, edits);
    return lit_probe_relate(probe, error) ? g_steal_pointer(&probe) : NULL;
}

gboolean lit_site_is_legacy(const LitProbeSite *site)
{
    const LitBuiltin *builtin =
        site->edit.code && !lit_edit_adds(&site->edit) ? lit_code_builtin(site->edit.code) : NULL;
    return site->edit.kind == LIT_EDIT_UPDATE || (builtin && builtin->traits & LIT_IS_LEGACY);
}

gboolean lit_site_diverges(const LitKernelProbe *probe, const LitProbeSite *site)
{
    const LitTest *test = probe->lifted->test;
    int counts[LIT_MAX_THREADS] = {0};
    gboolean is_nested = FALSE;
    for (guint c = 0; c < site->calls->len; c++) {
        const LitLiftedCall *call = site->calls->pdata[c];
        counts[call->thread]++;
        is_nested |= call->is_nested;
    }
    LitScope group = lit_first_call(site)->node->builtin->scope;
    for (int t = 1; t < test->n_threads; t++)
        if (lit_threads_distance(test, t - 1, t) <= group &&
            (is_nested ? !counts[t - 1] != !counts[t] : counts[t - 1] != counts[t]))
            return TRUE;
    return FALSE;
}

static gboolean can_change(const LitKernelProbe *probe, const LitProbeSite *site)
{
    const LitSyntaxTree *tree = probe->request.tree;
    const LitKernelEdit *edit = &site->edit;
    if (!edit->code || site->is_removed || !lit_operation_text(tree, edit->code, edit->kind).file)
        return FALSE;
    if (probe->request.goes_up)
        return TRUE;
    if (edit->change.node->address)
        return lit_node_is_atomic_access(edit->change.node) && !lit_site_is_legacy(site);
    /* The lifted test does not tell what a fence for images is needed for. */
    LitStretch text = lit_operation_text(tree, edit->code, LIT_EDIT_REMOVE);
    return text.file && !g_strstr_len(text.file->text + text.span.from, text.span.to - text.span.from, "IMAGE");
}

/* The best change is in the kernel's own file and in no macro, leaves its statements whole, and needs no cast. */
static int surcharge_of(const LitKernelProbe *probe, const LitProbeSite *site, gboolean is_barrier)
{
    enum { IN_HEADER = 6, IN_MACRO = 4, OF_SPLIT = 4, OF_CAST = 6, IN_DOUBT = 30 };
    const LitSyntaxTree *tree = probe->request.tree;
    const LitKernelEdit *edit = &site->edit;
    const LitSource *file =
        lit_edit_adds(edit) ? edit->code->first.used.file : lit_operation_text(tree, edit->code, edit->kind).file;
    return (file != tree->files->pdata[0] ? IN_HEADER : 0) + (lit_edit_is_in_macro(tree, edit) ? IN_MACRO : 0) +
           OF_SPLIT * ((edit->branch != NULL) + (edit->kind == LIT_EDIT_AMID)) +
           (lit_site_is_legacy(site) ? OF_CAST : 0) + (is_barrier && edit->kind == LIT_EDIT_BEFORE) +
           (is_barrier && edit->doubt ? IN_DOUBT : 0);
}

/* The uses of a macro change together. */
static void add_site(const LitKernelProbe *probe, GArray *sites, const LitProbeSite *site, gboolean is_barrier)
{
    const LitKernelEdit *edit = &site->edit;
    LitSite added = {.change = edit->change, .leader = sites->len};
    added.change.is_barrier = is_barrier;
    for (guint s = lit_edit_is_in_macro(probe->request.tree, edit) ? sites->len : 0; s-- > 0;) {
        const LitKernelEdit *other = &lit_probe_site_of(probe, g_array_index(sites, LitSite, s).change.node)->edit;
        added.leader = other->kind == edit->kind && lit_codes_share_text(other->code, edit->code) ? s : added.leader;
    }
    added.surcharge = added.leader == sites->len ? surcharge_of(probe, site, is_barrier) : 0;
    g_array_append_val(sites, added);
}

gboolean lit_probe_relate(LitKernelProbe *probe, GError **error)
{
    const LitProbeRequest *request = &probe->request;
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(LitSite));
    unsigned moved_flags = 0;
    for (guint s = 0; s < probe->sites->len; s++) {
        const LitProbeSite *site = SITE(probe, s);
        if (lit_edit_adds(&site->edit) ? site->takes_fence : can_change(probe, site))
            add_site(probe, sites, site, FALSE);
        if (site->takes_barrier && !lit_site_diverges(probe, site))
            add_site(probe, sites, site, TRUE);
        moved_flags |= site->is_removed ? site->edit.change.node->flags * LIT_GRADE_GLOBAL : 0;
    }
    g_clear_pointer(&probe->lattice, lit_lattice_free);
    probe->lattice =
        lit_lattice_of(probe->lifted->test, request->rules, sites, request->goes_up, request->lacking, error);
    if (!probe->lattice)
        return FALSE;
    probe->lattice->rewriter = &probe->rewriter;
    for (guint s = 0; s < sites->len; s++) {
        LitSite *site = LIT_SITE(probe->lattice, s);
        /* A barrier that moves keeps its flags, and every device has the atomics of OpenCL 1.x. */
        site->floor |= site->change.is_barrier ? moved_flags : 0;
        if (lit_site_is_legacy(lit_probe_site_of(probe, site->change.node)))
            site->floor = lit_grade_as_written(site->change.node);
    }
    return TRUE;
}

static const LitProbeSite *site_at(const LitKernelProbe *probe, const LitTest *changed, LitPos pos)
{
    int line = lit_source_line(changed->source, pos);
    for (guint c = 0; c < probe->calls->len; c++)
        if (g_array_index(probe->calls, LitLiftedCall, c).line == line)
            return lit_probe_site_of(probe, g_array_index(probe->calls, LitLiftedCall, c).node);
    return NULL;
}

LitProbeVerdict lit_probe_judge(const LitKernelProbe *probe, const LitSteps *choice)
{
    LitModel model;
    LitFault fault = {0};
    g_autoptr(LitTest) test = lit_lattice_test(probe->lattice, choice, NULL);
    LitRightness rightness = lit_find_fault(test, lit_loose_rules(probe->request.rules, &model), &fault);
    LitProbeVerdict verdict = {
        .rightness = rightness, .race = fault.race, .hangs = fault.hangs, .fails_assertion = fault.state != NULL};
    for (int r = 0; fault.race && r < 2; r++)
        verdict.racers[r] = site_at(probe, test, fault.racers[r]);
    g_free(fault.state);
    return verdict;
}
