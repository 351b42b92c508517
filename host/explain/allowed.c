/* An execution that the model, or one of its readings, allows. */
#include "explain/scene.h"

static void explain_interleaved(LitSceneBuilder *s)
{
    gboolean is_sequential = lit_is_sequential(&s->snapshot->x);
    lit_explain_interleaving(s);
    if (s->g->test->n_threads == 1) {
        lit_say(s, "Nothing is reordered here: the thread simply runs.");
        return;
    }
    lit_say(
        s,
        "Nothing is reordered here: the threads simply %s, and each load reads the latest store. So no memory order, "
        "scope or fence can forbid this outcome. Only a change to what the threads do can, such as making one wait "
        "for another, or joining a load and a store into one atomic operation.",
        is_sequential ? "run one after another" : "interleave");
    if (!s->reading->interleaves)
        lit_explain_idle_fences(s);
}

/* A store that overwrites a release looks as if it should pass that release on. */
static void explain_cut_sequence(LitSceneBuilder *s, const GArray *cycle)
{
    const LitGraph *g = s->g;
    for (guint i = 0; i + 1 < cycle->len; i++) {
        const LitStep *step = &g_array_index(cycle, LitStep, i);
        if (step->kind == LIT_EDGE_OVERWRITTEN && step[1].kind == LIT_EDGE_READS_FROM &&
            set_has(g->releases, step->from) && set_has(g->acquires, step[1].to) &&
            !set_has(set_or(g->updates, lit_after(g->thd, step->from)), step->to))
            lit_say(s,
                    "%s does not reach that load: another thread's store ends its release sequence, which an update "
                    "would not.",
                    lit_full_name_of(s, step->from));
    }
}

static gboolean has_step(const GArray *steps, LitEdgeKind kind)
{
    for (guint i = 0; i < steps->len; i++)
        if (g_array_index(steps, LitStep, i).kind == kind)
            return TRUE;
    return FALSE;
}

void lit_explain_weakness(LitSceneBuilder *s)
{
    g_auto(LitDiagnosis) diagnosis = lit_diagnose_weakness(&s->snapshot->x, s->reading);
    lit_explain_cycle(s, diagnosis.steps);
    gboolean misses = has_step(diagnosis.steps, LIT_EDGE_MISSES);
    lit_say(
        s,
        "These are facts about one execution, not steps in time. They cannot all hold for threads that only "
        "interleave. %sEach operation above would then come before the next, and the last before the first, which is "
        "impossible. But a compiler or a device may reorder a thread's accesses, or show them to other threads "
        "late, unless the code forbids it.",
        misses ? "There, a load that misses a store must come before that store. " : "");
    if (diagnosis.needs_seq_cst) {
        gboolean overwrites = has_step(diagnosis.steps, LIT_EDGE_OVERWRITTEN);
        lit_say(s,
                "To forbid this execution with memory orders and fences alone takes seq_cst. Weaker orders help only "
                "when a load sees another thread's store, and here two or more stores are %s instead.",
                !overwrites ? "missed"
                : misses    ? "missed or overwritten"
                            : "overwritten");
        explain_cut_sequence(s, diagnosis.steps);
    } else {
        const LitStep *steps = &g_array_index(diagnosis.steps, LitStep, 0);
        guint last = diagnosis.steps->len - 1;
        while (lit_step_communicates(&steps[last]))
            last--;
        lit_say(s, "This execution would be forbidden if the code made %s \"happen before\" %s.",
                lit_name_of(s, steps[0].from), lit_name_of(s, steps[last].to));
    }
    lit_explain_missing_links(s, &diagnosis);
}

/* What the lenient reading holds on each. */
static const char *const disputes[LIT_POINTS] = {
    [LIT_POINT_SEQUENCE] = "In it only updates continue a release sequence, as in C++20, and a later store of the "
                           "releasing thread does not.",
    [LIT_POINT_CROSS_REGION] = "In it, seq_cst operations that synchronise in one memory order nothing in the other, "
                               "unless they are fences with both flags.",
    [LIT_POINT_BARRIER_SCOPE] = "In it, a barrier orders global memory only for the threads that its memory scope "
                                "holds, and here the scope is too narrow.",
    [LIT_POINT_VERSION] = "OpenCL 2.0 promises one order only if all seq_cst operations have device scope, or on "
                          "fine-grained SVM all-devices scope, and here one has not.",
    [LIT_POINT_SCOPES] = "In it, seq_cst orders only operations whose scopes are inclusive, and here they are not.",
    [LIT_POINT_REGIONS] = "In it, seq_cst orders global memory and local memory apart, and a seq_cst fence only "
                          "the memory that its flags name.",
    [LIT_POINT_MIXED_ORDERS] = "This cycle mixes seq_cst with weaker orders. The usual way to compile those for "
                               "POWER and ARMv7 does not keep one order then, so the lenient reading asks only "
                               "what C++20 asks too.",
};

/* The strict reading's objection, and then the lenient reading's answer. */
static void explain_dispute(LitSceneBuilder *s)
{
    LitViolation violation = lit_find_violation(s->snapshot, s->reading);
    g_assert(violation.steps);
    s->scene->title = lit_phrase(s, "Why the strict reading forbids %s", s->scene->state);
    s->scene->reading = s->reading->name;
    lit_explain_violation(s, &violation);
    g_array_unref(violation.steps);
    unsigned points = lit_disputed_points(s->snapshot);
    for (LitDisputedPoint point = 0; point < LIT_POINTS; point++)
        if (points >> point & 1)
            lit_say(s, "The lenient reading allows this same execution. %s", disputes[point]);
}

void lit_explain_allowed(LitStory *story, const LitState *state)
{
    const LitModel *model = story->analysis->rules.model;
    g_autoptr(LitSnapshot) witness = lit_witness_of_state(story->analysis, state);
    if (!witness) {
        lit_story_note(story, "The search ran out of steps before it met again the execution that gives %s.",
                       state->text);
        return;
    }
    gboolean is_strict = (lit_accepting_readings(model, &witness->x) & 1) != 0;
    g_autoptr(LitSceneBuilder) s =
        lit_scene_builder_new(story, witness, is_strict ? lit_lenient_reading(model) : model->readings[0]);
    s->scene->title = lit_phrase(s, "An execution that gives %s", lit_state_in_short(s, story->analysis));
    if (!is_strict)
        explain_dispute(s);
    else if (lit_is_interleaving(&witness->x))
        explain_interleaved(s);
    else
        lit_explain_weakness(s);

    if (state->class >= LIT_WEAK && story->analysis->thin_air)
        lit_story_note(story,
                       "The load at %s can read a value that only its own result gives rise to: out of thin air. The "
                       "specification advises devices against that, but does not forbid it.",
                       lit_line_name(story->analysis->test->source, story->analysis->thin_air->pos).text);
    if (state->class == LIT_DISPUTED)
        lit_story_note(story,
                       "The specification can be read either way. A device that shows this outcome does not fail, and "
                       "a kernel should not rely on its absence.");
    else if (state->class == LIT_WEAK)
        lit_story_note(story,
                       "A device may or may not show this outcome. Never seeing it does not prove the code right.");
}

void lit_explain_endless(LitStory *story)
{
    lit_story_note(story,
                   "Whatever the loads read, some thread stays in a loop for ever. So the test has no outcome at all, "
                   "and says nothing about ordering.");
    g_autoptr(LitSnapshot) witness = story->scenes->len ? NULL : lit_witness_of_wait(story->analysis);
    if (!witness)
        return;
    const LitGraph *g = witness->g;
    g_autoptr(LitSceneBuilder) s = lit_scene_builder_new(story, witness, story->analysis->rules.model->readings[0]);
    s->scene->title = "An execution that waits";
    LitThreads untold = 0;
    for (int thread = 0; thread < g->test->n_threads; thread++) {
        const LitPath *path = g->paths[thread];
        int alike = 0;
        for (int earlier = 0; earlier < thread; earlier++)
            alike += g->paths[earlier]->ending == path->ending;
        if (alike >= LIT_MOST_ALIKE) {
            untold |= LIT_THREAD(thread);
            continue;
        }
        g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(int));
        SET_EACH (e, g->of_thread[thread])
            g_array_append_val(events, e);
        const char *actions =
            events->len ? lit_phrase(s, "%s, then ", lit_actions_of(s, (int *)events->data, (int)events->len)) : "";
        lit_say(s, "%s %s%s.", lit_who(s, thread), actions,
                path->ending == LIT_PATH_FINISHES ? "ends"
                : path->ending == LIT_PATH_BLOCKS
                    ? "waits at a barrier"
                    : lit_phrase(s, "goes round the loop at %s again",
                                 lit_line_name(g->test->source, path->last_loop->pos).text));
    }
    g_autofree char *others = lit_threads_text(g->test, untold);
    if (untold)
        lit_say(s, "It goes likewise with %s.", others);
}
