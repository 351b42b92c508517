/* The bare form: each thread is a kernel of its own. All its work-items run it, each on its own copy of what it writes,
 * so they take the same way to every barrier and nothing races, whatever the test. */
#include "repro/launch.h"

#include "syntax/real.h"

#include <string.h>

extern const char lit_text_bare_in[];

enum { ITEMS = 4, ROUNDS = 1000, INDENT = 2 };

typedef struct {
    LitBody body;
    int index;
    const char *prefix;
    GPtrArray *pointees; /* for each location, that of its first access, or NULL */
} Thread;

/* An index stays inside its array even where this thread, left alone, reads what the test never would. */
static void print_address(LitBody *body, const LitNode *address)
{
    Thread *thread = (Thread *)body;
    LitPrinter *p = &body->printer;
    const LitLocation *location = &p->test->locations[address->index];
    gpointer *pointee = &thread->pointees->pdata[address->index];
    *pointee = *pointee ? *pointee : (gpointer)body->pointee;
    g_string_append(p->out, address->element ? "(" : "");
    if (address->is_generic || address->is_volatile || strcmp(*pointee, body->pointee) != 0) {
        g_autofree char *type = lit_pointer_type(p->test, address, body->pointee);
        g_string_append_printf(p->out, "(%s)", type);
    }
    g_string_append_printf(p->out, "%s%s", thread->prefix, location->name);
    if (address->element && address->element->kind == LIT_NODE_CONSTANT) {
        g_string_append_printf(p->out, " + %u)", MIN((guint)address->element->value, (guint)location->length - 1));
    } else if (address->element) {
        lit_print_between(p, " + min((uint)(", address->element, "), ");
        g_string_append_printf(p->out, "%du))", location->length - 1);
    }
}

typedef struct {
    char text[64];
} Index;

/* Of an element in the work-item's own part of an array. */
static Index own_part(int length, int element)
{
    Index index = {"get_global_id(0)"};
    if (length > 1)
        g_snprintf(index.text, sizeof index.text, element ? "get_global_id(0) * %d + %d" : "get_global_id(0) * %d",
                   length, element);
    return index;
}

static void print_code(Thread *thread)
{
    LitPrinter *p = &thread->body.printer;
    for (int r = 0; r < p->thread->n_registers; r++)
        g_string_append_printf(p->out, "  %s %s%s = 0;\n", lit_types[p->thread->registers[r].type].name,
                               p->register_prefix, p->thread->registers[r].name);
    if (lit_thread_loops(p->thread))
        g_string_append_printf(p->out, "  uint loop_budget = %d; /* no other thread is here to end a wait */\n",
                               ROUNDS);
    for (const LitNode *code = p->thread->code; code; code = code->next) {
        g_string_append_printf(p->out, "%*s", INDENT, "");
        lit_print_statement(p, code, INDENT);
        g_string_append_c(p->out, '\n');
    }
    int results = lit_observed_registers(p->test, thread->index);
    for (int o = 0, column = 0; o < p->test->n_observed; o++) {
        const LitObserved *observed = &p->test->observed[o];
        if (observed->thread != thread->index)
            continue;
        g_autofree char *name = g_strconcat(p->register_prefix, p->thread->registers[observed->index].name, NULL);
        g_string_append_printf(p->out, "  out[%s] = ", own_part(results, column++).text);
        if (lit_is_real(observed->type))
            g_string_append_printf(p->out, "as_%s(%s);\n", lit_bits_type(observed->type), name);
        else
            g_string_append_printf(p->out, "%s;\n", name);
    }
}

/* Of one kernel. */
typedef struct {
    GString *parameters, *opening;
    GString *arguments; /* the program's */
} Interface;

static void add_location(Interface face, const Thread *thread, int index, gboolean is_written)
{
    const LitTest *test = thread->body.printer.test;
    const LitLocation *location = &test->locations[index];
    const LitTypeInfo *type = &lit_types[location->type];
    gboolean is_local = location->space == LIT_LOCAL;
    g_autofree char *name = g_strconcat(thread->prefix, location->name, NULL);
    g_string_append_printf(face.parameters, "%s%s %s *%s", face.parameters->len ? ", " : "",
                           lit_spaces[location->space].name, (const char *)thread->pointees->pdata[index], name);
    if (is_written || is_local)
        g_string_append_printf(face.opening, "  %s += %s;\n", name, own_part(location->length, 0).text);

    g_string_append_printf(face.arguments, "        {%d, ", type->bytes * location->length);
    if (!is_local)
        g_string_append_printf(face.arguments, "(uint%d_t[]){", 8 * type->bytes);
    for (int c = 0; c < location->length; c++) {
        LitValue initial = test->cells[location->first_cell + c].initial;
        if (is_local) {
            g_string_append_printf(face.opening, "  ((local %s *)%s)[%d] = ", type->name, name, c);
            LitPrinter printer = thread->body.printer;
            printer.out = face.opening;
            lit_print_between(&printer, "",
                              &(LitNode){.kind = LIT_NODE_CONSTANT, .type = location->type, .value = initial}, ";\n");
        } else {
            g_string_append_printf(face.arguments, "%s%#" G_GINT64_MODIFIER "x", c ? ", " : "",
                                   (guint64)initial & G_MAXUINT64 >> (64 - 8 * type->bytes));
        }
    }
    g_string_append_printf(face.arguments, "%s}, /* %s */\n", is_local ? "NULL" : "}", location->name);
}

static void add_thread(LitBlanks *blanks, const LitTest *test, int index)
{
    g_autoptr(GString) code = g_string_new(NULL);
    g_autoptr(GPtrArray) pointees = g_ptr_array_new();
    g_ptr_array_set_size(pointees, test->n_locations);
    Thread thread = {.body = lit_body_new(code, lit_blank(blanks, "HELPERS"), test, index),
                     .index = index,
                     .prefix = "at_",
                     .pointees = pointees};
    LitPrinter *p = &thread.body.printer;
    thread.body.print_address = print_address;
    p->round_opening = "if (--loop_budget == 0) return;";
    p->after_loop = p->on_return = NULL;
    if (lit_repro_has_short_names(test, p->thread))
        thread.prefix = p->register_prefix = "";
    print_code(&thread);

    g_autoptr(GString) parameters = g_string_new(NULL);
    g_autoptr(GString) opening = g_string_new(NULL);
    GString *launches = lit_blank(blanks, "LAUNCHES");
    g_string_append_printf(launches, "    launch(program, \"P%d\", (Argument[]){\n", index);
    guint64 written = lit_written_locations(p->thread->code);
    for (int l = 0; l < test->n_locations; l++)
        if (pointees->pdata[l])
            add_location((Interface){.parameters = parameters, .opening = opening, .arguments = launches}, &thread, l,
                         (written >> l & 1) != 0);
    int results = lit_observed_registers(test, index);
    if (results) {
        g_string_append_printf(parameters, "%sglobal long *out", parameters->len ? ", " : "");
        g_string_append_printf(launches, "        {%d, (uint64_t[%d]){0}}, /* out */\n", 8 * results, results);
    }
    g_string_append(launches, "        {0}});\n");
    lit_blank_add(blanks, "THREADS", "%skernel void P%d(%s)\n{\n%s%s}\n", lit_blank(blanks, "THREADS")->len ? "\n" : "",
                  index, parameters->len ? parameters->str : "void", opening->str, code->str);
}

static LitBlanks *bare_blanks(const LitRepro *repro)
{
    const LitTest *test = repro->compiled.test;
    LitBlanks *blanks = lit_blanks_new();
    for (int t = 0; t < test->n_threads; t++)
        if (!test->threads[t]->on_host && repro->bare_threads & LIT_THREAD(t))
            add_thread(blanks, test, t);
    return blanks;
}

char *lit_repro_bare_kernel(const LitRepro *repro)
{
    g_autoptr(LitBlanks) blanks = bare_blanks(repro);
    lit_repro_enable_extensions(blanks, repro->needs);
    g_autofree char *code = lit_template_fill("@HELPERS@\n@THREADS@\n", blanks);
    const char *runtime = "static int runtime(int mode)\n{\n  volatile int hidden = mode;\n  return hidden;\n}\n\n";
    return g_strconcat(lit_blank(blanks, "EXTENSIONS")->str, strstr(code, "runtime(") ? runtime : "", code, NULL);
}

char *lit_repro_bare_program(const LitRepro *repro)
{
    g_autoptr(LitBlanks) blanks = bare_blanks(repro);
    lit_blank_remark(blanks, "NAME", repro->compiled.test->name);
    lit_blank_add(blanks, "ITEMS", "%d", MIN(ITEMS, repro->target.max_group_size));
    lit_repro_add_driver(blanks, repro);
    return lit_template_fill(lit_text_bare_in, blanks);
}
