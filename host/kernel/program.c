#include "kernel/program.h"

#include "kernel/dictionary.h"
#include "kernel/direct/source.h"
#include "kernel/outline.h"
#include "kernel/steering.h"
#include "text/template.h"

#include <string.h>

extern const char lit_text_harness_cl[], lit_text_digest_cl[];

/* llvmpipe nests the cases of a switch, and miscompiles those that lie too deep. */
enum { CASES_IN_SWITCH = 32 };

enum { LOCKSTEP_INDENT = 6 };

struct LitProgram {
    LitGeometry geometry;
    gboolean has_device_scope, has_digests;
    GHashTable *bodies; /* code to number */
    GString *helpers, *functions, *cases;
    guint n_lockstep, n_direct;
    int most_registers;
    gboolean is_steered;
    GPtrArray *intervals; /* GString: for each interval between barriers, or steered test group, a case for each test */
    GString *lockstep_calls;
};

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

LitProgram *lit_program_new(LitGeometry geometry, const LitTarget *target)
{
    LitProgram *program = g_new(LitProgram, 1);
    *program = (LitProgram){.geometry = geometry,
                            .has_device_scope = target->has_device_scope,
                            .has_digests = target->layout == LIT_LAYOUT_GPU,
                            .bodies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .helpers = g_string_new(NULL),
                            .functions = g_string_new(NULL),
                            .cases = g_string_new(NULL),
                            .intervals = g_ptr_array_new_with_free_func(free_string),
                            .lockstep_calls = g_string_new(NULL)};
    return program;
}

void lit_program_free(LitProgram *program)
{
    g_hash_table_unref(program->bodies);
    g_string_free(program->helpers, TRUE);
    g_string_free(program->functions, TRUE);
    g_string_free(program->cases, TRUE);
    g_ptr_array_unref(program->intervals);
    g_string_free(program->lockstep_calls, TRUE);
    g_free(program);
}

static void open_case(GString *code, guint number)
{
    if (number % CASES_IN_SWITCH == 0)
        g_string_append(code, "  }\n  switch (number) {\n");
    g_string_append_printf(code, "  case %u:\n", number);
}

static guint add_body(LitProgram *program, const LitTest *test, int thread, LitResultOrder order)
{
    gboolean contends = program->geometry.slots * program->geometry.lanes == 1 && test->n_work_groups > 1;
    g_autoptr(GString) code = g_string_new(contends ? "    START_INSTANCE(a, i);\n" : NULL);
    lit_print_body((LitBodyText){.out = code, .helpers = program->helpers, .order = order}, test,
                   lit_first_interval(test, thread));

    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(program->bodies, code->str));
    if (number)
        return number;
    number = g_hash_table_size(program->bodies) + 1;
    g_hash_table_insert(program->bodies, g_strdup(code->str), GUINT_TO_POINTER(number));
    /* One function with every body inlined would take much longer to compile, and so would loops that may be empty.
     * But rusticl 22.3 aborts on a thread's own loop inside a `do`. */
    gboolean loops = lit_thread_loops(test->threads[thread]);
    g_string_append_printf(
        program->functions,
        "__attribute__((noinline)) static void body_%u(private Arena *arena, uint from, uint length)\n{\n"
        "  Arena in_registers = *arena;\n  private Arena *a = &in_registers;\n  size_t i = from;\n"
        "  __attribute__((opencl_unroll_hint(1)))\n  %s {\n%s  }%s\n  arena->finished = a->finished;\n}\n\n",
        number, loops ? "for (; length > 0; length--, i += ACTIVE_LANES(a))" : "do", code->str,
        loops ? "\n  arena->loop_budget = a->loop_budget;" : " while (i += ACTIVE_LANES(a), --length > 0);");
    open_case(program->cases, number);
    g_string_append_printf(program->cases, "    body_%u(arena, from, length);\n    break;\n", number);
    return number;
}

/* The first test of a program lays the barriers down, and the others have the same. */
static void add_interval(LitProgram *program, const LitNode *barrier)
{
    GString *calls = program->lockstep_calls;
    g_string_append_printf(calls, "      interval_%u(&arena, plan->lockstep, roles, from + lane, saved);\n",
                           program->intervals->len);
    g_ptr_array_add(program->intervals, g_string_new(NULL));
    if (!barrier)
        return;
    lit_print_expression(&(LitPrinter){.out = g_string_append(calls, "      ")}, barrier);
    g_string_append(calls, ";\n");
}

static void open_role(LitProgram *program, GString *code, const LitTest *test, int thread)
{
    program->most_registers = MAX(program->most_registers, test->threads[thread]->n_registers);
    g_string_append_printf(code, "  if (roles & 2 << %d) {\n", thread);
}

/* All that lies between two barriers is one call. With branches on the work-item in its place, pocl runs them for the
 * wrong work-items. */
static guint add_lockstep(LitProgram *program, const LitTest *test, LitResultOrder order)
{
    guint number = ++program->n_lockstep;
    LitLockstep walk = {.test = test};
    for (guint call = 0; lit_lockstep_next(&walk); call++) {
        if (number == 1)
            add_interval(program, walk.barrier);
        LitBodyText text = {.out = program->intervals->pdata[call], .helpers = program->helpers, .order = order};
        open_case(text.out, number);
        for (const LitInterval *interval = walk.intervals; interval < walk.intervals + walk.n_intervals; interval++) {
            open_role(program, text.out, test, interval->thread);
            lit_print_body(text, test, *interval);
            g_string_append(text.out, "  }\n");
        }
        g_string_append(text.out, "  break;\n");
    }
    return number;
}

/* The first test of a program lays the outlines down, and the others have the same. */
static guint add_steered(LitProgram *program, const LitTest *test, LitResultOrder order)
{
    guint number = ++program->n_lockstep;
    program->is_steered = TRUE;
    if (number == 1)
        lit_print_outlines(program->lockstep_calls, test, LOCKSTEP_INDENT);
    for (int group = 0; group < test->n_work_groups; group++) {
        if (program->intervals->len == (guint)group)
            g_ptr_array_add(program->intervals, g_string_new(NULL));
        LitBodyText text = {.out = program->intervals->pdata[group], .helpers = program->helpers, .order = order};
        open_case(text.out, number);
        for (int t = 0; t < test->n_threads; t++) {
            if (test->threads[t]->work_group != group || test->threads[t]->on_host)
                continue;
            open_role(program, text.out, test, t);
            lit_print_walking_body(text, test, t);
            g_string_append(text.out, "  }\n");
        }
        g_string_append(text.out, "  break;\n");
    }
    return number;
}

static guint64 locations_not_to_read(const LitTest *test, LitGeometry geometry)
{
    LitScope of_harness = geometry.has_host_party ? LIT_ALL_DEVICES : LIT_DEVICE;
    guint64 locations = 0;
    for (int t = 0; t < test->n_threads; t++) {
        g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[t]->code);
        for (guint n = 0; n < nodes->len; n++) {
            const LitNode *node = nodes->pdata[n];
            gboolean is_narrower = node->scope < of_harness && !test->threads[t]->on_host;
            locations |= lit_node_plain_locations(node);
            if (lit_node_is_atomic_access(node) && (is_narrower || lit_types[node->address->type].bytes != 4))
                locations |= 1ULL << node->address->index;
        }
    }
    return locations;
}

/* Whether the harness has atomic loads and stores that reach other work-groups. */
static gboolean has_device_atomics(const LitProgram *program)
{
    return program->has_device_scope || program->geometry.has_host_party;
}

LitCompiledTest lit_program_add(LitProgram *program, const LitTest *test)
{
    if (program->geometry.is_direct) {
        lit_print_direct_kernel(program->functions, program->helpers, test, ++program->n_direct);
        return (LitCompiledTest){.test = test,
                                 .geometry = program->geometry,
                                 .steps = lit_test_steps(test),
                                 .direct_kernel = program->n_direct};
    }
    gboolean has_atomics = has_device_atomics(program);
    LitCompiledTest compiled = {.test = test,
                                .geometry = program->geometry,
                                .not_to_read =
                                    has_atomics ? locations_not_to_read(test, program->geometry) : G_MAXUINT64,
                                .active_lanes = lit_test_needs_one_lane(test) ? 1 : program->geometry.lanes,
                                .steps = lit_test_steps(test),
                                .has_dictionary = lit_wants_dictionary(test)};
    gboolean has_orders = FALSE;
    for (int t = 0; t < test->n_threads; t++)
        has_orders |= lit_observed_registers(test, t) > 1;
    for (LitResultOrder order = 0; order < LIT_RESULT_ORDERS; order++) {
        if (order > 0 && !has_orders)
            compiled.lockstep[order] = compiled.lockstep[0];
        else if (lit_test_has_barriers(test))
            compiled.lockstep[order] = (lit_test_is_steered(test) ? add_steered : add_lockstep)(program, test, order);
        for (int t = 0; t < test->n_threads; t++)
            if (!test->threads[t]->on_host)
                compiled.bodies[order][t] = compiled.lockstep[order] ? (guint)t + 1 : add_body(program, test, t, order);
    }
    return compiled;
}

void lit_compiled_pair(LitCompiledTest *test, LitCompiledTest *control)
{
    test->active_lanes = control->active_lanes = MIN(test->active_lanes, control->active_lanes);
    test->steps = control->steps = lit_most_steps(test->steps, control->steps);
}

static gboolean can_mix_threads(const LitCompiledTest *a, const LitCompiledTest *b)
{
    return !a->direct_kernel && !a->lockstep[0] && !b->lockstep[0] && a->has_dictionary == b->has_dictionary &&
           a->test->n_cells == b->test->n_cells && lit_cell_words(a->test) == lit_cell_words(b->test) &&
           lit_threads_with_status(a->test) == lit_threads_with_status(b->test);
}

LitCompiledTest lit_compiled_thinned(const LitCompiledTest *test, const LitCompiledTest *control)
{
    LitCompiledTest thinned = *test;
    thinned.not_to_read |= control->not_to_read;
    for (int t = 0; t < test->test->n_threads && can_mix_threads(test, control); t++) {
        if (test->bodies[0][t] == control->bodies[0][t])
            continue;
        thinned.weak_threads++;
        for (LitResultOrder order = 0; order < LIT_RESULT_ORDERS; order++)
            thinned.weak_bodies[order][t] = control->bodies[order][t];
    }
    return thinned;
}

char *lit_program_source(const LitProgram *program)
{
    if (program->geometry.is_direct)
        return lit_direct_source(program->helpers->str, program->functions->str);
    g_autoptr(GString) fields = g_string_new(LIT_TEXT_OF(LIT_PLAN_FIELDS));
    g_string_replace(fields, "; ", ";\n  ", 0);
    g_autoptr(GString) constants = g_string_new(LIT_TEXT_OF(LIT_HARNESS_CONSTANTS));
    g_string_replace(constants, ", ", ",\n  ", 0);
    const LitGeometry *geometry = &program->geometry;
    g_autoptr(LitBlanks) blanks = lit_blanks_new();
    lit_blank_add(blanks, "DEFINITIONS",
                  "#define SLOTS %du\n#define LANES %du\n#define HAS_LOCAL %d\n#define PACKS_SLOTS %d\n"
                  "#define HAS_LOCKSTEP %d\n#define SAVED_WORDS %d\n#define HAS_DEVICE_SCOPE %d\n#define SCOPE %s\n"
                  "\nenum {\n  %s\n};\n\ntypedef struct {\n  %s\n} LitPlan;\n",
                  geometry->slots, geometry->lanes, geometry->has_local, geometry->packs_slots, program->n_lockstep > 0,
                  program->most_registers + 1, has_device_atomics(program),
                  lit_scopes[geometry->has_host_party ? LIT_ALL_DEVICES : LIT_DEVICE].name, constants->str,
                  fields->str);
    lit_blank_add(blanks, "BODIES", "%s%s", program->helpers->str, program->functions->str);
    for (guint s = 0; s < program->intervals->len; s++)
        lit_blank_add(
            blanks, "BODIES",
            "__attribute__((noinline)) static void interval_%u(private Arena *arena, uint number, uint roles, uint i, "
            "private long *saved%s)\n{\n  private Arena *a = arena;\n  switch (number) {\n%s  }\n}\n\n",
            s, program->is_steered ? ", Walk *walk" : "", ((const GString *)program->intervals->pdata[s])->str);
    lit_blank_add(blanks, "EXTENSIONS", "%s", lit_text_extensions_cl);
    lit_blank_add(blanks, "BUDGET", "%s", lit_text_budget_cl);
    lit_blank_add(blanks, "RENDEZVOUS", "%s", lit_text_rendezvous_cl);
    lit_blank_add(blanks, "STEERING", "%s", program->is_steered ? lit_text_steering_cl : "");
    lit_blank_add(blanks, "DIGEST", "%s", program->has_digests ? lit_text_digest_cl : "");
    lit_blank_add(blanks, "CASES", "%s", program->cases->str);
    lit_blank_add(blanks, "LOCKSTEP", "%s", program->lockstep_calls->str);
    lit_blank_flag(blanks, "PACKS_ARRAYS", geometry->packs_arrays);
    /* The opening comment is for those who change the harness, not for those who read one program. */
    return lit_template_fill(strstr(lit_text_harness_cl, "*/\n") + strlen("*/\n"), blanks);
}

char *lit_build_options(int language, const char *more)
{
    return g_strdup_printf("-cl-std=CL%d.0%s%s", language, more ? " " : "", more ? more : "");
}
