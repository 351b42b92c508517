#include "repro/launch.h"

#include "kernel/outline.h"
#include "kernel/steering.h"

#include <string.h>

extern const char lit_text_kernel_in[];

typedef struct {
    const LitTest *test;
    const LitLaunch *launch;
    LitBlanks *blanks;
} Kernel;

static gboolean has_idle_lanes(const LitLaunch *launch)
{
    return launch->plan.active_lanes < (guint)launch->lanes;
}

/* The condition under which a work-item plays the thread. */
static char *who_plays(const Kernel *k, int thread)
{
    GString *condition = g_string_new(NULL);
    const LitThread *code = k->test->threads[thread];
    int slot = 0;
    for (int t = 0; t < thread; t++)
        slot += k->test->threads[t]->work_group == code->work_group;
    g_string_append_printf(condition, "%s == %d", k->launch->plan.trades ? "assignment" : "me->group",
                           k->launch->group_of[code->work_group]);
    if (k->launch->slots > 1 || has_idle_lanes(k->launch))
        g_string_append_printf(condition, " && me->slot == %d",
                               (slot + k->launch->slots - (int)k->launch->plan.rotation) % k->launch->slots);
    if (k->test->n_stages > 1)
        g_string_append_printf(condition, " && me->stage == %d", code->stage);
    return g_string_free(condition, FALSE);
}

/* They are called in the order of the failing launch, which matters where test groups are multiplexed. */
static void add_free_threads(const Kernel *k)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
    for (int t = 0; t < k->test->n_threads; t++)
        g_ptr_array_add(calls, k->test->threads[t]->on_host
                                   ? NULL
                                   : lit_repro_thread(k->blanks, k->test, lit_first_interval(k->test, t)));
    for (int row = 0; row < LIT_MAX_RUN_THREADS; row++) {
        for (int slot = 0; slot < LIT_MAX_RUN_THREADS && k->launch->plan.bodies[row][slot]; slot++) {
            int thread = (int)k->launch->plan.bodies[row][slot] - 1;
            g_autofree char *condition = who_plays(k, thread);
            lit_blank_add(
                k->blanks, "CALLS",
                "        if (%s)\n"
                "            for (uint i = from + me->lane; i < from + step; i += ACTIVE_LANES, me->finished++)\n"
                "                %s\n",
                condition, (const char *)calls->pdata[thread]);
        }
    }
}

/* As in the harness, no branch on the work-item stands between two barriers. */
static void add_lockstep_threads(const Kernel *k)
{
    GString *intervals = lit_blank(k->blanks, "INTERVALS");
    GString *lockstep = lit_blank(k->blanks, "LOCKSTEP");
    LitLockstep walk = {.test = k->test};
    for (int number = 1; lit_lockstep_next(&walk); number++) {
        g_string_append_printf(intervals, "__attribute__((noinline)) static void interval%d(Item *me, uint i)\n{\n",
                               number);
        for (const LitInterval *interval = walk.intervals; interval < walk.intervals + walk.n_intervals; interval++) {
            g_autofree char *call = lit_repro_thread(k->blanks, k->test, *interval);
            g_autofree char *condition = who_plays(k, interval->thread);
            g_string_append_printf(intervals, "    if (%s) {\n        %s\n%s    }\n", condition, call,
                                   interval->barrier ? "" : "        me->finished++;\n");
            if (interval->index == 0 && interval->barrier)
                lit_blank_add(k->blanks, "SAVED", "    P%d_registers p%d;\n", interval->thread, interval->thread);
        }
        g_string_append(intervals, "}\n\n");
        g_string_append_printf(lockstep, "%12sinterval%d(me, from + lane);\n", "", number);
        if (walk.barrier) {
            g_string_append_printf(lockstep, "%12s", "");
            lit_print_expression(&(LitPrinter){.out = lockstep}, walk.barrier);
            g_string_append(lockstep, ";\n");
        }
    }
}

static void add_steered_group(const Kernel *k, int group)
{
    GString *intervals = lit_blank(k->blanks, "INTERVALS");
    g_string_append_printf(intervals, "#define PLAYS_%d (group == %d", group, k->launch->group_of[group]);
    if (k->test->n_stages > 1)
        g_string_append_printf(intervals, " && stage == %d", lit_group_leader(k->test, group)->stage);
    g_string_append_printf(
        intervals, ")\n\n__attribute__((noinline)) static void walk%d(Item *me, uint i, Walk *walk)\n{\n", group);
    for (int t = 0; t < k->test->n_threads; t++) {
        if (k->test->threads[t]->work_group != group)
            continue;
        g_autofree char *call = lit_repro_walking_thread(k->blanks, k->test, t);
        g_autofree char *condition = who_plays(k, t);
        g_string_append_printf(intervals,
                               "    if (%s) {\n        %s\n        me->finished += walk->until == AT_END;\n    }\n",
                               condition, call);
        lit_blank_add(k->blanks, "SAVED", "    P%d_registers p%d;\n", t, t);
    }
    g_string_append(intervals, "}\n\n");
}

static void add_steered_threads(const Kernel *k)
{
    enum { INDENT = 12 };
    lit_blank_add(k->blanks, "STEERING", "%s", lit_text_steering_cl);
    lit_print_outlines(lit_blank(k->blanks, "LOCKSTEP"), k->test, INDENT);
    for (int group = 0; group < k->test->n_work_groups; group++)
        if (!lit_group_leader(k->test, group)->on_host)
            add_steered_group(k, group);
}

static void add_local_cells(const Kernel *k)
{
    const LitPlan *plan = &k->launch->plan;
    for (guint cell = 0; cell < plan->n_cells; cell++)
        if (plan->owners[cell])
            lit_blank_add(k->blanks, "MOVES", "    move(me, %u, first, inward, me->group == %u);\n", cell,
                          plan->owners[cell] - 1);
    lit_blank_add(k->blanks, "CELL_SIZE", "%u", plan->cell_words);
    lit_blank_add(k->blanks, "CELLS", "%u", plan->n_cells);
}

void lit_repro_enable_extensions(LitBlanks *blanks, LitFeatures needs)
{
    gboolean has_atom =
        strstr(lit_blank(blanks, "THREADS")->str, "atom_") || strstr(lit_blank(blanks, "HELPERS")->str, "atom_");
    const struct {
        const char *name;
        guint is_used;
    } extensions[] = {
        {"global_int32_base_atomics", has_atom},
        {"global_int32_extended_atomics", has_atom},
        {"local_int32_base_atomics", has_atom},
        {"local_int32_extended_atomics", has_atom},
        {"int64_base_atomics", needs & LIT_FEATURE(ATOMIC_64)},
        {"int64_extended_atomics", needs & LIT_FEATURE(ATOMIC_64)},
        {"fp64", needs & LIT_FEATURE(DOUBLE)},
        {"fp16", needs & LIT_FEATURE(HALF)},
        {"subgroups", needs & LIT_FEATURE(SUB_GROUPS)},
    };
    for (size_t e = 0; e < G_N_ELEMENTS(extensions); e++)
        if (extensions[e].is_used)
            lit_blank_add(blanks, "EXTENSIONS",
                          "#ifdef cl_khr_%s\n#pragma OPENCL EXTENSION cl_khr_%s : enable\n#endif\n", extensions[e].name,
                          extensions[e].name);
}

char *lit_repro_kernel(const LitRepro *repro, LitReproForm form)
{
    if (repro->compiled.direct_kernel)
        return lit_repro_direct_kernel(repro, form);
    if (form == LIT_REPRO_ORIGINAL) {
        char *in_units = repro->compile == LIT_COMPILE_LINK ? lit_source_in_units(repro->source) : NULL;
        return in_units ? in_units : g_strdup(repro->source);
    }
    if (form == LIT_REPRO_BARE)
        return lit_repro_bare_kernel(repro);
    LitLaunch launch;
    lit_repro_launch(&launch, repro, form);
    const LitPlan *plan = &launch.plan;
    g_autoptr(LitBlanks) blanks = lit_repro_blanks(repro, &launch, form);
    Kernel k = {.test = repro->compiled.test, .launch = &launch, .blanks = blanks};
    (lit_test_is_steered(k.test) ? add_steered_threads : plan->lockstep ? add_lockstep_threads : add_free_threads)(&k);
    add_local_cells(&k);
    lit_repro_enable_extensions(blanks, repro->needs);

    const char *threads = lit_blank(blanks, "THREADS")->str;
    gboolean loops = strstr(threads, "allowance(") != NULL;
    /* A skew matters only between two threads, and comes with the rendezvous. */
    gboolean has_rendezvous = plan->parties > 1 || (plan->skew && launch.slots > 1);
    lit_blank_flag(blanks, "LOOPS", loops);
    lit_blank_flag(blanks, "HAS_RENDEZVOUS", has_rendezvous);
    lit_blank_flag(blanks, "WAITS", loops || has_rendezvous);
    lit_blank_flag(blanks, "ARRAYS", strstr(threads, "ELEMENT(") != NULL);
    lit_blank_flag(blanks, "PACKED_ARRAYS", strstr(threads, "PACKED_ELEMENT(") != NULL);
    lit_blank_flag(blanks, "RUNTIME_MODES", lit_test_has_runtime_modes(k.test));
    lit_blank_flag(blanks, "SKEWS", plan->skew && has_rendezvous);
    lit_blank_flag(blanks, "MANY_ITEMS", launch.group_size > 1);
    lit_blank_flag(blanks, "MANY_LANES", launch.lanes > 1);
    lit_blank_flag(blanks, "IDLE_LANES", has_idle_lanes(&launch));
    lit_blank_flag(blanks, "PACKS_SLOTS", plan->packs_slots != 0);
    lit_blank_flag(blanks, "TRADES", plan->trades != 0);
    lit_blank_flag(blanks, "CONTENDS", plan->contends != 0);
    if (repro->target.has_device_scope || repro->compiled.geometry.has_host_party)
        lit_blank_add(blanks, "SCOPE", "%s",
                      lit_scopes[repro->compiled.geometry.has_host_party ? LIT_ALL_DEVICES : LIT_DEVICE].name);
    lit_blank_add(blanks, "LANES_FOR_NOISE", "%d", LIT_LANES_FOR_NOISE);
    lit_blank_add(blanks, "CHUNKS", "%u", plan->chunks);
    lit_blank_add(blanks, "STEP", "%u", plan->step * plan->active_lanes);
    lit_blank_add(blanks, "SPIN_BUDGET", "%u", plan->spin_budget);
    lit_blank_add(blanks, "SCATTER", "%u", plan->scatter);
    return lit_template_fill(lit_text_kernel_in, blanks);
}
