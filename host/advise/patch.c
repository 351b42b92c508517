#include "advise/patch.h"

#include "advise/advice.h"

static void part_free(gpointer data)
{
    LitPatchPart *part = data;
    for (guint p = 0; p < part->places->len; p++)
        g_free(g_array_index(part->places, LitPatchPlace, p).file);
    g_array_unref(part->places);
    g_free(part->text);
    g_free(part);
}

LitPatch *lit_patch_new(void)
{
    LitPatch *patch = g_new0(LitPatch, 1);
    patch->parts = g_ptr_array_new_with_free_func(part_free);
    return patch;
}

void lit_patch_free(LitPatch *patch)
{
    g_ptr_array_unref(patch->parts);
    g_free(patch->summary);
    g_free(patch->results);
    g_free(patch->diff);
    g_free(patch->source);
    g_free(patch);
}

LitPatchPart *lit_patch_add_part(LitPatch *patch, const LitCodeChange *change)
{
    gboolean adds = lit_change_adds(change);
    gboolean removes = change->kind == LIT_CHANGE_REMOVE;
    LitPatchPart *part = g_new(LitPatchPart, 1);
    *part = (LitPatchPart){.kind = change->is_barrier                ? "add-barrier"
                                   : adds                            ? "add-fence"
                                   : removes                         ? "remove"
                                   : lit_change_makes_atomic(change) ? "make-atomic"
                                                                     : "change",
                           .thread = change->thread,
                           .places = g_array_new(FALSE, FALSE, sizeof(LitPatchPlace)),
                           .adds = adds,
                           .has_from = !adds && !lit_change_makes_atomic(change),
                           .has_to = !removes,
                           .has_flags = adds || !change->node->address,
                           .has_failure_order = !adds && lit_node_does(change->node, LIT_COMPARE_EXCHANGE),
                           .from = adds ? (LitStrength){0} : lit_strength_of(change->node),
                           .to = change->to};
    g_ptr_array_add(patch->parts, part);
    return part;
}

static void add_place(LitPatchPart *part, const LitTest *test, const LitCodeChange *change)
{
    LitPatchPlace place = {.line = lit_change_line(test, change),
                           .column = lit_change_column(test, change),
                           .is_after = change->kind == LIT_CHANGE_ADD_AFTER};
    g_array_append_val(part->places, place);
}

LitPatch *lit_advice_patch(const LitTest *test, const LitAdvice *advice, const char *path)
{
    g_autoptr(LitEdits) edits = lit_changes_edits(test, advice->changes);
    LitPatch *patch = lit_patch_new();
    patch->summary = lit_advice_summary(test, advice);
    patch->results = lit_advice_results(advice);
    patch->depends_on_timing = advice->results.varying != NULL;
    patch->diff = lit_edits_diff(edits, path);
    patch->source = lit_edits_file(edits);
    for (guint c = 0; c < advice->changes->len; c++) {
        const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, c);
        const GArray *elsewhere = advice->elsewhere->pdata[c];
        LitPatchPart *part = lit_patch_add_part(patch, change);
        part->text = lit_advice_part(test, advice, c);
        add_place(part, test, change);
        for (guint p = 0; p < elsewhere->len; p++)
            add_place(part, test, &g_array_index(elsewhere, LitCodeChange, p));
    }
    return patch;
}
