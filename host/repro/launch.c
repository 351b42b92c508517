#include "repro/launch.h"

enum { FEWEST_INSTANCES = 1 << 16, MOST_INSTANCES = 1 << 18 };

const char *const lit_repro_form_names[LIT_REPRO_FORMS] = {"small", "original", "bare"};

void lit_repro_launch(LitLaunch *launch, const LitRepro *repro, LitReproForm form)
{
    LitCompiledTest compiled = repro->compiled;
    LitSizing sizing = repro->sizing;
    lit_launch_plan(launch, &compiled, &repro->target, &repro->settings, sizing);
    /* The same clusters play, but long enough for their rendezvous to tell whether anything was tested. */
    sizing.proves_overlap = TRUE;
    sizing.most_instances = (guint64)launch->plan.count / launch->plan.chunks * LIT_CHUNKS_FOR_OVERLAP;
    if (form == LIT_REPRO_SMALL) {
        sizing.instances = CLAMP(sizing.instances, FEWEST_INSTANCES, MOST_INSTANCES);
        for (int t = 0; t < compiled.test->n_threads; t++)
            compiled.bodies[launch->order][t] = (guint)t + 1;
    }
    lit_launch_plan(launch, &compiled, &repro->target, &repro->settings, sizing);
    if (form == LIT_REPRO_SMALL)
        launch->groups = (size_t)launch->plan.clusters * launch->plan.cluster_groups;
}

static void add_constant(LitBlanks *blanks, const char *name, size_t value, const char *remark)
{
    g_autofree char *definition = g_strdup_printf("%s = %zu,", name, value);
    lit_blank_add(blanks, "CONSTANTS", "    %-22s /* %s */\n", definition, remark);
}

static void add_harness_buffer(LitBlanks *blanks, const LitLaunch *launch, LitReproForm form)
{
    const LitPlan *plan = &launch->plan;
    size_t reports_at = plan->reports_at;
    size_t stage_words = lit_launch_reports_at(launch, 1) - plan->reports_at;
    size_t harness_words = launch->harness_bytes / sizeof(guint32);
    if (form == LIT_REPRO_SMALL) {
        /* After the arrivals of each cluster comes the line that its work-groups contend for. */
        reports_at = (size_t)plan->clusters * (plan->parties + 1) * LIT_LINE_WORDS;
        stage_words = reports_at + launch->groups * launch->group_size * LIT_REPORT_WORDS;
        harness_words = stage_words * (size_t)launch->n_stages;
    }
    add_constant(blanks, "REPORTS_AT", reports_at, "in the harness buffer, where each work-item says what it did");
    if (launch->n_stages > 1)
        add_constant(blanks, "STAGE_WORDS", stage_words, "of the harness buffer, for each launch of the kernel");
    lit_blank_add(blanks, "HARNESS_WORDS", "%zu", harness_words);
    lit_blank_add(blanks, "ARRIVALS_AT", "%u", form == LIT_REPRO_SMALL ? 0 : plan->arrivals_at);
}

LitBlanks *lit_repro_blanks(const LitRepro *repro, const LitLaunch *launch, LitReproForm form)
{
    const LitTest *test = repro->compiled.test;
    const LitPlan *plan = &launch->plan;
    LitBlanks *blanks = lit_blanks_new();
    lit_blank_remark(blanks, "NAME", test->name);
    add_constant(blanks, "COUNT", plan->count, "instances of the test in a launch, each with its own locations");
    add_constant(blanks, "CHUNK", lit_plan_span(plan), "instances from one rendezvous to the next");
    add_constant(blanks, "CELLS_AT", plan->cells_at, "32-bit words of the buffer that lie before the cells");
    add_constant(blanks, "PITCH", plan->pitch, "32-bit words from one instance to the next");
    add_constant(blanks, "GAP", plan->gap, "and from one location to the next");
    add_constant(blanks, "GROUPS", plan->cluster_groups, "work-groups that share instances");
    add_constant(blanks, "PARTIES", plan->parties, "to a rendezvous: those, and any host threads");
    add_constant(blanks, "SLOTS", (size_t)launch->slots, "work-items of a work-group that share an instance");
    add_constant(blanks, "LANES", (size_t)launch->lanes, "work-items of a slot");
    add_constant(blanks, "ACTIVE_LANES", plan->active_lanes, "those that play, each another instance");
    add_constant(blanks, "REFILL", plan->refill, "rounds that an instance adds to a budget for waiting");
    add_constant(blanks, "LIT_LINE_WORDS", LIT_LINE_WORDS, "far enough apart not to share a cache line");
    add_harness_buffer(blanks, launch, form);

    lit_blank_add(blanks, "BUDGET", "%s", lit_text_budget_cl);
    lit_blank_add(blanks, "RENDEZVOUS", "%s", lit_text_rendezvous_cl);
    lit_blank_add(blanks, "LOOP_BUDGET", "%u", plan->loop_budget);
    lit_blank_add(blanks, "LAG", "%u", plan->lag);
    lit_blank_add(blanks, "SKEW", "%u", plan->skew);
    lit_blank_flag(blanks, "STAGES", launch->n_stages > 1);
    lit_blank_flag(blanks, "SUB_GROUPS", launch->packs_slots);
    for (guint p = 0; p < plan->n_preloads; p++)
        lit_blank_add(blanks, "PRELOADS", "%s%u", p ? ", " : "", plan->preloads[p]);
    return blanks;
}
