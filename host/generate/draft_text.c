#include "generate/draft.h"
#include "syntax/print.h"

#include <string.h>

static const char location_names[LIT_MAX_DRAFT_LOCATIONS + 1] = "xyzwabcdefghk";

static gboolean has_trait(const LitDraft *draft, LitPlacementTrait trait)
{
    return (draft->variant->placement->traits & trait) != 0;
}

static LitSpace space_of(const LitDraft *draft, int location)
{
    return has_trait(draft, LIT_ALL_LOCAL) || (has_trait(draft, LIT_FIRST_LOCAL) && location == 0) ? LIT_LOCAL
                                                                                                   : LIT_GLOBAL;
}

/* -1 for the host. */
static int work_group_of(const LitDraft *draft, int thread)
{
    switch (draft->variant->placement->grouping) {
    case LIT_THREADS_APART:
        return draft->host_stages >> thread & 1 ? -1 : thread;
    case LIT_THREADS_FIRST_PAIR:
        return MAX(thread - 1, 0);
    case LIT_THREADS_HOST_FIRST:
        return thread - 1;
    case LIT_THREADS_HOST_LAST:
        return thread + 1 < draft->n_threads ? thread : -1;
    default:
        return 0;
    }
}

static LitScope scope_of(const LitDraft *draft, const LitDraftStep *step)
{
    gboolean is_narrow = has_trait(draft, LIT_NARROWEST) && step->location >= 0;
    for (const LitDraftStep *other = draft->steps; other < draft->steps + draft->n_steps; other++)
        is_narrow &= other->location != step->location ||
                     work_group_of(draft, other->thread) == work_group_of(draft, step->thread);
    return is_narrow ? LIT_WORK_GROUP : draft->variant->placement->scope;
}

static char *call_text(const LitDraft *draft, const LitDraftStep *step, const char *address, const char *expected,
                       const char *operand)
{
    const LitStyle *style = lit_variant_style(draft->variant, step->thread);
    LitCall call = {.builtin = step->builtin, .address = address, .expected = expected, .operand = operand};
    call.form = style->form;
    call.order = step->order;
    call.failure_weakening = style->failure_weakening;
    call.scope = scope_of(draft, step);
    call.flags = has_trait(draft, LIT_BOTH_FLAGS) ? 1U << LIT_GLOBAL | 1U << LIT_LOCAL : 1U << space_of(draft, 0);
    return lit_call_text(&call);
}

/* Integers that fill their type read best in hexadecimal. */
static void append_value(GString *out, const LitDraft *draft, LitValue value, gboolean is_code)
{
    gboolean is_integer = draft->type < LIT_HALF;
    if (is_integer && value >= 0 && value < 10)
        g_string_append_printf(out, "%d", (int)value);
    else if (is_integer)
        g_string_append_printf(out, "%#" G_GINT64_MODIFIER "x",
                               lit_types[draft->type].bytes == 4 ? (guint32)value : (guint64)value);
    else if (is_code)
        lit_print_constant(out, value, draft->type);
    else
        lit_append_value(out, value, draft->type);
}

static void append_call(GString *out, const LitDraft *draft, const LitDraftStep *step)
{
    const char address[] = {location_names[MAX(step->location, 0)], '\0'};
    g_autoptr(GString) operand = g_string_new(NULL);
    append_value(operand, draft, step->value, TRUE);
    if (step->builtin->traits & LIT_IS_PLAIN) {
        g_string_append_printf(out, "*%s%s%s", address, step->is_kept ? "" : " = ", step->is_kept ? "" : operand->str);
        return;
    }
    g_autoptr(GString) expected = g_string_new(step->builtin->action == LIT_COMPARE_EXCHANGE ? "r0" : "");
    if (step->builtin->action == LIT_COMPARE_SWAP)
        append_value(expected, draft, draft->initial, TRUE);
    g_autofree char *text = call_text(draft, step, address, expected->str, operand->str);
    g_string_append(out, text);
}

static void append_heading(GString *out, const LitDraft *draft, int thread)
{
    LitAccessKind kind = lit_variant_style(draft->variant, thread)->kind;
    gboolean is_legacy = kind == LIT_AS_LEGACY || kind == LIT_AS_ATOM;
    const LitTypeInfo *type = &lit_types[draft->type];
    gboolean shares_sub_group = draft->variant->placement->grouping == LIT_THREADS_IN_SUB_GROUP;
    if (work_group_of(draft, thread) < 0)
        g_string_append_printf(out, "\nP%d@host (", thread);
    else
        g_string_append_printf(out, "\nP%d@%swg %d, dev 0 (", thread, shares_sub_group ? "sg 0, " : "",
                               work_group_of(draft, thread));
    for (int l = 0; l < draft->n_locations; l++)
        g_string_append_printf(out, "%s%s%s %s *%c", l ? ", " : "", is_legacy ? "volatile " : "",
                               has_trait(draft, LIT_VIA_GENERIC) ? "generic" : lit_spaces[space_of(draft, l)].name,
                               is_legacy || kind == LIT_AS_PLAIN ? type->name : type->atomic_name, location_names[l]);
    g_string_append(out, ") {\n");
}

/* The observed names, and a comparison for each that is sought. */
typedef struct {
    GString *names;
    GPtrArray *comparisons;
} Outcome;

static void observe(Outcome *outcome, const LitDraft *draft, const char *name, const LitValue *sought)
{
    g_string_append_printf(outcome->names, "%s%s", outcome->names->len ? "; " : "", name);
    if (!sought)
        return;
    GString *comparison = g_string_append_c(g_string_new(name), '=');
    append_value(comparison, draft, *sought, FALSE);
    g_ptr_array_add(outcome->comparisons, g_string_free(comparison, FALSE));
}

static void append_thread(GString *out, const LitDraft *draft, int thread, Outcome *outcome)
{
    const char *type = lit_types[draft->type].name;
    int registers = 0;
    append_heading(out, draft, thread);
    for (const LitDraftStep *step = draft->steps; step < draft->steps + draft->n_steps; step++) {
        if (step->thread != thread)
            continue;
        gboolean gives_success = step->builtin->action == LIT_COMPARE_EXCHANGE;
        char name[16];
        if (gives_success) {
            g_snprintf(name, sizeof name, "%d:r%d", thread, registers);
            observe(outcome, draft, name, NULL);
            g_string_append_printf(out, "  %s r%d = ", type, registers++);
            append_value(out, draft, draft->initial, TRUE);
            g_string_append(out, ";\n");
        }
        g_string_append(out, "  ");
        if (step->is_kept) {
            g_snprintf(name, sizeof name, "%d:r%d", thread, registers);
            observe(outcome, gives_success ? &(LitDraft){.type = LIT_INT} : draft, name, &step->sought);
            g_string_append_printf(out, "%s r%d = ", gives_success ? "int" : type, registers++);
        }
        append_call(out, draft, step);
        g_string_append(out, ";\n");
    }
    g_string_append(out, "}\n");
}

static void append_commands(GString *out, const LitDraft *draft)
{
    g_string_append_printf(out, "commands %s (P0)",
                           lit_memory_names[has_trait(draft, LIT_IN_COARSE_SVM) ? LIT_COARSE_SVM : LIT_BUFFER]);
    for (int t = 1; t < draft->n_threads; t++)
        g_string_append_printf(out, " %s (P%d)", lit_link_names[lit_variant_style(draft->variant, t)->link], t);
    g_string_append_c(out, '\n');
}

static void append_condition(GString *out, LitDraftQuestion question, const GPtrArray *comparisons)
{
    const char *const *texts = (const char *const *)comparisons->pdata;
    g_string_append(out, question == LIT_ASKS_NOT_ALL ? "forall (" : "exists (");
    for (guint a = 0; a < comparisons->len; a++) {
        if (question != LIT_ASKS_ANY_TWO)
            g_string_append_printf(out, "%s%s", a == 0 ? "" : question == LIT_ASKS_ANY ? " \\/ " : " /\\ ", texts[a]);
        for (guint b = a + 1; b < comparisons->len && question == LIT_ASKS_ANY_TWO; b++)
            g_string_append_printf(out, "%s%s /\\ %s", b > 1 ? " \\/ " : "", texts[a], texts[b]);
    }
    g_string_append(out, ")\n");
}

char *lit_draft_text(const LitDraft *draft, const char *name, const char *description)
{
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "OpenCL %s\n\"%s\"\n\n{", name, description);
    for (int l = 0; l < draft->n_locations; l++) {
        if (has_trait(draft, LIT_VIA_GENERIC))
            g_string_append_printf(out, " %s %s", lit_spaces[space_of(draft, l)].name,
                                   lit_types[draft->type].atomic_name);
        g_string_append_printf(out, " %c = ", location_names[l]);
        append_value(out, draft, l ? 0 : draft->initial, FALSE);
        g_string_append_c(out, ';');
    }
    g_string_append(out, " }\n");

    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GPtrArray) comparisons = g_ptr_array_new_with_free_func(g_free);
    Outcome outcome = {.names = names, .comparisons = comparisons};
    for (int t = 0; t < draft->n_threads; t++)
        append_thread(out, draft, t, &outcome);
    for (int l = 0; l < draft->n_locations; l++)
        if (draft->finals[l].is_observed)
            observe(&outcome, draft, (char[]){location_names[l], '\0'},
                    draft->finals[l].is_sought ? &draft->finals[l].sought : NULL);
    g_string_append_c(out, '\n');
    if (draft->is_staged)
        append_commands(out, draft);
    g_string_append_printf(out, "locations [%s]\n", names->str);
    append_condition(out, draft->question, comparisons);
    return g_string_free(out, FALSE);
}

static char *key_from(const LitDraft *draft, int first_thread)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%d %d %d %d", draft->variant->type, draft->question, has_trait(draft, LIT_VIA_GENERIC),
                    draft->variant->placement->grouping == LIT_THREADS_IN_SUB_GROUP);
    if (draft->is_staged)
        append_commands(key, draft);
    int numbers[LIT_MAX_DRAFT_LOCATIONS] = {0};
    for (int offset = 0, named = 0; offset < draft->n_threads; offset++) {
        int thread = (first_thread + offset) % draft->n_threads;
        int group = work_group_of(draft, thread);
        g_string_append(key, group < 0                                                        ? "|host"
                             : group == work_group_of(draft, (thread + 1) % draft->n_threads) ? "|with next"
                                                                                              : "|");
        for (const LitDraftStep *step = draft->steps; step < draft->steps + draft->n_steps; step++) {
            if (step->thread != thread)
                continue;
            g_autofree char *call = call_text(draft, step, "", "", "");
            g_string_append(key, call);
            if (step->location >= 0 && !numbers[step->location])
                numbers[step->location] = ++named;
            if (step->location >= 0)
                g_string_append_printf(key, " %d %d", numbers[step->location], space_of(draft, step->location));
        }
    }
    return g_string_free(key, FALSE);
}

char *lit_draft_key(const LitDraft *draft)
{
    char *least = key_from(draft, 0);
    for (int first = 1; first < draft->n_threads && !draft->is_staged; first++) {
        g_autofree char *key = key_from(draft, first);
        if (strcmp(key, least) < 0) {
            g_free(least);
            least = g_steal_pointer(&key);
        }
    }
    return least;
}
