/* A kernel's launch becomes a test with a thread for each work-item. */
#include "lift/draft.h"

#include "syntax/author.h"

const char lit_failed_register[] = LIFT_FAILED_REGISTER;

static void add_threads(LitLiftDraft *draft, const LitKernelLaunch *launch, guint local, guint count)
{
    for (guint t = 0; t < count; t++) {
        g_string_append_printf(draft->text, "\nP%u@", t);
        if (launch->sub_group > 1)
            g_string_append_printf(draft->text, "sg %u, ", t % local / launch->sub_group);
        g_string_append_printf(draft->text, "wg %u, dev 0", t / local);
        lit_lift_add_thread(draft, (int)t);
    }
    gboolean asserts = draft->lifted->assertions->len > 0;
    g_string_append(draft->text, asserts ? "\nexists (" : "\nlocations [");
    for (guint t = 0; t < count; t++)
        g_string_append_printf(draft->text, "%s%u:" LIFT_FAILED_REGISTER "%s",
                               !t        ? ""
                               : asserts ? " \\/ "
                                         : "; ",
                               t, asserts ? "!=0" : "");
    g_string_append(draft->text, asserts ? ")\n" : "]\n");
}

LitLifted *lit_lift_kernel(GBytes *module, const LitKernelLaunch *launch, const LitToolLimits *limits, GError **error)
{
    guint groups[3] = {1, 1, 1};
    guint local[3] = {1, 1, 1};
    double items = 1;
    for (guint d = 0; d < launch->dimensions; d++) {
        groups[d] = launch->groups[d];
        local[d] = launch->local[d];
        items *= (double)groups[d] * local[d];
    }
    if (items > LIT_MAX_THREADS) {
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG,
                    "the launch is too big to check: it has %.0f work-items, and the limit is %d", items,
                    LIT_MAX_THREADS);
        return NULL;
    }
    GVariant *readable = lit_lifter_module(module, limits, error);
    if (!readable)
        return NULL;
    GVariantBuilder arguments = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
    for (char *const *argument = launch->arguments; argument && *argument; argument++)
        g_variant_builder_add_value(&arguments, g_variant_new_take_string(g_utf8_make_valid(*argument, -1)));
    g_autofree char *kernel = g_utf8_make_valid(launch->kernel ? launch->kernel : "", -1);
    GVariant *request = g_variant_new("(*su(uuu)(uuu)uas)", readable, kernel, launch->dimensions, groups[0], groups[1],
                                      groups[2], local[0], local[1], local[2], launch->sub_group, &arguments);
    g_autoptr(GVariant) replies = lit_lifter_ask("launch", request, 1, limits, error);
    if (!replies)
        return NULL;

    g_autoptr(GVariant) reply = g_variant_get_child_value(replies, 0);
    LitLiftDraft draft = lit_lift_draft(reply);
    g_autofree char *name = g_strcanon(g_strdup(draft.kernel), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    if (draft.status == LIFT_READ) {
        g_string_append_printf(draft.text, "OpenCL %s\n\n{\n", name);
        for (char **declaration = draft.declarations; *declaration; declaration++)
            g_string_append_printf(draft.text, "  %s\n", *declaration);
        g_string_append(draft.text, "}\n");
        add_threads(&draft, launch, lit_volume(local), lit_volume(local) * lit_volume(groups));
    }
    g_autoptr(LitLifted) lifted = lit_lift_finish(&draft, name);
    if (draft.status != LIFT_BAD_REQUEST)
        return g_steal_pointer(&lifted);
    g_set_error_literal(error, LIT_TEST_ERROR, LIT_TEST_ERROR_MALFORMED, lifted->unread);
    return NULL;
}
