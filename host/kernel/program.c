#include "kernel/program.h"

#include "kernel/body.h"
#include "kernel/plan.h"

#define QUOTE(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTE(__VA_ARGS__)

enum { GPU_LANES = 64, GPU_GROUP_SIZE = 256, LOCKSTEP_SEATS = 4 };

const char *const lit_layout_names[LIT_LAYOUTS] = {"cpu", "gpu"};

struct LitProgram {
    LitShape shape;
    gboolean has_device_scope;
    GHashTable *parts; /* code to number */
    guint n_lockstep, n_stretches;
    GString *helpers, *functions, *cases, *lockstep_calls;
};

static gboolean has_nested_barrier(const LitThread *thread)
{
    int nested = 0;
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    for (guint n = 0; n < nodes->len; n++)
        nested += lit_node_does(nodes->pdata[n], LIT_BARRIER);
    for (const LitNode *node = thread->code; node; node = node->next)
        nested -= lit_node_does(node, LIT_BARRIER);
    return nested > 0;
}

LitShape lit_shape_of(const LitTest *test, const LitTarget *target)
{
    LitShape shape = {.lanes = target->layout == LIT_LAYOUT_GPU ? GPU_LANES : 1,
                      .has_barriers = lit_test_has_barriers(test)};
    int members[LIT_MAX_THREADS] = {0};
    for (int t = 0; t < test->n_threads; t++) {
        members[test->threads[t]->work_group]++;
        shape.seats = MAX(shape.seats, members[test->threads[t]->work_group]);
    }
    for (int l = 0; l < test->n_locations; l++)
        shape.has_local |= test->locations[l].space == LIT_LOCAL;
    /* In smaller work-groups, pocl runs parts of a lockstep kernel twice. The spare seats play nothing. */
    if (shape.has_barriers && shape.lanes == 1)
        shape.seats = MAX(shape.seats, MIN(LOCKSTEP_SEATS, target->max_group_size));
    while (shape.lanes > 1 && shape.seats * shape.lanes > MIN(target->max_group_size, GPU_GROUP_SIZE))
        shape.lanes /= 2;
    return shape;
}

static const LitNode *next_barrier(const LitNode *code)
{
    while (code && !lit_node_does(code, LIT_BARRIER))
        code = code->next;
    return code;
}

static gboolean barriers_agree(const LitThread *first, const LitThread *second)
{
    const LitNode *a = next_barrier(first->code);
    const LitNode *b = next_barrier(second->code);
    for (; a && b && lit_barriers_match(a, b); b = next_barrier(b->next))
        a = next_barrier(a->next);
    return !a && !b;
}

const char *lit_harness_obstacle(const LitTest *test)
{
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        if (thread->on_host)
            return "litmus cannot run host threads";
        if (has_nested_barrier(thread))
            return "litmus cannot run a barrier inside a branch or a loop";
        for (int other = 0; other < t; other++) {
            LitScope distance = lit_threads_distance(test, t, other);
            if (distance == LIT_SUB_GROUP)
                return "litmus cannot place two threads in one sub-group";
            if (distance == LIT_WORK_GROUP && !barriers_agree(thread, test->threads[other]))
                return "the threads of one work-group have different barriers, so they cannot be one kernel";
        }
    }
    return NULL;
}

LitProgram *lit_program_new(LitShape shape, const LitTarget *target)
{
    LitProgram *program = g_new(LitProgram, 1);
    *program = (LitProgram){shape,
                            target->has_device_scope,
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .helpers = g_string_new(NULL),
                            .functions = g_string_new(NULL),
                            .cases = g_string_new(NULL),
                            .lockstep_calls = g_string_new(NULL)};
    return program;
}

void lit_program_free(LitProgram *program)
{
    g_hash_table_unref(program->parts);
    g_string_free(program->helpers, TRUE);
    g_string_free(program->functions, TRUE);
    g_string_free(program->cases, TRUE);
    g_string_free(program->lockstep_calls, TRUE);
    g_free(program);
}

static guint add_part(LitProgram *program, const LitTest *test, int thread)
{
    g_autoptr(GString) code = g_string_new(NULL);
    lit_print_body(code, program->helpers, test, thread, NULL);

    guint part = GPOINTER_TO_UINT(g_hash_table_lookup(program->parts, code->str));
    if (part)
        return part;
    part = g_hash_table_size(program->parts) + 1;
    g_hash_table_insert(program->parts, g_strdup(code->str), GUINT_TO_POINTER(part));
    g_string_append_printf(
        program->functions,
        "static void part_%u(Arena *a, uint from, uint to)\n{\n"
        "  __attribute__((opencl_unroll_hint(1)))\n  for (uint i = from; i < to; i += LANES) {\n%s  }\n}\n\n",
        part, code->str);
    g_string_append_printf(program->cases, "  case %u: part_%u(a, from, to); break;\n", part, part);
    return part;
}

/* Each stretch between two barriers is one call. With branches on the work-item in their place, pocl runs them for
 * the wrong work-items. Every work-item of the launch runs every barrier, whichever work-group it plays. */
static void add_stretches(LitProgram *program, const LitTest *test, int work_group, GString *calls)
{
    const LitNode *barriers[LIT_MAX_THREADS] = {0};
    for (const LitNode *barrier = NULL;;) {
        guint number = ++program->n_stretches;
        g_string_append_printf(
            program->functions,
            "__attribute__((noinline)) static void stretch_%u(Arena *a, uint roles, uint i, long *saved)\n{\n", number);
        for (int t = 0; t < test->n_threads; t++) {
            if (test->threads[t]->work_group != work_group)
                continue;
            g_string_append_printf(program->functions, "  if (roles & 2 << %d) {\n", t);
            barrier = barriers[t] = lit_print_body(program->functions, program->helpers, test, t, barriers[t]);
            g_string_append(program->functions, "  }\n");
        }
        g_string_append(program->functions, "}\n\n");
        g_string_append_printf(calls, "    stretch_%u(a, roles, row + lane, saved);\n", number);
        if (!barrier)
            return;
        g_string_append(calls, "    ");
        lit_print_expression(&(LitPrinter){calls, test}, barrier);
        g_string_append(calls, ";\n");
    }
}

static guint add_lockstep(LitProgram *program, const LitTest *test)
{
    guint number = ++program->n_lockstep;
    g_autoptr(GString) calls = g_string_new(NULL);
    int registers = 0;
    for (int t = 0; t < test->n_threads; t++)
        registers = MAX(registers, test->threads[t]->n_registers);
    for (int group = 0; group < test->n_work_groups; group++)
        add_stretches(program, test, group, calls);
    g_string_append_printf(program->functions,
                           "static void lockstep_%u(Arena *a, uint roles, uint lane, uint from, uint to)\n{\n"
                           "  long saved[%d];\n  for (uint row = from; row < to; row += LANES) {\n%s  }\n}\n\n",
                           number, registers + 1, calls->str);
    g_string_append_printf(program->lockstep_calls,
                           "    lockstep_%u(&arena, roles_of(plan, unit, seat), lane, arena.first,\n"
                           "               plan->lockstep == %u ? end : arena.first);\n",
                           number, number);
    return number;
}

static guint64 locations_not_to_read(const LitTest *test)
{
    guint64 locations = 0;
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        locations |= lit_node_plain_locations(node);
        if (lit_node_is_atomic_access(node) && (node->scope < LIT_DEVICE || lit_types[node->address->type].bytes > 4))
            locations |= 1ULL << node->address->index;
    }
    return locations;
}

LitCast lit_program_add(LitProgram *program, const LitTest *test)
{
    LitCast cast = {test, program->shape, .not_to_read = locations_not_to_read(test)};
    if (lit_test_has_barriers(test))
        cast.lockstep = add_lockstep(program, test);
    for (int t = 0; t < test->n_threads; t++)
        cast.parts[t] = cast.lockstep ? (guint)t + 1 : add_part(program, test, t);
    return cast;
}

char *lit_program_source(const LitProgram *program)
{
    g_autoptr(GString) fields = g_string_new(TEXT_OF(LIT_PLAN_FIELDS));
    g_string_replace(fields, "; ", ";\n  ", 0);
    g_autoptr(GString) constants = g_string_new(TEXT_OF(LIT_HARNESS_CONSTANTS));
    g_string_replace(constants, ", ", ",\n  ", 0);
    g_autofree char *definitions =
        g_strdup_printf("#define SEATS %du\n#define LANES %du\n#define HAS_LOCAL %d\n#define HAS_DEVICE_SCOPE %d\n\n"
                        "enum {\n  %s\n};\n\ntypedef struct {\n  %s\n} LitPlan;",
                        program->shape.seats, program->shape.lanes, program->shape.has_local, program->has_device_scope,
                        constants->str, fields->str);
    g_autofree char *functions = g_strconcat(program->helpers->str, program->functions->str, NULL);

    GString *source = g_string_new(lit_harness_text);
    g_string_replace(source, "@DEFINITIONS@", definitions, 1);
    g_string_replace(source, "@CASES@", program->cases->str, 1);
    g_string_replace(source, "@LOCKSTEP@", program->lockstep_calls->str, 1);
    g_string_replace(source, "@PARTS@\n", functions, 1);
    return g_string_free(source, FALSE);
}
