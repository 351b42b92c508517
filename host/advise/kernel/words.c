/* From a choice for a probe to edits of the kernel, and to their words. */
#include "advise/kernel/mend.h"

#include "rewrite/statement.h"
#include "text/text.h"

#include <string.h>

#define EDIT(edits, index) (&g_array_index(edits, LitKernelEdit, index))

static LitKernelEdit edit_for(const LitKernelProbe *probe, const LitCodeChange *change)
{
    LitKernelEdit edit = lit_probe_site_of(probe, change->node)->edit;
    edit.change = *change;
    edit.kind = change->kind == LIT_CHANGE_REMOVE ? LIT_EDIT_REMOVE : edit.kind;
    return edit;
}

GArray *lit_mending_edits(const LitMending *mending, const LitAdvice *advice)
{
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(LitKernelEdit));
    for (guint s = 0; s < mending->probe->sites->len; s++) {
        const LitProbeSite *site = mending->probe->sites->pdata[s];
        guint before = edits->len;
        for (guint c = 0; c < advice->changes->len; c++) {
            LitKernelEdit edit = edit_for(mending->probe, &g_array_index(advice->changes, LitCodeChange, c));
            if (edit.change.node == site->edit.change.node)
                g_array_append_val(edits, edit);
        }
        LitCodeChange change = site->edit.change;
        change.kind = site->is_removed ? LIT_CHANGE_REMOVE : LIT_CHANGE_CALL;
        change.to = lit_strength_of(change.node);
        LitKernelEdit edit = edit_for(mending->probe, &change);
        if (edits->len == before && (site->is_removed || site->edit.kind == LIT_EDIT_UPDATE))
            g_array_append_val(edits, edit);
    }
    return edits;
}

char *lit_line_words(const LitSyntaxTree *tree, const LitSource *file, LitPos pos)
{
    g_autofree char *name = lit_harmless_line(file->path);
    gboolean is_own = file == tree->files->pdata[0];
    return g_strdup_printf("line %d%s%s", lit_source_line(file, pos), is_own ? "" : " of ", is_own ? "" : name);
}

static LitStretch position_of(const LitSyntaxTree *tree, const LitKernelEdit *edit)
{
    if (!lit_edit_adds(edit))
        return lit_operation_text(tree, edit->code, edit->kind);
    LitSpan span = lit_code_statement_span(edit->code);
    return (LitStretch){edit->code->first.used.file, {.from = edit->kind == LIT_EDIT_AFTER ? span.to : span.from}};
}

static void add_place(LitPatchPart *part, GString *words, const LitSyntaxTree *tree, const LitKernelEdit *edit)
{
    static const char *const sides[] = {[LIT_EDIT_BEFORE] = "before ",
                                        [LIT_EDIT_AFTER] = "after ",
                                        [LIT_EDIT_AMID] = "between the reads and the store of "};
    LitStretch at = position_of(tree, edit);
    LitPos pos = at.span.from;
    gboolean is_within_line = edit->kind == LIT_EDIT_BEFORE && !lit_starts_line(at.file->text, pos);
    LitPatchPlace place = {.file = lit_harmless_line(at.file->path),
                           .line = lit_source_line(at.file, pos),
                           .column = is_within_line ? pos - lit_line_start(at.file->text, pos) + 1 : 0,
                           .is_after = edit->kind > LIT_EDIT_BEFORE};
    g_array_append_val(part->places, place);
    g_autofree char *line = lit_line_words(tree, at.file, pos);
    g_string_append_printf(words, "%s%s", lit_edit_adds(edit) && !is_within_line ? sides[edit->kind] : "", line);
    if (is_within_line)
        g_string_append_printf(words, ", before column %d", place.column);
    if (edit->branch)
        g_string_append(words, ", outside the branch, which is cut in two");
    else if (edit->change.loops && lit_edit_adds(edit))
        g_string_append(words, ", inside the loop");
    if (lit_edit_is_in_macro(tree, edit))
        g_string_append(words, ", in a macro");
}

static void add_other_places(LitPatchPart *part, GString *words, const LitMending *mending, const LitAdvice *advice,
                             const LitKernelEdit *edit)
{
    for (guint c = 0; c < advice->changes->len; c++) {
        const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, c);
        const GArray *others = advice->elsewhere->pdata[c];
        for (guint p = 0;
             change->node == edit->change.node && change->is_barrier == edit->change.is_barrier && p < others->len;
             p++) {
            LitKernelEdit other = edit_for(mending->probe, &g_array_index(others, LitCodeChange, p));
            if (other.doubt && other.change.is_barrier && !edit->doubt)
                continue;
            g_autoptr(GString) place = g_string_new(NULL);
            add_place(part, place, mending->probe->request.tree, &other);
            if (!strstr(words->str, place->str))
                g_string_append_printf(words, "; or %s", place->str);
        }
    }
}

static char *action_of(const LitMending *mending, const LitKernelEdit *edit)
{
    const LitTest *test = mending->probe->lifted->test;
    LitCodeChange change = edit->change;
    if (edit->kind == LIT_EDIT_UPDATE) {
        g_autofree char *name = lit_location_words(test, change.node->address->index);
        return g_strdup_printf("make the update of %s one %s atomic operation", name, lit_orders[change.to.order].word);
    }
    g_autofree char *action = lit_change_words(test, &change);
    gboolean diverges = lit_probe_site_of(mending->probe, change.node)->is_removed;
    return g_strconcat(action, diverges ? " that not all work-items reach" : "", NULL);
}

static gboolean is_unordered(const LitMending *mending, const LitKernelEdit *edit)
{
    return edit->kind == LIT_EDIT_STRENGTH && g_ptr_array_find(mending->racy, edit->code, NULL);
}

/* What the author of those accesses more likely needs, or "". */
static const char *likely_need(const LitMending *mending, const GArray *edits)
{
    const LitTest *test = mending->probe->lifted->test;
    guint64 loaded = 0;
    for (guint e = 0; e < edits->len; e++) {
        const LitNode *node = EDIT(edits, e)->change.node;
        guint64 location = is_unordered(mending, EDIT(edits, e)) ? 1ULL << node->address->index : 0;
        if (location & loaded && lit_node_does(node, LIT_STORE))
            return " A load and a store stay two steps, so an update between them can be lost; for one step, use a "
                   "read-modify-write such as atomic_max.";
        loaded |= lit_node_does(node, LIT_LOAD) ? location : 0;
    }
    for (int l = 0; l < test->n_locations; l++)
        if (loaded >> l & 1 && lit_threads_span(test, test->locations[l].accessors) > LIT_WORK_GROUP)
            return " No barrier orders one work-group after another; for that, use two kernels.";
    return "";
}

/* A load or a store that nothing orders has no race once it is atomic, but it may still come early or late. */
static char *timing_words(const LitMending *mending, const GArray *edits)
{
    for (guint e = 0; e < edits->len; e++) {
        const LitStretch *start = &EDIT(edits, e)->code->first.used;
        if (!is_unordered(mending, EDIT(edits, e)))
            continue;
        g_autofree char *line = lit_line_words(mending->probe->request.tree, start->file, start->span.from);
        return g_strdup_printf("This leaves no race, but nothing orders the access at %s with those of other "
                               "work-items, so the result may depend on timing. Take it only if any order will do.%s",
                               line, likely_need(mending, edits));
    }
    return NULL;
}

static char *doubt_words(const LitSyntaxTree *tree, const GArray *edits)
{
    for (guint e = 0; e < edits->len; e++) {
        const LitSyntax *doubt = EDIT(edits, e)->change.is_barrier ? EDIT(edits, e)->doubt : NULL;
        if (!doubt || !doubt->first.used.file)
            continue;
        g_autofree char *line = lit_line_words(tree, doubt->first.used.file, doubt->first.used.span.from);
        return g_strdup_printf("In this launch all work-items of a group reach the new barrier. But that rests on the "
                               "condition at %s, which depends on their ids, so check every size that you use.",
                               line);
    }
    return NULL;
}

static char *diff_of(const LitSyntaxTree *tree, const GPtrArray *files)
{
    GString *diff = g_string_new(NULL);
    for (guint f = 0; f < files->len; f++) {
        const char *path = ((const LitSource *)tree->files->pdata[f])->path;
        while (g_str_has_prefix(path, "./"))
            path += 2;
        g_autofree char *part = lit_edits_are_empty(files->pdata[f]) ? NULL : lit_edits_diff(files->pdata[f], path);
        g_string_append(diff, part ? part : "");
    }
    return g_string_free(diff, FALSE);
}

/* The index of the only part of that kind, or -1. */
static int only_part(const LitPatch *patch, const char *kind)
{
    int found = -1;
    int count = 0;
    for (guint p = 0; p < patch->parts->len; p++)
        if (strcmp(((const LitPatchPart *)patch->parts->pdata[p])->kind, kind) == 0 && !count++)
            found = (int)p;
    return count == 1 ? found : -1;
}

/* One barrier that goes and one that comes are one that moves. */
static char *summary_of(const LitPatch *patch)
{
    int added = only_part(patch, "add-barrier");
    int removed = added < 0 ? -1 : only_part(patch, "remove");
    GString *summary = g_string_new(NULL);
    for (int p = 0; p < (int)patch->parts->len; p++) {
        const char *text = ((const LitPatchPart *)patch->parts->pdata[p])->text;
        if (p == removed)
            g_string_append_printf(summary, "%smove the barrier %s to where all work-items reach it %s",
                                   summary->len ? "; " : "", strchr(text, '('),
                                   strchr(((const LitPatchPart *)patch->parts->pdata[added])->text, '('));
        else if (p != added || removed < 0)
            g_string_append_printf(summary, "%s%s", summary->len ? "; " : "", text);
    }
    return g_string_free(summary, FALSE);
}

LitPatch *lit_mending_patch(const LitMending *mending, const LitAdvice *advice, const GPtrArray *files,
                            gboolean names_other_places)
{
    const LitSyntaxTree *tree = mending->probe->request.tree;
    g_autoptr(GArray) edits = lit_mending_edits(mending, advice);
    LitPatch *patch = lit_patch_new();
    for (guint e = 0; e < edits->len; e++) {
        const LitKernelEdit *edit = EDIT(edits, e);
        if (lit_edit_is_repeated(tree, edits, e))
            continue;
        LitPatchPart *part = lit_patch_add_part(patch, &edit->change);
        part->thread = -1;
        if (edit->kind == LIT_EDIT_UPDATE) {
            part->kind = "make-atomic";
            part->has_from = FALSE;
        }
        g_autofree char *action = action_of(mending, edit);
        GString *words = g_string_append(g_string_new(action), " (");
        add_place(part, words, tree, edit);
        if (names_other_places)
            add_other_places(part, words, mending, advice, edit);
        part->text = g_string_free(g_string_append_c(words, ')'), FALSE);
    }
    patch->summary = summary_of(patch);
    g_autofree char *timing = timing_words(mending, edits);
    g_autofree char *doubt = doubt_words(tree, edits);
    patch->results = timing && doubt ? g_strconcat(timing, " ", doubt, NULL) : g_strdup(timing ? timing : doubt);
    patch->depends_on_timing = timing != NULL;
    patch->diff = diff_of(tree, files);
    patch->source = lit_edits_file(files->pdata[0]);
    return patch;
}
