#include "kernel/direct/source.h"

#include "kernel/body.h"
#include "kernel/direct/flow.h"
#include "kernel/direct/instance.h"
#include "kernel/program.h"
#include "syntax/real.h"
#include "text/template.h"

#include <string.h>

extern const char lit_text_direct_cl[];

enum {
    MAX_NODES = 1 << 14, /* merging takes memory for each pair of statements */
};

typedef struct {
    LitMerged *merged;
    int gave_up; /* the register, or -1 if no loop is bounded */
} Group;

typedef struct {
    const LitTest *test;
    Group groups[LIT_MAX_RUN_THREADS];
    int bounded_loops;
} Kernel;

static void kernel_clear(Kernel *k)
{
    for (int g = 0; g < k->test->n_work_groups; g++)
        lit_merged_free(k->groups[g].merged);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Kernel, kernel_clear)

/* A thread that gives up a wait goes on with values that the checker never saw, so then every open loop needs a bound.
 */
static Kernel kernel_of(const LitTest *test)
{
    Kernel k = {.test = test};
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    gboolean waits = FALSE;
    for (int g = 0; g < test->n_work_groups; g++) {
        k.groups[g] = (Group){.merged = lit_merge_threads(test, g), .gave_up = -1};
        g_ptr_array_add(open, lit_open_loops(k.groups[g].merged, &waits));
    }
    for (int g = 0; g < test->n_work_groups && waits; g++) {
        Group *group = &k.groups[g];
        const GPtrArray *loops = open->pdata[g];
        group->gave_up = loops->len ? lit_merged_register(group->merged, "gave_up", LIT_INT) : -1;
        for (guint l = 0; l < loops->len; l++, k.bounded_loops++)
            lit_merged_bound(group->merged, loops->pdata[l], LIT_DIRECT_LOOP_ROUNDS, group->gave_up);
    }
    return k;
}

static int count_nodes(const LitMerged *merged, gboolean (*is_wanted)(const LitNode *node))
{
    g_autoptr(GPtrArray) nodes = lit_nodes(merged->thread.code);
    int count = 0;
    for (guint n = 0; n < nodes->len; n++)
        count += is_wanted(nodes->pdata[n]) != FALSE;
    return count;
}

static gboolean is_barrier(const LitNode *node)
{
    return lit_node_does(node, LIT_BARRIER);
}

static gboolean is_return(const LitNode *node)
{
    return node->kind == LIT_NODE_RETURN;
}

static gboolean is_generic(const LitNode *node)
{
    return node->is_generic;
}

gboolean lit_direct_trusts_a_loop(const LitTest *test)
{
    g_auto(Kernel) k = kernel_of(test);
    int loops = 0;
    for (int g = 0; g < test->n_work_groups; g++)
        loops += count_nodes(k.groups[g].merged, lit_node_is_loop);
    return loops > k.bounded_loops;
}

static const char *obstacle_of_group(const LitMerged *merged)
{
    if (merged->is_full)
        return "a direct kernel has room for 64 registers in a work-group; give the threads' registers the same names";
    if (merged->size < lit_largest_group(merged->test) && count_nodes(merged, is_barrier))
        return "a direct kernel has one local size, so a work-group with barriers needs as many threads as the largest";
    const LitNode *barrier = lit_divergent_barrier(merged);
    if (!barrier)
        return NULL;
    g_autofree char *text = g_strdup_printf(
        "in a direct kernel, not every work-item is sure to reach the barrier at line %d; give the threads the same "
        "loops and branches around it, on values that are the same for all",
        lit_source_line(merged->test->source, barrier->pos));
    return g_intern_string(text);
}

const char *lit_direct_obstacle(const LitTest *test)
{
    if (lit_test_hosts(test) || test->n_stages > 1)
        return "a direct kernel is one launch, with no host threads and no commands";
    if (lit_test_shares_sub_group(test))
        return "a direct kernel cannot place threads in one sub-group";
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    if (nodes->len > MAX_NODES)
        return "the test has too much code for a direct kernel";
    g_auto(Kernel) k = kernel_of(test);
    const char *obstacle = NULL;
    for (int g = 0; g < test->n_work_groups && !obstacle; g++)
        obstacle = obstacle_of_group(k.groups[g].merged);
    return obstacle;
}

typedef struct {
    LitBody body;
    const LitMerged *merged;
} Body;

/* An index outside its array makes a test racy, but must not damage the driver's memory. */
static void print_address(LitBody *body, const LitNode *address)
{
    LitPrinter *p = &body->printer;
    const LitLocation *location = &p->test->locations[address->index];
    g_autofree char *type = lit_pointer_type(p->test, address, body->pointee);
    g_string_append_printf(p->out, "(%s)%s", type, address->element ? "&" : "");
    g_string_append_printf(p->out, address->is_generic ? "generic_%s" : "at_%s", location->name);
    if (!address->element)
        return;
    if (address->element->kind == LIT_NODE_CONSTANT ||
        g_hash_table_contains(((const Body *)body)->merged->safe_indices, address->element)) {
        lit_print_between(p, "[", address->element, "]");
        return;
    }
    g_string_append(p->out, "[min((uint)");
    lit_print_operand(p, address->element);
    g_string_append_printf(p->out, ", %du)]", location->length - 1);
}

static const char *element_type(const LitLocation *location)
{
    return lit_types[location->type == LIT_FLAG ? LIT_INT : location->type].name;
}

static guint64 generic_locations(const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    guint64 locations = 0;
    for (guint n = 0; n < nodes->len; n++)
        if (is_generic(nodes->pdata[n]))
            locations |= 1ULL << ((const LitNode *)nodes->pdata[n])->index;
    return locations;
}

static void declare_locations(GString *out, const LitTest *test, const LitInstance *instance)
{
    guint64 generic = generic_locations(test);
    if (generic)
        g_string_append(out, "  local long elsewhere[1];\n");
    for (int l = 0; l < test->n_locations; l++) {
        const LitLocation *location = &test->locations[l];
        const char *type = element_type(location);
        const char *name = location->name;
        gboolean is_local = location->space == LIT_LOCAL;
        if (!location->accessors)
            continue;
        g_string_append_printf(out, "  global %s *%s_%s = (global %s *)(instance + %d);\n", type,
                               is_local ? "home" : "at", name, type, instance->location_at[l]);
        if (is_local)
            g_string_append_printf(out, "  local %s at_%s[%d];\n", type, name, location->length);
        /* The compiler cannot tell which memory this leads to, though the stamp is never 0. */
        if (generic >> l & 1)
            g_string_append_printf(out, "  %s *generic_%s = stamp ? (%s *)at_%s : (%s *)%s;\n", type, name, type, name,
                                   type, is_local ? "instance" : "elsewhere");
    }
}

static gboolean is_observed(const LitTest *test, int cell)
{
    for (int o = 0; o < test->n_observed; o++)
        if (test->observed[o].thread < 0 && test->observed[o].index == cell)
            return TRUE;
    return FALSE;
}

/* One work-item sets the local cells up, or saves the observed ones. */
static void move_local_cells(GString *out, const LitMerged *merged, int indent, gboolean is_inward)
{
    const LitTest *test = merged->test;
    g_autoptr(GString) moves = g_string_new(NULL);
    for (int cell = 0; cell < test->n_cells; cell++) {
        const LitLocation *location = lit_cell_location(test, cell);
        if (location->space != LIT_LOCAL || !location->accessors || (!is_inward && !is_observed(test, cell)) ||
            test->threads[lit_first_thread(location->accessors)]->work_group != merged->work_group)
            continue;
        int element = cell - location->first_cell;
        g_string_append_printf(moves, "%*s  %s_%s[%d] = %s_%s[%d];\n", indent, "", is_inward ? "at" : "home",
                               location->name, element, is_inward ? "home" : "at", location->name, element);
    }
    if (!moves->len)
        return;
    g_autofree char *barrier =
        lit_largest_group(test) > 1 ? g_strdup_printf("%*sbarrier(CLK_LOCAL_MEM_FENCE);\n", indent, "") : g_strdup("");
    g_string_append_printf(out, "%s%*sif (my_id == 0) {\n%s%*s}\n%s", is_inward ? "" : barrier, indent, "", moves->str,
                           indent, "", is_inward ? barrier : "");
}

/* Every work-item keeps every register that is observed in one of them, which takes no branch. */
static void keep_results(GString *out, const Group *group, int indent)
{
    const LitMerged *merged = group->merged;
    const LitTest *test = merged->test;
    guint64 kept = 0;
    for (int o = 0; o < test->n_observed; o++) {
        int thread = test->observed[o].thread;
        if (thread < 0 || test->threads[thread]->work_group != merged->work_group)
            continue;
        int index = merged->register_of[lit_local_id(test, thread)][test->observed[o].index];
        const LitRegister *reg = &merged->thread.registers[index];
        if (kept >> index & 1)
            continue;
        kept |= 1ULL << index;
        g_string_append_printf(out, "%*srow[%d] = ", indent, "", lit_row_place(test, o));
        if (lit_is_real(reg->type))
            g_string_append_printf(out, "as_%s(my_%s);\n", lit_bits_type(reg->type), reg->name);
        else
            g_string_append_printf(out, "my_%s;\n", reg->name);
    }
    if (group->gave_up >= 0)
        g_string_append_printf(out, "%*srow[%d] = my_%s;\n", indent, "", LIT_ROW_GAVE_UP,
                               merged->thread.registers[group->gave_up].name);
}

static void print_group(GString *out, GString *helpers, const Group *group, guint kernel, int indent)
{
    const LitMerged *merged = group->merged;
    g_autofree char *on_return = g_strdup_printf("goto returned_%d;", merged->work_group);
    Body body = {.body = lit_body_new(out, helpers, merged->test, merged->members[0]), .merged = merged};
    body.body.print_address = print_address;
    body.body.leaves_expected = TRUE;
    body.body.kernel = kernel;
    LitPrinter *p = &body.body.printer;
    p->thread = &merged->thread;
    p->round_opening = p->after_loop = NULL;
    p->on_return = on_return;

    for (int r = 0; r < p->thread->n_registers; r++)
        if (r != merged->id)
            g_string_append_printf(out, "%*s%s my_%s = 0;\n", indent, "", lit_types[p->thread->registers[r].type].name,
                                   p->thread->registers[r].name);
    move_local_cells(out, merged, indent, TRUE);
    gboolean has_spare_items = merged->size < lit_largest_group(merged->test);
    if (has_spare_items)
        g_string_append_printf(out, "%*sif (my_id >= %d) %s\n", indent, "", merged->size, on_return);
    g_string_append_c(out, '\n');
    for (const LitNode *node = p->thread->code; node; node = node->next) {
        g_string_append_printf(out, "%*s", indent, "");
        lit_print_statement(p, node, indent);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
    if (has_spare_items || count_nodes(merged, is_return))
        g_string_append_printf(out, "returned_%d:;\n", merged->work_group);
    move_local_cells(out, merged, indent, FALSE);
    keep_results(out, group, indent);
}

char *lit_direct_kernel_name(guint number)
{
    return number == 1 ? g_strdup("litmus") : g_strdup_printf("litmus_%u", number);
}

void lit_print_direct_kernel(GString *out, GString *helpers, const LitTest *test, guint number)
{
    g_auto(Kernel) k = kernel_of(test);
    LitInstance instance = lit_instance_of(test);
    g_autofree char *name = lit_direct_kernel_name(number);
    int groups = test->n_work_groups;
    g_string_append_printf(out, "\nkernel void %s(global uchar *instances, uint stamp, uint rotation)\n{\n", name);
    g_string_append(out, "  int my_id = get_local_id(0);\n");
    if (groups > 1)
        g_string_append_printf(out,
                               "  int group = (get_group_id(0) + rotation) %% %d;\n"
                               "  global uchar *instance = instances + get_group_id(0) / %d * %d;\n"
                               "  global long *row = (global long *)(instance + %d) + (group * %d + my_id) * %d;\n",
                               groups, groups, instance.bytes, instance.rows_at, instance.group_size,
                               instance.row_length);
    else
        g_string_append_printf(out,
                               "  global uchar *instance = instances + get_group_id(0) * %d;\n"
                               "  global long *row = (global long *)(instance + %d) + my_id * %d;\n",
                               instance.bytes, instance.rows_at, instance.row_length);
    declare_locations(out, test, &instance);
    for (int g = 0; g < groups; g++) {
        if (groups > 1)
            g_string_append_printf(out, "  %sif (group == %d) {\n", g ? "} else " : "", g);
        print_group(out, helpers, &k.groups[g], number - 1, groups > 1 ? 4 : 2);
    }
    g_string_append_printf(out, "%s  row[%d] += stamp;\n}\n", groups > 1 ? "  }\n" : "", LIT_ROW_STAMP);
}

char *lit_direct_source(const char *helpers, const char *kernels)
{
    g_autoptr(LitBlanks) blanks = lit_blanks_new();
    lit_blank_add(blanks, "EXTENSIONS", "%s", lit_text_extensions_cl);
    lit_blank_flag(blanks, "RUNTIME", strstr(helpers, "runtime(") || strstr(kernels, "runtime("));
    lit_blank_add(blanks, "HELPERS", "%s", helpers);
    lit_blank_add(blanks, "KERNELS", "%s", *kernels ? kernels : "kernel void litmus(global uchar *instances)\n{\n}\n");
    return lit_template_fill(lit_text_direct_cl, blanks);
}
