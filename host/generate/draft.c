#include "generate/draft.h"

#include "generate/samples.h"

#include <string.h>

LitDraft lit_draft_start(const LitVariant *variant, int n_locations)
{
    g_assert(n_locations < LIT_MAX_DRAFT_LOCATIONS);
    return (LitDraft){
        .variant = variant, .type = variant->type == LIT_VOID ? LIT_INT : variant->type, .n_locations = n_locations};
}

void lit_draft_thread(LitDraft *draft)
{
    draft->n_threads++;
}

static const LitStyle *current_style(const LitDraft *draft)
{
    return lit_variant_style(draft->variant, draft->n_threads - 1);
}

static void add_step(LitDraft *draft, LitDraftStep step)
{
    g_assert(draft->n_steps < LIT_MAX_DRAFT_STEPS);
    gboolean is_generic = (draft->variant->placement->traits & LIT_VIA_GENERIC) != 0;
    draft->is_impossible |= !step.builtin || (step.builtin->traits & LIT_IS_LEGACY && is_generic) ||
                            (step.location >= 0 && !lit_builtin_takes(step.builtin, draft->type));
    step.thread = draft->n_threads - 1;

    draft->steps[draft->n_steps++] = step;
}

const LitBuiltin *lit_draft_choose(const LitDraft *draft, const char *word)
{
    return lit_function_for(word, current_style(draft)->kind, draft->type);
}

static LitOrder update_order(const LitStyle *style)
{
    return style->store == LIT_RELEASE && style->load == LIT_ACQUIRE ? LIT_ACQ_REL : MAX(style->store, style->load);
}

static void add_access(LitDraft *draft, gboolean writes, LitDraftStep step)
{
    const LitStyle *style = current_style(draft);
    LitAccessKind kind = style->kind;
    step.order = kind == LIT_AS_UPDATES ? update_order(style) : writes ? style->store : style->load;
    if (kind == LIT_AS_FLAG_UPDATES && step.location != 1) {
        kind = LIT_AS_ATOMICS;
        step.order = LIT_RELAXED;
    }
    if (kind == LIT_AS_PLAIN)
        step.builtin = writes ? &lit_plain_store : &lit_plain_load;
    else if (kind == LIT_AS_ATOMICS)
        step.builtin = lit_builtin_find(writes ? "atomic_store" : "atomic_load");
    else
        step.builtin = lit_draft_choose(draft, writes ? "xchg" : style->load_update ? style->load_update : "add");
    add_step(draft, step);
}

void lit_draft_store(LitDraft *draft, int location, LitValue value)
{
    add_access(draft, TRUE, (LitDraftStep){.location = location, .value = value});
}

void lit_draft_load(LitDraft *draft, int location, LitValue sought)
{
    add_access(draft, FALSE, (LitDraftStep){.location = location, .is_kept = TRUE, .sought = sought});
}

void lit_draft_relaxed_exchange(LitDraft *draft, int location, LitValue value, LitValue sought)
{
    add_step(draft, (LitDraftStep){.builtin = lit_draft_choose(draft, "xchg"),
                                   .location = location,
                                   .value = value,
                                   .is_kept = TRUE,
                                   .sought = sought});
}

void lit_draft_update(LitDraft *draft, const LitBuiltin *update, LitValue value)
{
    LitDraftStep step = {
        .builtin = update, .order = update_order(current_style(draft)), .value = value, .is_kept = TRUE};
    step.sought = update->action == LIT_COMPARE_EXCHANGE ? 1 : draft->initial;
    add_step(draft, step);
}

static LitOrder fence_order(LitOrder style, gboolean follows_read, gboolean precedes_write)
{
    if (style == LIT_ACQ_REL && follows_read != precedes_write)
        return follows_read ? LIT_ACQUIRE : LIT_RELEASE;
    if ((style == LIT_ACQUIRE && !follows_read) || (style == LIT_RELEASE && !precedes_write))
        return LIT_RELAXED;
    return style;
}

void lit_draft_fence(LitDraft *draft, gboolean follows_read, gboolean precedes_write)
{
    const LitStyle *style = current_style(draft);
    LitOrder order = fence_order(style->fence, follows_read, precedes_write);
    const char *function = style->fence_function ? style->fence_function : "atomic_work_item_fence";
    if (order == LIT_RELAXED)
        return;
    if (strcmp(function, "mem_fence") == 0 && order < LIT_ACQ_REL)
        function = order == LIT_ACQUIRE ? "read_mem_fence" : "write_mem_fence";
    LitDraftStep step = {.builtin = lit_builtin_find(function), .order = order, .location = -1};
    if (step.builtin->action == LIT_MODIFY) {
        /* They all go to one location, after the others. */
        draft->n_locations += !draft->has_fence_location;
        draft->has_fence_location = TRUE;
        step.location = draft->n_locations - 1;
        step.order = LIT_ACQ_REL;
        step.value = lit_sample(draft->variant->type, step.builtin->op == LIT_OP_REPLACE);
    }
    /* A barrier forbids each edge of a cycle on its own. */
    if (step.builtin->action == LIT_BARRIER)
        draft->question = LIT_ASKS_ANY;
    draft->fenced |= 1U << (draft->n_threads - 1);
    add_step(draft, step);
}
