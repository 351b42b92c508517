/* A race: the two accesses, and the chain that comes nearest to ordering them. */
#include "explain/teller.h"

#include "explain/cause/witness.h"
#include "explain/race_text.h"

/* Returns whether there was a flag that `second` could have waited for, and did not. */
static gboolean tell_missed_flag(Teller *t, int first, int second)
{
    const LitGraph *g = t->g;
    SET_EACH (read, g->events[second].before & g->atomics) {
        SET_EACH (write, t->specimen->x.rb->to[read] & g->sb->to[first] & g->atomics) {
            say(t,
                "%s could be the link, but here it reads %s, misses %s, and P%d goes on all the same. A load "
                "synchronises only with a store that it sees.",
                name_of(t, read), event_of(t, read)->read, name_of(t, write), g->events[read].thread);
            draw(t, LIT_EDGE_MISSES, read, write, FALSE);
            return TRUE;
        }
    }
    return FALSE;
}

static void tell_useless_barrier(Teller *t, int a, int b)
{
    const LitGraph *g = t->g;
    LitScope distance = lit_threads_distance(g->test, g->events[a].thread, g->events[b].thread);
    SET_EACH (barrier, g->fences & (g->sb->to[a] | g->sb->to[b])) {
        if (is_barrier(t, barrier) && g->events[barrier].node->builtin->scope < distance) {
            say(t, "%s does not help: it joins only the threads of one %s, and P%d and P%d are not in one.",
                name_of(t, barrier), lit_scopes[g->events[barrier].node->builtin->scope].word, g->events[a].thread,
                g->events[b].thread);
            return;
        }
    }
}

/* Returns whether the two threads synchronise, though not between the two accesses. */
static gboolean tell_misplaced_link(Teller *t, int a, int b)
{
    LitOrdering ordering = lit_ordering(&t->specimen->x, t->book);
    for (int r = 0; r < ordering.n_regions; r++) {
        SET_EACH (release, t->g->thd->to[a]) {
            SET_EACH (acquire, ordering.sw[r]->to[release] & t->g->thd->to[b]) {
                say(t,
                    "%s does synchronise with %s. But that orders only what comes before the release with what comes "
                    "after the acquire.",
                    full_name_of(t, release), full_name_of(t, acquire));
                draw(t, LIT_EDGE_SYNCHRONISES, release, acquire, FALSE);
                return TRUE;
            }
        }
    }
    return FALSE;
}

static void tell_no_link(Teller *t, int a, int b)
{
    if (set_has(t->g->thd->to[a], b)) {
        say(t, "They are operands of one expression, which C evaluates in no set order.");
        return;
    }
    g_ptr_array_add(t->scene->missing, "no-link");
    say(t, "Missing: any link between them. No barrier separates them, and in this execution no atomic carries word "
           "of the first access to the thread that makes the second.");
    if (!tell_missed_flag(t, a, b) && !tell_missed_flag(t, b, a) && !tell_misplaced_link(t, a, b))
        tell_misplaced_link(t, b, a);
    tell_useless_barrier(t, a, b);
    tell_idle_fences(t);
}

static void tell_pair(Teller *t, const LitRace *race)
{
    int a = MIN(race->events[0], race->events[1]);
    int b = MAX(race->events[0], race->events[1]);
    g_auto(LitDiagnosis) diagnosis = lit_diagnose_pair(&t->specimen->x, t->book, a, b);
    t->scene->title = g_strdup_printf("An execution with a race on %s", event_of(t, a)->location);
    /* A racing load that reads the racing store is no link: their scopes are what is wrong. */
    gboolean has_chain = diagnosis.steps && diagnosis.steps->len > 1;
    if (has_chain)
        tell_steps(t, diagnosis.steps);
    draw(t, LIT_EDGE_RACE, a, b, TRUE);
    say(t, "%s and %s race: %s, and neither happens before the other.", name_of(t, a), name_of(t, b),
        race->kind == LIT_RACE_SCOPES
            ? "they access one location, at least one writes, their scopes do not include each other"
            : "they access one location, at least one writes, they are not both atomic");
    if (race->kind == LIT_RACE_SCOPES) {
        g_ptr_array_add(t->scene->missing, "scope");
        say(t, "Missing: scopes that include each other. %s.", scope_trouble(t, a, b));
    }
    if (has_chain) {
        say(t, "The steps above lead from the one to the other, but do not order them.");
        tell_flaws(t, &diagnosis);
    } else if (race->kind != LIT_RACE_SCOPES) {
        tell_no_link(t, a, b);
    }
}

static gboolean has_race(LitSpecimen *witness, const LitRulebook *book, LitRace *race)
{
    *race = lit_obeys(&witness->x, book) ? lit_find_race(&witness->x) : (LitRace){LIT_NO_RACE};
    return race->kind != LIT_NO_RACE;
}

static void tell_witness(LitStory *story, LitSpecimen *witness)
{
    const LitModel *model = story->analysis->rules.model;
    LitRace race;
    gboolean is_strict = has_race(witness, model->books[0], &race);
    if (!is_strict && !has_race(witness, lit_lenient_book(model), &race))
        g_assert_not_reached();
    g_autoptr(Teller) t = teller_new(story, witness, lit_lenient_book(model));
    if (race.kind == LIT_RACE_INDEX || race.kind == LIT_RACE_BARRIER) {
        g_autofree char *cause = lit_race_text(story->analysis);
        t->scene->title = g_strdup(race.kind == LIT_RACE_INDEX ? "An execution with an index out of range"
                                                               : "An execution with barriers that do not match");
        if (lit_is_interleaving(&witness->x))
            tell_interleaving(t);
        say(t, "%s. That is undefined behaviour, like a race.", cause);
        return;
    }
    tell_pair(t, &race);
    if (!is_strict) {
        t->scene->reading = t->book->name;
        say(t, "Only the lenient reading of the specification finds a race in this execution, but one is enough.");
    }
}

void tell_race(LitStory *story)
{
    g_autoptr(LitSpecimen) witness = lit_witness_of_race(story->analysis);
    tell_witness(story, witness);
    add_note(story, "One such execution is enough to take away every promise about the whole test, even if a device "
                    "gives the expected values each time.");
}
