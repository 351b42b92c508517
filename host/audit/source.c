#include "audit/source.h"

#include "kernel/body.h"
#include "kernel/direct/source.h"
#include "kernel/outline.h"
#include "syntax/real.h"

/* A test with an index outside its array is racy and is never compiled, so the index stands as it was written. */
static void print_address(LitBody *body, const LitNode *address)
{
    LitPrinter *p = &body->printer;
    g_autofree char *type = lit_pointer_type(p->test, address, body->pointee);
    g_string_append_printf(p->out, "(%s)%s%s_%s", type, address->element ? "&" : "",
                           address->is_generic ? "generic" : "at", p->test->locations[address->index].name);
    if (address->element)
        lit_print_between(p, "[", address->element, "]");
}

/* A location that the thread leaves alone asks for no feature. */
static const char *element_type(const LitLocation *location, int thread)
{
    if (location->type == LIT_FLAG)
        return "int";
    if (lit_types[location->type].is_address_sized)
        return lit_types[location->type].is_signed ? "long" : "ulong";
    gboolean is_accessed = (location->accessors & LIT_THREAD(thread)) != 0;
    return lit_is_real(location->type) && !is_accessed ? lit_bits_type(location->type) : lit_types[location->type].name;
}

static guint64 generic_locations(const LitThread *thread)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    guint64 locations = 0;
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        locations |= node->is_generic ? 1ULL << node->index : 0;
    }
    return locations;
}

/* No pointer is `restrict`, which would promise that no other thread uses its location. */
static void print_head(GString *out, const LitTestKernels *compiled, int t)
{
    const LitTest *test = compiled->test;
    const LitThread *thread = test->threads[t];
    g_string_append_printf(out, "kernel void %s_p%d(", compiled->prefix, t);
    for (int p = 0; p < thread->n_parameters; p++) {
        const LitLocation *location = &test->locations[thread->parameters[p].location];
        g_string_append_printf(out, "%s %s *at_%s, ", lit_spaces[location->space].name, element_type(location, t),
                               location->name);
    }
    guint64 generic = generic_locations(thread);
    g_string_append_printf(out, "global ulong *results%s)\n{\n",
                           generic ? ", int zero, global long *other_global, local long *other_local" : "");
    /* The compiler cannot tell which memory these lead to. */
    for (int l = 0; l < test->n_locations; l++) {
        const LitLocation *location = &test->locations[l];
        const char *type = element_type(location, t);
        if (generic >> l & 1)
            g_string_append_printf(out, "  %s *generic_%s = zero ? (%s *)other_%s : (%s *)at_%s;\n", type,
                                   location->name, type, location->space == LIT_LOCAL ? "global" : "local", type,
                                   location->name);
    }
}

static void print_results(GString *out, const LitTest *test, int t)
{
    for (int o = 0, place = 0; o < test->n_observed; o++) {
        if (test->observed[o].thread != t)
            continue;
        g_autofree char *bits = lit_register_bits(&test->threads[t]->registers[test->observed[o].index]);
        g_string_append_printf(out, "  results[%d] = %s;\n", place++, bits);
    }
}

static void print_kernel(GString *out, GString *helpers, const LitTestKernels *compiled, guint number, int t)
{
    const LitTest *test = compiled->test;
    LitBody body = lit_body_new(out, helpers, test, t);
    body.print_address = print_address;
    body.leaves_expected = test->is_direct;
    body.kernel = number;
    LitPrinter *p = &body.printer;
    p->round_opening = p->after_loop = NULL;

    g_autofree char *name = g_strcanon(g_strdup(test->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-._", '_');
    g_string_append_printf(out, "\n/* P%d of %s */\n", t, name);
    print_head(out, compiled, t);
    for (int r = 0; r < p->thread->n_registers; r++)
        g_string_append_printf(out, "  %s my_%s = 0;\n", lit_types[p->thread->registers[r].type].name,
                               p->thread->registers[r].name);
    for (const LitNode *node = p->thread->code; node; node = node->next) {
        g_string_append(out, "  ");
        lit_print_statement(p, node, 2);
        g_string_append_c(out, '\n');
    }
    if (lit_thread_returns(p->thread))
        g_string_append(out, "returned:;\n");
    print_results(out, test, t);
    g_string_append(out, "}\n");
}

char *lit_audit_source(const LitTestKernels *tests, guint n_tests)
{
    g_autoptr(GString) kernels = g_string_new(NULL);
    g_autoptr(GString) helpers = g_string_new(NULL);
    for (guint n = 0; n < n_tests; n++)
        for (int t = 0; t < tests[n].test->n_threads; t++)
            if (!tests[n].test->threads[t]->on_host)
                print_kernel(kernels, helpers, &tests[n], n, t);
    return lit_direct_source(helpers->str, kernels->str);
}

char *lit_audit_source_of(const LitTest *test)
{
    return lit_audit_source(&(LitTestKernels){.test = test, .prefix = "test"}, 1);
}
