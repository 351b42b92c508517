#include "repro/launch.h"

#include "kernel/steering.h"
#include "repro/repro.h"
#include "syntax/real.h"

#include <math.h>
#include <string.h>

typedef struct {
    LitBody body;
    int index;
    const char *location_prefix;
    GPtrArray *types; /* char *: for each location, the pointer type of its first access, or NULL */
    gboolean resumes, has_barriers, walks, has_status, has_results;
} Thread;

const char *lit_repro_obstacle(const LitTest *test)
{
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
        gboolean has_half = FALSE;
        for (int r = 0; r < thread->n_registers; r++)
            has_half |= thread->registers[r].type == LIT_HALF;
        for (guint n = 0; n < nodes->len && thread->on_host; n++) {
            const LitNode *node = nodes->pdata[n];
            has_half |= node->type == LIT_HALF;
            if (lit_node_does(node, LIT_MODIFY) && lit_is_real(node->type) &&
                (node->builtin->op == LIT_OP_MIN || node->builtin->op == LIT_OP_MAX))
                return "a host thread takes an atomic minimum or maximum of floating-point values, which C11 lacks";
        }
        if (has_half && thread->on_host)
            return "a host thread uses the type half, which C11 lacks";
    }
    return NULL;
}

gboolean lit_repro_has_short_names(const LitTest *test, const LitThread *thread)
{
    static const char pattern[] = "^[a-z][0-9]*$";
    gboolean are_short = TRUE;
    for (int l = 0; l < test->n_locations; l++)
        are_short &= g_regex_match_simple(pattern, test->locations[l].name, 0, 0);
    for (int r = 0; r < thread->n_registers; r++)
        are_short &= g_regex_match_simple(pattern, thread->registers[r].name, 0, 0);
    return are_short;
}

static void print_address(LitBody *body, const LitNode *address)
{
    Thread *thread = (Thread *)body;
    LitPrinter *p = &body->printer;
    const LitLocation *location = &p->test->locations[address->index];
    g_autofree char *type = p->thread->on_host ? g_strconcat(body->pointee, lit_types[address->type].name, " *", NULL)
                                               : lit_pointer_type(p->test, address, body->pointee);
    gpointer *declared = &thread->types->pdata[address->index];
    if (!*declared)
        *declared = g_strdup(type);
    if (strcmp(*declared, type) != 0)
        g_string_append_printf(p->out, "(%s)", type);
    gboolean is_packed = lit_is_packed(location);
    g_string_append_printf(p->out, "%s%s%s",
                           !address->element ? ""
                           : is_packed       ? "PACKED_ELEMENT("
                                             : "ELEMENT(",
                           thread->location_prefix, location->name);
    if (address->element) {
        lit_print_between(p, ", ", address->element, "");
        g_string_append_printf(p->out, ", %du%s)", location->length - 1,
                               is_packed                      ? ""
                               : location->space == LIT_LOCAL ? ", LOCAL_GAP"
                                                              : ", GAP");
    }
}

/* C11 has no built-in for these read-modify-writes. */
static void print_host_helper(LitBody *body, const LitNode *call)
{
    const char *type = lit_types[call->address->type].name;
    LitOp op = call->builtin->op;
    gboolean swaps = lit_node_does(call, LIT_COMPARE_SWAP);
    g_autofree char *name = g_strdup_printf("%s_%s(", swaps ? "compare_swap" : lit_ops[op].name, type);
    g_string_append(body->printer.out, name);
    if (strstr(body->helpers->str, name))
        return;
    g_string_append_printf(body->helpers, "static %s %s_Atomic %s *object, %s%s%s value, memory_order order)\n{\n",
                           type, name, type, swaps ? type : "", swaps ? " old, " : "", type);
    if (swaps)
        g_string_append(body->helpers,
                        "    atomic_compare_exchange_strong_explicit(object, &old, value, order, order);\n");
    else
        g_string_append_printf(
            body->helpers,
            "    %s old = atomic_load_explicit(object, memory_order_relaxed);\n"
            "    while (!atomic_compare_exchange_weak_explicit(object, &old, %s, order, memory_order_relaxed))\n"
            "        continue;\n",
            type,
            op == LIT_OP_ADD        ? "old + value"
            : op == LIT_OP_SUBTRACT ? "old - value"
            : op == LIT_OP_MIN      ? "value < old || old != old ? value : old"
                                    : "value > old || old != old ? value : old");
    g_string_append(body->helpers, "    return old;\n}\n\n");
}

static void print_host_function(LitBody *body, const LitNode *call)
{
    static const char *const fetches[LIT_OPS] = {[LIT_OP_ADD] = "fetch_add",
                                                 [LIT_OP_SUBTRACT] = "fetch_sub",
                                                 [LIT_OP_OR] = "fetch_or",
                                                 [LIT_OP_XOR] = "fetch_xor",
                                                 [LIT_OP_AND] = "fetch_and"};
    const char *const by_action[] = {[LIT_LOAD] = "load",
                                     [LIT_STORE] = "store",
                                     [LIT_MODIFY] = call->builtin->op == LIT_OP_REPLACE ? "exchange"
                                                    : lit_is_real(call->address->type)  ? NULL
                                                                                        : fetches[call->builtin->op],
                                     [LIT_COMPARE_EXCHANGE] = "compare_exchange_strong",
                                     [LIT_COMPARE_SWAP] = NULL};
    if (by_action[call->builtin->action])
        g_string_append_printf(body->printer.out, "atomic_%s_explicit(", by_action[call->builtin->action]);
    else
        print_host_helper(body, call);
}

/* On the host, `pointee` is only the qualifier of the address's type. */
static void print_host_access(LitBody *body, const LitNode *call)
{
    LitPrinter *p = &body->printer;
    gboolean is_plain = (call->builtin->traits & LIT_IS_PLAIN) != 0;
    gboolean exchanges = lit_node_does(call, LIT_COMPARE_EXCHANGE);
    if (!is_plain)
        print_host_function(body, call);
    body->pointee = is_plain ? "" : "_Atomic ";
    lit_print_between(p, is_plain ? "*" : "", call->address, "");
    body->pointee = "";
    if (call->expected)
        lit_print_between(p, exchanges && call->expected->kind == LIT_NODE_REGISTER ? ", &" : ", ", call->expected, "");
    if (call->operand)
        lit_print_between(p, is_plain ? " = " : ", ", call->operand, "");
    if (is_plain)
        return;
    /* C11 wants the order of a success to be at least that of a failure. */
    gboolean is_mixed = exchanges && call->order == LIT_RELEASE && call->failure_order == LIT_ACQUIRE;
    g_string_append_printf(p->out, ", %s%s%s)", lit_orders[is_mixed ? LIT_ACQ_REL : call->order].name,
                           exchanges ? ", " : "", exchanges ? lit_orders[call->failure_order].name : "");
}

/* OpenCL C takes the count modulo the width, where C leaves the result undefined. */
static void print_host_shift(LitPrinter *p, const LitNode *node)
{
    const LitTypeInfo *type = &lit_types[node->type];
    g_string_append_printf(p->out, "(%s)((%s)", type->name, node->op == LIT_OP_SHIFT_LEFT ? "ulong" : type->name);
    lit_print_operand(p, node->left);
    g_string_append_printf(p->out, " %s (", lit_ops[node->op].symbol);
    lit_print_operand(p, node->right);
    g_string_append_printf(p->out, " & %d))", 8 * type->bytes - 1);
}

static void print_host_reinterpretation(LitPrinter *p, const LitNode *node)
{
    g_string_append_printf(p->out, "(union { %s from; %s to; })", lit_types[node->left->type].name,
                           lit_types[node->type].name);
    lit_print_between(p, "{", node->left, "}.to");
}

static void print_host_extremum(LitBody *body, const LitNode *node)
{
    const char *type = lit_types[node->type].name;
    g_autofree char *name = g_strdup_printf("%s_of_%s(", lit_ops[node->op].name, type);
    if (!strstr(body->helpers->str, name))
        g_string_append_printf(body->helpers, "static %s %s%s a, %s b)\n{\n    return %s ? b : a;\n}\n\n", type, name,
                               type, type, node->op == LIT_OP_MIN ? "b < a" : "a < b");
    lit_print_between(&body->printer, name, node->left, ", ");
    lit_print_between(&body->printer, "", node->right, ")");
}

static gboolean override_on_host(LitPrinter *p, const LitNode *node)
{
    if (node->kind == LIT_NODE_CALL && node->address)
        print_host_access((LitBody *)p, node);
    else if (node->kind == LIT_NODE_CALL)
        g_string_append_printf(p->out, "atomic_thread_fence(%s)", lit_orders[node->order].name);
    else if (node->kind == LIT_NODE_OPERATOR && (node->op == LIT_OP_SHIFT_LEFT || node->op == LIT_OP_SHIFT_RIGHT))
        print_host_shift(p, node);
    else if (lit_node_is_function(node) && node->op == LIT_OP_REINTERPRET)
        print_host_reinterpretation(p, node);
    else if (lit_node_is_function(node))
        print_host_extremum((LitBody *)p, node);
    else if (node->kind == LIT_NODE_CONSTANT && lit_is_real(node->type) &&
             isfinite(lit_real_number(node->value, node->type)))
        g_string_append_printf(p->out, "(%s)%a", lit_types[node->type].name, lit_real_number(node->value, node->type));
    else if (node->kind == LIT_NODE_CONSTANT && lit_is_real(node->type))
        lit_print_constant(p->out, node->value, node->type);
    else
        return lit_body_override(p, node);
    return TRUE;
}

static void define_saved_registers(const Thread *thread)
{
    const LitThread *code = thread->body.printer.thread;
    GString *out = g_string_append(thread->body.helpers, "typedef struct {\n");
    for (int r = 0; r < code->n_registers; r++)
        g_string_append_printf(out, "    %s my_%s;\n", lit_types[code->registers[r].type].name,
                               code->registers[r].name);
    g_string_append_printf(out, "    uint loop_budget;\n} P%d_registers;\n\n", thread->index);
}

static void declare_registers(const Thread *thread)
{
    const LitPrinter *p = &thread->body.printer;
    for (int r = 0; r < p->thread->n_registers; r++) {
        const char *type = lit_types[p->thread->registers[r].type].name;
        const char *name = p->thread->registers[r].name;
        g_string_append_printf(p->out, "    %s %s%s = %s%s;\n", type, p->register_prefix, name,
                               thread->resumes ? "saved->my_" : "0", thread->resumes ? name : "");
    }
    if (thread->has_status)
        g_string_append_printf(p->out, "    uint loop_budget = %s;\n",
                               thread->resumes ? "saved->loop_budget" : "allowance(*budget)");
}

static void save_registers(const Thread *thread)
{
    const LitPrinter *p = &thread->body.printer;
    for (int r = 0; r < p->thread->n_registers; r++)
        g_string_append_printf(p->out, "    saved->my_%s = %s%s;\n", p->thread->registers[r].name, p->register_prefix,
                               p->thread->registers[r].name);
    if (thread->has_status)
        g_string_append(p->out, "    saved->loop_budget = loop_budget;\n");
}

static void keep_results(Thread *thread, const char *status)
{
    const LitPrinter *p = &thread->body.printer;
    for (int o = 0; o < p->test->n_observed; o++) {
        const LitObserved *observed = &p->test->observed[o];
        if (observed->thread != thread->index)
            continue;
        g_autofree char *name = g_strconcat(p->register_prefix, p->thread->registers[observed->index].name, NULL);
        g_string_append_printf(p->out, "    out[%d * COUNT] = ", lit_register_column(p->test, o));
        if (!lit_is_real(observed->type))
            g_string_append_printf(p->out, "%s;\n", name);
        else if (p->thread->on_host)
            g_string_append_printf(p->out, "(union { %s real; %s bits; }){%s}.bits;\n", lit_types[observed->type].name,
                                   lit_bits_type(observed->type), name);
        else
            g_string_append_printf(p->out, "as_%s(%s);\n", lit_bits_type(observed->type), name);
    }
    if (thread->has_status)
        g_string_append_printf(p->out,
                               "    out[%d * COUNT] = %s; /* 0 if all went well */\n"
                               "    *budget = loop_budget ? refilled(loop_budget, REFILL, LOOP_BUDGET) : 0;\n",
                               lit_status_column(p->test, thread->index), status);
    thread->has_results = thread->has_status || lit_observed_registers(p->test, thread->index) > 0;
}

typedef struct {
    GString *parameters, *arguments;
} Signature;

static void add_parameter(Signature signature, const char *parameter, const char *argument)
{
    const char *comma = signature.parameters->len ? ", " : "";
    g_string_append_printf(signature.parameters, "%s%s", comma, parameter);
    g_string_append_printf(signature.arguments, "%s%s", comma, argument);
}

static void list_parameters(const Thread *thread, Signature signature)
{
    const LitPrinter *p = &thread->body.printer;
    gboolean on_host = p->thread->on_host;
    for (int l = 0; l < p->test->n_locations; l++) {
        const LitLocation *location = &p->test->locations[l];
        const char *type = thread->types->pdata[l];
        if (!type)
            continue;
        g_autofree char *parameter = g_strconcat(type, thread->location_prefix, location->name, NULL);
        g_autofree char *argument = g_strdup_printf("(%s)%s%d, i)", type,
                                                    on_host                        ? "CELL(view, "
                                                    : location->space == LIT_LOCAL ? "LOCAL_CELL("
                                                                                   : "CELL(",
                                                    location->first_cell);
        add_parameter(signature, parameter, argument);
    }
    if (thread->has_results)
        add_parameter(signature, on_host ? "long *out" : "global long *out",
                      on_host ? "host_results + i" : "me->results + i");
    if (thread->has_status)
        add_parameter(signature, "uint *budget", on_host ? "&host_loop_budget" : "&me->loop_budget");
    if (thread->has_barriers) {
        g_autofree char *parameter = g_strdup_printf("P%d_registers *saved", thread->index);
        g_autofree char *argument = g_strdup_printf("&me->p%d", thread->index);
        add_parameter(signature, parameter, argument);
    }
    if (thread->walks)
        add_parameter(signature, "Walk *walk", "walk");
}

static Thread start_thread(LitBlanks *blanks, const LitTest *test, int thread)
{
    const LitThread *code = test->threads[thread];
    Thread t = {.body = lit_body_new(g_string_new(NULL), lit_blank(blanks, "HELPERS"), test, thread),
                .index = thread,
                .location_prefix = "at_",
                .types = g_ptr_array_new_with_free_func(g_free),
                .has_status = (lit_threads_with_status(test) & LIT_THREAD(thread)) != 0};
    g_ptr_array_set_size(t.types, test->n_locations);
    t.body.print_address = print_address;
    if (code->on_host)
        t.body.printer.override = override_on_host;
    if (lit_repro_has_short_names(test, code))
        t.location_prefix = t.body.printer.register_prefix = "";
    return t;
}

/* Frees what start_thread made, and returns the call. */
static char *finish_thread(LitBlanks *blanks, Thread *t, const char *name)
{
    g_autoptr(GString) body = t->body.printer.out;
    g_autoptr(GString) parameters = g_string_new(NULL);
    g_autoptr(GString) arguments = g_string_new(NULL);
    list_parameters(t, (Signature){.parameters = parameters, .arguments = arguments});
    g_ptr_array_unref(t->types);
    g_string_append_printf(lit_blank(blanks, t->body.printer.thread->on_host ? "HOST_THREADS" : "THREADS"),
                           "static void %s(%s)\n{\n%s}\n\n", name, parameters->len ? parameters->str : "void",
                           body->str);
    return g_strdup_printf("%s(%s);", name, arguments->str);
}

char *lit_repro_thread(LitBlanks *blanks, const LitTest *test, LitInterval interval)
{
    Thread t = start_thread(blanks, test, interval.thread);
    t.resumes = interval.index > 0;
    t.has_barriers = t.resumes || interval.barrier;
    if (t.has_barriers && !t.resumes)
        define_saved_registers(&t);
    declare_registers(&t);
    lit_print_interval(&t.body, interval);
    if (interval.barrier)
        save_registers(&t);
    else
        keep_results(&t, "loop_budget == 0");
    g_autofree char *name =
        t.has_barriers ? g_strdup_printf("P%d_part%d", t.index, interval.index + 1) : g_strdup_printf("P%d", t.index);
    return finish_thread(blanks, &t, name);
}

char *lit_repro_walking_thread(LitBlanks *blanks, const LitTest *test, int thread)
{
    Thread t = start_thread(blanks, test, thread);
    GString *out = t.body.printer.out;
    t.resumes = t.has_barriers = t.walks = TRUE;
    define_saved_registers(&t);
    g_string_append_printf(
        out, "    if (walk->part == 1)\n        *saved = (P%d_registers){.loop_budget = allowance(*budget)};\n",
        thread);
    declare_registers(&t);
    lit_print_walk(&t.body, thread);
    save_registers(&t);
    g_string_append(out, "    if (walk->until != AT_END)\n        return;\n");
    keep_results(&t, lit_walk_status(test, thread));
    g_autofree char *name = g_strdup_printf("P%d", thread);
    return finish_thread(blanks, &t, name);
}
