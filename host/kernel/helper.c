#include "kernel/helper.h"

#include <string.h>

typedef struct {
    LitBody body;
    LitBody *caller;
    GPtrArray *parameters; /* char *: their declarations. The caller has printed an argument for each */
} Helper;

/* Takes the declaration. Returns whether it is new, and then the caller must print its argument. */
static gboolean add_parameter(Helper *h, char *declaration)
{
    if (g_ptr_array_find_with_equal_func(h->parameters, declaration, g_str_equal, NULL)) {
        g_free(declaration);
        return FALSE;
    }
    g_string_append(h->caller->printer.out, h->parameters->len ? ", " : "");
    g_ptr_array_add(h->parameters, declaration);
    return TRUE;
}

static void pass_element(Helper *h, const LitNode *address, int element)
{
    LitNode index = {.kind = LIT_NODE_CONSTANT, .type = LIT_INT, .value = element};
    LitNode fixed = *address;
    fixed.element = address->element ? &index : NULL;
    h->caller->pointee = h->body.pointee;
    h->caller->print_address(h->caller, &fixed);
}

/* Each type of pointer to each element is a parameter. An index that varies also needs the distance between two. */
static void print_address(LitBody *body, const LitNode *address)
{
    Helper *h = (Helper *)body;
    LitPrinter *p = &body->printer;
    const LitLocation *location = &p->test->locations[address->index];
    gboolean varies = address->element && address->element->kind != LIT_NODE_CONSTANT;
    int element = address->element && !varies ? (int)address->element->value : 0;
    g_autofree char *type = lit_pointer_type(p->test, address, body->pointee);
    g_autofree char *name = g_strdup_printf("%s_%d_%s%s%s", location->name, element, body->pointee,
                                            address->is_volatile ? "_v" : "", address->is_generic ? "_g" : "");
    if (add_parameter(h, g_strconcat(type, "at_", name, NULL)))
        pass_element(h, address, element);
    if (!varies) {
        g_string_append_printf(p->out, "at_%s", name);
        return;
    }
    if (add_parameter(h, g_strconcat("uint gap_", name, NULL))) {
        pass_element(h, address, MIN(1, location->length - 1));
        g_string_append(h->caller->printer.out, " - ");
        pass_element(h, address, 0);
    }
    g_string_append_printf(p->out, "(at_%s + min((uint)", name);
    lit_print_operand(p, address->element);
    g_string_append_printf(p->out, ", %du) * gap_%s)", location->length - 1, name);
}

static void pass_register(Helper *h, int index)
{
    const LitPrinter *caller = &h->caller->printer;
    const LitRegister *reg = &caller->thread->registers[index];
    if (add_parameter(h, g_strdup_printf("private %s *my_%s", lit_types[reg->type].name, reg->name)))
        g_string_append_printf(caller->out, "&%s%s", caller->register_prefix, reg->name);
}

static void print_code(Helper *h, const LitNode *code, gboolean spends_budget)
{
    LitPrinter *p = &h->body.printer;
    int indent = spends_budget ? 4 : 2;
    if (spends_budget)
        g_string_append(p->out, "  uint loop_budget = *budget;\n  if (loop_budget > 0) do {\n");
    for (const LitNode *node = code; node; node = node->next) {
        g_string_append_printf(p->out, "%*s", indent, "");
        lit_print_statement(p, node, indent);
        g_string_append_c(p->out, '\n');
    }
    if (spends_budget)
        g_string_append(p->out, "  } while (0);\n  *budget = loop_budget;\n");
}

void lit_print_helper(LitBody *caller, const LitNode *helper)
{
    GString *out = caller->printer.out;
    gsize start = out->len;
    g_autoptr(GString) code = g_string_new(NULL);
    g_autoptr(GPtrArray) parameters = g_ptr_array_new_with_free_func(g_free);
    Helper h = {.body = *caller, .caller = caller, .parameters = parameters};
    h.body.printer.out = code;
    h.body.printer.register_prefix = "*my_";
    h.body.printer.override = lit_body_override;
    h.body.print_address = print_address;

    gboolean spends_budget = FALSE;
    g_autoptr(GPtrArray) nodes = lit_nodes(helper->then);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        spends_budget |= lit_node_is_loop(node) && caller->printer.round_opening;
        if (node->kind == LIT_NODE_REGISTER || node->kind == LIT_NODE_ASSIGN)
            pass_register(&h, node->index);
    }
    if (spends_budget && add_parameter(&h, g_strdup("private uint *budget")))
        g_string_append(out, "&loop_budget");
    print_code(&h, helper->then, spends_budget);

    g_ptr_array_add(parameters, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)parameters->pdata);
    const char *attribute = helper->helper == LIT_NOINLINE_HELPER ? "__attribute__((noinline)) " : "";
    g_autofree char *text = g_strdup_printf("%s)\n{\n%s}\n\n", *list ? list : "void", code->str);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *name =
        g_strdup_printf("%shelper%.0u_%.16s(", *attribute ? "noinline_" : "", caller->kernel, checksum);
    g_autofree char *head = g_strconcat(attribute, "static void ", name, NULL);
    if (!strstr(caller->helpers->str, head))
        g_string_append_printf(caller->helpers, "%s%s", head, text);
    g_string_insert(out, (gssize)start, name);
    g_string_append(out, ");");
    if (spends_budget && caller->printer.after_loop)
        g_string_append_printf(out, " %s", caller->printer.after_loop);
}
