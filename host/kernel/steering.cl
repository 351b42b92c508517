/* Barriers in a test's loops and branches. Every work-item runs the outline of one thread, the leader: its barriers, in
 * their loops and branches. Before each barrier, a thread walks its own code up to its own next one. So all work-items
 * reach the same barriers, whatever values the threads see. */

/* Where a thread stands, and how far it is to walk. Barriers that match have the same number. */
enum { AT_NOTHING, AT_DECISION, AT_END, AT_BARRIERS = 4 };
#define AT_BARRIER(number) (AT_BARRIERS + 2 * (number))
#define AT_SUB_GROUP_BARRIER(number) (AT_BARRIERS + 2 * (number) + 1)

enum { SAYS_NO, SAYS_YES, SAYS_GAVE_UP };
enum { PLAYED, GAVE_UP, STRAYED, UNPLAYABLE };

/* One thread's way through its code, which is cut into parts that count from 1. */
typedef struct {
    uint part, at, until;
    uint decision;
    uint missed;     /* 1 for a barrier that the outline and the thread do not share, 2 if that is a sub-group's */
    uint rounds;     /* that the outline has left. As a flag, this crashes Intel's vectorizer */
    local uint *ballot;
} Walk;

/* The same in all work-items of a work-group. */
typedef struct {
    local uint *ballots; /* two, so that the leader never writes the one that others still read */
    uint parity;          /* which of them is in use */
    uint one; /* which the compiler cannot know */
    uint plays, rounds, budget, most_budget, refill;
} Outline;

static bool is_at_sub_group(uint at)
{
    return at >= AT_BARRIERS && at % 2;
}

/* Returns the part to go on with, or 0 to stand still. */
static uint reach(Walk *walk, uint at, uint part)
{
    const bool misses = at >= AT_BARRIERS && walk->until == AT_END;
    const bool stands = at == AT_DECISION ? walk->until == AT_DECISION : at != AT_NOTHING && !misses;
    walk->missed |= misses ? 1 + is_at_sub_group(at) : 0;
    walk->at = stands ? at : AT_NOTHING;
    walk->part = part;
    return stands ? 0 : part;
}

static uint decide(Walk *walk, bool holds, uint then, uint otherwise)
{
    walk->decision = holds ? SAYS_YES : SAYS_NO;
    return reach(walk, AT_DECISION, holds ? then : otherwise);
}

/* A thread that `is_apart` from the leader's sub-group need not share that sub-group's barriers. */
static void end_walk(Walk *walk, bool gave_up, bool leads, bool is_apart)
{
    if (gave_up)
        reach(walk, AT_END, 0);
    if (leads && walk->until == AT_DECISION)
        *walk->ballot = gave_up ? SAYS_GAVE_UP : walk->decision;
    if (walk->at == walk->until)
        walk->at = AT_NOTHING;
    else if (walk->until >= AT_BARRIERS && !(is_apart && is_at_sub_group(walk->until)))
        walk->missed |= 1 + is_at_sub_group(walk->at);
}

/* If the outline lacks a barrier of another sub-group, the fault is not the driver's. */
static uint status_of(const Walk *walk, bool gave_up, bool is_apart)
{
    return gave_up ? GAVE_UP : is_apart && walk->missed & 2 ? UNPLAYABLE : walk->missed ? STRAYED : PLAYED;
}

static inline Walk *aim(Walk *walk, const Outline *outline, uint until)
{
    walk->until = until;
    walk->rounds = outline->rounds;
    walk->ballot = outline->ballots + outline->parity;
    return walk;
}

/* A work-group that does not play the test group enters none of its loops. */
static inline void begin_outline(Outline *outline, Walk *walk, bool plays)
{
    outline->plays = plays;
    outline->rounds = plays ? allowance(outline->budget) : 0;
    walk->part = 1;
    walk->at = AT_NOTHING;
    walk->missed = 0;
}

static inline void end_outline(Outline *outline)
{
    const uint left = outline->rounds ? refilled(outline->rounds, outline->refill, outline->most_budget) : 0;
    outline->budget = outline->plays ? left : outline->budget;
}

static inline bool another_round(Outline *outline, bool holds)
{
    const bool goes_on = holds & (outline->rounds > 0);
    outline->rounds -= goes_on;
    return goes_on;
}

/* Only the leader knows a condition that depends on what threads write. All take its word, be that right or wrong. */
static inline bool leader_says(Outline *outline)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint ballot = outline->ballots[outline->parity];
    outline->parity ^= 1;
    outline->rounds = ballot == SAYS_GAVE_UP ? 0 : outline->rounds;
    return (ballot == SAYS_YES) & (outline->rounds > 0);
}

#define LEADER_SAYS(test_group) (PLAY(test_group, AT_DECISION), leader_says(&outline))
