#include "syntax/print.h"

#include "syntax/real.h"

#include <math.h>
#include <string.h>

static void print_code(LitPrinter *p, const LitNode *code, int indent);

static gboolean is_finite(LitValue value, LitType type)
{
    return !lit_is_real(type) || isfinite(lit_real_number(value, type));
}

/* An integer would lose the sign of a zero, and may not fit in 64 bits. */
void lit_print_number(GString *out, LitValue value, LitType type)
{
    if (!is_finite(value, type)) {
        double number = lit_real_number(value, type);
        g_string_append_printf(out, "%s%s", signbit(number) ? "-" : "", isnan(number) ? "NAN" : "INFINITY");
        return;
    }
    gsize start = out->len;
    lit_append_value(out, value, type);
    if (lit_is_real(type) && !strpbrk(out->str + start, ".e"))
        g_string_append(out, ".0");
}

void lit_print_constant(GString *out, LitValue value, LitType type)
{
    if (!is_finite(value, type) && type != LIT_FLOAT)
        g_string_append_printf(out, "(%s)", lit_types[type].name);
    lit_print_number(out, value, type);
    g_string_append(out, is_finite(value, type) ? lit_types[type].suffix : "");
}

const char *lit_mode_text(const LitNode *call, LitArgument argument)
{
    if (argument == LIT_ARG_FLAGS)
        return lit_fence_flags_text(call->flags);
    if (argument == LIT_ARG_SCOPE)
        return lit_scopes[call->scope].name;
    return lit_orders[argument == LIT_ARG_ORDER ? call->order : call->failure_order].name;
}

void lit_print_mode(GString *out, const LitNode *call, LitArgument argument)
{
    g_string_append_printf(out, strchr(call->runtime, (int)argument) ? "runtime(%s)" : "%s",
                           lit_mode_text(call, argument));
}

void lit_print_between(LitPrinter *p, const char *before, const LitNode *expression, const char *after)
{
    g_string_append(p->out, before);
    lit_print_expression(p, expression);
    g_string_append(p->out, after);
}

void lit_print_operand(LitPrinter *p, const LitNode *node)
{
    gboolean is_atom = node->kind == LIT_NODE_REGISTER || node->kind == LIT_NODE_CALL || lit_node_is_function(node) ||
                       (node->kind == LIT_NODE_CONSTANT && node->value >= 0);
    lit_print_between(p, is_atom ? "" : "(", node, is_atom ? "" : ")");
}

static void print_address(LitPrinter *p, const LitNode *address)
{
    const LitLocation *location = &p->test->locations[address->index];
    const LitParameter *parameter = p->thread->parameters;
    while (parameter->location != address->index)
        parameter++;
    if (address->type != location->type || address->is_volatile != parameter->is_volatile ||
        address->is_generic != parameter->is_generic) {
        g_string_append_printf(p->out, "(%s%s %s *)", address->is_volatile ? "volatile " : "",
                               address->is_generic ? "generic" : lit_spaces[location->space].name,
                               lit_type_name(address->type, parameter->is_atomic));
    }
    g_string_append_printf(p->out, "%s%s", address->element ? "&" : "", location->name);
    if (address->element)
        lit_print_between(p, "[", address->element, "]");
}

static void print_call(LitPrinter *p, const LitNode *call)
{
    if (lit_node_is_dereference(call)) {
        gsize start = p->out->len;
        lit_print_between(p, "*", call->address, "");
        if (g_str_has_prefix(p->out->str + start, "*&"))
            g_string_erase(p->out, (gssize)start, 2);
        if (call->operand)
            lit_print_between(p, " = ", call->operand, "");
        return;
    }
    g_string_append(p->out, call->builtin->name);
    if (call->builtin->traits & LIT_HAS_EXPLICIT && strchr(call->arguments, LIT_ARG_ORDER))
        g_string_append(p->out, "_explicit");
    for (const char *argument = call->arguments; *argument; argument++) {
        g_string_append(p->out, argument == call->arguments ? "(" : ", ");
        if (*argument == LIT_ARG_EXPECTED && call->expected->kind == LIT_NODE_REGISTER)
            g_string_append_c(p->out, '&');
        if (*argument == LIT_ARG_ADDRESS)
            lit_print_expression(p, call->address);
        else if (*argument == LIT_ARG_VALUE)
            lit_print_expression(p, call->operand);
        else if (*argument == LIT_ARG_EXPECTED || *argument == LIT_ARG_COMPARAND)
            lit_print_expression(p, call->expected);
        else
            lit_print_mode(p->out, call, (LitArgument)*argument);
    }
    g_string_append_c(p->out, ')');
}

static void print_function(LitPrinter *p, const LitNode *node)
{
    if (node->op == LIT_OP_REINTERPRET)
        g_string_append_printf(p->out, "as_%s", lit_types[node->type].name);
    else
        g_string_append(p->out, lit_ops[node->op].name);
    lit_print_between(p, "(", node->left, node->right ? "" : ")");
    if (node->right)
        lit_print_between(p, ", ", node->right, ")");
}

static void print_operator(LitPrinter *p, const LitNode *node)
{
    if (node->op == LIT_OP_CONVERT)
        g_string_append_printf(p->out, "(%s)", lit_types[node->type].name);
    else if (!node->right)
        g_string_append(p->out, lit_ops[node->op].symbol);
    lit_print_operand(p, node->left);
    if (node->right) {
        g_string_append_printf(p->out, " %s ", lit_ops[node->op].symbol);
        lit_print_operand(p, node->right);
    }
}

void lit_print_expression(LitPrinter *p, const LitNode *node)
{
    if (p->override && p->override(p, node))
        return;
    switch (node->kind) {
    case LIT_NODE_CONSTANT:
        lit_print_constant(p->out, node->value, node->type);
        break;
    case LIT_NODE_REGISTER:
        g_string_append_printf(p->out, "%s%s", p->register_prefix, p->thread->registers[node->index].name);
        break;
    case LIT_NODE_ADDRESS:
        print_address(p, node);
        break;
    case LIT_NODE_OPERATOR:
        (lit_node_is_function(node) ? print_function : print_operator)(p, node);
        break;
    case LIT_NODE_CHOICE:
        lit_print_operand(p, node->condition);
        g_string_append(p->out, " ? ");
        lit_print_operand(p, node->then);
        g_string_append(p->out, " : ");
        lit_print_operand(p, node->otherwise);
        break;
    case LIT_NODE_ASSIGN:
        g_string_append_printf(p->out, "%s%s = ", p->register_prefix, p->thread->registers[node->index].name);
        lit_print_expression(p, node->left);
        break;
    default:
        print_call(p, node);
    }
}

void lit_print_unused(LitPrinter *p, const LitNode *node)
{
    gboolean is_cast = p->casts_to_void && node->kind == LIT_NODE_OPERATOR;
    lit_print_between(p, is_cast ? "(void)(" : "", node, is_cast ? ")" : "");
}

static void print_block(LitPrinter *p, const char *opening, const LitNode *code, int indent)
{
    g_string_append(p->out, "{\n");
    if (opening)
        g_string_append_printf(p->out, "%*s%s\n", indent + 2, "", opening);
    print_code(p, code, indent + 2);
    g_string_append_printf(p->out, "%*s}", indent, "");
}

void lit_print_statement(LitPrinter *p, const LitNode *node, int indent)
{
    switch (node->kind) {
    case LIT_NODE_IF:
        if (node->helper && p->override && p->override(p, node))
            break;
        if (node->helper && !p->override)
            g_string_append(p->out, node->helper == LIT_HELPER ? "helper " : "noinline helper ");
        else
            lit_print_between(p, "if (", node->condition, ") ");
        print_block(p, NULL, node->then, indent);
        if (node->otherwise) {
            g_string_append(p->out, " else ");
            print_block(p, NULL, node->otherwise, indent);
        }
        break;
    case LIT_NODE_WHILE:
        lit_print_between(p, node->step ? "for (; " : "while (", node->condition, node->step ? "; " : "");
        if (node->step)
            lit_print_unused(p, node->step);
        g_string_append(p->out, ") ");
        print_block(p, p->round_opening, node->body, indent);
        break;
    case LIT_NODE_DO:
        g_string_append(p->out, "do ");
        print_block(p, p->round_opening, node->body, indent);
        lit_print_between(p, " while (", node->condition, ");");
        break;
    case LIT_NODE_BREAK:
    case LIT_NODE_CONTINUE:
        g_string_append(p->out, node->kind == LIT_NODE_BREAK ? "break;" : "continue;");
        break;
    case LIT_NODE_RETURN:
        g_string_append(p->out, p->on_return ? p->on_return : "return;");
        break;
    default:
        if (node->label)
            g_string_append_printf(p->out, "%s: ", node->label);
        if (node->kind == LIT_NODE_ASSIGN && p->declared_at[node->index] == node)
            g_string_append_printf(p->out, "%s ", lit_types[node->type].name);
        lit_print_unused(p, node);
        g_string_append_c(p->out, ';');
    }
    if (lit_node_is_loop(node) && p->after_loop)
        g_string_append_printf(p->out, "\n%*s%s", indent, "", p->after_loop);
}

static void print_code(LitPrinter *p, const LitNode *code, int indent)
{
    for (const LitNode *node = code; node; node = node->next) {
        g_string_append_printf(p->out, "%*s", indent, "");
        lit_print_statement(p, node, indent);
        g_string_append_c(p->out, '\n');
    }
}

/* A register is declared by its first mention if that is an outermost assignment, and otherwise up front. */
static void declare_registers(LitPrinter *p)
{
    const LitNode *statement = p->thread->code;
    guint64 mentioned = 0;
    g_autoptr(GPtrArray) nodes = lit_nodes(p->thread->code);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (node->kind == LIT_NODE_ASSIGN && node == statement && !(mentioned >> node->index & 1))
            p->declared_at[node->index] = node;
        if (node->kind == LIT_NODE_ASSIGN || node->kind == LIT_NODE_REGISTER)
            mentioned |= 1ULL << node->index;
        if (node == statement)
            statement = node->next;
    }
    for (int r = 0; r < p->thread->n_registers; r++) {
        const LitRegister *reg = &p->thread->registers[r];
        if (!p->declared_at[r])
            g_string_append_printf(p->out, "  %s %s;\n", lit_types[reg->type].name, reg->name);
    }
}

void lit_print_thread_code(LitPrinter *p)
{
    declare_registers(p);
    print_code(p, p->thread->code, 2);
}

void lit_print_place(GString *out, const LitTest *test, int t)
{
    const LitThread *thread = test->threads[t];
    gboolean shares_sub_group = FALSE;
    for (int other = 0; other < test->n_threads; other++)
        shares_sub_group |= lit_threads_distance(test, t, other) == LIT_SUB_GROUP;
    g_string_append_printf(out, "P%d@", t);
    if (shares_sub_group)
        g_string_append_printf(out, "sg %d, ", thread->sub_group);
    if (thread->on_host)
        g_string_append(out, "host");
    else
        g_string_append_printf(out, "wg %d, dev %d", thread->work_group, thread->device);
}

void lit_print_parameter(GString *out, const LitTest *test, const LitParameter *parameter)
{
    const LitLocation *location = &test->locations[parameter->location];
    g_string_append_printf(out, "%s%s %s *%s", parameter->is_volatile ? "volatile " : "",
                           parameter->is_generic ? "generic" : lit_spaces[location->space].name,
                           lit_type_name(location->type, parameter->is_atomic), location->name);
}

void lit_print_thread(GString *out, const LitTest *test, int t)
{
    LitPrinter p = {.out = out, .test = test, .thread = test->threads[t], .register_prefix = ""};
    lit_print_place(g_string_append_c(out, '\n'), test, t);
    g_string_append(out, " (");
    for (int i = 0; i < p.thread->n_parameters; i++)
        lit_print_parameter(g_string_append(out, i ? ", " : ""), test, &p.thread->parameters[i]);
    g_string_append(out, ") {\n");
    lit_print_thread_code(&p);
    g_string_append(out, "}\n");
}

void lit_print_initials(GString *out, const LitTest *test)
{
    g_string_append(out, "\n{");
    for (int l = 0; l < test->n_locations; l++) {
        const LitLocation *location = &test->locations[l];
        g_string_append_printf(out, " %s%s %s", location->space == LIT_LOCAL ? "local " : "",
                               lit_type_name(location->type, TRUE), location->name);
        g_string_append_printf(out, location->is_array ? "[%d] = {" : " = ", location->length);
        for (int element = 0; element < location->length; element++) {
            g_string_append(out, element ? ", " : "");
            lit_print_number(out, test->cells[location->first_cell + element].initial, location->type);
        }
        g_string_append(out, location->is_array ? "};" : ";");
    }
    g_string_append(out, " }\n");
}

void lit_print_stage(GString *out, const LitTest *test, int stage)
{
    g_string_append_printf(out, "%s (", stage ? lit_link_names[test->links[stage]] : lit_memory_names[test->memory]);
    for (int t = 0; t < test->n_threads; t++)
        if (test->threads[t]->stage == stage)
            g_string_append_printf(out, "P%d ", t);
    out->str[out->len - 1] = ')';
}

void lit_print_observed(GString *out, const LitTest *test)
{
    g_string_append(out, "locations [");
    for (int o = 0; o < test->n_observed; o++)
        g_string_append_printf(out, "%s%s", o ? "; " : "", test->observed[o].name);
    g_string_append_c(out, ']');
}

static void print_proposition(GString *out, const LitTest *test, const LitProp *prop, gboolean in_parentheses)
{
    g_string_append(out, in_parentheses ? "(" : "");
    if (prop->kind == LIT_PROP_TRUE) {
        g_string_append(out, "true");
    } else if (prop->kind == LIT_PROP_EQUALS) {
        LitType type = test->observed[prop->observed].type;
        gboolean has_payload = lit_real_is_nan(prop->value, type) && prop->value != lit_real_bits(NAN, type) &&
                               prop->value != lit_flip_sign(lit_real_bits(NAN, type), type);
        g_string_append_printf(out, "%s=", test->observed[prop->observed].name);
        (has_payload ? lit_append_value : lit_print_number)(out, prop->value, type);
    } else if (prop->kind == LIT_PROP_NOT) {
        g_string_append(out, "not ");
        print_proposition(out, test, prop->left, TRUE);
    } else {
        print_proposition(out, test, prop->left, prop->left->kind > prop->kind);
        g_string_append(out, prop->kind == LIT_PROP_AND ? " /\\ " : " \\/ ");
        print_proposition(out, test, prop->right, prop->right->kind >= prop->kind);
    }
    g_string_append(out, in_parentheses ? ")" : "");
}

char *lit_print_condition(const LitTest *test)
{
    static const char *const quantifiers[] = {
        [LIT_EXISTS] = "exists ", [LIT_NOT_EXISTS] = "~exists ", [LIT_FORALL] = "forall "};
    if (!test->proposition)
        return NULL;
    GString *out = g_string_new(quantifiers[test->quantifier]);
    print_proposition(out, test, test->proposition, TRUE);
    return g_string_free(out, FALSE);
}

void lit_print_ending(GString *out, const LitTest *test)
{
    for (int stage = 0; stage < test->n_stages && test->n_stages > 1; stage++)
        lit_print_stage(g_string_append(out, stage ? " " : "\ncommands "), test, stage);
    lit_print_observed(g_string_append_c(out, '\n'), test);
    g_autofree char *condition = lit_print_condition(test);
    g_string_append_printf(out, "\n%s%s", condition ? condition : "", condition ? "\n" : "");
}

char *lit_print_test(const LitTest *test)
{
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "OpenCL %s\n", test->name);
    if (*test->description)
        g_string_append_printf(out, "\"%s\"\n", test->description);
    if (test->is_direct)
        g_string_append(out, "Kernel=direct\n");
    lit_print_initials(out, test);
    for (int t = 0; t < test->n_threads; t++)
        lit_print_thread(out, test, t);
    lit_print_ending(out, test);
    return g_string_free(out, FALSE);
}
