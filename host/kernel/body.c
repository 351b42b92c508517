#include "kernel/body.h"

#include "kernel/dictionary.h"
#include "kernel/helper.h"
#include "kernel/layout.h"
#include "kernel/outline.h"
#include "kernel/steering.h"
#include "syntax/real.h"

#include <string.h>

enum { INDENT = 4 };

gboolean lit_thread_loops(const LitThread *thread)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_is_loop(nodes->pdata[n]))
            return TRUE;
    return FALSE;
}

LitThreads lit_threads_with_status(const LitTest *test)
{
    gboolean is_steered = lit_test_is_steered(test);
    LitThreads threads = 0;
    for (int t = 0; t < test->n_threads; t++)
        if ((is_steered && !test->threads[t]->on_host) || lit_thread_loops(test->threads[t]))
            threads |= LIT_THREAD(t);
    return threads;
}

int lit_register_column(const LitTest *test, int observed)
{
    int column = 0;
    for (int o = 0; o < observed; o++)
        column += test->observed[o].thread >= 0;
    return column;
}

int lit_status_column(const LitTest *test, int thread)
{
    int column = lit_register_column(test, test->n_observed);
    LitThreads with_status = lit_threads_with_status(test);
    for (int t = 0; t < thread; t++)
        column += (with_status & LIT_THREAD(t)) != 0;
    return column;
}

int lit_observed_registers(const LitTest *test, int thread)
{
    int results = 0;
    for (int o = 0; o < test->n_observed; o++)
        results += test->observed[o].thread == thread;
    return results;
}

char *lit_pointer_type(const LitTest *test, const LitNode *address, const char *pointee)
{
    const char *space = address->is_generic ? "" : lit_spaces[test->locations[address->index].space].name;
    return g_strdup_printf("%s%s%s%s *", address->is_volatile ? "volatile " : "", space, *space ? " " : "", pointee);
}

const char *lit_bits_type(LitType type)
{
    return type == LIT_HALF ? "ushort" : type == LIT_FLOAT ? "uint" : "ulong";
}

/* An index outside its array makes a test racy, but must not damage another instance. */
static void print_address(LitBody *body, const LitNode *address)
{
    LitPrinter *p = &body->printer;
    const LitLocation *location = &p->test->locations[address->index];
    g_autofree char *type = lit_pointer_type(p->test, address, body->pointee);
    gboolean is_packed = address->element && lit_is_packed(location);
    g_string_append_printf(p->out, is_packed ? "((%s)" : address->element ? "(%s)(" : "(%s)", type);
    if (address->is_generic)
        g_string_append_printf(p->out, "GENERIC_%s(at_%s)", lit_spaces[location->space].name, location->name);
    else
        g_string_append_printf(p->out, "at_%s", location->name);
    if (!address->element)
        return;
    if (address->element->kind == LIT_NODE_CONSTANT) {
        g_string_append_printf(p->out, " + %du", (int)address->element->value);
    } else {
        g_string_append(p->out, " + min((uint)");
        lit_print_operand(p, address->element);
        g_string_append_printf(p->out, ", %du)", location->length - 1);
    }
    g_string_append(p->out, is_packed ? ")" : location->space == LIT_LOCAL ? " * a->local_gap)" : " * a->gap)");
}

static void print_wrapping(LitPrinter *p, const LitNode *node)
{
    const char *bits = lit_types[node->type == LIT_INT ? LIT_UINT : LIT_ULONG].name;
    const char *symbol = lit_ops[node->op].symbol;
    g_string_append_printf(p->out, "(%s)(%s(%s)", lit_types[node->type].name, node->right ? "" : symbol, bits);
    lit_print_operand(p, node->left);
    if (node->right) {
        g_string_append_printf(p->out, " %s (%s)", symbol, bits);
        lit_print_operand(p, node->right);
    }
    g_string_append_c(p->out, ')');
}

/* Some drivers link compare-exchange only with `expected` in private memory, so it is copied there and back. */
static char *define_compare_exchange(LitBody *body, const LitNode *call)
{
    const LitTest *test = body->printer.test;
    const LitTypeInfo *type = &lit_types[call->address->type];
    g_autofree char *object = lit_pointer_type(test, call->address, type->atomic_name);
    g_autofree char *expected = lit_pointer_type(test, call->expected, type->name);
    gboolean is_explicit = strchr(call->arguments, LIT_ARG_ORDER) != NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "(%sobject, %sexpected, %s desired)\n{\n  %s seen = *expected;\n", object, expected,
                    type->name, type->name);
    g_string_append_printf(text, "  if (%s%s(object, &seen, desired", call->builtin->name,
                           is_explicit ? "_explicit" : "");
    for (const char *mode = call->arguments + strlen(call->builtin->arguments); *mode; mode++)
        lit_print_mode(g_string_append(text, ", "), call, (LitArgument)*mode);
    g_string_append(text, "))\n    return true;\n  *expected = seen;\n  return false;\n}\n\n");

    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    char *name = g_strdup_printf("exchange_%.16s", checksum);
    if (!strstr(body->helpers->str, name))
        g_string_append_printf(body->helpers, "static bool %s%s", name, text->str);
    return name;
}

static void print_shared_compare_exchange(LitBody *body, const LitNode *call)
{
    LitPrinter *p = &body->printer;
    g_autofree char *function =
        body->leaves_expected
            ? g_strconcat(call->builtin->name, strchr(call->arguments, LIT_ARG_ORDER) ? "_explicit" : "", NULL)
            : define_compare_exchange(body, call);
    g_string_append_printf(p->out, "%s(", function);
    body->print_address(body, call->address);
    g_string_append(p->out, ", ");
    body->pointee = lit_types[call->expected->type].name;
    body->print_address(body, call->expected);
    g_string_append(p->out, ", ");
    lit_print_expression(p, call->operand);
    for (const char *mode = call->arguments + strlen(call->builtin->arguments); *mode && body->leaves_expected; mode++)
        lit_print_mode(g_string_append(p->out, ", "), call, (LitArgument)*mode);
    g_string_append_c(p->out, ')');
}

/* The specification moves an atomic_uintptr_t by a ptrdiff_t. */
static LitType operand_type(const LitNode *call)
{
    gboolean moves = call->builtin->op == LIT_OP_ADD || call->builtin->op == LIT_OP_SUBTRACT;
    return moves && call->address->type == LIT_UINTPTR ? LIT_PTRDIFF : call->address->type;
}

/* A plain access through a cast between floating point and integer would break C's aliasing rule. */
static void print_as_declared(LitPrinter *p, const LitNode *access)
{
    LitNode address = *access->address;
    address.type = p->test->locations[address.index].type;
    LitNode declared = *access;
    declared.address = &address;
    declared.type = address.type;
    LitNode bits = {.kind = LIT_NODE_OPERATOR, .op = LIT_OP_REINTERPRET, .type = access->type, .left = &declared};
    if (access->operand) {
        bits.type = address.type;
        bits.left = access->operand;
        declared.operand = &bits;
    }
    lit_print_expression(p, access->operand ? &declared : &bits);
}

static gboolean print_call(LitBody *body, const LitNode *call)
{
    if (call->builtin->traits & LIT_IS_FOREIGN) {
        LitNode fence = lit_as_opencl_fence(call);
        lit_print_expression(&body->printer, &fence);
        return TRUE;
    }
    if (!call->address)
        return FALSE;
    /* cl_ext_float_atomics lists the functions that take an atomic_half, and atomic_init is not among them. */
    if (call->address->type == LIT_HALF && call->builtin == lit_builtin_find("atomic_init")) {
        LitNode store = *call;
        store.builtin = &lit_plain_store;
        lit_print_expression(&body->printer, &store);
        return TRUE;
    }
    /* A value of another type would make the call ambiguous, or choose the overload of the other sign. */
    for (size_t c = 1; c < G_N_ELEMENTS(call->children) && call->address->type != LIT_FLAG; c++) {
        if (!call->children[c] || call->children[c]->type == operand_type(call))
            continue;
        LitNode cast = {
            .kind = LIT_NODE_OPERATOR, .type = operand_type(call), .op = LIT_OP_CONVERT, .left = call->children[c]};
        LitNode with_cast = *call;
        with_cast.children[c] = &cast;
        lit_print_expression(&body->printer, &with_cast);
        return TRUE;
    }
    LitType declared = body->printer.test->locations[call->address->index].type;
    if (lit_node_is_dereference(call) && lit_is_real(call->address->type) != lit_is_real(declared)) {
        print_as_declared(&body->printer, call);
        return TRUE;
    }
    const LitTypeInfo *type = &lit_types[call->address->type];
    gboolean is_on_integer = lit_node_is_dereference(call) || call->builtin->traits & LIT_IS_LEGACY;
    body->pointee = is_on_integer ? type->name : type->atomic_name;
    if (!call->expected || call->expected->kind != LIT_NODE_ADDRESS)
        return FALSE;
    print_shared_compare_exchange(body, call);
    return TRUE;
}

/* The address-sized types have no as_type or convert_type of their own. */
static const char *sized_name(LitType type)
{
    return !lit_types[type].is_address_sized ? lit_types[type].name : lit_types[type].is_signed ? "long" : "ulong";
}

/* Out of range, a bare cast to an integer gives the compiler a value that it may do anything with, even in an index. */
static gboolean saturates(const LitNode *node)
{
    return node->kind == LIT_NODE_OPERATOR && node->op == LIT_OP_CONVERT && node->type > LIT_FLAG &&
           !lit_is_real(node->type) && lit_is_real(node->left->type);
}

/* C promotes narrow operands, and these functions are chosen by their operands' own types. */
static void print_function(LitPrinter *p, const LitNode *node)
{
    if (node->right)
        g_string_append(p->out, lit_ops[node->op].name);
    else
        g_string_append_printf(p->out, saturates(node) ? "convert_%s_sat" : "as_%s", sized_name(node->type));
    for (int c = 0; c < 2 && node->children[c]; c++) {
        g_string_append_printf(p->out, "%s(%s)", c ? ", " : "(", lit_types[node->children[c]->type].name);
        lit_print_operand(p, node->children[c]);
    }
    g_string_append_c(p->out, ')');
}

gboolean lit_body_override(LitPrinter *p, const LitNode *node)
{
    LitBody *body = (LitBody *)p;
    if (node->kind == LIT_NODE_CALL)
        return print_call(body, node);
    if (node->kind == LIT_NODE_ADDRESS) {
        body->print_address(body, node);
    } else if (node->helper && !p->thread->on_host) {
        lit_print_helper(body, node);
    } else if (node->kind == LIT_NODE_OPERATOR && lit_ops[node->op].overflows && lit_types[node->type].is_signed) {
        print_wrapping(p, node);
    } else if (lit_node_is_function(node) || (saturates(node) && !p->thread->on_host)) {
        print_function(p, node);
    } else if (node->kind == LIT_NODE_CONSTANT && lit_is_real(node->type)) {
        g_string_append_printf(p->out, "as_%s((%s)%#" G_GINT64_MODIFIER "xUL)", lit_types[node->type].name,
                               lit_bits_type(node->type), node->value);
    } else if (node->kind == LIT_NODE_CONSTANT && node->value < 0) {
        /* The most negative number has no literal of its own type. */
        g_string_append_printf(p->out, "(%s)%#" G_GINT64_MODIFIER "xUL", lit_types[node->type].name, node->value);
    } else {
        return FALSE;
    }
    return TRUE;
}

G_GNUC_PRINTF(2, 3) static void print_line(const LitPrinter *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(p->out, "%*s", INDENT, "");
    g_string_append_vprintf(p->out, format, arguments);
    g_string_append_c(p->out, '\n');
    va_end(arguments);
}

static gboolean has_status(const LitPrinter *p, int thread)
{
    return (lit_threads_with_status(p->test) & LIT_THREAD(thread)) != 0;
}

static void declare_names(const LitPrinter *p, int thread, gboolean resumes)
{
    for (int l = 0; l < p->test->n_locations; l++) {
        const LitLocation *location = &p->test->locations[l];
        if (location->accessors >> thread & 1)
            print_line(p, "%s uint *at_%s = %s(%d, i);", lit_spaces[location->space].name, location->name,
                       location->space == LIT_LOCAL ? "LOCAL_CELL" : "GLOBAL_CELL", location->first_cell);
    }
    for (int r = 0; r < p->thread->n_registers; r++) {
        const LitRegister *reg = &p->thread->registers[r];
        const char *type = lit_types[reg->type].name;
        if (!resumes)
            print_line(p, "%s my_%s = 0;", type, reg->name);
        else if (lit_is_real(reg->type))
            print_line(p, "%s my_%s = as_%s((%s)saved[%d]);", type, reg->name, type, lit_bits_type(reg->type), r + 1);
        else
            print_line(p, "%s my_%s = saved[%d];", type, reg->name, r + 1);
    }
    if (has_status(p, thread))
        print_line(p, "uint loop_budget = %s;", resumes ? "saved[0]" : "allowance(a->loop_budget)");
}

char *lit_register_bits(const LitRegister *reg)
{
    return lit_is_real(reg->type) ? g_strdup_printf("as_%s(my_%s)", lit_bits_type(reg->type), reg->name)
                                  : g_strconcat("my_", reg->name, NULL);
}

static void save_registers(const LitPrinter *p, int thread)
{
    for (int r = 0; r < p->thread->n_registers; r++) {
        g_autofree char *bits = lit_register_bits(&p->thread->registers[r]);
        print_line(p, "saved[%d] = %s;", r + 1, bits);
    }
    if (has_status(p, thread))
        print_line(p, "saved[0] = loop_budget;");
}

static void keep_result(const LitPrinter *p, int column, const char *value)
{
    const char *coder = lit_wants_dictionary(p->test) ? "dictionary_code(arena, a" : "small_code(arena";
    print_line(p, "keep(a, %d, i, %s, %d, i, %s));", column, coder, column, value);
}

static void keep_results(const LitPrinter *p, int thread, LitResultOrder order, const char *status)
{
    const LitTest *test = p->test;
    gboolean reverses = order == LIT_RESULTS_REVERSED_IN_BRANCH && lit_observed_registers(test, thread) > 1;
    if (reverses)
        print_line(p, "if (i != a->count) {");
    for (int o = 0; o < test->n_observed; o++) {
        int index = reverses ? test->n_observed - 1 - o : o;
        if (test->observed[index].thread != thread)
            continue;
        g_autofree char *bits = lit_register_bits(&p->thread->registers[test->observed[index].index]);
        keep_result(p, lit_register_column(test, index), bits);
    }
    if (reverses)
        print_line(p, "}");
    if (has_status(p, thread)) {
        keep_result(p, lit_status_column(test, thread), status);
        print_line(p, "a->loop_budget = loop_budget ? refilled(loop_budget, a->refill, a->most_loop_budget) : 0;");
    }
    print_line(p, "a->finished++;");
}

LitBody lit_body_new(GString *out, GString *helpers, const LitTest *test, int thread)
{
    /* With their prefixes, the user's names cannot clash with OpenCL C's or the harness's. A thread gives up by
     * breaking out of one loop after another. */
    LitPrinter printer = {.out = out,
                          .test = test,
                          .thread = test->threads[thread],
                          .register_prefix = "my_",
                          .round_opening = "if (--loop_budget == 0) break;",
                          .after_loop = "if (loop_budget == 0) break;",
                          .on_return = "goto returned;",
                          .casts_to_void = TRUE,
                          .override = lit_body_override};
    return (LitBody){.printer = printer, .helpers = helpers, .print_address = print_address};
}

void lit_print_interval(LitBody *body, LitInterval interval)
{
    LitPrinter *p = &body->printer;
    gboolean loops = lit_thread_loops(p->thread);
    int indent = loops ? INDENT + 2 : INDENT;
    if (loops)
        print_line(p, "if (loop_budget > 0) do {");
    for (const LitNode *code = interval.code; code != interval.barrier; code = code->next) {
        g_string_append_printf(p->out, "%*s", indent, "");
        lit_print_statement(p, code, indent);
        g_string_append_c(p->out, '\n');
    }
    if (loops)
        print_line(p, "} while (0);");
    /* The results are still to be kept. With barriers too the test is steered, so this label is its function's only. */
    if (lit_thread_returns(p->thread))
        g_string_append(p->out, "returned:;\n");
}

void lit_print_body(LitBodyText text, const LitTest *test, LitInterval interval)
{
    LitBody body = lit_body_new(text.out, text.helpers, test, interval.thread);
    declare_names(&body.printer, interval.thread, interval.index > 0);
    lit_print_interval(&body, interval);
    if (interval.barrier)
        save_registers(&body.printer, interval.thread);
    else
        keep_results(&body.printer, interval.thread, text.order, "loop_budget == 0");
}

void lit_print_walking_body(LitBodyText text, const LitTest *test, int thread)
{
    LitBody body = lit_body_new(text.out, text.helpers, test, thread);
    const LitPrinter *p = &body.printer;
    print_line(p, "if (walk->part == 1) {");
    print_line(p, "  saved[0] = allowance(a->loop_budget);");
    for (int r = 0; r < p->thread->n_registers; r++)
        print_line(p, "  saved[%d] = 0;", r + 1);
    print_line(p, "}");
    declare_names(p, thread, TRUE);
    lit_print_walk(&body, thread);
    save_registers(p, thread);
    print_line(p, "if (walk->until == AT_END) {");
    keep_results(p, thread, text.order, lit_walk_status(test, thread));
    print_line(p, "}");
}
