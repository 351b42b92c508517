/* An execution that the model, or one of its readings, allows. */
#include "explain/teller.h"

#include "explain/cause/witness.h"

static void tell_turns(Teller *t)
{
    gboolean is_sequential = lit_is_sequential(&t->specimen->x);
    t->scene->title = g_strdup_printf("An execution that gives %s", t->scene->state);
    tell_interleaving(t);
    if (t->g->test->n_threads == 1) {
        say(t, "Nothing is reordered here: the thread simply runs.");
        return;
    }
    say(t,
        "Nothing is reordered here: the threads simply %s, and each load reads the latest store. So no memory order, "
        "scope or fence can forbid this outcome. Only a change to what the threads do can, such as a wait, a barrier "
        "or an indivisible update.",
        is_sequential ? "run one after another" : "take turns");
    if (!t->book->interleaves)
        tell_idle_fences(t);
}

/* A store that overwrites a release looks as if it should pass that release on. */
static void tell_cut_sequence(Teller *t, const GArray *cycle)
{
    const LitGraph *g = t->g;
    for (guint i = 0; i + 1 < cycle->len; i++) {
        const LitStep *step = &g_array_index(cycle, LitStep, i);
        if (step->kind == LIT_STEP_OVERWRITTEN && step[1].kind == LIT_STEP_READS_FROM &&
            set_has(g->releases, step->from) && set_has(g->acquires, step[1].to) &&
            !set_has(g->updates | g->thd->to[step->from], step->to))
            say(t,
                "%s does not reach that load: another thread's store ends its release sequence, which an update "
                "would not.",
                full_name_of(t, step->from));
    }
}

static void tell_weakness(Teller *t)
{
    g_auto(LitDiagnosis) diagnosis = lit_diagnose_weakness(&t->specimen->x, t->book);
    t->scene->title = g_strdup_printf("An execution that gives %s", t->scene->state);
    tell_cycle(t, diagnosis.steps);
    if (!diagnosis.flaws->len) {
        say(t,
            "These barriers wait for each other, so on a device the threads would hang. The model lets the cycle stand "
            "only because their flags do not name one memory.");
        return;
    }
    say(t,
        "These steps form a cycle, so threads that only took turns could not do this. But a compiler or a device may "
        "reorder a thread's accesses, or show them to other threads late, unless the code forbids it.");
    if (diagnosis.needs_seq_cst) {
        say(t, "Release and acquire cannot forbid it: they order only through a load that sees a store. Here two or "
               "more steps are a store that is missed or overwritten instead, and of the memory orders only seq_cst "
               "covers that.");
        tell_cut_sequence(t, diagnosis.steps);
    } else {
        const LitStep *steps = &g_array_index(diagnosis.steps, LitStep, 0);
        guint last = diagnosis.steps->len - 1;
        while (lit_step_communicates(&steps[last]))
            last--;
        say(t, "This execution would be forbidden if %s happened before %s.", name_of(t, steps[0].from),
            name_of(t, steps[last].to));
    }
    tell_flaws(t, &diagnosis);
}

/* The strict reading's objection, and then the lenient reading's answer. */
static void tell_dispute(Teller *t)
{
    LitBreach breach = lit_find_breach(t->specimen, t->book);
    g_assert(breach.steps);
    t->scene->title = g_strdup_printf("Why the strict reading forbids %s", t->scene->state);
    t->scene->reading = t->book->name;
    tell_breach(t, &breach);
    g_array_unref(breach.steps);
    unsigned points = lit_disputed_points(t->specimen);
    for (LitDisputedPoint point = 0; point < LIT_POINTS; point++)
        if (points >> point & 1)
            say(t, "The lenient reading allows this same execution. %s", point_in_dispute(point));
}

void tell_allowed(LitStory *story, const LitState *state)
{
    const LitModel *model = story->analysis->rules.model;
    g_autoptr(LitSpecimen) witness = lit_witness_of_state(story->analysis, state);
    if (!witness) {
        add_note(story, "The search ran out of steps before it met again the execution that gives %s.", state->text);
        return;
    }
    gboolean is_strict = (lit_accepting_readings(model, &witness->x) & 1) != 0;
    g_autoptr(Teller) t = teller_new(story, witness, is_strict ? lit_lenient_book(model) : model->books[0]);
    if (!is_strict)
        tell_dispute(t);
    else if (lit_is_interleaving(&witness->x))
        tell_turns(t);
    else
        tell_weakness(t);

    if (state->class >= LIT_WEAK && story->analysis->thin_air)
        add_note(story,
                 "The load at line %d can read a value that only its own result gives rise to: out of thin air. The "
                 "specification advises devices against that, but does not forbid it.",
                 lit_source_line(story->analysis->test->source, story->analysis->thin_air->pos));
    if (state->class == LIT_DISPUTED)
        add_note(story, "The specification can be read either way. A device that shows this outcome does not fail, and "
                        "a kernel should not rely on its absence.");
    else if (state->class == LIT_WEAK)
        add_note(story, "A device may show this outcome, and need not. One that never does is no proof that the code "
                        "is right.");
}

void tell_endless(LitStory *story)
{
    g_autoptr(LitSpecimen) witness = lit_witness_of_wait(story->analysis);
    add_note(story, "Whatever the loads read, some thread stays in a loop for ever. So the test has no outcome at all, "
                    "and says nothing about ordering.");
    if (!witness)
        return;
    const LitGraph *g = witness->g;
    g_autoptr(Teller) t = teller_new(story, witness, story->analysis->rules.model->books[0]);
    t->scene->title = g_strdup("An execution that waits");
    for (int thread = 0; thread < g->test->n_threads; thread++) {
        const LitPath *path = g->paths[thread];
        const char *deeds = "";
        SET_EACH (e, g->all)
            if (g->events[e].thread == thread)
                deeds = phrase(t, "%s%s, then ", deeds, deed_of(t, e));
        say(t, "P%d %s%s.", thread, deeds,
            path->ending == LIT_PATH_FINISHES ? "ends"
            : path->ending == LIT_PATH_BLOCKS ? "waits at a barrier"
                                              : phrase(t, "goes round the loop at line %d again",
                                                       lit_source_line(g->test->source, path->last_loop->pos)));
    }
}
