/* A race: the two accesses, and the chain that comes nearest to ordering them. */
#include "explain/scene.h"

#include "explain/race_text.h"

/* Returns whether there was a flag that `second` could have waited for, and did not. */
static gboolean explain_missed_flag(LitSceneBuilder *s, int first, int second)
{
    const LitGraph *g = s->g;
    SET_EACH (read, set_and(lit_before(g->sb, second), g->atomics)) {
        SET_EACH (write, set_and3(lit_after(s->snapshot->x.rb, read), lit_after(g->sb, first), g->atomics)) {
            lit_say(s,
                    "%s could be the link, but here it reads %s, misses %s, and %s goes on all the same. A load "
                    "synchronises only with a store that it sees.",
                    lit_name_of(s, read),
                    lit_event_of(s, read)->has_values ? lit_event_of(s, read)->read : "an older value",
                    lit_name_of(s, write), lit_who(s, g->events[read].thread));
            lit_draw(s, LIT_EDGE_MISSES, read, write, TRUE);
            return TRUE;
        }
    }
    return FALSE;
}

static void explain_useless_barrier(LitSceneBuilder *s, int a, int b)
{
    const LitGraph *g = s->g;
    LitScope distance = lit_threads_distance(g->test, g->events[a].thread, g->events[b].thread);
    SET_EACH (barrier, set_and(g->fences, set_or(lit_after(g->sb, a), lit_after(g->sb, b)))) {
        if (lit_is_barrier(s, barrier) && g->events[barrier].node->builtin->scope < distance) {
            lit_say(s, "%s does not help: it joins only the threads of one %s, and %s and %s are not in one.",
                    lit_name_of(s, barrier), lit_scopes[g->events[barrier].node->builtin->scope].word,
                    lit_who(s, g->events[a].thread), lit_who(s, g->events[b].thread));
            return;
        }
    }
}

/* Returns whether the two threads synchronise, though not between the two accesses. */
static gboolean explain_misplaced_link(LitSceneBuilder *s, int a, int b)
{
    LitOrdering ordering = lit_ordering(&s->snapshot->x, s->reading);
    for (int r = 0; r < ordering.n_regions; r++) {
        SET_EACH (release, lit_after(s->g->thd, a)) {
            SET_EACH (acquire, set_and(lit_after(ordering.sw[r], release), lit_after(s->g->thd, b))) {
                lit_say(
                    s,
                    "%s does synchronise with %s. But that orders only what comes before the release with what comes "
                    "after the acquire.",
                    lit_full_name_of(s, release), lit_full_name_of(s, acquire));
                lit_draw(s, LIT_EDGE_SYNCHRONISES, release, acquire, TRUE);
                return TRUE;
            }
        }
    }
    return FALSE;
}

static void explain_no_link(LitSceneBuilder *s, int a, int b)
{
    if (lit_relates(s->g->thd, a, b)) {
        lit_say(s, "They are operands of one expression, which C evaluates in no set order.");
        return;
    }
    g_ptr_array_add(s->scene->missing, "no-link");
    lit_say(s, "Nothing links the two accesses. No barrier separates them, and in this execution no atomic tells one "
               "thread that the other has made its access.");
    if (!explain_missed_flag(s, a, b) && !explain_missed_flag(s, b, a) && !explain_misplaced_link(s, a, b))
        explain_misplaced_link(s, b, a);
    explain_useless_barrier(s, a, b);
    lit_explain_idle_fences(s);
}

static void explain_pair(LitSceneBuilder *s, const LitRace *race)
{
    int a = MIN(race->events[0], race->events[1]);
    int b = MAX(race->events[0], race->events[1]);
    g_auto(LitDiagnosis) diagnosis = lit_diagnose_pair(&s->snapshot->x, s->reading, a, b);
    s->scene->title = lit_phrase(s, "An execution with a race on %s", lit_event_of(s, a)->location);
    /* A racing load that reads the racing store is no link: their scopes are what is wrong. */
    gboolean has_chain = diagnosis.steps && diagnosis.steps->len > 1;
    if (has_chain)
        lit_explain_steps(s, diagnosis.steps);
    lit_draw(s, LIT_EDGE_RACE, a, b, TRUE);
    lit_say(s, "%s and %s race: %s, and neither happens before the other.", lit_name_of(s, a), lit_name_of(s, b),
            race->kind == LIT_RACE_SCOPES
                ? "they access one location, at least one writes, their scopes are not inclusive"
                : "they access one location, at least one writes, they are not both atomic");
    if (race->kind == LIT_RACE_SCOPES) {
        g_ptr_array_add(s->scene->missing, "scope");
        lit_say(s, "The code needs inclusive scopes. %s.", lit_scope_mismatch(s, a, b));
    }
    if (has_chain) {
        lit_say(s, "The steps above lead from the one access to the other, but are not enough to order them.");
        lit_explain_missing_links(s, &diagnosis);
    } else if (race->kind != LIT_RACE_SCOPES) {
        explain_no_link(s, a, b);
    }
    if (set_has(s->g->atomics, a) != set_has(s->g->atomics, b))
        lit_say(s, "One atomic access is not enough. If %s were atomic too, the two would need no order between them.",
                lit_name_of(s, set_has(s->g->atomics, a) ? b : a));
}

static gboolean has_race(LitSnapshot *witness, const LitReading *reading, LitRace *race)
{
    lit_obeys_with_race(&witness->x, reading, race);
    return race->kind != LIT_NO_RACE;
}

void lit_explain_race(LitStory *story, const LitProp *goal)
{
    lit_story_note(story, "One such execution is enough to take away every promise about the whole test, even if the "
                          "result looks right each time.");
    g_autoptr(LitSnapshot) witness = lit_witness_of_race(story->analysis, goal);
    const LitModel *model = story->analysis->rules.model;
    LitRace race;
    gboolean is_strict = has_race(witness, model->readings[0], &race);
    if (!is_strict && !has_race(witness, lit_lenient_reading(model), &race))
        g_assert_not_reached();
    g_autoptr(LitSceneBuilder) s = lit_scene_builder_new(story, witness, lit_lenient_reading(model));
    if (race.kind == LIT_RACE_INDEX || race.kind == LIT_RACE_BARRIER) {
        LitRaceReport report = lit_race_report(story->analysis);
        g_autofree char *cause = report.text;
        s->scene->title = race.kind == LIT_RACE_INDEX ? "An execution with an index out of range"
                                                      : "An execution with barriers that do not match";
        for (int t = 0; t < s->g->test->n_threads; t++) {
            LitSpan body = s->g->test->threads[t]->body;
            s->scene->threads |=
                body.from <= report.nodes[0]->pos && report.nodes[0]->pos < body.to ? LIT_THREAD(t) : 0;
        }
        if (lit_is_interleaving(&witness->x))
            lit_explain_interleaving(s);
        lit_say(s, "%s. That is undefined behaviour, like a race.", cause);
        return;
    }
    explain_pair(s, &race);
    if (goal && !witness->g->is_unfinished && lit_prop_holds(goal, witness->state))
        s->scene->title = lit_phrase(s, "%s, which gives %s", s->scene->title, lit_state_in_short(s, story->analysis));
    if (!is_strict) {
        s->scene->reading = s->reading->name;
        lit_say(s, "Only the lenient reading of the specification finds a race in this execution, but one is enough.");
    }
}
