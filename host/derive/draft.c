#include "derive/draft.h"

#include <string.h>

static const char location_names[] = "xyzw";

LitDraft *lit_draft_new(const LitStyle *style, const LitPlacement *placement, int n_locations)
{
    g_assert(n_locations < (int)sizeof location_names);
    LitDraft *draft = g_new(LitDraft, 1);
    *draft = (LitDraft){
        style, placement, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), .n_locations = n_locations};
    return draft;
}

void lit_draft_free(LitDraft *draft)
{
    g_string_free(draft->threads, TRUE);
    g_string_free(draft->observed, TRUE);
    g_string_free(draft->condition, TRUE);
    g_free(draft);
}

static const char *scope_name(const LitDraft *draft)
{
    return lit_scopes[draft->placement->is_one_group ? LIT_WORK_GROUP : LIT_DEVICE].name;
}

void lit_draft_thread(LitDraft *draft)
{
    gboolean is_legacy = draft->style->form == LIT_FORM_LEGACY;
    const char *type = is_legacy ? "int" : lit_types[draft->is_on_flags ? LIT_FLAG : LIT_INT].atomic_name;
    g_string_append_printf(draft->threads, "%s\nP%d@wg %d, dev 0 (", draft->n_threads ? "}\n" : "", draft->n_threads,
                           draft->placement->is_one_group ? 0 : draft->n_threads);
    for (int l = 0; l < draft->n_locations; l++)
        g_string_append_printf(draft->threads, "%s%s%s %s *%c", l ? ", " : "", is_legacy ? "volatile " : "",
                               lit_spaces[draft->placement->space].name, type, location_names[l]);
    g_string_append(draft->threads, ") {\n");
    draft->n_threads++;
    draft->n_registers = 0;
}

static void observe(LitDraft *draft, const char *name, int sought)
{
    g_string_append_printf(draft->observed, "%s%s", draft->observed->len ? "; " : "", name);
    if (sought >= 0)
        g_string_append_printf(draft->condition, "%s%s=%d", draft->condition->len ? " /\\ " : "", name, sought);
}

static void declare_register(LitDraft *draft, int sought)
{
    g_autofree char *name = g_strdup_printf("%d:r%d", draft->n_threads - 1, draft->n_registers);
    observe(draft, name, sought);
    g_string_append_printf(draft->threads, "  int r%d = ", draft->n_registers++);
}

static void append_call(LitDraft *draft, const char *function, int location, int value, LitOrder order)
{
    GString *out = draft->threads;
    const LitBuiltin *builtin = lit_builtin_find(function);
    gboolean is_explicit = builtin->traits & LIT_HAS_EXPLICIT && draft->style->form != LIT_FORM_IMPLICIT;
    g_string_append_printf(out, "%s%s(%c", function, is_explicit ? "_explicit" : "", location_names[location]);
    if (builtin->action == LIT_COMPARE_EXCHANGE)
        g_string_append(out, ", &r0");
    if (builtin->action == LIT_COMPARE_SWAP)
        g_string_append_printf(out, ", %d", draft->initial);
    if (strchr(builtin->arguments, LIT_ARG_VALUE))
        g_string_append_printf(out, ", %d", value);
    if (is_explicit)
        g_string_append_printf(out, ", %s", lit_orders[order].name);
    if (is_explicit && builtin->action == LIT_COMPARE_EXCHANGE)
        g_string_append_printf(out, ", %s", lit_orders[draft->style->load].name);
    g_string_append_printf(out, "%s%s);\n", is_explicit ? ", " : "", is_explicit ? scope_name(draft) : "");
}

static LitOrder update_order(const LitStyle *style)
{
    return style->store == LIT_RELEASE && style->load == LIT_ACQUIRE ? LIT_ACQ_REL : MAX(style->store, style->load);
}

void lit_draft_store(LitDraft *draft, int location, int value)
{
    static const char *const functions[] = {"atomic_store", "atomic_store", "atomic_exchange", "atomic_xchg"};
    const LitStyle *style = draft->style;
    g_string_append(draft->threads, "  ");
    append_call(draft, functions[style->form], location, value,
                style->form == LIT_FORM_UPDATES ? update_order(style) : style->store);
}

void lit_draft_load(LitDraft *draft, int location, int sought)
{
    static const char *const functions[] = {"atomic_load", "atomic_load", "atomic_fetch_add", "atomic_add"};
    const LitStyle *style = draft->style;
    declare_register(draft, sought);
    append_call(draft, functions[style->form], location, 0,
                style->form == LIT_FORM_UPDATES ? update_order(style) : style->load);
}

void lit_draft_update(LitDraft *draft, const char *function, int value, int sought)
{
    if (lit_builtin_find(function)->action == LIT_COMPARE_EXCHANGE) {
        declare_register(draft, -1);
        g_string_append_printf(draft->threads, "%d;\n", draft->initial);
        sought = 1; /* it succeeds */
    }
    declare_register(draft, sought);
    append_call(draft, function, 0, value, update_order(draft->style));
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
    LitOrder order = fence_order(draft->style->fence, follows_read, precedes_write);
    const char *flag = lit_spaces[draft->placement->space].fence_flag;
    if (order == LIT_RELAXED)
        return;
    draft->n_fences++;
    g_string_append_printf(draft->threads, "  atomic_work_item_fence(%s, %s, %s);\n", flag, lit_orders[order].name,
                           scope_name(draft));
}

void lit_draft_final(LitDraft *draft, int location, int sought)
{
    observe(draft, (char[]){location_names[location], '\0'}, sought);
}

char *lit_draft_text(const LitDraft *draft, const char *name, const char *description)
{
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "OpenCL %s\n\"%s\"\n\n{", name, description);
    for (int l = 0; l < draft->n_locations; l++)
        g_string_append_printf(out, " %c = %d;", location_names[l], l ? 0 : draft->initial);
    g_string_append_printf(out, " }\n%s}\n\nlocations [%s]\nexists (%s)\n", draft->threads->str, draft->observed->str,
                           draft->condition->str);
    return g_string_free(out, FALSE);
}
