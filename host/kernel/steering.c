#include "kernel/steering.h"

#include "kernel/layout.h"
#include "kernel/outline.h"

static void print_barrier_place(GString *out, const LitThread *leader, const LitNode *barrier)
{
    int number = lit_barrier_number(leader, barrier);
    g_string_append_printf(out, "AT_%sBARRIER(%d)", lit_is_sub_group_barrier(barrier) ? "SUB_GROUP_" : "",
                           number < 0 ? LIT_MAX_NODES : number);
}

static GString *start_line(const LitPrinter *p, int indent)
{
    g_string_append_printf(p->out, "%*s", indent, "");
    return p->out;
}

typedef struct {
    LitBody body;
    LitOutline outline;
    int group;
    gboolean returns;
} OutlinePrinter;

/* Like an argument of a kernel, an input is the same in all work-items, and the compiler cannot know it. */
static gboolean override_in_outline(LitPrinter *p, const LitNode *node)
{
    const LitCell *input = lit_outline_input(&((OutlinePrinter *)p)->outline, node);
    if (!input)
        return lit_body_override(p, node);
    g_string_append_printf(p->out, "(%s)(%#" G_GINT64_MODIFIER "xUL * outline.one)", lit_types[node->type].name,
                           input->initial);
    return TRUE;
}

static void print_condition(OutlinePrinter *o, const LitNode *node)
{
    LitPrinter *p = &o->body.printer;
    g_string_append(p->out, lit_node_is_loop(node) ? "another_round(&outline, " : "");
    if (lit_outline_knows(&o->outline, node->condition))
        lit_print_expression(p, node->condition);
    else
        g_string_append_printf(p->out, "LEADER_SAYS(%d)", o->group);
    g_string_append(p->out, lit_node_is_loop(node) ? ")" : "");
}

static void print_barrier(OutlinePrinter *o, const LitNode *barrier, const char *separator)
{
    GString *out = o->body.printer.out;
    g_string_append_printf(out, "PLAY(%d, ", o->group);
    print_barrier_place(out, o->outline.thread, barrier);
    g_string_append_printf(out, ")%s", separator);
    lit_print_expression(&o->body.printer, barrier);
}

static void print_outline_code(OutlinePrinter *o, const LitNode *code, const LitNode *end, int indent);

static void print_outline_block(OutlinePrinter *o, const char *opening, const LitNode *code, int indent)
{
    g_string_append_printf(o->body.printer.out, "%s{\n", opening);
    print_outline_code(o, code, NULL, indent + 2);
    g_string_append_c(start_line(&o->body.printer, indent), '}');
}

static void print_outline_loop(OutlinePrinter *o, const LitNode *loop, int indent)
{
    LitPrinter *p = &o->body.printer;
    if (loop->kind == LIT_NODE_DO) {
        print_outline_block(o, "do ", loop->body, indent);
        g_string_append(p->out, " while (");
        print_condition(o, loop);
        g_string_append(p->out, ");");
        return;
    }
    g_string_append(p->out, loop->step ? "for (; " : "while (");
    print_condition(o, loop);
    g_string_append(p->out, loop->step ? "; " : "");
    if (loop->step && lit_node_does(loop->step, LIT_BARRIER))
        print_barrier(o, loop->step, ", ");
    else if (loop->step && lit_outline_counts(&o->outline, loop->step))
        lit_print_unused(p, loop->step);
    print_outline_block(o, ") ", loop->body, indent);
}

static void print_outline_code(OutlinePrinter *o, const LitNode *code, const LitNode *end, int indent)
{
    LitPrinter *p = &o->body.printer;
    for (const LitNode *node = code; node != end; node = node->next) {
        if (!lit_statement_steers(node) && !lit_outline_counts(&o->outline, node))
            continue;
        start_line(p, indent);
        if (lit_node_does(node, LIT_BARRIER)) {
            g_autofree char *separator = g_strdup_printf(";\n%*s", indent, "");
            print_barrier(o, node, separator);
            g_string_append_c(p->out, ';');
        } else if (node->kind == LIT_NODE_IF) {
            g_string_append(p->out, "if (");
            print_condition(o, node);
            print_outline_block(o, ") ", node->then, indent);
            if (node->otherwise)
                print_outline_block(o, " else ", node->otherwise, indent);
        } else if (lit_node_is_loop(node)) {
            print_outline_loop(o, node, indent);
        } else if (node->kind == LIT_NODE_RETURN) {
            g_string_append_printf(p->out, "goto returned_%d;", o->group);
            o->returns = TRUE;
        } else {
            lit_print_statement(p, node, indent);
        }
        g_string_append_c(p->out, '\n');
    }
}

static void print_outline(GString *out, const LitTest *test, int group, int indent)
{
    int leader = lit_outline_leader(test, group);
    const LitThread *thread = test->threads[leader];
    OutlinePrinter o = {
        .body = lit_body_new(out, NULL, test, leader), .outline = lit_outline_of(test, thread), .group = group};
    LitPrinter *p = &o.body.printer;
    p->register_prefix = "our_";
    p->override = override_in_outline;
    g_string_append(start_line(p, indent), "{\n");
    for (int r = 0; r < thread->n_registers; r++)
        if (o.outline.counters >> r & 1)
            g_string_append_printf(start_line(p, indent + 2), "%s our_%s = 0;\n",
                                   lit_types[thread->registers[r].type].name, thread->registers[r].name);
    g_string_append_printf(start_line(p, indent + 2), "begin_outline(&outline, &walk, PLAYS(%d, %d));\n", group,
                           lit_group_first_thread(test, group));
    print_outline_code(&o, thread->code, o.outline.end, indent + 2);
    if (o.returns)
        g_string_append_printf(start_line(p, indent), "returned_%d:\n", group);
    g_string_append_printf(start_line(p, indent + 2), "PLAY(%d, AT_END);\n", group);
    g_string_append(start_line(p, indent + 2), "end_outline(&outline);\n");
    g_string_append(start_line(p, indent), "}\n");
}

void lit_print_outlines(GString *out, const LitTest *test, int indent)
{
    for (int group = 0; group < test->n_work_groups; group++)
        if (!lit_group_leader(test, group)->on_host)
            print_outline(out, test, group, indent);
}

enum { WALK_INDENT = 4, PART_INDENT = WALK_INDENT + 2, CODE_INDENT = PART_INDENT + 2 };

/* The parts are branches in a row, not cases of a switch, so that a thread goes round only where its code does. */
typedef struct {
    LitPrinter *printer;
    LitOutline outline;
    const LitThread *leader;
    int n_parts;
    gboolean is_open;
} WalkPrinter;

typedef struct {
    int on_break, on_continue;
} Jumps;

static void open_part(WalkPrinter *w, int part)
{
    g_string_append_printf(start_line(w->printer, PART_INDENT), "if (next == %d) {\n", part);
    w->is_open = TRUE;
}

static GString *start_closing(const WalkPrinter *w)
{
    return g_string_append(start_line(w->printer, CODE_INDENT), "next = ");
}

static void end_closing(WalkPrinter *w)
{
    g_string_append_printf(w->printer->out, ";\n%*s}\n", PART_INDENT, "");
    w->is_open = FALSE;
}

static void go_to(WalkPrinter *w, int part)
{
    if (!w->is_open)
        return;
    g_string_append_printf(start_closing(w), part ? "%d" : "reach(walk, AT_END, %d)", part);
    end_closing(w);
}

static void go_on_in(WalkPrinter *w, int part)
{
    go_to(w, part);
    open_part(w, part);
}

static void branch(WalkPrinter *w, const LitNode *condition, int then, int otherwise)
{
    if (!w->is_open)
        return;
    GString *out = start_closing(w);
    if (lit_outline_knows(&w->outline, condition)) {
        lit_print_operand(w->printer, condition);
        g_string_append_printf(out, " ? %d : %d", then, otherwise);
    } else {
        lit_print_between(w->printer, "decide(walk, ", condition, "");
        g_string_append_printf(out, ", %d, %d)", then, otherwise);
    }
    end_closing(w);
}

static void print_walk_code(WalkPrinter *w, const LitNode *code, Jumps jumps);

static void print_walk_branch(WalkPrinter *w, const LitNode *node, Jumps jumps)
{
    int then = ++w->n_parts;
    int otherwise = ++w->n_parts;
    int after = node->otherwise ? ++w->n_parts : otherwise;
    branch(w, node->condition, then, otherwise);
    open_part(w, then);
    print_walk_code(w, node->then, jumps);
    if (node->otherwise) {
        go_to(w, after);
        open_part(w, otherwise);
        print_walk_code(w, node->otherwise, jumps);
    }
    go_on_in(w, after);
}

static void print_walk_loop(WalkPrinter *w, const LitNode *loop)
{
    gboolean tests_first = loop->kind == LIT_NODE_WHILE;
    int head = tests_first ? ++w->n_parts : 0;
    int body = ++w->n_parts;
    Jumps jumps = {.on_continue = lit_code_jumps(loop->body, LIT_NODE_CONTINUE) ? ++w->n_parts : 0};
    jumps.on_break = ++w->n_parts;
    if (tests_first) {
        go_on_in(w, head);
        branch(w, loop->condition, body, jumps.on_break);
    }
    go_on_in(w, body);
    g_string_append_printf(start_line(w->printer, CODE_INDENT), "%s\n", w->printer->round_opening);
    print_walk_code(w, loop->body, jumps);
    if (jumps.on_continue)
        go_on_in(w, jumps.on_continue);
    if (tests_first) {
        print_walk_code(w, loop->step, jumps);
        go_to(w, head);
    } else {
        branch(w, loop->condition, body, jumps.on_break);
    }
    open_part(w, jumps.on_break);
}

static void print_walk_code(WalkPrinter *w, const LitNode *code, Jumps jumps)
{
    LitPrinter *p = w->printer;
    for (const LitNode *node = code; node && w->is_open; node = node->next) {
        if (!lit_statement_steers(node)) {
            start_line(p, CODE_INDENT);
            lit_print_statement(p, node, CODE_INDENT);
            g_string_append_c(p->out, '\n');
        } else if (lit_node_does(node, LIT_BARRIER)) {
            print_barrier_place(g_string_append(start_closing(w), "reach(walk, "), w->leader, node);
            g_string_append_printf(p->out, ", %d)", ++w->n_parts);
            end_closing(w);
            open_part(w, w->n_parts);
        } else if (node->kind == LIT_NODE_IF) {
            print_walk_branch(w, node, jumps);
        } else if (lit_node_is_loop(node)) {
            print_walk_loop(w, node);
        } else {
            go_to(w, node->kind == LIT_NODE_BREAK      ? jumps.on_break
                     : node->kind == LIT_NODE_CONTINUE ? jumps.on_continue
                                                       : 0);
        }
    }
}

static gboolean is_apart(const LitTest *test, int thread)
{
    int leader = lit_outline_leader(test, test->threads[thread]->work_group);
    return lit_threads_distance(test, thread, leader) > LIT_SUB_GROUP;
}

void lit_print_walk(LitBody *body, int thread)
{
    LitPrinter *p = &body->printer;
    const LitThread *leader = p->test->threads[lit_outline_leader(p->test, p->thread->work_group)];
    WalkPrinter w = {.printer = p, .outline = lit_outline_of(p->test, p->thread), .leader = leader, .n_parts = 1};
    g_string_append(start_line(p, WALK_INDENT), "loop_budget = walk->rounds ? loop_budget : 0;\n");
    g_string_append(start_line(p, WALK_INDENT),
                    "for (uint next = reach(walk, walk->at, walk->part); next && loop_budget;) {\n");
    open_part(&w, 1);
    print_walk_code(&w, p->thread->code, (Jumps){0});
    go_to(&w, 0);
    g_string_append(start_line(p, WALK_INDENT), "}\n");
    g_string_append_printf(start_line(p, WALK_INDENT), "end_walk(walk, loop_budget == 0, %s, %s);\n",
                           p->thread == leader ? "true" : "false", is_apart(p->test, thread) ? "true" : "false");
}

const char *lit_walk_status(const LitTest *test, int thread)
{
    return is_apart(test, thread) ? "status_of(walk, loop_budget == 0, true)"
                                  : "status_of(walk, loop_budget == 0, false)";
}
