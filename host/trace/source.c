#include "trace/source.h"

#include "kernel/program.h"
#include "text/template.h"

extern const char lit_text_trace_cl[];

/* Threads that are so far apart share no sub-group in any profile. */
enum { WIDEST_SUB_GROUP = 64, LARGEST_GROUP = 256 };

typedef struct {
    LitBody body;
    GPtrArray *nodes;
    const LitNode *noted; /* the call that is being printed inside its note */
} Printer;

static guint local_id_of(const LitTest *test, int t)
{
    guint lane = 0;
    int leader = t;
    for (int other = t - 1; other >= 0; other--) {
        if (lit_threads_distance(test, t, other) != LIT_SUB_GROUP)
            continue;
        lane++;
        leader = other;
    }
    guint sub_groups = 0;
    for (int other = 0; other < leader; other++) {
        gboolean leads = test->threads[other]->work_group == test->threads[t]->work_group;
        for (int before = 0; before < other; before++)
            leads &= lit_threads_distance(test, other, before) != LIT_SUB_GROUP;
        sub_groups += leads;
    }
    return sub_groups * WIDEST_SUB_GROUP + lane;
}

const char *lit_trace_obstacle(const LitTest *test)
{
    if (lit_test_hosts(test) || test->n_devices > 1 || test->n_stages > 1 || test->memory == LIT_FINE_SVM)
        return "a trace follows one kernel on one device, without host threads or fine-grained SVM";
    if (test->n_cells == 0)
        return "the test has no locations";
    if (test->n_threads > LIT_MAX_RUN_THREADS || test->n_cells > LIT_MAX_RUN_CELLS)
        return "a trace follows at most 16 threads, and 64 locations and array elements";
    for (int t = 0; t < test->n_threads; t++)
        if (local_id_of(test, t) >= LARGEST_GROUP)
            return "a trace follows at most 4 sub-groups of one work-group";
    return NULL;
}

/* Each cell has a word of its own, in global and in local memory. */
static void print_address(LitBody *body, const LitNode *address)
{
    LitPrinter *p = &body->printer;
    const LitLocation *location = &p->test->locations[address->index];
    g_autofree char *type = lit_pointer_type(p->test, address, body->pointee);
    g_string_append_printf(p->out, "(%s)(%s_cells + %d", type, lit_spaces[location->space].name, location->first_cell);
    if (address->element) {
        g_string_append(p->out, " + min((uint)");
        lit_print_operand(p, address->element);
        g_string_append_printf(p->out, ", %du)", location->length - 1);
    }
    g_string_append_c(p->out, ')');
}

/* The note follows the call, since its operands may be calls too. The copies that body.c makes of a call get none. */
static gboolean print_noted(LitPrinter *p, const LitNode *node)
{
    Printer *printer = (Printer *)p;
    guint index = 0;
    if (node->helper)
        return FALSE;
    if (node->kind != LIT_NODE_CALL || node == printer->noted || !g_ptr_array_find(printer->nodes, node, &index))
        return lit_body_override(p, node);
    const LitNode *outer = printer->noted;
    printer->noted = node;
    g_string_append_printf(p->out, node->type == LIT_VOID ? "NOTED(%u, " : "NOTED_VALUE(%u, ", index);
    lit_print_expression(p, node);
    g_string_append_c(p->out, ')');
    printer->noted = outer;
    return TRUE;
}

static void print_thread(GString *out, GString *helpers, const LitTraceSource *source, int t)
{
    const LitTest *test = source->test;
    const LitThread *thread = test->threads[t];
    Printer printer = {.body = lit_body_new(out, helpers, test, t), .nodes = source->nodes};
    printer.body.print_address = print_address;
    printer.body.printer.override = print_noted;
    printer.body.leaves_expected = TRUE;
    g_string_append_printf(out, "THREAD(%d)\n{\n    START(%d);\n", t, t);
    for (int r = 0; r < thread->n_registers; r++)
        g_string_append_printf(out, "    %s my_%s = 0;\n", lit_types[thread->registers[r].type].name,
                               thread->registers[r].name);
    lit_print_interval(&printer.body, (LitInterval){.thread = t, .code = thread->code});
    for (int o = 0; o < test->n_observed; o++) {
        if (test->observed[o].thread != t)
            continue;
        g_autofree char *bits = lit_register_bits(&thread->registers[test->observed[o].index]);
        g_string_append_printf(out, "    simulated_note(%d, %s);\n", LIT_NOTE_OBSERVED + o, bits);
    }
    g_string_append(out, "    END;\n}\n\n");
}

static char *text_of(const LitTraceSource *source)
{
    const LitTest *test = source->test;
    g_autoptr(GString) helpers = g_string_new(NULL);
    g_autoptr(GString) threads = g_string_new(NULL);
    g_autoptr(LitBlanks) blanks = lit_blanks_new();
    for (int t = 0; t < test->n_threads; t++) {
        print_thread(threads, helpers, source, t);
        lit_blank_add(blanks, "CALLS", "  PLAY(%d, %u);\n", t, source->items[t]);
    }
    lit_blank_add(blanks, "EXTENSIONS", "%s", lit_text_extensions_cl);
    lit_blank_add(
        blanks, "DEFINITIONS",
        "%s\nenum { CELLS = %d, RUNS = %d, HAS_LOCAL = %d, NOTE_START = %d, NOTE_CALL = %d, NOTE_END = %d };\n",
        CL_LITMUS_NOTE_DECLARATION, test->n_cells, LIT_LOGGED_RUNS, lit_test_has_local(test), LIT_NOTE_START,
        LIT_NOTE_CALL, LIT_NOTE_END);
    lit_blank_add(blanks, "THREADS", "%s%s", helpers->str, threads->str);
    return lit_template_fill(lit_text_trace_cl, blanks);
}

LitTraceSource lit_trace_source(const LitTest *test)
{
    LitTraceSource source = {.test = test,
                             .nodes = lit_test_nodes(test),
                             .runs = {.groups = (size_t)test->n_work_groups, .n_cells = (guint32)test->n_cells}};
    for (int t = 0; t < test->n_threads; t++)
        source.runs.group_size = MAX(source.runs.group_size, local_id_of(test, t) + 1);
    for (int t = 0; t < test->n_threads; t++)
        source.items[t] = (guint)test->threads[t]->work_group * (guint)source.runs.group_size + local_id_of(test, t);
    for (int cell = 0; cell < test->n_cells; cell++)
        source.runs.initial[cell] = (guint64)test->cells[cell].initial;
    source.text = text_of(&source);
    return source;
}

void lit_trace_source_clear(LitTraceSource *source)
{
    g_free(source->text);
    g_clear_pointer(&source->nodes, g_ptr_array_unref);
}
