/* A compiled test keeps all of the original but the code of its device threads. */
#include "lift/draft.h"
#include "syntax/print.h"

static LitType lifted_type(LitType type)
{
    return type == LIT_FLAG ? LIT_INT : type;
}

static GVariant *describe_thread(const LitTestKernels *compiled, int t)
{
    const LitTest *test = compiled->test;
    const LitThread *thread = test->threads[t];
    GVariantBuilder parameters = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("au"));
    for (int p = 0; p < thread->n_parameters; p++)
        g_variant_builder_add(&parameters, "u", thread->parameters[p].location);
    GVariantBuilder observed = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ss)"));
    for (int o = 0; o < test->n_observed; o++) {
        if (test->observed[o].thread != t)
            continue;
        const LitRegister *reg = &thread->registers[test->observed[o].index];
        g_variant_builder_add(&observed, "(ss)", reg->name, lit_types[reg->type].name);
    }
    guint place = 0;
    guint size = 0;
    gboolean shares_sub_group = FALSE;
    for (int other = 0; other < test->n_threads; other++) {
        LitScope distance = lit_threads_distance(test, t, other);
        place += distance <= LIT_WORK_GROUP && other < t;
        size += distance <= LIT_WORK_GROUP;
        shares_sub_group |= distance == LIT_SUB_GROUP;
    }
    g_autofree char *kernel = thread->on_host ? g_strdup("") : g_strdup_printf("%s_p%d", compiled->prefix, t);
    return g_variant_new(LIFT_THREAD, kernel, &parameters, &observed, thread->work_group, test->n_work_groups, place,
                         size, shares_sub_group);
}

static GVariant *describe(const LitTestKernels *compiled)
{
    const LitTest *test = compiled->test;
    GVariantBuilder locations = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" LIFT_LOCATION));
    for (int l = 0; l < test->n_locations; l++) {
        const LitLocation *location = &test->locations[l];
        g_variant_builder_add(&locations, LIFT_LOCATION, location->name, lit_types[lifted_type(location->type)].name,
                              location->space == LIT_LOCAL, location->is_array, location->length);
    }
    GVariantBuilder threads = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" LIFT_THREAD));
    for (int t = 0; t < test->n_threads; t++)
        g_variant_builder_add_value(&threads, describe_thread(compiled, t));
    return g_variant_new(LIFT_TEST, &locations, &threads);
}

static gboolean host_uses_flag(const LitTest *test)
{
    for (int t = 0; t < test->n_threads; t++)
        for (int p = 0; test->threads[t]->on_host && p < test->threads[t]->n_parameters; p++)
            if (test->locations[test->threads[t]->parameters[p].location].type == LIT_FLAG)
                return TRUE;
    return FALSE;
}

static LitLifted *assemble(const LitTest *original, GVariant *reply)
{
    LitLiftDraft draft = lit_lift_draft(reply);
    draft.lifted->is_absent = draft.status == LIFT_BAD_REQUEST;
    if (draft.status == LIFT_READ && host_uses_flag(original)) {
        draft.status = LIFT_UNREAD;
        draft.lifted->unread = g_strdup("a host thread uses an atomic_flag, whose compiled form is an int");
    }
    if (draft.status != LIFT_READ)
        return lit_lift_finish(&draft, original->name);
    g_autofree LitTest *test = g_memdup2(original, sizeof *original);
    for (int l = 0; l < test->n_locations; l++)
        test->locations[l].type = lifted_type(test->locations[l].type);
    g_string_append_printf(draft.text, "OpenCL %s\n", test->name);
    lit_print_initials(draft.text, test);
    for (int t = 0; t < test->n_threads; t++) {
        if (test->threads[t]->on_host) {
            lit_print_thread(draft.text, test, t);
        } else {
            lit_print_place(g_string_append_c(draft.text, '\n'), test, t);
            lit_lift_add_thread(&draft, t);
        }
    }
    lit_print_ending(draft.text, test);
    return lit_lift_finish(&draft, test->name);
}

GPtrArray *lit_lift_tests(GBytes *module, const LitTestKernels *tests, guint n_tests, const LitToolLimits *limits,
                          GError **error)
{
    GVariant *readable = lit_lifter_module(module, limits, error);
    if (!readable)
        return NULL;
    GVariantBuilder described = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" LIFT_TEST));
    for (guint t = 0; t < n_tests; t++)
        g_variant_builder_add_value(&described, describe(&tests[t]));
    g_autoptr(GVariant) replies =
        lit_lifter_ask("tests", g_variant_new("(*a" LIFT_TEST ")", readable, &described), n_tests, limits, error);
    if (!replies)
        return NULL;
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)lit_lifted_free);
    for (guint t = 0; t < n_tests; t++) {
        g_autoptr(GVariant) reply = g_variant_get_child_value(replies, t);
        g_ptr_array_add(all, assemble(tests[t].test, reply));
    }
    return all;
}
