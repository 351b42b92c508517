#include "model/race.h"

#include "explain/cause/flaw.h"

static LitRacer racer(const LitGraph *g, int event)
{
    const LitEvent *e = &g->events[event];
    return (LitRacer){e->node, e->thread, e->written != LIT_NO_TERM, e->is_atomic, event};
}

static void find_nearest_link(const LitExecution *x, int first, int second, LitRace *race)
{
    const LitGraph *g = x->g;
    SET_EACH (entry, g->sb->to[first] & ~g->region[lit_space_of(g, first)]) {
        if (set_any(g->bar->to[entry] & g->events[second].before)) {
            race->gap = LIT_GAP_BARRIER;
            race->link[0] = racer(g, entry);
        }
    }
    SET_EACH (write, g->sb->to[first] & g->writes & g->atomics) {
        SET_EACH (read, x->rf->to[write] & g->events[second].before & g->atomics) {
            LitGap gap = lit_link_flaw(x, first, write, read, second).gap;
            if (gap > race->gap) {
                race->gap = gap;
                race->link[0] = racer(g, write);
                race->link[1] = racer(g, read);
            }
        }
    }
}

LitRace lit_find_race(const LitExecution *x)
{
    const LitGraph *g = x->g;
    if (g->stray_address)
        return (LitRace){LIT_RACE_INDEX, .racers = {{g->stray_address}}};
    if (g->unmatched_barrier)
        return (LitRace){LIT_RACE_BARRIER, .racers = {{g->unmatched_barrier}}};
    SET_EACH (a, g->writes) {
        SET_EACH (b, x->unsafe->to[a] & ~x->hb->to[a]) {
            if (set_has(x->hb->to[b], a))
                continue;
            gboolean are_atomic = g->events[a].is_atomic && g->events[b].is_atomic;
            LitRace race = {are_atomic ? LIT_RACE_SCOPES : LIT_RACE_PLAIN,
                            g->events[a].cell,
                            {racer(g, MIN(a, b)), racer(g, MAX(a, b))}};
            find_nearest_link(x, a, b, &race);
            find_nearest_link(x, b, a, &race);
            return race;
        }
    }
    return (LitRace){LIT_NO_RACE};
}
